"""A row as the page's script wants it: nothing but text, already cut where it is to be marked."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import orjson

from factbound.scoring.gate.faults import Fault, faults_of
from factbound.scoring.gate.run import Entry, Track, kinds_of, track_of
from factbound.scoring.gate.tally import group_of
from factbound.scoring.results import Outcome

_FACTS_SHOWN = 300
_DISTINCTIVE = 7
"""A value of more characters than this is not found in a sentence by chance."""


def row_json(entry: Entry) -> bytes:
    result, before, row = entry.result, entry.before, entry.result.row
    failed = result.outcome is Outcome.FAIL
    faults = faults_of(result)
    expected = {fault.instead.casefold() for fault in faults if fault.instead}
    passages = [row.context] if isinstance(row.context, str) else row.context or []
    data = {
        "id": row.id,
        "group": group_of(result),
        "change": entry.change,
        "track": track_of(result) if failed else None,
        "kinds": kinds_of(result) if failed else None,
        "score": result.score,
        "relevance": result.relevance,
        "query": row.query,
        "reply": pieces(row.response or "", faults),
        "faults": [(fault.kind, fault.said, fault.relation, fault.instead) for fault in faults],
        # Track A's reason only repeats its findings.
        "reason": None if faults and track_of(result) is Track.CHECK else result.reason,
        "facts": _table(row.facts, expected),
        "others": _table(row.others, set()),
        "context": [passage for passage in passages if passage],
        "known": row.facts is not None or row.context is not None,
        "fields": _table(dict(row.extra, conversation=row.conversation), set()),
        "before": before and (group_of(before), before.row.response),
    }
    # An escaped "<" cannot close the script element that holds the rows.
    present = {key: value for key, value in data.items() if value not in (None, [])}
    return orjson.dumps(present).replace(b"<", rb"\u003c")


def pieces(text: str, faults: Sequence[Fault]) -> list[str]:
    """Plain and marked text in turn. The cuts are made here since JavaScript counts an emoji as two."""
    cuts = [0]
    for start, end in sorted((fault.start, fault.end) for fault in faults if fault.end > fault.start):
        if len(cuts) > 1 and start <= cuts[-1]:
            cuts[-1] = max(cuts[-1], end)
        else:
            cuts += (start, end)
    return [text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]


def _table(value: Any, expected: set[str]) -> list[tuple[str, str, bool]]:
    """Each fact's name and value, and whether a fault points at it."""
    leaves = list(islice(_leaves(value, ""), _FACTS_SHOWN + 1))
    if len(leaves) > _FACTS_SHOWN:
        leaves[-1] = ("…", "The results file has the rest.")
    return [(name, text, any(_points_at(each, name, text) for each in expected)) for name, text in leaves]


def _points_at(expected: str, name: str, value: str) -> bool:
    """A fault gives the value alone, with its unit, after its field's name, or within a sentence."""
    name, value = name.rpartition(".")[2].casefold(), value.casefold()
    if expected in (value, f"{name}: {value}"):
        return True
    return value in expected if len(value) > _DISTINCTIVE else expected.startswith(f"{value} ")


def _leaves(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else str(key))
    elif isinstance(value, list | tuple) and any(isinstance(inner, dict | list) for inner in value):
        for index, inner in enumerate(value):
            yield from _leaves(inner, f"{path}[{index}]")
    elif isinstance(value, list | tuple):
        if value:
            yield path, ", ".join(map(_text, value))
    elif value is not None:
        yield path, _text(value)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()
