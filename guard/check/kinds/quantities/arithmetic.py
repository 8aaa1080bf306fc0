"""Amounts that follow from the facts: totals, differences, the time between two moments."""

import re
from collections.abc import Iterator
from itertools import combinations

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.numbers import PLAIN, WRITTEN, Known, Numbers
from factbound.guard.check.kinds.dates import dates_in
from factbound.guard.check.kinds.quantities.tolerance import BOUNDS, tolerated
from factbound.guard.check.kinds.times import times_in
from factbound.guard.check.text.amounts import CURRENCIES, Amount, all_amounts
from factbound.guard.check.text.calendar import DAY
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import clause_around

_CUES = {name: lexicon.word_set(listing) for name, listing in lexicon.load("wording")["arithmetic"].items()}
_CUE = re.compile(r"[a-z]+|=")
_MAX_TERMS = 10
"""With more terms than this, some sum or other would equal almost anything."""
_SECONDS_A_DAY = 86400


class Arithmetic:
    def __init__(self, reply: Reply, evidence: Evidence) -> None:
        self._reply, self._evidence = reply, evidence
        self._column_sums: dict[str, list[float]] = {}

    def explains(self, amount: Amount, hedge: str | None, *, is_labelled: bool = False) -> bool:
        """The words around the amount must name the operation, except for time spans and multiples.

        An amount labelled as a field, such as "the total", has to be that field unless the words say why not.
        """
        reply, dimension = self._reply, amount.dimension or WRITTEN
        clause = clause_around(reply, amount.start, amount.end)
        if header := reply.column_header(amount.start):
            clause += f" {reply.before(amount.start)} {reply.lower[slice(*header)]}"
        words = set(_CUE.findall(clause))
        operations = {name for name, cues in _CUES.items() if not cues.isdisjoint(words)}
        if is_labelled and "adjustment" not in operations:
            operations = set()
        results = list(self._combined(dimension, operations))
        if dimension == "money":
            results += self._scaled(amount, operations)
        elif dimension == "percentage":
            results += self._shares(amount)
        elif dimension == "duration" and not is_labelled:
            results += self._evidence.everything.index(_time_spans)
        low, high = tolerated(amount, None if hedge in BOUNDS else hedge, amount.size)
        return any(low - 1e-6 <= result <= high + 1e-6 for result in results)

    def _listed(self, dimension: str) -> list[Known]:
        return self._evidence.everything.index(Numbers).listed.get(dimension, [])

    def _terms(self, dimension: str) -> list[float]:
        """The first few values in the facts, and those that the user gave."""
        given = self._evidence.user.index(Numbers).listed.get(
            PLAIN if dimension == WRITTEN else dimension, []
        )
        return [known.value for known in self._listed(dimension)[:_MAX_TERMS] + given[:3] if known.value]

    def _combined(self, dimension: str, operations: set[str]) -> Iterator[float]:
        if self._evidence.text_only and len(self._listed(dimension)) > _MAX_TERMS:
            return
        if "difference" in operations:
            yield from (abs(a - b) for a, b in combinations(self._terms(dimension), 2))
            if dimension == "percentage":
                yield from (100 * abs(a - b) / max(a, b) for a, b in combinations(self._terms("money"), 2))
        if "sum" in operations:
            yield from (a + b for a, b in combinations(self._terms(dimension), 2))
            if dimension not in self._column_sums:
                self._column_sums[dimension] = list(_column_sums(self._listed(dimension)))[: 4 * _MAX_TERMS]
            yield from self._column_sums[dimension]

    def _scaled(self, amount: Amount, operations: set[str]) -> Iterator[float]:
        """Prices multiplied or divided by a count, or with a percentage taken off or added."""
        counts = self._counts(amount, operations)
        rates = [known.value / 100 for known in self._listed("percentage")[:3]]
        if "month" in self._reply.after(amount.end)[:12]:
            prices = self._listed("money")[:_MAX_TERMS]
            yield from (known.value / 12 for known in prices if "yearly" in known.field.key.roles)
        for price in self._terms("money"):
            yield from (price * count for count in counts)
            if "quotient" in operations:
                yield from (price / count for count in counts)
            if operations & {"sum", "difference"}:
                yield from (price * factor for rate in rates for factor in (rate, 1 - rate, 1 + rate))
        scope = self._evidence.about(amount.start, amount.end, Numbers)
        for known in (known for numbers in scope for known in numbers.listed.get("money", ())[:_MAX_TERMS]):
            if _quantity(known.field) > 1:
                yield known.value * _quantity(known.field)

    def _shares(self, amount: Amount) -> Iterator[float]:
        """One amount in the sentence as a percentage of another: "18 GB of your 25 GB, or 72%"."""
        stated = [other for other in all_amounts(self._reply.before(amount.start)) if other.number]
        for a, b in combinations(stated[:_MAX_TERMS], 2):
            if a.unit == b.unit:
                yield 100 * min(a.number, b.number) / max(a.number, b.number)

    def _counts(self, amount: Amount, operations: set[str]) -> set[float]:
        """The counts in the sentence and, for a total or a share, those in the facts and the query."""
        sentence = f"{self._reply.before(amount.start)} {self._reply.after(amount.end)}"
        counts = {other.number for other in all_amounts(sentence) if other.unit not in CURRENCIES}
        if "year" in sentence or "annual" in sentence:
            counts.add(12)
        if operations - {"difference"}:
            held = self._listed(WRITTEN)[: 3 * _MAX_TERMS]
            counts |= {known.value for known in held if known.field.key.type in ("count", "duration")}
            counts |= {
                known.value for known in self._evidence.user.index(Numbers).listed.get(WRITTEN, ())[:3]
            }
            counts |= {span / _SECONDS_A_DAY for span in self._evidence.everything.index(_time_spans)}
        return {count for count in counts if 1 < count < 100 and count % 1 == 0}


def _column_sums(listed: list[Known]) -> Iterator[float]:
    """The total of each field over a list, plain and weighted by quantity. Debits and credits count apart."""
    yield sum(known.value for known in listed)
    columns: dict[tuple[object, bool], list[Known]] = {}
    for known in listed:
        columns.setdefault((known.field.key, known.field.as_text.startswith("-")), []).append(known)
    for column in columns.values():
        if len(column) > 1:
            yield sum(known.value for known in column)
            yield sum(known.value * _quantity(known.field) for known in column)


def _quantity(field: Field) -> int:
    quantity = field.holder.get("quantity", field.holder.get("qty"))
    return quantity if isinstance(quantity, int) and 0 < quantity < 10**9 else 1


def _time_spans(fields: list[Field]) -> list[float]:
    """The seconds between any two of the first few dates, and of the first few times."""
    structured = [
        field for field in fields if field.text and not field.is_prose and field.key.type != "hours"
    ]
    days = [day for day, _ in dates_in(structured).whole[:_MAX_TERMS]]
    minutes = list(times_in(structured).holders)[:_MAX_TERMS]
    spans = [abs((a - b).total_seconds()) for a, b in combinations(days, 2)]
    return spans + [60 * span for a, b in combinations(minutes, 2) for span in (abs(b - a), (b - a) % DAY)]
