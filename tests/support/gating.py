"""Results, transcripts and traces for tests of the gate and its reports."""

import json
from pathlib import Path

from factbound.guard.rows import Row
from factbound.scoring.results import Basis, Outcome, Result

KINDS = {
    "passed": (Outcome.PASS, Basis.JUDGE),
    "failed": (Outcome.FAIL, Basis.JUDGE),
    "judge_error": (Outcome.ERROR, Basis.JUDGE),
    "request_error": (Outcome.ERROR, Basis.REQUEST),
    "refused": (Outcome.PASS, Basis.REFUSAL),
    "no_claims": (Outcome.PASS, Basis.NO_CLAIMS),
    "doubtful": (Outcome.SKIPPED, Basis.DOUBT),
    "outage": (Outcome.SKIPPED, Basis.ERROR_TEXT),
    "skipped": (Outcome.SKIPPED, Basis.UNKNOWN_FACTS),
}
SETUP = {"judge": "scripted", "min_score": 0.7}


def result(kind, id, **row):
    outcome, basis = KINDS[kind]
    return Result(row=Row(id=str(id), **row), outcome=outcome, basis=basis, reason=kind, setup=SETUP)


def results(first_id=0, **counts):
    """`results(passed=2, failed=1)` gives rows 0, 1 and 2 in that order."""
    kinds = [kind for kind, count in counts.items() for _ in range(count)]
    return [result(kind, number) for number, kind in enumerate(kinds, first_id)]


FACTS = {"name": "Elm Clinic", "address": "4 Elm Street", "phone": "416-555-0142"}
GOOD = "Elm Clinic is at 4 Elm Street. Call 416-555-0142."
BAD = "Elm Clinic is at 4 Elm Street. Call 416-555-0199."
REFUSAL = "I could not find this in the documents you can access."


def transcripts(good=0, bad=0, refused=0, prefix="r", **fields):
    replies = [GOOD] * good + [BAD] * bad + [REFUSAL] * refused
    return [
        {"id": f"{prefix}{number}", "query": "Where can I go?", "response": reply, "facts": FACTS, **fields}
        for number, reply in enumerate(replies)
    ]


def write_lines(path, rows):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def read_summary(folder="report"):
    return json.loads(Path(folder, "summary.json").read_bytes())


def cut_to(new, old):
    """Without the fields that later versions added."""
    if isinstance(old, dict):
        return {key: cut_to(new[key], value) for key, value in old.items()}
    return [cut_to(*pair) for pair in zip(new, old, strict=True)] if isinstance(old, list) else new
