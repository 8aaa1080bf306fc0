"""Every library's way to write a conversation gives the same chat messages."""

import json
import subprocess
import sys

import pytest

from factbound.guard.errors import InputError
from factbound.guard.messages import chat_messages


def call(id, name):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": '{"order": "A1"}'}}


ARGUMENTS = {"order": "A1"}
FOUND = '{"status": "shipped"}'
CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "Cancel A1."},
    {"role": "assistant", "content": "One moment.", "tool_calls": [call("c1", "find"), call("c2", "cancel")]},
    {"role": "tool", "content": FOUND, "tool_call_id": "c1"},
    {"role": "tool", "content": "Too late.", "tool_call_id": "c2", "is_error": True},
]


def unnamed(messages):
    return [{key: value for key, value in each.items() if key != "name"} for each in messages]


def test_chat_messages_are_handed_back_themselves():
    assert all(ours is theirs for ours, theirs in zip(chat_messages(CHAT), CHAT, strict=True))


def test_openai_objects():
    from openai.types.chat import ChatCompletionMessage

    reply = ChatCompletionMessage(**CHAT[2])
    user = {"role": "user", "content": [{"type": "text", "text": "Cancel A1."}, {"type": "image_url"}]}
    for form in (reply, reply.model_dump()):
        assert chat_messages([CHAT[0], user, form, *CHAT[3:]]) == CHAT


def test_openai_responses_items():
    from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage, ResponseReasoningItem

    text = {"type": "output_text", "text": "One moment.", "annotations": []}
    items = [
        {"role": "user", "content": [{"type": "input_text", "text": "Cancel A1."}]},
        ResponseReasoningItem(id="r", type="reasoning", summary=[{"type": "summary_text", "text": "Hm."}]),
        ResponseOutputMessage(id="m", type="message", role="assistant", status="completed", content=[text]),
        ResponseFunctionToolCall(id="fc", type="function_call", call_id="c1", **call("", "find")["function"]),
        {"type": "function_call_output", "call_id": "c1", "output": [{"type": "input_text", "text": FOUND}]},
        {"type": "mcp_call", "id": "c2", "error": "Too late.", **call("", "cancel")["function"]},
    ]
    assert unnamed(chat_messages({"instructions": "Be brief.", "input": items})) == [
        *CHAT[:2],
        {"role": "assistant", "content": "One moment."},
        {"role": "assistant", "content": None, "tool_calls": [call("c1", "find")]},
        CHAT[3],
        {"role": "assistant", "content": None, "tool_calls": [call("c2", "cancel")]},
        CHAT[4],
    ]


def test_anthropic_blocks():
    from anthropic.types import TextBlock, ThinkingBlock, ToolUseBlock

    blocks = [
        ThinkingBlock(type="thinking", thinking="Hm.", signature="s"),
        TextBlock(type="text", text="One moment."),
        ToolUseBlock(type="tool_use", id="c1", name="find", input=ARGUMENTS),
        ToolUseBlock(type="tool_use", id="c2", name="cancel", input=ARGUMENTS),
    ]
    results = [
        {"type": "tool_result", "tool_use_id": "c1", "content": [{"type": "text", "text": FOUND}]},
        {"type": "tool_result", "tool_use_id": "c2", "content": "Too late.", "is_error": True},
    ]
    for content in (blocks, [block.model_dump() for block in blocks]):
        turns = [CHAT[1], {"role": "assistant", "content": content}, {"role": "user", "content": results}]
        assert chat_messages({"system": [{"type": "text", "text": "Be brief."}], "messages": turns}) == CHAT


def test_a_document_in_a_user_turn_is_a_passage():
    document = {"type": "document", "title": "Fees", "source": {"type": "text", "data": "A visit is $40."}}
    assert chat_messages(
        [{"role": "user", "content": [document, {"type": "text", "text": "How much?"}]}]
    ) == [
        {"role": "system", "content": "Fees\nA visit is $40."},
        {"role": "user", "content": "How much?"},
    ]


def test_langchain_objects_and_their_stored_forms():
    from langchain_core.load import dumpd
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage, messages_to_dict

    calls = [
        {"id": "c1", "name": "find", "args": ARGUMENTS},
        {"id": "c2", "name": "cancel", "args": ARGUMENTS},
    ]
    blocks = [
        {"type": "reasoning", "reasoning": "Hm."},
        {"type": "text", "text": "One moment."},
        {"type": "tool_use", "id": "c1", "name": "find", "input": ARGUMENTS},
    ]
    messages = [
        SystemMessage("Be brief."),
        HumanMessage("Cancel A1."),
        AIMessage(blocks, tool_calls=calls),
        ToolMessage(FOUND, tool_call_id="c1", artifact={"never": "shown"}),
        ToolMessage("Too late.", tool_call_id="c2", status="error"),
    ]
    forms = [messages, messages_to_dict(messages), dumpd(messages), [each.model_dump() for each in messages]]
    for form in forms:
        assert chat_messages(form) == chat_messages({"messages": form}) == CHAT
    assert chat_messages([("system", "Be brief."), ("human", "Cancel A1.")]) == CHAT[:2]


