"""Azure-Samples/azure-search-openai-demo, before and after its move to the Responses API."""

from dataclasses import replace
from typing import Any

from factbound.guard.wire.formats.base import Text
from factbound.guard.wire.formats.selected import Selected
from factbound.guard.wire.framing import Body, Event

_DELTA = "response.output_text.delta"


def _answer(event: Any) -> Any:
    match event:
        case {"output_text": str(text), "message": {"content": str(copy)}} if copy != text:
            return [text, copy]
        case {"output_text": str(text)} | {"message": {"content": str(text)}}:
            return text
        case {"delta": {"content": str(text)}} | {"type": "response.output_text.delta", "delta": str(text)}:
            return text
    return None


_ANSWER = Selected(_answer, path=None)


class AzureSearchDemo:
    @property
    def selectors(self) -> dict[str, str]:
        return {"query": "messages[-1].content", "history": "messages", "context": "context.data_points.text"}

    def read(self, body: Body) -> Text:
        return _ANSWER.read(body)

    def rewrite(self, body: Body, text: str) -> Body:
        if any(_answer(event.value) for event in body.events):
            return _ANSWER.rewrite(body, text)
        message = {"role": "assistant", "content": text}
        if body.streamed:
            return replace(body, events=[Event({"type": _DELTA, "delta": text})])
        return replace(body, events=[Event({"message": message, "output_text": text, "context": {}})])
