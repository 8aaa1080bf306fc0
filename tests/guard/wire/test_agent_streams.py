"""The agent presets read what real producers write, and real clients accept their replacements."""

import asyncio
import json
import subprocess
from pathlib import Path

import pytest

from factbound.guard.wire import ReplyReader
from tests.support import agent_streams as agents
from tests.support import chats
from tests.support.agent_streams import EARLIER, FAILURE, HISTORY, OPENING, QUESTION
from tests.support.chats import (
    BAD,
    CLINIC,
    FALLBACK,
    GOOD,
    JSON,
    LINES,
    SSE,
    dumps,
    enforced,
    lines,
    sending,
    sse,
)
from tests.support.servers import serve

ALL_MODES = ("values", "updates", "messages-tuple", "tasks")


def langgraph(*modes):
    return "langgraph", SSE, agents.LANGGRAPH_REQUEST, lambda text: agents.langgraph_stream(text, *modes)


def own_lines(text):
    stream = agents.graph(text).stream(
        {"messages": HISTORY}, stream_mode=["messages", "updates"], version="v2"
    )
    return lines(*agents.dumped(list(stream)))


def graph_events(text):
    async def run():
        return [event async for event in agents.graph(text).astream_events({"messages": HISTORY})]

    return lines(*agents.dumped(asyncio.run(run())))


def final_state(text):
    return dumps(agents.dumped(agents.graph(text).invoke({"messages": HISTORY})))


PRODUCERS = {
    "ag-ui": ("ag-ui", SSE, agents.AG_UI_REQUEST, agents.ag_ui_stream),
    "vercel": ("vercel-ai", SSE, agents.VERCEL_REQUEST, agents.vercel_stream),
    **{f"langgraph {mode}": langgraph(mode) for mode in ("values", "updates", "messages", "messages-tuple")},
    "langgraph in many modes": langgraph(*ALL_MODES),
    "langgraph as lines": ("langgraph", LINES, {"messages": HISTORY}, own_lines),
    "langgraph events": ("langgraph", LINES, {"messages": HISTORY}, graph_events),
    "langgraph state": ("langgraph", JSON, {"messages": HISTORY}, final_state),
}
ANTHROPIC = ("anthropic-messages", SSE, {"messages": HISTORY}, agents.anthropic_stream)


def read(preset, body, request=None, headers=SSE):
    return ReplyReader(preset).read(body, headers, request)


def replaced(preset, body, request=None, headers=SSE):
    outcome = enforced(sending(body, headers=headers), {"body": dumps(request)}, preset=preset)
    assert (outcome.status, outcome.headers["factbound-replaced"]) == (200, "true")
    return outcome.body


@pytest.mark.parametrize("name", PRODUCERS)
def test_a_turn_gives_its_text_once_and_its_history_with_the_tools(name):
    preset, headers, request, write = PRODUCERS[name]
    reply = read(preset, write(GOOD), request, headers)
    assert (reply.response, reply.problem) == (f"{OPENING}\n\n{GOOD}", None)
    assert [message["content"] for message in reply.messages[:3]] == ["Hi", EARLIER, QUESTION]
    calls = [call["function"] for message in reply.messages for call in message.get("tool_calls", ())]
    assert [(call["name"], json.loads(call["arguments"])) for call in calls] == [
        ("find", {"near": "me"}),
        ("cancel", {"near": "me"}),
    ]
    results = {message["tool_call_id"]: message for message in reply.messages if message["role"] == "tool"}
    assert results["find"]["content"] == CLINIC or json.loads(results["find"]["content"]) == CLINIC
    assert FAILURE in results["cancel"]["content"]
    assert (results["find"].get("is_error"), results["cancel"].get("is_error")) == (None, True)
    assert OPENING not in str(reply.messages)


@pytest.mark.parametrize("name", [*PRODUCERS, "anthropic"])
def test_a_replacement_says_only_the_fallback(name):
    preset, headers, request, write = PRODUCERS.get(name, ANTHROPIC)
    body = replaced(preset, write(BAD), request, headers)
    reply = read(preset, body, request, headers)
    assert (reply.response, reply.problem) == (FALLBACK, None)
    assert not [piece for piece in (b"Riverdale", b'"iver"', b"Oak") if piece in body]


@pytest.mark.parametrize("name", ["ag-ui", "vercel", "langgraph values"])
def test_the_middleware_checks_a_reply_against_the_tools_in_its_stream(name):
    preset, headers, request, write = PRODUCERS[name]
    for text, is_replaced in ((GOOD, False), (BAD, True)):
        app = sending(write(text), headers=headers, facts=None)
        outcome = enforced(app, {"body": dumps(request)}, preset=preset)
        assert (outcome.row.query, outcome.row.replaced) == (QUESTION, is_replaced)
        assert outcome.verdict.grounded is not is_replaced


