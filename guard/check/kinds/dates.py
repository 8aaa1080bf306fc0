"""Calendar dates, and the weekdays that they fall on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import product

from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.roles import Roles, rightful_field, roles_among
from factbound.guard.check.text.calendar import MONTHS, WEEKDAY_NAMES, Date, read_dates
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import is_advice, is_excused
from factbound.guard.verdict import Finding

_HINT = re.compile(r"\d(?:[-/.]\d\d?[-/.]\d|st|nd|rd|th)")
_MONTH_WORDS = frozenset(MONTHS)
_WEEKDAY_WORDS = frozenset(WEEKDAY_NAMES)
_RECENT_SECONDS = range(10**9, 4 * 10**9)
_MAX_TERMS = 6

Parts = tuple[int | None, int | None, int | None]


@dataclass(slots=True)
class Dates:
    holders: dict[Parts, list[tuple[Date, Field]]]
    """Each date under every way of stating it in part, such as without its year."""
    whole: list[tuple[date, Field]]
    roles: Roles


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if not reply.numerals or (_MONTH_WORDS.isdisjoint(reply.vocabulary) and not _HINT.search(reply.lower)):
        return
    since = 0
    for start, end, readings in [stated for stated in read_dates(reply.lower) if not reply.read[stated[0]]]:
        if not _is_date(reply, start, end, readings):
            continue
        reply.take(start, end)
        known = evidence.about(start, end, dates_in)
        if matched := [field for dates in known for field in _holding(dates, readings)]:
            if rival := rightful_field(
                reply, (start, end), min(since, start), matched, [dates.roles for dates in known]
            ):
                is_range = len(re.findall(r"\b\d\d?(?!\d)", reply.lower[start:end])) == 2
                if not is_range:
                    yield reply.finding("date", start, end, rival.shown)
        elif not _follows_from(readings, evidence):
            expected = next(
                (field.shown for dates in known for _, field in dates.whole if not field.is_prose), None
            )
            echoed = bool(_holding(evidence.user.index(dates_in), readings))
            if not is_excused(reply, start, end, echoed=echoed, contradicted=expected is not None):
                yield reply.finding("date", start, end, expected)
        since = end


def find_weekdays(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    """A weekday by itself must be that of a date in the facts, or be named there."""
    for start in reply.places(_WEEKDAY_WORDS):
        name = reply.lower[start : reply.lower.index("day", start) + 3]
        end = start + len(name)
        if reply.read[start] or evidence.text_only or evidence.everything.index(_has_weekdays):
            continue
        dated = [pair for dates in evidence.about(start, end, dates_in) for pair in dates.whole[:100]]
        if (
            dated
            and all(WEEKDAY_NAMES[day.weekday()] != name for day, _ in dated)
            and not is_advice(reply, start, end)
        ):
            echoed = any(name in field.words for field in evidence.user.fields)
            if not is_excused(reply, start, end, echoed=echoed, contradicted=True):
                yield reply.finding("date", start, end, f"{dated[0][0]:%A}, {dated[0][1].shown}")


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
        text = instant.isoformat() if (instant := moment(field)) else field.text
        for known in (reading for _, _, readings in read_dates(text) for reading in readings):
            for parts in set(product((known.year, None), (known.month, None), (known.day, None))):
                holders.setdefault(parts, []).append((known, field))
            if day := known.whole():
                whole.append((day, field))
    return Dates(holders, whole, roles_among(field for _, field in whole))


def _is_date(reply: Reply, start: int, end: int, readings: list[Date]) -> bool:
    """Rules out the verb in "the 2 may differ" and codes such as 2024-88-17."""
    if " may" in f" {reply.text[start:end]}" and readings[0].year is None:
        return False
    if reply.lower[max(start - 1, 0) : start] in ("-", "#") and reply.lower[max(start - 2, 0)].isalpha():
        return False
    return any((reading.month or 1) <= 12 and (reading.day or 1) <= 31 for reading in readings)


def _holding(dates: Dates, readings: list[Date]) -> list[Field]:
    fields = []
    for stated in readings:
        holders = dates.holders.get((stated.year, stated.month, stated.day), [])[:20]
        if not holders and stated.year and stated.day:
            holders = [
                pair
                for pair in dates.holders.get((None, stated.month, stated.day), ())[:20]
                if not pair[0].year
            ]
        for known, field in holders:
            day = known.whole()
            if stated.weekday is None or day is None or day.weekday() == stated.weekday:
                fields.append(field)
    return fields


def _follows_from(readings: list[Date], evidence: Evidence) -> bool:
    """The end of a stay or of a return window, or a date that passages give in pieces."""
    stated = readings[0]
    if evidence.text_only:
        words = evidence.everything.index(_prose_words)
        months = {spelling for spelling, number in MONTHS.items() if number == stated.month}
        numbers = {str(part) for part in (stated.year, stated.day) if part}
        return numbers <= words and (not months or not months.isdisjoint(words))
    starts = evidence.everything.index(dates_in).whole[:_MAX_TERMS]
    ends = (day + term for day, _ in starts for term in evidence.everything.index(_terms) if day.year < 9000)
    return any(
        (end.month, end.day) == (stated.month, stated.day) and stated.year in (None, end.year) for end in ends
    )


def _terms(fields: list[Field]) -> list[timedelta]:
    counts = (
        field.shown
        for field in fields
        if field.key.unit in ("days", "nights") and (field.text or field.is_number)
    )
    return [timedelta(int(count)) for count in counts if count.isdecimal() and len(count) < 4][:_MAX_TERMS]


def _prose_words(fields: list[Field]) -> set[str]:
    return {word for field in fields for word in field.words}


def _has_weekdays(fields: list[Field]) -> bool:
    return any(
        field.key.type == "hours" or not _WEEKDAY_WORDS.isdisjoint(field.words + field.key.words)
        for field in fields
    )
