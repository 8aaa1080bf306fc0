"""Recall, false alarms and balanced accuracy of scored rows against their labels."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from factbound.scoring.deciding import Bar
from factbound.scoring.gate.breakdown import Breakdown
from factbound.scoring.gate.tally import Tally
from factbound.scoring.judges.base import Judgement
from factbound.scoring.results import Result
from factbound.scoring.statistics import Rate


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Accuracy:
    """An error is no verdict, so it counts in neither rate. A skipped row was let through."""

    recall: Rate
    """Ungrounded replies that were failed."""
    false_alarms: Rate
    """Good replies that were failed."""

    @classmethod
    def of(cls, results: Iterable[Result]) -> "Accuracy":
        bad, good = Tally(), Tally()
        for result in results:
            (bad if is_bad(result) else good).add(result, 1)
        return cls(_failed(bad), _failed(good))

    @property
    def balanced(self) -> Estimate | None:
        """The mean of recall and 1 - false alarms. Their intervals combine as in Newcombe's method."""
        recall, alarms = self.recall, self.false_alarms
        if not (recall.total and alarms.total):
            return None
        value = (recall.value + 1 - alarms.value) / 2
        below = math.hypot(recall.value - recall.low, alarms.high - alarms.value) / 2
        above = math.hypot(recall.high - recall.value, alarms.value - alarms.low) / 2
        return Estimate(value, value - below, value + above)

    def to_json(self) -> dict[str, Any]:
        return {
            "recall": counted(self.recall),
            "false_alarms": counted(self.false_alarms),
            "balanced_accuracy": self.balanced,
        }


@dataclass(frozen=True, slots=True)
class Suggestion:
    min_score: float
    accuracy: Accuracy


def is_bad(result: Result) -> bool:
    """A row without a label is taken to be good."""
    return result.row.grounded is False


def counted(rate: Rate) -> dict[str, float] | None:
    shares = rate.to_json()
    return shares and {"count": rate.successes, "rows": rate.total, **shares}


def accuracy_by(field: str, results: Iterable[Result]) -> dict[str, Accuracy]:
    """Empty if no row has the field."""
    bad, good = Breakdown(field), Breakdown(field)
    for result in results:
        (bad if is_bad(result) else good).add(result, 1)
    bad_groups, good_groups = dict(bad.groups()), dict(good.groups())
    return {
        value: Accuracy(_failed(bad_groups.get(value, Tally())), _failed(good_groups.get(value, Tally())))
        for value in (sorted(bad_groups | good_groups) if bad.found or good.found else ())
    }


def suggest_min_score(results: Sequence[Result], bar: Bar) -> Suggestion | None:
    """The `--min-score` with the best balanced accuracy and, among equals, the nearest to the current one."""

    def tried(min_score: float) -> Suggestion:
        other = Bar(min_score, bar.plain_threshold)
        return Suggestion(min_score, Accuracy.of(_weighed(result, other) for result in results))

    def merit(suggestion: Suggestion) -> tuple[float, float]:
        lead = suggestion.accuracy.recall.value - suggestion.accuracy.false_alarms.value
        return round(lead, 9), -abs(suggestion.min_score - bar.min_score)

    scores = {math.floor(round(r.score * 100, 6)) / 100 for r in results if r.score is not None}
    best = max(map(tried, sorted({bar.min_score, *scores})), key=merit)
    return best if scores and best.accuracy.balanced else None


def _weighed(result: Result, bar: Bar) -> Result:
    if result.score is None:
        return result
    return bar.weigh(result.row, Judgement(result.score, result.reason, result.claims))


def _failed(tally: Tally) -> Rate:
    return Rate(tally.counts["failed"], tally.counts.total() - tally.counts["errors"])
