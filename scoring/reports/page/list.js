// Which rows are shown. The address holds that, so every list has a link, and Back works.

const PAGE_SIZE = 50;
const RECURRING_SHOWN = 5;
const VIEWS = {
  failed: "Failed",
  doubtful: "In doubt",
  statements: "By statement",
  newly_failing: "Newly failing",
  newly_fixed: "Newly fixed",
  newly_doubtful: "Newly in doubt",
  newly_unanswered: "Newly unanswered",
  reviewed: "Reviewed",
  errors: "Errors",
  refused: "Refused",
  no_claims: "No claim",
  skipped: "Skipped",
  passed: "Passed",
  all: "All",
};

const inView = (row, view) => ["all", row.group, row.change, row.reviewed && "reviewed"].includes(view);
const views = Object.keys(VIEWS).filter((view) => view === "all" || itemsOf({ view }).length);
const firstView = ["failed", "errors", "doubtful", "newly_unanswered", "all"].find((view) => views.includes(view));
const list = { items: [], shown: 0 };

function linkTo(filter) {
  return `#${new URLSearchParams(Object.entries(filter).filter(([, value]) => value))}`;
}

function currentFilter() {
  const filter = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const fallback = filter.row || filter.statement ? "all" : firstView;
  return { ...filter, view: views.includes(filter.view) ? filter.view : fallback };
}

/** What a filter shows: rows or, by statement, groups of them. Every count on the page comes from here. */
function itemsOf({ view, kind, q = "", statement, row: id }) {
  const terms = termsOf(q);
  const isAsked = (fault) => (!kind || fault.kind === kind) && (!statement || fault.topic === statement);
  const found = rows.filter((row) => (!id || row.id === id) && holdsAll(row, terms));
  if (view === "statements") return byStatement(found, isAsked);
  const fits = (row) => (!kind || row.kinds?.includes(kind)) && (!statement || askedIn(row).some((fault) => fault.topic === statement));
  const named = found.filter((row) => hasId(row, terms));
  return [...new Set([...named, ...found.filter((row) => inView(row, view) && fits(row))])];
}

function byStatement(found, isAsked) {
  const groups = new Map();
  for (const row of found) {
    for (const fault of askedIn(row).filter(isAsked)) {
      if (!groups.has(fault.topic)) groups.set(fault.topic, { fault, rows: new Set(), records: new Set() });
      groups.get(fault.topic).rows.add(row);
      groups.get(fault.topic).records.add(fault.here.id);
    }
  }
  return [...groups.values()].sort((a, b) => b.rows.size - a.rows.size || !!a.fault.doubt - !!b.fault.doubt);
}

function chipFor({ fault }) {
  const filter = { view: "all", statement: fault.topic };
  return button("chip", () => visit(filter), element("b", "", plural(itemsOf(filter).length, "row")));
}

function groupCard(group) {
  const topic = element(
    "div", "topic",
    element("q", "", group.fault.here.line.statement),
    group.records.size > 1 && element("span", "quiet", `said of ${plural(group.records.size, "record")}`),
    chipFor(group),
  );
  return card([...group.rows][0], topic);
}

function showUpTo(count) {
  const cards = list.items.slice(list.shown, count).map((item) => (item.fault ? groupCard(item) : card(item)));
  byId("list").append(...cards);
  list.shown += cards.length;
  byId("more").hidden = list.shown === list.items.length;
  byId("found").textContent = list.shown
    ? `Showing ${number(list.shown)} of ${number(list.items.length)}`
    : "No row matches.";
  showMarks();
  revealExpected(cards);
  return cards;
}

function showNarrowing({ row, statement }) {
  const said = statement && itemsOf({ view: "statements", statement })[0]?.fault.here.line.statement;
  const what = row ? "Only this row. " : ["Only the rows that say ", element("q", "", said), " "];
  byId("narrowed").hidden = !row && !statement;
  byId("narrowed").replaceChildren(element("span", "", what, button("chip", () => visit({}), "show the others")));
}

