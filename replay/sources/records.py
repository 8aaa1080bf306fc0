"""What a file holds before it becomes a row, and reading its text within a limit."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from factbound.guard.errors import InputError
from factbound.guard.locations import open_bytes
from factbound.guard.store.lines import MAX_LINE

Data = dict[str, Any]

MAX_ROW = MAX_LINE
"""Characters in a line, in a row of a sheet, or in an item of an array."""

UNFINISHED_KEY = "factbound_unfinished"
"""Opens the file in which `send` saves its progress, so that no reader takes it for transcripts."""


class Record(NamedTuple):
    source: str
    position: str | None
    """Such as "line 3". A trace in a folder has none."""
    data: Data
    from_sheet: bool = False
    """Its values are cells: text, or None when empty."""

    @property
    def place(self) -> str:
        return f"{self.source}, {self.position or 'row ' + str(self.data.get('id'))}"

    @property
    def is_ours(self) -> bool:
        """factbound wrote it, so any other name in it is a field of the user's."""
        return "version" in self.data and "origin" in self.data


def bad_line(source: object, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def too_long(source: object, line: int, what: str = "the line") -> InputError:
    return bad_line(source, line, f"{what} is longer than {MAX_ROW >> 20} MB.")


def open_text(path: Path) -> TextIO:
    """Bytes that are not UTF-8 come through escaped, so that `as_utf8` can name their line."""
    return io.TextIOWrapper(open_bytes(path), encoding="utf-8-sig", errors="surrogateescape")


def as_utf8(source: object, text: str, first_line: int) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        cause = 'this is not UTF-8 text. Save the file as UTF-8 (in Excel, "CSV UTF-8").'
        raise bad_line(source, first_line + text.count("\n", 0, error.start), cause) from None


def text_lines(path: Path) -> Iterator[str]:
    with open_text(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW + 1), ""), 1):
            if len(line) > MAX_ROW:
                raise too_long(path, number)
            if not line.isascii():
                as_utf8(path, line, number)
            yield line
