"""Every step by which a value of some kind could be reached. Of the value itself, only its size counts."""

import math
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, combinations, permutations, product

from factbound.guard.exact import lexicon
from factbound.guard.exact.arithmetic.operands import ANY_LEAP_YEAR, Operand, Operands, Part, relation
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.claims.working import speaks_of_working
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.values.moments import DAY, Clock, Date
from factbound.guard.exact.values.quantities import COUNT, Quantity

Step = tuple[float, tuple[Part, ...]]
"""A result with what it is made of. A date is its ordinal, and a time its minutes after midnight."""
Numbered = list[tuple[float, Operand]]

_TERMS, _FACTORS = 11, 7
_TERMS_OF_TWO_STEPS, _FACTORS_OF_TWO_STEPS = 4, 3
_SIZES = 3
_DAY_SECONDS, _MONTH_SECONDS = 86400, 2629800


class Steps:
    def __init__(self, claim: Claim, operands: Operands, cues: set[str]) -> None:
        self._claim, self._operands = claim, operands
        words = lexicon.load("steps")["words"]
        self._pointers: list[dict[str, float]] = [words[cue] for cue in sorted(cues & words.keys())]
        self._parts: dict[str, Part] = {}
        self._is_signalled = speaks_of_working(claim)

    def operation(self, name: str) -> Part:
        """Words point to operations, as "left" does to a difference."""
        if name not in self._parts:
            clues = [(name, 1.0), (f"{name}_of_{self._claim.value.kind}", 1.0)]
            clues += [(f"{name}_signalled", 1.0)] * self._is_signalled
            pointed = sum([pointer[name] for pointer in self._pointers if name in pointer])
            self._parts[name] = Part(clues, self._operands.odds_of(clues) * math.exp(pointed))
        return self._parts[name]

    def unknown(self, known: int) -> Part:
        """The steps that the check does not try. The more there is to work with, the more there are."""
        part = self.operation("unknown")
        claim = self._claim
        clues = [
            ("unknown_among_steps", math.log1p(known)),
            ("unknown_among_facts", self._operands.plenty),
            ("unknown_alone", float(all(other.value.family != claim.value.family for other in claim.beside))),
            ("unknown_advice", float(claim.mood is not Mood.ASSERTED)),
            (
                "unknown_after_a_name",
                float(
                    claim.document.text[claim.start - 20 : claim.start].rstrip().rpartition(" ")[2].istitle()
                ),
            ),
            ("unknown_only_texts", float(not self._operands.has_records)),
        ]
        return Part(part.clues + clues, part.odds * self._operands.odds_of(clues))

    def _part(self, name: str) -> Part:
        if name not in self._parts:
            self._parts[name] = Part([(name, 1.0)], self._operands.odds_of([(name, 1.0)]))
        return self._parts[name]

    def _link(self, how: str, a: Operand, b: Operand) -> Part:
        return self._part(f"{how}_in_{relation(a, b)}")

    def all(self) -> list[Step]:
        value = self._claim.value
        if isinstance(value, Quantity):
            terms = self._terms(value)
            factors = self._factors(value) if terms else []
            steps = chain(
                self._one_step(terms, factors),
                self._two_steps(terms[:_TERMS_OF_TWO_STEPS], factors[:_FACTORS_OF_TWO_STEPS]),
                self._runs(terms),
                self._ratios(value),
            )
            # Even a wrong result is of about the right size, or has its decimal point in the wrong place.
            size = abs(value.number)
            least, most, moved = (
                size / _SIZES,
                max(size * _SIZES, 5),
                (round(size * 10, 2), round(size / 10, 2)),
            )
            return [step for step in steps if least <= step[0] <= most or round(step[0], 2) in moved]
        return list(self._days() if isinstance(value, Date) else self._minutes())

    def _terms(self, value: Quantity) -> Numbered:
        """The amounts of its own dimension, in its unit."""
        terms = []
        for operand in self._operands.amounts:
            other = operand.value
            is_a_length = value.dimension == "duration" and operand.fact and operand.fact.key.type == "length"
            if isinstance(other, Quantity) and (value.rivals(other) or is_a_length):
                number = abs(value.in_own_unit(other))
                is_told = other.dimension == value.dimension or other.dimension in (None, COUNT)
                if number and not math.isnan(number):
                    how = (
                        "term"
                        if other.dimension == value.dimension
                        else "loose_term"
                        if is_told
                        else "odd_term"
                    )
                    terms.append((number, self._cast(operand, how)))
        return sorted(terms, key=lambda term: -term[1].odds)[:_TERMS]

    def _factors(self, value: Quantity) -> Numbered:
        """What an amount can be multiplied by: "3 nights", "15% off", "a year"."""
        factors = []
        for operand in (*self._operands.amounts, *self._operands.constants()):
            other = operand.value
            if isinstance(other, Quantity) and (other.dimension != value.dimension or not other.dimension):
                number = abs(other.number)
                if other.dimension == "percentage":
                    number *= other.size / 100
                elif other.dimension == "duration" and other.size < 3600 and number * other.size >= 1800:
                    factors.append((number * other.size / 3600, self._cast(operand, "factor_in_hours")))
                if number not in (0, 1):
                    how = "factor_a_share" if number < 1 else f"factor_{other.kind}"
                    factors.append((number, self._cast(operand, how)))
        return sorted(factors, key=lambda factor: -factor[1].odds)[:_FACTORS]

    def _cast(self, operand: Operand, role: str) -> Operand:
        clues, odds = [*operand.clues, (role, 1.0)], operand.odds * self._part(role).odds
        return Operand(clues, odds, operand.value, operand.fact, operand.claims, operand.is_derived)

    def _one_step(self, terms: Numbered, factors: Numbered) -> Iterator[Step]:
        same, found, plus, minus = map(self.operation, ("same", "found", "sum", "difference"))
        times, over, raised, lowered = map(self.operation, ("product", "quotient", "raised", "lowered"))
        for number, a in terms:
            if a.is_derived or a.claims or (a.fact and a.fact.key.type == "length"):
                yield number, (same if a.claims and not a.is_derived else found, a)
        for (x, a), (y, b) in combinations(terms, 2):
            link = self._link("terms", a, b)
            match = self._part("terms_alike" if a.value.kind == b.value.kind else "terms_unlike")
            if max(x, y) < 300 * min(x, y) or a.value.kind == "money":
                yield x + y, (plus, a, b, link, match)
                yield abs(x - y), (minus, a, b, link, match)
        for (x, a), (k, b) in product(terms, factors):
            if a.value is not b.value:
                link = self._link("factor", a, b)
                yield x * k, (times, a, b, link)
                if k < 1:
                    yield x * (1 + k), (raised, a, b, link)
                    yield x * (1 - k), (lowered, a, b, link)
                else:
                    yield x / k, (over, a, b, link)

    def _two_steps(self, terms: Numbered, factors: Numbered) -> Iterator[Step]:
        if len(terms) + len(factors) < 3:
            return
        names = ("product_plus", "product_minus", "sum_times", "difference_times", "two_factors")
        plus, minus, sum_times, difference_times, twice = map(self.operation, names)
        three, net, middle, rate = map(self.operation, ("three_terms", "net", "middle", "times_and_over"))
        for (x, a), (y, b) in permutations(terms, 2):
            for k, c in factors:
                if c.value is not a.value and c.value is not b.value:
                    yield x * k + y, (plus, a, b, c)
                    yield abs(x * k - y), (minus, a, b, c)
                    if x > y:
                        yield (x + y) * k, (sum_times, a, b, c)
                        yield (x - y) * k, (difference_times, a, b, c)
            if x > y:
                yield (x + y) / 2, (middle, a, b)
        for (x, a), (y, b), (z, c) in combinations(terms, 3):
            yield x + y + z, (three, a, b, c)
            yield from ((abs(x + y + z - 2 * less), (net, a, b, c)) for less in (x, y, z))
        for (x, a), ((k, b), (m, c)) in product(terms, combinations(factors, 2)):
            if a.value is not b.value is not c.value is not a.value:
                yield x * k * m, (twice, a, b, c)
                yield from ((result, (rate, a, b, c)) for result in (x * k / m, x * m / k))

    def _runs(self, terms: Numbered) -> Iterator[Step]:
        """The sum of three or more amounts that follow one another, as in a bill. One may be taken off."""
        claim = self._claim
        stated = [term for term in terms if term[1].claims and not term[1].is_derived]
        stated = [term for term in stated if term[1].claims[0].column == claim.column or not claim.column]
        stated.sort(key=lambda term: term[1].claims[0].index)
        place = sum(operand.claims[0].index < claim.index for _, operand in stated)
        run, net = self.operation("run"), self.operation("run_less_one")
        for first, last in combinations(range(len(stated) + 1), 2):
            if last - first > 2 and not first < place < last:
                numbers = [number for number, _ in stated[first:last]]
                claims = tuple(operand.claims[0] for _, operand in stated[first:last])
                clues = [
                    ("run_beside_it", float(place in (first, last))),
                    ("run_of_all", float(first in (0, place) and last in (place, len(stated)))),
                    ("run_of_one_shape", float(len({other.frame for other in claims}) == 1)),
                ]
                total = Operand(clues, self._operands.odds_of(clues), claim.value, None, claims)
                yield sum(numbers), (run, total)
                yield from ((abs(sum(numbers) - 2 * less), (net, total)) for less in numbers)

    def _ratios(self, value: Quantity) -> Iterator[Step]:
        """One amount as a percentage of another, or as so many times it."""
        if value.kind not in ("percentage", "number", "duration") or not self._operands.amounts:
            return
        amounts = [
            (operand.value, operand)
            for operand in self._operands.amounts
            if isinstance(operand.value, Quantity) and operand.value.number
        ]
        names = ("ratio", "share", "share_over_all", "growth", "share_of_both", "rest")
        ratio, share, excess, growth, of_both, rest = map(self.operation, names)
        if value.kind == "percentage":
            yield from ((100 - x.number, (rest, a)) for x, a in amounts[:_TERMS] if x.kind == "percentage")
            amounts = [(x, a) for x, a in amounts if x.kind != "percentage"]
        for (x, a), (y, b) in permutations(amounts[:9], 2):
            times = abs(y.in_own_unit(x) / y.number) if x.rivals(y) else math.nan
            link = self._link("ratio", a, b)
            if value.kind != "percentage":
                yield from [(times, (ratio, a, b, link))] * (times > 1)
            elif times > 0:
                yield 100 * times / value.size, (share if times <= 1 else excess, a, b, link)
                yield abs(100 * times - 100) / value.size, (growth, a, b, link)
                yield 100 * times / (1 + times) / value.size, (of_both, a, b, link)

    def _lengths(self, least: float, most: float) -> Numbered:
        """Lengths of time, in seconds. A bare number in a record may be minutes."""
        lengths = [
            (other.number * (other.size if other.unit else 60), self._cast(operand, f"length_{other.kind}"))
            for operand in self._operands.of(Quantity.family)
            if isinstance(other := operand.value, Quantity) and other.kind in ("duration", "number")
        ]
        return sorted((pair for pair in lengths if least <= pair[0] < most), key=lambda pair: -pair[1].odds)[
            :6
        ]

    def _days(self) -> Iterator[Step]:
        values = [
            (other.fact.value if other.fact else other.value, other)
            for other in self._operands.of(Date.family)
        ]
        dates = [(day, other) for day, other in values if isinstance(day, Date)]
        year = next((day.year for day, _ in dates if day.year), ANY_LEAP_YEAR)
        starts = [
            (day, other) for stated, other in dates if (day := stated.whole(year)) and 1000 < day.year < 3000
        ]
        later, earlier, last_day, next_day = map(self.operation, ("later", "earlier", "last_day", "next_day"))
        for start, a in starts[:6]:
            yield from ((start.toordinal() + days, (next_day, a)) for days in (-1, 1))
            for seconds, b in self._lengths(_DAY_SECONDS, 1e9):
                link = self._link("length", a, b)
                end = _moved(start, seconds)
                yield end, (later, a, b, link)
                yield end - 1, (last_day, a, b, link)
                yield _moved(start, -seconds), (earlier, a, b, link)

    def _minutes(self) -> Iterator[Step]:
        lengths = [(round(seconds / 60), operand) for seconds, operand in self._lengths(60, _DAY_SECONDS)]
        later, earlier, twice = map(self.operation, ("later", "earlier", "later_by_two"))
        for a in self._operands.of(Clock.family)[:6]:
            for start in a.value.minutes if isinstance(a.value, Clock) else ():
                for minutes, b in lengths:
                    link = self._link("length", a, b)
                    yield (start + minutes) % DAY, (later, a, b, link)
                    yield (start - minutes) % DAY, (earlier, a, b, link)
                for (x, b), (y, c) in combinations(lengths[:3], 2):
                    yield (start + x + y) % DAY, (twice, a, b, c)


def _moved(start: date, seconds: float) -> int:
    months = seconds / _MONTH_SECONDS
    if months % 1:
        return start.toordinal() + round(seconds / _DAY_SECONDS)
    year, month = divmod(start.year * 12 + start.month - 1 + int(months), 12)
    return (date(year, month + 1, 1) + timedelta(start.day - 1)).toordinal()
