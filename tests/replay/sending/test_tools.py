"""Replaying an agent without repeating what its tools did."""

from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from factbound.guard import GroundingMiddleware, tool
from tests.support.candidates import ANSWER, chat_app, questions, write_lines
from tests.support.servers import serve

SECRET = ["--replay-secret", "a shared secret"]


def shop(secret=SECRET[1], guarded=True, prefix="", stock=4):
    """`app.ran` lists the tools that really ran, and `app.asked` the requests that reached the handler."""
    app = FastAPI()
    app.ran, app.asked = [], []
    if guarded:
        app.add_middleware(GroundingMiddleware, conversation="thread", traces="traces", replay_secret=secret)

    @tool
    def count(item):
        app.ran.append("count")
        return {"in_stock": stock}

    @tool(effects=True)
    def cancel(order, thread):
        app.ran.append("cancel")
        return {"order": order, "refund_usd": 40}

    @app.post("/chat")
    def chat(body: dict):
        app.asked.append(body)
        if body["message"] == "count":
            return {"response": f"We have {count('lamp')['in_stock']} in stock."}
        return {
            "response": f"Your refund is ${cancel(prefix + body['message'], body['thread'])['refund_usd']}."
        }

    return app


@pytest.fixture
def traces(replay):
    def record(conversations=1):
        with TestClient(shop()) as client:
            for number in range(conversations):
                for message in ("count", f"A{number}"):
                    client.post("/chat", json={"message": message, "thread": f"thread-number-{number}"})
        return "traces"

    return record


@pytest.mark.parametrize(
    ("options", "ran", "stock"),
    [([], ["count"], 9), (["--recorded-tools"], [], 4), (["--fresh-ids"], ["count"], 9)],
)
def test_an_effect_comes_from_the_recording_and_a_lookup_only_if_asked(send, traces, options, ran, stock):
    app = shop(stock=9)
    rows = send(traces(), app, *SECRET, *options).rows
    assert [row["response"] for row in rows] == [f"We have {stock} in stock.", "Your refund is $40."]
    assert (app.ran, [row["verdict"]["grounded"] for row in rows]) == (ran, [True, True])

    Path("out.jsonl").rename("first.jsonl")
    again = send("first.jsonl", app, *SECRET, *options).rows
    assert ([row["calls"] for row in again], "cancel" in app.ran) == ([row["calls"] for row in rows], False)


def test_a_call_that_was_not_recorded_is_an_error_row_that_names_it(send, traces):
    app = shop(prefix="X")
    rows = send(traces(12), app, *SECRET).rows
    assert "cancel(order='XA0'" in rows[1]["error"]
    assert (sum(bool(row["error"]) for row in rows), len(app.asked), "cancel" in app.ran) == (12, 24, False)


@pytest.mark.parametrize(
    ("build", "options"),
    [({"guarded": False}, SECRET), ({"secret": "another"}, SECRET), ({"secret": ""}, SECRET), ({}, [])],
    ids=["no middleware", "another secret", "no secret there", "no secret here"],
)
def test_nothing_is_sent_to_a_candidate_that_does_not_confirm_the_secret(send, traces, build, options):
    app = shop(**build)
    with serve(app) as url:
        ran = send(traces(), url, *options)
    assert (ran.code, ran.rows, app.asked) == (2, None, [])
    assert "could really run cancel" in ran.text


def test_recorded_tools_need_the_secret_too(send):
    app = chat_app()
    ran = send(questions(1), app, "--recorded-tools")
    assert (ran.code, app.asked, "did not confirm" in ran.text) == (2, [], True)


def test_an_instance_behind_the_url_that_lacks_the_secret_runs_no_effect(send, traces):
    knows, lacks = shop(), shop(secret="")

    async def balanced(scope, receive, send):
        await (knows if scope["method"] == "OPTIONS" else lacks)(scope, receive, send)

    source = traces(3)
    with serve(balanced, lifespan="off") as url:
        ran = send(source, url, *SECRET, "--retries", "0")
    assert (ran.code, "cancel" in lacks.ran) == (2, False)


def test_recorded_ids_that_go_to_a_url_again_get_a_warning(send, traces):
    source = traces()
    with serve(shop()) as url:
        assert "under their recorded ids" in send(source, url, *SECRET).text
        assert "Warning" not in send(source, url, *SECRET, "--fresh-ids").text
    assert "Warning" not in send(source, shop(), *SECRET).text


@pytest.mark.parametrize(
    ("body", "options", "is_recorded"),
    [
        ({"thread": True}, [], True),
        ({"thread": True}, ["--fresh-ids"], False),
        ({}, [], False),
        (None, [], False),
    ],
)
def test_a_header_can_carry_the_conversations_id(send, body, options, is_recorded):
    seen = []
    app = chat_app(lambda body, request: seen.append((request.headers["x-thread"], body)) or ANSWER)
    rows = [{"query": "Hi", "conversation": name} for name in ("first", "first", "second")]
    for row in rows if body is not None else ():
        row["request"] = {"body": {"message": "Hi"} | dict.fromkeys(body, row["conversation"])}
    header = ["--header", "X-Thread: t={{ conversation }}", "--concurrency", "1"]
    ran = send(write_lines("in.jsonl", rows), app, *header, *options)
    ids = [value.removeprefix("t=") for value, _ in seen]
    assert ids[0] == ids[1] != ids[2]
    assert (ids[0] == "first", "Warning" in ran.text) == (is_recorded, False)
    assert [asked.get("thread", id) for id, (_, asked) in zip(ids, seen, strict=True)] == ids


def test_an_effect_outside_the_sample_still_needs_the_secret(send):
    cancelled = {
        "query": "Cancel",
        "calls": [{"name": "cancel", "effects": True}],
        "verdict": {"grounded": True},
    }
    source = write_lines("in.jsonl", [cancelled, {"query": "Hi", "verdict": {"grounded": False}}])
    app = chat_app()
    assert (send(source, app, "--verdict", "fail").code, app.asked) == (2, [])
