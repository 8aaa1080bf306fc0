"""What is remembered of a run while its results stream past: counts, and a few examples."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from factbound.guard.errors import InputError
from factbound.scoring.gate.baseline import Baseline, Change, Comparison, change_between
from factbound.scoring.gate.breakdown import Breakdown
from factbound.scoring.gate.faults import faults_of
from factbound.scoring.gate.repetition import Repetition
from factbound.scoring.gate.tally import Tally, weight_of
from factbound.scoring.results import Basis, Outcome, Result

EXAMPLES = 20


class Track(StrEnum):
    """What caught a failure."""

    CHECK = "check"
    JUDGE = "judge"
    RULES = "rules"

    @property
    def label(self) -> str:
        return {"check": "The check", "judge": "The judge", "rules": "Row rules"}[self]


def track_of(result: Result) -> Track:
    return {Basis.CHECK: Track.CHECK, Basis.JUDGE: Track.JUDGE}.get(result.basis, Track.RULES)


def kinds_of(result: Result) -> list[str]:
    """The ways in which a row failed, each once."""
    track = track_of(result)
    if track is Track.RULES:
        return [result.basis.value]
    kinds = (fault.kind for fault in faults_of(result) if fault.judged == (track is Track.JUDGE))
    return list(dict.fromkeys(kinds)) or ["low_score" if track is Track.JUDGE else "other"]


@dataclass(frozen=True, slots=True)
class Entry:
    """A result, with its partner in the baseline."""

    result: Result
    before: Result | None = None

    @property
    def change(self) -> Change | None:
        return change_between(self.before, self.result) if self.before else None


class Run:
    def __init__(self, baseline: Baseline | None = None, by: Sequence[str] = ()) -> None:
        self.tally = Tally()
        self.comparison = Comparison(baseline) if baseline else None
        self.breakdowns = [Breakdown(field) for field in dict.fromkeys(by)]
        self.repetition = Repetition()
        self.caught: Counter[Track] = Counter()
        self.kinds: defaultdict[Track, Counter[str]] = defaultdict(Counter)
        self.errors: Counter[str] = Counter()
        """By reason."""
        self.error_ids: defaultdict[str, list[str]] = defaultdict(list)
        """The first few rows of each reason."""
        self.failed_requests = 0
        self.golden = 0
        self.weighted = False
        self._first_weight = 0.0
        self._ids: set[str] = set()
        self._examples: defaultdict[tuple[bool, str], list[Entry]] = defaultdict(list)

    def add(self, result: Result) -> Entry:
        row, weight = result.row, weight_of(result.row)
        if row.id in self._ids:
            raise InputError(f"two rows have the id {row.id!r}. Give each its own, or leave ids out.")
        if not 0 < weight < math.inf:
            raise InputError(f"row {row.id!r} has the weight {weight}. It must be a number above 0.")
        self._ids.add(row.id)
        self.golden += row.origin == "golden"
        self._first_weight = self._first_weight or weight
        self.weighted |= not math.isclose(weight, self._first_weight)
        self.tally.add(result, weight)
        self.repetition.add(result)
        for breakdown in self.breakdowns:
            breakdown.add(result, weight)

        entry = Entry(result, self.comparison.add(result) if self.comparison else None)
        if result.outcome is Outcome.FAIL:
            self._add_failure(entry)
        elif result.outcome is Outcome.ERROR:
            self.errors[result.reason] += 1
            if len(self.error_ids[result.reason]) < EXAMPLES:
                self.error_ids[result.reason].append(row.id)
            self.failed_requests += result.basis is Basis.REQUEST
        return entry

    def _add_failure(self, entry: Entry) -> None:
        track = track_of(entry.result)
        self.caught[track] += 1
        kinds = kinds_of(entry.result)
        self.kinds[track].update(kinds)
        examples = self._examples[entry.change is Change.FAILING, kinds[0]]
        if len(examples) < EXAMPLES:
            examples.append(entry)

    @property
    def rows(self) -> int:
        return len(self._ids)

    @property
    def answers(self) -> int:
        return sum(self.tally.counts[group] for group in ("passed", "failed", "errors"))

    @property
    def notes(self) -> list[str]:
        """What a reader must know about how the figures came about."""
        notes = []
        if self.comparison and self.comparison.baseline.note:
            notes.append(self.comparison.baseline.note)
        if shared := self.tally.under_one_id():
            notes.append(
                f"{shared.total:,.0f} of {self.rows:,} rows have one conversation id, so its turns are also "
                "counted one by one. If they are different users' chats, give each chat an id of its own."
            )
        return notes

    @property
    def examples(self) -> list[Entry]:
        """Failures of each kind in turn, with those that are new since the baseline ahead."""
        ranked = [
            ((not new, turn), entry)
            for (new, _), entries in self._examples.items()
            for turn, entry in enumerate(entries)
        ]
        return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])[:EXAMPLES]]
