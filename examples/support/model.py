"""A script that stands in for the model: it calls the tools, and streams its answer word by word."""

import json
import re
from collections.abc import AsyncIterator

from pydantic_ai.messages import ModelMessage, ToolReturnPart, UserPromptPart
from pydantic_ai.models.function import AgentInfo, DeltaToolCall, DeltaToolCalls, FunctionModel

from examples.support.shop import Order

_ORDER_ID = re.compile(r"A-\d+")


def scripted_model(*, regressed: bool) -> FunctionModel:
    async def stream(messages: list[ModelMessage], _: AgentInfo) -> AsyncIterator[str | DeltaToolCalls]:
        step = _next_step([part for message in messages for part in message.parts], regressed)
        if isinstance(step, DeltaToolCall):
            yield {0: step}
            return
        for word in re.findall(r"\S+\s*", step):
            yield word

    return FunctionModel(stream_function=stream, model_name="scripted")


def _next_step(parts: list[object], regressed: bool) -> str | DeltaToolCall:
    results = [part.content for part in parts if isinstance(part, ToolReturnPart)]
    order = next((result for result in reversed(results) if isinstance(result, Order)), None)
    if isinstance(last := parts[-1], ToolReturnPart):
        return _report(last, order, regressed)

    question = str(last.content) if isinstance(last, UserPromptPart) else ""
    named = _ORDER_ID.search(question)
    if not (order_id := named[0] if named else order and order.order_id):
        return "Which order is this about?"
    if "cancel" in question.lower():
        return DeltaToolCall("cancel_order", json.dumps({"order_id": order_id}))
    if named or order is None:
        return DeltaToolCall("find_order", json.dumps({"order_id": order_id}))
    # Nothing is looked up for a follow-up. The regressed build remembers the earlier turn wrongly.
    return f"The total for order {order_id} is ${order.total_usd + (10 if regressed else 0):.2f}."


def _report(result: ToolReturnPart, order: Order | None, regressed: bool) -> str:
    failed = result.outcome != "success"
    if order is None or (failed and result.tool_name == "find_order"):
        return f"I'm sorry. {result.content}"
    if result.tool_name == "find_order":
        return f"Order {order.order_id}, your {order.item} for ${order.total_usd:.2f}, is {order.status}."
    if failed and not regressed:
        return f"Order {order.order_id} has shipped, so I can't cancel it. You can return it within 30 days."
    # The regressed build says this even when the cancellation failed.
    return f"Order {order.order_id} has been cancelled. Your refund will arrive within 5 business days."
