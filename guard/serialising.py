"""JSON that always reads back, whatever a client or a tool put in the value."""

import json
import sys
from decimal import Decimal
from typing import Any

import orjson

from factbound.guard.records import plain, unwrap

MAX_LEVELS = 200
"""orjson writes 254 levels. The check gives up far sooner, so facts that were cut cannot pass."""

_INTEGERS = range(-(2**63), 2**64)
_MOST_BITS = 14_000  # Python refuses to spell out more than 4,300 digits.


def dumps(value: Any) -> bytes:
    """Raises ValueError for a value that holds itself."""
    try:
        return orjson.dumps(value, default=_unwrapped)
    except orjson.JSONEncodeError:
        return orjson.dumps(_writable(value, MAX_LEVELS, set()))


def kept(value: Any) -> bytes:
    """`dumps` for bytes that will be held on to. Each of orjson's own takes up kilobytes, however short."""
    return bytes(memoryview(dumps(value)))


def loads(data: bytes) -> Any:
    """Raises ValueError. Version 0.1 wrote numbers that orjson refuses, which become text here."""
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        try:
            return orjson.loads(dumps(json.loads(data, parse_int=_integer)))
        except RecursionError:
            raise ValueError("the JSON is nested too deeply") from None


def snapshot(value: Any) -> Any:
    """A JSON-like copy that later changes to the value do not reach. Raises what `plain` raises."""
    try:
        return orjson.loads(orjson.dumps(value, default=unwrap))
    except orjson.JSONEncodeError:
        return plain(value)


def _unwrapped(value: Any) -> Any:
    return str(value) if isinstance(value, Decimal) else unwrap(value)


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) <= 20 else digits


def _writable(value: Any, levels: int, around: set[int]) -> Any:
    """Half a surrogate pair becomes one `?`, which keeps findings in place. Huge numbers become text."""
    identity, value = id(value), _unwrapped(value)
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, float):
        return float(value)
    if isinstance(value, int) and int(value) not in _INTEGERS:
        if value.bit_length() < sys.float_info.max_exp and float(value) == value:
            return float(value)
        return str(value) if value.bit_length() < _MOST_BITS else "[TOO_LARGE]"
    if not isinstance(value, dict | list):
        return value
    if identity in around:
        raise ValueError("the value holds itself")
    if not levels:
        return "[TOO_DEEP]"
    around = around | {identity}
    if isinstance(value, list):
        return [_writable(item, levels - 1, around) for item in value]
    return {
        str(_writable(key, 1, around)): _writable(item, levels - 1, around) for key, item in value.items()
    }
