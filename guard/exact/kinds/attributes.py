"""Yes/no attributes, stated against a field that says the opposite or does not know."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import words_held
from factbound.guard.exact.facts.flags import Flag, Flags, is_yes
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.stance import is_attributed, is_on_offer, may_deny, stance
from factbound.guard.exact.text.wording import clause_before, is_hypothetical, is_unsure, opens_by_agreeing
from factbound.guard.exact.text.words import Words
from factbound.guard.verdict import Finding

_CELL = re.compile(r" *(?:(?P<yes>yes|✓|✔|✅)|(?P<no>no\b|✗|✘|❌))")
_OFFERING = re.compile(
    r"(?:\b(?:has|offers?|provides?|supports?|accepts?|runs|operates|includes?|comes? with)"
    r"|\b(?:they|we)(?: do| also)? have)"
    r"(?: (?!your )[a-z]+){0,2} $"
)
_NEEDING = re.compile(r"\b(?:need|requir|must|necessary|mandatory|only|first|yes|ha(?:s|ve) to|by\b)")
_YOU_NEED = re.compile(
    r"^\W*you(?:'ll| will| do|(?P<denied> won't| don't| will not| do not))? (?:also )?need (?:an? )?$"
    r"|(?P<waived>n't| not) require (?:an? )?$"
)
_OF_THE_RECORD = re.compile(r"\b(?:recorded|listed|noted|on file|on record)\b")
_CELL_START = re.compile(r"\|")


class Statement(NamedTuple):
    phrase: Words
    span: tuple[int, int]
    stated: bool | None
    known: list[Flag]

    @property
    def is_right(self) -> bool:
        return self.stated is not None and any(flag.value is self.stated for flag in self.known)


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    """Once a reply has said that there is no parking, the bare word "parking" does not take that back."""
    statements = list(_statements(reply, evidence))
    denied = {
        flag.field
        for statement in statements
        if statement.is_right
        for flag in statement.known
        if len(statement.known) == 1 and not is_yes(flag.field)
    }
    for statement in statements:
        if statement.stated is None or not statement.known or statement.is_right:
            continue
        if not _is_plain_enough(reply, statement):
            continue
        if statement.known[0].field not in denied or is_attributed(reply, *statement.span):
            yield from _report(reply, evidence, statement)


def _is_plain_enough(reply: Reply, statement: Statement) -> bool:
    """To speak of a referral is not to say that one is required."""
    start, end = statement.span
    if all(flag.is_guess for flag in statement.known):
        is_offered = _OFFERING.search(clause_before(reply, start)) or is_on_offer(reply, end)
        is_offered = is_offered or (reply.sentence(start)[0] == 0 and opens_by_agreeing(reply))
        return bool(statement.stated and is_offered)
    if statement.stated and all(flag.is_requirement for flag in statement.known):
        return bool(reply.cells or _NEEDING.search(reply.lower, *reply.sentence(end - 1)))
    return True


def _statements(reply: Reply, evidence: Evidence) -> Iterator[Statement]:
    for start, end, _ in reply.phrases(evidence.everything.index(Flags).phrases):
        if reply.read[start]:
            continue
        phrase = reply.words_in(start, end)
        cells = _answer_cells(reply, start, end)
        if cells is None:
            known = _flags_for(reply, evidence, phrase, start, end)
            if known and (may_deny(reply, start) or not all(flag.value for flag in known)):
                yield Statement(phrase, (start, end), _stated(reply, start, end, known), known)
        for cell in cells or ():
            if answer := _CELL.match(reply.lower, cell):
                span = answer.span(answer.lastgroup or 0)
                known = _flags_for(reply, evidence, phrase, *span)
                yield Statement(phrase, span, answer.lastgroup == "yes", known)


def _stated(reply: Reply, start: int, end: int, known: list[Flag]) -> bool | None:
    """ "You need an ER" is advice, but "you need a referral" states a requirement."""
    needs = _YOU_NEED.search(clause_before(reply, start)) if known[0].is_requirement else None
    if needs and not is_unsure(reply, start, end) and not is_hypothetical(reply, start):
        return not (needs["denied"] or needs["waived"])
    return stance(reply, start, end)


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


def _report(reply: Reply, evidence: Evidence, statement: Statement) -> Iterator[Finding]:
    """Where the field does not know, a description or a review may."""
    phrase, span, stated, known = statement
    if all(flag.value is None for flag in known) and evidence.everything.index(words_held).issuperset(phrase):
        return
    field = known[0].field
    if field.value is None and not stated and _OF_THE_RECORD.search(reply.after(span[1])):
        return
    shown = "unknown" if field.value is None else field.shown.lower()
    yield reply.finding("attribute", *span, f"{field.key.path[-1]}: {shown}")
