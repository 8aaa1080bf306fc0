"""Amounts that follow from the facts: totals, differences, the time between two moments."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import combinations, permutations
from operator import attrgetter

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.facts.keys import ROLE_OF, role_words
from factbound.guard.exact.facts.numbers import PLAIN, WRITTEN, Known, Numbers
from factbound.guard.exact.kinds.quantities.chance import is_no_coincidence, one_step
from factbound.guard.exact.kinds.quantities.periods import for_another_period, for_the_lengths
from factbound.guard.exact.kinds.quantities.spans import spans_among, spans_from_user
from factbound.guard.exact.kinds.quantities.sums import bills, column_sums, object_sums, quantity
from factbound.guard.exact.kinds.quantities.tolerance import BOUNDS, tolerated
from factbound.guard.exact.text.amounts import UNITS, Amount, all_amounts
from factbound.guard.exact.text.reply import NAME, Reply
from factbound.guard.exact.text.wording import clause_around, is_asserted, opens_by_agreeing

_CUES = {name: lexicon.word_set(listing) for name, listing in lexicon.load("wording")["arithmetic"].items()}
_CUE = re.compile(r"[a-z]+|=")
_NO_CUE = re.compile(rf"\bup to\b|and a half|half(?: an?)?[ -]{lexicon.any_of(UNITS)}\b")
_MAX_TERMS = 10
"""With more terms than this, some sum or other would equal almost anything."""
_IN_VIEW = 3
"""How many amounts on either side of one may be its working."""
_JOINING = re.compile(r"\b(?:and|plus|with|including)\b")
_MARGIN = re.compile(r" (?:over|under|above|below|away from|[a-z]+er than|less|more)\b")
_SHORTFALL = re.compile(r"(?: [a-z]+)? (?:short|too (?:many|few|much)|to (?:spare|go(?=[.,!])))\b")
_PER_UNIT = re.compile(r" an? [a-z]")
_WORKS_OUT = re.compile(r"\b(?:works? out|comes? (?:out )?to|that's|over|across|equivalent)\b")
_THEREFORE = re.compile(r", so (?:that's |it's |you'd pay |you'll pay )?$|\b(?:that makes|they come to) $")
_PARTS = frozenset(("tax", "fee", "shipping", "discount", "deposit", "deductible"))
_BY_THE_PIECE = frozenset(("money", "weight", "volume", "calories", "area", "data", "energy"))
_START = attrgetter("start")
_SECONDS_A_DAY = 86400


class Arithmetic:
    def __init__(self, reply: Reply, evidence: Evidence, amounts: list[Amount]) -> None:
        self._reply, self._evidence, self._amounts = reply, evidence, amounts
        self._column_sums: dict[str, list[float]] = {}

    def explains(self, amount: Amount, hedge: str | None, *, is_labelled: bool = False) -> bool:
        """The words must name the operation or state what goes into it, except for time spans and multiples.

        An amount labelled as a field, such as "the total", has to be that field unless the words say why not.
        """
        dimension, operations = amount.dimension or WRITTEN, self._operations(amount)
        if is_labelled and "adjustment" not in operations:
            operations = set()
        working = self._working(amount)
        terms = self._terms(dimension, amount)
        terms += [value for value in working if value not in terms]
        if not (is_labelled and is_asserted(self._reply, amount.start)) and self._is_too_exact(amount, terms):
            return True
        results = list(self._combined(dimension, terms, operations))
        if not is_labelled and dimension not in (WRITTEN, "rating") and not self._is_given_as_a_value(amount):
            results += (result for a, b in combinations(working, 2) for result in (a + b, abs(a - b)))
        if "doubling" in operations and dimension != WRITTEN:
            results += (term * factor for term in terms for factor in (2, 0.5))
        if dimension == "money" and len(working) > 1 and self._may_be_a_bill(amount, operations, is_labelled):
            results += bills(working, self._counts(amount, set()))
        if dimension in _BY_THE_PIECE:
            if operations or not self._is_held(amount):
                results += self._scaled(amount, terms, working, operations)
        elif dimension == "percentage":
            results += self._shares(amount)
            results += (100 - share for share in working)
        elif dimension == "duration" and not is_labelled:
            results += self._evidence.everything.index(spans_among)
            results += spans_from_user(self._evidence)
        low, high = tolerated(amount, None if hedge in BOUNDS else hedge, amount.size)
        return any(low - 1e-6 <= result <= high + 1e-6 for result in results)

    def _is_too_exact(self, amount: Amount, terms: list[float]) -> bool:
        """No word needs to name the operation when the amount has too many digits to fit by chance."""
        if amount.upper is not None or self._evidence.text_only:
            return False
        if amount.dimension == "rating" or self._is_held(amount):
            return False
        stated = self._neighbours(amount)
        factors = {
            other.number for other in stated if other.dimension != amount.dimension or not other.dimension
        }
        results = [*one_step(terms, factors), *object_sums(self._listed(amount.dimension or WRITTEN)[:FEW])]
        return is_no_coincidence(amount, results)

    def adds_up(self, amount: Amount, rightful: Field | None) -> bool:
        """Whether the amount is exactly two fields of one object together, such as preparing and cooking.

        Where the words name a field, it must be one of the two, and the sentence must join something to it.
        """
        if amount.dimension not in ("money", "duration") or amount.upper is not None:
            return False
        sentence = self._reply.sentence(amount.start)
        if rightful and ("total" in rightful.key.roles or not _JOINING.search(self._reply.lower, *sentence)):
            return False
        return any(
            math.isclose(a.value + b.value, amount.number * amount.size)
            for numbers in self._evidence.about(amount.start, amount.end, Numbers)
            for a, b in combinations(numbers.listed.get(amount.dimension, [])[:_MAX_TERMS], 2)
            if a.field.holder is b.field.holder and a.field.key is not b.field.key and a.value and b.value
            if rightful in (None, a.field, b.field)
        )

    def is_compared(self, amount: Amount, rivals: list[Known]) -> bool:
        """The reply gives a true value close by, so this one is set against it and does not replace it."""
        values = {other.number * other.size for other in self._neighbours(amount)}
        in_passing = self._reply.previous_word(amount.start) in ("at", "of") and not opens_by_agreeing(
            self._reply
        )
        if is_asserted(self._reply, amount.start) and not in_passing:
            return False
        return any(rival.value in values for rival in rivals)

    def _is_given_as_a_value(self, amount: Amount) -> bool:
        """In a list of prices, one is often the sum of two others by chance."""
        reply, start = self._reply, amount.start
        return (
            NAME in reply.read[reply.sentence(start)[0] : start]
            or reply.column_header(start) is not None
            or self._is_held(amount)
        )

    def _may_be_a_bill(self, amount: Amount, operations: set[str], is_labelled: bool) -> bool:
        """A label before the amount often belongs to the last part: "and a $30 fee make $240"."""
        if "sum" in operations:
            return True
        if is_labelled:
            has_total = any("total" in known.field.key.roles for known in self._listed("money")[:_MAX_TERMS])
            return not has_total and not is_asserted(self._reply, amount.start)
        return not self._is_given_as_a_value(amount)

    def _operations(self, amount: Amount) -> set[str]:
        reply = self._reply
        clause = f"{clause_around(reply, amount.start, amount.end)} {reply.lower[amount.start : amount.end]}"
        if header := reply.column_header(amount.start):
            clause += f" {reply.before(amount.start)} {reply.lower[slice(*header)]}"
        words = set(_CUE.findall(_NO_CUE.sub("", clause)))
        operations = {name for name, cues in _CUES.items() if not cues.isdisjoint(words)}
        if reply.lower.endswith(" by ", 0, amount.start) or _MARGIN.match(reply.lower, amount.end):
            operations.add("difference")
        if reply.preceded_by(_THEREFORE, amount.start):
            operations |= {"sum", "difference", "adjustment"}
        if _PER_UNIT.match(reply.lower, amount.end) and _WORKS_OUT.search(clause):
            operations.add("quotient")
        if _SHORTFALL.match(reply.lower, amount.end):
            operations |= {"difference", "adjustment"}
        return operations

    def _is_held(self, amount: Amount) -> bool:
        return _holds(self._evidence.everything.index(Numbers), amount)

    def _listed(self, dimension: str) -> list[Known]:
        return self._evidence.everything.index(Numbers).listed.get(dimension, [])

    def _terms(self, dimension: str, amount: Amount) -> list[float]:
        """The first few values in the facts, and those that the user gave, other than this very amount."""
        given = [known for known in self._given(dimension) if known.value != amount.number * amount.size]
        held = self._listed(dimension)[:_MAX_TERMS] + given
        return [known.value for known in held if known.value]

    def _given(self, dimension: str) -> list[Known]:
        said = self._evidence.user.index(Numbers).listed
        given = [] if dimension == WRITTEN else said.get(dimension, [])
        if dimension in (WRITTEN, "money"):
            given = given + said.get(PLAIN, [])
        return given[:3]

    def _neighbours(self, amount: Amount) -> list[Amount]:
        index = bisect_left(self._amounts, amount.start, key=_START)
        nearby = self._amounts[max(index - _IN_VIEW, 0) : index + _IN_VIEW + 1]
        return [other for other in nearby if other is not amount and other.number > 0]

    def _working(self, amount: Amount) -> list[float]:
        """The amounts of the same dimension nearby that were checked before it, or that the inputs hold."""
        held = [group.index(Numbers) for group in (self._evidence.everything, self._evidence.user)]
        return [
            other.number * other.size
            for other in self._neighbours(amount)
            if other.dimension == amount.dimension
            and (other.start < amount.start or any(_holds(numbers, other) for numbers in held))
        ]

    def _combined(self, dimension: str, terms: list[float], operations: set[str]) -> Iterator[float]:
        if self._evidence.text_only and len(self._listed(dimension)) > _MAX_TERMS:
            return
        if "difference" in operations:
            yield from (abs(a - b) for a, b in combinations(terms, 2))
            if dimension == "percentage":
                held = self._listed("money")[:_MAX_TERMS]
                prices = [
                    known.value for known in held if known.value and known.field.key.roles.isdisjoint(_PARTS)
                ]
                yield from (100 * abs(a - b) / max(a, b) for a, b in combinations(prices, 2))
        if "sum" in operations:
            yield from (a + b for a, b in combinations(terms, 2))
            if dimension not in self._column_sums:
                self._column_sums[dimension] = list(column_sums(self._listed(dimension)))[: 4 * _MAX_TERMS]
            yield from self._column_sums[dimension]

    def _scaled(
        self, amount: Amount, prices: list[float], working: list[float], operations: set[str]
    ) -> Iterator[float]:
        """Prices or portions multiplied or divided by a count, or with a percentage taken off or added."""
        dimension, counts = amount.dimension or PLAIN, self._counts(amount, operations)
        rates = [known.value / 100 for known in self._listed("percentage")[:3]]
        shares = [other.number / 100 for other in self._neighbours(amount) if other.dimension == "percentage"]
        yield from (stated * share for stated in working for share in shares)
        yield from (given.value * rate for given in self._given(dimension) for rate in rates)
        for price in prices:
            yield from (price * count for count in counts)
            if "quotient" in operations:
                yield from (price / count for count in counts)
            if operations & {"sum", "difference"}:
                yield from (price * factor for rate in rates for factor in (rate, 1 - rate, 1 + rate))
        scope = self._evidence.about(amount.start, amount.end, Numbers)
        own = [known for numbers in scope for known in numbers.listed.get(dimension, ())[:_MAX_TERMS]]
        yield from (known.value * quantity(known.field) for known in own if quantity(known.field) > 1)
        yield from for_another_period(self._reply, amount, own)
        yield from for_the_lengths(own, self._given("duration"))

    def _shares(self, amount: Amount) -> Iterator[float]:
        """One amount as a percentage of another, or the change between them: "18 GB of 25 GB, or 72%"."""
        stated = [other for other in self._neighbours(amount) if other.dimension != "percentage"]
        pairs = [(a.number, b.number) for a, b in combinations(stated, 2) if a.unit == b.unit]
        pairs += [(other.number, other.upper) for other in stated if other.upper]
        for small, large in map(sorted, pairs):
            yield from (100 * small / large, 100 * (large - small) / large, 100 * (large - small) / small)
        if not self._listed("percentage"):
            yield from self._parts_of_a_bill(amount, {other.number for other in stated})

    def _parts_of_a_bill(self, amount: Amount, stated: set[float]) -> Iterator[float]:
        """A tax or a fee that the reply names or states, as a percentage of a larger sum."""
        named = {
            ROLE_OF.get(word) for word in role_words(clause_around(self._reply, amount.start, amount.end))
        }
        held = self._listed("money")[:_MAX_TERMS]
        for part, whole in permutations(held, 2):
            roles = part.field.key.roles & _PARTS
            if roles and part.value < whole.value and (roles & named or part.value in stated):
                yield 100 * part.value / whole.value

    def _counts(self, amount: Amount, operations: set[str]) -> set[float]:
        """The counts in the sentence and, for a total or a share, those in the facts and the query."""
        sentence = f"{self._reply.before(amount.start)} {self._reply.after(amount.end)}"
        counts = {
            other.number
            for other in all_amounts(sentence)
            if other.dimension not in ("money", amount.dimension)
        }
        if "year" in sentence or "annual" in sentence:
            counts.add(12)
        if operations - {"difference"}:
            held = self._listed(WRITTEN)[: 3 * _MAX_TERMS]
            counts |= {
                known.value
                for known in held
                if known.field.key.type in ("count", "duration") or known.field.key.is_plural_noun
            }
            counts |= {
                known.value for known in self._evidence.user.index(Numbers).listed.get(WRITTEN, ())[:3]
            }
            counts |= {span / _SECONDS_A_DAY for span in self._evidence.everything.index(spans_among)}
        return {count for count in counts if 1 < count < 100 and count % 1 == 0}


def _holds(numbers: Numbers, amount: Amount) -> bool:
    value = amount.number * amount.size
    return bool(
        numbers.between(WRITTEN, amount.number, amount.number)
        or numbers.between(amount.dimension or PLAIN, value, value)
    )
