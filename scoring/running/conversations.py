"""A turn with unknown facts uses its conversation's latest."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from factbound.guard.rows import Row
from factbound.scoring.deciding.turn import Turn, facts_are_unknown
from factbound.scoring.gate.recorded import without_recorded

# orjson writes 254 levels. The check gives up far sooner, so facts that were cut cannot pass.
_MAX_LEVELS = 200
_LATEST = """
    SELECT facts FROM turns WHERE conversation = ? AND turn <= ? AND facts IS NOT NULL
    ORDER BY turn DESC, rowid DESC LIMIT 1
"""
_QUERIES = (
    "SELECT query FROM turns WHERE conversation = ? AND turn <= ? ORDER BY turn DESC, rowid DESC LIMIT 20"
)


def as_turns(rows: Iterable[Row]) -> Iterator[Turn]:
    """Any conversation may resume at any row, so their history goes to a private temporary database."""
    with closing(sqlite3.connect("", check_same_thread=False)) as history:
        history.execute("CREATE TABLE turns (conversation, turn, query, facts)")
        history.execute("CREATE INDEX by_conversation ON turns (conversation, turn)")
        for row in map(_within_depth, map(without_recorded, rows)):
            yield Turn(row) if row.conversation is None else _follow(row, history)


def _follow(row: Row, history: sqlite3.Connection) -> Turn:
    place = (ascii(row.conversation), row.turn or 0)
    unknown = facts_are_unknown(row)
    facts = None if unknown else pickle.dumps((row.facts, row.others, row.context, row.personal))
    earlier = [pickle.loads(query) for (query,) in history.execute(_QUERIES, place)]
    history.execute("INSERT INTO turns VALUES (?, ?, ?, ?)", (*place, pickle.dumps(row.query), facts))

    if unknown and (latest := history.execute(_LATEST, place).fetchone()):
        facts, others, context, personal = pickle.loads(latest[0])
        others = others if row.others is None else row.others
        row = replace(row, facts=facts, others=others, context=context, personal=row.personal or personal)
    return Turn(row, follows_up=unknown, earlier_queries=tuple(filter(None, reversed(earlier))))


def _within_depth(row: Row) -> Row:
    """Cut off values that are nested too deeply to be stored or written, so that one row stops no run."""
    parts = {name: _cut(getattr(row, name)) for name in ("facts", "others", "messages", "ids", "extra")}
    request = row.request and replace(row.request, body=_cut(row.request.body))
    return replace(row, request=request, **parts)


def _cut(value: Any, levels: int = _MAX_LEVELS) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, levels - 1) for key, item in value.items()} if levels else "[TOO_DEEP]"
    if isinstance(value, list):
        return [_cut(item, levels - 1) for item in value] if levels else "[TOO_DEEP]"
    return value
