"""The Vercel AI SDK's UI message stream, and its plain text stream."""

from dataclasses import replace
from typing import Any

from factbound.guard.messages.parts import Message, calling, tool_message
from factbound.guard.wire.formats.base import Text
from factbound.guard.wire.formats.repeats import without_repeats
from factbound.guard.wire.framing import Body, Event, Framing
from factbound.guard.wire.reply import CHOICE_SEPARATOR

_FAILURES = ("error", "abort")
_DROPPED = ("text-", "reasoning-", "finish", *_FAILURES)


class VercelAI:
    @property
    def selectors(self) -> dict[str, str]:
        return {
            "query": "((messages[?role == 'user'] | [-1]) || message) | (parts || content)",
            "history": "messages || [message]",
            "facts": "type == 'tool-output-available' && !preliminary && output",
        }

    def read(self, body: Body) -> Text:
        if body.framing is Framing.TEXT:
            return Text([body.events[0].value])
        parts = _standing(body.objects)
        blocks: list[list[str]] = []
        open_blocks: dict[str | None, list[str]] = {}
        for part in parts:
            if part.get("type") == "text-start":
                open_blocks.pop(part.get("id"), None)  # Each step may use the same ids again.
            elif part.get("type") == "text-delta":
                block = open_blocks.setdefault(part.get("id"), [])
                if not block:
                    blocks.append(block)
                block.append(part["delta"])
        types = {part.get("type") for part in parts}
        recognised = blocks or not types.isdisjoint(("start", "finish"))
        return Text(
            [CHOICE_SEPARATOR.join("".join(block) for block in blocks)] if recognised else [],
            finished=body.done or "finish" in types,
            failed=not types.isdisjoint(_FAILURES),
            steps=_tool_steps(parts),
        )

    def rewrite(self, body: Body, text: str) -> Body:
        """Tool results, sources and data parts stay. Text and reasoning go."""
        if body.framing is Framing.TEXT:
            return replace(body, events=[Event(text, raw=True)])
        parts = _standing(body.objects)
        kept = [part for part in parts if not part.get("type", "").startswith(_DROPPED)] or [
            {"type": "start"}
        ]
        kept.append(next((part for part in parts if part.get("type") == "finish"), {"type": "finish"}))
        for rejected in filter(None, self.read(body).choices):
            kept = without_repeats(kept, rejected, text)
        *before, finish = kept
        fallback = [
            {"type": "text-start", "id": "fallback"},
            {"type": "text-delta", "id": "fallback", "delta": text},
            {"type": "text-end", "id": "fallback"},
        ]
        return replace(body, events=[Event(part) for part in (*before, *fallback, finish)], done=True)


def _tool_steps(parts: list[dict[str, Any]]) -> list[Message]:
    steps = []
    for part in parts:
        kind = part.get("type")
        if kind in ("tool-input-available", "tool-input-error"):
            steps.append(calling(part))
        if kind == "tool-output-available" and not part.get("preliminary"):
            steps.append(tool_message(part, part.get("output")))
        elif kind in ("tool-input-error", "tool-output-error", "tool-output-denied"):
            steps.append(tool_message(part, part.get("errorText", "Denied."), failed=True))
    return steps


def _standing(parts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The parts that no `reset-step` has withdrawn."""
    standing: list[dict[str, Any]] = []
    step_start = 0
    for part in parts:
        if part.get("type") == "reset-step":
            del standing[step_start:]
            continue
        standing.append(part)
        if part.get("type") in ("start", "start-step"):
            step_start = len(standing)
    return standing
