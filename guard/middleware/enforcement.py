"""Which replies enforce mode replaces, and with what words."""

import re
from collections.abc import Collection
from contextlib import suppress
from string import Formatter
from typing import Any

from factbound.guard.errors import ConfigError
from factbound.guard.faults import Faults
from factbound.guard.middleware.callbacks import Callback, VerdictFunction
from factbound.guard.rows import Row
from factbound.guard.verdict import Verdict
from factbound.guard.wire.reply import Cause
from factbound.guard.wire.selectors import Selector

APOLOGY = "Sorry, I can't give you a reliable answer to that right now."

# Replies with nothing to check, and faults of the guard or its options. A reply that has text which
# the guard could not get through is not among them: that would be a way around it.
SENT_UNCHECKED = ("no_facts", "no_text", "no_response", "no_match", "missing_field", "fault")

_CAUSES_IN_CHECK = ("no_facts", "no_response", "unreadable_facts", "too_deep", "missing_field")
_CAUSES = sorted({*_CAUSES_IN_CHECK, *(cause.value for cause in Cause)})
_FIELD = re.compile(r"[^\W\d]")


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
        self, fallback: str | VerdictFunction[str], send_unchecked: bool | Collection[str], faults: Faults
    ) -> None:
        self._fallback = Template(fallback) if isinstance(fallback, str) else Callback("fallback", fallback)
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
        """If the user's fallback fails, the apology goes out: never the reply that was rejected."""
        try:
            if isinstance(self._fallback, Template):
                return self._fill(self._fallback, row.facts)
            text = await self._fallback(verdict, row)
            if isinstance(text, str) and text.strip():
                return text
            self._faults.report("fallback", "The function returned no text.")
        except Exception as error:
            self._faults.report("fallback", error)
        return APOLOGY

    def _fill(self, template: Template, facts: Any) -> str:
        try:
            return template.fill(facts)
        except LookupError as missing:
            if facts:
                self._faults.report("fallback", f"The facts have no single value for {missing}.")
            return APOLOGY


def _causes(choice: bool | Collection[str]) -> bool | frozenset[str]:
    if isinstance(choice, bool):
        return choice
    with suppress(TypeError):
        if (causes := frozenset([choice] if isinstance(choice, str) else choice)).issubset(_CAUSES):
            return causes
    raise ConfigError(f"send_unchecked is {choice!r}. Give True, False or some of: {', '.join(_CAUSES)}.")
