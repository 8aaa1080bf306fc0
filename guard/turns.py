"""A turn in its conversation, and the verdict on it. The middleware and the gate both decide here.

Each turn leaves a memo of what it learned. `follow` folds the earlier memos into a later row, which can
then be checked, judged and stored on its own.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from factbound.guard.copies import checked_without_copies, without_copies
from factbound.guard.errors import InputError
from factbound.guard.exact import Settings, check
from factbound.guard.messages import Message, chat_messages
from factbound.guard.records import is_empty
from factbound.guard.rows import Call, Row
from factbound.guard.serialising import dumps, kept, loads
from factbound.guard.verdict import DOUBT, Verdict

MAX_TURNS = 50
MAX_BYTES = 256 * 1024
"""How much of a conversation's past counts: the latest turns within both limits."""
FORGOTTEN = b"{}"
"""The memo that stands for turns of which nothing is known any more."""

DIRECTIONS = ("name", "address", "phone", "distance")
"""The kinds of finding that fail a reply even when its facts are unknown."""
NO_FACTS = Verdict.unchecked("no_facts", "The facts behind the reply are unknown.")

_INSTRUCTION_ROLES = ("system", "developer")
EVIDENCE_ROLES = (*_INSTRUCTION_ROLES, "tool")
"""The roles whose messages can support a reply."""

_OVER_A_LIMIT = ("too_large", "too_deep")
_EARLIER = "earlier"
_RECORDS = ("facts", "others", "context")
# In the assistant's voice, which supports nothing.
_GAP = {"role": "assistant", "content": "(Some earlier turns are left out.)"}


@dataclass(frozen=True, slots=True)
class Turn:
    row: Row
    """With all its evidence: earlier facts, earlier words and its own tool calls are in `messages`."""
    follows_up: bool = False
    """The turn looked nothing up. Any `facts` in `row` are an earlier turn's."""
    earlier_queries: tuple[str, ...] = ()

    def arguments(self, settings: Settings) -> dict[str, Any]:
        """What `check` takes beside the reply."""
        row, unknown = self.row, facts_are_unknown(self.row)
        return {
            # With unknown facts, every value that the user did not give is a finding.
            "facts": [] if unknown else row.facts,
            "others": row.others,
            "context": row.context,
            "query": row.query,
            "messages": row.messages,
            # A follow-up need not name the clinic again.
            "must_mention": () if self.follows_up or unknown else None,
            "settings": settings,
        }

    def checked(self, settings: Settings, response: str | None = None) -> Verdict:
        """The verdict on the row's reply, or on `response`, which is one of its choices."""
        row = self.row if response is None else replace(self.row, response=response)
        return checked_without_copies(row, lambda bare: Turn(bare, self.follows_up)._verdict(settings))

    def _verdict(self, settings: Settings) -> Verdict:
        verdict = check(self.row.response or "", **self.arguments(settings))
        if verdict.cause in _OVER_A_LIMIT and (shorter := _with_less_past(self.row)):
            return Turn(shorter, self.follows_up)._verdict(settings)
        if verdict.grounded is None and verdict.cause != DOUBT:
            return verdict
        unknown = facts_are_unknown(self.row)
        if unknown:
            verdict = Verdict.of(tuple(f for f in verdict.findings if f.kind in DIRECTIONS), ())
        if verdict.findings and not settings.strict and _has_gap(self.row):
            verdict = _short_of_memory(verdict)
        return NO_FACTS if unknown and not verdict.findings else verdict


def facts_are_unknown(row: Row) -> bool:
    """A conversation of nothing but the user's words and earlier replies holds no facts."""
    if row.facts is not None or row.context is not None or row.calls:
        return False
    if row.messages is None:
        return True
    messages = _chat(row.messages)
    return bool(messages) and not any(message["role"] in EVIDENCE_ROLES for message in messages)


def memo(row: Row) -> bytes:
    """What later turns may know of this one. Its reply is no part of it: repetition makes nothing true."""
    row = without_copies(row)
    shown = _chat(row.messages)
    latest = _latest_turn(shown)
    own = [message for message in shown[: len(shown) - len(latest)] if message["role"] in _INSTRUCTION_ROLES]
    own += latest
    data = kept(
        {
            **{name: getattr(row, name) for name in ("query", "personal", *_RECORDS)},
            "steps": list(_new_steps([*_steps(own), *_call_steps(row.calls)], ())),
        }
    )
    return data if len(data) <= MAX_BYTES else FORGOTTEN


def counted(memos: Sequence[bytes]) -> int:
    """How many of the latest memos are within the limits. A store keeps one more, which shows the gap."""
    size = 0
    for count, data in enumerate(reversed(memos)):
        size += len(data)
        if count == MAX_TURNS or size > MAX_BYTES:
            return count
    return len(memos)


