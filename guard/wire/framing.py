"""Cutting a body's text into events, and putting events back together.

A JSON document or a plain text is a body with one event. The standard library parses JSON here
because apps write NaN, lone surrogates and long integers with it, and orjson refuses or rounds those.
"""

import json
import math
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple

from factbound.guard.fairness import parse_json
from factbound.guard.wire.reply import ReadError

DONE = "[DONE]"

_LINE_END = re.compile(r"\r\n|\r|\n")  # Not str.splitlines, which also cuts at U+2028.
_FIRST_SSE_FIELD = re.compile(r"\s*(data|event|id|retry|):")
_FIRST_DATA_FIELD = re.compile(r"\s*(data|event):")
_CLOSING_DATA = re.compile(r"\s*[\[<]/?\|?(done|end|eos|eof|stop|s)\|?[\]>]\s*", re.IGNORECASE)
_CLOSING_NAMES = ("done", "end", "close", "complete", "finish", "stop")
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
    position: int | None = None
    """Its place among the server-sent events that were read. A new event has none."""


class Control(NamedTuple):
    """What a stream tells its client beside the data: a replacement must keep it."""

    position: float
    """The place of the event that it belongs to, or that it comes before."""
    fields: dict[str, str]
    """The `id` and `retry` of an event, or all the fields of one that has no data or closes the stream."""
    alone: bool


@dataclass(slots=True)
class Body:
    framing: Framing
    events: list[Event]
    done: bool = False
    """The stream ends with `data: [DONE]`."""
    controls: Sequence[Control] = ()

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
        text = "".join(map(_sse_block, _with_controls(body)))
    else:
        line_end = "\n" if body.framing is Framing.LINES else ""
        text = "".join(_data(event) + line_end for event in body.events)
    return text.encode(errors="replace")


def _parse_json(text: str, framing: Framing) -> Body:
    if framing is Framing.JSON:
        try:
            return Body(framing, [Event(parse_json(text))])
        except ValueError:
            pass  # JSON Lines are often labelled as JSON.
    try:
        return Body(Framing.LINES, [Event(json.loads(line)) for line in text.split("\n") if line.strip()])
    except ValueError:
        raise ReadError("The body is neither valid JSON nor valid JSON Lines.") from None


def _parse_sse(text: str) -> Body:
    blocks = list(_sse_blocks(text))
    last = next((block for block in reversed(blocks) if "data" in block), None)
    sent: list[tuple[str, str]] = []
    controls = []
    for block in blocks:
        data = block.get("data")
        if data is None:
            controls.append(Control(len(sent), block, alone=True))
        elif data.strip() == DONE or (block is last and _closes(block.get("event", ""), data)):
            controls.append(Control(math.inf, block, alone=True))
        else:
            if "id" in block or "retry" in block:
                fields: dict[str, str] = {name: block[name] for name in ("id", "retry") if name in block}
                controls.append(Control(len(sent), fields, alone=False))
            sent.append((block.get("event", ""), data))
    controls = [each._replace(position=math.inf) if each.position == len(sent) else each for each in controls]
    events = [_event(name, data, position) for position, (name, data) in enumerate(sent)]
    # Among plain tokens, `42` and `[1]` are text too, although they are valid JSON.
    plain = {event.name for event in events if event.raw and event.value}
    for position, event in enumerate(events):
        if event.name in plain and not (isinstance(event.value, dict) and event.value):
            events[position] = Event(sent[position][1], event.name, True, position)
    done = any(control.fields.get("data", "").strip() == DONE for control in controls)
    return Body(Framing.SSE, events, done, controls)


def _closes(name: str, data: str) -> bool:
    """Whether a stream's last event says only that it is the last."""
    if name.lower() in _CLOSING_NAMES:
        return data.strip().lower() in ("", "{}", "null", *_CLOSING_NAMES) or bool(
            _CLOSING_DATA.fullmatch(data)
        )
    return bool(_CLOSING_DATA.fullmatch(data))


def _event(name: str, data: str, position: int) -> Event:
    try:
        return Event(json.loads(data), name, False, position)
    except ValueError:
        return Event(data, name, True, position)


def _sse_blocks(text: str) -> Iterator[dict[str, str]]:
    """Each event's fields.

    A browser drops a line that is no field, and an event that no blank line ends. Other clients
    show them, so both are read.
    """
    fields, data = dict[str, str](), list[str]()
    for line in [*_LINE_END.split(text), ""]:
        field, _, value = line.partition(":")
        if not line:
            if data:
                fields["data"] = "\n".join(data)
            if fields:
                yield fields
            fields, data = {}, []
        elif field == "data":
            data.append(value.removeprefix(" "))
        elif field in ("event", "id", "retry"):
            fields[field] = value.strip()
        elif field:
            data.append(line)


def _with_controls(body: Body) -> list[dict[str, str]]:
    """Each event's fields. The `id` and `retry` of an event that is gone pass to a neighbour."""
    waiting = deque(control for control in body.controls if control.position < math.inf)
    blocks: list[dict[str, str]] = []
    current: dict[str, str] = {}
    for event in body.events:
        current = {"event": event.name} if event.name else {}
        while waiting and waiting[0].position <= (event.position or 0):
            if (control := waiting.popleft()).alone:
                blocks.append(control.fields)
            else:
                current |= control.fields
        current["data"] = _data(event)
        blocks.append(current)
    for control in waiting:
        if control.alone:
            blocks.append(control.fields)
        else:
            current |= control.fields
    closing = [control.fields for control in body.controls if control.position == math.inf]
    if body.done and not any(fields.get("data", "").strip() == DONE for fields in closing):
        closing.insert(0, {"data": DONE})
    return blocks + closing


def _data(event: Event) -> str:
    return str(event.value) if event.raw else json.dumps(event.value, separators=(",", ":"))


def _sse_block(fields: dict[str, str]) -> str:
    lines = [f"{name}: {line}" for name, value in fields.items() for line in _LINE_END.split(value)]
    return "\n".join(lines) + "\n\n"
