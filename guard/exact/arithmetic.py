"""Values that a reply works out from others: sums, differences, multiples, shares, spans and deadlines."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from enum import Enum
from functools import cached_property
from itertools import accumulate, combinations, permutations, product

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.binding import Binding, Subjects
from factbound.guard.exact.binding.model import is_whole_label
from factbound.guard.exact.text.words import canonical_set, stem
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.moments import DAY, Clock, Date
from factbound.guard.exact.values.quantities import BOUNDS, Quantity

_WORKING = frozenset(map(stem, canonical_set(lexicon.load("cues")["working"])))
_MOST_OPERANDS = 14
_DAY_SECONDS, _MONTH_SECONDS = 86400, 2629800
_SMALL_CHANCE = 0.25
_ANY_LEAP_YEAR = 2024


def speaks_of_working(claim: Claim) -> bool:
    """Whether its clause has a word such as "total", "left" or "cheaper"."""
    document = claim.document
    start, end = document.clause(claim.start)[0], document.clause(claim.end - 1)[1]
    if len(document.words_in(start, claim.start)) < 2:
        start = max(document.clause(start - 1)[0], document.line(claim.start).start) if start else 0
    words = [
        word for span in ((start, end), *document.headers(claim.start)) for word in document.words_in(*span)
    ]
    if getattr(claim.value, "hedge", None) in BOUNDS:
        words = [word for word in words if word not in ("less", "more", "under", "over", "within")]
    return not _WORKING.isdisjoint(map(stem, words)) or "=" in document.text[start:end]


class Working(Enum):
    NONE = "no step from known values gives it"
    POSSIBLE = "a step gives it, but so many would that it may be chance"
    FOLLOWED = "a step gives it"


class Arithmetic:
    """`settled` are the reply's claims that have support. Only they can be operands, so no two excuse each other."""

    def __init__(self, table: Table, subjects: Subjects, settled: list[Claim]) -> None:
        self._table, self._subjects, self._settled = table, subjects, settled

    def working(self, claim: Claim, binding: Binding) -> Working:
        """Where a field gives the very thing that is said, the reply has to speak of its working, and show it."""
        value, is_working = claim.value, speaks_of_working(claim)
        is_stated = binding.is_sure and binding.basis != "kind"
        if not is_working and (
            claim.holders or value.kind == "rating" or (is_stated and not _is_multiplied(claim))
        ):
            return Working.NONE
        if isinstance(value, Quantity):
            is_signalled = is_working or value.step < 1 or _is_multiplied(claim) or not binding.is_sure
            if _chance(value, self._amounts(claim, value, held=False)) is not None:
                return Working.FOLLOWED if is_signalled else Working.POSSIBLE
            if not is_signalled or (is_stated and is_whole_label(claim, binding.meant[0])):
                return Working.NONE
            chance = _chance(value, self._amounts(claim, value, held=True))
            if chance is None:
                return Working.NONE
            return Working.FOLLOWED if chance < _SMALL_CHANCE and not is_stated else Working.POSSIBLE
        if isinstance(value, Date) and value.day:
            is_given = any(value.agrees(Date.of(day)) for day in self._days(claim))
        else:
            minutes = self._minutes(claim) if isinstance(value, Clock) else ()
            is_given = any(value.agrees(Clock(frozenset([minute % DAY]))) for minute in minutes)
        return Working.FOLLOWED if is_given else Working.NONE

    def may_give(self, claim: Claim) -> bool:
        """Whether it could be the result of working that the check cannot follow."""
        value = claim.value
        if not isinstance(value, Quantity | Date | Clock):
            return False
        if not isinstance(value, Quantity):
            return speaks_of_working(claim) and bool(self._terms(claim))
        known = [
            other for other in self._values(claim, value.family, held=True) if isinstance(other, Quantity)
        ]
        operands = len(set(_alike(value, known)))
        is_multiplied = (
            value.dimension in ("money", "duration")
            and operands
            and any(
                other.value.kind != value.kind and other.value.family == "quantity"
                for other in self._stated(claim)
            )
        )
        return speaks_of_working(claim) and (
            operands > 1 or bool(is_multiplied) or value.dimension == "duration"
        )

    def _stated(self, claim: Claim) -> list[Claim]:
        nearest = sorted(self._settled[-200:], key=lambda other: abs(other.index - claim.index))
        return sorted(nearest[: 2 * _MOST_OPERANDS], key=lambda other: other.index)

    def _held(self, claim: Claim, family: str) -> list[Fact]:
        """The facts that it may draw on without saying them: those of named records, or all if they are few."""
        named = list(self._subjects.mentions.values())[:_MOST_OPERANDS]
        facts = [
            fact
            for fact in self._table.shelf(family)
            if (claim.value.family != family or claim.value.rivals(fact.value))
            and (fact.source is not Source.OTHERS or any(subject.covers(fact.record) for subject in named))
        ]
        if len(facts) > _MOST_OPERANDS:
            facts = [
                fact
                for fact in facts
                if (not fact.is_prose and not fact.record.parent)
                or any(subject.covers(fact.record) for subject in named)
                or (fact.is_prose and len(fact.context & claim.context) > 1)
            ]
        return facts[-4 * _MOST_OPERANDS :]

    def _values(self, claim: Claim, family: str, *, held: bool) -> list[Value]:
        values = [other.value for other in self._stated(claim) if other.value.family == family]
        if held:
            values += [
                fact.value
                for fact in (*self._held(claim, family), *self._table.echoes[family][-_MOST_OPERANDS:])
            ]
        return values

    def _amounts(self, claim: Claim, value: Quantity, *, held: bool) -> Iterator[float]:
        """What one step gives, from the reply's own amounts alone or from the facts' too."""
        is_working = speaks_of_working(claim)
        stated = [other.value for other in self._stated(claim) if isinstance(other.value, Quantity)]
        shown = _alike(value, stated)
        yield from _runs(shown)
        yield from _spans(
            value, self._values(claim, "date", held=held), self._values(claim, "time", held=held)
        )
        known = [other for other in self._values(claim, "quantity", held=held) if isinstance(other, Quantity)]
        terms = list(dict.fromkeys(_alike(value, known)))[: 3 * _MOST_OPERANDS]
        for a, b in combinations(terms, 2):
            yield from (a + b, a - b)
        counts = {other.number for other in stated if other.dimension != value.dimension}
        counts |= {
            other.value.number
            for other in claim.neighbours[max(claim.index - 6, 0) : claim.index + 4]
            if _is_a_small_count(other.value)
        }  # type: ignore[attr-defined]
        if held:
            yield from self._column_sums(value)
            counts |= {other.number for other in self._counts(claim)}
        if is_working or value.period:
            counts |= {2, 12, *([52 / 12, 52, 26] if value.period else [])}
        bases = list(dict.fromkeys([*terms, *_runs(shown)] if is_working else terms))[: 6 * _MOST_OPERANDS]
        for a, count in product(bases, counts - {0, 1}):
            yield from (a * count, a / count)
        for a, share in product(
            bases, {other.number / 100 for other in known if other.dimension == "percentage"}
        ):
            yield from (a * share, a * (1 + share), a * (1 - share))
        if value.dimension == "percentage":
            yield from _shares(known)
        if is_working:
            yield from (a * count + b for a, b in permutations(shown[-6:], 2) for count in counts)

    def _counts(self, claim: Claim) -> list[Quantity]:
        """Numbers by which an amount may be multiplied: the user's, and the records' own counts and rates."""
        values = [fact.value for fact in (*self._table.echoes["quantity"][-6:], *self._table.fields[-200:])]
        dimension = getattr(claim.value, "dimension", None)
        counts = [value for value in values if isinstance(value, Quantity) and value.dimension != dimension]
        return [count for count in counts if count.number < 13 or len(counts) < _MOST_OPERANDS]

    @cached_property
    def _columns(self) -> list[list[Fact]]:
        columns: dict[object, list[Fact]] = defaultdict(list)
        for fact in self._table.fields:
            if isinstance(fact.value, Quantity):
                group = fact.record.peers if fact.record.index is not None else fact.record
                name = fact.key if fact.record.index is not None else fact.key.path[:-1]
                columns[group, name, fact.value.dimension, fact.value.number == fact.raw].append(fact)
        return [column for column in columns.values() if len(column) > 1]

    def _column_sums(self, value: Quantity) -> Iterator[float]:
        """One field over a whole list, or the fields of one object."""
        for column in self._columns:
            if numbers := _alike(value, [fact.value for fact in column]):  # type: ignore[misc]
                yield sum(numbers)
                if value.step < 1 or value.hedge:
                    yield sum(numbers) / len(numbers)

    def _terms(self, claim: Claim) -> set[float]:
        """Lengths of time, in seconds."""
        quantities = [other.value for other in self._stated(claim)]
        quantities += [
            fact.value for fact in (*self._table.shelf("quantity")[:300], *self._table.echoes["quantity"])
        ]
        return {
            other.number * other.size
            for other in quantities
            if isinstance(other, Quantity) and other.dimension == "duration" and other.unit
        }

    def _days(self, claim: Claim) -> Iterator[date]:
        if any(
            isinstance(other.value, Clock) and 0 < claim.start - other.end < 12
            for other in self._stated(claim)
        ):
            yield from (
                day + timedelta(1) for day in _whole_days(self._values(claim, "date", held=False))
            )  # past midnight
        if not speaks_of_working(claim):
            return
        terms = sorted(term for term in self._terms(claim) if _DAY_SECONDS <= term < 1e9)[
            : 2 * _MOST_OPERANDS
        ]
        for start, term in product(_whole_days(self._values(claim, "date", held=True)), terms):
            months = term / _MONTH_SECONDS
            for sign in (1, -1):
                if months % 1:
                    yield start + timedelta(sign * round(term / _DAY_SECONDS))
                else:
                    year, month = divmod(start.year * 12 + start.month - 1 + sign * int(months), 12)
                    end = date(year, month + 1, 1) + timedelta(start.day - 1)
                    yield from (end, end - timedelta(1))

    def _minutes(self, claim: Claim) -> Iterator[int]:
        terms = [round(term / 60) for term in self._terms(claim) if 60 <= term < _DAY_SECONDS]
        if speaks_of_working(claim) or any(other.value.kind == "duration" for other in self._stated(claim)):
            for minute, term in product(
                _minutes_of(self._values(claim, "time", held=True)), terms[:_MOST_OPERANDS]
            ):
                yield from (minute + term, minute - term)