def follow(row: Row, memos: Sequence[bytes] = ()) -> Turn:
    """The row as the turn after those that left `memos`, oldest first."""
    try:
        shown = [] if row.messages is None else chat_messages(row.messages)
    except InputError:
        return Turn(row)  # The check says what is wrong with them.
    follows_up = row.facts is None and row.context is None and not row.calls
    follows_up &= not any(message["role"] == "tool" for message in _latest_turn(shown))
    if not memos and not row.calls:
        return Turn(row if row.messages is None else replace(row, messages=shown), follows_up)

    count = counted(memos)
    past: list[dict[str, Any]] = [loads(data) for data in memos[len(memos) - count :]]
    queries = tuple(turn["query"] for turn in past if turn.get("query"))
    gap = [_GAP] if count < len(memos) or not all(past) else []
    personal = row.personal or any(turn.get("personal") for turn in past)
    inherited = _take_latest_records(past) if follows_up else {}
    if row.others is not None:
        inherited.pop("others", None)

    present = list(_steps(shown))
    earlier = _flat(_new_steps(_past_steps(past), present), _EARLIER)
    called = _flat(_new_steps(_call_steps(row.calls), _steps(_latest_turn(shown))), "call")
    if row.query and not any(message["role"] == "user" for message in shown):
        shown = [{"role": "user", "content": row.query}, *shown]
    messages = [*gap, *earlier, *shown, *called]
    return Turn(replace(row, **inherited, messages=messages or None, personal=personal), follows_up, queries)


Step = list[Any]
"""One piece of evidence: `[role, text]`, or `["tool", result, name, arguments, failed]`."""


def _steps(messages: Iterable[Message]) -> Iterator[Step]:
    calls: dict[Any, dict[str, Any]] = {}
    for message in messages:
        role, content = message["role"], message.get("content")
        for call in message.get("tool_calls") or ():
            calls[call.get("id")] = call.get("function") or {}
        if role == "tool":
            call = calls.get(message.get("tool_call_id"), {})
            name = call.get("name") or message.get("name") or ""
            yield [role, _text(content), name, call.get("arguments") or "{}", bool(message.get("is_error"))]
        elif role != "assistant" and content:
            yield [role, _text(content)]


def _call_steps(calls: Iterable[Call]) -> Iterator[Step]:
    for call in calls:
        failed = call.error is not None
        yield ["tool", _text(call.error if failed else call.result), call.name, _text(call.arguments), failed]


def _past_steps(past: Iterable[dict[str, Any]]) -> Iterator[Step]:
    for turn in filter(None, past):
        if turn["query"]:
            yield ["user", _text(turn["query"])]
        yield from turn["steps"]
        for name in _RECORDS:
            if not is_empty(value := turn.get(name)):
                for part in value if name == "context" and isinstance(value, list) else [value]:
                    yield ["tool", _text(part), name, "{}", False]


def _new_steps(steps: Iterable[Step], present: Iterable[Step]) -> Iterable[Step]:
    """Each step once, at its latest place. A framework's copy of a call differs from ours in its spaces."""
    new: dict[str, Step] = {}
    for step in steps:
        new.pop(key := _key(step), None)
        new[key] = step
    for step in present if new else ():
        new.pop(_key(step), None)
    return new.values()


def _key(step: Step) -> str:
    return "\0".join(step[:4]).replace(" ", "")


def _flat(steps: Iterable[Step], prefix: str) -> list[Message]:
    messages: list[Message] = []
    for number, (role, content, *call) in enumerate(steps, 1):
        if not call:
            messages.append({"role": role, "content": content})
            continue
        (name, arguments, failed), call_id = call, f"{prefix}-{number}"
        request = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        result = {"role": role, "content": content, "tool_call_id": call_id, "name": name}
        messages.append({"role": "assistant", "content": None, "tool_calls": [request]})
        messages.append(result | {"is_error": True} if failed else result)
    return messages


def _take_latest_records(past: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """The latest lookup's records, moved out of its memo. None if a tool has brought newer facts since."""
    for turn in reversed(past):
        if turn.get("facts") is not None or turn.get("context") is not None:
            return {name: turn.pop(name) for name in _RECORDS}
        if not turn or any(step[0] == "tool" for step in turn["steps"]):
            break
    return {}


def _with_less_past(row: Row) -> Row | None:
    """Without the older half of the remembered results, which must not cost later turns their check."""
    messages = _chat(row.messages)
    ids = (str(message.get("tool_call_id")) for message in messages)
    results = [at for at, call_id in enumerate(ids) if call_id.startswith(f"{_EARLIER}-")]
    return (
        replace(row, messages=[_GAP, *messages[results[(len(results) - 1) // 2] + 1 :]]) if results else None
    )


def _has_gap(row: Row) -> bool:
    return isinstance(row.messages, list) and row.messages[:1] == [_GAP]


def _short_of_memory(verdict: Verdict) -> Verdict:
    """A value that no source holds may come from a turn that is forgotten."""
    unsure = [finding for finding in verdict.findings if finding.expected is None]
    doubts = sorted([*verdict.doubts, *unsure], key=lambda doubt: doubt.start)
    return Verdict.of(tuple(f for f in verdict.findings if f.expected is not None), tuple(doubts))


def _latest_turn(messages: list[Message]) -> list[Message]:
    """From the user's last message on."""
    users = (at for at in reversed(range(len(messages))) if messages[at]["role"] == "user")
    return messages[next(users, 0) :]


def _chat(messages: Any) -> list[Message]:
    with suppress(InputError):
        if messages is not None:
            return chat_messages(messages)
    return []


def _text(value: Any) -> str:
    return value if isinstance(value, str) else dumps(value).decode()
