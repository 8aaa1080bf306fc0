"""Where things go in the page's two drawings. Positions are percentages of the drawing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from factbound.scoring.gate.audit import Point
from factbound.scoring.gate.decision import Check

_STEP = 0.05
_DAY_LABELS = 7


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float]) -> "Axis":
        """Round ends with a little room, which go past 0 or 1 only if a value does."""
        low = math.floor((min(values) - 0.01) / _STEP) * _STEP
        high = math.ceil((max(values) + 0.01) / _STEP) * _STEP
        return cls(low if min(values) < 0 else max(0, low), min(1, high))

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> list[float]:
        steps = round((self.high - self.low) / _STEP)
        return [self.high - _STEP * step for step in range(0, steps + 1, math.ceil(steps / 5))]


@dataclass(frozen=True, slots=True)
class Gauge:
    """A figure, its interval and its limit on one line."""

    axis: Axis
    allowed: tuple[float, float] | None

    @classmethod
    def of(cls, check: Check) -> "Gauge":
        interval = (check.rate.low, check.rate.high) if check.rate else (0.0,)
        axis = Axis.around([each for each in (check.value, check.limit, *interval) if each is not None])
        if check.limit is None:
            return cls(axis, None)
        limit = axis.at(check.limit)
        return cls(axis, (limit, 100) if check.is_minimum else (0, limit))


@dataclass(frozen=True, slots=True)
class TrendChart:
    points: Sequence[Point]
    limit: float
    axis: Axis

    @classmethod
    def of(cls, points: Sequence[Point], limit: float | None) -> "TrendChart | None":
        if not points or limit is None:
            return None
        lows = (min(point.rate.low, point.average) for point in points)
        return cls(points, limit, Axis.around([limit, 1.0, *lows]))

    def x(self, day: date) -> float:
        first, last = self.points[0].day, self.points[-1].day
        return round(100 * ((day - first).days + 0.5) / ((last - first).days + 1), 2)

    def y(self, value: float) -> float:
        return round(100 - self.axis.at(value), 2)

    @property
    def labelled(self) -> list[date]:
        """Days far enough apart for their labels, ending with the latest."""
        days = [self.points[-1].day]
        for point in reversed(self.points):
            if self.x(days[-1]) - self.x(point.day) >= 100 / (_DAY_LABELS + 1):
                days.append(point.day)
        return days
