"""Weekly opening hours, days included."""

import re
from collections.abc import Iterator
from dataclasses import replace

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.facts.opening import ALWAYS, DAY_WORDS, Schedule, by_service, may_hold_hours
from factbound.guard.exact.facts.topic import is_general_knowledge
from factbound.guard.exact.kinds.phones import EMERGENCY_NUMBERS
from factbound.guard.exact.kinds.times import times_in
from factbound.guard.exact.text.calendar import WEEKDAYS
from factbound.guard.exact.text.reply import NAME, Reply
from factbound.guard.exact.text.schedules import WEEK, Hours, read_hours
from factbound.guard.exact.text.wording import (
    clause_around,
    clause_before,
    clause_start,
    has_negation,
    is_advice,
    is_unsure,
)
from factbound.guard.verdict import Finding

_OPENING_WORDS = lexicon.word_set(
    "open opens opening reopens close closes closed closing hours operate operates operating"
)
_ANCHORS = _OPENING_WORDS | frozenset(WEEKDAYS) | {"weekdays", "weekends", "daily", "week"}
_ABOUT_OPENING = re.compile(
    r"\b(?:(?:re)?open(?:s|ing)?|clos(?:es|ed|ing)|close (?:at|on)|operat\w+|(?<!\d )(?<!happy )hours)\b"
)
_SAYS_OPEN = re.compile(r"\b(?:open|operates|operating)\b")
_EXCEPTION = re.compile(rf"\b{lexicon.any_of(lexicon.load('wording')['exceptions'])}\b")
_VAGUE = re.compile(rf"\b{lexicon.any_of(lexicon.load('wording')['vague'])}\b")
_ANOTHER_SERVICE = re.compile(
    rf"""\b(?:{lexicon.any_of(EMERGENCY_NUMBERS)}|(?:help|hot|life)?line)\b(?!.*\b(?:it|they)\b)
       | (?<!\bis\ )(?<!'s\ )(?<!\bhas\ )\b(?:a|any|nearest)\ $""",
    re.VERBOSE,
)
_PART_OF_THE_DAY = re.compile(
    r" (?:(?P<named>morning|afternoon)s?|evenings?|nights?|overnight"
    r"|late|early|lunch|(?:after|before|past) \d+)\b"
)
_MIDDLE_OF = {"morning": 10 * 60, "afternoon": 15 * 60 + 30}
_NO_DAYS: frozenset[int] = frozenset()


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if evidence.text_only:
        return
    free = 0
    for anchor in reply.places(_ANCHORS):
        if anchor >= free:
            start, end = reply.sentence(anchor)
            start, free = max(start, free), end
            yield from _check_sentence(reply, evidence, start, end)


def _check_sentence(reply: Reply, evidence: Evidence, start: int, end: int) -> Iterator[Finding]:
    """Times that are not taken here are left to be read as plain times."""
    sentence = read_hours(reply.lower, start, end)
    about_opening = bool(sentence) and _ABOUT_OPENING.search(reply.lower, start, end) is not None
    for stated in sentence:
        span = stated.start, stated.end
        if reply.read[stated.start] or not (
            about_opening or (stated.days and stated.opens and stated.closes)
        ):
            continue
        if (stated.opens, stated.closes) == ALWAYS and _is_of_another_service(reply, evidence, stated):
            reply.take(*span)
            continue
        if schedules := _schedules(reply, evidence, stated, sentence):
            wrong = _wrong_days(reply, stated, sentence, schedules)
            if not (wrong and stated.is_timed and _is_another_time(evidence, stated)):
                reply.take(*span)
                if wrong and not is_unsure(reply, *span):
                    yield reply.finding("hours", *span, _expected(schedules[0], wrong))
        elif not stated.is_timed or (stated.opens, stated.closes) == ALWAYS or _knows_no_times(evidence):
            reply.take(*span)
            if _is_invented(reply, evidence, stated):
                yield reply.finding("hours", *span)


def _schedules(reply: Reply, evidence: Evidence, stated: Hours, sentence: list[Hours]) -> list[Schedule]:
    """Those of the service that the clause opens with, or else the place's own, or all that it has."""
    span = stated.start, stated.end
    if services := [pair for held in evidence.about(*span, by_service) for pair in held.items()]:
        since = max((other.end for other in sentence if other.end <= stated.start), default=0)
        said = reply.words_in(max(since, clause_start(reply, stated.start)), stated.start)
        named = [held for words, held in services if words and set(said[: len(words) + 2]).issuperset(words)]
        own = [held for words, held in services if not words]
        if named or (own and (stated.during or not stated.is_timed)):
            return named or own
    return [schedule for schedule in evidence.about(*span, Schedule) if schedule.sources]


