import json
import stat
from pathlib import Path

import pytest
from fastapi.responses import PlainTextResponse, Response, StreamingResponse
from starlette.middleware.gzip import GZipMiddleware

from factbound.guard import GroundingMiddleware, ground, turns
from factbound.guard.verdict import Verdict
from tests.support.candidates import ANSWER, CLINIC, chat_app, questions, write_lines
from tests.support.servers import serve

TRACE = {
    "id": "t1",
    "origin": "trace",
    "time": "2026-01-02T10:00:00+00:00",
    "query": "I am ann@example.com",
    "request": {"method": "POST", "path": "/chat", "body": {"message": "I am ann@example.com", "lat": 43.7}},
}


def test_nothing_of_the_old_answer_reaches_a_transcript(send):
    old = {"response": "OLD", "facts": {"name": "OLD"}, "others": ["OLD"], "context": "OLD", "grounded": True}
    old |= {
        "verdict": {"grounded": True},
        "refused": True,
        "replaced": True,
        "error": "OLD",
        "trace_id": "OLD",
    }
    old |= {"answer_text": "OLD", "groundedness_reason": "OLD", "conversation": "c", "topic": "kept"}
    (row,) = send(write_lines("in.jsonl", [TRACE | old]), chat_app(lambda *_: {"response": "New."})).rows
    assert "OLD" not in json.dumps(row)
    assert (row["response"], row["origin"], row["topic"]) == ("New.", "replay", "kept")
    assert (row["grounded"], row["verdict"]["grounded"], row["refused"], row["replaced"]) == (
        None,
        None,
        None,
        False,
    )


def test_a_golden_sheet_gives_only_its_questions(send):
    Path("golden.csv").write_text("question_text,source_passage,answer_text,answerable\nWhy?,OLD,OLD,no\n")
    app = chat_app(lambda *_: {"response": "New."})
    (row,) = send("golden.csv", app).rows
    assert "OLD" not in json.dumps(row)
    assert (app.asked, row["answerable"]) == ([{"message": "Why?"}], False)


def test_a_trace_goes_as_recorded_and_stays_personal(send):
    app = chat_app()
    (row,) = send(write_lines("in.jsonl", [TRACE]), app).rows
    assert app.asked == [TRACE["request"]["body"]]
    assert (row["personal"], row["facts"], row["verdict"]["grounded"]) == (True, CLINIC, True)
    assert stat.S_IMODE(Path("out.jsonl").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("options", "body"),
    [
        (["--query", "input.text"], {"input": {"text": 'say "{{id}}"'}}),
        (["--body", '{"q": "Q: {{query}}", "at": ["{{lat}}"]}'], {"q": 'Q: say "{{id}}"', "at": [43.7]}),
        (["--body", '{"m": "{{messages}}"}'], {"m": [{"role": "user", "content": 'say "{{id}}"'}]}),
    ],
)
def test_a_template_turns_a_question_into_a_body(send, options, body):
    app = chat_app()
    send(write_lines("in.jsonl", [{"query": 'say "{{id}}"', "lat": 43.7}]), app, *options)
    assert app.asked == [body]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--body", '{"q": {{query}}}'], "Put placeholders in quotes"),
        (["--body", '{"q": "{{query}}", "at": "{{lat}}"}'], "row q0 has no lat"),
        (["--body", '{"q": "{query}"}'], "the same thing"),
        (["--body", '{"q": "{{query}}", "docs": "{{context}}"}'], "has to come from the candidate"),
        (["--preset", "openai-chat"], "Say how a question is sent"),
        (["--preset", "openai"], "no preset"),
        (["--facts", "a..b"], "not valid JMESPath"),
        (["--concurrency", "0"], "above 0"),
        (["--rate", "nan"], "above 0"),
        (["--open-body", "{}"], "needs --open-path"),
        (["--header", "Bearer hunter2-hunter2"], "'Name: value'"),
        (["--header", "Authorization: Bearer ${NO_SUCH_TOKEN}"], "NO_SUCH_TOKEN, which is not set"),
        (["--target", "localhost:8000"], "a URL, such as"),
        (["--output", "questions.jsonl"], "would overwrite the input"),
    ],
)
def test_a_bad_option_stops_the_run_before_any_request(send, options, message):
    app = chat_app()
    ran = send(questions(2), app, *options)
    assert (ran.code, app.asked) == (2, [])
    assert message in ran.text
    assert "hunter2" not in ran.text


