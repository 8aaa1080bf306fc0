"""Scoring a result again. Its row is no longer what was checked: facts were inherited, and words removed."""

from collections.abc import Iterable, Iterator

from factbound.guard.rows import Row
from factbound.scoring.results import Result


def rows_behind(results: Iterable[Result]) -> Iterator[Row]:
    return (result.row for result in results)
