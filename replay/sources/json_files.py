"""JSON Lines, or one JSON array, whatever the file's name says."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from factbound.guard.locations import open_bytes
from factbound.replay.sources.records import UNFINISHED_KEY, Record, bad_line, decode

MAX_LINE_BYTES = 32 * 1024 * 1024
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_SHAPES = "A file holds one JSON object a line, or one JSON array of objects; a sheet's name ends in .csv."


def read_json(path: Path) -> Iterator[Record]:
    with open_bytes(path) as file:
        is_array = file.read(4096).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[")
    source = str(path)
    for line, value in _array_items(path) if is_array else _lines(path):
        if not isinstance(value, dict):
            raise bad_line(path, line, f"this is not a JSON object. {_SHAPES}")
        if UNFINISHED_KEY in value:
            raise bad_line(path, line, "this replay was interrupted. Finish it: repeat it with --resume.")
        yield Record(source, line, value)


def _lines(path: Path) -> Iterator[tuple[int, Any]]:
    with open_bytes(path) as file:
        for line, content in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), 1):
            if len(content) > MAX_LINE_BYTES:
                raise bad_line(path, line, f"the line is longer than {MAX_LINE_BYTES >> 20} MB.")
            if text := decode(path, content, line).strip():
                yield line, _parse(path, text, line)


def _array_items(path: Path) -> Iterator[tuple[int, Any]]:
    """Each item with the line on which it starts."""
    text = decode(path, path.read_bytes())
    items = _parse(path, text, 1)
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, text.index("[") + 1
    for item in items:
        gap = _BETWEEN_ITEMS.match(text, end)
        assert gap is not None
        line += text.count("\n", start, gap.end())
        start = gap.end()
        _, end = decoder.raw_decode(text, start)
        yield line, item


def _parse(path: Path, text: str, first_line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        near = text[error.pos : error.pos + 20]
        at = f"at {near!r}" if near else "at the end"
        cause = f"this is not valid JSON: {error.msg} (column {error.colno}, {at}). {_SHAPES}"
        raise bad_line(path, first_line + error.lineno - 1, cause) from error
