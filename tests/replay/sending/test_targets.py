import asyncio
import time
from collections import Counter
from contextlib import asynccontextmanager, nullcontext
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import httpx
import pytest
from fastapi import Response
from fastapi.responses import JSONResponse, RedirectResponse, StreamingResponse
from starlette.background import BackgroundTask

from factbound.replay.sending.targets import address
from tests.support.candidates import ANSWER, chat_app, questions, write_lines
from tests.support.servers import free_port, serve


@pytest.fixture(params=["in process", "over HTTP"])
def served(request):
    return nullcontext if request.param == "in process" else serve


@pytest.mark.parametrize(
    ("target", "recorded", "sent"),
    [
        ("", "", "/chat"),
        ("/ask?v=2", "", "/ask?v=2"),
        ("/", "/v1/chat", "/v1/chat"),
        ("/chat", "/chat", "/chat"),
        ("/api/chat", "/chat", "/api/chat"),
        ("/api", "/chat", "/api/chat"),
        ("/api/", "/api/chat", "/api/chat"),
        ("", "/a%2Fb/chat", "/a%2Fb/chat"),
        ("", "//other.test/chat", "//other.test/chat"),
        ("", "@other.test/chat", "/@other.test/chat"),
    ],
)
def test_the_recorded_path_joins_the_target(target, recorded, sent):
    url = address(httpx.URL(f"http://app.test{target}"), recorded)
    assert (url.host, url.raw_path.decode()) == ("app.test", sent)


@pytest.mark.parametrize("status", [200, 401])
def test_the_lifespan_runs_to_its_end_and_each_request_has_its_own_state(send, status):
    events = []

    @asynccontextmanager
    async def lifespan(app):
        yield {"answer": ANSWER}
        events.append("stopped")

    async def answer(body, request):
        request.state.asked = body
        await asyncio.sleep(0.01)
        events.append(request.state.asked is body)
        return JSONResponse(request.state.answer, status)

    send(questions(2), chat_app(answer, lifespan=lifespan))
    assert set(events[:-1]) == {True}
    assert events[-1] == "stopped"


def test_an_app_without_a_lifespan_is_served(send):
    async def app(scope, receive, send):
        assert scope["type"] == "http"
        await JSONResponse(ANSWER)(scope, receive, send)

    assert send(questions(1), app).rows[0]["response"] == ANSWER["response"]


def test_an_app_that_fails_to_start_says_why(send):
    @asynccontextmanager
    async def lifespan(app):
        raise RuntimeError("no database")
        yield

    ran = send(questions(1), chat_app(lifespan=lifespan))
    assert (ran.code, ran.rows) == (2, None)
    assert "failed to start: RuntimeError: no database" in ran.text


@pytest.mark.parametrize(
    ("module", "code", "message"),
    [
        ("exits", "raise SystemExit(0)", "SystemExit: 0 (exits.py, line 1)"),
        ("lacks", "import no_such_library", "No module named 'no_such_library'"),
        ("unnamed", "api = 1", "has no attribute 'app'"),
        ("number", "app = 1", "not an ASGI app"),
    ],
)
def test_an_app_that_cannot_be_imported_is_exit_2(send, module, code, message):
    Path(f"{module}.py").write_text(code)
    ran = send(questions(1), f"{module}:app")
    assert (ran.code, message in ran.text) == (2, True)


def failing_first(reply):
    return chat_app(lambda body, _: reply() if body["message"] == "question 0" else ANSWER)


async def endless(pause):
    while True:
        yield 'data: {"response": "more"}\n\n'
        await asyncio.sleep(pause)


async def cut():
    yield 'data: {"response": "Go to"}\n\n'
    raise RuntimeError("the model went away")


@pytest.mark.parametrize(
    ("stream", "options", "error"),
    [
        (lambda: endless(0.05), ["--timeout", "1"], "--timeout 1 s"),
        (lambda: endless(0), ["--max-bytes", "2000"], "--max-bytes 2000"),
        (cut, [], ""),
    ],
)
def test_a_reply_that_is_never_whole_becomes_an_error_row(send, served, stream, options, error):
    with served(failing_first(lambda: StreamingResponse(stream(), media_type="text/event-stream"))) as app:
        ran = send(questions(2), app, "--retries", "0", *options)
    assert (ran.code, ran.rows[0]["response"], ran.rows[1]["error"]) == (0, None, None)
    assert error in ran.rows[0]["error"]


@pytest.mark.parametrize(("status", "attempts"), [(503, 4), (429, 4), (500, 4), (422, 1), (403, 1)])
def test_only_a_failure_that_may_pass_is_tried_again(send, status, attempts):
    app = failing_first(lambda: Response("no", status))
    failed, answered = send(questions(2), app).rows
    assert (failed["error"], failed["status"], answered["error"]) == (f"HTTP {status}: no", status, None)
    assert Counter(body["message"] for body in app.asked) == {"question 0": attempts, "question 1": 1}


