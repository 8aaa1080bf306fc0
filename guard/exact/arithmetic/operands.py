"""What a value may have been worked out from: the reply's other values, facts and the user's words."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from operator import attrgetter

from factbound.guard.exact import lexicon
from factbound.guard.exact.arithmetic.totals import Holdings
from factbound.guard.exact.binding.ranking import Ranking
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.claims.working import words_with_headers
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.text.words import canonical
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.hours import Hours
from factbound.guard.exact.values.moments import DAY, Clock, Date
from factbound.guard.exact.values.quantities import COUNT, Quantity

ANY_LEAP_YEAR = 2024

_FACTORS = {
    canonical(word): [float(factor) for factor in factors.split()]
    for word, factors in lexicon.headings(lexicon.load("numbers")["factors"]).items()
}
_NEAREST_CLAIMS = 10
_MOST_FACTS = 200
_MOST_MOMENTS = 5
_MOST_TOTALS = 60


@dataclass(slots=True, eq=False)
class Part:
    """One ingredient of a step: an operation, an operand, or how two operands are related."""

    clues: list[tuple[str, float]]
    odds: float


@dataclass(slots=True, eq=False)
class Operand(Part):
    value: Value
    fact: Fact | None = None
    claims: tuple[Claim, ...] = ()
    """Where the reply states it, or the values that it comes from. These must be right for it to be."""
    is_derived: bool = False
    """No source has it as it stands: it is a total, a count or a span."""


class Operands:
    def __init__(self, claim: Claim, holdings: Holdings, ranking: Ranking) -> None:
        self._claim, self._holdings, self._table, self._ranking = claim, holdings, holdings.table, ranking
        self._families: dict[str, list[Operand]] = {}
        self.weights = lexicon.load("steps")["any"]

    @property
    def has_records(self) -> bool:
        return self._table.has_records

    @property
    def plenty(self) -> float:
        return math.log1p(len(self._holdings.of(Quantity.family)))

    def odds_of(self, clues: Iterable[tuple[str, float]]) -> float:
        weights = self.weights
        return math.exp(sum([weights[name] * amount for name, amount in clues if name in weights]))

    def _operand(
        self,
        value: Value,
        clues: Iterable[tuple[str, float]],
        fact: Fact | None = None,
        claims: tuple[Claim, ...] = (),
        *,
        is_derived: bool = False,
    ) -> Operand:
        found = [(name, float(amount)) for name, amount in clues if amount]
        return Operand(found, self.odds_of(found), value, fact, claims, is_derived)

    def of(self, family: str) -> list[Operand]:
        """The likeliest first. A value that the reply states counts once, as stated."""
        if family not in self._families:
            stated = list(self._stated(family))
            told = {fact.field for operand in stated for fact in operand.claims[0].holders[:8]}
            facts = [fact for fact in self._holdings.of(family)[-_MOST_FACTS:] if fact.field not in told]
            found = [*stated, *self._held(facts), *self._asked(family)]
            self._families[family] = sorted(found, key=attrgetter("odds"), reverse=True)
        return self._families[family]

    @cached_property
    def amounts(self) -> list[Operand]:
        found = [*self.of(Quantity.family), *self._totals(), *self._spans()]
        return sorted(found, key=attrgetter("odds"), reverse=True)

    def _stated(self, family: str) -> Iterator[Operand]:
        claim, around = self._claim, self._ranking.surroundings
        others = [
            other
            for other in claim.reply[max(claim.index - 40, 0) : claim.index + 40]
            if _as_an_operand(other.value).family == family and other.start != claim.start
        ]
        for side, group in (
            ("before", [other for other in reversed(others) if other.start < claim.start]),
            ("after", [other for other in others if other.start > claim.start]),
        ):
            for distance, other in enumerate(group[:_NEAREST_CLAIMS]):
                clues = (
                    (f"stated_{side}", 1),
                    (f"stated_in_{around.place_of(other)}", 1),
                    ("stated_further_off", min(distance, 6) / 3),
                    ("stated_as_worked_out", not other.holders),
                    ("stated_in_like_words", not other.labels.isdisjoint(claim.labels)),
                    ("stated_under_its_words", any(fact.labels & claim.labels for fact in other.holders[:4])),
                )
                fact = other.holders[-1] if other.holders else None
                yield self._operand(_as_an_operand(_as_meant(other)), clues, fact, (other,))

    def _held(self, facts: list[Fact]) -> Iterator[Operand]:
        scores = {fact: self._ranking.points(fact) for fact in self._ranking.shortlist(facts)}
        best_key = max((key for key, _ in scores.values()), default=0)
        best_record = max((record for _, record in scores.values()), default=0)
        for fact in sorted(scores, key=lambda fact: -sum(scores[fact]))[:12]:
            key, record = scores[fact]
            clues = (
                ("unstated", 1),
                ("unstated_text", fact.is_prose),
                ("unstated_length", fact.key.type == "length"),
                ("key_behind", min(best_key - key, 8) / 4),
                ("record_behind", min(best_record - record, 8) / 4),
                ("key_said", not fact.labels.isdisjoint(self._claim.context | self._claim.reading.asked)),
                ("key_said_near", not fact.labels.isdisjoint(self._claim.labels)),
                ("record_stated", fact.record in self._holdings.told_of),
                ("few_facts", len(facts) < 8),
            )
            yield self._operand(fact.value, clues, fact)

    def _asked(self, family: str) -> Iterator[Operand]:
        table = self._table
        said = [fact for fact in table.echoes[family] if fact.is_prose]
        for fact in said[-5:]:
            yield self._operand(fact.value, (("asked", 1), ("asked_last", fact.record is table.said[-1][0])))

    def constants(self) -> Iterator[Operand]:
        """What a word can stand for: 12 for "a year", 2 for "both"."""
        claim = self._claim
        near = words_with_headers(claim, claim.sentence)
        for words, name in ((near, "constant"), (claim.reading.asked - near, "constant_asked")):
            for factor in sorted({factor for word in words & _FACTORS.keys() for factor in _FACTORS[word]}):
                yield self._operand(Quantity(factor, 1, COUNT), ((name, 1),))

    def _totals(self) -> Iterator[Operand]:
        claim, holdings = self._claim, self._holdings
        totals = [total for total in holdings.totals[-_MOST_TOTALS:] if total.value.number]
        totals += holdings.tallies[-_MOST_TOTALS:] if claim.value.kind == "number" else ()
        scores = [max(self._ranking.of_record(fact.record) for fact in total.facts[:3]) for total in totals]
        said, best, found = claim.context | claim.reading.asked, max(scores, default=0), []
        for total, score in zip(totals, scores, strict=True):
            what = "tally" if total.name == "tally" else "total"
            clues = (
                (total.name, 1),
                (f"{what}_said_near", not total.labels.isdisjoint(claim.labels)),
                (f"{what}_said", not total.labels.isdisjoint(said)),
                ("total_of_stated", all(fact in holdings.told for fact in total.facts[:3])),
                ("total_of_an_id", total.facts[0].key.type in ("id", "rating", "percentage")),
                ("total_of_its_kind", total.value.kind == claim.value.kind),
                ("total_of_few", len(total.facts) < 4),
                ("total_behind", min(best - score, 8) / 4),
            )
            found.append(self._operand(total.value, clues, is_derived=True))
        yield from sorted(found, key=attrgetter("odds"), reverse=True)[:8]

    def _spans(self) -> Iterator[Operand]:
        """The time between two moments."""
        kind = self._claim.value.kind
        found = []
        for family in (
            (Date.family, Clock.family)
            if kind in ("duration", "number")
            else (Date.family,) * (kind == "money")
        ):
            for a, b in combinations(self.of(family)[:_MOST_MOMENTS], 2):
                related = (("span", 1), (f"span_for_{kind}", 1), (f"span_{relation(a, b)}", 1))
                shared = [(name, amount / 2) for name, amount in (*a.clues, *b.clues)]
                found += [
                    self._operand(
                        span, (*related, *shared, (name, 1)), None, a.claims + b.claims, is_derived=True
                    )
                    for name, span in _between(a.value, b.value)
                ]
        yield from sorted(found, key=attrgetter("odds"), reverse=True)[: 10 if kind == "duration" else 3]


def _as_meant(claim: Claim) -> Value:
    """A bare number has the dimension of the facts that hold it, so "rated 4" is no term of a price."""
    kinds = {fact.value.kind for fact in claim.holders[:8]}
    is_of_one_kind = claim.value.kind == "number" and len(kinds) == 1 and kinds.isdisjoint(("number", COUNT))
    return claim.holders[-1].value if is_of_one_kind else claim.value


def _as_an_operand(value: Value) -> Value:
    """Of opening hours, it is the closing time that others are counted from."""
    minutes = (value.closes or value.opens) if isinstance(value, Hours) else None
    return Clock(frozenset(minutes)) if minutes else value


def relation(a: Operand, b: Operand) -> str:
    if a.fact and b.fact and not (a.fact.is_prose or b.fact.is_prose):
        if a.fact.record is b.fact.record:
            return "one_object" if a.fact.key.path[:-1] == b.fact.key.path[:-1] else "one_record"
        if a.fact.key.written == b.fact.key.written:
            return "one_key"
        if a.fact.record.peers and a.fact.record.peers is b.fact.record.peers:
            return "crosswise"
    if a.claims and b.claims and a.claims[0].sentence == b.claims[0].sentence:
        return "one_sentence"
    return "unrelated"


def _between(a: Value, b: Value) -> Iterator[tuple[str, Quantity]]:
    if isinstance(a, Date) and isinstance(b, Date) and (days := a.days_from(b)):
        yield "span_of_days", Quantity(days, 1, "duration", "day")
        yield "span_with_both_ends", Quantity(days + 1, 1, "duration", "day")
    elif isinstance(a, Clock) and isinstance(b, Clock) and (minutes := a.minutes_from(b)):
        yield "span_of_minutes", Quantity(minutes, 1, "duration", "min")
        yield "span_overnight", Quantity(DAY - minutes, 1, "duration", "min")
