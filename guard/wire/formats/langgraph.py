"""LangGraph: its server's streams and final state, and an app's own JSON of `graph.stream()` or `invoke()`.

Every stream mode wraps LangChain's messages in its own way, so they are found by their shape.
"""

import uuid
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from factbound.guard.messages import Message, chat_messages
from factbound.guard.messages.parts import calling
from factbound.guard.wire.formats.base import Sayings, Text, tool_steps
from factbound.guard.wire.framing import Body, Event
from factbound.guard.wire.reply import ReadError

Fields = dict[str, Any]

_CHUNK = "AIMessageChunk"
_ROLES = {"ai": "ai", _CHUNK: "ai", "assistant": "ai", "human": "human", "user": "human"}
_ROLES |= {"tool": "tool", "ToolMessageChunk": "tool", "system": "system"}
_TEXT_BLOCKS = ("text", "output_text", "text_delta")
# The other events of `astream_events` repeat these.
_MODEL_EVENTS = ("on_chat_model_stream", "on_chat_model_end", "on_tool_end", "on_chain_end")


class LangGraph:
    @property
    def selectors(self) -> dict[str, str]:
        messages = "input.messages || messages"
        asked = "[?role == 'user' || role == 'human' || type == 'human'] | [-1].content"
        return {"query": f"(({messages}) | {asked}) || message", "history": messages}

    def read(self, body: Body) -> Text:
        turn = _Turn(body)
        recognised = turn.earlier or turn.messages
        return Text(
            [turn.said.text] if recognised else [],
            failed=any(map(_is_error, body.events)),
            id=turn.response_id,
            steps=turn.steps(),
            earlier=chat_messages(list(turn.earlier.values())),
        )

    def rewrite(self, body: Body, text: str) -> Body:
        """The last message that spoke says `text`, in every mode. The others fall silent."""
        turn = _Turn(body)
        events = [event for event in body.events if not _is_error(event)]
        if not turn.said.speakers:
            return replace(body, events=_with_new_message(events, body.streamed, text))
        silencer = _Silencer(turn, text)
        changed = [event._replace(value=silencer.rewritten(event)) for event in events]
        values = turn.said.replaced_in([event.value for event in changed], text)
        rewritten = [event._replace(value=value) for event, value in zip(changed, values, strict=True)]
        # A run of emptied tokens would still give away the length of what was said.
        return replace(
            body,
            events=[e for e, last in zip(rewritten, [None, *rewritten], strict=False) if not _same(e, last)],
        )


class _Turn:
    """The messages of a body, parted into the earlier conversation and this turn."""

    def __init__(self, body: Body) -> None:
        self.said = Sayings()
        self.earlier: dict[Any, Fields] = {}
        self.messages: dict[Any, Fields] = {}
        """The last whole copy of each message of this turn, or else its first chunk."""
        self.response_id = None
        self._call_pieces: dict[Any, dict[Any, list[Fields]]] = {}
        for event in body.events:
            if event.raw and event.value and not _is_error(event):
                raise ReadError("The stream has an event that is not valid JSON.")
            mode, value = _mode(event), event.value
            if mode == "events":
                data = value["data"] if value["event"] in _MODEL_EVENTS else {}
                value = data.get("chunk") or data.get("output")
            elif mode == "messages" and isinstance(value, dict) and "event" in value:
                raise ReadError("LangGraph's event protocol is not supported. Use the run's stream modes.")
            for messages in _message_lists(value):
                self._add_list(messages, mode)

    def _add_list(self, messages: list[Fields], mode: str) -> None:
        """The user's last message parts the turns. One that the graph adds later does not."""
        asked = [place for place, each in enumerate(messages, 1) if _role(each) == "human"]
        start = 0 if self.earlier else max(asked, default=0)
        for place, message in enumerate(messages):
            key = _key(message)
            if place < start and key not in self.messages:
                self.earlier[key] = message
            elif key not in self.earlier or (message.get("id") is None and place >= max(asked, default=0)):
                self._add(key, message, mode)

    def _add(self, key: Any, message: Fields, mode: str) -> None:
        if _is_delta(message, mode):
            self.said.add_delta(key, _text(message), mode)
            for piece in message.get("tool_call_chunks") or ():
                self._call_pieces.setdefault(key, {}).setdefault((mode, piece.get("index")), []).append(piece)
            self.messages.setdefault(key, message)
        else:
            self.messages[key] = message
            if _role(message) == "ai":
                self.said.add_copy(key, _text(message))
        self.response_id = (message.get("response_metadata") or {}).get("id") or self.response_id

    def steps(self) -> list[Message]:
        steps: list[Message] = []
        for key, message in self.messages.items():
            if "tool_call_chunks" in message and key in self._call_pieces:
                for pieces in self._call_pieces[key].values():
                    arguments = "".join(piece.get("args") or "" for piece in pieces)
                    steps.append(calling(pieces[0] | {"args": arguments or None}))
            else:
                steps += tool_steps(chat_messages([message]))
        return steps


