"""Telling an amount that was worked out from one that equals some result by luck."""

import math
from collections.abc import Iterator
from itertools import combinations

from factbound.guard.exact.text.amounts import Amount

_MOST_CHANCE = 0.02


def one_step(terms: list[float], factors: set[float]) -> Iterator[float]:
    for a, b in combinations(terms, 2):
        yield from (a + b, abs(a - b))
    yield from (term * factor for term in terms for factor in factors)


def is_no_coincidence(amount: Amount, results: list[float]) -> bool:
    """One of the results is the amount, and an invented one of this size and precision would seldom hit any.

    The chance is the share of the numbers around the amount that the results cover.
    """
    value, step = amount.number * amount.size, _last_digit(amount) * amount.size
    near = {round(result / step) for result in results if value / 2 <= result <= value * 1.5}
    if value <= 0 or len(near) * step > _MOST_CHANCE * value:
        return False
    return any(math.isclose(result, value, abs_tol=amount.step * amount.size / 2) for result in results)


def _last_digit(amount: Amount) -> float:
    """The place of the last digit that is not a zero: 100 for 2,500."""
    step = max(amount.step, 1e-6)
    while step < amount.number < 1e15 and math.isclose(
        math.remainder(amount.number, 10 * step), 0, abs_tol=step / 10
    ):
        step *= 10
    return step
