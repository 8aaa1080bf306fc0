"""Each row as a turn of its conversation, which may resume at any later row."""

import sqlite3
from dataclasses import replace
from typing import Any, Self

from factbound.guard.rows import Row
from factbound.guard.serialising import MAX_LEVELS
from factbound.guard.turns import MAX_TURNS, Turn, follow, memo
from factbound.scoring.deciding.rescoring import Receipt
from factbound.scoring.gate.recorded import without_recorded

_EARLIER = (
    "SELECT memo FROM turns WHERE conversation = ? AND turn <= ? ORDER BY turn DESC, rowid DESC LIMIT ?"
)


class Conversations:
    """What earlier turns left behind goes to a private temporary database, so that memory stays flat."""

    def __enter__(self) -> Self:
        self._memos = sqlite3.connect("", check_same_thread=False)
        self._memos.execute("CREATE TABLE turns (conversation, turn, memo)")
        self._memos.execute("CREATE INDEX by_conversation ON turns (conversation, turn)")
        return self

    def __exit__(self, *exception: object) -> None:
        self._memos.close()

    def turn(self, row: Row) -> Turn:
        row = _within_depth(without_recorded(row))
        earlier = []
        if row.conversation is not None:
            place = (ascii(row.conversation), row.turn or 0)
            earlier = [data for (data,) in self._memos.execute(_EARLIER, (*place, MAX_TURNS + 1))]
            self._memos.execute("INSERT INTO turns VALUES (?, ?, ?)", (*place, memo(row)))
        # A result's row holds its conversation's evidence already.
        receipt = Receipt.of(row)
        return Turn(row, receipt.follows_up) if receipt else follow(row, earlier[::-1])


def _within_depth(row: Row) -> Row:
    """Cut off values that are nested too deeply to be stored or written, so that one row stops no run."""
    parts = {name: _cut(getattr(row, name)) for name in ("facts", "others", "messages", "ids", "extra")}
    request = row.request and replace(row.request, body=_cut(row.request.body))
    calls = tuple(
        replace(call, arguments=_cut(call.arguments), result=_cut(call.result)) for call in row.calls
    )
    return replace(row, request=request, calls=calls, **parts)


def _cut(value: Any, levels: int = MAX_LEVELS) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, levels - 1) for key, item in value.items()} if levels else "[TOO_DEEP]"
    if isinstance(value, list):
        return [_cut(item, levels - 1) for item in value] if levels else "[TOO_DEEP]"
    return value
