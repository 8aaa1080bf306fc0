"""What a judge is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol, cast

from factbound.guard.errors import FactboundError
from factbound.guard.verdict import Finding


@dataclass(frozen=True, slots=True)
class Confirmed:
    """Words of the reply that the check found right."""

    start: int
    end: int
    evidence: str | None = None
    """The sentence of the context that holds the value. None if it was worked out, or stands in prose."""
    names: str | None = None
    """The record whose name they are."""


@dataclass(frozen=True, slots=True)
class Case:
    """All that a judge may see of a row. It has no field for a label."""

    response: str
    context: tuple[str, ...]
    """The restated records and conversation, the passages and the allowed statements. Never empty."""
    query: str | None = None
    facts: Any = None
    """The records behind `context`, or None on a text-only row."""
    others: Any = None
    findings: tuple[Finding, ...] = ()
    """The check's evidence on a text-only row. A finding fails any other row before a judge is asked."""
    doubts: tuple[Finding, ...] = ()
    """What the check could not settle. A doubt stands until a claim with a verdict covers its words."""
    confirmed: tuple[Confirmed, ...] = ()
    fields: Mapping[str, str | None] = field(default_factory=dict)
    """The sentences of `context` that restate a field. One about a record in `others` maps to its name."""
    subject: str | None = None
    """The name of the record in `facts`, if there is one."""
    earlier: tuple[str, ...] = ()
    """What the user said before `query`."""


class Support(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSUPPORTED = "unsupported"
    NOT_A_CLAIM = "not_a_claim"
    UNSETTLED = "unsettled"
    """It holds a doubt of the check's, which the judge could not settle either."""


@dataclass(frozen=True, slots=True)
class Claim:
    """One statement of the reply. `start` and `end` index the response when the judge knows them."""

    text: str
    verdict: Support
    evidence: str | None = None
    score: float | None = None
    start: int | None = None
    end: int | None = None

    @property
    def is_fault(self) -> bool:
        return self.verdict in (Support.CONTRADICTED, Support.UNSUPPORTED)

    def covers(self, words: Finding) -> bool:
        if self.start is None or self.end is None:
            return False
        return self.start <= words.start < words.end <= self.end


@dataclass(frozen=True, slots=True)
class Judgement:
    score: float
    reason: str
    claims: tuple[Claim, ...] = ()
    relevance: float | None = None
    partial: bool = False
    """An optional part failed. The verdict stands, but is not cached."""
    graded: bool = False
    """Each claim's score is on the judge's scale, so the minimum score decides which claims stand."""


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float
    default_min_score: float

    def holds(self, score: object) -> bool:
        """False for NaN, a boolean and anything else that is not a number in range."""
        is_number = isinstance(score, int | float) and not isinstance(score, bool)
        return is_number and self.low <= cast(float, score) <= self.high

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


@dataclass(frozen=True, slots=True)
class Identity:
    """Everything that can change a verdict. It keys the cache and is recorded in results: no secrets."""

    name: str
    model: str | None = None
    version: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)


class JudgeError(FactboundError):
    """The judge gave no usable verdict on a row. The row is an error, never a score."""


class BadReply(JudgeError):
    """The judge answered, but not with a whole verdict. Asking again may help."""


class NoReply(JudgeError):
    """The judge timed out, kept throttling or failed."""


class Filtered(JudgeError):
    """The provider's content filter refused the row. Asking again would not help."""


class OverBudget(JudgeError):
    """Judging the row could take the run past its cost cap."""


class JudgeUnusable(FactboundError):
    """No row can be judged, as with a bad key. The run stops."""


Answer = Judgement | JudgeError


class Judge(Protocol):
    """A judge with slow set-up may also have `load()`, which runs once, outside any deadline."""

    identity: Identity
    scale: Scale
    batch_size: int
    """How many cases it wants at once: one for a hosted model, many for a local one."""

    async def judge(self, cases: Sequence[Case]) -> Sequence[Answer]:
        """One answer per case, in order."""
