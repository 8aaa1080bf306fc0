// One row, beside what it was held against.

const GROUPS = {
  failed: "failed", doubtful: "in doubt", errors: "error", refused: "refused",
  no_claims: "no claim", skipped: "skipped", passed: "passed",
};
const TRACKS = { check: "the check", judge: "the judge", rules: "the row rules" };

const block = (title, ...children) => element("div", "block", element("h4", "", title), ...children);

/** Its content is made when it is first opened. */
function foldedAway(title, content) {
  const node = element("details", "", element("summary", "", title));
  node.addEventListener("toggle", () => node.append(content()), { once: true });
  return node;
}

function marked(pieces = []) {
  return pieces.map(([text, name]) => (name ? element(name === "differs" ? "span" : "mark", name, text) : text));
}

function table(facts) {
  const line = ([path, value, expected]) => element(
    "tr", expected ? "expected" : "",
    element("th", "", breakable(path)),
    element("td", value === "null" ? "null" : "", value),
  );
  return element("div", "scroll", element("table", "facts", facts.map(line)));
}

function passages(texts) {
  return element("div", "scroll", texts.map(([text, expected]) => prose(expected ? "passage expected" : "passage", text)));
}

function faultLine(fault) {
  return element(
    "li", "",
    element("span", "kind", spaced(fault.kind)),
    element(
      "span", "words",
      fault.said && element("del", "", fault.said), ` ${fault.relation} `,
      fault.instead && element("ins", "", fault.instead), " ",
      fault.field && element("code", "field", breakable(fault.field)), " ",
      fault.rejected && element("span", "tag wrong", "reviewed: wrong"),
    ),
    fault.here && [choicesFor([fault]), noteFor(fault)],
  );
}

function heading(row) {
  const link = Object.assign(element("a", "", element("code", "", row.id)), { href: linkTo({ row: row.id }) });
  const about = [
    row.track && `caught by ${TRACKS[row.track]}`,
    "score" in row && `score ${+row.score.toFixed(3)}`,
    "relevance" in row && `relevance ${+row.relevance.toFixed(3)}`,
  ];
  return element(
    "h3", "",
    element("span", "pill", GROUPS[row.group]),
    link,
    row.change && element("span", `tag ${row.change}`, spaced(row.change)),
    row.reviewed && element("span", `tag ${row.reviewed}`, `${row.reviewed} by a review`),
    element("span", "quiet", about.filter(Boolean).join(" · ")),
    askedIn(row).length > 1 && choicesFor(askedIn(row)),
  );
}

function baselineReply({ before, reply }) {
  if (!before) return block("Baseline's reply", prose("quiet", "The baseline has no row with this id and question."));
  const same = joined(before.reply) === joined(reply) && "The same words.";
  return block(`Baseline's reply (${GROUPS[before.group]})`, prose("quiet before", before.missing || same || marked(before.reply)));
}

function replySide(row) {
  const [faults, doubts] = [false, true].map((doubt) => (row.faults ?? []).filter((each) => !!each.doubt === doubt));
  return element(
    "div", "said",
    row.query && block("Query", prose("", row.query)),
    block("Reply", row.reply ? prose("reply", marked(row.reply)) : prose("quiet", "There is no reply.")),
    faults.length > 0 && element("ul", "faults", faults.map(faultLine)),
    doubts.length > 0 && block("In doubt", element("ul", "faults doubtful", doubts.map(faultLine))),
    row.accepted && block("Reviewed as fine", row.accepted.map((statement) => prose("", statement))),
    row.reason && block("score" in row ? "Judge's reason" : "Reason", prose("", row.reason)),
    "baseline" in document.body.dataset && baselineReply(row),
  );
}

function source({ title, facts, passages: texts, tool, front }) {
  const content = () => (facts ? table(facts) : passages(texts));
  if (!front) return foldedAway(title, content);
  return element("div", "block", element("h4", tool ? "call" : "", title), content());
}

function factsSide(row) {
  const sources = row.sources ?? [];
  const nothing = row.known ? "The lookup found nothing." : "The facts are unknown.";
  const turns = () => passages(row.conversation.map(([role, text]) => [[element("b", "", `${role}: `), text]]));
  return element(
    "div", "given",
    !sources.some((each) => each.front) && block("Facts", prose("quiet", nothing)),
    sources.map(source),
    row.conversation && foldedAway("The conversation", turns),
    row.fields && foldedAway("The row's other fields", () => table(row.fields)),
  );
}

function card(row, above) {
  const sides = element("div", "sides", replySide(row), factsSide(row));
  return Object.assign(element("article", `card ${row.group}`, above, heading(row), sides), { tabIndex: -1 });
}

/** The cards must be on the page already. */
function revealExpected(cards) {
  const boxes = cards.flatMap((each) => [...each.querySelectorAll(".scroll:has(.expected)")]);
  const tops = boxes.map((box) => {
    const { offsetTop, offsetHeight } = box.querySelector(".expected");
    return offsetTop - Math.max(0, box.clientHeight - offsetHeight) / 2;
  });
  boxes.forEach((box, index) => (box.scrollTop = tops[index]));
}
