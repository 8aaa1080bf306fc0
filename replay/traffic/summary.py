"""Counting recorded verdicts. Counts are weighted, so they describe the traffic and not the sample."""

from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from factbound.guard.errors import InputError
from factbound.guard.rows import Row
from factbound.guard.store import Traces
from factbound.guard.store.lines import in_utc
from factbound.guard.store.reading import Record
from factbound.guard.verdict import DOUBT
from factbound.replay.traffic.reading import CheckedNow, with_whole_offsets


@dataclass(slots=True)
class Tally:
    passed: float = 0
    failed: float = 0
    doubtful: float = 0
    unchecked: float = 0

    @property
    def decided(self) -> float:
        return self.passed + self.failed

    @property
    def replies(self) -> float:
        return self.decided + self.doubtful + self.unchecked

    def add(self, label: str, weight: float) -> None:
        setattr(self, label, getattr(self, label) + weight)


@dataclass(slots=True)
class Traffic:
    rows: int = 0
    torn: int = 0
    replaced: float = 0
    total: Tally = field(default_factory=Tally)
    days: defaultdict[date, Tally] = field(default_factory=lambda: defaultdict(Tally))
    causes: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    reasons: dict[str, str] = field(default_factory=dict)
    """The latest sentence given for each cause."""
    kinds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    doubted_kinds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    latest_failures: list[Row] = field(default_factory=list)
    latest_doubts: list[Row] = field(default_factory=list)
    """Both have the newest first."""

    def add(self, record: Record) -> str:
        """Count the row, and give the field of `Tally` that it went to."""
        weight = record.get("weight") or 1
        verdict = record.get("verdict") or {}
        label = _label(verdict)
        self.rows += 1
        self.total.add(label, weight)
        if record["time"]:
            self.days[in_utc(record["time"]).date()].add(label, weight)
        if record.get("replaced"):
            self.replaced += weight
        if label == "unchecked":
            cause = verdict.get("cause") or "no_verdict"
            self.causes[cause] += weight
            self.reasons[cause] = verdict.get("reason") or ""
        for name, kinds in (("findings", self.kinds), ("doubts", self.doubted_kinds)):
            for finding in verdict.get(name) or ():
                kinds[finding["kind"]] += weight
        return label


def _label(verdict: Record) -> str:
    if isinstance(grounded := verdict.get("grounded"), bool):
        return "passed" if grounded else "failed"
    return "doubtful" if verdict.get("cause") == DOUBT else "unchecked"


def summarize(stores: Iterable[Traces | CheckedNow], *, failures: int, doubts: int) -> Traffic:
    """One pass, in memory that does not grow with the rows."""
    traffic = Traffic()
    for traces in stores:
        latest: dict[str, deque[Record]] = {
            "failed": deque(maxlen=failures),
            "doubtful": deque(maxlen=doubts),
        }
        for record in traces.records():
            try:
                if (label := traffic.add(record)) in latest:
                    latest[label].append(record)
            except (TypeError, AttributeError, KeyError) as error:
                raise InputError(
                    f"row {record['id']!r} has a weight or verdict of the wrong shape."
                ) from error
        failed, doubtful = (map(traces.to_row, records) for records in latest.values())
        traffic.latest_failures = _newest([*traffic.latest_failures, *failed], failures)
        traffic.latest_doubts = _newest([*traffic.latest_doubts, *doubtful], doubts)
        traffic.torn += traces.torn
    return traffic


def _newest(rows: Iterable[Row], count: int) -> list[Row]:
    return sorted(map(with_whole_offsets, rows), key=lambda row: row.time or "", reverse=True)[:count]
