"""OpenAI's Chat Completions, whole or streamed."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from factbound.guard.wire.formats.base import Text
from factbound.guard.wire.formats.repeats import without_repeats
from factbound.guard.wire.framing import Body, Event
from factbound.guard.wire.reply import CHOICE_SEPARATOR
from factbound.guard.wire.selectors import text_pieces


class OpenAIChat:
    @property
    def selectors(self) -> dict[str, str]:
        return {"query": "messages[?role == 'user'] | [-1].content", "history": "messages"}

    def read(self, body: Body) -> Text:
        chunks = body.objects
        pieces: defaultdict[int, list[str]] = defaultdict(list)
        finished: dict[int, tuple[Any, str]] = {}
        answered = refused = False
        for chunk in chunks:
            for position, choice in enumerate(chunk.get("choices") or ()):
                index = choice.get("index", position)
                for message in filter(None, (choice.get("delta"), choice.get("message"))):
                    answer = [*text_pieces(message.get("content")), *_spoken(message)]
                    if any(answer) and index in finished and _is_another(chunk, *finished.pop(index)):
                        pieces[index] += [CHOICE_SEPARATOR] * any(pieces[index])
                    pieces[index] += [*answer, message.get("refusal") or ""]
                    answered |= any(answer)
                    refused |= bool(message.get("refusal"))
                if choice.get("finish_reason"):
                    finished[index] = chunk.get("id"), choice["finish_reason"]
        return Text(
            ["".join(choice) for choice in pieces.values()],
            finished=not body.streamed or body.done or finished.keys() >= pieces.keys(),
            failed=any(chunk.get("error") for chunk in chunks),
            refused=(refused and not answered) or None,
            id=next((chunk["id"] for chunk in chunks if chunk.get("id")), None),
        )

    def rewrite(self, body: Body, text: str) -> Body:
        """One new choice, so that no log-probabilities, audio or tool calls of the old ones remain."""
        shared: dict[str, Any] = {"id": "chatcmpl-fallback", "created": 0, "model": ""}
        for chunk in body.objects:
            shared |= {key: value for key, value in chunk.items() if key != "error" and value is not None}
        shared.pop("choices", None)
        for rejected in filter(None, self.read(body).choices):
            shared = without_repeats(shared, rejected, text)
        message = {"role": "assistant", "content": text}
        if not body.streamed:
            choice = {"index": 0, "message": message, "finish_reason": "stop"}
            return replace(body, events=[Event(shared | {"object": "chat.completion", "choices": [choice]})])
        shared["object"] = "chat.completion.chunk"
        opening = {key: shared[key] for key in ("id", "object", "created", "model")}
        chunks = [
            opening | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
            shared | {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
        ]
        return replace(body, events=[Event(chunk) for chunk in chunks], done=True)


def _is_another(chunk: dict[str, Any], last_id: Any, reason: str) -> bool:
    """An agent may pass on several completions in a row. Some providers give every chunk a reason."""
    return reason in ("tool_calls", "function_call") or chunk.get("id") != last_id


def _spoken(message: dict[str, Any]) -> list[str]:
    return list(text_pieces((message.get("audio") or {}).get("transcript")))
