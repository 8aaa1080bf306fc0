"""Question sheets in CSV, as spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from factbound.guard.errors import InputError
from factbound.guard.rows import FIELDS
from factbound.replay.sources.json_files import MAX_LINE_BYTES
from factbound.replay.sources.records import Record, bad_line, decode
from factbound.scoring.aliases import ALIASES

SHEET_SUFFIXES = (".csv", ".tsv")
_SEPARATORS = ",;\t"
_LINES_ABOVE_HEADER = 20
_COLUMNS = {"id", "query", "response", "facts", "others", "context", "answerable", "grounded"}
_COLUMNS |= {"unanswerable", "conversation", "turn", *ALIASES}
_QUESTION_COLUMNS = {"query"} | {alias for alias, name in ALIASES.items() if name == "query"}


def read_sheet(path: Path) -> Iterator[Record]:
    text = unicodedata.normalize("NFC", decode(path, path.read_bytes()))
    if not text.strip():
        return
    lines = list(io.StringIO(text, newline=None))
    csv.field_size_limit(MAX_LINE_BYTES)
    start, separator = _find_header(path, lines)
    rows = _split(path, lines, start, separator)
    header = [_column_name(cell) for cell in next(rows)[1]]
    for name, count in Counter(header).items():
        if name and count > 1:
            raise bad_line(path, start + 1, f"there are {count} columns named {name!r}. Keep one.")
    for line, cells in rows:
        if any(cells):
            try:
                yield Record(str(path), line, _named(header, cells))
            except ValueError as error:
                raise bad_line(path, line, str(error)) from error


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    """The line and separator that give a question column and the most other columns that we know."""
    known: dict[tuple[int, str], int] = {}
    for index, line in enumerate(islice(lines, _LINES_ABOVE_HEADER + 1)):
        for separator in _SEPARATORS:
            names = {_column_name(cell) for cell in line.split(separator)}
            if names & _QUESTION_COLUMNS:
                known[index, separator] = len(names & _COLUMNS)
    if not known:
        raise InputError(
            f"{path}, line 1: no header names a question column ({', '.join(sorted(_QUESTION_COLUMNS))}). "
            f"The file starts with {lines[0].strip()[:80]!r}."
        )
    return max(known, key=known.__getitem__)


def _split(path: Path, lines: list[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The cells of each row, with the line on which it starts."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = start + reader.line_num + 1
    except csv.Error as error:
        cause = f'a quoted cell is not closed properly ({error}). Write a quote inside a cell as "".'
        raise bad_line(path, line, cause) from error


def _column_name(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip().strip('"').strip().rstrip("?:* ").lower())
    # A sheet's own "Status" or "Time" column is not the field that we write under that name.
    return f"sheet_{name}" if name in {*FIELDS, "version"} - _COLUMNS else name


def _named(header: list[str], cells: list[str]) -> dict[str, Any]:
    if len(header) > 1 and [_column_name(cell) for cell in cells] == header:
        raise ValueError("the header is repeated. Delete this row, or give each sheet its own --input.")
    width = max(index for index, name in enumerate(header, 1) if name)
    if len(cells) < width or any(cells[len(header) :]):
        raise ValueError(
            f"the row has {len(cells)} cells and the header has {width}. "
            "Give it a cell for each column, and put quotes around text with a separator or a line break."
        )
    names = (name or f"column_{index}" for index, name in enumerate(header, 1))
    data = {name: _value(name, cell) for name, cell in zip(names, cells, strict=False) if cell}
    return data | {"origin": "golden"} if _is_golden(header) else data


def _is_golden(header: list[str]) -> bool:
    """A column of model answers is `response`; one of expected answers has another name."""
    return not {"response", "response_text"} & set(header)


def _value(column: str, cell: str) -> Any:
    name = ALIASES.get(column, column)
    # A passage may open with a citation such as "[1]".
    if name in ("facts", "others") or (name == "context" and re.match(r'\[\s*["\]]', cell)):
        try:
            return orjson.loads(cell)
        except orjson.JSONDecodeError as error:
            hint = "Plain text belongs in a source_passage column."
            raise ValueError(f"the {column} cell is not valid JSON: {error.msg}. {hint}") from error
    return cell
