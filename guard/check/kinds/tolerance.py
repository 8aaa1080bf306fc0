"""Which true values a stated amount fairly describes, given its precision and its hedge."""

import math
import re

from factbound.guard.check import lexicon
from factbound.guard.check.facts.numbers import PLAIN, WRITTEN, Known, Numbers
from factbound.guard.check.lexicon import any_of
from factbound.guard.check.text.amounts import Amount
from factbound.guard.check.text.reply import Reply

_HEDGES = lexicon.headings(lexicon.load("numbers")["hedges"])
_HEDGE = re.compile(rf"(?<![a-z])({any_of(_HEDGES)})(?: an?)? ?$")
_HEDGE_AFTER = re.compile(
    r" or (?:(?P<over>more|higher|above|better)|(?P<under>less|fewer|lower|below)|(?P<about>so))\b"
)
_ABOUT = 0.1
_JUST = 0.25
_COARSEST = {"duration": 0.17, "money": 0.05}
"""How far rounding may go where a whole unit is a lot: 90 minutes are not "2 hours"."""


def hedge_before(reply: Reply, amount: Amount) -> str | None:
    if amount.or_more:
        return "over"
    if match := _HEDGE.search(reply.lower, max(amount.start - 24, 0), amount.start):
        return _HEDGES[match[1].replace("-", " ")]
    match = _HEDGE_AFTER.match(reply.lower, amount.end)
    return match.lastgroup if match else None


def tolerated(amount: Amount, hedge: str | None, size: float) -> tuple[float, float]:
    """The lowest and the highest true value, in a unit of which the amount's is `size`."""
    number, slack = amount.number, amount.step / 2
    if amount.dimension in _COARSEST:
        slack = min(slack, number * _COARSEST[amount.dimension] * (1.5 if hedge else 1))
    elif amount.dimension == "rating":
        slack *= 0.99
    elif amount.dimension is None and amount.step == 1:
        slack = 0
    elif amount.dimension == "distance" and number >= 100 and number % 10 == 0:
        slack = 50 if number % 100 == 0 and number < 1000 else 5
    if hedge == "about" and amount.dimension != "rating":
        slack = max(slack, _rough_slack(amount))
    low, high = {
        "under": (0, number),
        "over": (number, math.inf),
        "just_under": (number * (1 - _JUST), number),
        "just_over": (number, number + max(number * _JUST, slack)),
    }.get(hedge or "", (number - slack, number + slack))
    return low * size, high * size


def _rough_slack(amount: Amount) -> float:
    """ "About 300" is rougher than "about 287"."""
    if amount.number % 5 == 0 or amount.dimension in ("distance", "duration"):
        return amount.number * _ABOUT
    return amount.step


def matching(amount: Amount, hedge: str | None, numbers: Numbers, dimension: str) -> list[Known]:
    """The known values that the amount describes. A range needs both of its ends, or a value inside it."""
    size = 1.0 if dimension in (PLAIN, WRITTEN) else amount.size
    if amount.dimension == "temperature" and dimension == "temperature":
        return _temperatures(amount, hedge, numbers)
    low, high = tolerated(amount, hedge, size)
    found = numbers.between(dimension, low, high)
    if hedge in ("under", "over"):
        # Some number or other lies on the right side of any bound, so one of unknown meaning has to be near it.
        bound = amount.number * size
        near = numbers.between(dimension, max(low, bound * (1 - _JUST)), min(high, bound * (1 + _JUST)))
        found = near or [
            known for known in found if dimension not in (PLAIN, WRITTEN) and not known.field.is_prose
        ]
    if amount.upper is None:
        return found
    upper = amount.upper * size
    far_end = numbers.between(dimension, upper - amount.step * size / 2, upper + amount.step * size / 2)
    if found and far_end:
        return found + far_end
    inside = numbers.between(dimension, low, upper) if upper <= 2 * high and dimension != PLAIN else []
    return [
        known for known in inside if known.field.is_number and len(inside) == len(numbers.listed[dimension])
    ]


def _temperatures(amount: Amount, hedge: str | None, numbers: Numbers) -> list[Known]:
    """Degrees as stated, or converted from the other scale."""
    low, high = tolerated(amount, hedge, 1)
    found = numbers.between("temperature", low, high)
    if amount.unit not in ("°c", "celsius"):
        found += numbers.between("temperature", (low - 32) / 1.8 - 0.3, (high - 32) / 1.8 + 0.3)
    if amount.unit not in ("°f", "fahrenheit"):
        found += numbers.between("temperature", low * 1.8 + 31.5, high * 1.8 + 32.5)
    return found