def _is_multiplied(claim: Claim) -> bool:
    """Whether its sentence has a count or a share to multiply by."""
    value = claim.value
    if not isinstance(value, Quantity) or value.dimension in (None, "duration"):
        return False
    return any(_is_a_small_count(other.value) or other.value.kind == "percentage" for other in claim.beside)


def _is_a_small_count(value: Value) -> bool:
    return isinstance(value, Quantity) and value.dimension in (None, "duration") and value.number < 32


def _chance(value: Quantity, results: Iterable[float]) -> float | None:
    """None if no result fits. Otherwise the share of amounts as round, and about as large, that some result fits."""
    low, high, number = value.low, value.high, abs(value.number)
    if value.hedge in BOUNDS:
        low, high = max(low, number * 0.75), min(high, number * 1.25)
    elif not value.hedge and value.dimension == "money" and value.step < 1:
        low, high = low - 0.006, high + 0.006
    near = [size for size in map(abs, results) if number * 0.5 <= size <= number * 1.5]
    if not any(low <= size <= high for size in near):
        return None
    width = max(high - low, value.step)
    grain = next(size for size in (10, 5, 1, width) if size == width or (size > width and number % size == 0))
    fitted = {round(size / grain) for size in near if abs(size - round(size / grain) * grain) <= width / 2}
    return (len(fitted) - 1) * grain / max(number, grain)


