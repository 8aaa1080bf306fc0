"""Several sources as one checked sequence of rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from factbound.guard.errors import InputError
from factbound.guard.locations import Location, locate, reaching
from factbound.guard.rows import Row
from factbound.guard.store import read_traces
from factbound.replay.sources.fields import normalised, to_row
from factbound.replay.sources.json_files import read_json
from factbound.replay.sources.records import Record
from factbound.replay.sources.selection import Selection
from factbound.replay.sources.sheets import SHEET_SUFFIXES, read_sheet


def read_rows(
    paths: Iterable[Location], selection: Selection | None = None, *, unanswerable: Iterable[Location] = ()
) -> "Rows":
    """Check files and traces folders from end to end, and return their rows.

    Every row of the `unanswerable` files is taken, whatever the selection, and marked as such.
    """
    return Rows(list(paths), selection or Selection(), list(unanswerable))


class Rows:
    """Rows that are known to be usable. Each pass reads the sources again; only a sample is held."""

    def __init__(self, paths: Sequence[Location], selection: Selection, unanswerable: Sequence[Location]):
        self._paths, self._selection, self._unanswerable = paths, selection, unanswerable
        self._torn: dict[str, int] = {}
        self._seen = 0
        self._factors: dict[int, float] | None = None
        if selection.chooses:
            self._factors = selection.choose(record.data for record in self._records(Counter()))
        self._held: list[Row] | None = None
        if selection.sample:
            self._held = list(self._checked())
        self._count = sum(1 for _ in (self._checked() if self._held is None else self._held))
        if not self._count:
            narrowed = "" if selection == Selection() else " that match the dates and verdicts asked for"
            raise InputError(f"{', '.join(map(str, paths))}: there are no rows{narrowed}.")

    def __iter__(self) -> Iterator[Row]:
        return self._checked() if self._held is None else iter(self._held)

    def __len__(self) -> int:
        return self._count

    @property
    def notes(self) -> list[str]:
        """What was left out, as sentences."""
        notes = [f"{source}: skipped {count} torn line(s)." for source, count in self._torn.items() if count]
        if self._count < self._seen:
            notes.append(f"Selected {self._count:,} of {self._seen:,} rows.")
        return notes

    def _checked(self) -> Iterator[Row]:
        places: dict[str, str] = {}
        homes: dict[str, str] = {}
        for record, row in self._selected():
            if row.id in places:
                raise InputError(
                    f"{record.place}: the id {row.id!r} is also used at {places[row.id]}. "
                    "Results are paired by id: give each row its own, or none."
                )
            places[row.id] = record.place
            # Two sheets may each number their conversations from 1. Production's ids mean the same anywhere.
            if row.conversation and not row.time:
                home = homes.setdefault(row.conversation, record.source)
                if home != record.source:
                    raise InputError(
                        f"{record.place}: {home} also has a conversation {row.conversation!r}. Rename one."
                    )
            yield row

    def _selected(self) -> Iterator[tuple[Record, Row]]:
        occurrences: Counter[str] = Counter()
        for record in self._records(occurrences):
            if self._factors is None:
                yield record, to_row(record)
            elif factor := self._factors.get(self._selection.key(record.data)):
                row = to_row(record)
                yield record, replace(row, weight=row.weight * factor)
        for location in self._unanswerable:
            for record in normalised(_file_records(locate(location)), occurrences):
                self._seen += 1
                yield record, replace(to_row(record), answerable=False)

    def _records(self, occurrences: Counter[str]) -> Iterator[Record]:
        self._seen = 0
        for location in self._paths:
            path = locate(location)
            with reaching(location):
                is_store = path.is_dir()
            records = self._traces(str(location)) if is_store else _file_records(path)
            for record in normalised(records, occurrences):
                self._seen += 1
                if is_store or self._selection.in_dates(record.data):
                    yield record

    def _traces(self, location: str) -> Iterator[Record]:
        traces = read_traces(location, since=self._selection.since, until=self._selection.until)
        seen = self._seen
        for data in traces.records():
            data["origin"] = data.get("origin") or "trace"
            yield Record(location, None, data)
        self._torn[location] = traces.torn
        if self._seen == seen:
            dated = " on the dates asked for" if self._selection.since or self._selection.until else ""
            raise InputError(f"{location}: this folder has no traces{dated}. To read a file, name the file.")


def _file_records(path: Path) -> Iterator[Record]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f'{path}: workbooks cannot be read. Save the sheet as "CSV UTF-8".')
    read = read_sheet if path.suffix.lower() in SHEET_SUFFIXES else read_json
    empty = True
    with reaching(path):
        if not path.is_file():
            # A pipe would be empty on the second pass.
            cause = "this is not a regular file" if path.exists() else "there is no such file or folder"
            raise InputError(f"{path}: {cause}.")
        for record in read(path):
            empty = False
            yield record
    if empty:
        raise InputError(f"{path}: there are no rows in this file.")
