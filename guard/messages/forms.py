"""Telling which library's form a message has, and reading it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from factbound.guard.errors import InputError
from factbound.guard.messages.parts import (
    Fields,
    Message,
    calling,
    fields,
    first,
    from_parts,
    joined,
    said,
    tool_call,
    tool_message,
)

_ROLES = {role: role for role in ("system", "developer", "user", "assistant", "tool")}
_ALIASES = _ROLES | {"human": "user", "ai": "assistant", "model": "assistant", "function": "tool"}
_KEYS = frozenset(("role", "content", "tool_calls", "tool_call_id", "name", "is_error"))
# Roles and item types that say nothing to the user and hold no fact.
_SILENT = (
    "reasoning",
    "activity",
    "remove",
    "item_reference",
    "compaction",
    "mcp_",
    "additional_tools",
    "configuration",
    "program",
)


def chat_messages(messages: Any) -> list[Message]:
    """A conversation as plain-JSON OpenAI chat messages.

    It takes OpenAI's chat messages and Responses items, Anthropic's blocks, LangChain's, pydantic-ai's,
    AG-UI's and the Vercel AI SDK's messages: as objects, as dicts or as JSON text. It also takes a request
    or a graph's state that has them under `messages` or `input`.

    Each result has `role` and `content`, and may have `tool_calls`, `tool_call_id`, `name` and
    `"is_error": True`. Only a tool's content can be more than a string or None. A message that is
    already in this form is returned itself, not a copy.
    """
    chat: list[Message] = []
    instructions = None
    for position, message in enumerate(messages if type(messages) is list else _listed(messages)):
        if _is_chat(message):
            chat.append(message if "content" in message else message | {"content": None})
            continue
        try:
            source = _unwrapped(message)
            if source.get("kind") == "request":
                instructions = source.get("instructions") or instructions
            chat += _read(source)
        except InputError as error:
            raise InputError(f"messages[{position}] cannot be read: {error}") from None
        except (TypeError, AttributeError, KeyError, ValueError, RecursionError):
            raise InputError(f"messages[{position}] cannot be read: its fields have odd types") from None
    # pydantic-ai repeats its instructions in every request, and shows the model only the latest.
    return [said("system", str(instructions)), *chat] if instructions else chat


def _listed(messages: Any) -> Sequence[Any]:
    if isinstance(messages, str | bytes):
        try:
            messages = json.loads(messages)
        except (ValueError, RecursionError):
            raise InputError("messages is a text, not a list of messages; pass text as context") from None
    if isinstance(messages, Mapping):
        turns, system = first(messages, "messages", "input"), first(messages, "system", "instructions")
        turns = [said("user", turns)] if isinstance(turns, str) else turns
        if isinstance(turns, list | tuple):
            return [said("system", system), *turns] if system else turns
    if isinstance(messages, str) or not isinstance(messages, Sequence):
        raise InputError(f"messages must be a list of messages, not of type {type(messages).__name__}")
    return messages


def _is_chat(message: Any) -> bool:
    """Whether at most a null content is missing. The check asks this of every message of every reply."""
    if type(message) is not dict:
        return False
    role, content = message.get("role"), message.get("content")
    if type(role) is not str or role not in _ROLES or not (content is None or type(content) is str):
        return False
    if "content" not in message and "tool_calls" not in message:
        return False
    if len(message) == 2 and content is not None:
        return True
    calls = message.get("tool_calls")
    return (
        message.keys() <= _KEYS
        and type(message.get("name", "")) is type(message.get("tool_call_id", "")) is str
        and message.get("is_error", True) is True
        and (
            "tool_calls" not in message or (type(calls) is list and bool(calls) and all(map(_is_call, calls)))
        )
    )


def _is_call(call: Any) -> bool:
    if type(call) is not dict or len(call) != 3 or type(function := call.get("function")) is not dict:
        return False
    texts = type(call.get("id")) is type(function.get("name")) is type(function.get("arguments")) is str
    return texts and len(function) == 2 and call.get("type") == "function"


def _unwrapped(message: Any) -> Fields:
    """A message's fields. LangChain also writes one as a pair, and has two wrappers for storage."""
    match message:
        case [str(role), content]:
            return {"role": role, "content": content}
        case {"lc": _, "id": [*_, str(name)], "kwargs": dict(inner)}:
            return {"type": name, **inner}
        case {"type": str(kind), "data": {"content": _} as inner}:
            return {**inner, "type": kind}
    return fields(message)


