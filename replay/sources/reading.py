"""Several sources as one checked sequence of rows."""

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from factbound.guard.errors import InputError
from factbound.guard.locations import Location, locate, reaching
from factbound.guard.rows import Row
from factbound.guard.store import read_traces
from factbound.guard.turns import EVIDENCE_ROLES
from factbound.replay.sources import otlp, sheets
from factbound.replay.sources.columns import Columns
from factbound.replay.sources.json_files import read_json
from factbound.replay.sources.libraries import EXPECTED_KEYS, from_azure_results, rows_in
from factbound.replay.sources.normalising import Normaliser, to_row
from factbound.replay.sources.records import Record
from factbound.replay.sources.selection import Selection
from factbound.scoring.aliases import ANSWER_KEYS, unread_replies

_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")


def read_rows(
    paths: Iterable[Location],
    selection: Selection | None = None,
    *,
    unanswerable: Iterable[Location] = (),
    columns: Mapping[str, str] | None = None,
    need_columns: bool = True,
) -> "Rows":
    """Check files and traces folders from end to end, and return their rows.

    Every row of the `unanswerable` files is taken, whatever the selection, and marked as such.
    `columns` gives, for a field, the column, key or selector to read it from. With `need_columns`,
    some row must have each.
    """
    named = Columns(columns or {}, needed=need_columns)
    return Rows(list(paths), selection or Selection(), list(unanswerable), named)


class Rows:
    """Rows that are known to be usable. Each pass reads the sources again; only a sample is held."""

    def __init__(
        self,
        paths: Sequence[Location],
        selection: Selection,
        unanswerable: Sequence[Location],
        columns: Columns,
    ) -> None:
        self._paths, self._selection, self._unanswerable = paths, selection, unanswerable
        self._columns = columns
        self.effects: set[str] = set()
        """The tools with effects that any row calls, even one that the selection leaves out."""
        self._with_replies: set[str] = set()
        self._notes: dict[str, None] = {}
        self._unread = _Unread()
        self._seen = 0
        self._factors: dict[int, float] | None = None
        if selection.chooses:
            records = self._records(Normaliser(self._with_replies))
            self._factors = selection.choose(record.data for record in records)
        self._held = list(self._checked()) if selection.sample else None
        self._count = sum(1 for _ in self)
        columns.confirm()
        if not self._count:
            narrowed = "" if selection == Selection() else " that match the dates and verdicts asked for"
            raise InputError(
                " ".join([f"{', '.join(map(str, paths))}: there are no rows{narrowed}.", *self._notes])
            )

    def __iter__(self) -> Iterator[Row]:
        return self._checked() if self._held is None else iter(self._held)

    def __len__(self) -> int:
        return self._count

    @property
    def notes(self) -> list[str]:
        """What was left out, as sentences."""
        notes = [*self._notes, *self._unread.notes()]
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
            self._unread.see(record.source, row)
            yield row

    def _selected(self) -> Iterator[tuple[Record, Row]]:
        normalise = Normaliser(self._with_replies)
        for record in self._records(normalise):
            if self._factors is None:
                yield record, to_row(record)
            elif factor := self._factors.get(self._selection.key(record.data)):
                row = to_row(record)
                yield record, replace(row, weight=row.weight * factor)
        for found in self._found(self._unanswerable):
            for record in normalise(found):
                self._seen += 1
                yield record, replace(to_row(record), answerable=False)

    def _records(self, normalise: Normaliser) -> Iterator[Record]:
        self._seen = 0
        for found in self._found(self._paths):
            for record in normalise(found):
                self._seen += 1
                self.effects.update(_effects(record))
                if record.position is None or self._selection.in_dates(record.data):
                    yield record

    def _found(self, locations: Iterable[Location]) -> Iterator[Record]:
        """Spans come last, since one trace may lie in several files."""
        with closing(otlp.Traces()) as traces:
            for location in locations:
                path = locate(location)
                with reaching(location):
                    is_store = path.is_dir()
                if is_store:
                    yield from self._store(str(location))
                    continue
                for record in self._file(path):
                    if otlp.is_export(record.data):
                        traces.add(record)
                    else:
                        yield from map(self._with_columns, rows_in(record))
            yield from traces.records()
            if traces.without_reply:
                self._notes[
                    f"Left out {traces.without_reply:,} trace(s) whose spans hold no model's reply. "
                    "docs/inputs.md says how to record the messages on spans."
                ] = None

    def _with_columns(self, record: Record) -> Record:
        return self._columns.apply(record._replace(data=from_azure_results(record.data)))

    def _store(self, location: str) -> Iterator[Record]:
        traces = read_traces(location, since=self._selection.since, until=self._selection.until)
        seen = self._seen
        for data in traces.records():
            data["origin"] = data.get("origin") or "trace"
            yield Record(location, None, data)
        if traces.torn:
            self._notes[f"{location}: skipped {traces.torn} torn line(s)."] = None
        if self._seen == seen:
            dated = " on the dates asked for" if self._selection.since or self._selection.until else ""
            raise InputError(f"{location}: this folder has no traces{dated}. To read a file, name the file.")

    def _file(self, path: Path) -> Iterator[Record]:
        empty = True
        with reaching(path):
            if not path.is_file():
                # A pipe would be empty on the second pass.
                cause = "this is not a regular file" if path.exists() else "there is no such file or folder"
                raise InputError(f"{path}: {cause}.")
            try:
                for record in self._reader(path):
                    empty = False
                    yield record
            except MemoryError:
                raise InputError(f"{path}: a row is too large for the memory that is free.") from None
        if empty:
            raise InputError(f"{path}: there are no rows in this file.")

    def _reader(self, path: Path) -> Iterator[Record]:
        suffix = path.suffix.lower()
        if suffix in _OTHER_WORKBOOKS:
            raise InputError(
                f'{path}: this kind of workbook cannot be read. Save it as .xlsx or "CSV UTF-8".'
            )
        if suffix in sheets.WORKBOOK_SUFFIXES:
            return sheets.read_workbook(path, self._columns.titles, self._notes)
        return (
            sheets.read_csv(path, self._columns.titles) if suffix in sheets.CSV_SUFFIXES else read_json(path)
        )


