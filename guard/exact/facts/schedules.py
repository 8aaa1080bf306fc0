"""A record's weekly opening hours, from one string, a table of days, or a list of periods."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.keys import Key
from factbound.guard.exact.facts.model import Fact, FactOf, Record
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.words import concept_set
from factbound.guard.exact.values.hours import ALWAYS, GROUP_WORDS, WEEK, Hours, Schedule, read_hours
from factbound.guard.exact.values.moments import ISO_DATE, WEEKDAY_NAMES, WEEKDAYS, on_the_24_hour_clock

DAY_WORDS = frozenset(WEEKDAYS) | GROUP_WORDS - {"day", "week"}

_OF_ANY_SCHEDULE = concept_set(
    f"{' '.join(DAY_WORDS)} {lexicon.load('keys')['types']['hours']} "
    "time start end to business operating regular"
)
ALWAYS_KEY = re.compile(r"24 ?(?:h|7)|always open")
_CLOSING_KEY = re.compile(r"\bclos|\bend|\bstop|\bto$|\buntil$")
DAYS_THEN_TIMES = re.compile(rf"{any_of(WEEKDAYS)}\b\D{{1,30}}\d[\d:]*(?: ?[ap]m)? ?- ?\d")
_DAY_KEY = re.compile(
    r"(?:week|open\w*?|(?:operat|work)ing_?|business_?)?days?(?:_?of_?week|_?open)?", re.IGNORECASE
)
_SHORT_DAYS = {day[:2]: day for day in WEEKDAY_NAMES} | {"m": "monday", "w": "wednesday", "f": "friday"}
_SHORT_DAY = re.compile(rf"\b{any_of(_SHORT_DAYS)}\b")
_SHORT_DAY_IN_HOURS = re.compile(rf"(?<![\w.']){any_of(_SHORT_DAYS)}(?=[-,/][a-z]|:? (?:\d|off|closed))")
_HALF_OF_THE_DAY = re.compile(r"\d[ap]\b(?!\.m)")
_FOUR_DIGITS = r"(?:[01]\d|2[0-4])[0-5]\d"
_WITHOUT_COLON = re.compile(rf"^{_FOUR_DIGITS}$|(?<![\d-]){_FOUR_DIGITS} ?- ?{_FOUR_DIGITS}\b")
_TWO_AND_TWO = re.compile(r"(\d\d)(\d\d)")
_BY_ARRANGEMENT = re.compile(r"(?:by |on )?(?:appointment|arrangement|request)")
_LAST_MINUTE = 24 * 60 - 1


class HoursField(NamedTuple):
    record: Record
    key: Key
    value: Any
    holder: dict[Any, Any]


def schedules(fields: Iterable[HoursField]) -> Iterator[Fact]:
    """One fact for each record's hours, and one for each service that has its own, such as `pool_hours`."""
    facts: dict[tuple[Record, frozenset[str]], FactOf[Schedule]] = {}
    for record, key, value, holder in fields:
        label = _day_label(key, holder)
        is_one_period = label and record.parent is not None and DAY_WORDS.isdisjoint(key.written)
        owner = record.parent if is_one_period and record.parent and "name" not in holder else record
        service = frozenset() if value is True else key.context - _OF_ANY_SCHEDULE - owner.nouns
        fact = facts.setdefault((owner, service), FactOf(owner, key, Schedule(), "", service, service))
        if value is True:
            _add(fact.value, WEEK, *ALWAYS)
            fact.raw = "open 24 hours"
        elif _add_text(fact.value, key, clean(value).lower(), label) and len(fact.raw) < 300:
            fact.raw = f"{fact.raw}; {label.title()} {value}".replace(";  ", "; ").strip("; ")
    return (fact for fact in facts.values() if fact.raw and fact.value.days)


def _add(schedule: Schedule, days: frozenset[int], opens: set[int], closes: set[int]) -> None:
    for day in days:
        known_opens, known_closes = schedule.days.setdefault(day, (set(), set()))
        known_opens.update(opens)
        known_closes.update(closes, [0] if _LAST_MINUTE in closes else [])


def _add_text(schedule: Schedule, key: Key, lower: str, label: str) -> bool:
    """The days may be in the value, a key above it or a field beside it. A key may name the end."""
    if ISO_DATE.match(lower):
        return False  # a deadline, such as `closes_at`, comes once and not every week
    labelled = next((hours.days for hours in read_hours(label, 0, len(label))), None)
    if labelled and _BY_ARRANGEMENT.match(lower):
        _add(schedule, labelled, set(), set())
        return True
    text = ("until " if _CLOSING_KEY.search(" ".join(key.written)) else "from ") + _spelled_out(lower[:2000])
    stated = [hours for hours in read_hours(text, 0, len(text)) if hours.is_timed or hours.closed]
    for hours in stated:
        days = hours.days or labelled
        if hours.is_timed:
            _add(schedule, days or WEEK, *_settled(text[hours.start : hours.end], hours))
        else:
            for day in days or ():
                schedule.days.pop(day, None)
    return bool(stated)


def _spelled_out(text: str) -> str:
    """Records abbreviate more than replies do: "Mo-Fr 0800-1700; Su off"."""
    text = _SHORT_DAY_IN_HOURS.sub(lambda day: _SHORT_DAYS[day[0]], text).replace("day off", "day closed")
    text = _HALF_OF_THE_DAY.sub(r"\g<0>m", text).replace("24x7", "24/7")
    return _WITHOUT_COLON.sub(lambda times: _TWO_AND_TWO.sub(r"\1:\2", times[0]), text)


def _day_label(key: Key, holder: dict[Any, Any]) -> str:
    """`mon_fri` is a range of days, and `mon_wed_fri` a list."""
    days = [word for part in key.path[-2:] for word in re.split(r"[\W_]+", part.lower()) if word in DAY_WORDS]
    if days:
        return ("-" if len(days) == 2 else ", ").join(days)
    keys = (name for name in islice(holder, 30) if isinstance(name, str) and _DAY_KEY.fullmatch(name))
    beside = holder.get(next(keys, None), "")
    names = beside[:7] if isinstance(beside, list) else [beside]
    label = ", ".join(name[:80] for name in names if isinstance(name, str)).lower()
    return _SHORT_DAY.sub(lambda day: _SHORT_DAYS[day[0]], label)


def _settled(written: str, hours: Hours) -> tuple[set[int], set[int]]:
    """Take "9:00-17:00" as 24-hour times, and leave "9:00-5:00" open to both readings."""
    opens, closes = hours.opens or set(), hours.closes or set()
    closes_before_opening = len(closes) > 1 and opens and 3 * 60 < min(closes) <= min(opens)
    if ":" not in written or closes_before_opening:
        return opens, closes
    return on_the_24_hour_clock(opens), on_the_24_hour_clock(closes)
