"""How well the steps that a reply's words suggest explain the value that it gives.

With enough operands some step reaches any value. So each step has odds, from fitted weights, and a value is
explained only as far as the steps that reach it were likely beforehand.
"""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from factbound.guard.exact.arithmetic.operands import Operand, Operands
from factbound.guard.exact.arithmetic.steps import Step, Steps
from factbound.guard.exact.arithmetic.totals import Holdings
from factbound.guard.exact.binding.ranking import Ranking
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.claims.working import speaks_of_working
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.moments import Clock, Date
from factbound.guard.exact.values.quantities import BOUNDS, Quantity

_LEAST_SHARE = 0.002
_LAST_DAY = date.max.toordinal()


class Working(NamedTuple):
    """Its shares are of all the ways to work out a value there."""

    reaching: list[tuple[float, list[Claim]]]
    """The share of each step that reaches the value, with the stated values that it relies on."""
    unknown: float
    """The share of steps that the check does not know."""
    pull: float
    """How much likelier than any other value it is as a slip for the result of some step."""
    is_hinted_at: bool = False
    """Its sentence, the reply's other values or the user give some hint of a sum."""
    likeliest: Value | None = None
    """The result for which it is most likely a slip."""
    likeliest_pull: float = 0.0
    likeliest_share: float = 0.0

    def share(self, unsettled: set[Claim]) -> float:
        """No two wrong amounts may excuse each other, so a step counts only if its operands are settled."""
        return sum(share for share, claims in self.reaching if unsettled.isdisjoint(claims))


NO_WORKING = Working([], 1.0, 0.0)


def can_be_worked_out(value: Value) -> bool:
    return isinstance(value, Quantity | Clock) or (isinstance(value, Date) and value.day is not None)


def steps_for(claim: Claim, holdings: Holdings, ranking: Ranking) -> Steps:
    return Steps(claim, Operands(claim, holdings, ranking), ranking.surroundings.cues)


def work_out(claim: Claim, holdings: Holdings, ranking: Ranking) -> Working:
    value = claim.value
    if not can_be_worked_out(value):
        return NO_WORKING
    steps = steps_for(claim, holdings, ranking)
    reaches, found = reacher(value), steps.all()
    total = unknown = steps.unknown(len(found)).odds
    reaching: list[tuple[float, Step]] = []
    others: dict[float, float] = {}
    for step in found:
        odds = 1.0
        for part in step[1]:
            odds *= part.odds
        total += odds
        if reaches(step[0]):
            reaching.append((odds, step))
        else:
            others[step[0]] = others.get(step[0], 0) + odds
    results = [
        (_like(value, number), odds / total) for number, odds in others.items() if odds > _LEAST_SHARE * total
    ]
    pulls = [share * value.nearness(result) for result, share in results]
    top = max(range(len(pulls)), key=pulls.__getitem__, default=None)
    return Working(
        [(odds / total, _stated_in(step)) for odds, step in reaching],
        unknown / total,
        sum(pulls),
        _is_hinted_at(claim, holdings.table),
        *(() if top is None else (results[top][0], pulls[top], results[top][1])),
    )


def _is_hinted_at(claim: Claim, table: Table) -> bool:
    is_alone = all(other is claim or not can_be_worked_out(other.value) for other in claim.reply[:50])
    return not is_alone or speaks_of_working(claim) or bool(table.said)


def reacher(value: Value) -> Callable[[float], bool]:
    """Whether a step's result is this value."""
    if not isinstance(value, Quantity):
        return lambda result: value.agrees(_like(value, result))
    low, high = (
        sorted((abs(value.low), abs(value.high))) if value.low * value.high > 0 else (0, abs(value.high))
    )
    number = abs(value.number)
    if value.hedge in BOUNDS:
        low, high = max(low, number * 0.75), min(high, number * 1.25)
    elif not value.hedge and value.dimension == "money" and value.step < 1:
        low, high = low - 0.006, high + 0.006
    elif not value.hedge and not value.dimension and value.step == 1 and number < 100:
        low, high = number - 0.01, number + 0.01
    return lambda result: low <= result <= high


def _like(value: Value, result: float) -> Value:
    if isinstance(value, Quantity):
        return Quantity(result, value.step, value.dimension, value.unit)
    if isinstance(value, Date):
        return Date.of(date.fromordinal(min(max(int(result), 1), _LAST_DAY)))
    return Clock(frozenset([int(result)]))


def _stated_in(step: Step) -> list[Claim]:
    return [claim for part in step[1] if isinstance(part, Operand) for claim in part.claims]
