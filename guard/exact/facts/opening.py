"""A record's weekly opening hours, from one string, a table of days, or a list of periods."""

import re
from itertools import islice

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.facts.flags import is_yes
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.calendar import DAY, ISO_DATE, WEEKDAY_NAMES, WEEKDAYS, on_the_24_hour_clock
from factbound.guard.exact.text.schedules import GROUP_WORDS, WEEK, Hours, read_hours
from factbound.guard.exact.text.words import Words, canonical_set, words_of

DAY_WORDS = frozenset(WEEKDAYS) | GROUP_WORDS
ALWAYS = ({0}, {0})
"""Opening and closing at midnight."""

_OF_ANY_SCHEDULE = canonical_set(
    f"{' '.join(DAY_WORDS)} {lexicon.load('keys')['types']['hours']} time start end from to until of"
)
_ALWAYS_KEY = re.compile(r"24 ?(?:h|7)|always open")
_CLOSING_KEY = re.compile(r"\bclos|\bend|\bto$|\buntil$")
_DAYS_THEN_TIMES = re.compile(rf"{any_of(WEEKDAYS)}\b\D{{1,30}}\d[\d:]*(?: ?[ap]m)? ?- ?\d")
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


class Schedule:
    def __init__(self, fields: list[Field]) -> None:
        self.days: dict[int, tuple[set[int], set[int]]] = {}
        """For each day that is not closed, the minutes of opening and those of closing."""
        self.sources: dict[str, frozenset[int]] = {}
        """What the record says, with the days of which it says so."""
        for field in fields:
            if _says_always(field):
                self._add(WEEK, *ALWAYS, f"{field.key.path[-1]}: true")
            elif field.text and may_hold_hours(field):
                self._add_field(field)

    def agrees(self, stated: Hours, day: int) -> bool:
        known = self.days.get(day)
        if stated.during:
            return any(_is_open(minute, known) != stated.closed for minute in stated.opens or ())
        if stated.closed:
            # Sources write 0:00-0:00 both for a closed day and for one without a break.
            return known is None or (known == ALWAYS and any(other != ALWAYS for other in self.days.values()))
        if known is None:
            return False
        opens, closes = known
        return bool(stated.opens is None or stated.opens & opens) and bool(
            stated.closes is None or stated.closes & closes
        )

    def _add(self, days: frozenset[int], opens: set[int], closes: set[int], source: str) -> None:
        self.sources[source] = self.sources.get(source, frozenset()) | days
        for day in days:
            known_opens, known_closes = self.days.setdefault(day, (set(), set()))
            known_opens.update(opens)
            known_closes.update(closes, [0] if _LAST_MINUTE in closes else [])

    def _add_field(self, field: Field) -> None:
        """The days may be in the value, a key above it or a field beside it. A key may name the end."""
        label = _day_label(field)
        labelled = next((hours.days for hours in read_hours(label, 0, len(label))), None)
        text = "until " if _CLOSING_KEY.search(" ".join(field.key.written)) else "from "
        text += field.text if field.is_prose else _spelled_out(field.text)
        if labelled and _BY_ARRANGEMENT.match(field.text):
            self._add(labelled, set(), set(), f"{label.title()} {field.shown}")
        for hours in read_hours(text, 0, len(text)):
            days = hours.days or labelled
            if hours.is_timed:
                source = f"{label.title()} {field.shown}".strip()
                self._add(days or WEEK, *_settled(text[hours.start : hours.end], hours), source)
            elif hours.closed:
                for day in days or ():
                    self.days.pop(day, None)


def by_service(fields: list[Field]) -> dict[Words, Schedule]:
    """The hours of each part of a place, such as `pool_hours`, by its key's words and by its name.

    The place's own hours stand under no words. A place with just one schedule has no parts.
    """
    grouped: dict[Words, list[Field]] = {}
    for field in fields:
        if field.text and may_hold_hours(field):
            service = tuple(word for word in field.key.words if word not in _OF_ANY_SCHEDULE)
            grouped.setdefault(service, []).append(field)
    schedules: dict[Words, Schedule] = {}
    for service, held in islice(grouped.items(), FEW if len(grouped) > 1 else 0):
        if (schedule := Schedule(held)).sources:
            schedules[service] = schedule
            name = held[0].holder.get("name")
            if isinstance(name, str) and len(held[0].key.path) > 1 and words_of(name):
                schedules[words_of(name)] = schedule
    return schedules


def _spelled_out(text: str) -> str:
    """Records abbreviate more than replies do: "Mo-Fr 0800-1700; Su off"."""
    text = _SHORT_DAY_IN_HOURS.sub(lambda day: _SHORT_DAYS[day[0]], text).replace("day off", "day closed")
    text = _HALF_OF_THE_DAY.sub(r"\g<0>m", text).replace("24x7", "24/7")
    return _WITHOUT_COLON.sub(lambda times: _TWO_AND_TWO.sub(r"\1:\2", times[0]), text)


def _says_always(field: Field) -> bool:
    return is_yes(field) and _ALWAYS_KEY.search(" ".join(field.key.written)) is not None


def never_closes(fields: list[Field]) -> bool:
    return any(map(_says_always, fields))


def _is_open(minute: int, known: tuple[set[int], set[int]] | None) -> bool:
    if known is None:
        return False
    opens, closes = known
    since_opening = min(((minute - opening) % DAY for opening in opens), default=0)
    return all((minute - closing) % DAY >= since_opening for closing in closes)


def may_hold_hours(field: Field) -> bool:
    if ISO_DATE.match(field.text):
        return False  # a deadline, such as `closes_at`, comes once and not every week
    if field.key.type == "hours" or not DAY_WORDS.isdisjoint(field.key.written):
        return True
    return not field.is_prose and _DAYS_THEN_TIMES.match(field.text) is not None


def _day_label(field: Field) -> str:
    """`mon_fri` is a range of days, and `mon_wed_fri` a list."""
    days = [word for word in field.key.words if word in DAY_WORDS and word != "day"]
    if days:
        return ("-" if len(days) == 2 else ", ").join(days)
    keys = (name for name in islice(field.holder, FEW) if isinstance(name, str) and _DAY_KEY.fullmatch(name))
    beside = field.holder.get(next(keys, None), "")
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
