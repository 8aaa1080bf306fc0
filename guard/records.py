"""Turning an app's own objects into JSON-like values."""

import dataclasses
from collections.abc import Collection, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from numbers import Integral, Real
from typing import Any

from factbound.guard.errors import InputError

MAX_DEPTH = 32


def plain(value: Any) -> Any:
    """Dataclasses, Pydantic models, dates and the like as dicts, lists, strings and numbers."""
    return _plain(value, 0)


def _plain(value: Any, depth: int) -> Any:
    if depth > 4 * MAX_DEPTH:
        raise InputError(
            "the facts are nested too deeply or refer to themselves; pass only the fields needed"
        )
    value = unwrap(value)
    if isinstance(value, dict):
        return {str(unwrap(key)): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, depth + 1) for item in value]
    return value


def unwrap(value: Any) -> Any:
    """One level of `plain`. An object with nothing to read, such as a generator, becomes None."""
    if isinstance(value, Enum):
        return unwrap(value.value)
    if value is None or isinstance(value, str | int | float | dict | list):
        return value
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds() / 60:g} minutes"
    if isinstance(value, Decimal | Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, bytes | bytearray):
        return value.decode(errors="replace")
    return _unwrap_object(value)


def _unwrap_object(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    for method in ("model_dump", "_asdict", "tolist"):
        if hasattr(value, method):
            return unwrap(getattr(value, method)())
    if isinstance(value, Collection):
        return list(value)
    if attributes := {key: item for key, item in getattr(value, "__dict__", {}).items() if key[0] != "_"}:
        return attributes
    if not (text := str(value)).startswith("<"):
        return text
    slots = (name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()))
    return {name: getattr(value, name, None) for name in slots if name[0] != "_"} or None


def is_empty(value: Any) -> bool:
    """Whether a lookup found nothing: `[]`, `""`, `[" "]`, a record of nulls, or `"[]"`."""
    value = unwrap(value)
    if isinstance(value, str):
        return value.strip() in ("", "[]", "{}", "null")
    if isinstance(value, dict | list):
        return all(map(is_empty, value.values() if isinstance(value, dict) else value))
    return value is None
