"""What was read from one reply, and why reading can stop short."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from factbound.guard.messages import Message
from factbound.guard.rows import Call
from factbound.guard.verdict import Verdict

CHOICE_SEPARATOR = "\n\n"

CLIENT_LEFT = "The client left before the reply was finished."
"""Stored traces are told from streams that the app broke by this sentence, so it must never change."""


class Cause(StrEnum):
    """Why a reply did not reach the check."""

    UNREADABLE = "unreadable"
    TOO_LARGE = "too_large"
    INCOMPLETE = "incomplete"
    NO_MATCH = "no_match"
    NO_TEXT = "no_text"
    ERROR_RESPONSE = "error_response"
    FAULT = "fault"
    NOT_RECORDED = "not_recorded"

    def because(self, reason: str) -> Verdict:
        return Verdict.unchecked(self.value, reason)


class ReadError(Exception):
    """A body cannot be read. The reason never quotes it."""

    def __init__(self, reason: str, cause: Cause = Cause.UNREADABLE) -> None:
        super().__init__(reason)
        self.verdict = cause.because(reason)


@dataclass(slots=True, kw_only=True)
class ParsedReply:
    """A reply's text and the values that selectors found beside it."""

    response: str | None = None
    facts: Any = None
    others: Any = None
    context: str | list[str] | None = None
    messages: list[Message] | None = None
    """What the model was shown before its answer, when that can serve as evidence."""
    history: list[Message] | None = None
    """The request's conversation and this turn's tool calls, even if they are only the user's words."""
    calls: tuple[Call, ...] = ()
    """This turn's calls of `@tool` functions. Only the middleware sees them."""
    response_id: str | None = None
    """The id that the model's provider gave the response."""
    refused: bool | None = None
    conversation: str | None = None
    ids: Mapping[str, Any] = field(default_factory=dict)
    replaced: bool = False
    """Enforcement replaced this reply or, for a replay, would have."""
    fallback_only: bool = False
    """`response` is the fallback, not what the model wrote."""
    privileged: bool = False
    """The app honoured the replay secret."""
    problem: Verdict | None = None
    """Set when `response` is missing or is not the whole reply."""
    choices: tuple[str, ...] = ()
    """The alternative answers that `response` joins. Usually there is one."""
    keys: tuple[str, ...] = ()
    """The body's top-level keys, for a message about a selector that matched nothing."""


Reply = ParsedReply
"""The released name."""
