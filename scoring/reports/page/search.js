// Searching, without regard to case, accents or the style of quotes.

function folded(text) {
  return text
    .replace(/[‘’‚‛`´ʼ′]/g, "'")
    .replace(/[“”„‟«»″]/g, '"')
    .replace(/[‐‑–—]/g, "-")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/\s+/g, " ");
}

/** Words, and phrases in double quotes. A phrase that is still being typed has no closing quote. */
function termsOf(search) {
  const terms = [...folded(search).matchAll(/"([^"]*)"?|[^\s"]+/g)];
  return terms.map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);
}

function textOf(row) {
  if (row.text === undefined) {
    const faults = (row.faults ?? []).map((fault) => [fault.kind, fault.said, fault.instead, fault.field]);
    const sources = (row.sources ?? []).map((source) => [source.tool, source.facts, source.passages]);
    const parts = [row.id, row.query, joined(row.reply), row.reason, faults, sources, row.fields];
    const texts = parts.flat(4).filter((part) => typeof part === "string");
    row.text = texts.map(folded).join("\n").replaceAll('"', "");
  }
  return row.text;
}

const holdsAll = (row, terms) => terms.every((term) => textOf(row).includes(term));
const hasId = (row, terms) => terms.length > 0 && (row.foldedId ??= folded(row.id)) === terms.join(" ");
