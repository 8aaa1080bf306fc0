"""Required fields that a reply leaves out."""

import re
from collections.abc import Iterable, Iterator

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.facts.numbers import PLAIN, WRITTEN, Numbers
from factbound.guard.exact.kinds.dates import dates_in
from factbound.guard.exact.kinds.names.support import Vocabulary
from factbound.guard.exact.kinds.quantities.tolerance import hedge_of, matching
from factbound.guard.exact.kinds.times import times_in
from factbound.guard.exact.text.amounts import all_amounts
from factbound.guard.exact.text.calendar import read_dates, read_times
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.words import COMMON, GENERIC, JOINERS, UNTELLING, Phrases, Words, words_of
from factbound.guard.verdict import Finding

_MAX_CANDIDATES = 1000
_LONGEST_NAME = 12
_NATIONAL_DIGITS = 9
_ANOTHER_NAME_WORD = re.compile(r" [A-Z][a-z]")


def required_fields(evidence: Evidence, name: str) -> list[Field]:
    """The fields of that name nearest to the top: the order's own `name`, not its items'."""
    fields = [field for field in evidence.facts.fields if field.key.is_called(name)]
    fields = fields or [field for field in evidence.facts.fields if name in field.key.path]
    depth = min((len(field.key.path) for field in fields), default=0)
    return [field for field in fields if len(field.key.path) == depth]


def find_omissions(reply: Reply, evidence: Evidence, required: Iterable[list[Field]]) -> Iterator[Finding]:
    """Of a list of records, the reply has to state the field of one. A null has nothing to state."""
    for fields in required:
        stateable = [field for field in fields[:_MAX_CANDIDATES] if field.words]
        if stateable and not _says_words(reply, evidence, stateable) and not _says_value(reply, stateable):
            end = len(reply.original)
            yield Finding("omission", end, end, "", stateable[0].shown)


def _says_words(reply: Reply, evidence: Evidence, fields: list[Field]) -> bool:
    forms = Phrases((form, field) for field in fields for form in _forms(field, evidence))
    for start, end, holders in reply.phrases(forms):
        said = reply.words_in(start, end)
        if holders[0].key.type != "name" or any(said in evidence.spellings(field) for field in holders):
            return True
        if not reply.text[start].islower() and _is_unambiguous(reply, evidence, said, end, fields):
            return True
    return False


def _is_unambiguous(reply: Reply, evidence: Evidence, said: Words, end: int, fields: list[Field]) -> bool:
    """A short name must not be another record's as well, nor a street's or a town's."""
    if len(said) == 1 and _ANOTHER_NAME_WORD.match(reply.text, end):
        return False
    holders = evidence.everything.index(Vocabulary).holding(said)
    return not any(field.key.type in ("name", "address") and field not in fields for field in holders)


def _forms(field: Field, evidence: Evidence) -> Iterator[Words]:
    """The value, its aliases, and its short forms: a name's opening words, or an address's street line."""
    yield from evidence.spellings(field)
    if field.key.type == "address":
        yield words_of(field.shown.partition(",")[0])
    elif field.key.type == "name":
        words = field.words[field.words[0] == "the" :][:_LONGEST_NAME]
        openings = [words[:length] for length in range(1, len(words) + 1) if words[length - 1] not in JOINERS]
        for form in (*openings, words[1:] if len(words) > 2 and words[0] in GENERIC | UNTELLING else ()):
            if len(form) == len(words) or any(len(word) > 2 for word in set(form) - GENERIC - COMMON):
                yield form


def _says_value(reply: Reply, fields: list[Field]) -> bool:
    """A phone, an id, a date, a time or an amount, in any of the forms that the check accepts."""
    match fields[0].key.type:
        case "name" | "address":
            return False
        case "phone":
            return any("".join(field.words)[-_NATIONAL_DIGITS:] in "".join(reply.words) for field in fields)
        case "id":
            digits = (max(field.words, key=len) for field in fields)
            return any(len(piece) > 3 and piece.isdigit() and piece in reply.vocabulary for piece in digits)
    if dates := dates_in(fields).holders:
        return any(
            (day.year, day.month, day.day) in dates
            for *_, readings in read_dates(reply.lower)
            for day in readings
        )
    if times := times_in(fields).holders:
        return any(not readings.isdisjoint(times) for *_, readings in read_times(reply.lower))
    numbers = Numbers(fields)
    return any(
        matching(amount, hedge_of(reply, amount), numbers, dimension)
        for amount in all_amounts(reply.lower)
        for dimension in ((amount.dimension, PLAIN) if amount.dimension else (WRITTEN,))
    )
