"""The release rules. Each limit is tried twice: with every error against the build, and for it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
    max_doubtful: float = 0.25
    max_doubtful_rise: float = 0.05
    require_lower_bound: bool = False
    require_significance: bool = False

    def __post_init__(self) -> None:
        require_share("--threshold", self.threshold)
        require_share("--max-unanswered", self.max_unanswered)
        require_share("--max-doubtful", self.max_doubtful)
        # Whoever writes 1 here means one point, and would get no limit at all.
        require_share("--max-drop", self.max_drop, below_one=True)
        require_share("--max-unanswered-rise", self.max_unanswered_rise, below_one=True)
        require_share("--max-doubtful-rise", self.max_doubtful_rise, below_one=True)
        if self.require_lower_bound and self.threshold == 1:
            raise ConfigError(
                "no lower bound reaches 100%. Lower --threshold, or drop --require-lower-bound."
            )


PASS_RATE, DROP = "Pass rate", "Drop from baseline"
UNANSWERED, RISE, TURNS_RISE = "Unanswered", "Rise in unanswered", "Rise in unanswered turns"
FOLLOW_UPS, ONE_ID, SAME_REPLY = "Unanswered follow-ups", "Unanswered under one id", "Same reply"
DOUBTFUL, DOUBTFUL_RISE = "In doubt", "Rise in doubt"

_SUBJECTS = {
    UNANSWERED: "Conversations left without an answer",
    FOLLOW_UPS: "Follow-up questions left without an answer",
    ONE_ID: "Turns left without an answer, under the conversation id that most rows share,",
    SAME_REPLY: "Replies that repeat one text, which says nothing of their facts,",
    DOUBTFUL: "Replies left in doubt",
    DROP: "The pass rate",
    RISE: "The share of unanswered conversations",
    TURNS_RISE: "The share of unanswered turns",
    DOUBTFUL_RISE: "The share of replies left in doubt",
}

# Many a fair follow-up gets advice or a refusal, so without a baseline only a collapse can be told.
MAX_UNANSWERED_FOLLOW_UPS = 0.75
MIN_FOLLOW_UPS = 10
SIGNIFICANCE = 0.05


def decide_release(
    tally: Tally, comparison: Comparison | None, limits: Limits, same_reply: Share | None = None
) -> Decision:
    """A limit that nothing in the run touches, such as that on doubts when there are none, is left out."""
    checks = [
        check_rate(PASS_RATE, tally.passes, limits.threshold, by_lower_bound=limits.require_lower_bound),
        *_check_answers(tally, limits.max_unanswered),
    ]
    if same_reply:
        checks.append(_check_share(SAME_REPLY, same_reply, limits.max_unanswered))
    checks += check_doubts(tally, limits.max_doubtful)
    if comparison is not None:
        checks += _check_baseline(comparison.sides(tally), limits)
    return Decision(checks)


def _check_answers(tally: Tally, limit: float) -> Iterator[Check]:
    if (unanswered := tally.unanswered()).total:
        yield _check_share(UNANSWERED, unanswered, limit)
    if (follow_ups := tally.unanswered_follow_ups).yes and follow_ups.least.total >= MIN_FOLLOW_UPS:
        yield _check_share(FOLLOW_UPS, follow_ups, max(limit, MAX_UNANSWERED_FOLLOW_UPS))
    if shared := tally.under_one_id():
        yield _check_share(ONE_ID, shared, limit)


def check_doubts(tally: Tally, limit: float) -> list[Check]:
    return [_check_share(DOUBTFUL, tally.doubtful(), limit)] if tally.doubtful().yes else []


def _check_baseline(sides: Sequence[Sides], limits: Limits) -> Iterator[Check]:
    def rise(name: str, share: Callable[[Tally], Share], limit: float) -> list[Check]:
        return _gravest(_check_rise(name, each, share, limit) for each in sides)

    yield from _gravest(_check_drop(each, limits) for each in sides)
    yield from rise(RISE, Tally.unanswered, limits.max_unanswered_rise)
    if any(each.now.has_follow_ups for each in sides):
        yield from rise(TURNS_RISE, lambda tally: tally.unanswered_turns, limits.max_unanswered_rise)
    if any(each.now.doubtful().yes for each in sides):
        yield from rise(DOUBTFUL_RISE, Tally.doubtful, limits.max_doubtful_rise)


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


def _check_share(name: str, share: Share, limit: float) -> Check:
    best, worst = share.least.value, share.most.value
    status = _stays_within(limit, best, worst)
    span = _span(percent(best, limit), percent(worst, limit))
    reason = f"{_SUBJECTS[name]} are {span}, {_against(status, percent(limit))}."
    figure, bound = percent(worst, limit), f"at most {percent(limit)}"
    return Check(name, status, reason, worst, limit, figure, bound, share.most)


def _check_drop(sides: Sides, limits: Limits) -> Check:
    before, now, limit = sides.before.passes, sides.now.passes, limits.max_drop
    if not (before.total and now.total):
        reason = f"There are no answers to compare with the baseline ({sides.label})."
        return Check(DROP, Status.UNDECIDED, reason, limit=limit, bound=f"at most {points(limit)}")
    check = _check_gap(DROP, sides, limit, higher=before, lower=now)
    if check.status is Status.PASSED or not limits.require_significance:
        return check
    at_worst, at_best = sides.chance_of_drop()
    by_chance = Status.of(holds_at_worst=at_worst >= SIGNIFICANCE, holds_at_best=at_best >= SIGNIFICANCE)
    remark = {
        Status.PASSED: f"Chance could explain that (p = {at_worst:.2g}), so it does not block.",
        Status.UNDECIDED: "Errors leave it open whether chance could explain that.",
        Status.FAILED: "Chance is unlikely to explain that.",
    }[by_chance]
    status = min(check.status, by_chance, key=_GRAVITY.index)
    bound = f"{check.bound}, or chance"
    return replace(check, status=status, reason=f"{check.reason} {remark}", bound=bound)


def _check_rise(name: str, sides: Sides, share: Callable[[Tally], Share], limit: float) -> Check | None:
    before, now = share(sides.before), share(sides.now)
    return _check_gap(name, sides, limit, higher=now, lower=before) if before.total and now.total else None


def _check_gap(name: str, sides: Sides, limit: float, *, higher: Share, lower: Share) -> Check:
    """The baseline's errors cut both ways too: counted as failures, they would hide a drop."""
    best, worst = higher.least.value - lower.most.value, higher.most.value - lower.least.value
    status = _stays_within(limit, best, worst)
    subject = _SUBJECTS[name]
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
