"""Counting recorded verdicts. Counts are weighted, so they describe the traffic and not the sample."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from datetime import date

from factbound.guard.errors import InputError
from factbound.guard.rows import Row
from factbound.guard.store import Traces
from factbound.guard.store.lines import in_utc
from factbound.guard.store.reading import Record
from factbound.replay.traffic.findings import with_whole_offsets


@dataclass(slots=True)
class Tally:
    passed: float = 0
    failed: float = 0
    unchecked: float = 0

    @property
    def checked(self) -> float:
        return self.passed + self.failed

    @property
    def replies(self) -> float:
        return self.checked + self.unchecked

    def add(self, grounded: bool | None, weight: float) -> None:
        if grounded is True:
            self.passed += weight
        elif grounded is False:
            self.failed += weight
        else:
            self.unchecked += weight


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
    latest_failures: list[Row] = field(default_factory=list)
    """Newest first."""

    def add(self, record: Record) -> bool:
        """Count the row, and say whether it failed."""
        weight = record.get("weight") or 1
        verdict = record.get("verdict") or {}
        grounded = verdict.get("grounded")
        self.rows += 1
        self.total.add(grounded, weight)
        self.days[in_utc(record["time"]).date()].add(grounded, weight)
        if record.get("replaced"):
            self.replaced += weight
        if grounded is None:
            cause = verdict.get("cause") or "no_verdict"
            self.causes[cause] += weight
            self.reasons[cause] = verdict.get("reason") or ""
        for finding in verdict.get("findings") or ():
            self.kinds[finding["kind"]] += weight
        return grounded is False


def summarize(stores: list[Traces], failures: int) -> Traffic:
    """One pass, in memory that does not grow with the rows."""
    traffic = Traffic()
    latest: list[Row] = []
    for traces in stores:
        failed: deque[Record] = deque(maxlen=failures)
        for record in traces.records():
            try:
                if traffic.add(record):
                    failed.append(record)
            except (TypeError, AttributeError, KeyError) as error:
                raise InputError(
                    f"row {record['id']!r} has a weight or verdict of the wrong shape."
                ) from error
        latest += (with_whole_offsets(traces.to_row(record)) for record in failed)
        traffic.torn += traces.torn
    traffic.latest_failures = sorted(latest, key=lambda row: row.time or "", reverse=True)[:failures]
    return traffic
