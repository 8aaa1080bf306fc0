"""Weekly opening hours, days included."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.kinds.times import as_stored, times_in
from factbound.guard.check.text.calendar import WEEKDAYS
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.schedules import GROUP_WORDS, WEEK, Hours, read_hours
from factbound.guard.check.text.wording import clause_before, has_negation, is_advice, is_unsure
from factbound.guard.verdict import Finding

_OPEN_WORDS = frozenset(
    (
        "open",
        "opens",
        "opening",
        "reopens",
        "close",
        "closes",
        "closed",
        "closing",
        "hours",
        "operates",
        "operate",
        "operating",
    )
)
_DAY_WORDS = frozenset(WEEKDAYS) | GROUP_WORDS
_ANCHORS = _OPEN_WORDS | frozenset(WEEKDAYS) | {"weekdays", "weekends"}
_ABOUT_OPENING = re.compile(
    r"\b(?:(?:re)?open(?:s|ing)?|clos(?:es|ed|ing)|close (?:at|on)|operat\w+|(?<!\d )(?<!happy )hours)\b"
)
_SAYS_OPEN = re.compile(r"\b(?:open|operates|operating)\b")
_EXCEPTION = re.compile(
    r"\b(?:except|exception|excluding|apart from|other than|extended|shorter|longer|later|earlier|reduced|different)\b"
)
_VAGUE = re.compile(r"\b(?:var(?:y|ies|ying|ious)|most days|depending|generally|typically|ranging)\b")
_ALWAYS_KEY = re.compile(r"24 (?:h|7)|always open")
_ALWAYS = ({0}, {0})


@dataclass(slots=True)
class Schedule:
    """For each day on which the place opens, the minutes at which it opens and those at which it closes."""

    days: dict[int, tuple[set[int], set[int]]] = field(default_factory=dict)
    sources: list[tuple[frozenset[int], str]] = field(default_factory=list)

    def add(self, days: frozenset[int], opens: set[int] | None, closes: set[int] | None, shown: str) -> None:
        self.sources.append((days, shown))
        for day in days:
            known = self.days.setdefault(day, (set(), set()))
            known[0].update(opens or ())
            known[1].update(0 if minute == 23 * 60 + 59 else minute for minute in closes or ())
            known[1].update(closes or ())

    def agrees(self, stated: Hours, day: int) -> bool:
        known = self.days.get(day)
        if stated.closed:
            # Sources write 0:00-0:00 both for a closed day and for one without a break.
            return known is None or (
                known == _ALWAYS and any(other != _ALWAYS for other in self.days.values())
            )
        return known is not None and all(
            said is None or not said.isdisjoint(times)
            for said, times in zip((stated.opens, stated.closes), known, strict=True)
        )


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if evidence.text_only or (
        _OPEN_WORDS.isdisjoint(reply.vocabulary) and not (reply.numerals and _ANCHORS & reply.vocabulary)
    ):
        return
    free = 0
    for anchor in reply.places(_ANCHORS):
        if anchor >= free:
            start, end = reply.sentence(anchor)
            start, free = max(start, free), end
            yield from _check_sentence(reply, evidence, start, end)


def _check_sentence(reply: Reply, evidence: Evidence, start: int, end: int) -> Iterator[Finding]:
    statements = read_hours(reply.lower, start, end)
    about_opening = _ABOUT_OPENING.search(reply.lower, start, end) is not None
    for stated in statements:
        if reply.read[stated.start] or not (
            about_opening or (stated.days and stated.opens and stated.closes)
        ):
            continue
        schedules = [found for found in evidence.about(stated.start, stated.end, _schedule) if found.sources]
        if not schedules:
            if not stated.is_timed or (stated.opens, stated.closes) == _ALWAYS:
                reply.take(stated.start, stated.end)
                if _is_invented(reply, evidence, stated):
                    yield reply.finding("hours", stated.start, stated.end)
            continue
        wrong_days = _wrong_days(reply, stated, statements, schedules)
        if wrong_days and stated.is_timed and _is_another_time(evidence, stated):
            continue
        reply.take(stated.start, stated.end)
        if wrong_days and not is_unsure(reply, stated.start, stated.end):
            shown = dict.fromkeys(shown for days, shown in schedules[0].sources if days & wrong_days)
            expected = "; ".join(list(shown or dict.fromkeys(shown for _, shown in schedules[0].sources))[:7])
            yield reply.finding("hours", stated.start, stated.end, expected)


def _wrong_days(
    reply: Reply, stated: Hours, sentence: list[Hours], schedules: list[Schedule]
) -> frozenset[int]:
    def wrong(days: frozenset[int]) -> frozenset[int]:
        return frozenset(
            day for day in days if not any(schedule.agrees(stated, day) for schedule in schedules)
        )

    if stated.days is None and not stated.is_timed:
        return frozenset()
    if not stated.is_timed and not stated.closed:
        clause = clause_before(reply, stated.start)
        if _EXCEPTION.search(clause) or not _SAYS_OPEN.search(clause):
            return frozenset()
        stated.closed = has_negation(clause)
        if stated.closed and stated.days == WEEK:
            return frozenset()
    days = stated.days or WEEK
    for other in sentence:
        if other.days and other.days < days:
            days -= other.days
    faults = wrong(days)
    if not faults or (stated.is_timed and has_negation(clause_before(reply, stated.start))):
        return frozenset()
    if stated.is_timed and (stated.days is None or _VAGUE.search(reply.lower, *reply.sentence(stated.start))):
        return faults if faults == days else frozenset()
    return faults


def _is_invented(reply: Reply, evidence: Evidence, stated: Hours) -> bool:
    """Days or round-the-clock opening, claimed of a record that says nothing on the matter."""
    clause = clause_before(reply, stated.start)
    if not (stated.days or stated.is_timed) or not _SAYS_OPEN.search(clause) or has_negation(clause):
        return False
    if is_unsure(reply, stated.start, stated.end) or is_advice(reply, stated.start, stated.end):
        return False
    return not evidence.everything.index(_speaks_of_days)


def _speaks_of_days(fields: list[Field]) -> bool:
    return any("open" in field.words and not {*_DAY_WORDS, "24"}.isdisjoint(field.words) for field in fields)


def _is_another_time(evidence: Evidence, stated: Hours) -> bool:
    """A check-in or a happy hour also opens and closes."""
    holders = evidence.everything.index(times_in).holders
    return all(
        any(
            field.key.type != "hours" and not field.text[:4].isdigit()
            for minute in said
            for field in holders.get(minute, ())[:20]
        )
        for said in (stated.opens, stated.closes)
        if said is not None
    )


def _schedule(fields: list[Field]) -> Schedule:
    schedule = Schedule()
    for source in fields:
        if source.value is True and _ALWAYS_KEY.search(" ".join(source.key.written)):
            schedule.add(WEEK, {0}, {0}, f"{source.key.path[-1]}: true")
        elif source.text and (source.key.type == "hours" or not _DAY_WORDS.isdisjoint(source.key.written)):
            _add_field(schedule, source)
    return schedule


def _add_field(schedule: Schedule, source: Field) -> None:
    """The days may be in the value, in a key above it, or in a field beside it; a key may say which end it is."""
    beside = (
        value
        for name, value in source.holder.items()
        if name in ("day", "days", "weekday", "day_of_week", "dayOfWeek")
    )
    label = "-".join(word for word in source.key.words if word in _DAY_WORDS and word != "day")
    label = label if label.count("-") < 2 else label.replace("-", ", ")
    label = label or next((str(value) for value in beside), "")
    labelled = read_hours(label.lower(), 0, len(label))
    side = (
        "until "
        if re.match("clos|end|to$", source.key.written[-1])
        or "close" in source.key.written
        or "closing" in source.key.written
        else "from "
    )
    text = side + source.text
    for known in read_hours(text, 0, len(text)):
        days = known.days or (labelled[0].days if labelled else None) or WEEK
        if known.is_timed:
            opens, closes = _on_the_clock(text[known.start : known.end], known)
            schedule.add(days, opens, closes, f"{label.title()} {source.shown}".strip())
        elif known.closed:
            for day in days if days != WEEK else ():
                schedule.days.pop(day, None)


def _on_the_clock(written: str, known: Hours) -> tuple[set[int] | None, set[int] | None]:
    """Settle "9:00-17:00" as 24-hour times, and leave "9:00-5:00" open to both readings."""
    if (
        known.opens
        and known.closes
        and len(known.closes) > 1
        and 3 * 60 < min(known.closes) <= min(known.opens)
    ):
        return known.opens, known.closes
    noon = "12:" if "12:" in written else ":" if ":" in written else ""
    opens, closes = (
        times and as_stored(noon if min(times) < 60 else noon[-1:], times)
        for times in (known.opens, known.closes)
    )
    return opens, closes
