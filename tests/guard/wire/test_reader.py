import gzip
import json
import tracemalloc
import zlib

import brotli
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factbound.guard.errors import ConfigError
from factbound.guard.wire import PRESETS, ReplyReader, Selector
from factbound.guard.wire.framing import serialise
from tests.support import chats
from tests.support.chats import BAD, CLINIC, FORMATS, GOOD, JSON, LINES, SSE, TEXT, dumps, lines, sse


def read(body, headers=JSON, **options):
    return ReplyReader(**options).read(body, headers)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_text(name):
    options, headers, write = FORMATS[name]
    reply = read(write(GOOD), headers, **options)
    assert (reply.response, reply.problem) == (GOOD, None)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (b"data: a\r\n\r\ndata: b\r\rdata:c\n\n", "abc"),
        (b"\xef\xbb\xbf: hello\n\nid: 1\nretry: 5\ndata: a\ndata: b\n\n", "a\nb"),
        (b"data: Room\n\ndata:  42\n\ndata: [1]\n\ndata: null\n\n", "Room 42[1]null"),
        (b"data: a\n\ndata: unfinished", "aunfinished"),
        (b"data: a\n- a line the app forgot to prefix\n\n", "a\n- a line the app forgot to prefix"),
        ("data: a\u2028b\x85c\n\n".encode(), "a\u2028b\x85c"),
        (rb'data: "\ud83d"' + b"\n\n" + rb'data: "\ude00 \ud83d"', "😀 \ufffd"),
    ],
)
def test_server_sent_events_as_apps_write_them(body, text):
    assert read(body, SSE).response == text


def test_keep_alive_events_do_not_stand_in_for_the_reply():
    assert read(sse(b"ping", b"ping", {"t": BAD}), SSE, response="t").response == BAD


def test_a_line_separator_inside_json_does_not_end_the_line():
    assert read(lines({"t": "a\u2028"}, {"t": "b"}), LINES, response="t").response == "a\u2028b"


def test_json_that_only_the_standard_library_writes():
    facts = {"rating": float("nan"), "id": 2**70}
    reply = read(json.dumps({"response": "Hi", "facts": facts}).encode())
    assert reply.facts["id"] == 2**70


def test_selectors_find_the_values_beside_the_text():
    body = {
        "a": GOOD,
        "f": CLINIC,
        "o": [],
        "docs": [{"title": "T", "page": 3, "x": None}],
        "no": False,
        "id": 7,
    }
    reply = read(
        dumps(body),
        response="a",
        facts="f",
        others="o",
        context="docs",
        refused="no",
        conversation="id",
        ids=["id"],
    )
    assert (reply.facts, reply.others, reply.context) == (CLINIC, [], ["T\n3"])
    assert (reply.refused, reply.conversation, reply.ids) == (False, "7", {"id": 7})


def test_records_in_several_events_are_merged_and_repeats_count_once():
    body = sse(("found", [{"n": 1}]), ("found", [{"n": 1}]), ("found", {"n": 2}), {"t": "Hi"})
    assert read(body, SSE, response="t", facts="found").facts == [{"n": 1}, {"n": 2}]


def test_presets_know_where_their_facts_are():
    assert read(chats.vercel_stream(GOOD), SSE, **chats.VERCEL).facts == CLINIC
    assert read(chats.ported_azure_stream(GOOD), LINES, **chats.AZURE).context == [chats.PASSAGE]


def test_interleaved_choices_are_joined_by_index():
    chunks = [chats.chat_chunk({"content": token}, index) for index, token in [(0, "a"), (1, "x"), (0, "b")]]
    assert read(sse(*chunks, b"[DONE]"), SSE, **chats.CHAT).choices == ("ab", "x")


@pytest.mark.parametrize(
    ("message", "text", "refused"),
    [
        ({"content": None, "refusal": "I can't."}, "I can't.", True),
        ({"content": "Go. ", "refusal": "I can't."}, "Go. I can't.", None),
        ({"content": None, "audio": {"transcript": BAD}}, BAD, None),
        ({"content": [{"type": "text", "text": BAD}]}, BAD, None),
    ],
)
def test_all_that_a_completion_says_is_read(message, text, refused):
    reply = read(dumps({"choices": [{"message": message}]}), **chats.CHAT)
    assert (reply.response, reply.refused) == (text, refused)


