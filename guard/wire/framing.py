"""Cutting a body's text into events, and putting events back together.

A JSON document or a plain text is a body with one event. The standard library parses JSON here
because apps write NaN, lone surrogates and long integers with it, and orjson refuses or rounds those.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from factbound.guard.wire.reply import ReadError

DONE = "[DONE]"

_LINE_END = re.compile(r"\r\n|\r|\n")  # Not str.splitlines, which also cuts at U+2028.
_FIRST_SSE_FIELD = re.compile(r"\s*(data|event|id|retry|):")
_FIRST_DATA_FIELD = re.compile(r"\s*(data|event):")
_JSON_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')
_JSON_LINES_TYPES = ("ndjson", "jsonl", "json-lines", "jsonlines", "stream+json")
# Streaming responses are often sent with no type, or with one of these whatever they hold.
_LOOSE_TYPES = ("", "text/plain", "text/markdown", "text/event-stream")


class Framing(Enum):
    TEXT = "text/plain"
    JSON = "application/json"
    LINES = "application/x-ndjson"
    SSE = "text/event-stream"


class Event(NamedTuple):
    value: Any
    name: str = ""
    raw: bool = False
    """`value` is the text as it was sent, not parsed JSON."""


@dataclass(slots=True)
class Body:
    framing: Framing
    events: list[Event]
    done: bool = False
    """The stream ends with `data: [DONE]`."""

    @property
    def streamed(self) -> bool:
        return self.framing in (Framing.SSE, Framing.LINES)

    @property
    def objects(self) -> list[dict[str, Any]]:
        """Every event, for a protocol in which each must be a JSON object."""
        values = [event.value for event in self.events if event.value != "" and event.name != "ping"]
        if not all(isinstance(value, dict) for value in values):
            raise ReadError("The body holds something other than the JSON objects of this preset.")
        return values


@lru_cache(maxsize=64)
def declared_framing(media_type: str) -> Framing:
    if media_type.endswith(_JSON_LINES_TYPES):
        return Framing.LINES
    if media_type.endswith("json"):
        return Framing.JSON
    return Framing.SSE if media_type == Framing.SSE.value else Framing.TEXT


def parse(text: str, media_type: str) -> Body:
    declared = declared_framing(media_type)
    if declared in (Framing.JSON, Framing.LINES):
        return _parse_json(text, declared)
    if media_type not in _LOOSE_TYPES:
        raise ReadError(f"The content type {media_type!r} is not JSON, plain text or a stream of either.")
    if (_FIRST_SSE_FIELD if declared is Framing.SSE else _FIRST_DATA_FIELD).match(text):
        return _parse_sse(text)
    if _JSON_OPENING.match(text):
        return _parse_json(text, Framing.JSON)
    return Body(Framing.TEXT, [Event(text, raw=True)])


def serialise(body: Body) -> bytes:
    if body.framing is Framing.SSE:
        ending = [Event(DONE, raw=True)] if body.done else []
        text = "".join(_sse_event(event) for event in body.events + ending)
    else:
        line_end = "\n" if body.framing is Framing.LINES else ""
        text = "".join(_data(event) + line_end for event in body.events)
    return text.encode(errors="replace")


def _parse_json(text: str, framing: Framing) -> Body:
    if framing is Framing.JSON:
        try:
            return Body(framing, [Event(json.loads(text))])
        except ValueError:
            pass  # JSON Lines are often labelled as JSON.
    try:
        return Body(Framing.LINES, [Event(json.loads(line)) for line in text.split("\n") if line.strip()])
    except ValueError:
        raise ReadError("The body is neither valid JSON nor valid JSON Lines.") from None


def _parse_sse(text: str) -> Body:
    fields = list(_sse_fields(text))
    sent = [(name, data) for name, data in fields if data.strip() != DONE]
    events = [_event(name, data) for name, data in sent]
    # Among plain tokens, `42` and `[1]` are text too, although they are valid JSON.
    plain = {event.name for event in events if event.raw and event.value}
    for position, event in enumerate(events):
        if event.name in plain and not (isinstance(event.value, dict) and event.value):
            events[position] = Event(sent[position][1], event.name, raw=True)
    return Body(Framing.SSE, events, done=len(sent) < len(fields))


def _event(name: str, data: str) -> Event:
    try:
        return Event(json.loads(data), name)
    except ValueError:
        return Event(data, name, raw=True)


def _sse_fields(text: str) -> Iterator[tuple[str, str]]:
    """Each event's name and data.

    A browser drops a line that is no field, and an event that no blank line ends. Other clients
    show them, so both are read.
    """
    name, data = "", list[str]()
    for line in [*_LINE_END.split(text), ""]:
        field, _, value = line.partition(":")
        if not line:
            if data:
                yield name, "\n".join(data)
            name, data = "", []
        elif field == "data":
            data.append(value.removeprefix(" "))
        elif field == "event":
            name = value.strip()
        elif field not in ("", "id", "retry"):
            data.append(line)


def _data(event: Event) -> str:
    return str(event.value) if event.raw else json.dumps(event.value, separators=(",", ":"))


def _sse_event(event: Event) -> str:
    lines = [f"event: {event.name}"] if event.name else []
    lines += [f"data: {line}" for line in _LINE_END.split(_data(event))]
    return "\n".join(lines) + "\n\n"
