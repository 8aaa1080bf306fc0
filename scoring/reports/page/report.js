"use strict";
// Users' text reaches the page only as text nodes, through `element`.

const PAGE_SIZE = 50;
const VIEWS = {
  failed: "Failed",
  newly_failing: "Newly failing",
  newly_fixed: "Newly fixed",
  newly_unanswered: "Newly unanswered",
  errors: "Errors",
  refused: "Refused",
  no_claims: "No claim",
  skipped: "Skipped",
  passed: "Passed",
  all: "All",
};
const TRACKS = { check: "exact check", judge: "judge", rules: "row rules" };

const byId = (id) => document.getElementById(id);
const spaced = (name) => name.replaceAll("_", " ");
const number = (value) => value.toLocaleString("en");
const inView = (row, view) => view === "all" || row.group === view || row.change === view;

const rows = JSON.parse(byId("rows").textContent);
rows.sort((a, b) => (b.change === "newly_failing") - (a.change === "newly_failing"));
const state = { view: "all", matches: [], shown: 0 };

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

function prose(className, ...children) {
  return Object.assign(element("p", className, ...children), { dir: "auto" });
}

const block = (title, ...children) => element("div", "block", element("h4", "", title), ...children);
const folded = (title, child) => element("details", "", element("summary", "", title), child);
const groupName = (group) => (group === "errors" ? "error" : VIEWS[group].toLowerCase());

function table(facts) {
  const line = ([name, value, expected]) =>
    element("tr", expected ? "expected" : "", element("th", "", name), element("td", "", value));
  return element("div", "scroll", element("table", "facts", facts.map(line)));
}

function fault([kind, said, relation, instead]) {
  return element(
    "li", "",
    element("span", "kind", spaced(kind)),
    element("span", "", said && element("del", "", said), ` ${relation} `, instead && element("ins", "", instead)),
  );
}

function heading(row) {
  return element(
    "h3", "",
    element("span", "pill", groupName(row.group)),
    element("code", "", row.id),
    row.change && element("span", `tag ${row.change}`, spaced(row.change)),
    element("span", "quiet", [
      row.track && `caught by the ${TRACKS[row.track]}`,
      "score" in row && `score ${+row.score.toFixed(3)}`,
      "relevance" in row && `relevance ${+row.relevance.toFixed(3)}`,
    ].filter(Boolean).join(" · ")),
  );
}

function replySide(row) {
  const reply = row.reply.map((piece, index) => (index % 2 ? element("mark", "", piece) : piece));
  const [group, before] = row.before ?? [];
  return element(
    "div", "said",
    row.query && block("Query", prose("", row.query)),
    block("Reply", reply.some(Boolean) ? prose("reply", reply) : prose("quiet", "There is no reply.")),
    row.faults && element("ul", "faults", row.faults.map(fault)),
    row.reason && block("score" in row ? "Judge's reason" : "Reason", prose("", row.reason)),
    before && block(`Baseline's reply (${groupName(group)})`,
      prose("quiet", before === row.reply.join("") ? "The same words." : before)),
  );
}

function factsSide(row) {
  const nothing = row.known ? "The lookup found nothing." : "The facts are unknown.";
  return element(
    "div", "given",
    row.facts && block("Facts", table(row.facts)),
    row.context && block("Context", element("div", "scroll", row.context.map((text) => prose("passage", text)))),
    !row.facts && !row.context && block("Facts", prose("quiet", nothing)),
    row.others && folded("Other records", table(row.others)),
    row.fields && folded("The row's other fields", table(row.fields)),
  );
}

function card(row) {
  return element("article", `card ${row.group}`, heading(row), element("div", "sides", replySide(row), factsSide(row)));
}

function searchText(row) {
  const parts = [row.id, row.query, row.reply.join(""), row.reason, row.context, row.faults, row.facts, row.others, row.fields];
  return (row.text ??= parts.flat(2).filter((part) => typeof part === "string").join("\n").toLowerCase());
}

function showMore() {
  const next = state.matches.slice(state.shown, state.shown + PAGE_SIZE);
  byId("list").append(...next.map(card));
  state.shown += next.length;
  byId("more").hidden = state.shown === state.matches.length;
  byId("found").textContent = state.shown
    ? `Showing ${number(state.shown)} of ${number(state.matches.length)}`
    : "No row matches.";
}

function refresh() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const kind = byId("kind").value;
  const found = rows.filter(
    (row) => (!kind || row.kinds?.includes(kind)) && words.every((word) => searchText(row).includes(word)),
  );
  for (const button of byId("views").children) {
    button.setAttribute("aria-pressed", button.value === state.view);
    button.lastChild.textContent = number(found.filter((row) => inView(row, button.value)).length);
  }
  state.matches = found.filter((row) => inView(row, state.view));
  state.shown = 0;
  byId("list").replaceChildren();
  showMore();
  if (byId("replies").getBoundingClientRect().top < 0) byId("replies").scrollIntoView();
}

function choose(view) {
  state.view = view;
  if (view !== "failed" && view !== "newly_failing") byId("kind").value = "";
  refresh();
}

function start() {
  const views = Object.keys(VIEWS).filter((view) => rows.some((row) => inView(row, view)));
  for (const view of views) {
    const button = Object.assign(element("button", "", `${VIEWS[view]} `, element("b", "")), { value: view });
    button.addEventListener("click", () => choose(view));
    byId("views").append(button);
  }
  const kinds = new Set(rows.flatMap((row) => row.kinds ?? []));
  for (const kind of [...kinds].sort()) byId("kind").add(new Option(spaced(kind), kind));
  byId("kind").hidden = !kinds.size;

  for (const chip of document.querySelectorAll(".chip")) {
    chip.addEventListener("click", () => {
      byId("search").value = "";
      byId("kind").value = chip.dataset.kind ?? "";
      choose(chip.dataset.view ?? "failed");
      byId("replies").scrollIntoView();
    });
  }
  byId("search").addEventListener("input", refresh);
  byId("kind").addEventListener("change", () => choose(state.view === "newly_failing" ? state.view : "failed"));
  byId("more").addEventListener("click", showMore);
  choose(["failed", "errors", "newly_unanswered"].find((view) => views.includes(view)) ?? "all");
}

start();
