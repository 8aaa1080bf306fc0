// The rows, and making elements. Users' text reaches the page only as text nodes, through `element`.

const byId = (id) => document.getElementById(id);
const spaced = (name) => name.replaceAll("_", " ");
const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const joined = (pieces = []) => pieces.map(([text]) => text).join("");

const rows = JSON.parse(byId("rows").textContent);
rows.sort((a, b) => (b.change === "newly_failing") - (a.change === "newly_failing"));

/** The faults and doubts of a row that a reviewer can decide. */
const askedIn = (row) => (row.faults ?? []).filter((fault) => fault.here);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

function prose(className, ...children) {
  return Object.assign(element("p", className, ...children), { dir: "auto" });
}

function button(className, onClick, ...children) {
  const node = element("button", className, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/** A field's path, which may break only between its words. */
function breakable(path) {
  return path.split(/(?<=[._])/).map((part) => [part, element("wbr")]);
}
