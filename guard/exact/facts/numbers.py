"""The amounts that some fields hold, sorted so that any range of values is quick to find."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.facts.roles import Roles, roles_among
from factbound.guard.exact.text.amounts import CURRENCIES, NUMBER_WORDS, UNITS, all_amounts

PLAIN = "plain"
"""Stands for a dimension: numbers whose unit nothing shows, which may therefore be of any."""
WRITTEN = "written"
"""Stands for a dimension: every number as it is written, whatever its unit."""

_NOT_AMOUNTS = frozenset(("address", "phone", "link", "id", "coordinate"))
_OF_AN_ACCOUNT = frozenset(("available", "limit", "due"))
_USUAL_UNITS = {"distance": ("km", "mi", "m"), "duration": ("min", "h", "day", "sec")}
_DIMENSIONS = frozenset(dimension for dimension, _ in UNITS.values())
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,20})?")
_DIGIT = re.compile(r"\d")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d(?:[t ][\d:.+z-]+)?|\d\d?:\d+(?:-\d\d?:\d+)?")
_ISO_DURATION = re.compile(r"p(?=t?\d)(?:(\d{1,6})d)?(?:t(?:(\d{1,6})h)?(?:(\d{1,6})m)?(?:(\d{1,6})s)?)?")
_ISO_SIZES = (86400, 3600, 60, 1)
_INTERVALS = {"fortnightly": "2 weeks", "biweekly": "2 weeks", "quarterly": "3 months", "annual": "1 year"}
_PRICES = frozenset(("price", "cost", "fee", "fare", "rent", "charge", "pay", "earning", "deduction"))
_PERIODS = (("weekly",), ("monthly",), ("annual",), ("yearly",))
_VALUE = attrgetter("value")
_ROUNDING_ERROR = 1e-9


@dataclass(slots=True)
class Known:
    value: float
    """In the dimension's base unit."""
    field: Field
    unit: str = ""

    @property
    def shown(self) -> str:
        if self.unit and len(self.field.text) > 30:
            return f"{self.value / UNITS[self.unit][1]:g} {self.unit}"
        has_unit = self.field.text and not _NUMBER.fullmatch(self.field.text)
        return self.field.shown if has_unit else f"{self.field.shown} {self.unit}".strip()


class Numbers:
    def __init__(self, fields: list[Field]) -> None:
        self.listed: dict[str, list[Known]] = {}
        """By dimension, in the order of the fields."""
        self._sorted: dict[str, list[Known]] = {}
        self._roles: dict[str, Roles] = {}
        for field in fields:
            if _may_hold_amounts(field):
                for dimension, known in _amounts(field):
                    self.listed.setdefault(dimension, []).append(known)

    def between(self, dimension: str, low: float, high: float) -> list[Known]:
        """The first few known values in a range, ends included."""
        if dimension not in self.listed:
            return []
        if dimension not in self._sorted:
            self._sorted[dimension] = sorted(self.listed[dimension], key=_VALUE)
        ordered = self._sorted[dimension]
        first = bisect_left(ordered, low - _ROUNDING_ERROR * (abs(low) + 1), key=_VALUE)
        stop = bisect_right(ordered, high + _ROUNDING_ERROR * (high + 1), key=_VALUE)
        return ordered[first : min(first + FEW, stop)]

    def roles(self, dimension: str) -> Roles:
        if dimension not in self._roles:
            self._roles[dimension] = roles_among(known.field for known in self.listed.get(dimension, ()))
        return self._roles[dimension]


def _may_hold_amounts(field: Field) -> bool:
    if field.key.type in _NOT_AMOUNTS and not field.is_prose:
        return False
    if not field.text:
        return field.is_number
    if field.text in _INTERVALS or _DIGIT.search(field.text):
        return True
    return not NUMBER_WORDS.isdisjoint(field.text.replace("-", " ").split())


def _amounts(field: Field) -> Iterator[tuple[str, Known]]:
    text = field.text
    if not text:
        yield from _typed(field, field.value)
    elif _NUMBER.fullmatch(text):
        yield from _typed(field, float(text))
    elif text in _INTERVALS:
        yield from _in_text(field, _INTERVALS[text])
    elif match := _ISO_DURATION.fullmatch(text):
        seconds = sum(int(part or 0) * size for part, size in zip(match.groups(), _ISO_SIZES, strict=True))
        yield "duration", Known(seconds, field)
    else:
        yield from _in_text(field, text if field.is_prose else _DATE_OR_TIME.sub(" ", text))


def _in_text(field: Field, text: str) -> Iterator[tuple[str, Known]]:
    for amount in all_amounts(text):
        for number in (amount.number,) if amount.upper is None else (amount.number, amount.upper):
            if amount.dimension:
                yield WRITTEN, Known(number, field)
                yield amount.dimension, Known(number * amount.size, field, amount.unit)
            elif field.key.type == "name":
                yield WRITTEN, Known(number, field)
            else:
                yield from _typed(field, number)


def _typed(field: Field, number: float) -> Iterator[tuple[str, Known]]:
    """A bare number, with the unit that its key or a field beside it gives."""
    yield WRITTEN, Known(abs(number), field)
    dimension = field.key.type
    if dimension != "temperature":
        number = abs(number)  # a debit of -20 is "a $20 charge"
    if field.is_prose:
        yield PLAIN, Known(number, field)
    elif unit := field.key.unit or _unit_beside(field):
        dimension, size = UNITS[unit]
        yield dimension, Known(number * size, field, unit)
    elif dimension in _USUAL_UNITS:
        for usual in _USUAL_UNITS[dimension]:
            yield dimension, Known(number * UNITS[usual][1], field)
    elif dimension != "count":
        yield dimension if dimension in _DIMENSIONS else PLAIN, Known(number, field)
        if dimension in (None, "hours", "percentage") and 0 < number < 1:
            yield "percentage", Known(number * 100, field)
        if dimension is None and _may_be_a_price(field):
            yield "money", Known(number, field)


def _may_be_a_price(field: Field) -> bool:
    """As in {"monthly": 20} and {"cost": {"at_home": 20}}."""
    above = field.key.words[: -len(field.key.written)]
    return not _PRICES.isdisjoint(above) or field.key.written in _PERIODS


def _unit_beside(field: Field) -> str | None:
    """As in {"value": 5, "unit": "kg"} and {"price": 5, "currency": "EUR"}."""
    name = field.key.path[-1] if field.key.path else ""
    for beside in (
        f"{name}_unit",
        f"{name}Unit",
        "amount_unit",
        "unit",
        "units",
        "currency",
        "currency_code",
        "currencyCode",
    ):
        unit = field.holder.get(beside)
        if isinstance(unit, str) and (unit := unit.lower()) in UNITS:
            is_own = beside.startswith(name) or name in ("value", "amount", "quantity")
            may_be_money = isinstance(field.value, float) and not _OF_AN_ACCOUNT.isdisjoint(field.key.roles)
            fits_any = field.key.type is None and (unit not in CURRENCIES or may_be_money)
            if field.key.type == UNITS[unit][0] or is_own or fits_any:
                return unit
    return None