def test_an_address_after_a_failed_vercel_tool_call_is_not_sent():
    app = sending(agents.vercel_stream(BAD, tools=["cancel"]), headers=SSE, facts=None)
    assert b"Oak" not in enforced(app, preset="vercel-ai").body


def test_anthropic_messages_in_a_row_are_kept_apart():
    request = {"system": "Be brief.", "messages": HISTORY}
    reply = read("anthropic-messages", agents.anthropic_stream(GOOD), request)
    assert (reply.response, reply.problem, reply.response_id) == (f"{OPENING}\n\n{GOOD}", None, "msg_2")
    assert reply.messages[0] == {"role": "system", "content": "Be brief."}
    assert reply.messages[-1]["tool_calls"][0]["function"] == {"name": "find", "arguments": '{"near": "me"}'}


@pytest.mark.parametrize(
    ("blocks", "text"),
    [(["It is at ", "4 Elm St", "."], "It is at 4 Elm St."), (["Room 4", "2 km"], "Room 4\n\n2 km")],
)
def test_anthropic_text_blocks_join_but_never_into_one_word(blocks, text):
    body = dumps({"type": "message", "content": [{"type": "text", "text": block} for block in blocks]})
    assert read("anthropic-messages", body, headers=JSON).response == text


def test_the_anthropic_client_accepts_a_replacement():
    import anthropic

    asked = {"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": QUESTION}]}
    stream = replaced("anthropic-messages", agents.anthropic_stream(BAD))
    with serve(sending(stream, headers=SSE), lifespan="off") as url:
        client = anthropic.Anthropic(base_url=url, api_key="none")
        with client.messages.stream(**asked) as events:
            message = events.get_final_message()
    assert ([block.text for block in message.content], message.stop_reason) == ([FALLBACK], "end_turn")

    bad = message.model_dump() | {"content": [{"type": "text", "text": BAD}]}
    whole = anthropic.types.Message.model_validate_json(
        replaced("anthropic-messages", dumps(bad), headers=JSON)
    )
    assert (whole.id, whole.content[0].text) == ("msg_2", FALLBACK)


def test_the_langgraph_client_accepts_a_replacement():
    from langchain_core.messages import convert_to_messages
    from langgraph_sdk import get_sync_client

    body = replaced("langgraph", agents.langgraph_stream(BAD, *ALL_MODES))
    with serve(sending(body, headers=SSE), lifespan="off") as url:
        parts = list(get_sync_client(url=url, api_key=None).runs.stream(None, "agent", input={}))
    deltas = [part.data[0] for part in parts if part.event == "messages" and part.data[0]["type"] != "tool"]
    state = convert_to_messages([part.data for part in parts if part.event == "values"][-1]["messages"])
    assert "".join(delta["content"] for delta in deltas) == FALLBACK
    assert [message.content for message in state if message.type == "ai"] == [EARLIER, "", FALLBACK]


def cut_in_a_tool_call():
    body = agents.ag_ui_stream(BAD)
    return body[: body.rindex(b"data:", 0, body.index(b"TOOL_CALL_END"))]


def with_snapshot(text, in_snapshot):
    message = {"id": "m", "role": "assistant", "content": in_snapshot}
    return sse(
        {"type": "RUN_STARTED", "threadId": "t", "runId": "r"},
        {"type": "TEXT_MESSAGE_CHUNK", "messageId": "m", "delta": text[:9], "rawEvent": {"chunk": text}},
        {"type": "TEXT_MESSAGE_CHUNK", "delta": text[9:]},
        {"type": "MESSAGES_SNAPSHOT", "messages": [*HISTORY, message]},
        {"type": "RUN_FINISHED", "threadId": "t", "runId": "r"},
    )


def ag_ui_bodies():
    return [
        agents.ag_ui_stream(BAD),
        agents.ag_ui_stream(None),
        cut_in_a_tool_call(),
        with_snapshot(BAD, BAD),
    ]


def test_an_ag_ui_snapshot_is_read_where_it_differs_from_the_deltas():
    assert read("ag-ui", with_snapshot(GOOD, GOOD)).response == GOOD
    assert read("ag-ui", with_snapshot(GOOD, BAD)).response == f"{GOOD}\n\n{BAD}"


def test_ag_ui_replacements_are_valid_events():
    from ag_ui.core import Event
    from pydantic import TypeAdapter

    for body in ag_ui_bodies():
        data = [line[6:] for line in replaced("ag-ui", body).splitlines() if line]
        events = list(map(TypeAdapter(Event).validate_json, data))
        assert (events[0].type, events[-1].type, events[-1].run_id) == ("RUN_STARTED", "RUN_FINISHED", "r")
        assert events[-3].delta == FALLBACK


