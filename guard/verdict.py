"""What the check says about one reply."""

import dataclasses
from dataclasses import dataclass
from typing import Literal

DOUBT = "doubt"
FAULT = "fault"
"""The cause of a verdict when the check itself failed."""


@dataclass(frozen=True, slots=True)
class Finding:
    """Words that are wrong, or in doubt. `response[start:end] == text`; an omission has no width."""

    kind: str
    start: int
    end: int
    text: str
    expected: str | None = None
    """What the facts say instead, or None when no one field is meant."""
    field: str | None = dataclasses.field(default=None, compare=False)
    """The dotted path of the field that holds `expected`."""
    rule: str | None = dataclasses.field(default=None, compare=False, repr=False)
    """A stable id for the reason, fit for counting."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """`grounded` is None when the reply is in doubt or was not checked; `cause` and `reason` then say why."""

    grounded: bool | None
    findings: tuple[Finding, ...] = ()
    """Statements that are surely wrong."""
    cause: str | None = None
    """One of a few fixed words, such as `doubt`, `no_facts` or `too_large`, fit for counting."""
    reason: str | None = None
    """The cause as a sentence. It never quotes the conversation."""
    doubts: tuple[Finding, ...] = ()
    """Statements that the check could neither confirm nor refute."""

    @classmethod
    def unchecked(cls, cause: str, reason: str) -> "Verdict":
        return cls(None, (), cause, reason)

    @classmethod
    def of(cls, findings: tuple[Finding, ...], doubts: tuple[Finding, ...]) -> "Verdict":
        """The verdict on a reply that was checked."""
        if findings or not doubts:
            return cls(not findings, findings, doubts=doubts)
        return cls(None, (), DOUBT, "The check could neither confirm nor refute some statements.", doubts)

    @property
    def label(self) -> Literal["pass", "fail", "doubt", "unchecked"]:
        if self.grounded is None:
            return "doubt" if self.cause == DOUBT else "unchecked"
        return "pass" if self.grounded else "fail"

    def __bool__(self) -> bool:
        """True only for a checked, grounded reply, so that `if check(...)` cannot pass a bad one."""
        return self.grounded is True