def _read(message: Fields) -> list[Message]:
    if message.get("kind") in ("request", "response") and "parts" in message:
        return joined(each for part in message["parts"] for each in _pydantic_ai_part(fields(part)))
    kind = first(message, "role", "type")
    if kind is None:
        raise InputError("it has no role")
    kind = str(getattr(kind, "value", kind)).lower().removesuffix("chunk").removesuffix("message")
    if kind in _ALIASES:
        return _spoken(_ALIASES[kind], message)
    if "role" not in message and (items := _responses_item(kind, message)):
        return items
    if kind.startswith(_SILENT):
        return []
    raise InputError(f"its role or type {kind[:40]!r} is none of {', '.join(_ROLES)}")


def _spoken(role: str, message: Fields) -> list[Message]:
    content = message["parts"] if message.get("parts") else message.get("content")
    if role == "tool":
        return _tool_results(message, content)
    calls = [tool_call(fields(call)) for call in first(message, "tool_calls", "toolCalls") or ()]
    if old_call := message.get("function_call"):
        calls.append(tool_call(fields(old_call)))
    if content is None and not calls and not message.keys() & {"content", "parts", "refusal", "audio"}:
        raise InputError("it has no content")
    if content is None:
        content = message.get("refusal") or fields(message.get("audio") or {}).get("transcript")
    read = from_parts(role, content)
    # LangChain lists a call both among the content's blocks and in `tool_calls`.
    known = {call["id"] for each in read for call in each.get("tool_calls", ())}
    if calls := [call for call in calls if call["id"] not in known]:
        if read and read[-1]["role"] == "assistant":
            read[-1]["content"] = read[-1]["content"] or None
        read = joined([*read, {**said("assistant", None), "tool_calls": calls}])
    if name := message.get("name"):
        return [each | {"name": str(name)} if each["role"] == role else each for each in read]
    return read


def _tool_results(message: Fields, content: Any) -> list[Message]:
    match content:
        case [{"type": "tool-result" | "tool_call_response"}, *_]:
            return from_parts("user", content)
    source = {key: value for key, value in message.items() if key != "id"}  # That id is not the call's.
    error = message.get("error")
    return [tool_message(source, content or error if error else content, failed=bool(error))]


def _responses_item(kind: str, item: Fields) -> list[Message]:
    """A call or a result among the items of OpenAI's Responses API. A hosted tool's item is both."""
    output = first(item, "output", "outputs", "results", "result")
    if kind.endswith("_output"):
        return [tool_message(item, output)]
    if kind == "current_time_reminder":
        return [said("system", f"The current time is {item['current_time']}.")]
    if not kind.endswith("_call"):
        return []
    item = {"name": kind.removesuffix("_call"), **item}
    error = item.get("error")
    if kind == "image_generation_call" or (output is None and not error):
        return [calling(item)]
    return [calling(item), tool_message(item, error or output, failed=bool(error))]


def _pydantic_ai_part(part: Fields) -> Iterator[Message]:
    content = part.get("content")
    match part["part_kind"]:
        case "system-prompt" | "instruction" | "instruction-delta" if content:
            yield said("system", str(content))
        case "user-prompt":
            yield from from_parts("user", content)
        case "text":
            yield said("assistant", str(content))
        case "speech" if part.get("transcript"):
            yield said("user" if part["speaker"] == "user" else "assistant", part["transcript"])
        case "tool-call" | "builtin-tool-call":
            yield calling(part)
        case "tool-return" | "builtin-tool-return":
            yield tool_message(part, content, failed=part.get("outcome", "success") != "success")
        case "retry-prompt" if part.get("tool_name"):
            yield tool_message(part, content, failed=True)
