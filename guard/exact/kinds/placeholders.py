"""What a broken template leaves where a value should be."""

import re
from collections.abc import Iterator

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.reply import Reply
from factbound.guard.verdict import Finding

_HINT_WORDS = frozenset(("undefined", "null", "none", "nan", "object"))
_NOTHING = r"(?:undefined|null|None|NaN|nan)\b"
_PLACEHOLDER = re.compile(
    rf"""(?<![\w\\^}}]) \$?\{{\{{?\ ?[A-Za-z][\w.]{{2,40}}(?:\ [a-z]{{1,20}})?\ ?\}}\}}?
       | \[object\ Object\]
       | (?:(?<=\bat\ )|(?<=[$€£])) {_NOTHING} (?!\ of\b)
       | \b{_NOTHING} (?=\ ?(?:km|miles?|minutes?|mins?|stars?)\b|%)
       | (?<=\b(?:[Gg]o\ to|[Vv]isit)\ )(?:undefined|null|None)\b""",
    re.VERBOSE,
)


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    """A reply that shows code, or that quotes the facts or the user, may hold such text on purpose."""
    if ("{" not in reply.text and _HINT_WORDS.isdisjoint(reply.vocabulary)) or "`" in reply.original:
        return
    for match in _PLACEHOLDER.finditer(reply.text):
        start, end = match.span()
        written = reply.lower[start:end]
        if not reply.read[start] and not any(
            written in group.index(_quoted) for group in (evidence.everything, evidence.user)
        ):
            reply.take(start, end)
            yield reply.finding("placeholder", start, end)


def _quoted(fields: list[Field]) -> set[str]:
    return {
        found.lower() for field in fields if field.text for found in _PLACEHOLDER.findall(clean(field.value))
    }