def test_the_target_is_never_assumed(replay):
    ran = replay("send", "--input", questions(1), "--output", "out.jsonl")
    assert (ran.code, "--target" in ran.text) == (2, True)


def test_selectors_read_a_compressed_stream_that_is_split_inside_a_character(send):
    events = [{"sources": ["The café opens at 9."]}, {"delta": "The café "}, {"delta": "opens."}]
    data = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events).encode()
    pieces = [data[n : n + 1] for n in range(len(data))]
    app = chat_app(lambda *_: StreamingResponse(iter(pieces), media_type="application/x-ndjson"))
    with serve(GZipMiddleware(app, minimum_size=1)) as url:
        (row,) = send(questions(1), url, "--response", "delta", "--context", "sources").rows
    assert (row["response"], row["context"]) == ("The café opens.", ["The café opens at 9."])


def test_a_selector_that_never_matches_says_so_with_the_keys_seen(send):
    ran = send(questions(2), chat_app(), "--facts", "fakts")
    assert "--facts fakts matched nothing in any reply. Keys seen: 'response', 'facts'." in ran.text
    assert [row["facts"] for row in ran.rows] == [None, None]


@pytest.mark.parametrize("count", [2, 200])
def test_a_reply_whose_text_is_never_found_stops_the_run(send, count):
    app = chat_app(lambda *_: {"reply": "Hello"})
    ran = send(questions(count), app)
    assert (ran.code, len(app.asked) < 30) == (2, True)
    assert "Keys seen: 'reply'" in ran.text
    assert "--response" in ran.text


def test_an_empty_reply_and_a_signalled_refusal_are_left_for_the_gate(send):
    replies = {"question 0": {"response": ""}, "question 1": {"none": True}}
    rows = send(questions(2), chat_app(lambda body, _: replies[body["message"]]), "--refused", "none").rows
    assert [(row["response"], row["refused"], row["error"]) for row in rows] == [
        ("", None, None),
        ("", True, None),
    ]


def guarded(**options):
    def answer(body, request):
        ground(facts=CLINIC)
        return PlainTextResponse("Go to Elm Clinic at 99 Oak Ave.")

    app = chat_app(answer)
    app.add_middleware(
        GroundingMiddleware, mode="enforce", fallback="Try {name}.", traces="traces", **options
    )
    return app


def test_a_guarded_app_in_process_needs_no_selector_and_no_secret(send):
    (row,) = send(questions(1), guarded()).rows
    assert (row["response"], row["facts"]) == ("Go to Elm Clinic at 99 Oak Ave.", CLINIC)
    assert not list(Path("traces").rglob("*.jsonl"))


@pytest.mark.parametrize(
    ("secret", "sees"), [("the-right-secret-value", True), ("a-wrong-secret-value", False)]
)
def test_only_the_secret_shows_what_the_model_wrote(send, monkeypatch, secret, sees):
    monkeypatch.setenv("FACTBOUND_REPLAY_SECRET", secret)
    with serve(guarded(replay_secret="the-right-secret-value")) as url:
        ran = send(questions(1), url)
    assert (ran.rows[0]["facts"] == CLINIC, ran.rows[0]["fallback_only"]) == (sees, not sees)
    assert ("did not accept the replay secret" in ran.text) is not sees
    assert secret not in ran.text


