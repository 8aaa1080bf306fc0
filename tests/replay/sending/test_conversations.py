import itertools
import uuid
from pathlib import Path

import httpx
import pytest
from fastapi import Response
from fastapi.responses import JSONResponse

from factbound.guard import GroundingMiddleware
from factbound.guard.rows import Request
from factbound.replay.sending.renaming import Renaming
from tests.support.candidates import ANSWER, CLINIC, chat_app, two_route_app, write_lines
from tests.support.servers import serve

OPENING = ["--open-path", "/chat/sessions", "--open-body", '{"first_message": "{{query}}"}']
TOKEN = ["--header", "Authorization: Bearer fresh-token"]
SELECTORS = ["--response", "assistant_message.content", "--facts", "triage.recommended_facility"]
FORM = "application/x-www-form-urlencoded"


def guarded(app, **options):
    return GroundingMiddleware(
        app,
        paths=["/chat/message"],
        query="content",
        response="assistant_message.content",
        facts="triage.recommended_facility",
        others="triage.nearby_facilities",
        conversation="session_id",
        **options,
    )


def record(production, people=6):
    """Interleaved conversations of three turns, through the middleware."""
    headers = {"Authorization": "Bearer recorded-token"}
    with (
        serve(guarded(production, traces="traces")) as url,
        httpx.Client(base_url=url, headers=headers) as client,
    ):
        opened = [client.post("/chat/sessions", json={"first_message": f"p{n} t0"}) for n in range(people)]
        for turn, person in itertools.product(range(3), range(people)):
            body = {
                "session_id": opened[person].json()["id"],
                "content": f"p{person} t{turn}",
                "lat": person + 1,
            }
            client.post("/chat/message", json=body).raise_for_status()


def held(app):
    return sorted((session["title"], session["turns"]) for session in app.sessions.values())


@pytest.mark.parametrize("counter", [False, True], ids=["UUIDs", "small numbers"])
def test_a_two_route_app_holds_the_same_conversations_again(replay, target, monkeypatch, counter):
    monkeypatch.setenv("FACTBOUND_REPLAY_SECRET", "a-secret-for-both-sides")
    production = two_route_app(itertools.count(1).__next__) if counter else two_route_app()
    record(production)
    candidate = two_route_app(
        itertools.count(4).__next__ if counter else lambda: str(uuid.uuid4()), "fresh-token"
    )
    ran = replay(
        "run", "--input", "traces", "--target", target(guarded(candidate)), "--mock", *OPENING, *TOKEN
    )
    assert ran.code == 0, ran.text
    assert held(candidate) == held(production)
    assert candidate.most_busy > 1


def test_a_sample_and_then_its_transcripts_replay_against_an_app_without_the_middleware(send):
    record(two_route_app())
    first, second = two_route_app(token="fresh-token"), two_route_app(token="fresh-token")
    with serve(first) as url:
        rows = send("traces", url, "--sample", "2", *OPENING, *TOKEN, *SELECTORS).rows
    assert [(row["turn"], row["facts"]) for row in rows[::2]] == [(1, None), (2, None), (3, CLINIC)]
    send(Path("out.jsonl").rename("transcripts.jsonl"), second, *OPENING, *TOKEN, *SELECTORS)
    assert held(second) == held(first)
    assert [len(turns) for _, turns in held(first)] == [3, 3]


def test_a_sheet_can_hold_conversations(send):
    Path("sheet.csv").write_text("conversation,turn,question\n1,2,b\n1,1,a\n2,1,c\n,,d\n")
    app = two_route_app(token="fresh-token")
    body = '{"session_id": "{{conversation}}", "content": "{{query}}", "lat": 0}'
    rows = send(
        "sheet.csv", app, "--path", "/chat/message", "--body", body, *OPENING, *TOKEN, *SELECTORS
    ).rows
    assert held(app) == [("a", [("a", 0), ("b", 0)]), ("c", [("c", 0)]), ("d", [("d", 0)])]
    assert [row["query"] for row in rows] == ["a", "b", "c", "d"]


def turns(*bodies, **fields):
    rows = [{"conversation": "old-session", "request": {"body": body}} for body in bodies]
    return write_lines("in.jsonl", [rows[0] | fields, *rows[1:]])


def test_ids_that_a_reply_issues_are_mapped(send):
    source = turns({}, {"session": "old-session", "parent_message": 7, "top_k": 7}, ids={"message.id": 7})
    app = chat_app(lambda *_: ANSWER | {"session": "new-session", "message": {"id": 31}})
    send(source, app, "--conversation", "session")
    assert app.asked == [{}, {"session": "new-session", "parent_message": 31, "top_k": 7}]


