"""Times of day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.roles import Roles, rightful_field, roles_among
from factbound.guard.check.kinds.dates import moment
from factbound.guard.check.text.calendar import read_times
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import is_advice, is_excused
from factbound.guard.verdict import Finding

_HINT_WORDS = frozenset(
    (
        "am",
        "pm",
        "m",
        "noon",
        "midday",
        "midnight",
        "o'clock",
        "past",
        "quarter",
        "morning",
        "afternoon",
        "evening",
        "night",
        "tonight",
    )
)
_HINT = re.compile(r":\d")
_ZONE = re.compile(
    r" \(?(?:[ecmp][sd]?t|cest|cet|bst|ist|jst|aest|local|your time|eastern|pacific|central)\b"
)
_ZONED = re.compile(r"\d(?:z|[+-]\d\d:?\d\d)$|\butc\b")
_SUGGESTED = re.compile(r"\b(?:by|before|after|around|about|than) $")


@dataclass(slots=True)
class Times:
    holders: dict[int, list[Field]]
    """By minutes after midnight."""
    roles: Roles


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if _HINT_WORDS.isdisjoint(reply.vocabulary) and not _HINT.search(reply.lower):
        return
    since = 0
    for start, end, readings in read_times(reply.lower):
        if reply.read[start]:
            continue
        reply.take(start, end)
        known = evidence.about(start, end, times_in)
        if matched := [
            field for times in known for minute in readings for field in times.holders.get(minute, ())[:20]
        ]:
            if rival := rightful_field(reply, (start, end), since, matched, [times.roles for times in known]):
                yield reply.finding("time", start, end, rival.shown)
        elif not _in_another_zone(reply, end, readings, known) and not _is_suggestion(reply, start, end):
            fields = (fields[0] for times in known for fields in times.holders.values())
            rival = next((field for field in fields if not field.is_prose), None)
            echoed = not readings.isdisjoint(evidence.user.index(times_in).holders)
            contradicted = rival is not None and rival.key.type != "hours"
            if not is_excused(reply, start, end, echoed=echoed, contradicted=contradicted):
                yield reply.finding("time", start, end, rival.shown if rival else None)
        since = end


def times_in(fields: list[Field]) -> Times:
    holders: dict[int, list[Field]] = {}
    for field in fields:
        text = instant.isoformat().lower() if (instant := moment(field)) else field.text
        for start, end, readings in read_times(text):
            for minute in readings if field.is_prose else as_stored(text[start:end], readings):
                holders.setdefault(minute, []).append(field)
    return Times(holders, roles_among(field for fields in holders.values() for field in fields))


def as_stored(clock: str, readings: set[int]) -> set[int]:
    """In a record, "9:30" is on the 24-hour clock."""
    if len(readings) > 1 and ":" in clock:
        return {12 * 60 + min(readings) if clock.startswith("12") else min(readings)}
    return readings


def _in_another_zone(reply: Reply, end: int, readings: set[int], known: list[Times]) -> bool:
    """A time with a named zone may be a whole number of hours from one that is stored with its offset."""
    return _ZONE.match(reply.lower, end) is not None and any(
        _ZONED.search(fields[0].text)
        for times in known
        for minute, fields in times.holders.items()
        if minute % 60 == min(readings) % 60
    )


def _is_suggestion(reply: Reply, start: int, end: int) -> bool:
    """As in "try to be at the airport by 6 am"."""
    return (
        bool(_SUGGESTED.search(reply.before(start)))
        and (
            is_advice(reply, start, end)
            or re.search(r"recommend|suggest|be (?:there|at)", reply.before(start)) is not None
        )
        and not re.search(r"should (?:arrive|land|be delivered)", reply.before(start))
    )
