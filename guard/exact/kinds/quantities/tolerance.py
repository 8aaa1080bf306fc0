"""Which true values a stated amount fairly describes, given its precision and its hedge."""

import math
import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.fields import FEW
from factbound.guard.exact.facts.numbers import PLAIN, WRITTEN, Known, Numbers
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.amounts import Amount
from factbound.guard.exact.text.reply import Reply

BOUNDS = ("under", "over")

_HEDGES = lexicon.headings(lexicon.load("numbers")["hedges"])
_HEDGE_BEFORE = re.compile(rf"(?<![a-z])(?P<hedge>{any_of(_HEDGES)})(?: an?)? ?$")
_HEDGE_AFTER = re.compile(
    r" or (?:(?P<over>more|higher|above|better)|(?P<under>less|fewer|lower|below)|(?P<about>so))\b"
)
_THRESHOLDS = lexicon.word_set(lexicon.load("keys")["thresholds"])
_ABOUT = 0.1
_JUST = 0.25
_COARSEST = {"duration": 0.17, "money": 0.05, "data": 0.05, "weight": 0.2, "volume": 0.2}
"""How far rounding may go where a whole unit is a lot: 90 minutes are not "2 hours"."""


def hedge_of(reply: Reply, amount: Amount) -> str | None:
    if amount.or_more:
        return "over"
    if match := reply.preceded_by(_HEDGE_BEFORE, amount.start, reach=24):
        if match["hedge"] == "within" and amount.dimension == "duration":
            return "just_under"  # "within 60 days" is no fair account of a 30-day limit
        return _HEDGES[match["hedge"].replace("-", " ")]
    match = _HEDGE_AFTER.match(reply.lower, amount.end)
    return match.lastgroup if match else None


def tolerated(amount: Amount, hedge: str | None, size: float) -> tuple[float, float]:
    """The lowest and the highest true value, where the amount's unit is of this size."""
    number, slack = amount.number, _slack(amount, hedge)
    match hedge:
        case "under":
            low, high = 0.0, number
        case "over":
            low, high = number, math.inf
        case "just_under":
            low, high = number * (1 - _JUST), number
        case "just_over":
            low, high = number, number + max(number * _JUST, slack)
        case _:
            low, high = number - slack, number + slack
    return low * size, high * size


def _slack(amount: Amount, hedge: str | None) -> float:
    number, dimension, slack = abs(amount.number), amount.dimension, amount.step / 2
    if dimension == "rating":
        return slack * 0.99  # 4.5 is neither "4 stars" nor "5 stars"
    if dimension in _COARSEST:
        slack = min(slack, number * _COARSEST[dimension] * (1.5 if hedge else 1))
    elif dimension is None and amount.step == 1:
        slack = 0
    elif dimension == "distance" and number >= 100 and number % 10 == 0:
        slack = 50 if number % 100 == 0 and number < 1000 else 5
    if hedge != "about":
        return slack
    is_round = number % 5 == 0 or dimension in ("distance", "duration")
    return max(slack, number * _ABOUT if is_round else min(amount.step, number * _ABOUT))


def matching(amount: Amount, hedge: str | None, numbers: Numbers, dimension: str) -> list[Known]:
    """The known values of one dimension that the amount describes."""
    if dimension == "temperature":
        return _temperatures(amount, hedge, numbers)
    is_bare = dimension in (PLAIN, WRITTEN)
    size = 1.0 if is_bare else amount.size
    low, high = tolerated(amount, hedge, size)
    found = numbers.between(dimension, low, high)
    if hedge in BOUNDS:
        # Some number lies on the right side of any bound, so one of unknown meaning has to be near it.
        bound = amount.number * size
        near = numbers.between(dimension, max(low, bound * (1 - _JUST)), min(high, bound * (1 + _JUST)))
        is_loose = not is_bare and not any(map(_is_threshold, numbers.listed.get(dimension, ())[:FEW]))
        found = near or [known for known in found if is_loose and not known.field.is_prose]
        # "At least $70" is no fair account of a $75 minimum.
        limit = "minimum" if hedge == "over" else "maximum"
        found = [
            known
            for known in found
            if math.isclose(known.value, bound)
            or not (limit in known.field.key.roles or _is_threshold(known))
        ]
    if amount.upper is None:
        return found
    return _in_range(
        found or numbers.between(PLAIN, amount.number, amount.number),
        amount.number * size,
        amount.upper * size,
        amount.step * size / 2,
        numbers,
        dimension,
    )


def _is_threshold(known: Known) -> bool:
    return not _THRESHOLDS.isdisjoint(known.field.key.written)


def _in_range(
    near_end: list[Known], low: float, high: float, slack: float, numbers: Numbers, dimension: str
) -> list[Known]:
    """A range needs both of its ends in the facts, or to be a narrow estimate of the only such value."""
    far_end = numbers.between(dimension, high - slack, high + slack)
    if far_end and (near_end or low == 0):
        return near_end + far_end
    inside = numbers.between(dimension, low, high) if high <= 2 * low and dimension != PLAIN else []
    return inside if len(inside) == len(numbers.listed.get(dimension, ())) == 1 else []


def _temperatures(amount: Amount, hedge: str | None, numbers: Numbers) -> list[Known]:
    """Degrees as stated, or converted from the other scale."""
    low, high = tolerated(amount, hedge, 1)
    found = numbers.between("temperature", low, high)
    if amount.unit not in ("°c", "celsius"):
        found += numbers.between("temperature", (low - 32) / 1.8 - 0.3, (high - 32) / 1.8 + 0.3)
    if amount.unit not in ("°f", "fahrenheit"):
        found += numbers.between("temperature", low * 1.8 + 31.5, high * 1.8 + 32.5)
    return found
