"""A weekday by itself, against the days that the facts list or that their dates fall on."""

import re
from collections.abc import Iterator
from itertools import islice

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field, words_held
from factbound.guard.exact.facts.opening import DAY_WORDS, Schedule
from factbound.guard.exact.kinds.dates import dates_in
from factbound.guard.exact.text.calendar import WEEKDAY_NAMES, WEEKDAYS
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.schedules import read_hours
from factbound.guard.exact.text.wording import (
    clause_before,
    has_negation,
    is_advice,
    is_excused,
    is_unsure,
    opens_by_agreeing,
)
from factbound.guard.exact.text.words import Words, split
from factbound.guard.verdict import Finding

_NAMES = frozenset((*WEEKDAY_NAMES, *(f"{name}s" for name in WEEKDAY_NAMES)))
_RULES_OUT = re.compile(
    r"\b(?:clos|shut|off\b|free\b|except|other|else|instead|but\b|since|last\b|only day|nothing)"
)


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if evidence.text_only:
        return
    for index in reply.indexes(_NAMES):
        name, start, end = reply.written[index], reply.starts[index], reply.ends[index]
        if reply.read[start] or reply.previous_word(start) in ("before", "after"):
            continue
        if (expected := _contradiction(reply, evidence, name, start, end)) is None:
            continue
        echoed = reply.words[index] in evidence.user.index(words_held)
        if not is_advice(reply, start, end) and not is_excused(
            reply, start, end, echoed=echoed, contradicted=True
        ):
            yield reply.finding("date", start, end, expected)


def _contradiction(reply: Reply, evidence: Evidence, name: str, start: int, end: int) -> str | None:
    """The days that the facts have instead, if this is none of them."""
    dates = [day for held in evidence.about(start, end, dates_in) for day, _ in held.whole[:FEW]]
    listed = _days_of_the_subject(reply, evidence, start, end) or set().union(
        *evidence.about(start, end, _listed_days)
    )
    if WEEKDAYS[name] in listed.union(day.weekday() for day in dates):
        return None
    if listed:
        is_claim = _is_affirmed(reply, evidence, name, start, end)
        return ", ".join(WEEKDAY_NAMES[day].title() for day in sorted(listed)) if is_claim else None
    if dates and name in WEEKDAY_NAMES and not evidence.everything.index(_has_hours):
        return f"{WEEKDAY_NAMES[dates[-1].weekday()].title()}, {dates[-1]}"
    return None


def _days_of_the_subject(reply: Reply, evidence: Evidence, start: int, end: int) -> set[int]:
    """A service that the clause names in full keeps its own days, whenever the rest of the place is open."""
    said = set(split(clause_before(reply, start)))
    return {
        day
        for services in evidence.about(start, end, _days_by_service)
        for service, days in islice(services.items(), FEW)
        if said.issuperset(service)
        for day in days
    }


def _days_by_service(fields: list[Field]) -> dict[Words, set[int]]:
    """As in {"yoga_class": {"days": ["Tue", "Thu"]}}."""
    grouped: dict[Words, list[Field]] = {}
    for field in fields:
        if service := field.key.words[: -len(field.key.written)]:
            grouped.setdefault(service, []).append(field)
    return {
        service: _listed_days(held)
        for service, held in grouped.items()
        if any(field.key.written == ("days",) for field in held)
    }


def _is_affirmed(reply: Reply, evidence: Evidence, name: str, start: int, end: int) -> bool:
    """A day that is not listed is often named to rule it out, most of all beside opening hours."""
    sentence = reply.lower[slice(*reply.sentence(start))]
    if has_negation(sentence) or _RULES_OUT.search(sentence) or is_unsure(reply, start, end):
        return False
    if not evidence.everything.index(_has_hours):
        return start > reply.sentence(start)[0]
    return name not in WEEKDAY_NAMES or (opens_by_agreeing(reply) and reply.sentence(start)[0] == 0)


def _listed_days(fields: list[Field]) -> set[int]:
    """The days of a schedule, and every day that a key or a value names, in a range or not."""
    days = set(Schedule(fields).days)
    for field in fields:
        text = f"{' '.join(field.key.written)} {field.text}"
        if not DAY_WORDS.isdisjoint(field.key.written + field.words):
            days.update(day for hours in read_hours(text, 0, len(text)) for day in hours.days or ())
    return days


def _has_hours(fields: list[Field]) -> bool:
    return any(field.key.type == "hours" and field.text for field in fields)