def test_the_context_of_an_ag_ui_request_is_evidence():
    request = agents.AG_UI_REQUEST | {"context": [{"description": "Fee", "value": "$40"}]}
    assert read("ag-ui", agents.ag_ui_stream(GOOD), request).messages[0] == {
        "role": "system",
        "content": "Fee: $40",
    }


@pytest.mark.services
def test_the_javascript_clients_accept_replacements(tmp_path):
    packages = ["@ag-ui/client@1.0.5", "ai@6.0.347", "zod@4"]
    subprocess.run(
        ["npm", "install", "--prefix", tmp_path, "--ignore-scripts", "--no-audit", *packages], check=True
    )
    script = tmp_path / "clients.mjs"
    script.write_text(Path(__file__).with_name("clients.mjs").read_text())
    streams = [("ag-ui", body) for body in ag_ui_bodies()] + [("vercel-ai", agents.vercel_stream(BAD))]
    for preset, body in streams:
        with serve(sending(replaced(preset, body), headers=SSE), lifespan="off") as url:
            shown = subprocess.run(["node", script, preset, url], capture_output=True, text=True, check=True)
        assert [text for text in json.loads(shown.stdout) if text != EARLIER] == [FALLBACK]


AI = {"type": "ai", "id": "a", "content": "Go"}


@pytest.mark.parametrize(
    ("preset", "cause", "write"),
    [
        ("ag-ui", "incomplete", lambda: agents.ag_ui_stream(None)),
        ("ag-ui", "incomplete", cut_in_a_tool_call),
        ("ag-ui", "error_response", lambda: sse({"type": "RUN_ERROR", "message": "Oops"})),
        ("ag-ui", "no_match", lambda: agents.anthropic_stream(BAD)),
        ("anthropic-messages", "incomplete", lambda: agents.anthropic_stream(BAD).rpartition(b"event:")[0]),
        ("anthropic-messages", "error_response", lambda: sse(("error", {"type": "error", "error": {}}))),
        ("anthropic-messages", "no_match", lambda: agents.ag_ui_stream(BAD)),
        ("langgraph", "incomplete", lambda: sse(("messages", [AI, {}]), ("error", {"error": "ValueError"}))),
        ("langgraph", "error_response", lambda: sse({"__error__": {"error": "ValueError"}})),
        ("langgraph", "no_text", lambda: sse(("values", {"messages": HISTORY}))),
        ("langgraph", "no_match", lambda: sse(("metadata", {}), ("values", {"answer": BAD}))),
        ("langgraph", "unreadable", lambda: sse(("messages", [AI, {}]), BAD.encode())),
    ],
)
def test_a_run_that_is_not_whole_has_a_cause(preset, cause, write):
    assert read(preset, write()).problem.cause == cause


def test_a_message_that_the_graph_adds_as_the_user_hides_no_answer():
    critique = {"type": "human", "id": "h", "content": "Try again."}
    states = [HISTORY, [*HISTORY, AI | {"content": BAD}, critique]]
    assert read("langgraph", sse(*(("values", {"messages": state}) for state in states))).response == BAD


def test_a_copy_of_the_answer_in_the_state_is_replaced_too():
    state = json.loads(final_state(BAD)) | {"answer": BAD}
    assert json.loads(replaced("langgraph", dumps(state), headers=JSON))["answer"] == FALLBACK


def test_langgraph_chunks_with_the_type_of_a_whole_message_are_joined():
    body = sse(*(("messages", [AI | {"content": token}, {}]) for token in ("Room ", "4", "4")))
    assert read("langgraph", body).response == "Room 44"


@pytest.mark.parametrize(
    ("reason", "next_id", "text"),
    [("tool_calls", "c1", "Room 4\n\n2 km"), ("stop", "c2", "Room 4\n\n2 km"), ("stop", "c1", "Room 42 km")],
)
def test_openai_completions_in_a_row_are_kept_apart_and_the_last_must_finish(reason, next_id, text):
    first = chats.chat_chunk({"content": "Room 4"}, finish=reason)
    second = chats.chat_chunk({"content": "2 km"}) | {"id": next_id}
    reader = ReplyReader("openai-chat")
    whole = reader.read(chats.sse(first, second, chats.chat_chunk({}, finish="stop")), chats.SSE)
    assert (whole.response, whole.problem) == (text, None)
    assert reader.read(chats.sse(first, second), chats.SSE).problem.cause == "incomplete"
