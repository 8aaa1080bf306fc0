"""`@tool` in a live request, and in a replay of it."""

from __future__ import annotations

import asyncio
import contextvars
import functools
import inspect
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import httpx
import pytest
from fastapi import FastAPI, HTTPException
from pydantic import BaseModel, Field

from factbound.guard import GroundingMiddleware, is_replay, tool
from factbound.guard.errors import ConfigError
from factbound.guard.middleware.enforcement import APOLOGY, APOLOGY_AFTER_ACTION
from factbound.guard.rows import Call
from factbound.guard.wire import ReplyReader, envelope
from tests.support.chats import BAD, CLINIC, GOOD, JSON, Chat
from tests.support.servers import serve

SECRET = "correct horse"
PRESENTED = {"Factbound-Replay": SECRET}
ran = []


@pytest.fixture(autouse=True)
def nothing_has_run():
    ran.clear()


@tool
def find(city: str = "York"):
    ran.append("find")
    return CLINIC


@tool(effects=True, ignore="reason")
def cancel(order: str, reason: str = "", refund: bool = True):
    ran.append("cancel")
    return {"order": order, "status": "cancelled", "attempt": ran.count("cancel")}


def live(handler, **options):
    return Chat(**options).send(handler)


def replayed(handler, *turns, turn=0, every_tool=False):
    ran.clear()
    body, headers = envelope.with_recording(b"{}", turns, turn, every_tool)
    outcome = Chat(replay_secret=SECRET).send(handler, body, sent_headers=JSON | PRESENTED | headers)
    assert (outcome.status, outcome.rows) == (200, [])
    return ReplyReader().read(outcome.body, outcome.headers)


def test_outside_a_request_a_tool_is_the_function_that_it_was():
    async def fetch(city: str, *, limit: int = 3) -> dict:
        """Look it up."""
        return CLINIC

    marked = tool(effects=True)(fetch)
    assert (inspect.signature(marked), marked.__doc__) == (inspect.signature(fetch), fetch.__doc__)
    assert inspect.iscoroutinefunction(marked) and not inspect.iscoroutinefunction(find)
    assert asyncio.run(marked("York")) is CLINIC is find()
    assert not is_replay()


@pytest.mark.parametrize(("text", "grounded"), [(GOOD, True), (BAD, False)])
def test_a_result_becomes_facts_and_is_recorded(text, grounded):
    row = live(lambda: find() and text).row
    assert (row.verdict.grounded, row.calls) == (grounded, (Call("find", {"city": "York"}, CLINIC),))


def test_a_result_is_recorded_as_it_was_when_it_was_returned():
    def handler():
        tool(lambda: dict(CLINIC))()["address"] = "90 Oak Avenue"
        return GOOD

    assert live(handler).row.calls[0].result == CLINIC


def test_only_what_a_model_could_have_written_is_an_argument():
    class Shop:
        @tool
        def search(self, database, since: date, *words, api_key, **filters):
            return []

    def handler():
        Shop().search(threading.Lock(), date(2026, 3, 1), "a", api_key="S3CRET", as_user={"pwd": "S3CRET"})
        return GOOD

    assert live(handler).row.calls[0].arguments == {"since": "2026-03-01", "words": ["a"], "as_user": {}}


def test_a_result_that_cannot_be_read_reaches_the_app_and_passes_nothing():
    loop = []
    loop.append(loop)
    assert live(lambda: tool(lambda: loop)() is loop and GOOD).verdict.cause == "unreadable_facts"


def test_an_iterator_is_not_used_up_and_not_taken_for_an_empty_lookup():
    row = live(lambda: list(tool(lambda: iter([CLINIC]))()) == [CLINIC] and GOOD).row
    assert (row.response, row.verdict.cause) == (GOOD, "unreadable_facts")


