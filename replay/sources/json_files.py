"""JSON Lines, one JSON array, or indented JSON objects, whatever the file's name says."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import orjson

from factbound.guard.serialising import loads
from factbound.guard.store.histories import Restorer
from factbound.replay.sources import records
from factbound.replay.sources.records import (
    UNFINISHED_KEY,
    Record,
    as_utf8,
    bad_line,
    open_text,
    text_lines,
    too_long,
)

_SHAPES = "A file holds one JSON object a line, or one JSON array of objects; a sheet's name ends in .csv."
_INDENTED = re.compile(r"\{(?:[^\n]*[,\[{])?[ \t]*\n")
_WRITTEN_BY_US = '{"version":'
_SPACE = re.compile(r"\s*")
_CHUNK = 1 << 20


def read_json(path: Path) -> Iterator[Record]:
    with open_text(path) as file:
        start = file.read(4096).lstrip()
    read = _array_items if start.startswith("[") else _objects if _INDENTED.match(start) else _lines
    source, histories = str(path), Restorer()
    for line, value in read(path):
        if not isinstance(value, dict):
            raise bad_line(path, line, f"this is not a JSON object. {_SHAPES}")
        if UNFINISHED_KEY in value:
            raise bad_line(path, line, "this replay was interrupted. Finish it: repeat it with --resume.")
        yield Record(source, f"line {line}", histories.restore(value))


def _lines(path: Path) -> Iterator[tuple[int, Any]]:
    for line, content in enumerate(text_lines(path), 1):
        if text := content.strip().removeprefix("\ufeff"):
            yield line, _parse(path, text, line)


def _array_items(path: Path) -> Iterator[tuple[int, Any]]:
    """Each item with the line on which it starts."""
    with open_text(path) as file:
        stream = _Stream(path, file)
        stream.expect("[")
        while stream.peek() != "]":
            line, text = stream.value()
            yield line, _parse(path, text, line)
            if stream.peek() != "]":
                stream.expect(",")
        stream.expect("]")
        stream.expect("")


def _objects(path: Path) -> Iterator[tuple[int, Any]]:
    with open_text(path) as file:
        stream = _Stream(path, file)
        while stream.peek():
            line, text = stream.value()
            yield line, _parse(path, text, line)


def _parse(path: Path, text: str, first_line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        try:
            lenient = loads(text.encode())
        except ValueError:
            lenient = None
        # Azure's results have NaN for a missing value, and version 0.1 wrote numbers that orjson refuses.
        if isinstance(lenient, dict) and (
            text.startswith(_WRITTEN_BY_US) or ("rows" in lenient and "metrics" in lenient)
        ):
            return lenient
        raise _invalid(path, error, first_line) from error


def _invalid(path: Path, error: json.JSONDecodeError, first_line: int) -> Exception:
    near = error.doc[error.pos : error.pos + 20]
    at = f"at {near!r}" if near else "at the end"
    cause = f"this is not valid JSON: {error.msg} (column {error.colno}, {at}). {_SHAPES}"
    return bad_line(path, first_line + error.lineno - 1, cause)


class _Stream:
    """Finds where each value of a file ends, and holds little more than one of them."""

    def __init__(self, path: Path, file: TextIO) -> None:
        self._path, self._file = path, file
        self._text, self._at, self._line = "", 0, 1
        self._decoder = json.JSONDecoder(parse_int=len)

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            assert space is not None
            self._move(space.end())
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def expect(self, wanted: str) -> None:
        if self.peek() != wanted:
            problem = json.JSONDecodeError(f"expected {wanted or 'the end'}", self._text[self._at :], 0)
            raise _invalid(self._path, problem, self._line)
        self._move(self._at + len(wanted))

    def value(self) -> tuple[int, str]:
        """The next value's first line, and its text."""
        self.peek()
        line, end = self._line, self._end()
        text = self._text[self._at : end]
        self._move(end)
        return line, text

    def _end(self) -> int:
        while True:
            try:
                return self._decoder.raw_decode(self._text, self._at)[1]
            except RecursionError:
                raise bad_line(self._path, self._line, "this is nested too deeply.") from None
            except json.JSONDecodeError as error:
                may_be_cut = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 20
                if not (may_be_cut and self._read_more()):
                    lines_before = self._text.count("\n", 0, self._at)
                    raise _invalid(self._path, error, self._line - lines_before) from None

    def _read_more(self) -> bool:
        held = len(self._text) - self._at
        if held > records.MAX_ROW:
            raise too_long(self._path, self._line, "the value that starts here")
        if more := self._file.read(min(max(_CHUNK, held), records.MAX_ROW + 1 - held)):
            as_utf8(self._path, more, self._line + self._text.count("\n", self._at))
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to
