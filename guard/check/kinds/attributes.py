"""Yes/no attributes, stated against a field that says the opposite or does not know."""

import re
from collections.abc import Iterator

from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import words_held
from factbound.guard.check.facts.flags import Flag, Flags
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.stance import may_deny, stance
from factbound.guard.check.text.words import Words
from factbound.guard.verdict import Finding

_CELL = re.compile(r" *(?:(?P<yes>yes|✓|✔|✅)|(?P<no>no\b|✗|✘|❌))")
_CELL_START = re.compile(r"\|")


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    for start, end, _ in reply.phrases(evidence.everything.index(Flags).phrases):
        if reply.read[start]:
            continue
        phrase = reply.words_in(start, end)
        cells = _answer_cells(reply, start, end)
        if cells is None:
            known = _flags_for(reply, evidence, phrase, start, end)
            if known and (may_deny(reply, start) or not all(flag.value for flag in known)):
                yield from _compare(reply, evidence, phrase, (start, end), stance(reply, start, end), known)
        for cell in cells or ():
            if answer := _CELL.match(reply.lower, cell):
                span = answer.span(answer.lastgroup or 0)
                known = _flags_for(reply, evidence, phrase, *span)
                yield from _compare(reply, evidence, phrase, span, answer.lastgroup == "yes", known)


def _answer_cells(reply: Reply, start: int, end: int) -> list[int] | None:
    """When the attribute heads a table's column or row, where the cells that answer for it start."""
    if not reply.cells:
        return None
    opening, closing = reply.sentence(start)
    if reply.column_header(start) and reply.text.count("|", opening, start) == 1:
        return [match.end() for match in _CELL_START.finditer(reply.text, end, closing)]
    return reply.columns.get(reply.text.rfind("|", opening, start) + 1)


def _flags_for(reply: Reply, evidence: Evidence, phrase: Words, start: int, end: int) -> list[Flag]:
    known = [flag for flags in evidence.about(start, end, Flags) for flag in flags.called(phrase)]
    return [
        flag
        for flag in known
        if not flag.topic or not flag.topic.isdisjoint(reply.words_in(*reply.sentence(start)))
    ]


def _compare(
    reply: Reply,
    evidence: Evidence,
    phrase: Words,
    span: tuple[int, int],
    stated: bool | None,
    known: list[Flag],
) -> Iterator[Finding]:
    """Where the field does not know, a description or a review may."""
    if stated is None or not known or any(flag.value is stated for flag in known):
        return
    if all(flag.value is None for flag in known) and evidence.everything.index(words_held).issuperset(phrase):
        return
    field = known[0].field
    shown = "unknown" if field.value is None else field.shown.lower()
    yield reply.finding("attribute", *span, f"{field.key.path[-1]}: {shown}")