class _Silencer:
    """Puts the fallback in one message, once among its deltas, and empties this turn's other messages."""

    def __init__(self, turn: _Turn, text: str) -> None:
        self._turn, self._text = turn, text
        self._speaker = turn.said.speakers[-1]
        self._spoken: set[str] = set()

    def rewritten(self, event: Event) -> Any:
        mode = _mode(event)
        return self._within(event.value, mode, f"{mode} {event.value['event']}" if mode == "events" else mode)

    def _within(self, value: Any, mode: str, channel: str) -> Any:
        if isinstance(value, list):
            return [self._within(item, mode, channel) for item in value]
        if not isinstance(value, dict):
            return value
        if _role(value) is None:
            return {key: self._within(item, mode, channel) for key, item in value.items()}
        if _role(value) != "ai" or _key(value) not in self._turn.messages:
            return value
        speaks = _key(value) == self._speaker
        if speaks and _is_delta(value, mode):
            speaks = channel not in self._spoken
            self._spoken.add(channel)
        text = self._text if speaks else ""
        blocks = [{"type": "text", "text": text, "index": 0}] if text else []
        details = {
            key: item for key, item in (value.get("response_metadata") or {}).items() if key != "logprobs"
        }
        content = blocks if isinstance(value["content"], list) else text
        return value | {"content": content, "additional_kwargs": {}, "response_metadata": details}


def _mode(event: Event) -> str:
    value = event.value
    if isinstance(value, dict) and str(value.get("event")).startswith("on_") and "data" in value:
        return "events"
    return event.name.partition("|")[0]


def _role(value: Any) -> str | None:
    if not isinstance(value, dict) or "content" not in value:
        return None
    return _ROLES.get(str(value.get("role") or value.get("type")))


def _key(message: Fields) -> Any:
    """A message without an id is known by what it holds, and chunks without one are one message."""
    if message.get("id") is not None or message.get("type") == _CHUNK:
        return str(message.get("id"))
    return _role(message), message.get("tool_call_id"), repr((message["content"], message.get("tool_calls")))


def _is_delta(message: Fields, mode: str) -> bool:
    """A chunk in `messages/partial`, or one that a node put in the state, is the whole message so far."""
    if mode == "messages":
        return _role(message) == "ai"  # The JavaScript server gives a chunk the type of a whole message.
    return message.get("type") == _CHUNK and mode not in ("messages/partial", "values", "updates")


def _text(message: Fields) -> str:
    content = message["content"] or ""
    blocks = [
        {"type": "text", "text": each} if isinstance(each, str) else each
        for each in ([content] if isinstance(content, str) else content)
    ]
    return "".join(block.get("text") or "" for block in blocks if block.get("type") in _TEXT_BLOCKS)


def _message_lists(value: Any) -> Iterator[list[Fields]]:
    if _role(value):
        yield [value]
    elif isinstance(value, list) and value and all(map(_role, value)):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _message_lists(item)


def _is_error(event: Event) -> bool:
    value = event.value if isinstance(event.value, dict) else {}
    return event.name == "error" or "__error__" in value or "error" in (value.get("type"), value.get("event"))


def _same(event: Event, other: Event | None) -> bool:
    return other is not None and (event.name, event.value) == (other.name, other.value)


def _with_new_message(events: list[Event], streamed: bool, text: str) -> list[Event]:
    """For a reply in which no message spoke. Clients listen to one mode or another, so both say it."""
    message = {"type": "ai", "id": f"fallback-{uuid.uuid4()}", "content": text}
    states = [e.value for e in events if e.name in ("", "values") and isinstance(e.value, dict)]
    state: Fields = next(
        (each for each in reversed(states) if isinstance(each.get("messages"), list)), {"messages": []}
    )
    state = state | {"messages": [*state["messages"], message]}
    if not streamed:
        return [Event(state)]
    return [*events, Event([message, {}], "messages"), Event(state, "values")]
