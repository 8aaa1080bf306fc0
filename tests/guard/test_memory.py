"""The middleware's memory of a conversation, in the process and in a real Valkey."""

import asyncio
import json
import sys

import pytest

from factbound.guard import GroundingMiddleware, Telemetry, TraceStore, memory, turns
from factbound.guard.errors import ConfigError
from factbound.guard.memory import LocalMemory, RedisMemory, key_of
from tests.support import chats
from tests.support.chats import CLINIC, GOOD, JSON, Chat, Outcome
from tests.support.servers import free_port, wait_until
from tests.support.services import Valkey

RIGHT, WRONG = "Its phone is 416-555-0142.", "Its phone is 416-555-0143."
OAK = {"name": "Oak Hospital", "phone": "416-555-0177"}


def remembering(**options):
    return Chat(conversation="chat", **options)


@pytest.mark.parametrize("mode", ["observe", "enforce"])
def test_a_follow_up_is_held_to_its_own_conversations_facts(mode):
    chat = remembering(mode=mode)
    chat.turn(GOOD, CLINIC)
    chat.turn("Go to Oak Hospital.", OAK, chat="c2")
    assert chat.turn(RIGHT).verdict.grounded is True
    assert chat.turn(RIGHT, chat="c2").verdict.grounded is False
    wrong = chat.turn(WRONG).row
    assert (wrong.verdict.grounded, wrong.replaced, wrong.facts) == (False, mode == "enforce", None)


def test_clients_whose_id_is_empty_share_nothing():
    shared, said = LocalMemory(), chats.dumps({"response": RIGHT, "chat": ""})
    for facts in (CLINIC, None):
        row = chats.guarded(chats.sending(said, facts=facts), conversation="chat", memory=shared).row
    assert (row.conversation, row.verdict.grounded) == (None, False)


def test_a_follow_up_waits_for_a_long_reply_that_its_client_already_has():
    long = chats.sending(chats.dumps({"response": GOOD, "debug": ["x"] * 100_000}))
    apps, first, second = iter([long, chats.saying(RIGHT, facts=None)]), Outcome(), Outcome()
    guard = GroundingMiddleware(lambda *asgi: next(apps)(*asgi), conversation="chat", on_verdict=first.hook)

    async def converse():
        reading = asyncio.create_task(chats.request(guard, first, b'{"chat": "c1"}'))
        while not first.body:
            await asyncio.sleep(0)
        await chats.request(guard, second, b'{"chat": "c1"}')
        await reading

    asyncio.run(converse())
    assert [row.verdict.grounded for row in first.rows] == [True, True]


def test_the_gate_decides_the_traces_as_the_middleware_did(replay, tmp_path):
    store = TraceStore(tmp_path / "traces")
    chat = remembering(traces=store, must_mention=["name"])
    chat.turn("Call 416-555-0199.", message="My number is 647-555-0111.")
    chat.turn(GOOD, CLINIC)
    chat.turn(WRONG)
    chat.turn("Oak Hospital will call you on 647-555-0111.", OAK)
    chat.turn("Clinique Côté is on 416-555-0142.")
    store.close()
    options = ("--judge", "exact", "--must-mention", "name", "--output", "out.jsonl")
    assert replay("gate", "--input", "traces", *options).code == 1
    gated = [json.loads(line)["verdict"]["grounded"] for line in (tmp_path / "out.jsonl").open()]
    assert gated == [row.verdict.grounded for row in chat.rows]
    assert [grounded is False for grounded in gated] == [True, False, True, False, False]


def test_without_a_memory_a_follow_up_is_unchecked():
    chat = remembering(memory=False)
    chat.turn(GOOD, CLINIC)
    assert chat.turn(WRONG).verdict.cause == "no_facts"


@pytest.mark.parametrize("fallback", ["Call {phone}.", lambda verdict, row: f"{verdict!r} {row!r}"])
def test_remembered_facts_reach_no_client_through_a_fallback(fallback):
    chat = remembering(mode="enforce", fallback=fallback)
    assert b"0142" in chat.turn(WRONG, CLINIC).body
    assert b"0142" in chat.turn(WRONG, CLINIC).body
    outcome = chat.turn(WRONG)
    assert b"0142" not in outcome.body and outcome.verdict.findings[0].expected == CLINIC["phone"]


def test_a_replay_neither_sees_nor_changes_what_live_traffic_remembers():
    chat = remembering(mode="enforce", replay_secret="horse")
    replaying = {"sent_headers": JSON | {"Factbound-Replay": "horse"}}
    chat.turn(GOOD, CLINIC)
    assert json.loads(chat.turn(RIGHT, **replaying).body)["replaced"]
    chat.turn("Go to Oak Hospital.", OAK, **replaying)
    assert b"0177" not in chat.turn("Thanks.", **replaying).body
    assert chat.turn(RIGHT).verdict.grounded is True