@pytest.mark.parametrize(
    "wait", [lambda: "1", lambda: format_datetime(datetime.now(UTC) + timedelta(seconds=2), usegmt=True)]
)
def test_retry_after_is_honoured(send, wait):
    times = []

    def answer(body, request):
        times.append(time.monotonic())
        return ANSWER if times[1:] else Response(status_code=429, headers={"Retry-After": wait()})

    assert send(questions(1), chat_app(answer)).rows[0]["error"] is None
    assert times[1] - times[0] >= 0.99


def test_a_wait_of_an_hour_is_not_sat_out(send):
    app = failing_first(lambda: Response(status_code=429, headers={"Retry-After": "3600"}))
    assert send(questions(2), app).rows[0]["error"] == "HTTP 429: it asks us to wait 3600 s"


def test_concurrency_is_bounded_and_the_order_is_kept(send):
    busy, most = set(), []

    async def answer(body, request):
        busy.add(body["message"])
        most.append(len(busy))
        await asyncio.sleep(0.3 if body["message"] == "question 0" else 0.05)
        busy.remove(body["message"])
        return {"response": body["message"]}

    rows = send(questions(9), chat_app(answer), "--concurrency", "3").rows
    assert max(most) == 3
    assert [row["response"] for row in rows] == [f"question {n}" for n in range(9)]


def test_the_rate_limit_spaces_requests_out(send):
    started = time.monotonic()
    send(questions(6), chat_app(), "--rate", "10")
    assert time.monotonic() - started >= 0.5


def test_a_target_that_is_down_stops_the_run(send):
    ran = send(questions(500), f"http://user:hunter2@127.0.0.1:{free_port()}")
    assert (ran.code, ran.rows, list(Path().glob("out*"))) == (2, None, [])
    assert "is down or cannot be reached" in ran.text
    assert "hunter2" not in ran.text


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (401, "rejects our credentials"),
        (403, "rejects our credentials"),
        (502, "down"),
        (404, "--path"),
        (422, "--dry-run"),
    ],
)
def test_a_target_that_turns_everything_away_stops_the_run_early(send, status, message):
    app = chat_app(lambda *_: Response(status_code=status))
    ran = send(questions(500), app)
    assert (ran.code, ran.rows, message in ran.text) == (2, None, True)
    assert len({body["message"] for body in app.asked}) < 30


def test_quick_failures_among_slow_answers_do_not_stop_the_run(send):
    async def answer(body, request):
        if int(body["message"].split()[1]) % 4:
            return Response(status_code=403)
        await asyncio.sleep(0.1)
        return ANSWER

    assert len(send(questions(40), chat_app(answer)).rows) == 40


def test_a_redirect_is_followed_only_on_the_same_host(send):
    elsewhere = chat_app()
    with serve(elsewhere) as other:
        places = {"question 0": "/moved", "question 1": f"{other}/chat"}
        app = chat_app(lambda body, _: RedirectResponse(places[body["message"]]))
        app.post("/moved")(lambda: ANSWER)
        with serve(app) as url:
            moved, away = send(questions(2), url).rows
    assert (moved["response"], elsewhere.asked) == (ANSWER["response"], [])
    assert "was not followed" in away["error"]


def test_a_background_task_that_fails_does_not_undo_a_whole_reply(send, served):
    def answer(body, request):
        return JSONResponse(ANSWER, background=BackgroundTask(lambda: 1 / 0))

    with served(chat_app(answer)) as app:
        [row] = send(questions(1), app).rows
    assert (row["response"], row["error"]) == (ANSWER["response"], None)


def test_an_app_that_always_crashes_has_its_exception_named_without_its_message(send):
    def answer(body, request):
        raise KeyError(body["message"])

    traces = [{"query": f"private {n}", "origin": "trace"} for n in range(12)]
    ran = send(write_lines("traces.jsonl", traces), chat_app(answer), "--retries", "0")
    assert ran.code == 2
    assert "raised KeyError (test_targets.py, line" in ran.text
    assert "private" not in ran.text


def test_sending_scrubbed_questions_gives_a_warning(send):
    ran = send(write_lines("results.jsonl", [{"query": "Mail me at [EMAIL_1]"}]), chat_app())
    assert "1 question(s) hold placeholders" in ran.text


def test_the_output_may_not_be_the_app(replay):
    Path("victim.py").write_text("app = 1")
    assert (
        replay("send", "--input", questions(1), "--target", "victim:app", "--output", "victim.py").code == 2
    )
    assert Path("victim.py").read_text() == "app = 1"
