"""Calendar dates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import product

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field, words_held
from factbound.guard.exact.facts.roles import Roles, rightful_field, roles_among
from factbound.guard.exact.text.calendar import DATE_OPENERS, MONTHS, Date, read_dates
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import clause_before, has_negation, is_excused, is_hypothetical
from factbound.guard.verdict import Finding

_HINT = re.compile(r"[0-9](?:[-.]\d\d?[-.]\d|/\d|st|nd|rd|th)")
_RANGE = re.compile(r"(?<![\d-])\d\d?(?:st|nd|rd|th)?(?: ?- ?| to | and )\d\d?(?![\d-])")
_COMPACT = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_CODE_PREFIX = re.compile(r"(?:[a-z]-|#)$")
_MONTH_WORDS = frozenset(MONTHS)
_RECENT_SECONDS = range(10**9, 4 * 10**9)
_DAYS_AND_MONTHS = {"days": (1, 0), "nights": (1, 0), "weeks": (7, 0), "months": (0, 1), "years": (0, 12)}
_MAX_TERMS = 6

Parts = tuple[int | None, int | None, int | None]


@dataclass(slots=True)
class Dates:
    holders: dict[Parts, list[tuple[Date, Field]]]
    """Each date under every way of stating it in part, such as without its year."""
    whole: list[tuple[date, Field]]
    roles: Roles


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if not reply.numerals or (reply.vocabulary.isdisjoint(_MONTH_WORDS) and not _HINT.search(reply.lower)):
        return
    since, found = 0, read_dates(reply.lower, reply.numerals + reply.places(DATE_OPENERS))
    for start, end, readings in [stated for stated in found if _is_date(reply, *stated)]:
        reply.take(start, end)
        known = evidence.about(start, end, dates_in)
        holders = [field for dates in known for field in _holding(dates, readings)]
        is_range = _RANGE.search(reply.lower, start, end) is not None
        peers = [] if is_range else [dates.roles for dates in known]
        rightful, since = rightful_field(reply, (start, end), since, holders, peers), end
        if rightful is None and (holders or _follows_from(readings[0], evidence)):
            continue
        rivals = (field for dates in known for _, field in dates.whole[:FEW] if not field.is_prose)
        rival = rightful or next(rivals, None)
        echoed = bool(_holding(evidence.user.index(dates_in), readings))
        if _is_a_limit(reply, start, echoed=echoed):
            continue
        if not is_excused(reply, start, end, echoed=echoed, contradicted=rival is not None):
            yield reply.finding("date", start, end, rival.shown if rival else None)


def moment(field: Field) -> datetime | None:
    """A number that is a Unix time, in seconds or milliseconds."""
    if field.is_number and field.key.type is None:
        for seconds in (int(field.value), int(field.value) // 1000):
            if seconds in _RECENT_SECONDS:
                return datetime.fromtimestamp(seconds, UTC)
    return None


def dates_in(fields: list[Field]) -> Dates:
    holders: dict[Parts, list[tuple[Date, Field]]] = {}
    whole = []
    for field in fields:
        text = instant.isoformat() if (instant := moment(field)) else _with_hyphens(field)
        for known in (reading for _, _, readings in read_dates(text) for reading in readings):
            for parts in set(product((known.year, None), (known.month, None), (known.day, None))):
                holders.setdefault(parts, []).append((known, field))
            if day := known.whole():
                whole.append((day, field))
    return Dates(holders, whole, roles_among(field for _, field in whole))


def _with_hyphens(field: Field) -> str:
    """A date may be stored as 20260309."""
    compact = _COMPACT.fullmatch(field.as_text) if field.key.type is None else None
    return "-".join(compact.groups()) if compact else field.text


def _is_date(reply: Reply, start: int, end: int, readings: list[Date]) -> bool:
    """Rules out the verb in "the 2 may differ", and codes such as INV-2024-03-17 and 2024-88-17."""
    if reply.read[start] or reply.preceded_by(_CODE_PREFIX, start, reach=2):
        return False
    if "may" in reply.text[start:end] and readings[0].year is None:
        return False
    return any((reading.month or 1) <= 12 and (reading.day or 1) <= 31 for reading in readings)


def _holding(dates: Dates, readings: list[Date]) -> list[Field]:
    """The fields with this date. Where both name a year or a weekday, those must agree too."""
    fields = []
    for stated in readings:
        holders = dates.holders.get((stated.year, stated.month, stated.day), [])[:FEW]
        if not holders and stated.day:
            yearless = dates.holders.get((None, stated.month, stated.day), [])[:FEW]
            holders = [(known, field) for known, field in yearless if known.year is None]
        for known, field in holders:
            day = known.whole()
            if stated.weekday is None or day is None or day.weekday() == stated.weekday:
                fields.append(field)
    return fields


def _follows_from(stated: Date, evidence: Evidence) -> bool:
    """A date that passages give in pieces, or the end of a stay or of a return window."""
    if evidence.text_only:
        words = evidence.everything.index(words_held)
        months = {spelling for spelling, number in MONTHS.items() if number == stated.month}
        numbers = {str(part) for part in (stated.year, stated.day) if part}
        return numbers <= words and (not months or not months.isdisjoint(words))
    return any(
        end.month == stated.month and stated.day in (None, end.day) and stated.year in (None, end.year)
        for end in ends_of_terms(evidence)
    )


def ends_of_terms(evidence: Evidence) -> Iterator[date]:
    """Each date in the facts, moved on by each length of time in them."""
    starts = [day for day, _ in evidence.everything.index(dates_in).whole[:_MAX_TERMS] if day.year < 8000]
    return (end for day in starts for term in evidence.everything.index(_terms) for end in _ends(day, *term))


def _terms(fields: list[Field]) -> list[tuple[int, int]]:
    """Lengths of time, in days and in months."""
    terms = [
        (int(field.as_text), *_DAYS_AND_MONTHS[field.key.unit])
        for field in fields
        if field.key.unit in _DAYS_AND_MONTHS and field.as_text.isdecimal() and len(field.as_text) < 4
    ]
    return [(count * days, count * months) for count, days, months in terms[:_MAX_TERMS]]


def _ends(start: date, days: int, months: int) -> tuple[date, ...]:
    """A term of months may be said to end on its last day, or on the next."""
    if not months:
        return (start + timedelta(days),)
    year, month = divmod(start.year * 12 + start.month - 1 + months, 12)
    end = date(year, month + 1, 1) + timedelta(start.day - 1)
    return end, end - timedelta(1)


def _is_a_limit(reply: Reply, start: int, *, echoed: bool) -> bool:
    """A date to compare with: "if it hasn't come by March 11", or the user's own "before March 12"."""
    if reply.previous_word(start) not in ("by", "before", "after"):
        return False
    if echoed:
        return len(list(read_dates(reply.lower[slice(*reply.sentence(start))]))) > 1
    return is_hypothetical(reply, start) and has_negation(clause_before(reply, start))