def test_a_turn_is_remembered_before_its_background_task_ends():
    async def app(scope, receive, send):
        first = not sent.is_set()
        await chats.saying(GOOD if first else RIGHT, facts=CLINIC if first else None)(scope, receive, send)
        (sent if first else followed).set()
        await followed.wait()

    async def two_turns():
        first = asyncio.create_task(chats.request(guard, outcome, b'{"chat": 1}'))
        await sent.wait()
        await chats.request(guard, outcome, b'{"chat": 1}')
        await first

    sent, followed, outcome = asyncio.Event(), asyncio.Event(), Outcome()
    guard = chats.GroundingMiddleware(app, conversation="chat", on_verdict=outcome.hook)
    asyncio.run(two_turns())
    assert [row.verdict.grounded for row in outcome.rows] == [True, True]


@pytest.mark.parametrize("limit", [{"max_conversations": 2}, {"max_bytes": 400}, {"seconds": 50}])
def test_a_conversation_that_is_forgotten_is_unchecked_not_failed(limit, monkeypatch):
    clock = [0]
    monkeypatch.setattr(memory, "monotonic", lambda: clock[0])
    chat = remembering(memory=LocalMemory(**limit))
    for name in ("c1", "c2", "c3"):
        clock[0] += 30
        chat.turn(GOOD, CLINIC, chat=name)
    assert chat.turn(RIGHT, chat="c3").verdict.grounded is True
    assert chat.turn(RIGHT).verdict.cause == "no_facts"


def test_a_long_conversation_keeps_its_latest_turns():
    async def exchanges(store):
        return [await store.exchange(key_of("c", False), b"%d" % n) for n in range(3 * turns.MAX_TURNS)]

    last = asyncio.run(exchanges(LocalMemory()))[-1]
    assert (len(last), last[0], last[-1]) == (turns.MAX_TURNS + 1, turns.FORGOTTEN, b"148")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"conversation": "chat", "memory": "postgres://me:S3CRET@127.0.0.1"}, "such as redis://"),
        ({"conversation": "chat", "memory": "redis://me:S3CRET"}, "such as redis://"),
        ({"conversation": "chat", "memory": 5}, "LocalMemory"),
        ({"memory": "redis://127.0.0.1"}, "needs conversation"),
    ],
)
def test_a_bad_option_names_the_fix(options, advice):
    with pytest.raises(ConfigError, match=advice) as raised:
        Chat(**options)
    assert "S3CRET" not in str(raised.value)


def test_a_missing_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(ConfigError, match=r"\[redis\]"):
        remembering(memory="redis://127.0.0.1")


def test_a_store_that_is_not_there_fails_no_chat(caplog):
    telemetry = Telemetry()
    chat = remembering(mode="enforce", memory=f"redis://:S3CRET@127.0.0.1:{free_port()}", telemetry=telemetry)
    for outcome in (chat.turn(GOOD, CLINIC), chat.turn(RIGHT)):
        assert (outcome.verdict.cause, outcome.row.replaced) == ("no_memory", False)
    assert telemetry.faults.counts == {"memory": 2} and "S3CRET" not in caplog.text


@pytest.fixture
def valkey(tmp_path):
    with Valkey(tmp_path).running() as server:
        yield server


@pytest.mark.services
def test_workers_share_a_store_that_is_bounded_in_length_and_age(valkey):
    import redis

    workers = [remembering(memory=RedisMemory(valkey.url, timeout=10, seconds=600)) for _ in range(2)]
    workers[0].turn(GOOD, CLINIC, chat="ann@example.com")
    assert workers[1].turn(RIGHT, chat="ann@example.com").verdict.grounded is True
    assert workers[1].turn(WRONG, chat="ann@example.com").verdict.grounded is False
    for number in range(turns.MAX_TURNS + 5):
        last = workers[number % 2].turn(RIGHT, chat="ann@example.com")
    assert last.verdict.cause == "no_facts"
    client = redis.Redis.from_url(valkey.url)
    [key] = client.keys()
    assert b"ann" not in key and client.llen(key) == turns.MAX_TURNS + 1 and 0 < client.ttl(key) <= 600


@pytest.mark.services
@pytest.mark.parametrize("outage", ["frozen", "stopped"])
def test_turns_during_an_outage_are_unchecked_and_remembered_afterwards(valkey, outage, monkeypatch):
    store = RedisMemory(valkey.url, timeout=0.5)
    chat = remembering(mode="enforce", memory=store)
    chat.turn("Go to Oak Hospital.", OAK)

    def during():
        assert chat.turn("One moment.").verdict.cause == "no_memory"
        with monkeypatch.context() as patch:
            patch.setattr(memory.anyio.to_thread, "run_sync", lambda *_, **__: pytest.fail("a chat waited"))
            row = chat.turn(GOOD, CLINIC).row
        assert (row.verdict.cause, row.replaced) == ("no_memory", False)

    if outage == "frozen":
        with valkey.frozen():
            during()
    else:
        valkey.stop()
        during()
        valkey.start()
    wait_until(lambda: chat.turn("Hello.", chat="another").verdict.cause != "no_memory")
    assert chat.turn(RIGHT).verdict.grounded is True
    assert chat.turn(WRONG).verdict.grounded is False
