"""OpenAI's Responses API, whole or streamed."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from factbound.guard.messages import chat_messages
from factbound.guard.wire.formats.base import Text, tool_steps
from factbound.guard.wire.formats.repeats import without_repeats
from factbound.guard.wire.framing import Body, Event
from factbound.guard.wire.reply import CHOICE_SEPARATOR

_DELTAS = ("response.output_text.delta", "response.refusal.delta", "response.audio.transcript.delta")
_ENDINGS = ("response.completed", "response.incomplete")
_FAILURES = ("response.failed", "error")


class OpenAIResponses:
    @property
    def selectors(self) -> dict[str, str]:
        return {"query": "(input[?role == 'user'] | [-1].content) || input", "history": "@"}

    def read(self, body: Body) -> Text:
        events = body.objects
        deltas: defaultdict[tuple[Any, Any], list[str]] = defaultdict(list)
        for event in events:
            if event.get("type") in _DELTAS:
                deltas[event.get("item_id"), event.get("content_index")].append(event["delta"])
        # A stream says everything five times, and a client may show any copy. One that differs is read too.
        parts = [part for event in events for part in _parts(event) if _said(part)]
        texts = ["".join(pieces) for pieces in deltas.values()]
        texts += [_said(part) for part in parts]
        types = {event.get("type") for event in events}
        recognised = texts or any("output" in event.get("response", event) for event in events)
        return Text(
            [CHOICE_SEPARATOR.join(dict.fromkeys(filter(None, texts)))] if recognised else [],
            finished=not body.streamed or body.done or not types.isdisjoint(_ENDINGS),
            failed=not types.isdisjoint(_FAILURES) or any(event.get("error") for event in events),
            refused=(bool(parts) and set(texts) == {part.get("refusal") for part in parts}) or None,
            id=next((each["id"] for event in events if "id" in (each := event.get("response", event))), None),
            steps=tool_steps(chat_messages(_tool_items(events))),
        )

    def rewrite(self, body: Body, text: str) -> Body:
        response: dict[str, Any] = {"id": "resp_fallback", "object": "response", "created_at": 0, "model": ""}
        for event in body.objects:
            response |= event.get("response", {}) if body.streamed else event
        for rejected in filter(None, self.read(body).choices):
            response = without_repeats(response, rejected, text)
        part = {"type": "output_text", "text": text, "annotations": [], "logprobs": []}
        item = {"id": "msg_fallback", "type": "message", "role": "assistant", "status": "completed"}
        item_with_text = {**item, "content": [part]}
        response |= {"status": "completed", "error": None, "output": [item_with_text]}
        if "output_text" in response:
            response["output_text"] = text
        if not body.streamed:
            return replace(body, events=[Event(response)])

        started = {key: value for key, value in response.items() if key != "output_text"}
        place = {"item_id": item["id"], "output_index": 0, "content_index": 0}
        steps: dict[str, dict[str, Any]] = {
            "response.created": {"response": started | {"status": "in_progress", "output": []}},
            "response.output_item.added": {"output_index": 0, "item": {**item, "content": []}},
            "response.content_part.added": place | {"part": part | {"text": ""}},
            "response.output_text.delta": place | {"delta": text, "logprobs": []},
            "response.output_text.done": place | {"text": text, "logprobs": []},
            "response.content_part.done": place | {"part": part},
            "response.output_item.done": {"output_index": 0, "item": item_with_text},
            "response.completed": {"response": response},
        }
        events = [
            Event({"type": name, "sequence_number": number, **fields}, name)
            for number, (name, fields) in enumerate(steps.items())
        ]
        return replace(body, events=events)


def _tool_items(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The last state of each call and result, such as a file search or a call to an MCP server."""
    items = {}
    for event in events:
        for item in (event.get("item") or {}, *(event.get("response", event).get("output") or ())):
            if str(item.get("type")).endswith(("_call", "_output")):
                items[item["type"], item.get("id"), item.get("call_id")] = item
    return list(items.values())


def _said(part: dict[str, Any]) -> str:
    return part.get("text") or part.get("refusal") or ""


def _parts(event: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The finished pieces of the answer in an event or a response. Reasoning is not among them."""
    if event.get("type") in ("response.output_text.done", "response.refusal.done"):
        yield event
    if event.get("part", {}).get("type") in ("output_text", "refusal"):
        yield event["part"]
    response = event.get("response", event)
    items = [event.get("item", {}), *(response.get("output") or ())]
    parts = [part for item in items if item.get("type") == "message" for part in item.get("content") or ()]
    yield from parts
    if response.get("output_text", "") not in ("", "".join(part.get("text", "") for part in parts)):
        yield {"text": response["output_text"]}
