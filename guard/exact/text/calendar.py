"""Reading dates, weekdays and times of day."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.words import matches_at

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
_DATE = re.compile(
    rf"""(?<![a-z\d])(?:(?P<weekday>{any_of(WEEKDAYS)})\.?,?\ (?:the\ )?)?
      (?: (?P<iso>\d{{4}}[-/]\d\d?[-/]\d\d?)(?!\d)
        | (?P<iso_month>20\d\d-(?:0[1-9]|1[0-2]))(?![-\d])
        | (?P<numeric>\d\d?/\d\d?/(?:\d{{4}}|\d\d) | \d\d?[-.]\d\d?[-.]\d{{4}})(?!\d)
        | (?:(?<=on\ )|(?<=by\ )|(?<=til\ )|(?<=due\ ))(?P<short>\d\d?/\d\d?)(?![\d/]|\ (?:of|cup|inch))
        | (?: (?P<month>{_MONTH})\.?\ (?:the\ )?(?P<day>{_DAY_NUMBER}){_TH}?
                  (?:\ ?-\ ?(?P<last>{_DAY_NUMBER}){_TH}?)?\b(?![:.]\d|\ ?[ap]m)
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
      (?: \d\d?:\d\d?(?::\d\d(?:\.\d+)?)?(?!\d){_HALF}?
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
    rf"""(?=\d|\b[efhmnoqst])                                   # spares trying each branch at each character
         (?<![\d:+$]) (?<![a-su-z]) (?<!:\d\d:\d\d-)         # not a time zone's offset, though after ISO's T
         (?:(?P<first>{BARE_HOUR})(?:\ ?-\ ?|\ to\ |\ or\ |\ and\ ))?
         (?P<clock>{CLOCK}|{_AFTER_A_VERB_OF_TIME}{BARE_HOUR}(?=[.,;]|$|\ on\b))""",
    re.VERBOSE,
)
_CLOCK_PARTS = re.compile(rf"(?P<hour>\d+|{any_of(_HOURS)})(?:[:.](?P<minute>\d+))?")
_MORNING, _EVENING = re.compile(r"a\.?m|morning"), re.compile(r"p\.?m|afternoon|evening|night")


@dataclass(frozen=True, slots=True)
class Date:
    """A date, of which any part may be unstated."""

    year: int | None
    month: int | None
    day: int | None
    weekday: int | None = None

    def whole(self) -> date | None:
        try:
            return date(self.year or 0, self.month or 0, self.day or 0)
        except ValueError:
            return None


def read_dates(lower: str, starts: list[int] | None = None) -> Iterator[tuple[int, int, list[Date]]]:
    """Each date's bounds and its readings: 3/4/2025 has two. A range gives both of its ends."""
    for match in matches_at(_DATE, lower, starts):
        weekday = WEEKDAYS.get(match["weekday"])
        if written := match["iso"] or match["numeric"]:
            a, b, c = map(int, re.split(r"\D", written))
            full_year = c if c > 99 else 2000 + c
            orders = [(a, b, c)] if match["iso"] else [(full_year, a, b), (full_year, b, a)]
            yield *match.span(), [Date(*order, weekday) for order in orders]
            continue
        if match["iso_month"]:
            yield *match.span(), [Date(int(match["iso_month"][:4]), int(match["iso_month"][5:]), None)]
            continue
        if match["short"]:
            a, b = map(int, match["short"].split("/"))
            yield *match.span(), [Date(None, a, b), Date(None, b, a)]
            continue
        year = int(match["year"]) if match["year"] else None
        month = MONTHS.get(match["month"] or match["month_after"] or match["month_alone"])
        days = [int(day) for day in match.group("first", "day", "day_before", "day_alone", "last") if day]
        for day in days or (None,):
            yield *match.span(), [Date(year, month, day, weekday)]
            weekday = None


def read_times(lower: str, starts: list[int] | None = None) -> Iterator[tuple[int, int, set[int]]]:
    """Each time's bounds and its readings."""
    for match in matches_at(_TIME, lower, starts):
        if match["first"] and not match["clock"][-1].isdigit():
            yield *match.span("first"), minutes_of(match["first"])
        if readings := minutes_of(match["clock"]):
            yield *match.span("clock"), readings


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
