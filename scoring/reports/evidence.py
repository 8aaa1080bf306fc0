"""What a reply was held against, laid out to be read, with the facts that its faults point at marked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import orjson

from factbound.guard.records import MAX_DEPTH
from factbound.guard.reviews.subjects import decoded
from factbound.guard.rows import Row
from factbound.scoring.gate.faults import Fault
from factbound.scoring.reports.terminal import clip

_FACTS_READ = 5000
_DISTINCTIVE = 7
"""A value of more characters than this is not found in a sentence by chance."""
_INDEX = re.compile(r"\[(\d+)\]")


@dataclass(slots=True)
class Fact:
    path: str
    value: str
    marked: bool = False


@dataclass(slots=True)
class Source:
    """A record's fields, or passages."""

    title: str
    facts: list[Fact] = field(default_factory=list)
    passages: list[str] = field(default_factory=list)
    tool: str | None = None
    in_front: bool = True
    """False for what a reader seldom needs, such as an earlier tool result that no fault points at."""

    @property
    def is_marked(self) -> bool:
        return any(fact.marked for fact in self.facts)


def sources_of(row: Row, faults: Sequence[Fault]) -> list[Source]:
    passages = [row.context] if isinstance(row.context, str) else row.context or []
    tools = list(_tool_results(row.messages or ()))[::-1]
    sources = [
        Source("Facts", facts_in(row.facts)),
        Source("Context", passages=[passage for passage in passages if passage]),
        *tools,
        Source("Other records", facts_in(row.others), in_front=False),
    ]
    sources = [source for source in sources if source.facts or source.passages]
    for fault in faults:
        _mark(sources, fault)
    pointed_at = any(source.is_marked for source in sources)
    for source in sources:
        if source.tool is not None:
            source.in_front = source is sources[0] and not pointed_at
        source.in_front |= source.is_marked
    return sorted(sources, key=lambda source: not source.in_front)


def question_of(row: Row) -> str | None:
    """An agent's row may have it only as the user's last message."""
    asked = (text_of(each) for each in reversed(row.messages or ()) if each.get("role") == "user")
    return row.query or next(asked, None)


def text_of(message: Mapping[str, Any]) -> str:
    content = message.get("content") or ""
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return _text(content)


def facts_in(value: Any) -> list[Fact]:
    return [] if value in (None, [], {}, "") else list(islice(_leaves(value, "", 0), _FACTS_READ))


def nearest(facts: Sequence[Fact], count: int) -> list[Fact]:
    """At most `count` facts in their order: the marked ones and their neighbours."""
    marked = [index for index, fact in enumerate(facts) if fact.marked][:count] or [0]
    ranked = sorted(range(len(facts)), key=lambda index: min(abs(index - each) for each in marked))
    return [facts[index] for index in sorted(ranked[:count])]


def _tool_results(messages: Sequence[Mapping[str, Any]]) -> Iterator[Source]:
    calls: dict[Any, Mapping[str, Any]] = {}
    for message in messages:
        calls |= {call.get("id"): call.get("function") or {} for call in message.get("tool_calls") or ()}
        if message.get("role") == "tool":
            call = calls.get(message.get("tool_call_id"), {})
            name = str(message.get("name") or call.get("name") or "a tool")
            given = ", ".join(
                f"{each.path}={each.value}" for each in facts_in(decoded(call.get("arguments")))
            )
            title = f"{'Error from' if message.get('is_error') else 'Result of'} {name}({clip(given, 100)})"
            content = message.get("content")
            result = decoded(content if isinstance(content, dict) else text_of(message))
            if isinstance(result, str) or not result:
                yield Source(title, passages=[_text(result) or "(nothing)"], tool=name)
            else:
                yield Source(title, facts_in(result), tool=name)


def _mark(sources: Sequence[Source], fault: Fault) -> None:
    """By the fault's field. Its value only tells apart the records that have that field."""
    expected = (fault.instead or "").casefold()
    if fault.field:
        found = [_under(source, fault.field) for source in sources]
        if any(agreeing := [[f for f in facts if _holds(f, expected)] for facts in found]):
            found = agreeing
    else:
        # A judge, or a result from before findings had fields, gives only the value.
        found = [[fact for fact in source.facts if expected and _holds(fact, expected)] for source in sources]
    for fact in next(filter(None, found), []):
        fact.marked = True


def _under(source: Source, path: str) -> list[Fact]:
    """A field's path may start with its tool's name, and may leave out the places in lists."""
    wanted = _dotted(path)
    prefixes = ["", f".{source.tool}"] if source.tool else ["", ".facts", ".others"]
    for spell in (_dotted, lambda each: _dotted(_INDEX.sub("", each))):
        spelt = ((fact, spell(fact.path)) for fact in source.facts)
        if found := [f for f, own in spelt if any(f"{each}{own}".startswith(wanted) for each in prefixes)]:
            return found
    return []


def _dotted(path: str) -> str:
    inner = _INDEX.sub(r".\1", path).strip(".")
    return f".{inner}."


def _holds(fact: Fact, expected: str) -> bool:
    """A fault gives the value alone, with its unit, after its field's name, or within a sentence."""
    name, value = fact.path.rpartition(".")[2].casefold(), fact.value.casefold()
    if expected.lstrip("$€£") in (value, f"{name}: {value}"):
        return True
    return value in expected if len(value) > _DISTINCTIVE else expected.startswith(f"{value} ")


def _leaves(value: Any, path: str, depth: int) -> Iterator[Fact]:
    value = decoded(value)
    if depth > MAX_DEPTH:
        yield Fact(path, "…")
    elif isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _leaves(inner, f"{path}.{key}" if path else str(key), depth + 1)
    elif isinstance(value, list | tuple) and any(isinstance(inner, dict | list) for inner in value):
        for index, inner in enumerate(value):
            yield from _leaves(inner, f"{path}[{index}]", depth + 1)
    elif isinstance(value, list | tuple) and value:
        yield Fact(path, ", ".join(map(_text, value)))
    else:
        yield Fact(path, _text(value))


def _text(value: Any) -> str:
    return value if isinstance(value, str) else orjson.dumps(value, default=str).decode()