def test_credentials_that_the_app_echoes_appear_in_no_output(send, monkeypatch):
    def echo(body, request):
        token = request.headers["authorization"].split()[1]
        if body["message"] == "question 0":
            return PlainTextResponse(f"bad {token} {request.url}", 400)
        return {"response": f"{ANSWER['response']} {token}", "facts": CLINIC | {"debug": [token]}}

    monkeypatch.setenv("TOKEN", "hunter2-hunter2")
    headers = ["--header", "Authorization: Bearer ${TOKEN}", "--header", "X-Tenant: Elm Clinic"]
    headers += ["--header", "X-Key: Clin"]
    with serve(chat_app(echo)) as url:
        ran = send(questions(2), f"{url}/chat?api_key=hunter2-in-url", *headers)
    assert ran.rows[0]["error"].startswith("HTTP 400: bad [secret]")
    assert ran.rows[1]["response"] == "Go to Elm Clinic at 4 Elm St. [secret]"
    assert "hunter2" not in ran.text + "".join(file.read_text() for file in Path().glob("out*"))


def test_personal_data_in_an_error_is_not_printed(send):
    ran = send(write_lines("in.jsonl", [TRACE]), chat_app(lambda body, _: PlainTextResponse(str(body), 422)))
    assert "HTTP 422" in ran.text
    assert "ann@example.com" not in ran.text


def test_a_dry_run_shows_the_requests_and_touches_nothing(send):
    write_lines("out.jsonl", [{"id": "earlier"}])
    source = write_lines("in.jsonl", [TRACE, {"id": "g", "query": "Why?\x1b[2J"}])
    ran = send(source, "no_such_module:app", "--dry-run", "--header", "X-Key: hunter2-hunter2")
    assert (ran.code, ran.rows) == (0, [{"id": "earlier"}])
    assert 'g: POST /chat {"message":"Why?' in ran.out
    assert "would send 2 request(s)" in ran.out
    assert not any(text in ran.text for text in ("hunter2", "ann@example.com", "43.7", "\x1b"))


def test_a_request_that_is_nested_too_deeply_is_one_error_row(send):
    deep = '{"id": "deep", "query": "Hi", "request": {"body": %s}}\n' % ("[" * 300 + "]" * 300)
    source = Path(questions(2))
    source.write_text(source.read_text() + deep)
    ran = send(source, chat_app())
    assert [bool(row["error"]) for row in ran.rows] == [False, False, True]
    assert "such as deep: not sent: the recorded request is nested" in ran.text


def test_a_reply_that_is_nested_too_deeply_is_one_error_row(send):
    deep = Response(
        '{"response": "Hi", "facts": %s}' % ("[" * 700 + "]" * 700), media_type="application/json"
    )
    ran = send(questions(2), chat_app(lambda body, _: deep if "1" in body["message"] else ANSWER))
    assert (ran.code, [bool(row["error"]) for row in ran.rows]) == (0, [False, True])


@pytest.mark.parametrize("raises", [False, True])
def test_a_fault_in_the_check_is_one_error_row(send, monkeypatch, raises):
    fault, check = Verdict.unchecked("fault", "The check failed with KeyError."), turns.check

    def faulty(text, **more):
        if "1" in more["query"] and raises:
            raise KeyError
        return fault if "1" in more["query"] else check(text, **more)

    monkeypatch.setattr(turns, "check", faulty)
    ran = send(questions(2), chat_app())
    assert [row["error"] for row in ran.rows] == [None, fault.reason]
    assert "such as q1" in ran.text


def test_a_transcript_has_the_candidates_messages_and_not_those_of_the_input(send):
    said = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello."}]
    asked = {"role": "user", "content": "Where?"}
    old = [{"role": "system", "content": "OLD"}, *said, asked, {"role": "tool", "content": "OLD"}]
    result = {"role": "tool", "content": CLINIC}
    app = chat_app(lambda body, _: {"response": ANSWER["response"], "log": [*body["chat"], result]})
    source = write_lines("in.jsonl", [{"query": "Where?", "response": "OLD", "messages": old}])
    [row] = send(source, app, "--body", '{"chat": "{{messages}}"}', "--messages", "log").rows
    assert (row["messages"], row["verdict"]["grounded"]) == ([*said, asked, result], True)
    assert "OLD" not in json.dumps(row)
