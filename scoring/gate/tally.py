"""Counting results into the rates that a release is held to."""

from collections import Counter
from dataclasses import dataclass, field
from enum import IntEnum

from factbound.guard.rows import Row
from factbound.scoring.results import Basis, Outcome, Result
from factbound.scoring.statistics import Rate

GROUPS = ("passed", "failed", "errors", "refused", "no_claims", "doubtful", "skipped")
MIN_SHARED_TURNS = 20


def group_of(result: Result) -> str:
    """Each row is in one of `GROUPS`. Only the first three make up the pass rate."""
    if result.answered:
        return {Outcome.PASS: "passed", Outcome.FAIL: "failed", Outcome.ERROR: "errors"}[result.outcome]
    if result.outcome is Outcome.SKIPPED:
        return "doubtful" if result.in_doubt else "skipped"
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
    """How far a turn got. For a conversation, the highest among its turns counts."""

    NONE = 0
    UNKNOWN = 1
    GIVEN = 2

    @classmethod
    def of(cls, result: Result) -> "_Answer":
        # When only the judge failed there was an answer. When the reply never came whole, nobody knows.
        if result.basis is Basis.REQUEST:
            return cls.UNKNOWN
        return cls.GIVEN if result.answered or result.in_doubt else cls.NONE

    @property
    def missing(self) -> bool | None:
        return None if self is _Answer.UNKNOWN else self is _Answer.NONE


@dataclass(slots=True)
class _Conversation:
    weight: float
    answer: _Answer = _Answer.NONE
    turns: int = 0
    unanswered_turns: int = 0


@dataclass(slots=True)
class Tally:
    """Turns marked unanswerable stand outside every share of the unanswered."""

    counts: Counter[str] = field(default_factory=Counter)
    passes: Share = field(default_factory=Share)
    unanswered_turns: Share = field(default_factory=Share)
    unanswered_follow_ups: Share = field(default_factory=Share)
    """Of the turns that ask for more after a conversation's first answer."""
    _doubtful: Share = field(default_factory=Share)
    _conversations: dict[tuple[str, str], _Conversation] = field(default_factory=dict)

    def add(self, result: Result, weight: float) -> None:
        self.counts[group_of(result)] += 1
        self._doubtful.add(result.in_doubt, weight)
        if result.answered:
            passed = None if result.outcome is Outcome.ERROR else result.outcome is Outcome.PASS
            self.passes.add(passed, weight)
        if result.row.answerable is not False:
            self._add_turn(result, weight)

    def _add_turn(self, result: Result, weight: float) -> None:
        row, answer = result.row, _Answer.of(result)
        key = ("conversation", row.conversation) if row.conversation else ("row", row.id)
        conversation = self._conversations.setdefault(key, _Conversation(weight))
        self.unanswered_turns.add(answer.missing, weight)
        if conversation.answer is _Answer.GIVEN and not _is_small_talk(result):
            self.unanswered_follow_ups.add(answer.missing, weight)
        conversation.weight = min(conversation.weight, weight)
        conversation.answer = max(conversation.answer, answer)
        conversation.turns += 1
        conversation.unanswered_turns += answer is _Answer.NONE

    def doubtful(self) -> Share:
        """Replies left in doubt, among all replies."""
        return self._doubtful

    def unanswered(self) -> Share:
        """Conversations that ended without any answer."""
        share = Share()
        for conversation in self._conversations.values():
            share.add(conversation.answer.missing, conversation.weight)
        return share

    @property
    def has_follow_ups(self) -> bool:
        return any(conversation.turns > 1 for conversation in self._conversations.values())

    def under_one_id(self) -> Share | None:
        """The unanswered turns of a conversation that holds most rows, as when every client sends one id."""
        turns = [conversation.turns for conversation in self._conversations.values()]
        if max(turns, default=0) < MIN_SHARED_TURNS or max(turns) * 2 <= sum(turns):
            return None
        longest = max(self._conversations.values(), key=lambda conversation: conversation.turns)
        missing = longest.unanswered_turns
        return Share(yes=missing, no=longest.turns - missing, squares=longest.turns)


def _is_small_talk(result: Result) -> bool:
    """ "Thanks" needs no facts in return. A question does, and a refusal or an outage is never small talk."""
    return result.basis is Basis.NO_CLAIMS and "?" not in (result.row.query or "")
