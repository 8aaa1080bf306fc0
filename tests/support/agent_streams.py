"""One agent's turn, with a lookup and a failed cancellation, as real frameworks stream it."""

import asyncio
import json

from pydantic_core import to_jsonable_python

from tests.support.chats import CLINIC, sse, tokens

QUESTION = "Where do I go?"
EARLIER = "Hello, how can I help?"
OPENING = "Let me look."
FAILURE = "It is too late to cancel."
HISTORY = [
    {"id": "1", "role": "user", "content": "Hi"},
    {"id": "2", "role": "assistant", "content": EARLIER},
    {"id": "3", "role": "user", "content": QUESTION},
]
AG_UI_REQUEST = {"threadId": "t", "runId": "r", "messages": HISTORY, "state": {}, "tools": [], "context": []}
VERCEL_REQUEST = {
    "trigger": "submit-message",
    "id": "t",
    "messages": [
        {"id": each["id"], "role": each["role"], "parts": [{"type": "text", "text": each["content"]}]}
        for each in HISTORY
    ],
}
LANGGRAPH_REQUEST = {"assistant_id": "agent", "input": {"messages": HISTORY}}


def _pydantic_ai_stream(adapter, request, text, tools=("find", "cancel")):
    """With no text, the model breaks down in the middle of its answer."""
    from pydantic_ai import Agent, ModelRetry
    from pydantic_ai.models.function import DeltaToolCall, FunctionModel

    async def model(messages, info):
        if messages[-1].parts[-1].part_kind == "user-prompt":
            yield OPENING
            for index, name in enumerate(tools):
                yield {index: DeltaToolCall(name, '{"near":', tool_call_id=name)}
                yield {index: DeltaToolCall(json_args=' "me"}')}
            return
        for token in tokens(text or "Please go"):
            yield token
        if text is None:
            raise RuntimeError("The model is down.")

    def find(near: str):
        return CLINIC

    def cancel(near: str):
        raise ModelRetry(FAILURE)

    async def run():
        agent = Agent(FunctionModel(stream_function=model), tools=[find, cancel])
        ui = adapter(agent, adapter.build_run_input(json.dumps(request).encode()))
        return "".join([event async for event in ui.encode_stream(ui.run_stream())]).encode()

    return asyncio.run(run())


def ag_ui_stream(text):
    from pydantic_ai.ui.ag_ui import AGUIAdapter

    return _pydantic_ai_stream(AGUIAdapter, AG_UI_REQUEST | {"forwardedProps": {}}, text)


def vercel_stream(text, **options):
    from pydantic_ai.ui.vercel_ai import VercelAIAdapter

    return _pydantic_ai_stream(VercelAIAdapter, VERCEL_REQUEST, text, **options)


def graph(text):
    from langchain_core.language_models import BaseChatModel
    from langchain_core.language_models.chat_models import generate_from_stream
    from langchain_core.messages import AIMessageChunk
    from langchain_core.outputs import ChatGenerationChunk
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    class Scripted(BaseChatModel):
        @property
        def _llm_type(self):
            return "scripted"

        def _generate(self, messages, **_):
            return generate_from_stream(self._stream(messages))

        def _stream(self, messages, **_):
            chunks = [
                AIMessageChunk(token) for token in tokens(text if messages[-1].type == "tool" else OPENING)
            ]
            for index, name in enumerate(() if messages[-1].type == "tool" else ("find", "cancel")):
                for piece in ({"name": name, "id": name, "args": '{"near":'}, {"args": ' "me"}'}):
                    chunks.append(AIMessageChunk("", tool_call_chunks=[piece | {"index": index}]))
            return (ChatGenerationChunk(message=chunk) for chunk in chunks)

    def find(near: str):
        """Find a clinic."""
        return CLINIC

    def cancel(near: str):
        """Cancel the visit."""
        raise ValueError(FAILURE)

    builder = StateGraph(MessagesState)
    builder.add_node("agent", lambda state: {"messages": [Scripted().invoke(state["messages"])]})
    builder.add_node("tools", ToolNode([find, cancel], handle_tool_errors=lambda error: str(error)))
    builder.add_conditional_edges("agent", tools_condition)
    return builder.add_edge("__start__", "agent").add_edge("tools", "agent").compile()


def dumped(value):
    return to_jsonable_python(value, fallback=str)


def langgraph_stream(text, *modes):
    """Events named as LangGraph's server names them. There, `messages` is cumulative."""
    asked = ["messages" if mode == "messages-tuple" else mode for mode in modes]
    events, so_far = [("metadata", {"run_id": "r", "attempt": 1})], {}
    for mode, chunk in graph(text).stream({"messages": HISTORY}, stream_mode=asked):
        if mode in modes and mode == "messages":
            message = chunk[0]
            so_far[message.id] = so_far[message.id] + message if message.id in so_far else message
            mode = "messages/complete" if message.type == "tool" else "messages/partial"
            chunk = [so_far[message.id]]
        events.append((mode, dumped(chunk)))
    return sse(*events)


def anthropic_stream(text):
    """Written with the SDK's own event types, which validate it."""
    from anthropic.types import RawMessageStreamEvent
    from pydantic import TypeAdapter

    def message(id, stop_reason, *blocks):
        usage = {"input_tokens": 5, "output_tokens": 1}
        shell = {"id": id, "type": "message", "role": "assistant", "model": "m", "usage": usage}
        yield {"type": "message_start", "message": shell | {"content": []}}
        for index, (block, kind, key, whole) in enumerate(blocks):
            yield {"type": "content_block_start", "index": index, "content_block": block}
            for token in tokens(whole):
                yield {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: token}}
            yield {"type": "content_block_stop", "index": index}
        yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 9}}
        yield {"type": "message_stop"}

    def says(words):
        return {"type": "text", "text": ""}, "text_delta", "text", words

    thinks = {"type": "thinking", "thinking": "", "signature": "s"}, "thinking_delta", "thinking", "Try Oak?"
    use = {"type": "tool_use", "id": "find", "name": "find", "input": {}}
    finds = use, "input_json_delta", "partial_json", '{"near": "me"}'
    events = [
        *message("msg_1", "tool_use", thinks, says(OPENING), finds),
        *message("msg_2", "end_turn", says(text)),
    ]
    events = map(TypeAdapter(RawMessageStreamEvent).validate_python, events)
    return sse(("ping", {"type": "ping"}), *((event.type, event.model_dump(mode="json")) for event in events))
