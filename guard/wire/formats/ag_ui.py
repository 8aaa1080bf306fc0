"""The AG-UI protocol, which CopilotKit, pydantic-ai and many agent frameworks speak."""

import re
from dataclasses import replace
from typing import Any

from factbound.guard.messages import Message, chat_messages
from factbound.guard.messages.parts import calling, tool_message
from factbound.guard.wire.formats.base import Sayings, Text, tool_steps
from factbound.guard.wire.framing import Body, Event

Fields = dict[str, Any]

_DROPPED = ("TEXT_MESSAGE_", "REASONING_", "THINKING_", "RAW", "RUN_")
# A client refuses a run that finishes while one of these is open: the key that names one, and its endings.
_SPANS = {
    "TOOL_CALL_START": ("toolCallId", ("TOOL_CALL_END",)),
    "STEP_STARTED": ("stepName", ("STEP_FINISHED",)),
    "SUBAGENT_STARTED": ("subagentRunId", ("SUBAGENT_FINISHED", "SUBAGENT_ERROR")),
}
# A result has no field for failure, so pydantic-ai attaches the outcome as an "encrypted" value.
_FAILED = re.compile(r'"outcome":\s*"(?!success)')


class AgUI:
    @property
    def selectors(self) -> dict[str, str]:
        context = "context[].{role: 'system', content: join(': ', [description, to_string(value)])}"
        return {
            "query": "messages[?role == 'user'] | [-1].content",
            "history": f"[{context}, messages][]",
        }

    def read(self, body: Body) -> Text:
        events = body.objects
        types = [event.get("type") for event in events]
        said = _sayings(events)
        earlier, turn = _snapshot(events)
        ending: Fields = next(
            (event for event in reversed(events) if str(event.get("type")).startswith("RUN_")), {}
        )
        cancelled = isinstance(outcome := ending.get("outcome"), dict) and outcome.get("type") == "cancelled"
        return Text(
            [said.text] if said.speakers or ending else [],
            finished=ending.get("type") == "RUN_FINISHED" and not cancelled,
            failed="RUN_ERROR" in types,
            steps=_streamed_steps(events) or tool_steps(chat_messages(turn)),
            earlier=chat_messages(earlier),
        )

    def rewrite(self, body: Body, text: str) -> Body:
        """Tool calls, state and steps stay. Text, reasoning and the framework's raw events go."""
        events = [event._replace(value=_without_raw(event.value)) for event in body.events if event.value]
        said = _sayings(body.objects)
        named = {event.value.get("type"): event for event in reversed(events)}
        run = named["RUN_STARTED"].value if "RUN_STARTED" in named else {}
        ids = {"threadId": run.get("threadId", ""), "runId": run.get("runId", "")}
        message_id = f"fallback-{said.speakers[-1] if said.speakers else ids['runId']}"
        kept = [event._replace(value=_silenced(event.value)) for event in _still_valid(events)]
        start = named.get("RUN_STARTED", Event({"type": "RUN_STARTED", **ids}))
        end = named.get("RUN_FINISHED")
        if end is None or not self.read(body).finished:
            end = Event(
                {"type": "RUN_FINISHED", **ids}, "RUN_FINISHED" if start.name == "RUN_STARTED" else start.name
            )
        values = said.replaced_in([event.value for event in (*kept, end)], text)
        *kept, end = (event._replace(value=value) for event, value in zip((*kept, end), values, strict=True))
        steps = {"START": {"role": "assistant"}, "CONTENT": {"delta": text}, "END": {}}
        fallback = [
            {"type": f"TEXT_MESSAGE_{step}", "messageId": message_id, **steps[step]} for step in steps
        ]
        new = [Event(each, each["type"] if start.name == "RUN_STARTED" else start.name) for each in fallback]
        return replace(body, events=[start, *kept, *new, end])


def _sayings(events: list[Fields]) -> Sayings:
    said = Sayings()
    current, echoes = None, set()
    for event in events:
        kind = event.get("type", "")
        if kind.startswith("TEXT_MESSAGE_"):
            current = event.get("messageId") or current  # A chunk may leave out the id of the one before it.
            if event.get("role") == "user":
                echoes.add(current)
            if current not in echoes:
                said.add_delta(current, event.get("delta") or "")
        elif kind == "MESSAGES_SNAPSHOT":
            for message in _split(event["messages"])[1]:
                if message.get("role") == "assistant":
                    said.add_copy(message.get("id"), message.get("content") or "")
    return said


def _split(messages: list[Fields]) -> tuple[list[Fields], list[Fields]]:
    """The messages up to the user's last, and those of this turn."""
    start = max((place for place, each in enumerate(messages, 1) if each.get("role") == "user"), default=0)
    return messages[:start], messages[start:]


def _snapshot(events: list[Fields]) -> tuple[list[Fields], list[Fields]]:
    snapshots = [event["messages"] for event in events if event.get("type") == "MESSAGES_SNAPSHOT"]
    return _split(snapshots[-1] if snapshots else [])


def _streamed_steps(events: list[Fields]) -> list[Message]:
    failed = {event.get("entityId") for event in events if _marks_failure(event)}
    calls: dict[Any, Fields] = {}
    steps: list[Fields] = []
    current = None
    for event in events:
        kind = event.get("type")
        if kind in ("TOOL_CALL_START", "TOOL_CALL_ARGS", "TOOL_CALL_CHUNK"):
            current = event.get("toolCallId") or current
            if current not in calls:
                calls[current] = {"id": current, "name": event.get("toolCallName"), "pieces": []}
                steps.append(calls[current])
            calls[current]["pieces"].append(event.get("delta") or "")
        elif kind == "TOOL_CALL_RESULT":
            steps.append(tool_message(event, event.get("content"), event.get("messageId", "") in failed))
    return [
        step if "role" in step else calling(step | {"args": "".join(step["pieces"]) or None})
        for step in steps
    ]


def _marks_failure(event: Fields) -> bool:
    return event.get("type") == "REASONING_ENCRYPTED_VALUE" and bool(_FAILED.search(event["encryptedValue"]))


def _still_valid(events: list[Event]) -> list[Event]:
    """The events that stay, without the spans that a cut stream left open."""
    kept = [e for e in events if not e.value.get("type", "").startswith(_DROPPED) or _marks_failure(e.value)]
    for opening, (key, endings) in _SPANS.items():
        open_spans: dict[Any, int] = {}
        for place, event in enumerate(kept):
            if event.value.get("type") == opening:
                open_spans[event.value.get(key)] = place
            elif event.value.get("type") in endings:
                open_spans.pop(event.value.get(key), None)
        kept = [e for place, e in enumerate(kept) if place < open_spans.get(e.value.get(key), len(kept))]
    return kept


def _without_raw(event: Fields) -> Fields:
    return {key: value for key, value in event.items() if key != "rawEvent"}


def _silenced(event: Fields) -> Fields:
    """A snapshot keeps the earlier turns and this turn's tool calls."""
    if event.get("type") != "MESSAGES_SNAPSHOT":
        return event
    earlier, turn = _split(event["messages"])
    turn = [
        each for each in turn if each.get("toolCalls") or each.get("role") not in ("assistant", "reasoning")
    ]
    return event | {
        "messages": earlier + [each | {"content": ""} if each.get("toolCalls") else each for each in turn]
    }
