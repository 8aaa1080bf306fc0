"""`@tool` under the real decorators of LangChain and pydantic-ai, with scripted models."""

from __future__ import annotations

from typing import Annotated

import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolCallId
from langchain_core.tools import tool as langchain_tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState, ToolNode, ToolRuntime
from langgraph.types import Command
from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry, RunContext
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from factbound.guard import ground, tool
from factbound.guard.wire import ReplyReader, envelope
from tests.support.chats import JSON, Chat

SECRET = "correct horse"


class Cancelled(BaseModel):
    order: str
    phone: str


def live_then_replayed(handler):
    chat = Chat(replay_secret=SECRET)
    row = chat.send(handler).row
    body, headers = envelope.with_recording(b"{}", [row.calls], 0, False)
    outcome = chat.send(handler, body, sent_headers=JSON | {"Factbound-Replay": SECRET} | headers)
    return row, ReplyReader().read(outcome.body, outcome.headers)


@pytest.mark.parametrize("kind", ["plain", "async"])
def test_langchain(kind):
    ran = []

    def cancel(
        order: str,
        config: RunnableConfig,
        runtime: ToolRuntime,
        call_id: Annotated[str, InjectedToolCallId],
        state: Annotated[dict, InjectedState],
    ) -> Cancelled:
        """Cancel an order."""
        ran.append(order)
        return Cancelled(order=order, phone="416-555-0142")

    async def acancel(order: str, config: RunnableConfig, runtime: ToolRuntime) -> Cancelled:
        """Cancel an order."""
        return cancel(order, config, runtime, "", {})

    function = cancel if kind == "plain" else acancel
    marked = langchain_tool(tool(effects=True)(function))
    assert (
        marked.tool_call_schema.model_json_schema()
        == langchain_tool(function).tool_call_schema.model_json_schema()
    )
    graph = StateGraph(MessagesState).add_node("tools", ToolNode([marked])).add_edge(START, "tools").compile()
    results = []

    async def handler():
        call = {"name": marked.name, "args": {"order": "A1"}, "id": f"call-{len(results)}"}
        state = {"messages": [HumanMessage("Cancel A1"), AIMessage("", tool_calls=[call])]}
        state = graph.invoke(state) if kind == "plain" else await graph.ainvoke(state)
        results.append(state["messages"][-1].content)
        return "Call 416-555-0143."

    row, reply = live_then_replayed(handler)
    assert (row.calls[0].arguments, row.verdict.grounded) == ({"order": "A1"}, False)
    assert (ran, reply.problem, reply.calls, results[1]) == (["A1"], None, row.calls, results[0])


def by_runtime(order: str, runtime: ToolRuntime) -> Command:
    """Cancel an order."""
    return Command(update={"messages": [ToolMessage("Done", tool_call_id=runtime.tool_call_id)]})


def by_parameter(order: str, call: Annotated[str, InjectedToolCallId]) -> Command | str:
    """Cancel an order."""
    return Command(update={"messages": [ToolMessage("Done", tool_call_id=call)]})


def as_message(order: str, tool_call_id: Annotated[str, InjectedToolCallId]) -> ToolMessage:
    """Cancel an order."""
    return ToolMessage("Done", tool_call_id=tool_call_id)


@pytest.mark.parametrize("function", [by_runtime, by_parameter, as_message])
def test_a_recorded_langgraph_command_answers_the_new_call(function):
    marked = langchain_tool(tool(effects=True)(function))
    graph = StateGraph(MessagesState).add_node("tools", ToolNode([marked])).add_edge(START, "tools").compile()
    ids = ["replayed", "live"]

    def handler():
        call = {"name": marked.name, "args": {"order": "A1"}, "id": ids.pop()}
        answer = graph.invoke({"messages": [AIMessage("", tool_calls=[call])]})["messages"][-1]
        return f"{answer.content} {answer.tool_call_id}"

    row, reply = live_then_replayed(handler)
    assert (row.response, reply.response) == ("Done live", "Done replayed")


@pytest.mark.parametrize("kind", ["plain", "async"])
def test_pydantic_ai(kind):
    ran, schemas = [], []

    def model(messages, info):
        schemas.append(info.function_tools[0].parameters_json_schema)
        last = messages[-1].parts[-1]
        if isinstance(last.content, Cancelled):
            return ModelResponse([TextPart(f"Call {last.content.phone}.")])
        order = "A1" if "capitals" in last.content else "a1"
        return ModelResponse([ToolCallPart("cancel", {"order": order})])

    def cancel(context: RunContext[str], order: str) -> Cancelled:
        """Cancel an order.

        Args:
            order: Its id.
        """
        ran.append(order)
        if order.islower():
            raise ModelRetry("Ids are in capitals.")
        return Cancelled(order=order, phone=context.deps)

    async def acancel(context: RunContext[str], order: str) -> Cancelled:
        return cancel(context, order)

    acancel.__doc__ = cancel.__doc__
    agent = Agent(FunctionModel(model), deps_type=str)
    agent.tool(name="cancel")(tool(effects=True, name="cancel")(cancel if kind == "plain" else acancel))

    async def handler():
        result = await agent.run("Cancel a1", deps="416-555-0142")
        ground(messages=result.all_messages())
        return result.output

    row, reply = live_then_replayed(handler)
    assert schemas[0]["properties"] == {"order": {"description": "Its id.", "type": "string"}}
    assert [(call.arguments, call.error) for call in row.calls] == [
        ({"order": "a1"}, "Ids are in capitals."),
        ({"order": "A1"}, None),
    ]
    assert (row.verdict.grounded, row.messages[-1]["role"]) == (True, "tool")
    assert (ran, reply.problem, reply.response) == (["a1", "A1"], None, row.response)
    assert [message["role"] for message in reply.messages] == [message["role"] for message in row.messages]
