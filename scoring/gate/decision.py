"""The release rules. Each limit is tried twice: with every error against the build, and for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum

from factbound.guard.errors import ConfigError
from factbound.scoring.gate.baseline import Comparison, Sides
from factbound.scoring.gate.tally import Share, Tally
from factbound.scoring.statistics import Rate, at_least, percent, points


class Status(IntEnum):
    """The value is the exit code."""

    PASSED = 0
    FAILED = 1
    UNDECIDED = 2

    @classmethod
    def of(cls, *, holds_at_worst: bool, holds_at_best: bool) -> "Status":
        if holds_at_worst:
            return cls.PASSED
        return cls.UNDECIDED if holds_at_best else cls.FAILED

    @property
    def word(self) -> str:
        return self.name.lower()


# A limit that is surely broken settles the matter, whatever else is unknown.
_GRAVITY = (Status.PASSED, Status.UNDECIDED, Status.FAILED)


@dataclass(frozen=True, slots=True)
class Check:
    """One figure against its limit. The figure counts every error against the build."""

    name: str
    status: Status
    reason: str
    value: float | None = None
    limit: float | None = None
    figure: str = "none"
    bound: str = ""
    """`figure` is the value in words, and `bound` the limit."""
    rate: Rate | None = None
    is_minimum: bool = False
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Decision:
    checks: Sequence[Check]

    @property
    def status(self) -> Status:
        return max((check.status for check in self.checks), key=_GRAVITY.index)

    @property
    def reasons(self) -> list[str]:
        """The sentences of the checks that settled it. Errors unsettle every check alike, so one will do."""
        reasons = [check.reason for check in self.checks if check.status is self.status]
        return reasons[:1] if self.status is Status.UNDECIDED else reasons


def require_share(flag: str, value: float, *, below_one: bool = False) -> None:
    if not 0 <= value <= 1 or (below_one and value == 1):
        span = "from 0 to below 1" if below_one else "from 0 to 1"
        hint = f" For {value:g}%, write {value / 100:g}." if 1 <= value <= 100 else ""
        raise ConfigError(f"{flag} is a share {span}, not {value:g}.{hint}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    threshold: float
    max_unanswered: float
    max_drop: float
    max_unanswered_rise: float
    require_lower_bound: bool = False

    def __post_init__(self) -> None:
        require_share("--threshold", self.threshold)
        require_share("--max-unanswered", self.max_unanswered)
        # Whoever writes 1 here means one point, and would get no limit at all.
        require_share("--max-drop", self.max_drop, below_one=True)
        require_share("--max-unanswered-rise", self.max_unanswered_rise, below_one=True)
        if self.require_lower_bound and self.threshold == 1:
            raise ConfigError(
                "no lower bound reaches 100%. Lower --threshold, or drop --require-lower-bound."
            )


PASS_RATE, UNANSWERED = "Pass rate", "Unanswered"
DROP, RISE = "Drop from baseline", "Rise in unanswered"


def decide_release(tally: Tally, comparison: Comparison | None, limits: Limits) -> Decision:
    checks = [
        check_rate(PASS_RATE, tally.passes, limits.threshold, by_lower_bound=limits.require_lower_bound)
    ]
    if (unanswered := tally.unanswered()).total:
        checks.append(_check_unanswered(unanswered, limits.max_unanswered))
    if comparison is not None:
        sides = comparison.sides(tally)
        checks += _gravest(_check_drop(each, limits.max_drop) for each in sides)
        checks += _gravest(_check_rise(each, limits.max_unanswered_rise) for each in sides)
    return Decision(checks)


def _gravest(checks: Iterable[Check | None]) -> list[Check]:
    made = [check for check in checks if check is not None]
    return [max(made, key=lambda check: (_GRAVITY.index(check.status), check.value or 0))] if made else []


def check_rate(name: str, passes: Share, limit: float, *, by_lower_bound: bool = False) -> Check:
    bound = f"{'lower bound ' if by_lower_bound else ''}at least {percent(limit)}"
    if not passes.total:
        reason = "No reply gave an answer, so there is no pass rate."
        return Check(name, Status.UNDECIDED, reason, limit=limit, bound=bound)
    worst, best = (rate.low if by_lower_bound else rate.value for rate in (passes.least, passes.most))
    status = Status.of(holds_at_worst=at_least(worst, limit), holds_at_best=at_least(best, limit))
    subject = f"The {name.lower()}" + ("'s lower bound" if by_lower_bound else "")
    verbs = {Status.PASSED: "meets", Status.FAILED: "is under", Status.UNDECIDED: "may or may not meet"}
    span = _span(percent(worst, limit), percent(best, limit))
    reason = f"{subject} is {span}, which {verbs[status]} the threshold of {percent(limit)}."
    rate = passes.least
    return Check(
        name, status, reason, rate.value, limit, percent(rate.value, limit), bound, rate, is_minimum=True
    )


def _check_unanswered(unanswered: Share, limit: float) -> Check:
    best, worst = unanswered.least.value, unanswered.most.value
    status = _stays_within(limit, best, worst)
    span = _span(percent(best, limit), percent(worst, limit))
    reason = f"Conversations left without an answer are {span}, {_against(status, percent(limit))}."
    figure, bound = percent(worst, limit), f"at most {percent(limit)}"
    return Check(UNANSWERED, status, reason, worst, limit, figure, bound, unanswered.most)


def _check_drop(sides: Sides, limit: float) -> Check:
    before, now = sides.before.passes, sides.now.passes
    if not (before.total and now.total):
        reason = f"There are no answers to compare with the baseline ({sides.label})."
        return Check(DROP, Status.UNDECIDED, reason, limit=limit, bound=f"at most {points(limit)}")
    return _check_gap(DROP, sides, limit, higher=before, lower=now)


def _check_rise(sides: Sides, limit: float) -> Check | None:
    before, now = sides.before.unanswered(), sides.now.unanswered()
    return _check_gap(RISE, sides, limit, higher=now, lower=before) if before.total and now.total else None


def _check_gap(name: str, sides: Sides, limit: float, *, higher: Share, lower: Share) -> Check:
    """The baseline's errors cut both ways too: counted as failures, they would hide a drop."""
    best, worst = higher.least.value - lower.most.value, higher.most.value - lower.least.value
    status = _stays_within(limit, best, worst)
    subject = "The pass rate" if name == DROP else "The share of unanswered conversations"
    if at_least(0, worst):
        reason = f"{subject} is no worse than the baseline's ({sides.label})."
    else:
        span = _span(points(best, limit), points(worst, limit))
        reason = f"{subject} is worse than the baseline's by {span}, {_against(status, points(limit))}"
        reason += f" ({sides.label})."
    figure, bound = points(worst, limit), f"at most {points(limit)}"
    before, now = (higher.most, lower.least) if name == DROP else (lower.least, higher.most)
    detail = f"from {percent(before.value)} to {percent(now.value)}"
    return Check(name, status, reason, round(worst, 12), limit, figure, bound, detail=detail)


def _stays_within(limit: float, best: float, worst: float) -> Status:
    return Status.of(holds_at_worst=at_least(limit, worst), holds_at_best=at_least(limit, best))


def _against(status: Status, limit: str) -> str:
    words = {Status.PASSED: "within", Status.FAILED: "over", Status.UNDECIDED: "which may be over"}
    return f"{words[status]} the limit of {limit}"


def _span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high} (errors leave it open)"