function refresh() {
  const filter = currentFilter();
  if (byId("search").value !== (filter.q ?? "")) byId("search").value = filter.q ?? "";
  byId("kind").value = filter.kind ?? "";
  for (const node of byId("views").children) {
    node.setAttribute("aria-pressed", node.value === filter.view);
    node.lastChild.textContent = number(itemsOf({ ...filter, row: null, view: node.value }).length);
  }
  Object.assign(list, { items: itemsOf(filter), shown: 0 });
  const elsewhere = list.items.length ? 0 : itemsOf({ view: "all", q: filter.q }).length;
  Object.assign(byId("elsewhere"), { hidden: !elsewhere, textContent: `Show ${plural(elsewhere, "other row")}` });
  showNarrowing(filter);
  byId("list").replaceChildren();
  showUpTo(history.state?.shown ?? PAGE_SIZE);
}

function scrollToList() {
  scrollBy(0, byId("replies").getBoundingClientRect().top);
}

/** Typing on makes no more entries in the history than the first letter did. */
function change(changes, typing = false) {
  const link = linkTo({ ...currentFilter(), row: null, ...changes });
  history[typing && history.state?.typing ? "replaceState" : "pushState"]({ typing }, "", link);
  refresh();
  if (byId("replies").getBoundingClientRect().top < 0) scrollToList();
}

/** From a chip, which may be far from the list, or gone once the list has changed. */
function visit(filter) {
  history.pushState(null, "", linkTo(filter));
  refresh();
  focusList();
}

function focusList() {
  scrollToList();
  (byId("list").firstChild ?? byId("search")).focus({ preventScroll: true });
}

function showMore() {
  const [first] = showUpTo(list.shown + PAGE_SIZE);
  history.replaceState({ shown: list.shown }, "");
  first.focus({ preventScroll: true });
  first.scrollIntoView({ block: "start" });
}

function showRecurring() {
  const recurring = itemsOf({ view: "statements" }).filter((group) => group.rows.size > 1);
  const line = (group) => element("li", "", prose("", group.fault.here.line.statement), chipFor(group));
  byId("recurring").hidden = !recurring.length;
  byId("recurring").querySelector("ul").append(...recurring.slice(0, RECURRING_SHOWN).map(line));
}

function measureBars() {
  const toolbar = document.querySelector(".toolbar");
  const observer = new ResizeObserver(() => {
    const sticks = getComputedStyle(toolbar).position === "sticky";
    document.documentElement.style.setProperty("--toolbar", `${sticks ? toolbar.offsetHeight : 0}px`);
    document.documentElement.style.setProperty("--marks", `${byId("marks").offsetHeight}px`);
  });
  for (const bar of [toolbar, byId("marks")]) observer.observe(bar);
}

function start() {
  for (const view of views) {
    const node = button("", () => change({ view }), `${VIEWS[view]} `, element("b"));
    byId("views").append(Object.assign(node, { value: view }));
  }
  const kinds = new Set(rows.flatMap((row) => row.kinds ?? []));
  for (const kind of [...kinds].sort()) byId("kind").add(new Option(spaced(kind), kind));
  byId("kind").hidden = !kinds.size;
  for (const chip of document.querySelectorAll(".chip[data-view]")) {
    chip.lastElementChild.textContent = number(itemsOf(chip.dataset).length);
    chip.addEventListener("click", () => visit({ ...chip.dataset }));
  }
  byId("search").addEventListener("input", () => change({ q: byId("search").value }, true));
  byId("kind").addEventListener("change", () => change({ kind: byId("kind").value }));
  byId("elsewhere").addEventListener("click", () => visit({ view: "all", q: currentFilter().q }));
  byId("more").addEventListener("click", showMore);
  byId("save").addEventListener("click", saveMarks);
  addEventListener("popstate", () => {
    refresh();
    if (currentFilter().row) focusList();
  });
  showRecurring();
  measureBars();
  refresh();
  if (location.hash) scrollToList();
}

start();
