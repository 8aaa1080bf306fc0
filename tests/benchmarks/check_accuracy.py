"""Findings, doubts and recall of the check, with its default settings, on labelled replies.

    python -m tests.benchmarks.check_accuracy [FOLDER_OR_FILE...] [--rules] [--show WHAT]

With no path it scores tests/corpus. A file is JSON Lines with the input fields and the label `grounded`. Rows
whose `level` is `semantic` are left out, since only a judge can see their faults. Where a row marks its fault
(`wrong`, `fault` or `spans`), it is caught only by a finding on those words. An unchecked good reply counts
as one with a finding.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from factbound.guard import check

CORPUS = Path(__file__).parents[1] / "corpus"
INPUTS = ("response", "facts", "others", "context", "query", "messages")
GOOD, BAD = ("alarm", "doubt", "pass"), ("caught", "doubted", "missed")


def labelled_rows(file):
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
    return [row for row in rows if isinstance(row.get("grounded"), bool) and row.get("level") != "semantic"]


def check_row(row, **options):
    return check(**{name: row.get(name) for name in INPUTS}, **options)


def fault_spans(row):
    response = row["response"]
    if wrong := row.get("wrong"):
        return [(at, at + len(wrong)) for at in range(len(response)) if response.startswith(wrong, at)]
    marked = [row["fault"]] if row.get("fault") else row.get("spans") or []
    return [(span["start"], span["end"]) for span in marked] or [(0, len(response) + 1)]


def on_the_fault(row, findings):
    spans = fault_spans(row)
    return [
        found for found in findings if any(found.start < end and found.end > start for start, end in spans)
    ]


def outcome(row, verdict):
    """What the check did with the row, and the findings or doubts that make it so."""
    if row["grounded"]:
        if verdict.label in ("fail", "unchecked"):
            return "alarm", verdict.findings
        return ("doubt", verdict.doubts) if verdict.doubts else ("pass", ())
    for name, findings in (("caught", verdict.findings), ("doubted", verdict.doubts)):
        if hits := on_the_fault(row, findings):
            return name, hits
    return "missed", ()


def share(counts, names, among):
    total = sum(counts[name] for name in among)
    return f"{sum(counts[name] for name in names) / total:.1%}" if total else "none"


def print_row(name, counts):
    cells = [
        f"{sum(counts[name] for name in GOOD):,}",
        share(counts, ["alarm"], GOOD),
        share(counts, ["doubt"], GOOD),
        f"{sum(counts[name] for name in BAD):,}",
        share(counts, ["caught"], BAD),
        share(counts, ["caught", "doubted"], BAD),
    ]
    print(f"| {name} | {' | '.join(cells)} |")


def show(row, name, findings, verdict):
    response = row["response"]
    spans = [(found.start, found.end) for found in findings] or fault_spans(row)
    start, end = spans[0]
    marked = f"{response[max(start - 130, 0) : start]}«{response[start:end]}»{response[end : end + 50]}"
    notes = [(found.text, found.rule, found.expected, found.field) for found in findings][:4]
    was = row.get("fault", {}).get("was", "")
    print(f"  {name} {row.get('id')} {was} {marked!r} {notes or verdict.reason or ''}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", type=Path, nargs="*", default=[CORPUS])
    parser.add_argument("--rules", action="store_true", help="count catches and false alarms for each rule")
    parser.add_argument("--show", action="append", default=[], choices=GOOD + BAD, help="print such rows")
    arguments = parser.parse_args()
    print("| Set | Good replies | With a finding | With only doubts | Faults | Caught | Caught or doubted |")
    print("|---" * 7 + "|")
    rules = Counter()
    for path in arguments.paths:
        groups = {"all": Counter()}
        for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
            counts = Counter()
            for row in labelled_rows(file):
                verdict = check_row(row)
                name, findings = outcome(row, verdict)
                counts[name] += 1
                if how := row.get("fault", {}).get("how"):
                    groups.setdefault(how, Counter())[name] += 1
                rules.update({(f"{found.kind}: {found.rule}", name) for found in findings})
                if name in arguments.show:
                    show(row, name, findings, verdict)
            if counts:
                print_row(file.stem, counts)
                groups["all"] += counts
        for group, counts in groups.items() if path.is_dir() else ():
            print_row(f"{path.name}, {group}", counts)
    if arguments.rules:
        print(
            "\n| Rule | Caught | False alarms | Faults doubted | Good replies doubted |\n" + "|---" * 5 + "|"
        )
        for rule in sorted({rule for rule, _ in rules}):
            cells = (str(rules[rule, name]) for name in ("caught", "alarm", "doubted", "doubt"))
            print(f"| {rule} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
