"""Weekly opening hours. The same reader serves a reply's sentence and a field's value."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise, permutations

from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.moments import BARE_HOUR, CLOCK, DAY, WEEKDAYS, minutes_of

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
_OPEN_ON = re.compile(
    r"(?P<not>(?:not|n't) )?\b(?:open|opens|operates|operating)(?: for \w+)?(?: on| from| only on)? $"
)
_LEFT_OUT = re.compile(r"\b(?:except|excluding|apart from|other than)(?: for)?(?: on)? $")
_EXCEPTION = re.compile(
    r"\b(?:except|extended|shorter|longer|later|earlier|reduced|different|var[yi]|most|depend)"
)
_PART_OF_A_DAY = re.compile(r" (?:morning|afternoon|evening|night)")
_A_BREAK = re.compile(r"\b(?:closed|closure|break|lunch)(?: \w+)? $")
_CLOCKED = re.compile(r"[ap]\.?m|:|noon|night|/7|clock")
_SEPARATOR = re.compile(r"[,;(|\n]|\b(?:and|but|with|while|except)\b")


ALWAYS = ({0}, {0})
"""Opening and closing at midnight."""


@dataclass(slots=True)
class Schedule(Value):
    """The hours that a source holds."""

    family = "hours"

    days: dict[int, tuple[set[int], set[int]]] = field(default_factory=dict)
    """For each day that is not closed, the minutes of opening and those of closing."""

    def is_open(self, day: int, minute: int) -> bool:
        if day not in self.days:
            return False
        opens, closes = self.days[day]
        since_opening = min(((minute - opening) % DAY for opening in opens), default=0)
        return all((minute - closing) % DAY >= since_opening for closing in closes)


@dataclass(slots=True)
class Hours(Value):
    """One statement of hours. Days or times that it leaves out are None; a time is a set of readings."""

    family = "hours"

    start: int
    end: int
    days: frozenset[int] | None = None
    opens: set[int] | None = None
    closes: set[int] | None = None
    closed: bool = False
    during: bool = False
    """`opens` is just some time at which it is open, or closed: "it's open at 3 pm"."""
    is_loose: bool = False
    """Its sentence allows for exceptions."""

    @property
    def is_timed(self) -> bool:
        return self.opens is not None or self.closes is not None

    def agrees(self, held: Schedule) -> bool:
        """Stated days must all fit. Hours with no days need only be those of some day."""
        if self.days is None:
            return any(self._fits(held, day) for day in WEEK)
        return all(self._fits(held, day) for day in self.days)

    def may_be(self, held: Schedule) -> bool:
        open_days = (self.days or frozenset()) & held.days.keys()
        return self.is_loose and any(self._fits(held, day) for day in open_days)

    def _fits(self, held: Schedule, day: int) -> bool:
        known = held.days.get(day)
        if self.during:
            return any(held.is_open(day, minute) != self.closed for minute in self.opens or ())
        if self.closed:
            # Sources write 0:00-0:00 both for a closed day and for one without a break.
            return known is None or (known == ALWAYS and any(other != ALWAYS for other in held.days.values()))
        if known is None:
            return False
        opens, closes = known
        return bool(self.opens is None or self.opens & opens) and bool(
            self.closes is None or self.closes & closes
        )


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


def stated_hours(lower: str, start: int, end: int) -> list[Hours]:
    """What one sentence of a reply says about opening. Days alone count only after "open"."""
    statements = read_hours(lower, start, end)
    exception = _EXCEPTION.search(lower, start, end)
    stated: list[Hours] = []
    for hours in statements:
        lead = lower[max(start, hours.start - 30) : hours.start]
        if hours.closed and (hours.days is None and not hours.during):
            continue
        if not (hours.is_timed or hours.closed):
            if _LEFT_OUT.search(lead) and stated and stated[-1].days and hours.days:
                stated[-1].days -= hours.days
                continue
            if not (opening := _OPEN_ON.search(lead)):
                continue
            hours.closed = bool(opening["not"])
        if (
            (hours.closed and _PART_OF_A_DAY.match(lower, hours.end))
            or _A_BREAK.search(lead)
            or (
                not _CLOCKED.search(lower, hours.start, hours.end + 1)
                and hours.days is None
                and "open" not in lead
            )
        ):
            continue
        hours.is_loose = exception is not None
        stated.append(hours)
    # Hours that are given for some days take those days out of a wider statement.
    for wide, narrow in permutations(stated[:8], 2):
        if (
            wide.days
            and narrow.days
            and (
                narrow.days < wide.days
                or (wide.days == _GROUPS["weekdays"] and narrow.days != WEEK and narrow.days != wide.days)
            )
        ):
            wide.days -= narrow.days
    return stated
