"""The guarded agent, in two builds: `good` and `regressed`. It speaks AG-UI and keeps the history."""

import os

from fastapi import FastAPI, Request, Response
from pydantic_ai import Agent, AgentRunResult
from pydantic_ai.messages import ModelMessage
from pydantic_ai.models import Model
from pydantic_ai.ui.ag_ui import AGUIAdapter

from examples.support.model import scripted_model
from examples.support.shop import cancel_order, find_order
from factbound.guard import GroundingMiddleware, ground

POLICY = """You answer the customers of an online shop.
An order can be cancelled until it has shipped. A refund arrives within 5 business days.
A shipped order can be returned within 30 days."""


def create_app(model: Model) -> FastAPI:
    agent = Agent(model, instructions=POLICY, tools=[find_order, cancel_order])
    threads: dict[str, list[ModelMessage]] = {}

    app = FastAPI(title="Support example")
    app.add_middleware(
        GroundingMiddleware,
        paths=["/chat"],
        preset="ag-ui",
        conversation="threadId",
        traces=os.environ.get("SUPPORT_TRACES", "traces/"),
    )

    @app.post("/chat")
    async def chat(request: Request) -> Response:
        thread = (await request.json())["threadId"]

        def finish(result: AgentRunResult[str]) -> None:
            threads[thread] = result.all_messages()
            ground(messages=threads[thread])  # The policy is among them, and no stream shows it.

        history = threads.get(thread)
        return await AGUIAdapter.dispatch_request(
            request, agent=agent, message_history=history, manage_message_history="server", on_complete=finish
        )

    return app


good = create_app(scripted_model(regressed=False))
regressed = create_app(scripted_model(regressed=True))
