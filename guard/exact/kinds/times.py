"""Times of day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.facts.numbers import Numbers
from factbound.guard.exact.facts.opening import ALWAYS, Schedule
from factbound.guard.exact.facts.roles import Roles, rightful_field, roles_among
from factbound.guard.exact.kinds.dates import moment
from factbound.guard.exact.text.amounts import all_amounts
from factbound.guard.exact.text.calendar import (
    BARE_HOUR,
    DAY,
    TIME_OPENERS,
    minutes_of,
    on_the_24_hour_clock,
    read_times,
)
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.schedules import WEEK, Hours
from factbound.guard.exact.text.wording import (
    clause_before,
    is_advice,
    is_confirmed,
    is_excused,
    words_around,
)
from factbound.guard.verdict import Finding

_HINT_WORDS = lexicon.word_set(
    "am pm noon midday midnight o'clock past quarter morning afternoon evening night tonight"
)
_HINT = re.compile(r":\d|\.m\b|s at \d")
_DOTTED = re.compile(
    r"(?:(?<=\bat )|(?<=\bthe ))\d\d?\.[0-5]\d(?=[.,]?(?:$| (?:from|to|and|on|train|bus)\b|(?<=\W) ))"
)
_OFFSETS = lexicon.headings(lexicon.load("numbers")["zones"])
_ZONE = re.compile(rf" \(?(?:(?P<named>{lexicon.any_of(_OFFSETS)})|local|your time)\b")
_ZONED = re.compile(r"\d(?:z|(?P<sign>[+-])(?P<hours>\d\d):?(?P<minutes>\d\d))$|\butc\b")
_BARE_HOUR = re.compile(rf"\b(?:at|by|until|till|around|after|before|it's|is) ({BARE_HOUR})")
_HEDGE = re.compile(
    r"""\b(?: (?P<about>about|around|roughly|approximately)
            | (?:just|shortly|a\ little|a\ bit)\ (?:(?P<before>before)|(?P<after>after|past)) )\ $""",
    re.VERBOSE,
)
_GAPS = {"about": range(-10, 11), "before": range(-20, 0), "after": range(1, 21)}
"""How many minutes from a hedged time the true one may lie."""
_MAX_TERMS = 4
_EXAMPLE = re.compile(r"\b(?:say,|for example|e\.g\.|such as)")
_SUGGESTED = re.compile(r"\b(?:by|before|after|around|about|than) $")
_GETTING_THERE = re.compile(
    r"\b(?:be (?:there|at)|arriv(?:e|ing)|get(?:ting)? (?:there|to)|leav(?:e|ing)|go|head|call)\b"
)
_ENDING = re.compile(r"\b(?:end|finish|done|wrap|until|arriv|land|ready)|\d(?: ?[ap]m)? ?(?:-|to) ?$")
_PREDICTING = re.compile(r"(?<!you )\b(?:should|will|expected to|due to|scheduled to) (?:arrive|leave)")


@dataclass(slots=True)
class Times:
    holders: dict[int, list[Field]]
    """By minutes after midnight."""
    roles: Roles


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    _take_dotted_times(reply, evidence)
    if _HINT_WORDS.isdisjoint(reply.vocabulary) and not _HINT.search(reply.lower):
        return
    since = 0
    for start, end, readings in read_times(reply.lower, reply.numerals + reply.places(TIME_OPENERS)):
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
        if not holders and _is_rounded(reply, start, readings, rightful, known):
            continue
        if _in_another_zone(reply, end, readings, known) or _is_suggestion(reply, start):
            continue
        if rightful is None and _follows_from(reply, evidence, start, end, readings):
            continue
        if rightful is None and _is_any_hour(reply, evidence, start, end):
            continue
        rivals = (fields[0] for times in known for fields in times.holders.values() if not fields[0].is_prose)
        rival = rightful or next(rivals, None)
        echoed = not readings.isdisjoint(evidence.user.index(times_said))
        contradicted = rival is not None and (rival.key.type != "hours" or is_confirmed(reply, start, end))
        if (
            rival
            and not contradicted
            and is_advice(reply, start, end)
            and _is_open(evidence, start, end, readings)
        ):
            continue
        if not is_excused(reply, start, end, echoed=echoed, contradicted=contradicted):
            yield reply.finding("time", start, end, rival.shown if rival else None)


def _take_dotted_times(reply: Reply, evidence: Evidence) -> None:
    """ "At 9.50" is a time if the facts hold it. If not, it is left to fail as a number."""
    for match in reply.at_numerals(_DOTTED):
        if any(
            minutes_of(match[0]) & times.holders.keys() for times in evidence.about(*match.span(), times_in)
        ):
            reply.take(*match.span())


def times_in(fields: list[Field]) -> Times:
    holders: dict[int, list[Field]] = {}
    for field in fields:
        text = instant.isoformat().lower() if (instant := moment(field)) else field.text
        for start, end, readings in read_times(text):
            is_stored = not field.is_prose and ":" in text[start:end]
            for minute in on_the_24_hour_clock(readings) if is_stored else readings:
                holders.setdefault(minute, []).append(field)
    return Times(holders, roles_among(field for fields in holders.values() for field in fields))


def _is_rounded(
    reply: Reply, start: int, readings: set[int], rightful: Field | None, known: list[Times]
) -> bool:
    """As in "around 9:40" and "just before 10", for 9:42."""
    hedge = reply.preceded_by(_HEDGE, start)
    if hedge is None or hedge.lastgroup is None:
        return False
    near = {(minute + gap) % DAY for minute in readings for gap in _GAPS[hedge.lastgroup]}
    return any(
        rightful is None or rightful in times.holders[minute]
        for times in known
        for minute in near & times.holders.keys()
    )


def _in_another_zone(reply: Reply, end: int, readings: set[int], known: list[Times]) -> bool:
    """A time that is stored with its offset may be given in a named zone. "Local time" may be any."""
    zone = _ZONE.match(reply.lower, end)
    if zone is None:
        return False
    hours = map(float, _OFFSETS[zone["named"].replace("-", " ")].split()) if zone["named"] else range(24)
    in_utc = {(minute - 60 * offset) % DAY for offset in hours for minute in readings}
    return any(
        (minute - _offset(stored)) % DAY in in_utc
        for times in known
        for minute, fields in times.holders.items()
        if (stored := _ZONED.search(fields[0].text))
    )


def _offset(stored: re.Match[str]) -> int:
    minutes = 60 * int(stored["hours"] or 0) + int(stored["minutes"] or 0)
    return -minutes if stored["sign"] == "-" else minutes


def _follows_from(reply: Reply, evidence: Evidence, start: int, end: int, readings: set[int]) -> bool:
    """A start plus its length, or a time moved by a span that the sentence states: "15 minutes early"."""
    if evidence.text_only:
        return False
    lengths = [
        known.value / 60
        for numbers in evidence.about(start, end, Numbers)
        for known in numbers.listed.get("duration", ())[:_MAX_TERMS]
    ]
    shifts = lengths if _ENDING.search(clause_before(reply, start)) else []
    for amount in all_amounts(reply.lower[slice(*reply.sentence(start))]):
        if amount.dimension == "duration":
            shifts += [sign * amount.number * amount.size / 60 for sign in (1, -1)]
    origins = {
        minute
        for times in (*evidence.about(start, end, times_in), evidence.user.index(times_in))
        for minute in islice(times.holders, _MAX_TERMS)
    }
    return any(
        (origin + shift) % DAY in readings for origin in origins for shift in shifts if abs(shift) < DAY
    )


def _is_open(evidence: Evidence, start: int, end: int, readings: set[int]) -> bool:
    stated = Hours(start, end, opens=readings, during=True)
    return any(
        schedule.agrees(stated, day) for schedule in evidence.about(start, end, Schedule) for day in WEEK
    )


def _is_any_hour(reply: Reply, evidence: Evidence, start: int, end: int) -> bool:
    """A place that never closes is open at whatever time the reply names."""
    if reply.previous_word(start) != "at" or "open" not in words_around(reply, start, end):
        return False
    return any(
        all(schedule.days.get(day) == ALWAYS for day in WEEK)
        for schedule in evidence.about(start, end, Schedule)
    )


def times_said(fields: list[Field]) -> set[int]:
    """Users write "at 3" for three o'clock."""
    bare = (minutes_of(hour) for field in fields for hour in _BARE_HOUR.findall(field.text))
    return set(times_in(fields).holders).union(*bare)


def _is_suggestion(reply: Reply, start: int) -> bool:
    """As in "try to be at the airport by 6 am"."""
    before = reply.before(start)
    if _EXAMPLE.search(before[-30:]):
        return True
    return bool(_SUGGESTED.search(before) and _GETTING_THERE.search(before)) and not _PREDICTING.search(
        before
    )
