"""Amounts that follow from the facts: totals, differences, the time between two moments."""

import re
from collections.abc import Iterator
from itertools import combinations

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.numbers import PLAIN, WRITTEN, Known, Numbers
from factbound.guard.check.kinds.dates import dates_in
from factbound.guard.check.kinds.times import times_in
from factbound.guard.check.kinds.tolerance import tolerated
from factbound.guard.check.text.amounts import Amount
from factbound.guard.check.text.calendar import DAY
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import clause_after, clause_before

_CUES = {name: lexicon.word_set(listing) for name, listing in lexicon.load("wording")["arithmetic"].items()}
_MAX_TERMS = 10
"""With more terms than this, some sum or other would equal almost anything."""


def is_worked_out(reply: Reply, evidence: Evidence, amount: Amount, hedge: str | None) -> bool:
    """The words around the amount must say which operation it is; a time span needs no such word."""
    low, high = tolerated(amount, None if hedge in ("under", "over") else hedge, amount.size)
    clause = f"{clause_before(reply, amount.start)} {clause_after(reply, amount.end)}"
    if header := reply.column_header(amount.start):
        clause += " " + reply.before(amount.start) + reply.lower[slice(*header)]
    words = set(re.findall(r"[a-z]+|[=×]", clause))
    operations = {name for name, cues in _CUES.items() if not cues.isdisjoint(words)}
    if re.search(r"\d ?[x×]|[x×] ?\d|\(\d\)|qty|quantity", reply.before(amount.start)):
        operations.add("product")
    return any(
        low - 1e-6 <= value <= high + 1e-6 for value in _results(evidence, amount.dimension, operations)
    )


def _results(evidence: Evidence, dimension: str | None, operations: set[str]) -> Iterator[float]:
    numbers = evidence.everything.index(Numbers)
    if dimension == "duration":
        yield from evidence.everything.index(_time_spans)
    if dimension == "percentage" and "difference" in operations:
        prices = [known.value for known in numbers.listed.get("money", ())[:_MAX_TERMS] if known.value]
        yield from (100 * abs(a - b) / max(a, b) for a, b in combinations(prices, 2))
    listed = numbers.listed.get(dimension or WRITTEN, [])
    if not operations or (evidence.text_only and len(listed) > _MAX_TERMS):
        return
    given = evidence.user.index(Numbers).listed
    terms = listed[:_MAX_TERMS] + given.get(dimension or PLAIN, [])[:3]
    pairs = list(combinations([known.value for known in terms], 2))
    if "difference" in operations:
        yield from (abs(a - b) for a, b in pairs)
    if "sum" in operations:
        yield from (a + b for a, b in pairs)
        yield from _column_sums(listed[:1000])
    if dimension == "money":
        yield from _scaled(evidence, terms, numbers, operations)


def _scaled(
    evidence: Evidence, terms: list[Known], numbers: Numbers, operations: set[str]
) -> Iterator[float]:
    """Prices multiplied or divided by a count, or with a percentage taken off or added."""
    written = numbers.listed.get(WRITTEN, [])[:100] + evidence.user.index(Numbers).listed.get(WRITTEN, [])[:3]
    counts = {
        known.value
        for known in written
        if known.field.key.type in ("count", "duration", None) and known.value % 1 == 0
    }
    counts |= {span / 86400 for span in evidence.everything.index(_time_spans) if span % 86400 == 0}
    counts = {count for count in counts if 1 < count < 100}
    rates = [known.value / 100 for known in numbers.listed.get("percentage", ())[:3]]
    for price in (known.value for known in terms):
        if operations & {"sum", "product"}:
            yield from (price * count for count in counts)
        if "quotient" in operations:
            yield from (price / count for count in counts)
        if operations & {"sum", "difference"}:
            yield from (price * factor for rate in rates for factor in (rate, 1 - rate, 1 + rate))


def _column_sums(listed: list[Known]) -> Iterator[float]:
    """The total of each field over a list of records, plain and weighted by each record's quantity."""
    columns: dict[tuple[object, bool], list[Known]] = {}
    for known in listed:
        columns.setdefault((known.field.key, known.field.shown.startswith("-")), []).append(known)
    for column in columns.values():
        yield sum(known.value for known in column)
        yield sum(known.value * _quantity(known.field) for known in column)
    yield sum(known.value for known in listed)


def _quantity(field: Field) -> float:
    quantity = field.holder.get("quantity", field.holder.get("qty"))
    return quantity if isinstance(quantity, int) and abs(quantity) < 10**9 else 1


def _time_spans(fields: list[Field]) -> list[float]:
    """The seconds between any two of the first few dates, and of the first few times."""
    structured = [field for field in fields if not field.is_prose]
    days = [day for day, _ in dates_in(structured).whole[:_MAX_TERMS]]
    minutes = list(times_in([field for field in structured if field.key.type != "hours"]).holders)[
        :_MAX_TERMS
    ]
    return [abs((a - b).total_seconds()) for a, b in combinations(days, 2)] + [
        60 * span for a, b in combinations(minutes, 2) for span in (abs(b - a), (b - a) % DAY)
    ]
