"""What a reply was held against, laid out to be read, with the facts that its faults point at marked."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

from factbound.guard.exact.facts.flattening import decoded
from factbound.guard.records import MAX_DEPTH
from factbound.guard.reviews.subjects import messages_of
from factbound.guard.rows import Row
from factbound.guard.serialising import dumps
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
    name: str = "facts"
    """What a finding's field calls it: `context`, `others`, `system`, or the name of a tool."""
    is_tool: bool = False
    is_meant: bool = False
    """A fault points at it as a whole, or at one of its passages."""
    marked_passages: set[int] = field(default_factory=set)
    in_front: bool = True
    """False for what a reader seldom needs, such as an earlier tool result that no fault points at."""

    @property
    def is_marked(self) -> bool:
        return self.is_meant or any(fact.marked for fact in self.facts)


def sources_of(row: Row, faults: Sequence[Fault]) -> list[Source]:
    messages = messages_of(row)
    passages = [row.context] if isinstance(row.context, str) else row.context or []
    rules = [text_of(each) for each in messages if each.get("role") in ("system", "developer")]
    tools = list(_tool_results(messages))[::-1]
    sources = [
        Source("Facts", facts_in(row.facts)),
        Source("Context", passages=list(passages), name="context"),
        *tools,
        Source("Other records", facts_in(row.others), name="others", in_front=False),
        Source("System prompt", passages=rules, name="system", in_front=False),
    ]
    sources = [source for source in sources if source.facts or any(source.passages)]
    for fault in faults:
        _mark(sources, fault)
    pointed_at = any(source.is_marked for source in sources)
    for source in sources:
        if source.is_tool:
            source.in_front = source is sources[0] and not pointed_at
        source.in_front |= source.is_marked
    return sorted(sources, key=lambda source: not source.in_front)


def text_of(message: Mapping[str, Any]) -> str:
    return _text(message.get("content") or "")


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
            result = decoded(text_of(message))
            if isinstance(result, str) or not result:
                yield Source(title, passages=[_text(result) or "(nothing)"], name=name, is_tool=True)
            else:
                yield Source(title, facts_in(result), name=name, is_tool=True)


def _mark(sources: Sequence[Source], fault: Fault) -> None:
    """By the fault's field. Its value only tells apart the records that have that field."""
    expected = (fault.instead or "").casefold()
    if _mark_as_a_whole(sources, fault.field or ""):
        return
    if fault.field:
        found = _under(sources, fault.field)
        if any(agreeing := [[f for f in facts if _holds(f, expected)] for facts in found]):
            found = agreeing
    else:
        # A judge, or a result from before findings had fields, gives only the value.
        found = [[fact for fact in source.facts if expected and _holds(fact, expected)] for source in sources]
    for fact in next(filter(None, found), []):
        fact.marked = True


def _mark_as_a_whole(sources: Sequence[Source], path: str) -> bool:
    """A field such as `context[2]` or `cancel_order` names a passage, or what a tool answered in words."""
    name, index = _INDEX.sub("", path), _INDEX.search(path)
    source = next(
        (source for source in sources if source.name == name and (source.passages or not index)), None
    )
    if source:
        source.is_meant = True
        source.marked_passages.update([int(index[1])] if index else range(len(source.passages)))
    return source is not None


def _under(sources: Sequence[Source], path: str) -> list[list[Fact]]:
    """Each source's facts at or below a path, which may start with the source's name.

    The check may reshape a record, as when it reads an object keyed by id as a list. Then the same key
    stands in, and failing that the field's parent.
    """
    whole, key = _dotted(path), _dotted(_INDEX.sub("", path).rpartition(".")[2])
    parent = _dotted(path.rpartition(".")[0])
    tests: tuple[Callable[[str], bool], ...] = (
        lambda own: own.startswith(whole),
        lambda own: own.endswith(key) and own.split(".")[1] == whole.split(".")[1],
        lambda own: own.startswith(parent) and parent.count(".") > 2,
    )
    spelt = [[(fact, _dotted(fact.path), source.name) for fact in source.facts] for source in sources]
    for test in tests:
        found = [[fact for fact, own, name in facts if test(own) or test(f".{name}{own}")] for facts in spelt]
        if any(found):
            return found
    return []


@lru_cache(maxsize=4096)
def _dotted(path: str) -> str:
    inner = _INDEX.sub(r".\1", path).strip(".")
    return f".{inner}."


def _holds(fact: Fact, expected: str) -> bool:
    """A fault gives the value alone, with its unit, after its field's name, or within a sentence."""
    name, value = fact.path.rpartition(".")[2].casefold(), fact.value.casefold()
    if expected.lstrip("$€£") in (value, value.removesuffix(".0"), f"{name}: {value}"):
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
    return value if isinstance(value, str) else dumps(value).decode()
