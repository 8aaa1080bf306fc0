// A reviewer's decisions, which are saved as lines of the reviews file.

const STORE = `factbound ${document.body.dataset.run}`;
const marks = new Map(withStorage((storage) => JSON.parse(storage.getItem(STORE))));

/** A CI server may show the page in a sandbox, which has no storage. The marks then last until it closes. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const markOf = (fault) => marks.get(fault.here.id) ?? marks.get(fault.everywhere?.id);

function choicesFor(faults) {
  const tied = faults.some(({ here }) => here.line.record || here.line.seal);
  const record = faults[0].here.line.record ?? "these facts";
  const all = faults.length > 1 ? "All " : "";
  const choices = [
    ["fine", "here", all ? "All fine" : tied ? "Fine here" : "Fine", tied ? `Only for ${record}` : "Wherever it is said"],
    !all && faults[0].everywhere && ["fine", "everywhere", "Fine everywhere", "Of every record"],
    ["wrong", "here", all ? "All wrong" : "Wrong", "It is really wrong"],
  ];
  const buttons = choices.filter(Boolean).map(([decision, scope, label, title]) => {
    const isChosen = () => faults.every((fault) => marks.get(fault[scope].id)?.decision === decision);
    const node = button(decision, () => mark(faults, scope, isChosen() ? null : decision), label);
    return Object.assign(node, { title, update: () => node.setAttribute("aria-pressed", isChosen()) });
  });
  return element("span", "choices", buttons);
}

function noteFor(fault) {
  const note = Object.assign(element("input", "note"), { placeholder: "Why? (optional)", ariaLabel: "Note" });
  note.update = () => {
    note.hidden = !markOf(fault);
    if (note !== document.activeElement) note.value = markOf(fault)?.note ?? "";
  };
  note.addEventListener("input", () => {
    markOf(fault).note = note.value.trim() || undefined;
    keepMarks();
  });
  return note;
}

/** A null decision takes the mark back. */
function mark(faults, scope, decision) {
  for (const fault of faults) {
    // One record can be an exception to "fine everywhere", but only by being wrong.
    if (scope === "everywhere" || decision === "fine") marks.delete(fault.everywhere?.id);
    marks.delete(fault.here.id);
    if (decision) marks.set(fault[scope].id, { ...fault[scope].line, decision });
  }
  keepMarks();
}

function keepMarks() {
  withStorage((storage) => storage.setItem(STORE, JSON.stringify([...marks])));
  showMarks();
}

function showMarks() {
  for (const node of document.querySelectorAll(".choices button, .note")) node.update();
  const isCleared = (row) => row.faults?.every((fault) => fault.here && markOf(fault)?.decision === "fine");
  const cleared = rows.filter(isCleared).length;
  byId("marks").hidden = !marks.size;
  byId("marked").textContent = `${plural(marks.size, "decision")}, clearing ${plural(cleared, "row")}.`;
}

function saveMarks() {
  const lines = [...marks.values()].map((line) => `${JSON.stringify(line)}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  Object.assign(element("a"), { href, download: "factbound-decisions.jsonl" }).click();
}
