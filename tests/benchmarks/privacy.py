"""What scrubbing removes, what it changes and what it costs.

python -m tests.benchmarks.privacy DATA_FOLDER [--names] [--judge] [--seed N]
"""

import argparse
import re
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import orjson

from factbound.guard.exact import check
from factbound.guard.rows import Row
from factbound.replay.sources import read_rows
from factbound.scoring.privacy import Scrubber
from factbound.scoring.running import Policy, Scorer
from tests.support.personal_data import People

CUSTOMER_FIELD = re.compile(
    r'"((?:first|last|full)_name|email|dob|date_of_birth|address1|zip)": ?"([^"]{3,})"'
)
JUNK = ("1 ", "a@", "1-a", "12 Oak ", "key ", "pw=", '{"a": ', "a='")
CACHE = tempfile.TemporaryDirectory()


def outcomes(rows, scrubber, judge=None):
    results = list(Scorer(judge, scrubber=scrubber, policy=Policy(cache=Path(CACHE.name))).score(rows))
    # Two errors would compare as an unchanged verdict.
    if errors := [result.reason for result in results if result.outcome == "error"]:
        raise SystemExit(f"{len(errors)} rows ended in an error: {errors[0]}")
    return results


def differing(one, other):
    return [a.row.id for a, b in zip(one, other, strict=True) if a.outcome != b.outcome]


def verdicts(title, rows, scrubber, judge):
    raw, scrubbed = outcomes(rows, None, judge), outcomes(rows, scrubber, judge)
    # The gate checks a row before scrubbing it. An exported sample is checked after.
    again = outcomes([result.row for result in scrubbed], None, judge)
    print(f"{title}: {len(rows)} rows")
    for name, changed in [("by scrubbing", differing(raw, scrubbed)), ("on export", differing(raw, again))]:
        print(f"  verdicts changed {name}: {len(changed)} {' '.join(changed[:5])}")
    kept = sum(a.row.facts == b.row.facts for a, b in zip(raw, scrubbed, strict=True))
    wrong = [(b, text) for a, b in zip(raw, scrubbed, strict=True) if (text := shown_fault(a.row))]
    print(f"  facts untouched: {kept}")
    readable = sum(text in result.row.response for result, text in wrong)
    print(f"  labelled faults still readable: {readable} of {len(wrong)}")


def shown_fault(row):
    wrong = row.extra.get("wrong")
    return wrong if wrong and wrong in row.response else None


def removal(rows, scrubber, people, only):
    removed, planted = Counter(), Counter()
    for row in rows:
        for secret in people.secrets():
            if only in secret.kind and secret.telltale not in written(row):
                [result] = outcomes([people.told(row, secret)], scrubber)
                planted[secret.kind] += 1
                removed[secret.kind] += secret.telltale not in written(result)
    for kind, count in planted.items():
        print(f"  {kind:18} {removed[kind]:4} of {count} ({removed[kind] / count:.1%})")


def agents(folder, scrubber):
    """Whether the customers whom real agents looked up can still be read anywhere in the row."""
    rows = [row for path in sorted(folder.glob("*.jsonl")) for row in list(read_rows([path]))[::5]]
    held, left = Counter(), Counter()
    for row in rows:
        before, after = written(row).replace("\\", ""), written(scrubber.scrub(row))
        for key, value in set(CUSTOMER_FIELD.findall(before)):
            held[key] += 1
            left[key] += re.search(rf"(?<![A-Za-z\d]){re.escape(value)}(?![A-Za-z\d])", after) is not None
    for key, count in sorted(held.items()):
        print(f"  {key:18} {count - left[key]:4} of {count} ({1 - left[key] / count:.1%})")
    print(f"  {len(rows)} rows, {cpu(scrubber.scrub, rows) * 1e3:.1f} ms of CPU each")


def written(row):
    return orjson.dumps(row.to_json()).decode()


def cpu(work, rows):
    start = time.process_time()
    for row in rows:
        work(row)
    return (time.process_time() - start) / len(rows)


def repeated(rows):
    """The facts recur, as in production, and what is said does not."""
    return [
        replace(row, query=row.query + " " * times, response=row.response + " " * times)
        for times in range(1, 11)
        for row in rows
    ]


def speed(rows, planted):
    scrub = Scrubber().scrub
    checking = cpu(lambda row: check(row.response, row.facts, row.others, query=row.query), repeated(rows))
    for name, these in [("plain rows", rows), ("with personal data", planted)]:
        cost = cpu(scrub, repeated(these))
        print(f"  {name}: {cost * 1e6:.0f} us of CPU a row, {cost / checking:.2f} times the exact check")
    prose = " ".join(row.query for row in planted[:40])
    for name, unit in {
        "prose": prose,
        **{junk: junk * 500 for junk in JUNK},
    }.items():
        small, large = (cpu(scrub, [Row(id="x", query=unit * times)]) for times in (10, 100))
        print(f"  10 times the text of {name!r}: {large / small:.1f} times the CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--names", action="store_true", help="with the name recogniser, on names alone")
    parser.add_argument("--judge", action="store_true", help="compare the local judge's verdicts")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    rows = [replace(row, personal=True) for row in read_rows([options.data / "referrals.jsonl"])]
    people, scrubber, judge = People(options.seed), Scrubber(names=options.names), None
    if options.judge:
        from factbound.scoring.judges.local import LocalJudge

        judge = LocalJudge()
    planted = [people.told(row, people.random.choice(people.secrets())) for row in rows]
    verdicts("As they are", rows, scrubber, judge)
    if not options.names:
        verdicts("With personal data planted", planted, scrubber, judge)
    if not options.judge:
        print("Planted values removed from query, reply, request and findings")
        removal(rows, scrubber, people, "name" if options.names else "")
    if not (options.judge or options.names):
        print("Customers' fields removed from every fifth conversation of real agents")
        agents(options.data / "agents", scrubber)
        print("Speed")
        speed(rows, planted)


if __name__ == "__main__":
    main()
