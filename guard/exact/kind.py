"""The interface behind which each kind of fact stands, and the way for a user to add one."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from factbound.guard.errors import ConfigError
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import is_excused
from factbound.guard.verdict import Finding

Rule = Callable[[Reply, Evidence], Iterable[Finding]]
"""Reads the statements of one kind, marks them as read, and yields those that the evidence lacks."""


def letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


@dataclass(frozen=True)
class Kind:
    """A kind of fact that a regular expression can find, such as a licence plate.

    The pattern is applied to the reply and to the facts. Each match in the reply must equal one in the facts,
    once both have gone through `normalize`, which by default ignores case, spaces and punctuation.
    """

    name: str
    pattern: str
    normalize: Callable[[str], object] = letters_and_digits

    def __post_init__(self) -> None:
        try:
            re.compile(self.pattern)
        except (re.error, TypeError) as error:
            raise ConfigError(
                f"the pattern of the kind {self.name!r} is not a regular expression: {error}"
            ) from error

    def __call__(self, reply: Reply, evidence: Evidence) -> Iterator[Finding]:
        for match in re.finditer(self.pattern, reply.text):
            start, end = match.span()
            if start == end or reply.read[start]:
                continue
            reply.take(start, end)
            value = self.normalize(match[0])
            known = evidence.about(start, end, self._values)
            if any(value in values for values in known):
                continue
            expected = next((written for values in known for written in values.values()), None)
            echoed = value in evidence.user.index(self._values)
            if not is_excused(reply, start, end, echoed=echoed, contradicted=expected is not None):
                yield reply.finding(self.name, start, end, expected)

    def _values(self, fields: list[Field]) -> dict[object, str]:
        texts = (clean(field.shown) for field in fields if field.as_text)
        return {
            self.normalize(match[0]): match[0] for text in texts for match in re.finditer(self.pattern, text)
        }
