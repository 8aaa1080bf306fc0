"""Progress on stderr: a bar on a terminal, and a plain line now and then in a CI log."""

import sys
import time
from collections.abc import Generator, Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

T = TypeVar("T")

SECONDS_BETWEEN_LINES = 10


def counted(rows: Iterable[T], verb: str, total: int | None) -> Generator[T, None, None]:
    """The same rows, with their progress shown as "Scored 40 of 100 rows"."""
    return _with_bar(rows, verb, total) if sys.stderr.isatty() else _with_lines(rows, verb, total)


def _with_bar(rows: Iterable[T], verb: str, total: int | None) -> Generator[T, None, None]:
    columns = TextColumn(verb), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        yield from progress.track(rows, total=total)


def _with_lines(rows: Iterable[T], verb: str, total: int | None) -> Generator[T, None, None]:
    of_total = "" if total is None else f" of {total:,}"
    last = time.monotonic()
    for done, row in enumerate(rows, 1):
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            print(f"{verb} {done:,}{of_total} rows", file=sys.stderr, flush=True)
            last = time.monotonic()
        yield row
