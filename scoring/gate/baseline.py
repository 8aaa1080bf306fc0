"""An earlier run's results, and how this run differs from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import orjson

from factbound.guard.errors import InputError
from factbound.guard.locations import Location
from factbound.guard.rows import Row
from factbound.scoring.files import json_lines
from factbound.scoring.gate.tally import Tally, weight_of
from factbound.scoring.results import Outcome, Result
from factbound.scoring.statistics import paired_p_value


@dataclass(frozen=True, slots=True)
class Baseline:
    results: Mapping[str, Result]
    """By id, and cut down to what a comparison needs."""
    tally: Tally

    @classmethod
    def read(cls, location: Location, setup: Mapping[str, Any]) -> "Baseline":
        """Read a results file, refusing one that was not scored under `setup`."""
        setup = orjson.loads(orjson.dumps(setup))
        results: dict[str, Result] = {}
        tally = Tally()
        for where, data in json_lines(location):
            result = _parse(data, where)
            if result.setup != setup:
                raise InputError(
                    f"the baseline {location} was scored in another way, so the rates do not compare: "
                    f"{'; '.join(_differences(result.setup, setup))}. "
                    f"Score it again with this run's options: replay gate --input {location} --output NEW"
                )
            if result.row.id in results:
                raise InputError(f"{where}: the id {result.row.id!r} is there twice. Use one run's results.")
            results[result.row.id] = _cut_down(result)
            tally.add(result, weight_of(result.row))
        if not tally.passes.yes + tally.passes.no:
            raise InputError(f"the baseline {location} has no scored answer. Use a run that was decided.")
        return cls(results, tally)


def _parse(data: Any, where: str) -> Result:
    try:
        return Result.from_json(data)
    except InputError as error:
        raise InputError(f"{where}: {error}") from error
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(
            f"{where} is not a result. A baseline is the --output of `replay gate`, `run` or `audit`."
        ) from error


def _cut_down(result: Result) -> Result:
    row = result.row
    kept = Row(
        id=row.id,
        query=row.query,
        response=None if row.personal else row.response,
        answerable=row.answerable,
        conversation=row.conversation,
    )
    return Result(row=kept, outcome=result.outcome, basis=result.basis, reason="")


def _differences(then: Any, now: Any, path: str = "") -> Iterator[str]:
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            yield from _differences(then.get(key), now.get(key), f"{path}.{key}".lstrip("."))
    elif then != now:
        yield f"{path} was {orjson.dumps(then).decode()} and is now {orjson.dumps(now).decode()}"


class Change(StrEnum):
    FAILING = "newly_failing"
    FIXED = "newly_fixed"
    UNANSWERED = "newly_unanswered"


def change_between(before: Result, now: Result) -> Change | None:
    """An error on either side shows no change, and refusing a fair question fixes nothing."""
    if Outcome.ERROR in (before.outcome, now.outcome):
        return None
    if now.outcome is Outcome.FAIL:
        return None if before.outcome is Outcome.FAIL else Change.FAILING
    if not now.answered and now.row.answerable is not False:
        return Change.UNANSWERED if before.answered else None
    return Change.FIXED if (before.outcome, now.outcome) == (Outcome.FAIL, Outcome.PASS) else None


@dataclass(frozen=True, slots=True)
class Sides:
    """Two sets of rows to compare."""

    label: str
    before: Tally
    now: Tally


@dataclass(slots=True)
class Comparison:
    baseline: Baseline
    shared: Sides = field(default_factory=lambda: Sides("paired by id", Tally(), Tally()))
    changes: dict[Change, list[str]] = field(default_factory=lambda: {change: [] for change in Change})
    new_rows: int = 0

    def add(self, result: Result) -> Result | None:
        """Count a result, and give its partner. Unrelated files reuse ids such as 1, 2, 3: ask for more."""
        before = self.baseline.results.get(result.row.id)
        if before is None or before.row.query != result.row.query:
            self.new_rows += 1
            return None
        weight = weight_of(result.row)
        self.shared.before.add(before, weight)
        self.shared.now.add(result, weight)
        if change := change_between(before, result):
            self.changes[change].append(result.row.id)
        return before

    @property
    def pairs(self) -> int:
        return self.shared.now.counts.total()

    @property
    def missing_rows(self) -> int:
        return len(self.baseline.results) - self.pairs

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
        return [self.shared, whole] if self.new_rows else [self.shared]
