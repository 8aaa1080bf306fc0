"""Other libraries' rows, whose question, reply or facts stand in lists of messages or documents.

Their files and their runners are both read by this code, so that the two agree.
"""

import re
from collections.abc import Iterator
from typing import Any

from factbound.guard.messages import Message, chat_messages
from factbound.guard.messages.parts import calling, fields, first, tool_message
from factbound.guard.serialising import dumps
from factbound.guard.turns import EVIDENCE_ROLES

Data = dict[str, Any]

DEEPEVAL_PASSAGES = ("retrieval_context", "retrievalContext")

_SOURCE_MARKER = re.compile(r"deepeval_source=(.*?),deepeval_context=")


def with_messages(data: Data) -> Data:
    """A row with `messages`, or with lists of messages for its query or response, as agents' rows have."""
    query, response = data.get("query"), data.get("response")
    if data.get("messages") is None and not (_is_messages(query) or _is_messages(response)):
        return data
    given = query if _is_messages(query) else data.get("messages") or []
    shown = chat_messages(given)
    if _is_messages(query):
        query = None
    asked = _last_question(shown)

    if isinstance(response, list):
        if isinstance(query, str) and query != asked:
            shown = [*shown, {"role": "user", "content": query}]
        steps, data["response"] = _split_reply(chat_messages(response))
        shown = [*shown, *steps]
    elif "response" not in data and query in (None, asked):
        # With another question, the last message is an earlier turn's reply.
        shown, data["response"] = _split_reply(shown)
        if data.get("context") is None and isinstance(given, list):
            data["context"] = _context_in(given[-2:])
    return data | {"query": asked if query is None else query, "messages": shown}


def turns_of(data: Data) -> Iterator[Data]:
    """A row for each reply of one of Azure's conversations or DeepEval's conversational cases."""
    conversation = data.pop("conversation") if isinstance(data.get("conversation"), dict) else {}
    messages = conversation.get("messages") or data.pop("turns", None)
    if not _is_messages(messages):
        raise ValueError("the conversation has no messages, so there is nothing to send or to score.")
    shared = passages(conversation.get("context", data.pop("context", None)))
    shown: list[Message] = []
    for exchange in _exchanges(messages):
        for message in exchange:
            called = message.get("tools_called") or message.get("toolsCalled")
            shown += [*tool_messages(called), *chat_messages([message])]
        before, response = _split_reply(shown)
        own = _context_in(exchange)
        yield data | {
            "query": _last_question(before),
            "response": response,
            "context": None if shared is None and own is None else [*as_list(shared), *as_list(own)],
            "messages": before if any(each["role"] in EVIDENCE_ROLES for each in before) else None,
        }


def has_turns(data: Data) -> bool:
    if isinstance(data.get("conversation"), dict):
        return "messages" in data["conversation"]
    return "turns" in data and data.get("query") is None and not data.get("request")


def tool_messages(tools_called: Any) -> list[Message]:
    """DeepEval's `tools_called`. A call without its output says nothing about the facts, and is left out."""
    if not isinstance(tools_called, list | None):
        raise ValueError("`tools_called` must be a list of calls.")
    messages = []
    for number, tool in enumerate(map(fields, tools_called or ()), 1):
        if tool.get("output") is not None:
            arguments = first(tool, "input_parameters", "inputParameters")
            call = {"id": f"call_{number}", "name": tool.get("name"), "arguments": arguments}
            messages += [calling(call), tool_message(call, tool["output"])]
    return messages


def passages(value: Any) -> str | list[str] | None:
    """Retrieved text as libraries hold it. A document is read as its text, and any other record as JSON."""
    if value is None or isinstance(value, str):
        return value
    return [_passage(item) for item in (value if isinstance(value, list) else [value]) if item is not None]


def _passage(item: Any) -> str:
    text = first(item, "page_content", "content", "text") if isinstance(item, dict) else item
    return _SOURCE_MARKER.sub(r"\1: ", text, count=1) if isinstance(text, str) else dumps(item).decode()


def _is_messages(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _exchanges(messages: list[Data]) -> Iterator[list[Data]]:
    """Each runs up to the question that follows an answered one."""
    exchange: list[Data] = []
    asked = False
    for message in messages:
        is_question = message.get("role") == "user"
        if is_question and asked and exchange[-1].get("role") != "user":
            yield exchange
            exchange = []
        asked |= is_question
        exchange.append(message)
    yield exchange


def _split_reply(messages: list[Message]) -> tuple[list[Message], str | None]:
    """A conversation that ends in a question, a tool call or its result has no reply."""
    if messages and messages[-1]["role"] == "assistant" and not messages[-1].get("tool_calls"):
        return messages[:-1], messages[-1]["content"]
    return list(messages), None


def _last_question(messages: list[Message]) -> str | None:
    return next((each["content"] for each in reversed(messages) if each["role"] == "user"), None)


def _context_in(messages: list[Any]) -> list[str] | None:
    found = [
        passages(first(each, *DEEPEVAL_PASSAGES, "context")) for each in messages if isinstance(each, dict)
    ]
    return None if all(each is None for each in found) else [text for each in found for text in as_list(each)]


def as_list(texts: str | list[str] | None) -> list[str]:
    return [texts] if isinstance(texts, str) else texts or []