def test_a_final_copy_that_differs_from_the_deltas_is_read_too():
    reply = read(chats.responses_stream(GOOD, final=BAD), SSE, **chats.RESPONSES)
    assert reply.response == f"{GOOD}\n\n{BAD}"


def test_a_withdrawn_step_is_not_part_of_the_reply():
    step = {"type": "start-step"}
    parts = [step, *chats.vercel_text("Hello."), step, *chats.vercel_text(BAD), {"type": "reset-step"}]
    body = sse(*parts, *chats.vercel_text(GOOD), {"type": "finish"})
    assert read(body, SSE, **chats.VERCEL).response == f"Hello.\n\n{GOOD}"


SOME_TEXT = chats.chat_chunk({"content": "Go"})
TOOL_CALL = {"choices": [{"message": {"content": None, "tool_calls": [{"id": "1"}]}}]}


@pytest.mark.parametrize(
    ("cause", "body", "headers", "options"),
    [
        ("unreadable", b'{"response": "Go', JSON, {}),
        ("unreadable", b"\xff\xfe", TEXT, {}),
        ("unreadable", b"Go", {"content-type": "text/plain; charset=klingon"}, {}),
        ("unreadable", b"<p>Go</p>", {"content-type": "text/html"}, {}),
        ("unreadable", b"Go", TEXT | {"content-encoding": "zstd"}, {}),
        ("unreadable", b"Go on", TEXT | {"content-encoding": "gzip"}, {}),
        (
            "unreadable",
            gzip.compress(b"Go") + gzip.compress(BAD.encode()),
            TEXT | {"content-encoding": "gzip"},
            {},
        ),
        ("unreadable", b'0:"Go"\n', TEXT | {"x-vercel-ai-data-stream": "v1"}, chats.VERCEL),
        ("unreadable", b"[" * 100_000, JSON, {}),
        ("unreadable", dumps({"response": {"answer": BAD}}), JSON, {}),
        ("unreadable", sse({"t": "Go"}, {"t": "on"}, b'{"t": "to'), SSE, {"response": "t"}),
        ("unreadable", sse({"t": "Go"}, {"t": " to"}, b" 90 Oak Avenue."), SSE, {"response": "t"}),
        ("unreadable", sse({"t": "Go"}, {"t": " to"}, b"{'t': ' Oak'}"), SSE, {"response": "t"}),
        ("unreadable", sse(SOME_TEXT, BAD.encode(), b"[DONE]"), SSE, chats.CHAT),
        ("unreadable", dumps({"choices": [BAD]}), JSON, chats.CHAT),
        ("no_match", dumps({"answer": BAD}), JSON, {}),
        ("no_match", sse({"t": "Go"}, {"t": "on"}, b"[END]"), SSE, {"response": "text"}),
        ("no_match", chats.vercel_stream(BAD), SSE, chats.CHAT),
        ("no_match", chats.chat_stream(BAD), SSE, chats.RESPONSES),
        ("no_match", chats.chat_stream(BAD), SSE, chats.VERCEL),
        ("no_text", dumps({"response": " "}), JSON, {}),
        ("no_text", dumps(TOOL_CALL), JSON, chats.CHAT),
        ("incomplete", sse(SOME_TEXT), SSE, chats.CHAT),
        ("incomplete", sse(SOME_TEXT, {"error": {"message": "Oops"}}, b"[DONE]"), SSE, chats.CHAT),
        ("incomplete", sse({"type": "response.output_text.delta", "delta": "Go"}), SSE, chats.RESPONSES),
        ("incomplete", sse(*chats.vercel_text("Go"), {"type": "abort"}, b"[DONE]"), SSE, chats.VERCEL),
        ("incomplete", lines({"delta": {"content": "Go"}}, {"error": "Oops"}), LINES, chats.AZURE),
        ("incomplete", gzip.compress(GOOD.encode())[:-9], TEXT | {"content-encoding": "gzip"}, {}),
        ("error_response", sse({"error": {"message": "Oops"}}), SSE, chats.CHAT),
        ("too_large", b"Go " * 10, TEXT, {"max_bytes": 20}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_whole_has_a_cause(cause, body, headers, options):
    problem = read(body, headers, **options).problem
    assert (problem.grounded, problem.cause) == (None, cause)
    assert "Riverdale" not in problem.reason


def test_a_selector_that_misses_names_the_keys():
    reason = read(dumps({"answer": GOOD, "place": {}}), response="text").problem.reason
    assert "'text'" in reason and "'answer', 'place'" in reason


COMPRESSORS = {"gzip": gzip.compress, "deflate": zlib.compress, "br": lambda b: brotli.compress(b, quality=2)}


@pytest.mark.parametrize("coding", COMPRESSORS)
def test_a_compressed_body_is_read(coding):
    body = COMPRESSORS[coding](GOOD.encode())
    assert read(body, TEXT | {"Content-Encoding": coding}).response == GOOD
    assert read(gzip.compress(body), TEXT | {"Content-Encoding": f"{coding}, GZIP"}).response == GOOD


@pytest.mark.parametrize("coding", COMPRESSORS)
def test_a_small_body_is_not_unpacked_past_the_limit(coding):
    body = COMPRESSORS[coding](b"a" * 20_000_000)
    tracemalloc.start()
    reply = read(body, TEXT | {"content-encoding": coding}, max_bytes=100_000)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert reply.problem.cause == "too_large"
    assert peak < 2_000_000


def test_a_fallback_is_known_by_its_header():
    reply = read(b"Sorry.", TEXT | {"Factbound-Replaced": "true"})
    assert (reply.replaced, reply.fallback_only) == (True, True)


KEYS = st.sampled_from(["choices", "delta", "content", "type", "output", "response", "message", "text", "id"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.sampled_from(["text-delta", "message", "Go"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    st.binary() | st.lists(VALUES, max_size=3).map(lambda values: sse(*values)),
    st.sampled_from([None, *PRESETS]),
)
def test_any_body_gives_text_or_a_problem(body, preset):
    reply = read(body, SSE, preset=preset)
    assert reply.problem is not None or reply.response.strip()


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"response": "reply-text"}, "double quotes"),
        ({"facts": "nosuch(a)"}, "Unknown function"),
        ({"response": ""}, "not valid JMESPath"),
        ({"facts": CLINIC}, "is a string"),
        ({"preset": "openai"}, "openai-chat"),
        ({"preset": "openai-chat", "response": "a"}, "not both"),
    ],
)
def test_bad_options_name_the_fix(options, advice):
    with pytest.raises(ConfigError, match=advice):
        ReplyReader(**options)


@pytest.mark.parametrize("value", [{"a": {"b": 0}}, {"a": [{"b": 1}]}, {"a": "b"}, {}, [], None, "a"])
def test_a_dotted_path_means_what_jmespath_means(value):
    assert Selector("a.b")(value) == Selector('"a"."b"')(value)


@pytest.mark.parametrize("signal", [b"[END]", b"END_OF_STREAM", b"</s>", b"keep-alive", b""])
def test_a_signal_among_json_events_is_not_text(signal):
    reply = read(sse({"t": "Go"}, signal), SSE, response="t")
    assert (reply.response, reply.problem) == ("Go", None)


@pytest.mark.parametrize(("response", "facts"), [("reply", "@"), ("data.text", "data"), ("text", "text")])
def test_facts_may_not_take_in_the_reply_itself(response, facts):
    with pytest.raises(ConfigError, match="takes in the reply itself"):
        ReplyReader(response=response, facts=facts)


def test_facts_may_have_a_key_that_begins_like_the_replys():
    body = dumps({"data_text": "Go", "data": CLINIC})
    assert read(body, response="data_text", facts="data").facts == CLINIC


def agent_text(message_id, delta):
    return {"type": "TEXT_MESSAGE_CONTENT", "messageId": message_id, "delta": delta}


def deltas(*texts):
    return [{"delta": text} for text in texts]


@pytest.mark.parametrize(
    ("events", "text"),
    [
        ([agent_text("a", "Room 4"), agent_text("b", "2 km")], "Room 4\n\n2 km"),
        ([agent_text("a", "Room "), agent_text("b", "2 km"), agent_text("a", "4")], "Room 4\n\n2 km"),
        ([{"id": id, "delta": text} for id, text in ["a4", "a0", "b2"]], "40\n\n2"),
        ([{"id": id, "delta": text} for id, text in ["a4", "b0", "c2"]], "402"),
        ([{"id": id, "delta": text} for id, text in ["74", "70", "82"]], "402"),
        (deltas("Go", "Go to", "Go to Elm"), "Go to Elm"),
        (deltas("Go", " to", " Elm", "Go to Elm"), "Go to Elm"),
        (deltas("4", "4", "4"), "444"),
        (deltas("1", "10"), "110"),
    ],
)
def test_a_selector_keeps_messages_apart_and_reads_repeated_text_once(events, text):
    assert read(sse(*events), SSE, response="delta").response == text


def test_a_selector_sees_that_a_run_failed():
    body = sse(agent_text("a", "Go to"), {"type": "RUN_ERROR", "message": "Oops"})
    assert read(body, SSE, response="delta").problem.cause == "incomplete"


def rewritten(body, **options):
    reader = ReplyReader(**options)
    return serialise(reader.format.rewrite(reader.parse(body, SSE), "Sorry, no."))


def test_the_last_event_of_a_cumulative_stream_has_the_fallback():
    body = rewritten(sse(*deltas("Go", "Go to", "Go to Oak")), response="delta")
    assert body.endswith(b'{"delta":"Sorry, no."}\n\n') and b"Go" not in body


@pytest.mark.parametrize(
    "ending",
    [
        b"event: done\ndata: [DONE]\n\n",
        b"event: end\n\n",
        b"id: 9\nevent: close\ndata: \n\n",
        b"data: [END]\n\n",
    ],
)
def test_a_replaced_stream_keeps_what_it_told_its_client(ending):
    opening = b"retry: 5000\n\nevent: open\n\n"
    said = b"id: 1\ndata: Go \n\nid: 2\nretry: 9\ndata: to \n\nid: 3\ndata: Oak\n\n"
    kept = b"id: 1\ndata: Sorry, no.\n\nid: 3\nretry: 9\ndata: \n\n"
    assert rewritten(opening + said + ending) == opening + kept + ending

    chunks = b"id: 7\n" + sse(chats.chat_chunk({"content": "Oak"}, finish="stop"))
    body = rewritten(opening + chunks + ending, **chats.CHAT)
    assert body.startswith(opening + b"id: 7\n") and body.endswith(ending)


ASKED = [{"role": "user", "content": "Where?"}]
POLICY = {"role": "system", "content": "Send people to Elm."}


@pytest.mark.parametrize(
    ("history", "messages"),
    [([POLICY, *ASKED], [POLICY, *ASKED]), (ASKED, None), ([{"role": "wizard"}], None), ("Hi", None)],
)
def test_a_requests_history_counts_only_if_it_holds_evidence(history, messages):
    reply = ReplyReader(**chats.CHAT).read(chats.chat_stream(GOOD), SSE, {"messages": history})
    assert (reply.messages, reply.problem, reply.response_id) == (messages, None, "c1")


def test_a_hosted_tools_result_in_a_response_is_evidence():
    response = chats.response_object(GOOD)
    response["output"].insert(0, {"type": "mcp_call", "id": "c", "name": "find", "output": "4 Elm Street"})
    reply = ReplyReader(**chats.RESPONSES).read(dumps(response), JSON, {"input": "Where?"})
    assert [message["content"] for message in reply.messages] == ["Where?", None, "4 Elm Street"]
    assert reply.response_id == "r1"


def test_the_messages_selector_reads_the_reply_and_then_the_request():
    reader, log = ReplyReader(messages="log"), [POLICY, *ASKED]
    with_answer = [*log, {"role": "assistant", "content": GOOD}]
    assert reader.read(dumps({"response": GOOD, "log": with_answer}), JSON, {"log": ASKED}).messages == log
    assert reader.read(dumps({"response": GOOD}), JSON, {"log": log}).messages == log
    assert reader.read(sse(b"Go", b" on", b" now", {"log": log[0]}, {"log": log[1]}), SSE).messages == log
    assert reader.read(dumps({"response": GOOD, "log": [3]}), JSON).problem.cause == "unreadable_facts"