def _effects(record: Record) -> list[str]:
    calls = record.data.get("calls")
    listed = calls if isinstance(calls, list) else ()
    return [str(call.get("name")) for call in listed if isinstance(call, dict) and call.get("effects")]


class _Unread:
    """Finds files whose facts or replies are missing, where a field of the user's may hold them."""

    def __init__(self) -> None:
        self._fields: dict[str, dict[str, None]] = {}
        self._with_facts: set[str] = set()
        self._replies: dict[str, str] = {}

    def see(self, source: str, row: Row) -> None:
        if row.response is None and row.origin is None and (replies := unread_replies(row.extra)):
            self._replies.setdefault(source, replies[0])
        if source in self._with_facts:
            return
        messages = row.messages if isinstance(row.messages, list) else ()
        shown = any(isinstance(each, dict) and each.get("role") in EVIDENCE_ROLES for each in messages)
        if shown or row.calls or row.facts is not None or row.context is not None:
            self._with_facts.add(source)
        elif row.response is not None and row.origin in (None, "golden"):
            unread = (name for name, value in row.extra.items() if value is not None)
            self._fields.setdefault(source, {}).update(dict.fromkeys(unread))

    def notes(self) -> Iterator[str]:
        for source, name in self._replies.items():
            yield (
                f"Warning: {source} has rows with no `response`, and {name!r} was not read. "
                f"To score it as the model's reply, add --column {shlex.quote(f'response={name}')}."
            )
        for source, fields in self._fields.items():
            names = [name for name in fields if name not in EXPECTED_KEYS | ANSWER_KEYS][:12]
            if names and source not in self._with_facts:
                yield (
                    f"Warning: no row of {source} has facts or context, and these fields were not read: "
                    f"{', '.join(map(repr, names))}. If one holds them, add --column context=NAME or "
                    "--column facts=NAME."
                )