def _is_of_another_service(reply: Reply, evidence: Evidence, stated: Hours) -> bool:
    """Replies often add what is there at any hour: a help line, or "a 24-hour pharmacy"."""
    opening, _ = reply.sentence(stated.start)
    since_name = max(reply.read.rfind(NAME, opening, stated.start), opening)
    return bool(
        _ANOTHER_SERVICE.search(reply.lower, since_name, stated.start)
        or is_general_knowledge(reply, evidence, stated.start, stated.end)
    )


def _wrong_days(
    reply: Reply, stated: Hours, sentence: list[Hours], schedules: list[Schedule]
) -> frozenset[int]:
    clause = clause_before(reply, stated.start)
    if not stated.is_timed and not stated.closed:
        stated.closed = has_negation(clause)
        if (
            _EXCEPTION.search(clause)
            or not _SAYS_OPEN.search(clause)
            or (stated.closed and stated.days == WEEK)
        ):
            return _NO_DAYS
    if (stated.is_timed and has_negation(clause)) or (stated.closed and stated.days is None):
        return _NO_DAYS
    if stated.closed and not stated.is_timed and (part := _part_of_the_day(reply, stated)):
        if part["named"] is None:
            return _NO_DAYS
        stated = replace(stated, opens={_MIDDLE_OF[part["named"]]}, during=True)
    if stated.opens and stated.closes and "closed" in clause_around(reply, stated.start, stated.end):
        reopening = replace(stated, opens=stated.closes, closes=stated.opens)  # "closed from 8 pm to 8 am"
        if any(schedule.agrees(reopening, day) for schedule in schedules for day in stated.days or WEEK):
            return _NO_DAYS
    days = _without_exceptions(stated, sentence)
    wrong = frozenset(day for day in days if not any(schedule.agrees(stated, day) for schedule in schedules))
    means_some_day = stated.days is None or _VAGUE.search(reply.lower, *reply.sentence(stated.start))
    return _NO_DAYS if stated.is_timed and means_some_day and wrong != days else wrong


def _part_of_the_day(reply: Reply, stated: Hours) -> re.Match[str] | None:
    """To be closed on Saturday evenings, or not open late on Saturdays, is not to be closed on Saturdays."""
    return (
        _PART_OF_THE_DAY.match(reply.lower, stated.end)
        or _PART_OF_THE_DAY.search(clause_before(reply, stated.start)[-25:])
        or _PART_OF_THE_DAY.search(reply.lower, stated.start, stated.end)
    )


def _without_exceptions(stated: Hours, sentence: list[Hours]) -> frozenset[int]:
    """In "weekdays until 9, and until 10 on Fridays", the first part leaves Friday out."""
    days = stated.days or WEEK
    for other in sentence:
        if other.days and (other.days < days or (other.start > stated.start and len(other.days) < len(days))):
            days -= other.days
    return days


def _expected(schedule: Schedule, wrong: frozenset[int]) -> str:
    sources = [source for source, days in schedule.sources.items() if days & wrong] or list(schedule.sources)
    return "; ".join(sources[: len(WEEK)])


def _is_another_time(evidence: Evidence, stated: Hours) -> bool:
    """A check-in or a happy hour also opens and closes. A timestamp is no such time."""
    holders = evidence.everything.index(times_in).holders
    ends = [
        [field for minute in end for field in holders.get(minute, ())[:FEW]]
        for end in (stated.opens, stated.closes)
        if end
    ]
    return all(
        any(not may_hold_hours(field) and not field.text[:4].isdigit() for field in fields) for fields in ends
    )


def _knows_no_times(evidence: Evidence) -> bool:
    return not evidence.everything.index(times_in).holders and not evidence.user.index(times_in).holders


def _is_invented(reply: Reply, evidence: Evidence, stated: Hours) -> bool:
    """Days or hours of opening, claimed of a record that says nothing on the matter."""
    span, clause = (stated.start, stated.end), clause_before(reply, stated.start)
    if has_negation(clause) or is_unsure(reply, *span) or evidence.everything.index(_speaks_of_opening):
        return False
    if stated.is_timed and (stated.opens, stated.closes) != ALWAYS:
        return True
    return (
        bool(stated.days or stated.is_timed)
        and bool(_SAYS_OPEN.search(clause))
        and not is_advice(reply, *span)
    )


def _speaks_of_opening(fields: list[Field]) -> bool:
    return any("open" in field.words and not (DAY_WORDS | {"24"}).isdisjoint(field.words) for field in fields)