def test_a_turn_is_not_sent_with_an_id_of_production(send):
    app = chat_app()
    rows = send(turns({}, {"session": "old-session"}), app).rows
    assert app.asked == [{}]
    assert "needs the conversation's id" in rows[1]["error"]


@pytest.mark.parametrize("fresh", [False, True])
def test_ids_that_the_client_chose_stay_unless_fresh_ones_are_asked_for(send, fresh):
    app = chat_app()
    send(turns(*[{"session": "old-session"}] * 2), app, *["--fresh-ids"][:fresh])
    assert app.asked[0] == app.asked[1]
    assert (app.asked[0] == {"session": "old-session"}) is not fresh


def test_a_history_that_the_client_keeps_gets_the_replies_of_the_candidate(send):
    app = chat_app()
    ran = send(
        turns(
            {"m": ["hi"]}, {"m": ["hi", "What production said.", "and?"]}, response="What production said."
        ),
        app,
    )
    assert app.asked[1] == {"m": ["hi", ANSWER["response"], "and?"]}
    assert "production said" not in str(ran.rows)


def test_the_turns_after_a_failure_are_errors_and_are_not_sent(send):
    app = chat_app(lambda body, _: Response(status_code=422) if body == {"n": 2} else ANSWER)
    rows = send(turns({"n": 1}, {"n": 2}, {"n": 3}), app).rows
    assert [row["error"] and row["error"][:8] for row in rows] == [None, "HTTP 422", "not sent"]
    assert len(app.asked) == 2


def test_cookies_last_for_one_conversation(send):
    def answer(body, request):
        reply = JSONResponse({"response": request.cookies.get("last", "none")})
        reply.set_cookie("last", body["message"])
        return reply

    source = write_lines("in.jsonl", [{"query": q, "conversation": c} for q, c in ("a1", "b1", "c2")])
    rows = send(source, chat_app(answer), "--concurrency", "1").rows
    assert [row["response"] for row in rows] == ["none", "a", "none"]


def test_an_opening_reply_without_the_id_names_what_it_has(send):
    app = two_route_app(token="fresh-token")
    ran = send(turns({"message": "a"}), app, *OPENING, *TOKEN, "--open-id", "session.id")
    assert (ran.code, "has no 'session.id', only id" in ran.text) == (2, True)


@pytest.mark.parametrize(
    ("recorded", "sent"),
    [
        (Request(path="/v/7/sessions/7/turns"), Request(path="/v/7/sessions/a%2Fb/turns")),
        (Request(query_string="n=7&sessionId=7&x"), Request(query_string="n=7&sessionId=a%2Fb&x")),
        (
            Request(body="session=7&q=a+b", content_type=FORM),
            Request(body="session=a%2Fb&q=a+b", content_type=FORM),
        ),
        (
            Request(body={"session": {"id": 7}, "user_id": 7}),
            Request(body={"session": {"id": "a/b"}, "user_id": 7}),
        ),
    ],
)
def test_a_short_id_is_replaced_only_under_its_own_name(recorded, sent):
    renaming = Renaming()
    renaming.add("the id", ["session_id"], "7", "a/b")
    assert renaming.apply(recorded) == sent


def test_an_agents_last_message_is_replaced_in_the_history_but_a_tools_equal_words_are_not(send):
    old = "It ships on Monday."
    history = [{"role": "tool", "content": old}, {"role": "assistant", "content": old}]
    turns = [
        {"response": f"Let me look.\n\n{old}", "request": {"body": {"message": "When?"}}},
        {"request": {"body": {"message": "Sure?", "history": history}}},
    ]
    app = chat_app()
    send(write_lines("in.jsonl", [turn | {"conversation": "c"} for turn in turns]), app)
    assert [message["content"] for message in app.asked[1]["history"]] == [old, ANSWER["response"]]


def test_questions_reach_an_ag_ui_agent_without_a_template(send):
    from examples.support.app import good

    rows = [{"query": query, "conversation": "c"} for query in ("Where is A-1041?", "What was the total?")]
    ran = send(write_lines("in.jsonl", rows), good, "--preset", "ag-ui")
    assert [row["verdict"]["grounded"] for row in ran.rows] == [True, True]
    assert "$45.50" in ran.rows[1]["response"]
