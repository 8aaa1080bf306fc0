"""Values that a reply works out from others: sums, differences, multiples, shares, spans and deadlines."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from functools import cached_property
from itertools import accumulate, combinations, permutations, product

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding import Subjects
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact, Source, V
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.document import Span
from factbound.guard.exact.text.words import canonical_set, stem
from factbound.guard.exact.values.moments import DAY, Clock, Date
from factbound.guard.exact.values.quantities import BOUNDS, COUNT, Quantity

_WORKING = frozenset(map(stem, canonical_set(lexicon.load("cues")["working"])))
_ENDS = frozenset(map(stem, canonical_set(lexicon.load("cues")["ends"])))
_MOST = 12
"""How many operands of each sort are tried."""
_DAY_SECONDS, _MONTH_SECONDS = 86400, 2629800
_ANY_LEAP_YEAR = 2024

_FACTORS = {
    "both": 2,
    "pair": 2,
    "two": 2,
    "three": 3,
    "four": 4,
    "double": 2,
    "twice": 2,
    "half": 2,
    "year": 12,
    "annual": 12,
    "month": 12,
    "week": 52 / 12,
    "day": 24,
}


def speaks_of_working(claim: Claim) -> bool:
    """Whether its clause has a word such as "total", "left" or "cheaper"."""
    document = claim.document
    start, end = claim.clause[0], document.clause(claim.end - 1)[1]
    if start and len(document.words_in(start, claim.start)) < 2:
        start = max(document.clause(start - 1)[0], document.line(claim.start).start)
    words = _words_with_headers(claim, (start, end))
    if isinstance(claim.value, Quantity) and claim.value.hedge in BOUNDS:
        words -= {"less", "more", "under", "over", "within"}
    return not _WORKING.isdisjoint(map(stem, words)) or "=" in document.text[start:end]


def _words_with_headers(claim: Claim, span: Span) -> set[str]:
    document = claim.document
    return {word for part in (span, *document.headers(claim.start)) for word in document.words_in(*part)}


class Arithmetic:
    """Only a reply's `settled` claims can be operands, so that no two wrong amounts excuse each other."""

    def __init__(self, table: Table, subjects: Subjects, settled: list[Claim]) -> None:
        self._table, self._subjects, self._settled = table, subjects, settled

    def signs(self, claim: Claim, rival: Fact | None) -> list[str]:
        """Whether one step gives the value, from what, and how easily that could be chance."""
        value = claim.value
        if isinstance(value, Quantity):
            steps = {
                "from_the_field": self._from_the_field(claim, value, rival) if rival else (),
                "shown": self._shown(claim, value),
                "unshown": self._unshown(claim, value),
            }
            for sign, results in steps.items():
                if (chance := _chance(value, results)) is not None:
                    luck = "by_chance" if chance > 0.3 else "exact" if chance < 0.08 else "likely"
                    return [f"working_{sign}", f"working_{luck}"]
            return []
        if isinstance(value, Date) and value.day:
            is_given = any(value.agrees(Date.of(day)) for day in self._days(claim))
        else:
            minutes = self._minutes(claim) if isinstance(value, Clock) else ()
            is_given = any(value.agrees(Clock(frozenset([minute % DAY]))) for minute in minutes)
        return ["working_unshown", "working_likely"] * is_given

    def _stated(self, claim: Claim, kind: type[V]) -> list[V]:
        """The reply's nearest settled values, in its order."""
        others = [
            other for other in self._settled[-200:] if isinstance(other.value, kind) and other is not claim
        ]
        nearest = sorted(others, key=lambda other: abs(other.index - claim.index))[: 2 * _MOST]
        return [
            other.value
            for other in sorted(nearest, key=lambda other: other.index)
            if isinstance(other.value, kind)
        ]

    def _held(self, claim: Claim, family: str) -> list[Fact]:
        """The facts that it may leave unsaid: those of named records, or all if they are few."""
        named = list(self._subjects.mentions.values())[:_MOST]
        facts = [fact for fact in self._table.shelf(family)[-300:] if fact.key.type != "name"]
        is_few = len(facts) <= 4 * _MOST
        return [
            fact
            for fact in facts
            if (is_few and fact.source not in (Source.OTHERS, Source.SYSTEM))
            or (not fact.is_prose and not fact.record.parent and fact.source is not Source.OTHERS)
            or (fact.is_prose and not fact.context.isdisjoint(claim.context))
            or any(subject.covers(fact.record) for subject in named)
        ][-4 * _MOST :]

    def _known(self, claim: Claim, kind: type[V]) -> list[V]:
        facts = (*self._held(claim, kind.family), *self._table.echoes[kind.family][-_MOST:])
        return self._stated(claim, kind) + [fact.value for fact in facts if isinstance(fact.value, kind)]

    def _factors(self, claim: Claim, value: Quantity, stated: list[Quantity]) -> set[float]:
        """What the reply says that an amount can be multiplied by: "3 nights", "15% off", "a year"."""
        near = [
            other.value
            for other in claim.reply[max(claim.index - 6, 0) : claim.index + 4]
            if other is not claim
        ]
        factors = {
            other.number
            for other in (*stated, *near)
            if isinstance(other, Quantity) and other.dimension not in (value.dimension, "percentage")
        }
        for share in {other.number / 100 for other in stated if other.dimension == "percentage"}:
            factors |= {share, 1 + share, 1 - share}
        said = _words_with_headers(claim, claim.sentence)
        factors.update(factor for word, factor in _FACTORS.items() if word in said)
        return factors - {0, 1}

    def _from_the_field(self, claim: Claim, value: Quantity, rival: Fact) -> Iterator[float]:
        """Steps from the very field that its words name: "£230 for two" beside a price of £115."""
        base = _alike(value, [rival.value] if isinstance(rival.value, Quantity) else [])
        if not base:
            return
        stated = [other.value for other in claim.beside if isinstance(other.value, Quantity)]
        own = [
            fact.value
            for fact in rival.record.facts[:40]
            if isinstance(fact.value, Quantity) and fact is not rival and fact.is_primary
        ]
        factors = self._factors(claim, value, stated)
        yield from (base[0] * factor for factor in factors)
        if speaks_of_working(claim) or factors:
            for term in _alike(value, [*stated, *own])[:_MOST]:
                yield from (
                    base[0] + term,
                    base[0] - term,
                    (base[0] + term) / 2,
                    *((base[0] + term) * factor for factor in factors),
                )
            for share in (other.number / 100 for other in own if other.dimension == "percentage"):
                yield from (base[0] * (1 + share), base[0] * (1 - share))

    def _shown(self, claim: Claim, value: Quantity) -> Iterator[float]:
        stated = self._stated(claim, Quantity)
        terms = _alike(value, stated)[-_MOST:]
        sums = list(_runs(terms))
        yield from sums
        for a, b in combinations(dict.fromkeys(terms), 2):
            yield from (a + b, a - b)
        factors = self._factors(claim, value, stated)
        for a, factor in product({*terms, *sums[-_MOST:]}, factors):
            yield from (a * factor, a / factor)
        yield from (a * factor + b for a, b in permutations(terms[-4:], 2) for factor in factors)
        yield from _ratios(value, permutations(stated[-_MOST:], 2))
        if value.dimension == "duration":
            yield from _spans(value, self._stated(claim, Date), self._stated(claim, Clock))

    def _unshown(self, claim: Claim, value: Quantity) -> Iterator[float]:
        """One step from two facts of one record or one column, or from one fact and a stated amount."""
        stated = self._stated(claim, Quantity)
        stated += [
            fact.value
            for fact in self._table.echoes["quantity"][-6:]
            if isinstance(fact.value, Quantity) and (fact.value.dimension or value.kind != "distance")
        ]
        facts = [
            (fact, fact.value) for fact in self._held(claim, "quantity") if isinstance(fact.value, Quantity)
        ]
        terms, shown = _alike(value, [held for _, held in facts]), set(_alike(value, stated)[-_MOST:])
        for a, b in product(set(terms), shown):
            yield from (a + b, a - b)
        factors = self._factors(claim, value, stated)
        for a, factor in product({*terms, *shown}, factors):
            yield from (a * factor, a / factor)
        groups: dict[object, list[Quantity]] = defaultdict(list)
        for fact, held in facts:
            groups[fact.key].append(held)
            groups[fact.record if fact.record.parent else None].append(held)
        for group in (group for group in groups.values() if len(group) > 1):
            yield from _ratios(value, permutations(group[:_MOST], 2))
            for a, b in combinations(dict.fromkeys(_alike(value, group)), 2):
                yield from (a + b, a - b)
        rates = {
            held.number / 100 if held.dimension == "percentage" else held.number
            for _, held in facts
            if held.dimension != value.dimension or not held.dimension
        }
        for a, rate in product(
            {*terms, *shown} if len(terms) < _MOST else shown, list(rates - {0, 1})[:_MOST]
        ):
            yield from (a * rate, a / rate)
        totals = [sum(_alike(value, column)) for column in self._columns]
        yield from totals
        yield from (total * factor for total in totals for factor in factors if factor in (2, 3, 4))
        if value.step < 1 or value.hedge:
            yield from (total / len(column) for total, column in zip(totals, self._columns, strict=True))
        if value.dimension == "duration":
            yield from _spans(value, self._known(claim, Date), self._known(claim, Clock))

    @cached_property
    def _columns(self) -> list[list[Quantity]]:
        """One field over a whole list, or the fields of one object."""
        columns: dict[object, list[Quantity]] = defaultdict(list)
        for fact in self._table.fields[-2000:]:
            if isinstance(fact.value, Quantity) and fact.key.type != "length":
                place = (
                    (fact.record.peers, fact.key)
                    if fact.record.index is not None
                    else (fact.record, fact.key.path[:-1])
                )
                columns[place, fact.value.dimension, fact.is_primary].append(fact.value)
        return [column for column in columns.values() if len(column) > 1]

    def _terms(self, claim: Claim) -> list[float]:
        """Lengths of time, in seconds. One that the reply leaves unsaid counts only for a limit or an end."""
        is_an_end = speaks_of_working(claim) or not _ENDS.isdisjoint(
            map(stem, claim.document.words_in(*claim.clause))
        )
        amounts = self._known(claim, Quantity) if is_an_end else self._stated(claim, Quantity)
        known = (other for other in amounts if other.dimension == "duration" and other.unit)
        return list(dict.fromkeys(other.number * other.size for other in known))

    def _days(self, claim: Claim) -> Iterator[date]:
        if any(isinstance(other.value, Clock) and 0 < claim.start - other.end < 12 for other in claim.beside):
            yield from (day + timedelta(1) for day in _whole_days(self._stated(claim, Date)))  # past midnight
        terms = [term for term in self._terms(claim) if _DAY_SECONDS <= term < 1e9][:_MOST]
        for start, term, sign in product(_whole_days(self._known(claim, Date)), terms, (1, -1)):
            months = term / _MONTH_SECONDS
            if months % 1:
                yield start + timedelta(sign * round(term / _DAY_SECONDS))
            else:
                year, month = divmod(start.year * 12 + start.month - 1 + sign * int(months), 12)
                end = date(year, month + 1, 1) + timedelta(start.day - 1)
                yield from (end, end - timedelta(1))

    def _minutes(self, claim: Claim) -> Iterator[int]:
        terms = [round(term / 60) for term in self._terms(claim) if 60 <= term < 3 * _DAY_SECONDS]
        for minute, term in product(_minutes_of(self._known(claim, Clock)), terms[:_MOST]):
            yield from (minute + term, minute - term)


