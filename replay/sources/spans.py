"""The row that one trace's spans amount to, by the GenAI or the OpenInference conventions."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import orjson

from factbound.guard.messages import Message, chat_messages
from factbound.guard.messages.parts import calling, first, said, tool_message
from factbound.guard.telemetry.evaluations import INPUT, OUTPUT, SPAN_KIND
from factbound.replay.sources.records import Data
from factbound.scoring.integrations.conversations import passages

_KIND_OF_OPERATION = {"execute_tool": "TOOL", "retrieval": "RETRIEVER", "invoke_agent": "AGENT"}
_KIND_OF_OPERATION |= dict.fromkeys(("chat", "text_completion", "generate_content"), "LLM")
_CHECKERS = ("EVALUATOR", "GUARDRAIL")


@dataclass(frozen=True, slots=True)
class Span:
    id: str
    parent: str | None
    start: int
    end: int
    failed: bool
    attributes: Data

    @property
    def kind(self) -> str | None:
        operation = self.attributes.get("gen_ai.operation.name", "")
        return str(self.attributes.get(SPAN_KIND, "")).upper() or _KIND_OF_OPERATION.get(operation)

    def listed(self, prefix: str) -> list[Data]:
        return _unflattened(self.attributes, prefix)

    def parsed(self, key: str) -> Any:
        """A span holds structured values as they are, or as JSON text."""
        value = self.attributes.get(key)
        return orjson.loads(value) if isinstance(value, str) else value


def trace_row(spans: list[Span]) -> Data | None:
    """`spans` are in the order in which they ended."""
    by_id = {span.id: span for span in spans}
    calls = [span for span in spans if span.kind == "LLM" and not _is_checking(span, by_id)]
    calls = calls or [span for span in spans if span.kind == "AGENT" and _reply(span)]
    if not calls:
        return None
    # A later call may only have named the chat. The outermost output shows which reply the user got.
    outputs = (span.attributes.get(OUTPUT) for span in sorted(spans, key=lambda span: span.start))
    sent = next((output for output in outputs if output), None)
    call = next((span for span in reversed(calls) if sent and _reply(span) == sent), calls[-1])
    shown, reply = _shown(call), _reply(call)
    if not shown or (reply is None and not call.failed):
        return None
    earlier = [span for span in spans if span.end <= call.end]
    session = (first(span.attributes, "session.id", "gen_ai.conversation.id") for span in (call, *spans))
    return {
        "query": _question(shown, spans),
        "response": reply,
        "messages": _with_tools(shown, [span for span in earlier if span.kind == "TOOL"]),
        "context": _retrieved(earlier),
        "conversation": next(filter(None, session), None),
        "span_id": call.id,
        "response_id": call.attributes.get("gen_ai.response.id"),
        "error": "The call to the model failed." if call.failed else None,
    }


def _is_checking(span: Span, by_id: dict[str, Span]) -> bool:
    """A guardrail's or an evaluator's own call to a model is no reply."""
    for _ in by_id:
        if span.kind in _CHECKERS or span.parent not in by_id:
            break
        span = by_id[span.parent]
    return span.kind in _CHECKERS


def _shown(call: Span) -> list[Message]:
    if messages := call.parsed("gen_ai.input.messages"):
        instructions = call.attributes.get("gen_ai.system_instructions")
        with suppress(orjson.JSONDecodeError):
            instructions = call.parsed("gen_ai.system_instructions")
        return chat_messages([*([said("system", instructions)] if instructions else []), *messages])
    return chat_messages([_message(item) for item in call.listed("llm.input_messages")])


def _reply(call: Span) -> str | None:
    """The first choice's text. A call that asks for a tool has not replied yet."""
    messages = (call.parsed("gen_ai.output.messages") or [])[:1]
    messages = messages or [_message(item, "assistant") for item in call.listed("llm.output_messages")]
    spoken = [message for message in chat_messages(messages) if message["role"] == "assistant"]
    if not spoken or spoken[-1].get("tool_calls"):
        return None
    return next((message["content"] for message in reversed(spoken) if message["content"] is not None), None)


def _message(item: Data, role: str = "user") -> Message:
    parts = _unflattened(item, "message.contents")
    texts = [
        part.get("message_content.text") for part in parts if part.get("message_content.type") != "reasoning"
    ]
    calls = [
        {key.rpartition(".")[2]: value for key, value in call.items()}
        for call in _unflattened(item, "message.tool_calls")
    ]
    return {
        # Some providers carry a tool's result in a user's turn.
        "role": "tool" if "message.tool_call_id" in item else item.get("message.role", role),
        "content": item.get("message.content") or "\n\n".join(filter(None, texts)) or None,
        "name": item.get("message.name"),
        "tool_call_id": item.get("message.tool_call_id"),
        "tool_calls": calls,
    }


def _question(shown: list[Message], spans: list[Span]) -> str | None:
    """A prompt template may wrap the question, which is then the outermost input."""
    prompt: str | None = next((each["content"] for each in reversed(shown) if each["role"] == "user"), None)
    outer = (span for span in sorted(spans, key=lambda span: span.start) if span.kind in ("CHAIN", "AGENT"))
    given = next((span.attributes.get(INPUT) for span in outer), None)
    return given if given and isinstance(given, str) and given in (prompt or "") else prompt


def _with_tools(shown: list[Message], tools: list[Span]) -> list[Message]:
    """Only a tool's own span says that it failed. It also has the result when the prompt does not."""
    results = [
        {
            "id": first(tool.attributes, "gen_ai.tool.call.id", "tool.id") or tool.id,
            "name": first(tool.attributes, "gen_ai.tool.name", "tool.name"),
            "arguments": first(tool.attributes, "gen_ai.tool.call.arguments", INPUT),
            "output": first(tool.attributes, "gen_ai.tool.call.result", OUTPUT),
            "is_error": tool.failed,
        }
        for tool in tools
    ]
    if any(message["role"] == "tool" for message in shown):
        failed = {result["id"] for result in results if result["is_error"]}
        return [each | {"is_error": True} if each.get("tool_call_id") in failed else each for each in shown]
    known = [result for result in results if result["output"] is not None or result["is_error"]]
    return shown + [
        each for result in known for each in (calling(result), tool_message(result, result["output"]))
    ]


def _retrieved(spans: list[Span]) -> list[str] | None:
    """What a reranker kept, or else what was retrieved. None when no document's text was recorded."""
    kept = [item for span in spans for item in span.listed("reranker.output_documents")]
    retrievers = [span for span in spans if span.kind == "RETRIEVER"]
    found = kept or [item for span in retrievers for item in span.listed("retrieval.documents")]
    texts = [item.get("document.content") for item in found]
    for span in retrievers if not found else ():
        texts += [first(item, "content", "text") for item in span.parsed("gen_ai.retrieval.documents") or ()]
    return list(dict.fromkeys(passages(texts) or ())) or None


def _unflattened(attributes: Data, prefix: str) -> list[Data]:
    """OpenInference flattens a list of objects into `prefix.0.key`."""
    items: dict[int, Data] = {}
    for key, value in attributes.items():
        index, _, rest = key.removeprefix(f"{prefix}.").partition(".")
        if key.startswith(prefix) and index.isdecimal():
            items.setdefault(int(index), {})[rest] = value
    return [items[index] for index in sorted(items)]
