"""A finished run in words and figures. Every report is a view of this one value."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from factbound.scoring.gate.audit import AVERAGE, Audit, Point
from factbound.scoring.gate.baseline import Change, Comparison, Sides
from factbound.scoring.gate.decision import PASS_RATE, UNANSWERED, Check, Decision, Status
from factbound.scoring.gate.faults import doubts_of
from factbound.scoring.gate.run import Run
from factbound.scoring.results import Result
from factbound.scoring.reviewing.counts import ReviewCounts
from factbound.scoring.running import Usage
from factbound.scoring.statistics import percent, rows_to_tell

GROUP_NAMES = {
    "passed": "passed",
    "failed": "failed",
    "errors": "errors",
    "refused": "refused",
    "no_claims": "without a claim",
    "doubtful": "in doubt",
    "skipped": "skipped",
}
GROUPS_SHOWN = 20
UNMATCHED_SHOWN = 10
_DOUBTS_KEPT = 10


@dataclass(slots=True)
class Doubts:
    """The rows that were left in doubt."""

    kinds: Counter[str] = field(default_factory=Counter)
    examples: list[Result] = field(default_factory=list)

    def add(self, result: Result) -> None:
        if result.in_doubt:
            self.kinds.update(dict.fromkeys((doubt.kind for doubt in doubts_of(result)), 1))
            if len(self.examples) < _DOUBTS_KEPT:
                self.examples.append(result)


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    decision: Decision
    run: Run
    setup: Mapping[str, Any]
    usage: Usage
    audit: Audit | None = None
    """None for a release."""
    doubts: Doubts = field(default_factory=Doubts)
    reviews: ReviewCounts = field(default_factory=ReviewCounts)
    time: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def headline(self) -> str:
        subject, failed = (f"Audit of {self.audit.day}", "failed") if self.audit else ("Release", "blocked")
        words = {Status.PASSED: "passed", Status.FAILED: failed, Status.UNDECIDED: "undecided"}
        return f"{subject} {words[self.decision.status]}"

    @property
    def judged(self) -> bool:
        return bool(self.setup["judge"] != "exact")

    @property
    def trend(self) -> Sequence[Point]:
        return self.audit.trend if self.audit else ()

    @property
    def judge(self) -> str:
        name, model = str(self.setup["judge"]), self.setup.get("model")
        return f"{name} ({model})" if model else name

    @property
    def checks(self) -> list[Check]:
        """The limits and, in an audit, the day's own rates, which have none."""
        if not self.audit:
            return list(self.decision.checks)
        rates = {PASS_RATE: self.run.tally.passes.least, UNANSWERED: self.run.tally.unanswered().most}
        own = [
            Check(f"{name} that day", Status.PASSED, "", rate.value, None, percent(rate.value), "", rate)
            for name, rate in rates.items()
            if rate.total
        ]
        return [*self.decision.checks, *own]

    @property
    def counts(self) -> str:
        counts = self.run.tally.counts
        parts = [
            f"{counts[group]:,} {'error' if (group, counts[group]) == ('errors', 1) else name}"
            for group, name in GROUP_NAMES.items()
            if counts[group] or group in ("passed", "failed")
        ]
        return f"{plural(self.run.rows, 'row')}: {', '.join(parts)}."

    @property
    def in_doubt(self) -> str | None:
        if not (rows := self.run.tally.counts["doubtful"]):
            return None
        return (
            f"{plural(rows, 'row')} could be neither confirmed nor refuted, and count{'s' * (rows == 1)} "
            f"as neither passed nor failed: {by_kind(self.doubts.kinds)}."
        )

    @property
    def reviewed(self) -> str | None:
        reviews = self.reviews
        if not reviews.reviews:
            return None
        changed = plural(reviews.cleared + reviews.failed, "row")
        text = f"Reviews changed {changed}: {reviews.cleared:,} cleared and {reviews.failed:,} failed."
        if unmatched := len(reviews.unmatched):
            decisions = plural(len(reviews.reviews.decisions), "decision")
            text += f" Of {decisions}, {unmatched:,} matched nothing in this run."
        return text

    @property
    def against_baseline(self) -> list[str]:
        comparison = self.run.comparison
        if comparison is None:
            return []
        lines = [line for sides in comparison.sides(self.run.tally) for line in _before_and_now(sides)]
        return [*lines, *_pairs(comparison)]

    @property
    def changes(self) -> dict[Change, list[str]]:
        comparison = self.run.comparison
        changes = comparison.changes if comparison and comparison.paired else {}
        return {change: ids for change, ids in changes.items() if ids}

    @property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the decision."""
        return [*self._scope(), *self._sample_size(), *self.usage.warnings()]

    def _scope(self) -> Iterator[str]:
        if not self.judged:
            yield "No judge ran. The check alone misses faults of meaning, such as an invented amenity."
        if self.run.errors:
            yield "The figures count every error against the build."
        if self.run.golden:
            yield (
                "A golden sheet's own answers were scored, which tests the wiring, not a release. "
                "To test a build, send it the questions with `replay run`."
            )
        if self.run.weighted:
            yield "Rates are weighted to undo the sampling of traces, so they differ from the plain counts."
        if self.audit and (unanswered := self.run.tally.unanswered().most).value > 0.5:
            yield f"{percent(unanswered.value)} of conversations got no answer. The rate covers the rest."
        yield from self.run.notes
        yield from self.audit.notes if self.audit else ()
        for breakdown in self.run.breakdowns:
            if not breakdown.found:
                yield f"No row has a value for --by {breakdown.field}."

    def _sample_size(self) -> Iterator[str]:
        for check in self.decision.checks:
            rate, limit = check.rate, check.limit
            if check.name not in (PASS_RATE, AVERAGE) or check.status is Status.UNDECIDED:
                continue
            if rate is None or limit is None or not rate.low < limit < rate.high:
                continue
            if math.isclose(rate.value, limit):
                needed = rows_to_tell(limit - 0.01, limit)
                enough = f"No sample settles a tie, and a gap of one point takes {needed:,} answers to show."
            else:
                enough = f"At this rate, {rows_to_tell(rate.value, limit):,} answers would settle it."
            yield (
                f"The sample is too small to tell which side of {percent(limit)} the true rate is on: "
                f"its interval is {rate.interval}. {enough}"
            )


def _before_and_now(sides: Sides) -> Iterator[str]:
    before, now = sides.before, sides.now
    yield f"{sides.label.capitalize()}: the pass rate was {before.passes.least} and is {now.passes.least}."
    apart = [
        f"{name} {before.counts[group]:,} then, {now.counts[group]:,} now"
        for group, name in GROUP_NAMES.items()
        if group not in ("passed", "failed") and (before.counts[group] or now.counts[group])
    ]
    if apart:
        yield f"{'; '.join(apart).capitalize()}."


def _pairs(comparison: Comparison) -> Iterator[str]:
    if (p_value := comparison.p_value) is None:
        return
    failing, fixed = (len(comparison.changes[change]) for change in (Change.FAILING, Change.FIXED))
    line = f"Of {plural(comparison.pairs, 'pair')}, {failing:,} newly failing and {fixed:,} newly fixed."
    if failing or fixed:
        p = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
        meaning = "Chance is unlikely to explain that" if p_value < 0.05 else "Chance could explain that"
        line += f" {meaning} (exact paired test, {p})."
    yield line
    if comparison.new_rows or comparison.missing_rows:
        yield f"Unpaired rows: {comparison.new_rows:,} here, {comparison.missing_rows:,} in the baseline."


def by_kind(kinds: Counter[str]) -> str:
    return ", ".join(f"{spaced(kind)} {rows:,}" for kind, rows in kinds.most_common())


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spaced(name: str) -> str:
    return name.replace("_", " ")
