"""A fact as a person would write it: "$45.00" for 4500 cents, a local date and time for an epoch."""

import json
from dataclasses import replace

from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.moments import WEEKDAY_NAMES, Clock, Date
from factbound.guard.exact.values.qualities import Flag
from factbound.guard.exact.values.quantities import CURRENCIES, Quantity

_SYMBOLS = frozenset("$€£¥₹")


def shown(fact: Fact) -> str:
    value, raw = fact.value, fact.raw
    if isinstance(value, Flag):
        name = fact.key.path[-1] if fact.key.path else ""
        return f"{name}: {json.dumps(value.truth)}"
    if fact.is_prose:
        return str(raw)
    if isinstance(value, Quantity) and (not isinstance(raw, str) or raw.strip("-+.,0123456789") == ""):
        return _quantity(value)
    if (
        isinstance(value, Date)
        and (day := value.whole())
        and str(raw)[:10] != str(day)
        and str(raw)[:4].isdigit()
    ):
        return f"{WEEKDAY_NAMES[day.weekday()].title()} {day}"
    if isinstance(value, Clock) and len(value.minutes) == 1 and str(raw)[:4].isdigit():
        return written(value) + " UTC" * value.is_floating
    return str(raw)


def written(value: Value) -> str:
    """The result of a sum, which has no stored form."""
    if isinstance(value, Quantity):
        return _quantity(replace(value, number=round(value.number, 2)))
    if isinstance(value, Date):
        return str(value.whole())
    return "{:02}:{:02}".format(*divmod(min(value.minutes), 60)) if isinstance(value, Clock) else ""


def _quantity(quantity: Quantity) -> str:
    number, unit = round(quantity.number, 8), quantity.unit
    if quantity.dimension == "money":
        digits = f"{abs(number):,.2f}" if number != int(number) or unit else f"{abs(number):,.0f}"
        symbol = CURRENCIES.get(unit, "")
        amount = f"{symbol}{digits}" if symbol in _SYMBOLS else f"{digits} {unit.upper()}".strip()
        return "-" * (number < 0) + amount
    digits = str(int(number) if number == int(number) else number)
    if quantity.dimension == "percentage" and quantity.size == 1:
        return f"{digits}%"
    return f"{digits} {unit.replace('°c', '°C').replace('°f', '°F')}".strip()
