"""What the reviews did to a run."""

from dataclasses import dataclass, field

from factbound.guard.reviews import Decision, Reviews
from factbound.scoring.results import Outcome, Result


def change_by_review(result: Result) -> str | None:
    """`cleared` or `failed`. A row that fails anyway, for some other statement, has not changed."""
    if not result.review.changed or result.outcome is Outcome.ERROR:
        return None
    if result.outcome is not Outcome.FAIL:
        return "cleared"
    return "failed" if result.review.rejected else None


@dataclass(slots=True)
class ReviewCounts:
    reviews: Reviews = field(default_factory=Reviews)
    cleared: int = 0
    failed: int = 0
    _matched: set[str] = field(default_factory=set)

    def add(self, result: Result) -> None:
        self._matched.update(result.review.decisions)
        change = change_by_review(result)
        self.cleared += change == "cleared"
        self.failed += change == "failed"

    @property
    def unmatched(self) -> list[Decision]:
        return [decision for decision in self.reviews.decisions if decision.id not in self._matched]