def _alike(value: Quantity, others: Sequence[Quantity]) -> list[float]:
    """Those of its dimension, in its unit."""
    numbers = (
        abs(value.in_own_unit(other))
        for other in others
        if other.dimension == value.dimension
        or not other.dimension
        or (not value.dimension and other.dimension == "count")
    )
    return [number for number in numbers if number and not math.isnan(number)]


def _runs(shown: list[float]) -> Iterator[float]:
    """The sums of amounts that follow one another, as in a bill, with at most one of them taken off."""
    shown = shown[-_MOST_OPERANDS:]
    for first in range(len(shown)):
        for count, total in enumerate(accumulate(shown[first:]), 1):
            if count > 1:
                yield total
            if 2 < count < 6:
                yield from (total - 2 * term for term in shown[first : first + count])


def _shares(known: list[Quantity]) -> Iterator[float]:
    yield from (100 - other.number for other in known if other.dimension == "percentage")
    for a, b in permutations(known[:_MOST_OPERANDS], 2):
        if a.dimension == b.dimension != "percentage" and b.number and a.number:
            share = 100 * abs(b.in_own_unit(a) / b.number)
            yield from (share, share - 100)


def _whole_days(dates: Sequence[Value]) -> list[date]:
    years = [other.year for other in dates if isinstance(other, Date) and other.year]
    days = (other.whole(years[0] if years else _ANY_LEAP_YEAR) for other in dates if isinstance(other, Date))
    return [day for day in dict.fromkeys(days) if day and 1000 < day.year < 3000][:_MOST_OPERANDS]


def _minutes_of(clocks: Sequence[Value]) -> list[int]:
    minutes = (minute for clock in clocks if isinstance(clock, Clock) for minute in clock.minutes)
    return list(dict.fromkeys(minutes))[:_MOST_OPERANDS]


def _spans(value: Quantity, dates: Sequence[Value], clocks: Sequence[Value]) -> Iterator[float]:
    """The time between two moments."""
    if value.dimension != "duration":
        return
    if value.size >= _DAY_SECONDS:
        for first, last in combinations(_whole_days(dates), 2):
            days = abs((last - first).days)
            yield from (days * _DAY_SECONDS / value.size, (days + 1) * _DAY_SECONDS / value.size)
    else:
        yield from ((b - a) % DAY * 60 / value.size for a, b in permutations(_minutes_of(clocks), 2))
