"""The parts of one message: text, documents, tool calls and tool results, in each library's spelling."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from factbound.guard.errors import InputError
from factbound.guard.records import plain, unwrap

Message = dict[str, Any]
Fields = Mapping[str, Any]

_TEXTS = ("text", "input_text", "output_text")
_TEXT_KEYS = {"type", "text", "id", "index", "annotations", "citations", "cache_control", "_meta", "meta"}
_MEDIA = ("image", "image_url", "input_image", "audio", "input_audio", "video", "file", "input_file")
_MEDIA_KEYS = {"source", "data", "base64", "image_url", "input_audio", "file_data", "file_id"}
_DOCUMENTS = ("document", "search_result", "text-plain")
_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use", "tool_call", "server_tool_call", "tool-call")
_RESULTS = ("tool_result", "tool-result", "tool_call_response")
_CALL_ID = ("tool_call_id", "toolCallId", "tool_use_id", "call_id", "id")
_TOOL_NAME = ("tool_name", "toolName", "name")


def fields(value: Any) -> Fields:
    """An object's attributes, one level deep, so that a large or binary member is never copied."""
    if isinstance(value, Mapping):
        return value
    found = getattr(value, "__dict__", None) or unwrap(value)
    if not isinstance(found, dict):
        raise InputError(f"it holds a value of type {type(value).__name__} where an object belongs")
    return found | (getattr(value, "__pydantic_extra__", None) or {})


def first(source: Fields, *keys: str) -> Any:
    return next((source[key] for key in keys if source.get(key) is not None), None)


def said(role: str, text: str | None) -> Message:
    return {"role": role, "content": text}


def tool_call(call: Fields) -> Message:
    """One entry of `tool_calls`. The name and the arguments may stand in a nested object."""
    inner = fields(first(call, "function", "custom", "tool_call") or call)
    if "function" in inner:
        return tool_call(inner)
    arguments = plain(first(inner, "arguments", "args", "input"))
    if not isinstance(arguments, str):
        arguments = json.dumps({} if arguments is None else arguments, ensure_ascii=False)
    function = {"name": str(first(inner, *_TOOL_NAME) or ""), "arguments": arguments}
    return {"id": str(first(call, *_CALL_ID) or ""), "type": "function", "function": function}


def calling(call: Fields) -> Message:
    return {**said("assistant", None), "tool_calls": [tool_call(call)]}


def tool_message(source: Fields, content: Any, failed: bool = False) -> Message:
    """A tool's result. `source` has the call's id, and may have the tool's name and a sign of failure."""
    message: Message = {"role": "tool", "content": _result(content)}
    if call_id := first(source, *_CALL_ID):
        message["tool_call_id"] = str(call_id)
    if name := first(source, *_TOOL_NAME):
        message["name"] = str(name)
    if failed or first(source, "is_error", "isError") or source.get("status") in ("error", "failed"):
        message["is_error"] = True
    return message


def from_parts(role: str, content: Any) -> list[Message]:
    """The messages that one message's content amounts to. Reasoning, images and the like are left out."""
    if content is None or isinstance(content, str):
        return [said(role, content)]
    parts = content if isinstance(content, list | tuple) else [content]
    return joined(message for part in parts for message in _read_part(role, part))


def joined(messages: Iterable[Message]) -> list[Message]:
    """Neighbouring parts in one voice become one message again. Text never moves ahead of a call."""
    whole: list[Message] = []
    for message in messages:
        last = whole[-1] if whole else None
        if last is None or last["role"] != message["role"] or last["role"] == "tool":
            whole.append(message)
        elif "tool_calls" in message:
            last["tool_calls"] = [*last.get("tool_calls", ()), *message["tool_calls"]]
        elif "tool_calls" in last:
            whole.append(message)
        else:
            last["content"] = "\n\n".join(filter(None, (last["content"], message["content"])))
    return whole


def _read_part(role: str, value: Any) -> list[Message]:
    if isinstance(value, str):
        return [said(role, value)]
    part = fields(value)
    kind = first(part, "type", "kind")
    if kind is None and "text" not in part:
        raise InputError("a part of its content has neither a type nor a text")
    if kind in (None, *_TEXTS, "refusal", "text-content", "structured-content"):
        text = first(part, "text", "content", "refusal")
        return [said(role, text)] if isinstance(text, str) and not part.get("thought") else []
    if kind in _DOCUMENTS:
        # The app handed these to the model, whichever turn carries them: they are passages.
        return [said("system", text)] if (text := _document(part)) else []
    if kind in _CALLS:
        return [calling(part)]
    if kind.endswith(_RESULTS):
        return [_result_part(part)]
    if kind == "dynamic-tool" or (kind.startswith("tool-") and "state" in part):
        return _ui_tool_part({"toolName": kind.removeprefix("tool-"), **part})
    return []


def _result_part(part: Fields) -> Message:
    content = plain(first(part, "content", "tool_result", "output", "response", "result"))
    kind = str(content.get("type")) if isinstance(content, dict) else ""
    if part["type"] == "tool-result" and kind in ("json", "text", "error-json", "error-text"):
        return tool_message(part, content.get("value"), kind.startswith("error"))
    return tool_message(part, content, kind.endswith("_tool_result_error"))


def _ui_tool_part(part: Fields) -> list[Message]:
    """The Vercel AI SDK keeps a call and its outcome in one part."""
    match part.get("state"):
        case "output-available" if not part.get("preliminary"):
            return [calling(part), tool_message(part, part.get("output"))]
        case "output-error" | "output-denied":
            return [calling(part), tool_message(part, part.get("errorText", "Denied."), failed=True)]
    return [calling(part)]


def _document(part: Fields) -> str:
    source = plain(part.get("source"))
    body = first(part, "text", "content")
    if isinstance(source, dict):
        body = source.get("data") if source.get("type") == "text" else source.get("content")
    texts = [message["content"] for message in from_parts("system", body)]
    return "\n".join(filter(None, (part.get("title"), *texts))) if any(texts) else ""


def _result(content: Any) -> Any:
    """A result without the content blocks around it. A list of the tool's own records stays as it is."""
    content = plain(content)
    if not isinstance(content, list) or not any(map(_is_block, content)):
        return content
    values = [_block_value(item) if _is_block(item) else item for item in content]
    values = [value for value in values if value is not None]
    return values[0] if len(values) == 1 else values or None


def _is_block(item: Any) -> bool:
    if not isinstance(item, dict):
        return False
    kind = item.get("type")
    if kind in _TEXTS:
        return "text" in item and all(key in _TEXT_KEYS or item[key] is None for key in item)
    if kind in _MEDIA:
        return not _MEDIA_KEYS.isdisjoint(item) and len(item) <= 5
    if kind in _DOCUMENTS:
        return isinstance(item.get("source"), dict) or isinstance(item.get("content"), list)
    return kind == "tool_result" and "tool_result" in item


def _block_value(block: Fields) -> Any:
    if block["type"] in _DOCUMENTS:
        return _document(block) or None
    return first(block, "text", "tool_result")
