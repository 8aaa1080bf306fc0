"""What scored labelled rows and planted faults say about a judge."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from factbound.scoring.calibration.accuracy import (
    Accuracy,
    Suggestion,
    accuracy_by,
    counted,
    suggest_min_score,
)
from factbound.scoring.calibration.labels import is_reviewed
from factbound.scoring.calibration.planting import FAULTS
from factbound.scoring.deciding import Bar
from factbound.scoring.gate.tally import Tally
from factbound.scoring.results import Basis, Outcome, Result
from factbound.scoring.statistics import Rate, at_least, percent


@dataclass(frozen=True, slots=True)
class Detection:
    """Who caught some bad replies. The judge sees only those that the check lets through."""

    rows: int
    by_check: int
    by_judge: int
    errors: int

    @classmethod
    def of(cls, results: Sequence[Result]) -> "Detection":
        judged = [result.basis is Basis.JUDGE for result in results if result.outcome is Outcome.FAIL]
        errors = sum(result.outcome is Outcome.ERROR for result in results)
        return cls(len(results), judged.count(False), judged.count(True), errors)

    @property
    def rate(self) -> Rate:
        return Rate(self.by_check + self.by_judge, self.rows)

    def to_json(self) -> dict[str, Any]:
        caught = {"by_check": self.by_check, "by_judge": self.by_judge}
        released_names = {"track_a": self.by_check, "track_b": self.by_judge}
        return {"detected": counted(self.rate), **caught, **released_names, "errors": self.errors}


@dataclass(frozen=True, kw_only=True)
class Calibration:
    given: Sequence[Result]
    planted: Sequence[Result] | None
    """None when no planting was called for."""
    bar: Bar | None
    by: Sequence[str]
    threshold: float
    min_detection: float

    @property
    def results(self) -> list[Result]:
        return [*self.given, *(self.planted or ())]

    @cached_property
    def labelled(self) -> list[Result]:
        return [result for result in self.given if result.row.grounded is not None]

    @cached_property
    def unlabelled(self) -> list[Result]:
        return [result for result in self.given if result.row.grounded is None]

    @cached_property
    def reviewed(self) -> int:
        return sum(map(is_reviewed, self.labelled))

    @cached_property
    def breakdowns(self) -> dict[str, dict[str, Accuracy]]:
        """Of the labelled rows or, with none, of the good rows and the faults planted in them."""
        results = self.labelled or self.results
        return {field: accuracy_by(field, results) for field in self.by}

    @cached_property
    def suggestion(self) -> Suggestion | None:
        return suggest_min_score(self.labelled, self.bar) if self.bar else None

    @cached_property
    def detection_by_kind(self) -> dict[str, Detection]:
        planted = self.planted or ()
        return {kind: Detection.of([r for r in planted if r.row.extra["planted"] == kind]) for kind in FAULTS}

    @cached_property
    def errors(self) -> Counter[str]:
        """By reason."""
        return Counter(result.reason for result in self.results if result.outcome is Outcome.ERROR)

    @cached_property
    def perfect_pass_rate(self) -> Rate:
        """What the gate would make of a build that wrote only the good replies."""
        tally, cleared = Tally(), 0
        good = [result for result in self.labelled if result.row.grounded]
        # Only flagged rows are reviewed, so by themselves they are no sample of the good ones.
        for result in [*good, *(self.unlabelled if all(map(is_reviewed, good)) else ())]:
            if is_reviewed(result):
                cleared += 1  # It was scored without the reviews, which the gate reads.
            else:
                tally.add(result, 1)
        passed = tally.counts["passed"] + cleared
        return Rate(passed, passed + tally.counts["failed"])

    def warnings(self) -> Iterator[str]:
        rate, threshold = self.perfect_pass_rate, percent(self.threshold)
        if rate.total and not at_least(rate.value, self.threshold):
            yield (
                f"False alarms alone would sink the {threshold} pass-rate threshold: a build without a fault "
                f"would score {rate}. Gate on the drop from a --baseline with a lower --threshold, "
                "or use another judge."
            )
        elif rate.total and not at_least(rate.low, self.threshold):
            yield (
                f"These rows cannot rule out that false alarms alone sink the {threshold} threshold: "
                f"a build without a fault would score {rate}."
            )
        if self.reviewed:
            yield (
                f"Reviews gave {self.reviewed:,} of the labels. They cover only rows that were flagged, "
                "so both recall and false alarms come out higher than on a random sample."
            )
        yield from (
            f"No row has a value for --by {field}." for field in self.by if not self.breakdowns[field]
        )

    def decision(self) -> tuple[int, str]:
        """The exit code and its reason. As at the gate, errors never count toward a pass."""
        errors = self.errors.total()
        found, limit = Detection.of(self.planted or ()), self.min_detection
        if self.planted is not None and not found.rows:
            return 2, "No fault could be planted: that needs good replies that pass, with facts or context."
        caught = f"{percent(found.rate.value, limit)} of the planted faults were caught"
        if found.rows and not at_least((found.rate.successes + found.errors) / found.rows, limit):
            return 1, f"{caught}, under the {percent(limit)} of --min-detection."
        if errors > found.errors or (found.rows and not at_least(found.rate.value, limit)):
            return 2, f"The measure is incomplete: {errors:,} of the rows ended in an error."
        return 0, f"{caught}, and --min-detection is {percent(limit)}." if found.rows else ""

    def to_json(self) -> dict[str, Any]:
        suggestion, (code, reason) = self.suggestion, self.decision()
        kinds = {kind: found.to_json() for kind, found in self.detection_by_kind.items()}
        return {
            "version": 1,
            "exit_code": code,
            "reason": reason,
            "setup": self.given[0].setup,
            "labelled": Accuracy.of(self.labelled).to_json() if self.labelled else None,
            "labelled_by_reviews": self.reviewed,
            "unlabelled": Accuracy.of(self.unlabelled).to_json() if self.unlabelled else None,
            "by": {
                field: {value: accuracy.to_json() for value, accuracy in groups.items()}
                for field, groups in self.breakdowns.items()
            },
            "suggestion": suggestion and {"min_score": suggestion.min_score, **suggestion.accuracy.to_json()},
            "planted": {**Detection.of(self.planted).to_json(), "by_kind": kinds} if self.planted else None,
            "perfect_pass_rate": counted(self.perfect_pass_rate),
            "errors": self.errors.total(),
            "warnings": list(self.warnings()),
        }
