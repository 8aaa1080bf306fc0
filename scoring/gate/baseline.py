"""An earlier run's results, and how this run differs from them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import orjson

from factbound.guard.errors import InputError
from factbound.guard.rows import Row
from factbound.scoring.gate.tally import Tally, weight_of
from factbound.scoring.privacy import PLACEHOLDER
from factbound.scoring.results import Outcome, Result
from factbound.scoring.statistics import Rate, paired_p_value, unpaired_p_value


@dataclass(frozen=True, slots=True)
class Baseline:
    results: Mapping[str, Result]
    """By id, and cut down to what a comparison needs."""
    tally: Tally
    note: str | None = None
    """Why this run scored the baseline, if it did."""
    rescored: Sequence[str] = ()
    """How the setup of the baseline's own results differed from this run's."""
    left_out: int = 0
    """Rows that the comparison could do without, and that were not scored."""

    @classmethod
    def of(cls, results: Iterable[Result], name: str = "") -> "Baseline":
        kept: dict[str, Result] = {}
        tally = Tally()
        for result in results:
            if result.row.id in kept:
                raise InputError(
                    f"the baseline {name} has the id {result.row.id!r} twice. Use one run's rows."
                )
            kept[result.row.id] = _cut_down(result)
            tally.add(result, weight_of(result.row))
        if not tally.passes.yes + tally.passes.no:
            cause = f" The last row: {result.reason}" if kept else ""
            raise InputError(f"the baseline {name} has no scored answer to compare with.{cause}")
        return cls(kept, tally)


def _cut_down(result: Result) -> Result:
    row = result.row
    kept = Row(
        id=row.id,
        query=row.query,
        response=None if row.personal else row.response,
        personal=row.personal,
        answerable=row.answerable,
        conversation=row.conversation,
    )
    return Result(row=kept, outcome=result.outcome, basis=result.basis, reason="")


def setup_differences(then: Any, now: Any, path: str = "") -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        if not path and then.get("judge") != now.get("judge"):
            # Another judge has another model, scale and options, which need no listing.
            then, now = {"judge": then.get("judge")}, {"judge": now.get("judge")}
        for key in then | now:
            yield from setup_differences(then.get(key), now.get(key), f"{path}.{key}".lstrip("."))
    elif then != now and path == "reviews":
        yield "the reviews have changed"
    elif then != now and (then is not None or now not in (False, [], {})):
        yield f"{path} was {_shown(then)} and is now {_shown(now)}"


def _shown(setting: Any) -> str:
    text = "not set" if setting is None else orjson.dumps(setting).decode()
    return text if len(text) <= 80 else f"{text[:77]}..."


class Change(StrEnum):
    FAILING = "newly_failing"
    FIXED = "newly_fixed"
    UNANSWERED = "newly_unanswered"
    DOUBTFUL = "newly_doubtful"


def change_between(before: Result, now: Result) -> Change | None:
    """An error on either side shows no change, and refusing a fair question fixes nothing."""
    if Outcome.ERROR in (before.outcome, now.outcome):
        return None
    if now.outcome is Outcome.FAIL:
        return None if before.outcome is Outcome.FAIL else Change.FAILING
    if now.in_doubt:
        return None if before.in_doubt else Change.DOUBTFUL
    if not now.answered and now.row.answerable is not False:
        return Change.UNANSWERED if before.answered or before.in_doubt else None
    return Change.FIXED if (before.outcome, now.outcome) == (Outcome.FAIL, Outcome.PASS) else None


@dataclass(slots=True)
class Flips:
    """Pairs that went between failing and not failing, when errors are read in one way."""

    worse: int = 0
    better: int = 0

    def add(self, failed_before: bool, fails_now: bool, now: Result) -> None:
        self.worse += fails_now and not failed_before
        self.better += failed_before and not fails_now and now.answered

    @property
    def chance(self) -> float:
        return paired_p_value(self.worse, self.better) if self.worse > self.better else 1.0


@dataclass(frozen=True, slots=True)
class Sides:
    """Two sets of rows to compare."""

    label: str
    before: Tally
    now: Tally
    flips: tuple[Flips, Flips] | None = None
    """For paired rows: with every error against the build, and for it."""

    def chance_of_drop(self) -> tuple[float, float]:
        """How often chance alone gives such a drop: with every error against the build, and for it."""
        if self.flips:
            return self.flips[0].chance, self.flips[1].chance
        before, now = self.before.passes, self.now.passes
        return _chance(before.most, now.least), _chance(before.least, now.most)


def _chance(before: Rate, now: Rate) -> float:
    return unpaired_p_value(before, now) if now.value < before.value else 1.0


@dataclass(slots=True)
class Comparison:
    baseline: Baseline
    changes: dict[Change, list[str]] = field(default_factory=lambda: {change: [] for change in Change})
    new_rows: int = 0
    _before: Tally = field(default_factory=Tally)
    _now: Tally = field(default_factory=Tally)
    _at_worst: Flips = field(default_factory=Flips)
    _at_best: Flips = field(default_factory=Flips)

    def add(self, result: Result) -> Result | None:
        """Count a result, and give its partner. Unrelated files reuse ids such as 1, 2, 3: ask for more."""
        before = self.baseline.results.get(result.row.id)
        if before is None or not _same_question(before.row.query or "", result.row.query or ""):
            self.new_rows += 1
            return None
        weight = weight_of(result.row)
        self._before.add(before, weight)
        self._now.add(result, weight)
        unsound = (Outcome.FAIL, Outcome.ERROR)
        self._at_worst.add(before.outcome is Outcome.FAIL, result.outcome in unsound, result)
        self._at_best.add(before.outcome in unsound, result.outcome is Outcome.FAIL, result)
        if change := change_between(before, result):
            self.changes[change].append(result.row.id)
        return before

    @property
    def pairs(self) -> int:
        return self._now.counts.total()

    @property
    def missing_rows(self) -> int:
        return len(self.baseline.results) + self.baseline.left_out - self.pairs

    @property
    def paired(self) -> bool:
        """Whether the sets are related: they share at least half of the smaller one."""
        return self.pairs >= min(self.new_rows, self.missing_rows) and self.pairs > 0

    @property
    def p_value(self) -> float | None:
        worse, better = len(self.changes[Change.FAILING]), len(self.changes[Change.FIXED])
        return paired_p_value(worse, better) if self.paired else None

    def sides(self, run: Tally) -> list[Sides]:
        """The comparisons that must hold. New rows can neither hide a drop nor escape comparison."""
        if not self.paired:
            return [Sides("unrelated sets, compared by rate", self.baseline.tally, run)]
        whole = Sides("sets that partly overlap, compared by rate", self.baseline.tally, run)
        shared = Sides("paired by id", self._before, self._now, (self._at_worst, self._at_best))
        return [shared, whole] if self.new_rows else [shared]


def _same_question(one: str, other: str) -> bool:
    """Two runs may remove different words as personal, so only the ends that both kept are compared."""
    if one == other or not (PLACEHOLDER.search(one) or PLACEHOLDER.search(other)):
        return one == other
    ones, others = PLACEHOLDER.split(one), PLACEHOLDER.split(other)
    same_start = ones[0].startswith(others[0]) or others[0].startswith(ones[0])
    return same_start and (ones[-1].endswith(others[-1]) or others[-1].endswith(ones[-1]))
