"""Which replies enforce mode replaces, with what words, and the responses that go out in their place."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from string import Formatter
from typing import Any

from starlette.types import Message

from factbound.guard.errors import ConfigError
from factbound.guard.faults import Faults
from factbound.guard.middleware.hooks import Callback, VerdictFunction
from factbound.guard.middleware.inspection import NO_MEMORY
from factbound.guard.rows import Row
from factbound.guard.verdict import DOUBT, Verdict
from factbound.guard.wire.names import REPLACED_HEADER
from factbound.guard.wire.reply import Cause
from factbound.guard.wire.selectors import Selector

APOLOGY = "Sorry, I can't give you a reliable answer to that right now."
APOLOGY_AFTER_ACTION = (
    "I acted on your request, but I can't give you a reliable account of the result right now. "
    "Please check whether it went through before you ask again."
)

# Replies with nothing to check, and faults of the guard or its options. A reply that has text which
# the guard could not get through is not among them: that would be a way around it.
SENT_UNCHECKED = (
    *("no_facts", "no_text", "no_response", "no_match", "missing_field"),
    *(DOUBT, "fault", NO_MEMORY),
)

_CAUSES_IN_CHECK = ("no_facts", "no_response", "unreadable_facts", "too_deep", "missing_field", DOUBT)
_CAUSES = sorted({*_CAUSES_IN_CHECK, NO_MEMORY, *(cause.value for cause in Cause)})
_FIELD = re.compile(r"[^\W\d]")

# They describe the old bytes, or would let a cache keep the new ones.
_STALE_HEADERS = frozenset(
    b"accept-ranges cache-control content-digest content-encoding content-length content-md5 content-range "
    b"content-type digest etag expires last-modified repr-digest trailer transfer-encoding".split()
)
_REPLACED = (REPLACED_HEADER.lower().encode(), b"true")


class Template:
    """`"Go to {name} at {address.street}."`, where each field is a selector into the facts."""

    def __init__(self, template: str) -> None:
        try:
            parts = list(Formatter().parse(template))
            if not template.strip() or not all(
                field is None or _FIELD.match(field) for _, field, _, _ in parts
            ):
                raise ValueError("it is empty, or a field has no name")
        except ValueError as error:
            raise ConfigError(f"fallback is not a template like 'Please go to {{name}}.': {error}") from error
        self._parts = [
            (words, Selector(field) if field else None, spec or "") for words, field, spec, _ in parts
        ]

    def fill(self, facts: Any) -> str:
        """Raises LookupError if the facts lack a field. Of several records, the first is used."""
        record = facts[0] if isinstance(facts, list) and facts else facts
        text = ""
        for words, selector, spec in self._parts:
            text += words
            if selector:
                value = selector(record)
                if value in (None, "") or isinstance(value, dict | list):
                    raise LookupError(selector.expression)
                text += format(value, spec)
        return text


class Enforcement:
    def __init__(
        self,
        fallback: str | VerdictFunction[str],
        send_unchecked: bool | Collection[str],
        seconds: float,
        faults: Faults,
    ) -> None:
        self._fallback: Template | Callback | None = None
        if not isinstance(fallback, str):
            self._fallback = Callback("fallback", fallback, seconds)
        elif fallback != APOLOGY:
            self._fallback = Template(fallback)
        self._send_unchecked = _causes(send_unchecked)
        self._faults = faults

    def replaces(self, verdict: Verdict) -> bool:
        if verdict.grounded is not None:
            return not verdict.grounded
        if verdict.cause == Cause.ERROR_RESPONSE:
            return False
        sent = self._send_unchecked
        return not (sent if isinstance(sent, bool) else verdict.cause in sent)

    async def fallback(self, verdict: Verdict, row: Row) -> str:
        """If the user's fallback fails, an apology goes out: never the reply that was rejected."""
        try:
            if text := await self._users_own(verdict, row):
                return text
        except Exception as error:
            self._faults.report("fallback", error)
        return APOLOGY_AFTER_ACTION if row.effects else APOLOGY

    async def _users_own(self, verdict: Verdict, row: Row) -> str | None:
        if isinstance(self._fallback, Callback):
            text = await self._fallback(verdict, row)
            if isinstance(text, str) and text.strip():
                return text
            self._faults.report("fallback", "The function returned no text.")
        elif self._fallback is not None:
            results = (call.result for call in reversed(row.calls) if call.error is None)
            facts = next(results, None) if row.facts is None else row.facts
            try:
                return self._fallback.fill(facts)
            except LookupError as missing:
                if facts:
                    self._faults.report("fallback", f"The facts have no single value for {missing}.")
        return None


def _causes(choice: bool | Collection[str]) -> bool | frozenset[str]:
    if isinstance(choice, bool):
        return choice
    with suppress(TypeError):
        if (causes := frozenset([choice] if isinstance(choice, str) else choice)).issubset(_CAUSES):
            return causes
    raise ConfigError(f"send_unchecked is {choice!r}. Give True, False or some of: {', '.join(_CAUSES)}.")


@dataclass(frozen=True, slots=True)
class Substitute:
    body: bytes
    content_type: str
    status: int | None = None
    """None keeps the app's."""
    is_fallback: bool = True

    def messages(self, start: Message) -> list[Message]:
        """Cookies, CORS and the app's own headers are kept from its `start` message."""
        headers = [(name, value) for name, value in start["headers"] if name.lower() not in _STALE_HEADERS]
        headers += [(b"content-length", b"%d" % len(self.body)), (b"cache-control", b"no-store")]
        if self.content_type:
            headers.append((b"content-type", self.content_type.encode("latin-1")))
        if self.is_fallback:
            headers.append(_REPLACED)
        return [
            {"type": "http.response.start", "status": self.status or start["status"], "headers": headers},
            {"type": "http.response.body", "body": self.body},
        ]


def as_error(text: str) -> Substitute:
    """For a client that expects a shape which the guard cannot write."""
    return Substitute(text.encode(errors="replace"), "text/plain; charset=utf-8", HTTPStatus.BAD_GATEWAY)
