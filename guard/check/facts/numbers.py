"""The amounts that some fields hold, sorted so that any range of values is quick to find."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.roles import Roles, roles_among
from factbound.guard.check.text.amounts import CURRENCIES, UNITS, all_amounts

PLAIN = "plain"
"""Stands for a dimension: numbers whose unit nothing shows, which may therefore be of any."""
WRITTEN = "written"
"""Stands for a dimension: every number as it is written, whatever its unit."""

_NOT_AMOUNTS = frozenset(("address", "phone", "link", "id", "coordinate"))
_USUAL_UNITS = {"distance": ("km", "mi", "m"), "duration": ("min", "h", "day", "sec")}
_DIMENSIONS = frozenset(dimension for dimension, _ in UNITS.values())
_NUMBER = re.compile(r"-?\d{1,15}(?:\.\d{1,20})?")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d\d?:\d")
_ISO_DURATION = re.compile(r"p(?:(\d{1,6})d)?(?:t(?:(\d{1,6})h)?(?:(\d{1,6})m)?(?:(\d{1,6})s)?)?")
_VALUE = attrgetter("value")
_MAX_MATCHES = 20


@dataclass(slots=True)
class Known:
    value: float
    """In the dimension's base unit."""
    field: Field
    unit: str = ""

    @property
    def shown(self) -> str:
        if self.field.is_prose:
            return f"{self.value / UNITS.get(self.unit, ('', 1))[1]:g} {self.unit}".strip()
        has_unit = self.field.text and not _NUMBER.fullmatch(self.field.text)
        return self.field.shown if has_unit else f"{self.field.shown} {self.unit}".strip()


class Numbers:
    def __init__(self, fields: list[Field]) -> None:
        self.listed: dict[str, list[Known]] = {}
        """By dimension, in the order of the fields."""
        self._sorted: dict[str, list[Known]] = {}
        self._roles: dict[str, Roles] = {}
        for field in fields:
            for dimension, known in _amounts(field):
                self.listed.setdefault(dimension, []).append(known)

    def between(self, dimension: str, low: float, high: float) -> list[Known]:
        if dimension not in self._sorted:
            self._sorted[dimension] = sorted(self.listed.get(dimension, ()), key=_VALUE)
        ordered = self._sorted[dimension]
        first = bisect_left(ordered, low - 1e-9 * max(abs(low), 1), key=_VALUE)
        return ordered[
            first : min(first + _MAX_MATCHES, bisect_right(ordered, high + 1e-9 * max(high, 1), key=_VALUE))
        ]

    def roles(self, dimension: str) -> Roles:
        if dimension not in self._roles:
            self._roles[dimension] = roles_among(known.field for known in self.listed.get(dimension, ()))
        return self._roles[dimension]


def _amounts(field: Field) -> Iterator[tuple[str, Known]]:
    if field.key.type in _NOT_AMOUNTS and not field.is_prose:
        return
    if field.is_number or _NUMBER.fullmatch(field.text):
        yield from _typed(field, abs(float(field.text or field.value)))
    elif (
        field.text.startswith("p") and (match := _ISO_DURATION.fullmatch(field.text)) and any(match.groups())
    ):
        yield (
            "duration",
            Known(
                sum(int(n or 0) * size for n, size in zip(match.groups(), (86400, 3600, 60, 1), strict=True)),
                field,
            ),
        )
    elif (
        field.is_prose
        or (field.key.type != "name" and not _DATE_OR_TIME.search(field.text))
        or not field.text.replace(" ", "").isalpha()
    ):
        if field.is_prose or not _DATE_OR_TIME.search(field.text):
            yield from _in_text(field)


def _in_text(field: Field) -> Iterator[tuple[str, Known]]:
    for amount in all_amounts(field.text):
        for number in (amount.number, amount.upper):
            if number is None:
                continue
            if amount.dimension:
                yield WRITTEN, Known(number, field)
                yield amount.dimension, Known(number * amount.size, field, amount.unit)
            elif field.key.type == "name":
                yield WRITTEN, Known(number, field)
            else:
                yield from _typed(field, number)


def _typed(field: Field, number: float) -> Iterator[tuple[str, Known]]:
    """A bare number, with the unit that its key or a field beside it gives."""
    yield WRITTEN, Known(number, field)
    dimension, unit = field.key.type, field.key.unit or _unit_beside(field)
    if unit and not field.is_prose:
        dimension, size = UNITS[unit]
        yield dimension, Known(number * size, field, unit)
    elif field.is_prose or dimension not in _DIMENSIONS:
        if dimension != "count":
            yield PLAIN, Known(number, field)
        if 0 < number < 1 and not field.is_prose:
            yield "percentage", Known(number * 100, field)
    elif dimension in _USUAL_UNITS:
        for usual in _USUAL_UNITS[dimension]:
            yield dimension, Known(number * UNITS[usual][1], field)
    else:
        yield dimension, Known(number, field)
        if dimension == "percentage" and number <= 1:
            yield dimension, Known(number * 100, field)


def _unit_beside(field: Field) -> str | None:
    """As in {"value": 5, "unit": "kg"} and {"price": 5, "currency": "EUR"}."""
    if not field.key.path or field.key.type == "count":
        return None
    name = field.key.path[-1]
    for beside in (
        f"{name}_unit",
        f"{name}Unit",
        "unit",
        "units",
        "currency",
        "currency_code",
        "currencyCode",
    ):
        unit = field.holder.get(beside)
        if isinstance(unit, str) and (unit := unit.lower()) in UNITS:
            if field.key.type == UNITS[unit][0] or (field.key.type is None and unit not in CURRENCIES):
                return unit
    return None
