"""Reading weekly opening hours. The same reader serves a reply's sentence and a field's value."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.calendar import BARE_HOUR, CLOCK, WEEKDAYS, minutes_of

WEEK = frozenset(range(7))
_GROUPS = {
    **dict.fromkeys(("weekday", "weekdays", "during the week"), frozenset(range(5))),
    **dict.fromkeys(("weekend", "weekends"), frozenset((5, 6))),
    **dict.fromkeys(
        ("daily", "every day", "everyday", "all week", "7 days a week", "seven days a week"), WEEK
    ),
    **dict.fromkeys(("every night", "7 nights a week", "seven nights a week"), WEEK),
}
GROUP_WORDS = frozenset(("weekday", "weekdays", "weekend", "weekends", "daily", "everyday", "day", "week"))

_DAY = rf"{any_of(WEEKDAYS)}\b\.?"
_THROUGH = r"(?:\ ?-\ ?|\ (?:to|through|thru|until|till)\ )"
_DAYS_PART = rf"(?:(?P<first>{_DAY})(?:{_THROUGH}(?P<last>{_DAY}))?|(?P<group>{any_of(_GROUPS)})\b)"
_DAYS = rf"(?:{_DAY}(?:{_THROUGH}{_DAY})?|{any_of(_GROUPS)}\b)"
_TIME = rf"(?:{CLOCK}|{BARE_HOUR})"
_NOT_A_SPAN = "".join(
    rf"(?<!\b{word}\ )" for word in ("within", "in", "than", "over", "after", "next", "last", "past", "first")
)
_PART = re.compile(_DAYS_PART, re.VERBOSE)
_EVENT = re.compile(
    rf"""(?<![a-z\d:])(?=[\dmtwfsdeanoch])
      (?: (?P<always>24/7 | around\ the\ clock | never\ closes
            | {_NOT_A_SPAN}(?:24|twenty-four)[ -]?(?:hours?|hrs?|h)\b(?!\ (?:a|per)\ week)(?:\ a\ day)?)
        | (?P<days>{_DAYS}(?:(?:,?\ and\ |,\ ?|\ ?[&/]\ ?|\ or\ ){_DAY}(?:{_THROUGH}{_DAY})?){{0,6}})
        | (?P<opens>{_TIME})(?:{_THROUGH}|\ and\ clos\w+\ at\ |(?P<between>\ and\ ))(?P<closes>{_TIME})
              (?(between)(?<=[a-z.]))(?!\ ?(?:min|hour|day|week|km|mile|star|%))
        | (?P<time>{CLOCK}
              | (?:(?<=until\ )|(?<=till\ )|(?<=\ at\ )){BARE_HOUR}(?=[.,;]|$|\ (?:on|and|to\w+)\b))
        | (?P<closed>closed)\b
      )""",
    re.VERBOSE,
)
_CLOSING = re.compile(
    r"\b(?:until|till|til|to|(?:clos\w+|shuts?)(?: (?!open|after|before)\w+){0,4}:?)(?: around| about)? $"
)
_OPENING = re.compile(r"\b(?:from|(?:re)?open(?:s|ing)?(?: (?!before|after)\w+){0,4}:?)(?: around| about)? $")
_DURING = re.compile(r"(?:\b(?:is|are|be|still)|'s|'re) (?:open|(?P<closed>closed))(?: [a-z]+){0,2} at $")
_BUT_A_DAY = re.compile(rf" but {_DAY}")
_SEPARATOR = re.compile(r"[,;(|\n]|\b(?:and|but|with|while|except)\b")


@dataclass(slots=True)
class Hours:
    """One statement of hours. Days or times that it leaves out are None; a time is a set of readings."""

    start: int
    end: int
    days: frozenset[int] | None = None
    opens: set[int] | None = None
    closes: set[int] | None = None
    closed: bool = False
    during: bool = False
    """`opens` is just some time at which it is open, or closed: "it's open at 3 pm"."""

    @property
    def is_timed(self) -> bool:
        return self.opens is not None or self.closes is not None


def read_hours(lower: str, start: int, end: int) -> list[Hours]:
    """The statements in one sentence or value, with each set of days joined to its times."""
    events = [
        event for match in _EVENT.finditer(lower, start, end) if (event := _event(match, start)) is not None
    ]
    partner = _pair_up(events, lower)
    statements: list[Hours] = []
    for index, event in enumerate(events):
        if index not in partner:
            if statements and event.days is None and event.is_timed and statements[-1].is_timed:
                event.days = statements[-1].days
            statements.append(event)
        elif event.days is None or event.is_timed:
            days = events[partner[index]]
            bounds = min(event.start, days.start), max(event.end, days.end)
            statements.append(replace(event, start=bounds[0], end=bounds[1], days=days.days))
    return statements


def _event(match: re.Match[str], sentence_start: int) -> Hours | None:
    event = Hours(*match.span())
    if match["days"]:
        if match["days"] == "every day" and _BUT_A_DAY.match(match.string, match.end()):
            return None
        is_left_out = match.string.endswith("day but ", 0, match.start())
        event.days = WEEK - _days(match["days"]) if is_left_out else _days(match["days"])
    elif match["always"]:
        event.opens = event.closes = {0}
    elif match["closed"]:
        event.closed = True
    elif match["opens"]:
        event.opens, event.closes = minutes_of(match["opens"]), minutes_of(match["closes"])
    else:
        lead = match.string[max(sentence_start, match.start() - 40) : match.start()]
        if during := _DURING.search(lead):
            event.opens, event.closed, event.during = minutes_of(match["time"]), bool(during["closed"]), True
        elif _CLOSING.search(lead):
            event.closes = minutes_of(match["time"])
        elif _OPENING.search(lead):
            event.opens = minutes_of(match["time"])
        else:
            return None
    return event


def _days(written: str) -> frozenset[int]:
    days: set[int] = set()
    for part in _PART.finditer(written):
        if part["group"]:
            days |= _GROUPS[part["group"].replace("-", " ")]
        else:
            first, last = (
                WEEKDAYS[day.rstrip(".")] for day in (part["first"], part["last"] or part["first"])
            )
            days.update((first + offset) % 7 for offset in range((last - first) % 7 + 1))
    return frozenset(days)


def _pair_up(events: list[Hours], lower: str) -> dict[int, int]:
    """Pair days with the times next to them, those with the least between them first."""
    gaps = [
        (len(_SEPARATOR.findall(lower, left.end, right.start)), index)
        for index, (left, right) in enumerate(pairwise(events))
        if (left.days is None) != (right.days is None) and ";" not in lower[left.end : right.start]
    ]
    partner: dict[int, int] = {}
    for _, index in sorted(gaps):
        if index not in partner and index + 1 not in partner:
            partner[index], partner[index + 1] = index + 1, index
    return partner
