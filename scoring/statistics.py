"""Rates, their 95% intervals, and what a sample of a given size can tell."""

import math
from dataclasses import dataclass
from statistics import NormalDist

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Rate:
    """A share, with its Wilson interval. With no rows the value is 0 and the interval is 0 to 1."""

    successes: float
    total: float
    """The number of rows or, if they carry weights, the number of equal rows that they are worth."""

    @classmethod
    def weighted(cls, successes: float, total: float, squares: float) -> "Rate":
        """From sums of weights, and the sum of their squares (Kish's effective sample size)."""
        scale = total / squares if squares else 0
        return cls(successes * scale, total * scale)

    @property
    def value(self) -> float:
        return self.successes / self.total if self.total else 0.0

    @property
    def low(self) -> float:
        return self._bound(-_Z) if self.successes > 0 else 0.0

    @property
    def high(self) -> float:
        return self._bound(_Z) if self.successes < self.total else 1.0

    def _bound(self, z: float) -> float:
        spread = math.sqrt(max(0, self.successes * (1 - self.value)) + z * z / 4)
        return min(1.0, (self.successes + z * z / 2 + z * spread) / (self.total + z * z))

    @property
    def interval(self) -> str:
        return f"{percent(self.low)} to {percent(self.high)}"

    def __str__(self) -> str:
        return f"{percent(self.value)} (95% interval {self.interval})" if self.total else "no rows"

    def to_json(self) -> dict[str, float] | None:
        return {"value": self.value, "low": self.low, "high": self.high} if self.total else None


def at_least(value: float, limit: float) -> bool:
    """`value >= limit` without the noise of binary fractions, in which 0.97 - 0.95 is more than 0.02."""
    return round(value - limit, 12) >= 0


def rows_to_tell(rate: float, threshold: float) -> int:
    """The fewest rows at which the interval around `rate` leaves out a different `threshold`."""
    return math.floor(_Z**2 * threshold * (1 - threshold) / (rate - threshold) ** 2) + 1


def paired_p_value(worse: int, better: int) -> float:
    """McNemar's exact test, two-sided: how often chance alone splits the changed rows this unevenly."""
    changed = worse + better

    def chance(count: int) -> float:
        ways = math.lgamma(changed + 1) - math.lgamma(count + 1) - math.lgamma(changed - count + 1)
        return math.exp(ways - changed * math.log(2))

    return min(1.0, 2 * math.fsum(map(chance, range(min(worse, better) + 1))))


def unpaired_p_value(one: Rate, other: Rate) -> float:
    """The two-proportion test, two-sided: how often chance alone sets two samples' rates this far apart."""
    pooled = (one.successes + other.successes) / (one.total + other.total)
    variance = pooled * (1 - pooled) * (1 / one.total + 1 / other.total)
    return 2 * NormalDist().cdf(-abs(one.value - other.value) / math.sqrt(variance)) if variance > 0 else 1.0


def percent(value: float, limit: float = 1.0) -> str:
    return f"{_hundredths(value, limit)}%"


def points(value: float, limit: float = 0.0) -> str:
    return f"{_hundredths(value, limit)} points"


def _hundredths(value: float, limit: float) -> str:
    """One decimal, or as many as keep a near miss from reading as its limit: 94.96, not 95.0."""
    value, limit = round(value * 100, 10) + 0.0, round(limit * 100, 10)
    digits = 1
    while value != limit and round(value, digits) == round(limit, digits):
        digits += 1
    return f"{value:.{digits}f}"
