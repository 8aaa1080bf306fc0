"""Sheets in CSV and in Excel workbooks, as spreadsheets and pandas save them."""

import csv
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from datetime import date, time
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from factbound.guard.errors import InputError, needs_extra
from factbound.guard.locations import open_bytes
from factbound.guard.rows import FIELDS
from factbound.replay.sources import records
from factbound.replay.sources.records import Record, bad_line, text_lines, too_long
from factbound.scoring.aliases import ALIASES, CONVERSATION_KEYS, names_of

CSV_SUFFIXES = (".csv", ".tsv")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")

Cells = tuple[str, list[str]]
"""A row's position and its cells."""

_SEPARATORS = ",;\t"
_HEADER_ROWS = 21
_LONGEST_HEADER = 20_000
_COLUMNS = {"id", "query", "response", "facts", "others", "context", "answerable", "grounded"}
_COLUMNS |= {"unanswerable", "conversation", "turn", *CONVERSATION_KEYS, *ALIASES}
_OUR_OWN = {*FIELDS, "version"} - _COLUMNS
_SPELLINGS = {name.lower(): name for name in (*ALIASES, "expectedOutput", "toolsCalled")}
_QUESTION_COLUMNS = {*names_of("query"), *CONVERSATION_KEYS, "inputs.query"}


def read_csv(path: Path, named: Collection[str]) -> Iterator[Record]:
    """`named` are the columns that `--column` reads."""
    lines = text_lines(path)
    top = list(islice(lines, _HEADER_ROWS))
    if not any(map(str.strip, top)):
        return
    scores = {
        (index, separator): _header_score(line[:_LONGEST_HEADER].split(separator), named)
        for index, line in enumerate(top)
        for separator in _SEPARATORS
    }
    start, separator = max(scores, key=scores.__getitem__)
    if not scores[start, separator]:
        raise _no_header(f"{path}, line 1", f"The file starts with {top[0][:80].strip()!r}.")
    yield from _records(str(path), _split(path, chain(top[start:], lines), start, separator))


def read_workbook(path: Path, named: Collection[str], notes: dict[str, None]) -> Iterator[Record]:
    """Every visible sheet that has a header."""
    with needs_extra("xlsx"):
        import openpyxl

    with open_bytes(path) as file:
        try:
            _refuse_large_parts(path, file)
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            yield from _sheets(path, book.worksheets, named, notes)
        except (InputError, MemoryError):
            raise
        except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise.
            cause = "Save it as an Excel Workbook (.xlsx) with no password."
            raise InputError(f"{path}: this workbook cannot be read ({error}). {cause}") from error


def column_name(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip().strip('"').strip().rstrip("?:* ").lower())
    # A sheet's own "Status" or "Time" column is not the field that we write under that name.
    return f"sheet_{name}" if name in _OUR_OWN else _SPELLINGS.get(name, name)


def _header_score(cells: Iterable[str], named: Collection[str]) -> int:
    """How many of the columns we know, or 0 if none of them can hold a question."""
    names = set(map(column_name, cells))
    asked_for = names & set(map(column_name, named))
    is_header = asked_for or names & _QUESTION_COLUMNS or ("conversation" in names and len(names) <= 3)
    return len(names & _COLUMNS | asked_for) if is_header else 0


def _no_header(place: str, seen: str) -> InputError:
    names = ", ".join(sorted(name for name in names_of("query") if name.islower()))
    return InputError(
        f"{place}: no header names a question column ({names}). {seen} Name yours with --column query=NAME."
    )


def _split(path: Path, lines: Iterable[str], start: int, separator: str) -> Iterator[Cells]:
    line, size = start + 1, 0

    def within_limit() -> Iterator[str]:
        nonlocal size
        for text in lines:
            if (size := size + len(text)) > records.MAX_ROW:
                raise too_long(path, line, "the row that starts here")
            yield text

    csv.field_size_limit(records.MAX_ROW)
    reader = csv.reader(within_limit(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield f"line {line}", cells
            line, size = start + reader.line_num + 1, 0
    except csv.Error as error:
        cause = f'a quoted cell is not closed properly ({error}). Write a quote inside a cell as "".'
        raise bad_line(path, line, cause) from error


def _refuse_large_parts(path: Path, file: BinaryIO) -> None:
    """A small workbook can unpack to any size."""
    limit = 2 * records.MAX_ROW
    if any(part.file_size > limit for part in zipfile.ZipFile(file).infolist() if ".xml" in part.filename):
        raise InputError(f'{path}: a sheet holds more than {limit >> 20} MB. Save it as "CSV UTF-8".')


def _sheets(
    path: Path, sheets: list[Any], named: Collection[str], notes: dict[str, None]
) -> Iterator[Record]:
    left_out = []
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
        rows = ((f"row {number}", list(map(_text, row))) for number, row in enumerate(sheet.values, 1))
        top = list(islice(rows, _HEADER_ROWS)) if sheet.sheet_state == "visible" else []
        scores = [_header_score(cells, named) for _, cells in top]
        if any(scores):
            start = scores.index(max(scores))
            padding = [""] * len(top[start][1])
            padded = (
                (position, cells + padding[len(cells) :]) for position, cells in chain(top[start:], rows)
            )
            yield from _records(f"{path}, sheet {sheet.title!r}", padded)
        else:
            left_out.append(repr(sheet.title))
    if len(left_out) == len(sheets):
        raise _no_header(str(path), f"Its sheets are {', '.join(left_out)}.")
    if left_out:
        notes[f"{path}: left out {', '.join(left_out)}, as hidden or without a question column."] = None


def _text(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Excel stores the carriage return of a pasted Windows line end as this escape.
    return "" if value is None else str(value).replace("_x000D_", "")


def _records(source: str, rows: Iterator[Cells]) -> Iterator[Record]:
    position, titles = next(rows)
    header = [column_name(unicodedata.normalize("NFC", title)) for title in titles]
    for name, count in Counter(header).items():
        if name and count > 1:
            raise InputError(f"{source}, {position}: there are {count} columns named {name!r}. Keep one.")
    for position, row in rows:
        cells = [unicodedata.normalize("NFC", cell).strip() for cell in row]
        if any(cells):
            try:
                yield Record(source, position, _named(header, cells), from_sheet=True)
            except ValueError as error:
                raise InputError(f"{source}, {position}: {error}") from error


def _named(header: list[str], cells: list[str]) -> dict[str, str | None]:
    if len(header) > 1 and [column_name(cell[:100]) for cell in cells] == header:
        raise ValueError("the header is repeated. Delete this row, or give each sheet its own --input.")
    width = max(index for index, name in enumerate(header, 1) if name)
    if len(cells) < width or any(cells[len(header) :]):
        raise ValueError(
            f"the row has {len(cells)} cells and the header has {width}. "
            "Give it a cell for each column, and put quotes around text with a separator or a line break."
        )
    names = (name or f"column_{index}" for index, name in enumerate(header, 1))
    return {name: cell or None for name, cell in zip(names, cells, strict=False)}
