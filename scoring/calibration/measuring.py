"""Scoring rows as the gate would, then the faults planted in the good ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from factbound.guard.reviews import Reviews
from factbound.guard.rows import Row
from factbound.guard.turns import facts_are_unknown
from factbound.scoring.calibration.accuracy import is_bad
from factbound.scoring.calibration.figures import Calibration
from factbound.scoring.calibration.labels import labelled
from factbound.scoring.calibration.planting import plant
from factbound.scoring.deciding import Bar
from factbound.scoring.results import Outcome, Result
from factbound.scoring.running import Scorer

Watch = Callable[[Iterator[Result], int], Iterable[Result]]
"""Passes results on as they come, knowing how many to expect: a progress display."""


def measure(
    rows: Sequence[Row],
    scorer: Scorer,
    *,
    reviews: Reviews | None = None,
    always_plant: bool = False,
    seed: int = 0,
    by: Sequence[str] = (),
    threshold: float = 0.95,
    min_detection: float = 0.8,
    watch: Watch = lambda results, _: results,
) -> Calibration:
    """`reviews` give labels. The scorer should have none, or it would be measured against itself."""
    given = [labelled(result, reviews or Reviews()) for result in watch(scorer.score(rows), len(rows))]
    planted = None
    if always_plant or _lacks_bad_rows(rows):
        # A fault in a reply that fails anyway would be caught for free. The result's row is the scrubbed
        # one: a phone with one digit changed would no longer be recognised as the user's.
        hosts = [
            result.row
            for row, result in zip(rows, given, strict=True)
            if _can_host(row) and not is_bad(result) and result.outcome is Outcome.PASS and result.answered
        ]
        faults = list(plant(hosts, seed))
        planted = list(watch(scorer.score(faults), len(faults)))
    bar = None if scorer.min_score is None else Bar(scorer.min_score, scorer.setup["plain_threshold"])
    return Calibration(
        given=given, planted=planted, bar=bar, by=by, threshold=threshold, min_detection=min_detection
    )


def forecast(rows: Sequence[Row], scorer: Scorer, *, always_plant: bool = False, seed: int = 0) -> str:
    """What `measure` would send and spend, supposing that every good row passes."""
    hosts = list(filter(_can_host, rows)) if always_plant or _lacks_bad_rows(rows) else []
    faults = list(plant(hosts, seed))
    return (
        f"{len(rows):,} rows and up to {len(faults):,} planted faults.\n{scorer.estimate([*rows, *faults])}"
    )


def _lacks_bad_rows(rows: Iterable[Row]) -> bool:
    return not any(row.grounded is False for row in rows)


def _can_host(row: Row) -> bool:
    """A follow-up turn is checked differently, so taking it out of its conversation could fail it alone."""
    return row.grounded is not False and not facts_are_unknown(row)
