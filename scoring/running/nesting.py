"""Cutting off values that are nested too deeply to be stored or written, so that one row stops no run."""

from dataclasses import replace
from typing import Any

from factbound.guard.rows import Row

# orjson writes 254 levels. The exact check gives up far sooner, so facts that were cut cannot pass.
MAX_LEVELS = 200


def within_depth(row: Row) -> Row:
    return replace(row, facts=_cut(row.facts), others=_cut(row.others), extra=_cut(row.extra))


def _cut(value: Any, levels: int = MAX_LEVELS) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, levels - 1) for key, item in value.items()} if levels else "[TOO_DEEP]"
    if isinstance(value, list):
        return [_cut(item, levels - 1) for item in value] if levels else "[TOO_DEEP]"
    return value