def test_the_history_of_a_pydantic_ai_run():
    from pydantic_ai import Agent, ModelRetry
    from pydantic_ai.messages import ModelResponse, TextPart, ThinkingPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    def model(messages, info):
        calls = [ToolCallPart("find", ARGUMENTS, "c1"), ToolCallPart("cancel", ARGUMENTS, "c2")]
        first = [ThinkingPart("Hm."), TextPart("One moment."), *calls]
        return ModelResponse(first if len(messages) == 1 else [TextPart("Sorry.")])

    def find(order: str):
        return {"status": "shipped"}

    def cancel(order: str):
        raise ModelRetry("Too late.")

    run = Agent(FunctionModel(model), instructions="Be brief.", tools=[find, cancel]).run_sync("Cancel A1.")
    found = CHAT[3] | {"content": {"status": "shipped"}}
    for form in (run.all_messages(), run.all_messages_json(), json.loads(run.all_messages_json())):
        read = chat_messages(form)
        assert unnamed(read) == [*CHAT[:3], found, CHAT[4], {"role": "assistant", "content": "Sorry."}]
        assert read[3]["name"] == "find"
        assert chat_messages(read) == read == json.loads(json.dumps(read))


def test_ag_ui_messages():
    from ag_ui.core import AssistantMessage, ReasoningMessage, ToolMessage

    messages = [
        ReasoningMessage(id="0", content="Hm."),
        AssistantMessage(id="1", content="One moment.", tool_calls=CHAT[2]["tool_calls"]),
        ToolMessage(id="2", content=FOUND, tool_call_id="c1"),
        ToolMessage(id="3", content="", error="Too late.", tool_call_id="c2"),
    ]
    assert chat_messages(messages) == CHAT[2:]
    assert chat_messages([each.model_dump(by_alias=True) for each in messages]) == CHAT[2:]


def test_vercel_ui_messages():
    tool = {"type": "tool-cancel", "toolCallId": "c2", "input": ARGUMENTS}
    parts = [{"type": "step-start"}, tool | {"state": "output-error", "errorText": "Too late."}]
    assert chat_messages(
        [{"id": "m", "role": "assistant", "parts": [*parts, {"type": "text", "text": "No."}]}]
    ) == [
        {"role": "assistant", "content": None, "tool_calls": [call("c2", "cancel")]},
        CHAT[4] | {"name": "cancel"},
        {"role": "assistant", "content": "No."},
    ]


def test_typed_parts_of_azure_and_opentelemetry():
    asked = {"role": "assistant", "content": None, "tool_calls": [call("c1", "find")]}
    part = {"type": "tool_call", "name": "find", "arguments": ARGUMENTS}
    azure = [
        {"role": "assistant", "content": [part | {"tool_call_id": "c1"}]},
        {"role": "tool", "tool_call_id": "c1", "content": [{"type": "tool_result", "tool_result": FOUND}]},
    ]
    otel = [
        {"role": "assistant", "parts": [part | {"id": "c1"}]},
        {"role": "tool", "parts": [{"type": "tool_call_response", "id": "c1", "response": FOUND}]},
    ]
    assert chat_messages(azure) == chat_messages(otel) == [asked, CHAT[3]]


@pytest.mark.parametrize(
    "records",
    [
        [],
        0,
        [{"type": "text", "text": "Hi", "sent": "9:30"}],
        [{"type": "image", "price": 4}],
        {"type": "text"},
    ],
)
def test_a_tools_own_records_are_not_taken_for_blocks(records):
    message = {"role": "tool", "tool_call_id": "c", "content": records}
    assert chat_messages([message]) == [message]


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ("The fee is $40.", "is a text"),
        (None, "must be a list"),
        ({"role": "user", "content": "Hi"}, "must be a list"),
        ([CHAT[0], "Hi"], r"messages\[1\].*type str"),
        ([{"content": "Hi"}], "no role"),
        ([{"role": "user", "text": "Hi"}], "no content"),
        ([{"role": "wizard", "content": "Hi"}], "'wizard'"),
        ([{"role": "user", "content": 5}], "type int"),
        ([{"role": "user", "content": [{"words": "Hi"}]}], "neither a type nor a text"),
        ([{"role": "assistant", "content": "", "tool_calls": 3}], "odd types"),
    ],
)
def test_what_cannot_be_read_is_refused(messages, cause):
    with pytest.raises(InputError, match=cause):
        chat_messages(messages)


def test_no_framework_is_imported():
    code = "import sys, factbound.guard.messages; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"openai", "anthropic", "langchain_core", "pydantic_ai", "pydantic"} & set(loaded.split())


def test_responses_items_that_only_steer_the_model():
    items = [{"type": "configuration_update"}, {"type": "current_time_reminder", "current_time": "09:30"}]
    assert chat_messages(items) == [{"role": "system", "content": "The current time is 09:30."}]
