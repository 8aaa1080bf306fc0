import pytest

from factbound.guard.wire import ReplyReader
from tests.support import chats
from tests.support.chats import BAD, CLINIC, FORMATS, GOOD, dumps, enforced, guarded, saying, sending

SECRET = "correct horse"


def presenting(secret):
    return {"sent_headers": chats.JSON | {"Factbound-Replay": secret}}


def read(outcome, **options):
    return ReplyReader(**options).read(outcome.body, outcome.headers)


@pytest.mark.parametrize("name", ["json", "plain events", "openai chat stream"])
def test_the_secret_gets_the_facts_and_the_reply_from_before_enforcement(name, tmp_path):
    options, headers, write = FORMATS[name]
    app = sending(write(BAD), b"", headers=headers)
    outcome = enforced(app, presenting(SECRET), replay_secret=SECRET, traces=tmp_path, **options)
    reply = read(outcome)
    assert (reply.response, reply.facts, reply.problem) == (BAD, CLINIC, None)
    assert (reply.privileged, reply.replaced, reply.fallback_only) == (True, True, False)
    assert outcome.headers["cache-control"] == "no-store"
    assert (outcome.rows, list(tmp_path.iterdir())) == ([], [])


def test_the_secret_can_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("FACTBOUND_REPLAY_SECRET", f"{SECRET}\n")
    reply = read(guarded(saying(BAD), presenting(SECRET)))
    assert (reply.facts, reply.replaced) == (CLINIC, False)


@pytest.mark.parametrize(
    ("configured", "presented"),
    [(SECRET, "correct hors"), (SECRET, ""), (SECRET, "côté"), (None, SECRET), (None, ""), ("", "")],
)
def test_without_the_secret_the_header_does_nothing(configured, presented):
    outcome = enforced(saying(BAD), presenting(presented), replay_secret=configured)
    assert outcome.messages == enforced(saying(BAD)).messages
    assert CLINIC["phone"].encode() not in outcome.body
    assert outcome.row.replaced and read(outcome).fallback_only


def test_the_replays_own_selectors_read_the_apps_body():
    app = sending(dumps({"answer": GOOD, "chat": "c2", "message": {"id": 4}}))
    outcome = guarded(app, presenting(SECRET), replay_secret=SECRET, conversation="chat")
    reply = read(outcome, response="answer", ids=["message.id"])
    assert (reply.response, reply.problem, reply.facts) == (GOOD, None, CLINIC)
    assert (reply.conversation, reply.ids) == ("c2", {"message.id": 4})


def test_an_error_reaches_the_replay_as_it_is_and_is_not_recorded():
    outcome = guarded(saying("Down", status=503), presenting(SECRET), replay_secret=SECRET)
    assert (outcome.status, outcome.body, outcome.rows) == (503, dumps({"response": "Down"}), [])


def test_a_stream_that_the_app_abandons_is_incomplete():
    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": b"Please", "more_body": True})

    assert (
        read(guarded(app, presenting(SECRET), replay_secret=SECRET), response="a").problem.cause
        == "incomplete"
    )


def test_facts_that_cannot_be_read_do_not_let_a_replay_pass():
    class Broken:
        def model_dump(self):
            raise RuntimeError

    outcome = guarded(saying(BAD, facts=Broken()), presenting(SECRET), replay_secret=SECRET)
    assert read(outcome).problem.cause == "fault"
