"""The local judge as shipped, behind the check as at the gate: its accuracy, and its speed against plain NLI.

python -m tests.benchmarks.local_judge REPLIES[:ROWS] ... [--plain ROWS] [--model NAME]

Each argument is a file or a folder of labelled replies. Plain NLI runs the same model in float32 and reads
each sentence against the whole context, cut at 512 tokens. It is slow, so it gets only a few rows.
"""

import argparse
import asyncio
import time

from factbound.scoring import LocalJudge
from factbound.scoring.claims import sentences
from factbound.scoring.deciding import Bar
from factbound.scoring.judges.local import DEFAULT_MODEL
from factbound.scoring.judges.local.model import Model, Pair
from tests.fitting.replies import load, report


def timed(work, *arguments):
    """Processor time, which other work on the machine does not stretch."""
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def plain(model, cases):
    for case in cases:
        model.infer([Pair(" ".join(case.context), sentence.text) for sentence in sentences(case.response)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--plain", type=int, default=0, help="rows of each set to time plain NLI on")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    options = parser.parse_args()

    judge, decided = LocalJudge(options.model), []
    judge.load()
    baseline = Model(options.model, fast=False) if options.plain else None
    bar = Bar(judge.scale.default_min_score)
    for argument in options.sets:
        replies = load(argument)
        cases = [reply.case for reply in replies if reply.case]
        judgements, seconds = timed(asyncio.run, judge.judge(cases))
        answers = iter(judgements)
        decided += [(r, bar.weigh(r.result.row, next(answers)) if r.case else r.result) for r in replies]
        print(
            f"{argument}: {len(cases)} rows reached the judge, at {len(cases) / seconds:.2f} a second",
            flush=True,
        )
        if baseline:
            few = cases[: options.plain]
            ratio = timed(plain, baseline, few)[1] / timed(asyncio.run, judge.judge(few))[1]
            print(f"  On {len(few)} of them it is {ratio:.1f} times as fast as plain NLI", flush=True)
    report(decided)


if __name__ == "__main__":
    main()