def _chance(value: Quantity, results: Iterable[float]) -> float | None:
    """The share of amounts as round, and about as large, that some result fits. None if none fits this."""
    low, high, number = abs(value.low), abs(value.high), abs(value.number)
    if value.hedge in BOUNDS:
        low, high = max(low, number * 0.75), min(high, number * 1.25)
    elif not value.hedge and value.dimension == "money" and value.step < 1:
        low, high = low - 0.006, high + 0.006
    elif not value.hedge and not value.dimension:
        low, high = number - value.step / 100, number + value.step / 100
    least, most = number * 0.5, number * 1.5
    near = [size for size in map(abs, results) if least <= size <= most]
    if not any(low <= size <= high for size in near):
        return None
    width = high - low
    grain = next(
        (size for size in (100, 10, 5, 1) if size > width and number % size == 0 and number > 4 * size),
        max(width, value.step),
    )
    fitted = {round(size / grain) for size in near if abs(size - round(size / grain) * grain) <= width / 2}
    return len(fitted) * grain / max(number, grain)


def _alike(value: Quantity, others: Sequence[Quantity]) -> list[float]:
    """Those of its dimension, in its unit."""
    kinds = (value.dimension, None) if value.dimension else (None, COUNT)
    numbers = (abs(value.in_own_unit(other)) for other in others if other.dimension in kinds)
    return [number for number in numbers if number and not math.isnan(number)]


