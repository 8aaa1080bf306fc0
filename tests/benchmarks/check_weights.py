"""Fits the weights of the check's signs, and writes guard/exact/lexicon/weights.toml.

    python -m tests.benchmarks.check_weights [FOLDER_OR_FILE...] [--write]

It learns from tests/corpus, the marked replies of the tests and the paths given. An example is one claim
whose signs the check weighs: right if its reply is good, wrong if it lies on the marked fault. The table
shows each group of domains scored by weights that were fitted without it.
"""

import argparse
import zlib
from collections import Counter
from pathlib import Path

import numpy as np

from factbound.guard.exact import lexicon, signs
from factbound.guard.exact.checker import read_reply
from factbound.guard.exact.claims.reading import read_claims
from factbound.guard.exact.deciding import Decider
from factbound.guard.exact.facts.table import Table
from tests.benchmarks.check_accuracy import CORPUS, check_row, fault_spans, labelled_rows, outcome, print_row
from tests.support.marked_rows import marked_rows

WEIGHTS = Path(lexicon.__file__).with_name("weights.toml")
FOLDS = 4
PENALTY = 6.0
SMALLEST_WEIGHT = 0.05
FALSE_ALARM_COST = 1.5
"""A right claim counts this much more than a wrong one, since real traffic has few faults."""
MOST_FROM_ONE_SET = 400
"""A large set's examples together count as this many, so that no one set's wording decides."""


def examples(row):
    document = read_reply(row["response"])
    table = Table(
        row.get("facts"), row.get("others"), row.get("context"), row.get("query"), row.get("messages") or ()
    )
    decider = Decider(document, table, read_claims(document, table))
    decider.rulings()
    spans = [] if row["grounded"] else fault_spans(row)
    for claim, observed in decider.weighed:
        start, end = document.original_span(claim.start, claim.end + getattr(claim.value, "answer", 0))
        if row["grounded"] or any(
            start < last and end > first and last - first < 4 * (end - start) + 30 for first, last in spans
        ):
            yield signs.features(claim, observed), not row["grounded"]


def fit(sets):
    """Logistic regression with a ridge penalty, by Newton's method."""
    counts = Counter(feature for found in sets.values() for features, _ in found for feature in features)
    names = sorted(feature for feature, count in counts.items() if count >= 8)
    column = {name: index for index, name in enumerate(names)}
    flat = [(name, *example) for name, found in sets.items() for example in found]
    x = np.zeros((len(flat), len(names)))
    for row, (_, features, _) in enumerate(flat):
        x[row, [column[feature] for feature in features if feature in column]] = 1
    y = np.array([is_wrong for *_, is_wrong in flat], dtype=float)
    share = {
        name: 1 if name == "tests" else min(1, MOST_FROM_ONE_SET / len(found))
        for name, found in sets.items()
        if found
    }
    cost = np.array([share[name] * (1 if is_wrong else FALSE_ALARM_COST) for name, _, is_wrong in flat])
    penalty = np.array([PENALTY / 2 if name.startswith("any.") else PENALTY for name in names])
    weights = np.zeros(len(names))
    for _ in range(8):
        chance = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * (cost * chance * (1 - chance))) @ x + np.diag(penalty)
        weights -= np.linalg.solve(curvature, x.T @ (cost * (chance - y)) + penalty * weights)
    return {
        name: round(float(weight), 2)
        for name, weight in zip(names, weights, strict=True)
        if abs(weight) >= SMALLEST_WEIGHT
    }


def write(weights):
    head = WEIGHTS.read_text(encoding="utf-8").partition("[weights]")[0]
    lines = "".join(f'"{name}" = {weight}\n' for name, weight in weights.items())
    WEIGHTS.write_text(f"{head}[weights]\n{lines}", encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", type=Path, nargs="*")
    parser.add_argument("--write", action="store_true", help="write the weights, and skip the table")
    arguments = parser.parse_args()
    files = {
        file.stem: file
        for path in (*arguments.paths, CORPUS)
        for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])
    }
    rows = {name: labelled_rows(file) for name, file in files.items()} | {"tests": list(marked_rows())}
    sets = {name: [example for row in found for example in examples(row)] for name, found in rows.items()}
    if arguments.write:
        write(fit(sets))
        return
    print(
        "| Left out | Good replies | With a finding | With only doubts "
        "| Faults | Caught | Caught or doubted |"
    )
    print("|---" * 7 + "|")
    totals = {}
    for fold in range(FOLDS):
        left_out = [name for name in files if zlib.crc32(name.encode()) % FOLDS == fold]
        lexicon.load("weights")["weights"] = fit(
            {name: found for name, found in sets.items() if name not in left_out}
        )
        for name in left_out:
            group = (
                "corpus"
                if files[name].parent == CORPUS and name not in ("backends", "referrals")
                else "agents"
                if files[name].parent.name == "agents"
                else name
            )
            totals.setdefault(group, Counter()).update(outcome(row, check_row(row))[0] for row in rows[name])
    for group, counts in sorted(totals.items()):
        print_row(group, counts)


if __name__ == "__main__":
    main()
