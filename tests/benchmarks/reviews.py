"""What reviewing half of the false alarms does to the other half, and whether it lets a fault through.

    python -m tests.benchmarks.reviews DATA_FOLDER

Each JSON Lines file holds good replies and twins: `"grounded": false`, with the changed words' `start` and
`end` under `fault`. Rows of one `group`, such as a conversation, stay in the same half.
"""

import argparse
import zlib
from dataclasses import replace
from pathlib import Path

from factbound.guard.reviews import Reviews
from factbound.replay.sources import read_rows
from factbound.scoring.results import Outcome
from factbound.scoring.reviewing.concerns import concerns_of, strict_scrubber
from factbound.scoring.running import Scorer

COLUMNS = (
    "File",
    "Scope",
    "Failed + doubted, first half",
    "Decisions",
    "Cleared, first half",
    "Failures cleared, other half",
    "Doubts cleared, other half",
    "Twins let through",
)


def in_first_half(row):
    return zlib.crc32(str(row.extra.get("group", row.id)).encode()) % 2 == 0


def is_flagged(result):
    return result.outcome is Outcome.FAIL or result.in_doubt


def on_the_fault(result):
    """How strongly the twin's changed words are flagged: 2 for a finding, 1 for a doubt."""
    fault, verdict = result.row.extra["fault"], result.row.verdict
    hit = [
        any(f.start < fault["end"] and fault["start"] < f.end for f in each)
        for each in (verdict.findings, verdict.doubts)
    ]
    return 2 if hit[0] else int(hit[1])


def measure(path):
    rows = [replace(row, conversation=None) for row in read_rows([str(path)])]
    flagged = [
        (row, result) for row, result in zip(rows, Scorer().score(rows), strict=True) if is_flagged(result)
    ]
    twins = [(row, result) for row, result in flagged if row.grounded is False and on_the_fault(result)]
    first = [(row, result) for row, result in flagged if row.grounded and in_first_half(row)]
    other = [(row, result) for row, result in flagged if row.grounded and not in_first_half(row)]
    concerns = [concern for _, result in first for concern in concerns_of(result, strict_scrubber())]

    for scope in ("as suggested", "everywhere"):
        chosen = (
            each.everywhere if scope == "everywhere" and each.everywhere else each.decision
            for each in concerns
        )
        reviews = Reviews({decision.id: decision for decision in chosen}.values())
        failures = [pair for pair in other if not pair[1].in_doubt]
        doubts = [pair for pair in other if pair[1].in_doubt]
        slipped = [
            before.row.id
            for (_, before), after in zip(twins, scored_again(twins, reviews), strict=True)
            if on_the_fault(after) < on_the_fault(before)
        ]
        doubted = sum(result.in_doubt for _, result in first)
        yield (
            path.stem,
            scope,
            f"{len(first) - doubted} + {doubted}",
            len(reviews.decisions),
            *(cleared(pairs, reviews) for pairs in (first, failures, doubts)),
            " ".join([f"{len(slipped)} of {len(twins)}", *slipped]),
        )


def scored_again(pairs, reviews):
    return list(Scorer(reviews=reviews).score([row for row, _ in pairs]))


def cleared(pairs, reviews):
    return f"{sum(not is_flagged(result) for result in scored_again(pairs, reviews))} of {len(pairs)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    files = sorted(parser.parse_args().folder.glob("*.jsonl"))
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for path in files:
        for cells in measure(path):
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