def test_an_object_with_slots_is_a_record():
    class Clinic:
        __slots__ = ("_session", "address", "name")

    clinic = Clinic()
    clinic.name, clinic.address, clinic._session = CLINIC["name"], CLINIC["address"], object()
    assert live(lambda: tool(lambda: clinic)() and GOOD).verdict.grounded is True


async def book():
    ran.append("book")
    return CLINIC


def test_a_decorator_may_hide_that_a_tool_is_async():
    marked = tool(effects=True)(functools.wraps(book)(lambda: book()))

    async def handler():
        return (await marked())["name"]

    calls = live(handler).row.calls
    assert (calls[0].result, replayed(handler, calls).response, ran) == (CLINIC, CLINIC["name"], [])


def test_or_may_run_it_to_its_end():
    marked = tool(effects=True)(functools.wraps(book)(lambda: asyncio.run(book())))

    async def handler():
        return (await asyncio.to_thread(marked))["name"]

    assert marked() is CLINIC
    calls = live(handler).row.calls
    assert (calls[0].result, replayed(handler, calls).response, ran) == (CLINIC, CLINIC["name"], [])


@pytest.mark.parametrize(
    ("marking", "advice"),
    [
        (lambda: tool(object()), "directly above"),
        (lambda: tool(lambda: (yield)), "yields"),
        (lambda: tool(ignore=["why"])(lambda order: 1), "no parameter"),
    ],
)
def test_a_mistake_in_marking_is_told_at_once(marking, advice):
    with pytest.raises(ConfigError, match=advice):
        marking()


def test_a_replay_gets_the_recorded_action_and_runs_the_lookup():
    calls = live(lambda: find() and cancel("A1", "too slow") and GOOD).row.calls
    reply = replayed(lambda: find() and f"{cancel(order='A1', reason='late')['status']} {is_replay()}", calls)
    assert (reply.response, reply.problem, reply.calls, ran) == ("cancelled True", None, calls, ["find"])


def test_with_recorded_tools_nothing_runs():
    calls = live(lambda: find() and GOOD).row.calls
    reply = replayed(lambda: find() and find()["name"], calls, every_tool=True)
    assert (reply.response, ran) == (CLINIC["name"], [])
    assert "find(city='Hull')" in replayed(lambda: find("Hull"), calls, every_tool=True).problem.reason


def test_equal_calls_get_their_results_in_order_and_this_turns_first():
    first, second = live(lambda: cancel("A1") and cancel("A1") and GOOD).row.calls

    def attempts():
        return f"{cancel('A1')['attempt']}{cancel('A1')['attempt']}"

    assert replayed(attempts, [first, second]).response == "12"
    assert replayed(attempts, [first], [second], turn=1).response == "21"
    assert "more often than production" in replayed(attempts, [first]).problem.reason


def test_a_parameter_that_is_new_since_the_recording_has_its_default():
    old = Call("cancel", {"order": "A1"}, "done", effects=True)
    assert replayed(lambda: cancel("A1"), [old]).response == "done"
    assert replayed(lambda: cancel("A1", refund=False), [old]).problem.cause == "not_recorded"


def swallowing():
    try:
        cancel("B2")
    except Exception:
        return GOOD


@pytest.mark.parametrize("handler", [lambda: cancel("B2"), swallowing], ids=["crashes", "carries on"])
@pytest.mark.parametrize("recording", [[], [Call("cancel", {"order": "A1"}, effects=True)]])
def test_a_call_with_no_recording_is_an_error_that_names_it(handler, recording):
    problem = replayed(handler, recording).problem
    assert (problem.cause, ran) == ("not_recorded", [])
    assert "cancel(order='B2', refund=True)" in problem.reason


def test_an_action_in_a_thread_that_lost_the_context_does_not_run():
    with ThreadPoolExecutor() as pool:
        problem = replayed(lambda: pool.submit(cancel, "A1").result(), []).problem
        assert (ran, "does not inherit" in problem.reason) == ([], True)
        assert pool.submit(cancel, "A1").result()


