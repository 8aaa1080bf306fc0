"""Recall and false alarms of the exact check, with its default settings, on labelled replies.

    python -m tests.benchmarks.check_accuracy FOLDER_OR_FILE... [--show]

A file is JSON Lines with the input fields and the label `grounded`. Rows whose `level` is `semantic` are left
out, since only a judge can see their faults. An unchecked reply counts against the check either way.
"""

import argparse
import json
from pathlib import Path

from factbound.guard.exact import check
from factbound.scoring.statistics import Rate

INPUTS = ("response", "facts", "others", "context", "query")


def labelled_rows(file):
    rows = [json.loads(line) for line in file.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
    return [row for row in rows if isinstance(row.get("grounded"), bool) and row.get("level") != "semantic"]


def check_row(row, **options):
    return check(**{name: row.get(name) for name in INPUTS}, **options)


def shown(rate):
    return f"{rate.value:.1%} ({rate.low:.1%} to {rate.high:.1%})" if rate.total else "none"


def report(file, show):
    checked = [(row, check_row(row)) for row in labelled_rows(file)]
    if not checked:
        return
    bad = [verdict.grounded is False for row, verdict in checked if not row["grounded"]]
    good = [verdict.grounded is not True for row, verdict in checked if row["grounded"]]
    recall, alarms = Rate(sum(bad), len(bad)), Rate(sum(good), len(good))
    balanced = f"{50 * (recall.value + 1 - alarms.value):.1f}" if bad and good else "none"
    print(f"| {file.stem} | {len(checked):,} | {shown(recall)} | {shown(alarms)} | {balanced} |")
    for row, verdict in checked if show else ():
        if verdict.grounded is not row["grounded"]:
            found = [(finding.kind, finding.text, finding.expected) for finding in verdict.findings]
            print(f"  {row.get('id')}: {verdict.label} {found}\n    {row['response']!r}")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print each row that the check gets wrong")
    arguments = parser.parse_args()
    print("| Set | Rows | Recall | False alarms | Balanced accuracy |\n|---|---|---|---|---|")
    for path in arguments.paths:
        for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
            report(file, arguments.show)


if __name__ == "__main__":
    main()
