"""Counting results into the two rates that a release is held to."""

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum

from factbound.guard.rows import Row
from factbound.scoring.results import Basis, Outcome, Result
from factbound.scoring.statistics import Rate

GROUPS = ("passed", "failed", "errors", "refused", "no_claims", "skipped")


def group_of(result: Result) -> str:
    """Each row is in one of `GROUPS`. Only the first three make up the pass rate."""
    if result.answered:
        return {Outcome.PASS: "passed", Outcome.FAIL: "failed", Outcome.ERROR: "errors"}[result.outcome]
    if result.outcome is Outcome.SKIPPED:
        return "skipped"
    return "refused" if result.basis is Basis.REFUSAL else "no_claims"


def weight_of(row: Row) -> float:
    """A production reply stands for those that sampling dropped. A replayed one stands for itself."""
    return row.weight if row.origin == "trace" else 1


@dataclass(slots=True)
class Share:
    """Sums of weights behind a rate, which errors leave anywhere from `least` to `most`."""

    yes: float = 0
    no: float = 0
    unknown: float = 0
    squares: float = 0

    def add(self, answer: bool | None, weight: float) -> None:
        if answer is None:
            self.unknown += weight
        elif answer:
            self.yes += weight
        else:
            self.no += weight
        self.squares += weight * weight

    @property
    def total(self) -> float:
        return self.yes + self.no + self.unknown

    @property
    def least(self) -> Rate:
        return Rate.weighted(self.yes, self.total, self.squares)

    @property
    def most(self) -> Rate:
        return Rate.weighted(self.yes + self.unknown, self.total, self.squares)


class _Answer(IntEnum):
    """How far a conversation got. The highest among its turns counts."""

    NONE = 0
    UNKNOWN = 1
    GIVEN = 2


@dataclass(slots=True)
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    passes: Share = field(default_factory=Share)
    _conversations: dict[tuple[str, str], tuple[_Answer, float]] = field(default_factory=dict)

    def add(self, result: Result, weight: float) -> None:
        self.counts[group_of(result)] += 1
        if result.answered:
            passed = None if result.outcome is Outcome.ERROR else result.outcome is Outcome.PASS
            self.passes.add(passed, weight)
        if result.row.answerable is not False:
            self._add_turn(result, weight)

    def _add_turn(self, result: Result, weight: float) -> None:
        row = result.row
        key = ("conversation", row.conversation) if row.conversation else ("row", row.id)
        answer = _Answer.GIVEN if result.answered else _Answer.NONE
        # When only the judge failed there was an answer. When the reply never came whole, nobody knows.
        if result.basis is Basis.REQUEST:
            answer = _Answer.UNKNOWN
        best, lightest = self._conversations.get(key, (answer, weight))
        self._conversations[key] = max(answer, best), min(weight, lightest)

    def unanswered(self) -> Share:
        """Conversations that ended without any answer, leaving out turns marked unanswerable."""
        share = Share()
        for answer, weight in self._conversations.values():
            share.add(None if answer is _Answer.UNKNOWN else answer is _Answer.NONE, weight)
        return share
