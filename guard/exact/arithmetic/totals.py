"""What the records come to as a whole: totals, means and tallies."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import labels_of, words_of
from factbound.guard.exact.values.quantities import COUNT, Quantity

_MOST_FACTS = 1000


class Total(NamedTuple):
    name: str
    value: Quantity
    labels: frozenset[str]
    facts: list[Fact]


class Holdings:
    """The facts as one reply's arithmetic sees them, for values of one kind."""

    def __init__(self, table: Table, claims: Sequence[Claim], kind: str) -> None:
        self.table, self._kind = table, kind
        self.told = {fact for claim in claims[:200] for fact in claim.holders[:8]}
        """Those that the reply states."""
        self.told_of = {fact.record for fact in self.told}
        self._shapes = {fact.shape for fact in self.told}
        self._has_other_readings = kind != "money" or not all(fact.is_primary for fact in self.told)
        self._readings: dict[str, list[Fact]] = {}

    def of(self, family: str) -> list[Fact]:
        """One reading of each value. Of cents or dollars, it is the one that the reply bears out."""
        if family not in self._readings:
            readings: dict[object, Fact] = {}
            for fact in self.table.shelf(family)[-_MOST_FACTS:]:
                first = readings.setdefault((fact.field, fact.raw), fact)
                if first is not fact and first.shape not in self._shapes:
                    is_of_the_kind = first.value.kind != fact.value.kind == self._kind
                    is_better = fact.shape in self._shapes or (is_of_the_kind and self._has_other_readings)
                    readings[fact.field, fact.raw] = fact if is_better else first
            self._readings[family] = [fact for fact in readings.values() if fact.key.type != "name"]
        return self._readings[family]

    @cached_property
    def totals(self) -> list[Total]:
        """Of one field over a list or over like objects, of one object's fields, or of price times count."""
        columns: dict[tuple[str, object], list[Fact]] = defaultdict(list)
        for fact in self.of(Quantity.family):
            record, key, kind = fact.record, fact.key, fact.value.kind
            if fact.is_prose or key.type == "length":
                continue
            if record.index is not None:
                columns["list", (record.peers, key, kind)].append(fact)
            if len(key.path) > len(record.path) + (record.index is None):
                columns["object", (record, key.path[:-1], kind)].append(fact)
                columns["objects", (record, key.written, kind)].append(fact)
        return [
            total for (how, _), column in columns.items() if len(column) > 1 for total in _sums(how, column)
        ]

    @cached_property
    def tallies(self) -> list[Total]:
        """How many records of a list have one value in a field, as in "two are open"."""
        columns: dict[object, list[Fact]] = defaultdict(list)
        for fact in self.table.fields[-_MOST_FACTS:]:
            if fact.record.index is not None and (fact.value.is_quality or fact.value.family == "name"):
                columns[fact.record.peers, fact.key, fact.value.family].append(fact)
        return [
            Total(
                "tally", Quantity(count, 1, COUNT), column[0].labels | labels_of(words_of(str(raw))), column
            )
            for column in columns.values()
            for raw, count in Counter(fact.raw for fact in column).items()
            if count < len(column) and (count > 1 or column[0].value.is_quality)
        ]


def _sums(how: str, column: list[Fact]) -> Iterator[Total]:
    first = column[0]
    amounts = [fact.value for fact in column if isinstance(fact.value, Quantity)]
    numbers = list(map(amounts[0].in_own_unit, amounts))
    results = {f"total_of_{how}": sum(numbers)}
    if how == "list":
        results["mean"] = sum(numbers) / len(numbers)
        if all(counts := [_count_beside(fact) for fact in column]):
            results["total_of_products"] = sum(map(math.prod, zip(numbers, counts, strict=True)))
    for name, number in results.items():
        value = Quantity(number, 1, amounts[0].dimension, amounts[0].unit)
        yield Total(name, value, first.context if how == "object" else first.labels, column)


def _count_beside(fact: Fact) -> float:
    """How many of its record there are."""
    counts = (
        other.value.number
        for other in fact.record.facts[:20]
        if type(other.raw) is int and isinstance(other.value, Quantity)
        if other.value.kind in (COUNT, "number") and other.key is not fact.key
    )
    return next(counts, 0)
