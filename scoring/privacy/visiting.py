"""Visiting every piece of text in a row, with the part and the keys under which it stands."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode

from factbound.guard.errors import InputError
from factbound.guard.messages import Message, chat_messages
from factbound.guard.rows import Call, Request, Row
from factbound.scoring.privacy.keys import PERSON, Path, is_about_a_person, is_person_tool

Visit = Callable[[str, Path], str]

RECORDS = frozenset({"facts", "others"})
FROM_LOOKUP = RECORDS | {"context"}
FROM_MODEL = frozenset({"response", "verdict"})

# Any other field of a row is read, so that one added later cannot be overlooked.
_NO_TEXT = {"answerable", "grounded", "origin", "personal", "time", "turn", "weight", "refused", "replaced"}
_NO_TEXT |= {"fallback_only", "status", "trace_id", "span_id", "response_id"}
_SCRUBBED_APART = {"id", "conversation", "query", "response", "verdict", "request", "messages", "calls"}
_PARTS = [field.name for field in fields(Row) if field.name not in _NO_TEXT | _SCRUBBED_APART]
_PART_OF_ROLE = {"user": "query", "assistant": "response", "system": "context", "developer": "context"}

_MAX_DEPTH = 100
_FORM = re.compile(r"[\w.%\[\]-]+=\S*")
_PLAIN_KEY = re.compile(r"[A-Za-z_]*")
_OPENS_JSON = re.compile(r'\s*(?:[{\[]|"\s*[{\[])')
_HAS_PAIRS = re.compile(r"""["']\s*:|\w=["']""")
_PAIR_OR_BRACKET = re.compile(
    r"""(?: ["'] (?P<key>[^\W\d][\w -]{0,60}) \\?["'] \s{0,9}: | \b (?P<argument>[^\W\d]\w{0,60}) = ) \s{0,9}
        (?: \\?(?P<quote>["']) (?P<text>.{0,500}?) (?: \\?(?P=quote) (?!\w) | $ )
          | (?P<number> -?\d[\d.]{0,40} )
          | (?P<opened> [{\[] | \w{1,60}\( ) )
      | [{\[(] | (?P<closed> [}\])] )""",
    re.VERBOSE | re.MULTILINE,
)


def is_from_user(path: Path) -> bool:
    return path[0] not in FROM_LOOKUP and path[0] not in FROM_MODEL


def rewrite(row: Row, visit: Visit) -> dict[str, Any]:
    """The row's parts, with each string, number and key as `visit` returns it."""
    return {
        "query": _value(row.query, ("query",), visit),
        # Findings point into the reply, so it is edited in place even when it is JSON.
        "response": row.response and visit(row.response, ("response",)),
        **{name: _value(getattr(row, name), (name,), visit) for name in _PARTS},
        "calls": tuple(_recorded_call(call, visit) for call in row.calls),
        "request": row.request and _request(row.request, visit),
        "messages": row.messages and _messages(row.messages, visit),
    }


def keyed_values(text: str, path: Path) -> Iterator[tuple[str, Path]]:
    """The values of a record that is not whole JSON: quoted in a prompt, cut short, or printed by Python."""
    opened: list[Path] = [path]
    for match in _PAIR_OR_BRACKET.finditer(text) if _HAS_PAIRS.search(text) else ():
        key = match["key"] or match["argument"]
        inner = (*opened[-1][:_MAX_DEPTH], key) if key else opened[-1]
        if match["closed"]:
            del opened[max(1, len(opened) - 1) :]
        elif match["opened"] or not key:
            opened.append(inner)
        elif value := match["text"] or match["number"]:
            yield value, inner


def _value(value: Any, path: Path, visit: Visit, depth: int = 0) -> Any:
    if value is None:
        return None
    if depth > _MAX_DEPTH:
        return "[TOO_DEEP]"
    if isinstance(value, str):
        return _text(value, path, visit, depth)
    if isinstance(value, list | tuple):
        return [_value(item, path, visit, depth + 1) for item in value]
    if isinstance(value, dict | Mapping):
        within = (*path, PERSON) if is_about_a_person(tuple(map(str, value))) else path
        return {
            _key(str(key), path, visit): _value(item, (*within, str(key)), visit, depth + 1)
            for key, item in value.items()
        }
    return value if (text := visit(str(value), path)) == str(value) else text


def _text(text: str, path: Path, visit: Visit, depth: int) -> str:
    """JSON text is read as the record that it holds, and stays JSON."""
    if not _OPENS_JSON.match(text):
        return visit(text, path)
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        return visit(text, path)
    clean = _value(record, path, visit, depth + 1)
    return text if clean == record else json.dumps(clean, ensure_ascii=False)


def _key(key: str, path: Path, visit: Visit) -> str:
    """A record may be keyed by an e-mail address or a phone."""
    return key if _PLAIN_KEY.fullmatch(key) else visit(key, path[:1])


def _messages(messages: Any, visit: Visit) -> Any:
    """Each message is read as the part of a row that its role stands for."""
    try:
        chat = chat_messages(messages)
    except InputError:
        return _value(messages, ("messages",), visit)
    tools = {call["id"]: call["function"]["name"] for each in chat for call in each.get("tool_calls", ())}
    return [_message(message, tools, visit) for message in chat]


def _message(message: Message, tools: Mapping[str, str], visit: Visit) -> Message:
    clean = dict(message)
    if message.get("is_error"):
        path: Path = ("error",)  # An error that repeats the user's phone does not make it a clinic's.
    elif message["role"] == "tool":
        path = _tool_path("facts", message.get("name") or tools.get(message.get("tool_call_id", ""), ""))
    else:
        path = (_PART_OF_ROLE[message["role"]],)
    clean["content"] = _value(message["content"], path, visit)
    if message["role"] == "user" and "name" in message:
        clean["name"] = visit(message["name"], ("query", "user_name"))
    if "tool_calls" in message:
        clean["tool_calls"] = [_call(call, visit) for call in message["tool_calls"]]
    return clean


def _call(call: Message, visit: Visit) -> Message:
    """A model fills in a call from what the user gave it."""
    function = call["function"]
    arguments = _value(function["arguments"], _tool_path("arguments", function["name"]), visit)
    return call | {"function": function | {"arguments": arguments}}


def _recorded_call(call: Call, visit: Visit) -> Call:
    return replace(
        call,
        arguments=_value(call.arguments, _tool_path("arguments", call.name), visit),
        result=_value(call.result, _tool_path("facts", call.name), visit),
        error=_value(call.error, ("error",), visit),
    )


def _tool_path(part: str, tool: str) -> Path:
    return (part, PERSON) if is_person_tool(tool) else (part,)


def _request(request: Request, visit: Visit) -> Request:
    path = unquote(request.path)
    clean_path = visit(path, ("request",))
    is_form = isinstance(request.body, str) and _FORM.fullmatch(request.body)
    return replace(
        request,
        path=request.path if clean_path == path else quote(clean_path, safe="/[]"),
        query_string=_form(request.query_string, visit),
        body=_form(request.body, visit) if is_form else _value(request.body, ("request", "body"), visit),
    )


def _form(encoded: str, visit: Visit) -> str:
    pairs = parse_qsl(encoded, keep_blank_values=True) if encoded else []
    clean = [(_key(key, ("request",), visit), _value(value, ("request", key), visit)) for key, value in pairs]
    return encoded if clean == pairs else urlencode(clean, safe="[]")
