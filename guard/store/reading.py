"""Reading a store back, while it is being written or after a crash."""

import heapq
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from factbound.guard.errors import InputError
from factbound.guard.locations import Location, locate, open_bytes, reaching
from factbound.guard.rows import CONTINUES, FORMAT_VERSION, Row
from factbound.guard.serialising import loads
from factbound.guard.store.histories import Restorer
from factbound.guard.store.lines import MAX_LINE, in_utc
from factbound.guard.store.segments import days_in, entries

Record = dict[str, Any]


def read_traces(location: Location, *, since: date | None = None, until: date | None = None) -> "Traces":
    """The rows of a store, of one day's folder or of one segment. The days are UTC, and both are included."""
    return Traces(location, since or date.min, until or date.max)


class Traces:
    """Rows in the order in which they happened, read afresh on each pass."""

    def __init__(self, location: Location, since: date, until: date) -> None:
        if since > until:
            raise InputError(f"the first day, {since}, is after the last, {until}. Swap them.")
        self._location = location
        self._since = since
        self._until = until
        self.torn = 0
        """How many lines the latest pass has skipped because they are not whole."""

    def __iter__(self) -> Iterator[Row]:
        return map(self.to_row, self.records())

    def records(self) -> Iterator[Record]:
        """The same rows as plain dicts, for a scan that wants few of them."""
        self.torn = 0
        with reaching(self._location):
            for segments in self._days():
                yield from _merge(map(self._read, segments))

    def to_row(self, record: Record) -> Row:
        try:
            return Row.from_json(record)
        except (TypeError, AttributeError) as error:
            raise InputError(f"{self._location}: row {record['id']!r} is not a trace: {error}") from error

    def _days(self) -> Iterator[list[Path]]:
        """The segments of each day. Files outside a day's folder count as one more day."""
        root = locate(self._location)
        if root.is_file():
            yield [root]
            return
        if not root.exists():
            raise InputError(f"{self._location} does not exist. Give the location that the app records to.")
        yield _json_lines_in(root)
        for day, folder in days_in(root).items():
            if self._since <= day <= self._until:
                yield _json_lines_in(folder)

    def _read(self, segment: Path) -> Iterator[Record]:
        # Retention may delete a segment between the listing and now.
        with suppress(FileNotFoundError), open_bytes(segment) as file:
            histories = Restorer()
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), b""), 1):
                if len(line) > MAX_LINE:
                    raise InputError(f"{segment}, line {number} is longer than {MAX_LINE >> 20} MB.")
                try:
                    record = histories.restore(loads(line.removeprefix(BOM_UTF8)))
                except ValueError:
                    self.torn += bool(line.strip())
                    continue
                except MemoryError:
                    raise InputError(
                        f"{segment}, line {number} is too large for the memory at hand."
                    ) from None
                if (day := _day_of(record)) is None:
                    raise InputError(
                        f"{segment}, line {number} is not a trace: it needs an id and an ISO 8601 time."
                    )
                if CONTINUES in record and record.get("version") == FORMAT_VERSION:
                    self.torn += 1  # The line that held the start of its history is gone.
                elif self._since <= day <= self._until:
                    yield record


def _day_of(record: Any) -> date | None:
    try:
        return in_utc(record["time"]).date() if "id" in record else None
    except (KeyError, TypeError, ValueError):
        return None


def _json_lines_in(folder: Path) -> list[Path]:
    return [entry for entry in entries(folder) if entry.suffix == ".jsonl"]


def _merge(segments: Iterator[Iterator[Record]]) -> Iterator[Record]:
    """Interleave segments by time, so that a conversation spread over workers keeps its order.

    A day can have thousands of segments. They come in the order of their first rows, so the next one need
    not be opened until the latest has given its first row.
    """
    heap: list[tuple[str, int, bool, Record, Iterator[Record]]] = []
    numbered = enumerate(segments)

    def open_next() -> None:
        for number, rest in numbered:
            if record := next(rest, None):
                heapq.heappush(heap, (record["time"], number, True, record, rest))
                return

    open_next()
    while heap:
        _, number, first, record, rest = heapq.heappop(heap)
        yield record
        if following := next(rest, None):
            heapq.heappush(heap, (following["time"], number, False, following, rest))
        if first:
            open_next()
