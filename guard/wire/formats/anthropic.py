"""Anthropic's Messages API, whole or streamed. An agent may stream several messages in a row."""

from dataclasses import replace
from typing import Any

from factbound.guard.messages.parts import from_parts
from factbound.guard.wire.formats.base import Text, tool_steps
from factbound.guard.wire.formats.repeats import without_repeats
from factbound.guard.wire.framing import Body, Event
from factbound.guard.wire.reply import CHOICE_SEPARATOR

Block = dict[str, Any]

_EMPTY = {"id": "msg_fallback", "model": "", "usage": {"input_tokens": 0, "output_tokens": 0}}


class AnthropicMessages:
    @property
    def selectors(self) -> dict[str, str]:
        # A turn that only hands back tool results is not the user's question.
        asked = "messages[?role == 'user' && (type(content) == 'string' || content[?type == 'text'])]"
        return {"query": f"{asked} | [-1].content", "history": "@"}

    def read(self, body: Body) -> Text:
        events = body.objects
        messages = _messages(events)
        types = [event.get("type") for event in events]
        texts = [text for message in messages for text in _texts(message["content"])]
        blocks = [block for message in messages for block in message["content"]]
        return Text(
            [CHOICE_SEPARATOR.join(texts)] if messages else [],
            finished=types.count("message_stop") >= max(types.count("message_start"), "message" not in types),
            failed="error" in types,
            refused=(not texts and any(each.get("stop_reason") == "refusal" for each in messages)) or None,
            id=messages[-1].get("id") if messages else None,
            steps=tool_steps(from_parts("assistant", blocks)),
        )

    def rewrite(self, body: Body, text: str) -> Body:
        """One new message with one block, so that no thinking, citation or tool call of the old remains."""
        old = (_messages(body.objects) or [{}])[-1]
        message = _EMPTY | {
            key: value for key, value in old.items() if key not in ("content", "stop_details")
        }
        message = without_repeats(message, "".join(self.read(body).choices) or text, text)
        message |= {"type": "message", "role": "assistant"}
        ending = {"stop_reason": "end_turn", "stop_sequence": None}
        if not body.streamed:
            return replace(
                body, events=[Event(message | ending | {"content": [{"type": "text", "text": text}]})]
            )
        steps: dict[str, Block] = {
            "message_start": {"message": message | dict.fromkeys(ending) | {"content": []}},
            "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
            "content_block_delta": {"index": 0, "delta": {"type": "text_delta", "text": text}},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": ending, "usage": {"output_tokens": 0} | message["usage"]},
            "message_stop": {},
        }
        return replace(body, events=[Event({"type": name, **step}, name) for name, step in steps.items()])


def _messages(events: list[Block]) -> list[Block]:
    """Each message as the API gives it when it does not stream."""
    messages: list[Block] = []
    blocks: dict[Any, Block] = {}
    for event in events:
        kind = event.get("type", "")
        if kind in ("message", "message_start"):
            message = event.get("message", event)
            messages.append({**message, "content": list(message.get("content") or ())})
            blocks = {}
        elif kind in ("content_block_start", "content_block_delta"):
            messages = messages or [{"content": []}]
            if kind == "content_block_start" or event.get("index") not in blocks:
                blocks[event.get("index")] = {"type": "text", **event.get("content_block", {}), "deltas": []}
                messages[-1]["content"].append(blocks[event.get("index")])
            blocks[event.get("index")]["deltas"].append(event.get("delta", {}))
        elif kind == "message_delta" and messages:
            counted = {key: value for key, value in (event.get("usage") or {}).items() if value is not None}
            messages[-1] |= event.get("delta", {}) | {"usage": (messages[-1].get("usage") or {}) | counted}
    return [message | {"content": list(map(_whole, message["content"]))} for message in messages]


def _whole(block: Block) -> Block:
    deltas = block.get("deltas", ())
    if text := "".join(delta.get("text", "") for delta in deltas):
        return {"type": "text", "text": block.get("text", "") + text}
    arguments = "".join(delta.get("partial_json", "") for delta in deltas)
    return block | {"input": arguments} if arguments else block


def _texts(blocks: list[Block]) -> list[str]:
    """Citations cut a sentence into blocks, so neighbours are one text, unless that would glue two words."""
    texts = [""]
    for block in blocks:
        if block.get("type") != "text":
            texts.append("")
        elif texts[-1][-1:].strip() and block["text"][:1].isalnum() and texts[-1][-1] not in "$€£(\"'*-":
            texts.append(block["text"])
        else:
            texts[-1] += block["text"]
    return list(filter(None, texts))
