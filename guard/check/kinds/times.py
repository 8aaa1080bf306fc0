"""Times of day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import FEW, Field
from factbound.guard.check.facts.roles import Roles, rightful_field, roles_among
from factbound.guard.check.kinds.dates import moment
from factbound.guard.check.text.calendar import on_the_24_hour_clock, read_times
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import is_excused
from factbound.guard.verdict import Finding

_HINT_WORDS = lexicon.word_set(
    "am pm noon midday midnight o'clock past quarter morning afternoon evening night tonight"
)
_HINT = re.compile(r":\d|\.m\b|s at \d")
_ZONE = re.compile(
    r" \(?(?:[ecmp][sd]?t|cest|cet|bst|ist|jst|aest|local|your time|eastern|pacific|central)\b"
)
_ZONED = re.compile(r"\d(?:z|[+-]\d\d:?\d\d)$|\butc\b")
_EXAMPLE = re.compile(r"\b(?:say,|for example|e\.g\.|such as)")
_SUGGESTED = re.compile(r"\b(?:by|before|after|around|about|than) $")
_GETTING_THERE = re.compile(
    r"\b(?:be (?:there|at)|arriv(?:e|ing)|get(?:ting)? (?:there|to)|leav(?:e|ing)|go|head|call)\b"
)
_PREDICTING = re.compile(r"(?<!you )\b(?:should|will|expected to|due to|scheduled to) (?:arrive|leave)")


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
        holders = [
            field for times in known for minute in readings for field in times.holders.get(minute, ())[:FEW]
        ]
        rightful, since = (
            rightful_field(reply, (start, end), since, holders, [times.roles for times in known]),
            end,
        )
        if holders and rightful is None:
            continue
        if _in_another_zone(reply, end, readings, known) or _is_suggestion(reply, start):
            continue
        rivals = (fields[0] for times in known for fields in times.holders.values() if not fields[0].is_prose)
        rival = rightful or next(rivals, None)
        echoed = not readings.isdisjoint(evidence.user.index(times_in).holders)
        contradicted = rival is not None and rival.key.type != "hours"
        if not is_excused(reply, start, end, echoed=echoed, contradicted=contradicted):
            yield reply.finding("time", start, end, rival.shown if rival else None)


def times_in(fields: list[Field]) -> Times:
    holders: dict[int, list[Field]] = {}
    for field in fields:
        text = instant.isoformat().lower() if (instant := moment(field)) else field.text
        for start, end, readings in read_times(text):
            is_stored = not field.is_prose and ":" in text[start:end]
            for minute in on_the_24_hour_clock(readings) if is_stored else readings:
                holders.setdefault(minute, []).append(field)
    return Times(holders, roles_among(field for fields in holders.values() for field in fields))


def _in_another_zone(reply: Reply, end: int, readings: set[int], known: list[Times]) -> bool:
    """A time with a named zone may be a whole number of hours from one that is stored with its offset."""
    return _ZONE.match(reply.lower, end) is not None and any(
        _ZONED.search(fields[0].text)
        for times in known
        for minute, fields in times.holders.items()
        if minute % 60 == min(readings) % 60
    )


def _is_suggestion(reply: Reply, start: int) -> bool:
    """As in "try to be at the airport by 6 am"."""
    before = reply.before(start)
    if _EXAMPLE.search(before[-30:]):
        return True
    return bool(_SUGGESTED.search(before) and _GETTING_THERE.search(before)) and not _PREDICTING.search(
        before
    )
