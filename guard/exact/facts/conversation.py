"""What each part of a conversation counts as."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.flattening import decoded
from factbound.guard.exact.facts.model import Source
from factbound.guard.exact.text.words import Words
from factbound.guard.messages import Message
from factbound.guard.records import is_empty

_FAILURES = lexicon.word_set(lexicon.load("keys")["failures"])
_ERROR_TEXT = re.compile(
    r"\W*(?:\w*error|\w*exception|failed|failure|traceback|unable to|could not|cannot)\b", re.IGNORECASE
)
_NOT_FOUND = re.compile(r"(?:no .{1,40}|nothing|.{0,40}not) found\b.{0,60}", re.IGNORECASE)
_ACTION_KEYS = ("action", "op", "operation", "tool")
_ROLES = {"system": Source.SYSTEM, "developer": Source.SYSTEM, "user": Source.USER}

_BARE_NUMBER = re.compile(r"-?[\d.]{1,20}")
_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+){0,3}")


class Part(NamedTuple):
    source: Source
    order: int
    content: Any
    tool: str = ""
    arguments: Any = None
    failed: bool = False


def parts_of(messages: Sequence[Message]) -> Iterator[Part]:
    """Earlier replies are left out: an invention does not become true by repetition."""
    calls: dict[Any, dict[str, Any]] = {}
    for order, message in enumerate(messages):
        role, content = message["role"], message.get("content")
        for call in message.get("tool_calls") or ():
            calls[call.get("id")] = call.get("function") or {}
        if role == "tool":
            call = calls.get(message.get("tool_call_id"), {})
            result = decoded(content)
            failed = bool(message.get("is_error")) or reports_failure(result, by_status=True)
            tool = str(call.get("name") or message.get("name") or "")
            yield Part(Source.TOOL, order, result, tool, decoded(call.get("arguments")), failed)
        elif role in _ROLES and isinstance(content, str) and content:
            yield Part(_ROLES[role], order, content)


def reports_failure(result: Any, *, by_status: bool = False) -> bool:
    """A record's own status can be "failed" too, so that counts only in a tool's result."""
    if isinstance(result, str):
        return by_status and _ERROR_TEXT.match(result) is not None
    if not isinstance(result, dict):
        return False
    if any(
        result.get(name) for name in ("error", "errors", "isError", "is_error", "error_code", "errorCode")
    ):
        return True
    if any(result.get(name) is False for name in ("ok", "success", "succeeded", "found")):
        return True
    name, first = next(iter(result.items()), ("", None))
    if by_status and first is False and str(name).endswith(("ed", "sent", "paid")):
        return True  # as in {"cancelled": false, "reason": ...}
    if isinstance(outcome := result.get("result") or result.get("response"), dict):
        return reports_failure(outcome, by_status=True)
    if isinstance(outcome, str) and outcome.lower() in _FAILURES:
        return True
    status = (
        result.get("status")
        or result.get("status_code")
        or result.get("http_status")
        or result.get("outcome")
        or result.get("state")
        or result.get("statusCode")
        or result.get("result")
    )
    if type(status) is int:
        return 400 <= status < 600
    return by_status and isinstance(status, str) and status.lower().replace("_", " ") in _FAILURES


def action_of(result: dict[Any, Any]) -> str:
    """A result that is given as facts may name what was tried."""
    return next((name[:60] for key in _ACTION_KEYS if isinstance(name := result.get(key), str)), "")


def reports_a_partial_failure(result: Any) -> bool:
    """As in {"cancelled": [...], "failed": [...]}, or a list of outcomes of which one is a failure."""
    lists = (
        [(name, items) for name, items in result.items() if type(items) is list]
        if type(result) is dict
        else []
    )
    return any(
        (items and str(name).lower() in _FAILURES) or any(map(reports_failure, items[:50]))
        for name, items in lists
    )


def found_nothing(result: Any) -> bool:
    if isinstance(result, str) and _NOT_FOUND.fullmatch(result):
        return True
    values = result.values() if isinstance(result, dict) else [result]
    return all(value == 0 or is_empty(value) for value in values)


def named_result(call: Part, words: Words) -> Any:
    """Name a lookup's result: a bare number after the tool, and a record after its argument."""
    result = call.content
    if len(words) > 1 and isinstance(result, str | int | float) and _BARE_NUMBER.fullmatch(str(result)):
        return {"_".join(words[1:]): result}
    if isinstance(result, dict) and isinstance(call.arguments, dict) and not call.failed:
        names = [text for text in call.arguments.values() if isinstance(text, str) and _NAME.fullmatch(text)]
        if len(names) == 1 and "name" not in result and names[0] not in result.values():
            return result | {"name": names[0]}
    return result
