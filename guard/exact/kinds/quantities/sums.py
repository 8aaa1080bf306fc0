"""Sums of more than two amounts."""

from collections.abc import Iterator

from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.facts.numbers import Known


def bills(stated: list[float], counts: set[float]) -> Iterator[float]:
    """All the stated amounts together, one of them perhaps several times: two nights and a fee."""
    total = sum(stated)
    yield total
    yield from (total + price * (count - 1) for price in stated for count in counts)


def column_sums(listed: list[Known]) -> Iterator[float]:
    """The total of each field over a list, plain and weighted by quantity. Debits and credits count apart."""
    yield sum(known.value for known in listed)
    columns: dict[tuple[object, bool], list[Known]] = {}
    for known in listed:
        columns.setdefault((known.field.key, known.field.as_text.startswith("-")), []).append(known)
    for column in columns.values():
        if len(column) > 1:
            yield sum(known.value for known in column)
            yield sum(known.value * quantity(known.field) for known in column)


def object_sums(listed: list[Known]) -> list[float]:
    """The total of each object's amounts, such as all the deductions on a payslip."""
    totals: dict[int, float] = {}
    for known in listed:
        totals[id(known.field.holder)] = totals.get(id(known.field.holder), 0) + known.value
    return list(totals.values())


def quantity(field: Field) -> int:
    count = field.holder.get("quantity", field.holder.get("qty"))
    return count if isinstance(count, int) and 0 < count < 10**9 else 1
