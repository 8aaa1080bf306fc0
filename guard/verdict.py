"""What the exact check says about one reply."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    """Words that the facts do not support. `response[start:end] == text`; an omission has no width."""

    kind: str
    start: int
    end: int
    text: str
    expected: str | None = None
    """What the facts say instead, or None when they say nothing."""


@dataclass(frozen=True, slots=True)
class Verdict:
    """`grounded` is None when the reply was not checked; `cause` and `reason` then say why."""

    grounded: bool | None
    findings: tuple[Finding, ...] = ()
    cause: str | None = None
    """One of a few fixed words, such as `no_facts` or `too_large`, fit for counting."""
    reason: str | None = None
    """The cause as a sentence. It never quotes the conversation."""

    @classmethod
    def unchecked(cls, cause: str, reason: str) -> "Verdict":
        return cls(None, (), cause, reason)

    @property
    def label(self) -> Literal["pass", "fail", "unchecked"]:
        if self.grounded is None:
            return "unchecked"
        return "pass" if self.grounded else "fail"

    def __bool__(self) -> bool:
        """True only for a checked, grounded reply, so that `if check(...)` cannot pass a bad one."""
        return self.grounded is True
