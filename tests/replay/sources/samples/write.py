"""Has other libraries write the samples in this folder. Their models are scripted, and nothing is sent.

These libraries cannot all be installed beside factbound, so give them an environment of their own:

    pip install ragas langchain-community==0.4.1 pandas openai pydantic-ai-slim langchain \
        openinference-instrumentation-openai openinference-instrumentation-langchain \
        opentelemetry-instrumentation-openai-v2 opentelemetry-util-genai==0.4b0 \
        opentelemetry-exporter-otlp-json-file
    python tests/replay/sources/samples/write.py

Every sample holds the same two chats. In the first the fare is right, and in the second it is $9 for $6.
"""

import json
import os
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent
POLICY = "You help ferry passengers."
CHATS = [
    ("What is the fare to Skye?", "The fare is $6."),
    ("And what does a ticket cost?", "The fare is $9."),
]
PASSAGES = ["The ferry's fare is $6.", 'Bicycles go free on "The Otter".\nDogs do too.']


def fare(port: str) -> dict:
    """Look up the fare."""
    return {"port": port, "fare_usd": 6}


@contextmanager
def tracing(name):
    from opentelemetry.exporter.otlp.json.file.trace_exporter import FileSpanExporter
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor

    (HERE / name).unlink(missing_ok=True)
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(FileSpanExporter(HERE / name)))
    yield provider
    provider.shutdown()


def openai_client(*replies):
    import httpx2
    import openai

    waiting = iter(replies)

    def answer(request):
        choice = {"index": 0, "message": {"role": "assistant", **next(waiting)}, "finish_reason": "stop"}
        reply = {"id": "chat-1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
        return httpx2.Response(200, json=reply)

    return openai.OpenAI(api_key="none", http_client=httpx2.Client(transport=httpx2.MockTransport(answer)))


def openai_agent(name, instrumentor):
    call = {"id": "c1", "type": "function", "function": {"name": "fare", "arguments": '{"port": "Skye"}'}}
    with tracing(name) as provider:
        instrumentor.instrument(tracer_provider=provider)
        for question, reply in CHATS:
            create = openai_client({"tool_calls": [call]}, {"content": reply}).chat.completions.create
            with provider.get_tracer("app").start_as_current_span("POST /chat"):
                messages = [{"role": "system", "content": POLICY}, {"role": "user", "content": question}]
                create(model="m", messages=messages)
                messages.append({"role": "assistant", "tool_calls": [call]})
                messages.append({"role": "tool", "tool_call_id": "c1", "content": json.dumps(fare("Skye"))})
                create(model="m", messages=messages)
        instrumentor.uninstrument()


def openai_agents():
    from openinference.instrumentation.openai import OpenAIInstrumentor as OpenInference
    from opentelemetry.instrumentation.openai_v2 import OpenAIInstrumentor as GenAI

    openai_agent("openinference_openai.otlp.jsonl", OpenInference())
    openai_agent("genai_openai.otlp.jsonl", GenAI())


def pydantic_ai_agent():
    from pydantic_ai import Agent
    from pydantic_ai.capabilities import Instrumentation
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel
    from pydantic_ai.models.instrumented import InstrumentationSettings

    with tracing("genai_pydantic_ai.otlp.jsonl") as provider:
        for question, reply in CHATS:
            parts = iter([ToolCallPart("fare", {"port": "Skye"}, "c1"), TextPart(reply)])
            model = FunctionModel(lambda *_, parts=parts: ModelResponse([next(parts)]))
            traced = Instrumentation(InstrumentationSettings(tracer_provider=provider))
            Agent(model, instructions=POLICY, tools=[fare], capabilities=[traced]).run_sync(question)


def langchain_retrieval():
    from langchain_core.documents import Document
    from langchain_core.language_models import FakeListChatModel
    from langchain_core.output_parsers import StrOutputParser
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import RunnablePassthrough
    from openinference.instrumentation import using_session
    from openinference.instrumentation.langchain import LangChainInstrumentor

    class Timetable(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document(passage) for passage in PASSAGES]

    def joined(documents):
        return "\n".join(document.page_content for document in documents)

    with tracing("openinference_langchain.otlp.jsonl") as provider, using_session("visit-1"):
        LangChainInstrumentor().instrument(tracer_provider=provider)
        prompt = ChatPromptTemplate([("human", "Answer from this:\n{passages}\n\nQuestion: {question}")])
        model = FakeListChatModel(responses=[reply for _, reply in CHATS])
        inputs = {"passages": Timetable() | joined, "question": RunnablePassthrough()}
        for question, _ in CHATS:
            (inputs | prompt | model | StrOutputParser()).invoke(question)
        LangChainInstrumentor().uninstrument()


def ragas_sets():
    from ragas import EvaluationDataset, MultiTurnSample, SingleTurnSample
    from ragas.messages import AIMessage, HumanMessage, ToolCall, ToolMessage

    single = EvaluationDataset(
        [
            SingleTurnSample(user_input=question, retrieved_contexts=PASSAGES, response=reply, reference="$6")
            for question, reply in CHATS
        ]
    )
    single.to_csv(HERE / "ragas.csv")
    single.to_jsonl(HERE / "ragas.jsonl")
    single.to_hf_dataset().to_csv(HERE / "ragas_datasets.csv")
    looked_up = [
        AIMessage(content="", tool_calls=[ToolCall(name="fare", args={"port": "Skye"})]),
        ToolMessage(content=json.dumps(fare("Skye"))),
    ]
    agent = EvaluationDataset(
        [
            MultiTurnSample(user_input=[HumanMessage(content=question), *looked_up, AIMessage(content=reply)])
            for question, reply in CHATS
        ]
    )
    agent.to_csv(HERE / "ragas_agent.csv")
    agent.to_jsonl(HERE / "ragas_agent.jsonl")


if __name__ == "__main__":
    # Not on import, since the tests read this file's chats and must be able to download their models.
    os.environ.update(
        RAGAS_DO_NOT_TRACK="true",
        HF_HUB_OFFLINE="1",
        LANGSMITH_TRACING="false",
        OTEL_SEMCONV_STABILITY_OPT_IN="gen_ai_latest_experimental",
        OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT="span_only",
    )
    for write in (openai_agents, pydantic_ai_agent, langchain_retrieval, ragas_sets):
        write()
