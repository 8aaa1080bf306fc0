"""Dates, weekdays and times of day."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.values.base import Mention, Mentions, Value

DAY = 24 * 60
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], "sept" if number == 9 else name)
}
WEEKDAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAYS = {
    spelling: number for number, name in enumerate(WEEKDAY_NAMES) for spelling in (name, f"{name}s", name[:3])
} | {"tues": 1, "weds": 2, "thur": 3, "thurs": 3}
_HOUR_NAMES = "one two three four five six seven eight nine ten eleven twelve"
_HOURS = {name: number for number, name in enumerate(_HOUR_NAMES.split(), 1)}
DATE_OPENERS = frozenset((*MONTHS, *WEEKDAYS))
TIME_OPENERS = frozenset((*_HOURS, "noon", "midday", "midnight", "half", "quarter"))
"""Besides numerals, the words with which a date or a time can begin."""

_MONTH, _TH = any_of(MONTHS), r"(?:st|nd|rd|th)"
_DAY_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
_NOT_DIGIT = re.compile(r"\D")
_DATE = re.compile(
    rf"""(?<![a-z\d])(?:(?P<weekday>{any_of(WEEKDAYS)})\.?,?\ (?:the\ )?)?
      (?: (?P<iso>\d{{4}}[-/]\d\d?[-/]\d\d?)(?!\d)
        | (?P<iso_month>20\d\d-(?:0[1-9]|1[0-2]) | (?:0[1-9]|1[0-2])/20\d\d)(?![-\d/])
        | (?P<year_first>(?:19|20)\d\d),\ (?P<month_last>{_MONTH})\b(?!\ \d)
        | (?P<numeric>\d\d?/\d\d?/(?:\d{{4}}|\d\d) | \d\d?[-.]\d\d?[-.]\d{{4}})(?!\d)
        | (?:(?<=on\ )|(?<=by\ )|(?<=til\ )|(?<=due\ )|(?=\d/(?:1[3-57-9]|2\d|3[01])\b))
              (?P<short>\d\d?/\d\d?)(?![\d/]|\ (?:of|cup|inch))
        | (?: (?P<month>{_MONTH})\.?\ (?:the\ )?(?P<day>{_DAY_NUMBER}){_TH}?
                  (?:(?:-|\ to\ (?=\d\d?\b(?!\ [a-z]))|\ -\ (?=\d\d?\b(?!\ [a-z])))
                      (?P<last>{_DAY_NUMBER}){_TH}?)?
                  \b(?![:.]\d|\ ?[ap]\.?m\b)
            | (?:(?P<first>{_DAY_NUMBER}){_TH}?(?:\ ?-\ ?|\ to\ |\ and\ ))?
                  (?P<day_before>{_DAY_NUMBER}){_TH}?[ -](?:of\ )?(?P<month_after>{_MONTH})\b
            | (?P<month_alone>{_MONTH})(?=,?\ (?:of\ )?\d{{4}}\b)
          ) (?:,?[ -](?:of\ )?(?P<year>(?:1[5-9]|20)\d\d)\b)?
        | (?:(?<=the\ )|(?<=day\ ))(?P<day_alone>{_DAY_NUMBER}){_TH}
              (?=\ ?[.,?!)]|$|\ (?:of\ (?:this|next|the)\ month|at|and|to)\b)
      )""",
    re.VERBOSE,
)

_HALF = (
    r"(?:\ ?[ap]\.?m\b(?:(?<=\.m)\.)? | \ in\ the\ (?:morning|afternoon|evening) | \ at\ night | \ tonight)"
)
CLOCK = rf"""(?: (?:12(?::00)?\ )?(?:noon|midday|midnight)\b
    | (?:(?:half|quarter)\ (?:past|to)\ )?
      (?: \d\d?:\d\d?(?::\d\d(?:\.\d+)?)?(?!\d){_HALF}? | [012]?\dh[0-5]\d\b(?!\ ?m)
        | (?:\d\d?(?:\.\d\d)?|{any_of(_HOURS)})(?:\ o'?\ ?clock{_HALF}?|{_HALF}) )
    | (?:half|quarter)\ (?:past|to)\ (?:\d\d?|{any_of(_HOURS)})\b )"""
"""A pattern for one time of day."""
BARE_HOUR = r"\d\d?(?:\.\d\d)?(?![\d:])"
_AFTER_A_VERB_OF_TIME = "(?:{})".format(
    "|".join(
        rf"(?<={verb}\ at\ )"
        for verb in ("starts", "begins", "ends", "leaves", "departs", "arrives", "lands")
    )
)
_TIME = re.compile(
    rf"""(?<![\d:+$]) (?<![a-su-z]) (?<!:\d\d:\d\d-)         # not a time zone's offset, though after ISO's T
         (?:(?P<first>{BARE_HOUR})(?:\ ?-\ ?|\ to\ |\ or\ |\ and\ ))?
         (?P<clock>{CLOCK}|{_AFTER_A_VERB_OF_TIME}{BARE_HOUR}(?=[.,;](?!\d)|$|\ on\b))""",
    re.VERBOSE,
)
_CLOCK_PARTS = re.compile(rf"(?P<hour>\d+|{any_of(_HOURS)})(?:[:.h](?P<minute>\d+))?")
_MORNING, _EVENING = re.compile(r"a\.?m|morning"), re.compile(r"p\.?m|afternoon|evening|night")
_ZONES = {
    name: tuple(round(float(hours) * 60) for hours in offsets.split())
    for name, offsets in lexicon.headings(lexicon.load("numbers")["zones"]).items()
}
_ZONE_AFTER = re.compile(rf" \(?({any_of(_ZONES)})\b(?![-+]\d)")
_ROUGHLY = re.compile(r"(?:about|around|roughly|approximately|(?:just|shortly) (?:after|before)|~) ?$")
_ROUGH_MINUTES = 15
_WEEKDAY = re.compile(rf"{any_of(name for name in WEEKDAYS if name.endswith(('day', 'days')))}\b")


@dataclass(frozen=True, slots=True)
class Date(Value):
    """A date, of which any part may be unstated."""

    family = "date"

    year: int | None
    month: int | None
    day: int | None
    weekday: int | None = None
    is_swappable: bool = False
    """3/4/2026 is in March or in April."""
    is_floating: bool = False
    """It is the date in UTC of a moment whose own zone is unknown."""

    def whole(self, year: int | None = None) -> date | None:
        try:
            return date(self.year or year or 0, self.month or 0, self.day or 0)
        except ValueError:
            return None

    @classmethod
    def of(cls, day: date, *, is_floating: bool = False) -> "Date":
        return cls(day.year, day.month, day.day, day.weekday(), is_floating=is_floating)

    def agrees(self, held: "Date") -> bool:
        if self.day is None and self.month is None:
            return self.weekday == held.weekday
        if self.year and held.year and self.year != held.year:
            return False
        if (self.is_swappable or held.is_swappable) and (self.day, self.month) == (held.month, held.day):
            return True
        if self.day not in (None, held.day) or (self.month != held.month and self.month and held.month):
            return False
        return bool(held.month or self.day) and (self.weekday is None or held.weekday in (None, self.weekday))

    def rivals(self, held: "Date") -> bool:
        return held.weekday is not None if self.month is None and self.day is None else held.month is not None

    def days_from(self, held: "Date") -> int | None:
        first, second = self.whole(held.year or 2024), held.whole(self.year or 2024)
        return abs((first - second).days) if first and second else None

    @property
    def chance(self) -> float:
        return 1 / 7 if self.day is None else 1 / 60

    def nearness(self, held: "Date") -> float:
        days = self.days_from(held)
        if days is None:
            return 1.0
        return 4.0 if days <= 2 or days in (7, 10) or self.day == held.day else 1.0 if days <= 31 else 0.2

    def may_be(self, held: "Date") -> bool:
        day = held.whole() if held.is_floating else None
        if day is None or day in (date.min, date.max):
            return False
        return any(self.agrees(Date.of(day + timedelta(days))) for days in (-1, 1))


@dataclass(frozen=True, slots=True)
class Clock(Value):
    """A time of day."""

    family = "time"

    minutes: frozenset[int]
    """Its readings, in minutes after midnight."""
    offsets: tuple[int, ...] = ()
    """Minutes ahead of UTC. A named zone has one for winter and one for summer."""
    is_rough: bool = False
    is_floating: bool = False
    """It is the time in UTC of a moment whose own zone is unknown."""

    def agrees(self, held: "Clock") -> bool:
        minutes = held.minutes
        if self.offsets and held.offsets:
            shifts = [own - other for own in self.offsets for other in held.offsets]
            minutes = frozenset((minute + shift) % DAY for minute in minutes for shift in shifts)
        if self.is_rough:
            return any(abs(own - minute) <= _ROUGH_MINUTES for own in self.minutes for minute in minutes)
        return not self.minutes.isdisjoint(minutes)

    def minutes_from(self, held: "Clock") -> int:
        return min(min((a - b) % DAY, (b - a) % DAY) for a in self.minutes for b in held.minutes)

    @property
    def chance(self) -> float:
        return 1 / 25 if self.is_rough or min(self.minutes) % 30 == 0 else 1 / 200

    def nearness(self, held: "Clock") -> float:
        minutes = self.minutes_from(held)
        if minutes in (10, 15, 30, 60, 120, DAY / 2):
            return 0.08 / self.chance
        return 1.5 if minutes < 120 else 0.4

    def may_be(self, held: "Clock") -> bool:
        is_zone_unknown = not held.offsets if self.offsets else held.is_floating
        return is_zone_unknown and min(self.minutes) % 30 == min(held.minutes) % 30


def read_date(lower: str, start: int) -> Mentions:
    """The date that starts here. A range gives both of its ends."""
    match = _DATE.match(lower, start)
    if match is None:
        day = _WEEKDAY.match(lower, start)
        return (Mention(*day.span(), Date(None, None, None, WEEKDAYS[day[0]])),) if day else ()
    return [Mention(*match.span(), day) for day in _dates(match) if (day.month or 0) <= 12]


def _dates(match: re.Match[str]) -> list[Date]:
    weekday = WEEKDAYS.get(match["weekday"])
    if written := match["iso"] or match["numeric"] or match["short"]:
        a, b, *rest = map(int, _NOT_DIGIT.split(written))
        if match["iso"]:
            stated = Date(a, b, rest[0], weekday)
        else:
            year = next((year if year > 99 else 2000 + year for year in rest), None)
            stated = Date(year, *((b, a) if a > 12 else (a, b)), weekday, is_swappable=True)
        return [stated]
    if match["iso_month"]:
        month, year = sorted(map(int, _NOT_DIGIT.split(match["iso_month"])))
        return [Date(year, month, None)]
    year = int(match["year"] or match["year_first"] or 0) or None
    month_number = MONTHS.get(
        match["month"] or match["month_after"] or match["month_alone"] or match["month_last"]
    )
    days = [int(day) for day in match.group("first", "day", "day_before", "day_alone", "last") if day]
    first, *others = days or (None,)
    return [Date(year, month_number, first, weekday), *(Date(year, month_number, day) for day in others)]


def read_clock(lower: str, start: int) -> Mentions:
    """The time that starts here. "9 to 5 pm" gives both."""
    match = _TIME.match(lower, start)
    if match is None or not (minutes := minutes_of(match["clock"])):
        return ()
    zone = _ZONE_AFTER.match(lower, match.end())
    offsets = _ZONES[zone[1].replace("-", " ")] if zone else ()
    is_rough = _ROUGHLY.search(lower[max(start - 16, 0) : start]) is not None
    last = Mention(*match.span("clock"), Clock(frozenset(minutes), offsets, is_rough))
    if not match["first"]:
        return (last,)
    first = frozenset(minutes_of(match["first"]))
    if match["clock"][-1].isdigit() or not first:
        return ()
    return Mention(*match.span("first"), Clock(first, offsets, is_rough)), last


def minutes_of(clock: str) -> set[int]:
    """The minutes after midnight that a time can mean: "5:30" has two readings, "05:30" and "5:30 pm" one."""
    if "midnight" in clock:
        return {0}
    parts = _CLOCK_PARTS.search(clock)
    if parts is None or clock.endswith((" noon", "midday")):
        return {12 * 60}
    hour, minute = _HOURS.get(parts["hour"]) or int(parts["hour"]), int(parts["minute"] or 0)
    if hour > 24 or minute > 59:
        return set()
    if clock.startswith(("half", "quarter")):
        minute += 30 if clock.startswith("half") else 15 if "past" in clock else -15
    if hour > 12 or hour == 0:
        hours = [hour]
    elif _EVENING.search(clock):
        hours = [hour % 12 + 12]
    elif _MORNING.search(clock):
        hours = [hour % 12]
    else:
        hours = [hour] if clock[0] == "0" else [hour, hour + 12]
    return {(hour * 60 + minute) % DAY for hour in hours}


def on_the_24_hour_clock(readings: set[int]) -> set[int]:
    """In a record, "9:30" is in the morning and "12:30" is after noon."""
    if len(readings) < 2:
        return readings
    return {max(readings) if min(readings) < 60 else min(readings)}
