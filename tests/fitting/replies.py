"""Labelled replies, taken through the gate's row rules as far as the judge."""

import json
import random
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from factbound.guard.rows import Row
from factbound.scoring.judges.base import Case, Claim, Identity, Judgement, Scale, Support
from factbound.scoring.results import Result
from factbound.scoring.running import Scorer

INPUTS = ("query", "response", "facts", "others", "context", "messages")
TITLES = ("Rules' alarms", "False alarms", "Good, doubt", "Rules' recall", "Recall", "Semantic")
OWN_SETS = ("backends", "referrals")
"""Files of the corpus that are reported apart."""


@dataclass
class Labelled:
    data: dict
    name: str
    """Of its set."""
    result: Result
    """As the rules decide it, with a judge that passes everything."""
    case: Case | None
    """None if it is decided before the judge."""

    @property
    def domain(self):
        """Passages and reviews each have a subject of their own, so a set of them splits by source."""
        if self.name.startswith("ragtruth"):
            source = ascii([self.data.get("facts"), self.data.get("context")])
            return f"{self.name} {zlib.crc32(source.encode()) % 5}"
        return self.data.get("domain", self.name)

    @property
    def faults(self):
        """The spans of its wrong words. The sets mark them in three ways."""
        data = self.data
        if data["grounded"]:
            return []
        if spans := data.get("spans") or ([data["fault"]] if isinstance(data.get("fault"), dict) else []):
            return [(span["start"], span["end"]) for span in spans]
        start = data["response"].find(data.get("wrong") or "\0")
        return [(start, start + len(data["wrong"]))] if start >= 0 else []


class _Collector:
    identity, scale, batch_size = Identity("collector"), Scale(0, 1, 0.5), 64

    def __init__(self):
        self.cases = {}

    async def judge(self, cases):
        self.cases |= {str(id(case)): case for case in cases}
        return [Judgement(1, "", (Claim(str(id(case)), Support.SUPPORTED),)) for case in cases]


def load(argument):
    """A file or a folder. `PATH:400` draws 400 rows, the same ones every time."""
    name, _, rows_wanted = argument.partition(":")
    path, size = Path(name), int(rows_wanted or 0)
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path]
    rows = [
        json.loads(line) | {"set": file.stem if file.stem in OWN_SETS else path.stem}
        for file in files
        for line in file.read_bytes().splitlines()
    ]
    rows = random.Random(0).sample(rows, size) if size and size < len(rows) else rows
    return through_the_rules(rows)


def through_the_rules(rows):
    judge = _Collector()
    results = list(Scorer(judge).score(as_row(data, str(n)) for n, data in enumerate(rows)))
    cases = (judge.cases[result.claims[0].text] if result.claims else None for result in results)
    return [Labelled(data, data["set"], *scored) for data, *scored in zip(rows, results, cases, strict=True)]


def as_row(data, name):
    return Row(id=name, **{field: data.get(field) for field in INPUTS})


def report(decided):
    """From pairs of a reply and its result. A row left in doubt is neither a false alarm nor caught."""
    groups = defaultdict(list)
    for reply, result in decided:
        groups[reply.name].append((reply, result))
    print(f"{'Set':20}{'Rows':>6}" + "".join(f"{title:>14}" for title in TITLES))
    for name, pairs in groups.items():
        good = [pair for pair in pairs if pair[0].data["grounded"]]
        bad = [pair for pair in pairs if not pair[0].data["grounded"]]
        semantic = [pair for pair in bad if pair[0].data.get("level") == "semantic"]
        shares = (
            [reply.result.outcome == "fail" for reply, _ in good],
            [result.outcome == "fail" for _, result in good],
            [result.in_doubt for _, result in good],
            [reply.result.outcome == "fail" for reply, _ in bad],
            [result.outcome == "fail" for _, result in bad],
            [result.outcome == "fail" for _, result in semantic],
        )
        print(
            f"{name:20}{len(pairs):6}"
            + "".join(f"{fmean(each):14.1%}" if each else " " * 14 for each in shares)
        )
