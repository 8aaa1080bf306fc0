"""The audit's rule: the average of the last seven days' rates against a limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from factbound.scoring.gate.decision import Decision, check_doubts, check_rate
from factbound.scoring.gate.history import Day, setup_digest
from factbound.scoring.gate.run import Run
from factbound.scoring.gate.tally import Share
from factbound.scoring.statistics import Rate, at_least

WINDOW = 7
AVERAGE = f"{WINDOW}-day average"
TREND_DAYS = 60
MAX_JUDGE_ERRORS = 0.1


@dataclass(frozen=True, slots=True)
class Point:
    day: date
    rate: Rate
    average: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    day: date
    decision: Decision
    history: Mapping[date, Day] | None
    """With this day in it, or None when the day was no measurement and must not be kept."""
    trend: Sequence[Point]
    counted: Sequence[date] = ()
    """The days that the average rests on."""
    left_out: Sequence[date] = ()
    """Days of the window that were scored in another way. The history keeps them."""

    @property
    def notes(self) -> list[str]:
        if not self.left_out:
            return []
        days = f"{len(self.left_out)} earlier day{'s' * (len(self.left_out) > 1)}"
        return [
            f"The average counts {_listed(self.counted)}. It leaves out {days} ({_listed(self.left_out)}), "
            "scored with another judge, other settings or another version of the check. "
            "The history keeps every day. To count one, audit it again with --day."
        ]


def _listed(days: Sequence[date]) -> str:
    return ", ".join(map(str, days))


def audit_day(
    day: date,
    run: Run,
    setup: Mapping[str, Any],
    history: Mapping[date, Day],
    *,
    min_average: float,
    max_doubtful: float,
) -> Audit:
    today = Day(day, setup_digest(setup), run.rows, run.tally.passes)
    alike = {key: each for key, each in history.items() if each.setup == today.setup}
    # The rate covers only what was decided, so it must not vouch for a day that is mostly in doubt.
    doubts = check_doubts(run.tally, max_doubtful)
    if flaw := _flaw(run):
        check = replace(check_rate(AVERAGE, Share(), min_average), reason=f"{flaw} The history is unchanged.")
        return Audit(day=day, decision=Decision([check, *doubts]), history=None, trend=_trend(alike, day))

    history, alike = {**history, day: today}, {**alike, day: today}
    days = _recent(alike, day, WINDOW)
    check = check_rate(AVERAGE, _average(days), min_average)
    if len(days) < WINDOW:
        check = replace(check, reason=f"{check.reason} It rests on {len(days)} of the {WINDOW} days.")
    return Audit(
        day=day,
        decision=Decision([check, *doubts]),
        history=history,
        trend=_trend(alike, day),
        counted=[each.day for each in days],
        left_out=[each.day for each in _recent(history, day, WINDOW) if each.day not in alike],
    )


def _flaw(run: Run) -> str | None:
    """Why the day is no measurement. Good days before it must not pass it, nor it spoil those after."""
    answers = run.answers - run.failed_requests
    errors = run.tally.counts["errors"] - run.failed_requests
    if not answers:
        return "No reply in the sample gave an answer that could be scored."
    if not at_least(MAX_JUDGE_ERRORS, errors / answers):
        return f"Scoring failed on {errors:,} of {answers:,} answers, which is over {MAX_JUDGE_ERRORS:.0%}."
    return None


def _recent(history: Mapping[date, Day], last: date, days: int) -> list[Day]:
    """Calendar days: one that was never audited does not let an older one in."""
    return [history[key] for key in sorted(history) if 0 <= (last - key).days < days]


def _average(days: Sequence[Day]) -> Share:
    """Every day counts alike, however much traffic it had. The total is the rows that the mean is worth."""
    total = len(days) ** 2 / sum(1 / day.passes.least.total for day in days)
    mean = Share(squares=total)
    for day in days:
        scale = total / len(days) / day.passes.total
        mean.yes += day.passes.yes * scale
        mean.no += day.passes.no * scale
        mean.unknown += day.passes.unknown * scale
    return mean


def _trend(history: Mapping[date, Day], last: date) -> list[Point]:
    return [
        Point(day.day, day.passes.least, _average(_recent(history, day.day, WINDOW)).least.value)
        for day in _recent(history, last, TREND_DAYS)
    ]
