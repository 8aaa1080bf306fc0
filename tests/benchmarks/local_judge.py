"""Rows per second of the local judge, against plain NLI with the same model.

python -m tests.benchmarks.local_judge DATA_FOLDER [--scale 1] [--model NAME]

The baseline runs in float32, reads each sentence against the whole context (cut at 512 tokens), and fails a
reply whose lowest entailment is under 0.5. The judge is given every row, even those that the exact check has
already failed.
"""

import argparse
import asyncio
import json
import random
import time
from pathlib import Path
from statistics import fmean

from factbound.guard import check
from factbound.scoring import LocalJudge, build_retrieval_context
from factbound.scoring.claims import sentences
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.local import DEFAULT_MODEL
from factbound.scoring.judges.local.model import Model, Pair

# The baseline takes seconds for each long row.
ROWS = {"referrals": 20, "sgd": 20, "ragtruth_data2txt": 2, "ragtruth_qa": 6, "ragtruth_summary": 6}


def sample(path, count):
    """As many grounded rows as ungrounded ones, so that plain accuracy is balanced accuracy."""
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    draw = random.Random(0)
    groups = ([row for row in rows if row["grounded"] is label] for label in (True, False))
    return [row for group in groups for row in draw.sample(group, min(len(group), count // 2))]


def context_of(row):
    return (
        *build_retrieval_context(row.get("facts")),
        *build_retrieval_context(row.get("others")),
        *row.get("context", ()),
    )


def plain(model, rows):
    passed = []
    for row in rows:
        context = " ".join(context_of(row))
        answers = model.infer([Pair(context, sentence.text) for sentence in sentences(row["response"])])
        passed.append(all(answer.entailment >= 0 for answer in answers.values()))
    return passed


def ours(judge, rows):
    cases = []
    for row in rows:
        sources = {name: row.get(name) for name in ("query", "facts", "others")}
        verdict = check(row["response"], context=row.get("context"), **sources)
        cases.append(Case(row["response"], context_of(row), findings=verdict.findings, **sources))
    judgements = asyncio.run(judge.judge(cases))
    return [
        judgement.score >= judge.scale.default_min_score and not (case.facts and case.findings)
        for case, judgement in zip(cases, judgements, strict=True)
    ]


def measure(method, engine, rows):
    """Rows per second, and whether each row was decided as labelled."""
    start = time.perf_counter()
    passed = method(engine, rows)
    speed = len(rows) / (time.perf_counter() - start)
    return speed, [verdict == row["grounded"] for verdict, row in zip(passed, rows, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the number of rows")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    options = parser.parse_args()

    baseline, judge = Model(options.model, fast=False), LocalJudge(options.model)
    warm_up = [{"response": "The pool is heated.", "context": ["The pool is open."]}]
    plain(baseline, warm_up), ours(judge, warm_up)
    plain_right, our_right = [], []
    for name, count in ROWS.items():
        rows = sample(options.data / f"{name}.jsonl", count * options.scale)
        plain_speed, right = measure(plain, baseline, rows)
        plain_right += right
        our_speed, right = measure(ours, judge, rows)
        our_right += right
        print(
            f"{name:18} {len(rows):4} rows: plain {plain_speed:6.2f} rows/s, "
            f"judge {our_speed:6.2f} rows/s, {our_speed / plain_speed:5.1f} times as fast",
            flush=True,
        )
    print(
        f"Balanced accuracy on all these rows: plain {fmean(plain_right):.1%}, judge {fmean(our_right):.1%}"
    )


if __name__ == "__main__":
    main()