def _runs(terms: list[float]) -> Iterator[float]:
    """The sums of amounts that follow one another, as in a bill, with at most one of them taken off."""
    for first in range(len(terms)):
        for count, total in enumerate(accumulate(terms[first:]), 1):
            if count > 1:
                yield total
            if 2 < count < 6:
                yield from (total - 2 * term for term in terms[first : first + count])


def _ratios(value: Quantity, pairs: Iterable[tuple[Quantity, Quantity]]) -> Iterator[float]:
    """One amount as a percentage of another, or as so many times it."""
    for a, b in pairs if value.dimension in ("percentage", None, "duration") else ():
        if a.dimension == value.dimension == "percentage":
            yield 100 - a.number
        elif a.dimension == b.dimension and b.number:
            ratio = abs(b.in_own_unit(a) / b.number)
            yield from (100 * ratio, 100 * ratio - 100) if value.dimension == "percentage" else (ratio,)


def _whole_days(dates: Sequence[Date]) -> list[date]:
    year = next((other.year for other in dates if other.year), _ANY_LEAP_YEAR)
    return [
        day for day in dict.fromkeys(other.whole(year) for other in dates) if day and 1000 < day.year < 3000
    ][:_MOST]


def _minutes_of(clocks: Sequence[Clock]) -> list[int]:
    return list(dict.fromkeys(minute for clock in clocks for minute in clock.minutes))[:_MOST]


def _spans(value: Quantity, dates: Sequence[Date], clocks: Sequence[Clock]) -> Iterator[float]:
    """The time between two moments."""
    if value.size >= _DAY_SECONDS:
        for first, last in combinations(_whole_days(dates), 2):
            days = abs((last - first).days)
            yield from (days * _DAY_SECONDS / value.size, (days + 1) * _DAY_SECONDS / value.size)
    else:
        yield from ((b - a) % DAY * 60 / value.size for a, b in permutations(_minutes_of(clocks), 2))