def test_nor_does_one_in_a_worker_that_an_earlier_request_started():
    contexts = []
    live(lambda: contexts.append(contextvars.copy_context()) or GOOD)
    assert replayed(lambda: contexts[0].run(cancel, "A1"), []).problem.cause == "not_recorded"
    assert ran == []


class Refund(BaseModel):
    amount: Decimal = Field(alias="Amount")
    on: date


@dataclass
class Receipt:
    refunds: list[Refund]


def test_a_recorded_result_has_the_declared_type():
    receipt = Receipt([Refund(Amount=Decimal("4.5"), on=date(2026, 3, 1))])

    @tool(effects=True)
    async def refund(database: NeverImported = None) -> Receipt:  # noqa: F821
        return receipt

    async def handler():
        return str(await refund() == receipt)

    assert replayed(handler, live(handler).row.calls).response == "True"


def test_a_recorded_exception_is_raised_again():
    @tool(effects=True)
    def ship():
        ran.append("ship")
        raise HTTPException(409, "Already shipped")

    def handler():
        try:
            ship()
        except HTTPException as error:
            return f"{error.status_code} {error.detail}"

    row = live(handler).row
    assert row.calls[0].error == "409: Already shipped"
    assert (replayed(handler, row.calls).response, ran) == (row.response, [])


@pytest.mark.parametrize("error", [KeyError("A1"), OSError(2, "gone"), TimeoutError(), ValueError("A1", 7)])
def test_a_recorded_exception_reads_as_it_did(error):
    @tool(effects=True)
    def ship():
        raise error

    def handler():
        with pytest.raises(type(error)) as raised:
            ship()
        return f"Failed: {raised.value} {raised.value.args} {getattr(raised.value, 'errno', None)}"

    row = live(handler).row
    assert replayed(handler, row.calls).response == row.response


def test_after_an_action_the_fallback_does_not_suggest_that_nothing_happened():
    def said(handler, **options):
        outcome = live(handler, mode="enforce", **options)
        return ReplyReader().read(outcome.body, outcome.headers).response

    def acting():
        return cancel("A1") and "Call 416-555-0199."

    assert said(lambda: find() and BAD) == APOLOGY
    assert said(acting) == said(acting, fallback="Go to {name}.") == APOLOGY_AFTER_ACTION
    assert said(acting, fallback="Order {order} is {status}.") == "Order A1 is cancelled."
    assert said(acting, fallback=lambda verdict, row: row.effects[0].name) == "cancel"


def test_the_protocol_on_the_wire():
    app = FastAPI()
    app.add_middleware(GroundingMiddleware, replay_secret=SECRET)

    @app.post("/chat")
    @app.post("/sessions")
    def chat(body: dict):
        try:
            return {"response": cancel(body["order"])}
        except Exception as error:
            raise HTTPException(502) from error

    large = Call("cancel", {"order": "A1", "refund": True}, "x" * 300_000, effects=True)
    body, headers = envelope.with_recording(b'{"order": "A1"}', [[large]], 0, False)
    with serve(app) as url, httpx.Client(base_url=url, headers=JSON, trust_env=False) as client:

        def post(path, content, sent):
            answer = client.post(path, content=content, headers=sent)
            return answer.status_code, ReplyReader().read(answer.content, answer.headers)

        assert envelope.confirms(client.options("/chat", headers=PRESENTED).headers)
        assert not envelope.confirms(client.options("/chat", headers={"Factbound-Replay": "wrong"}).headers)
        for guarded_or_not in ("/chat", "/sessions"):
            assert post(guarded_or_not, body, PRESENTED | headers)[1].response == large.result
        status, reply = post("/chat", b'{"order": "B2"}', PRESENTED)
        assert (status, reply.problem.cause) == (200, "not_recorded")
        assert post("/chat", body, {"Factbound-Replay": "wrong"} | headers)[0] == 422
        assert post("/chat", b"{}", PRESENTED | headers)[0] == 400
    assert ran == []
