"""Heavy work happens in a process of the guard's own, and in a thread wherever that cannot be."""

import asyncio
import gc
import os
import subprocess
import sys

import psutil
import pytest

from factbound.guard import GroundingMiddleware, Kind, Settings, Telemetry, TraceStore, turns
from factbound.guard.middleware import processes
from factbound.guard.store import read_traces
from factbound.guard.wire import ReplyReader
from tests.support import chats
from tests.support.chats import BAD, FALLBACK, FORMATS, GOOD, Outcome, dumps, enforced, saying, sending
from tests.support.servers import wait_until

LONG = f"{BAD} " * 50


@pytest.fixture
def checks_here(monkeypatch):
    """For each check in this process, the interpreter's settings at the time."""
    seen, check = [], turns.check

    def noting(*arguments, **options):
        seen.append((sys.getswitchinterval(), gc.get_threshold()))
        return check(*arguments, **options)

    monkeypatch.setattr(turns, "check", noting)
    return seen


@pytest.fixture
def none_started():
    processes.end_all()


def started(parent=None):
    return [child for child in psutil.Process(parent).children() if "serve()" in " ".join(child.cmdline())]


def test_a_long_reply_gets_the_same_verdict_elsewhere(checks_here):
    settings = Settings(allowed=["Riverdale General Hospital"], kinds=[Kind("plate", r"[A-Z]{3}\d{3}")])
    apart = enforced(saying(f"{LONG} ABC123"), settings=settings).verdict
    assert not checks_here and "plate" in {finding.kind for finding in apart.findings}
    assert apart == enforced(saying(f"{LONG} ABC123"), settings=settings, processes=False).verdict
    assert checks_here == [(sys.getswitchinterval(), gc.get_threshold())]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_read_and_replaced_there(name, checks_here):
    options, headers, write = FORMATS[name]
    asked, telemetry = {"body": dumps({"message": "Where?", "padding": "x" * 200_000})}, Telemetry()
    outcome = enforced(sending(write(LONG * 15), headers=headers), asked, telemetry=telemetry, **options)
    assert ReplyReader(**options).read(outcome.body, outcome.headers).response == FALLBACK
    assert (outcome.verdict.grounded, checks_here, telemetry.faults.counts) == (False, [], {})


def test_a_small_exchange_starts_no_process_and_long_ones_share_one(none_started):
    enforced(saying(BAD))
    assert not started()
    assert enforced(saying(LONG)).row.replaced and enforced(saying(LONG)).row.replaced
    assert len(started()) == 1


def test_a_short_reply_of_many_unsupported_values_is_finished_elsewhere(none_started):
    reply, telemetry = "It is 3 km, 5 km, 6 km, 7 km, 8 km, 9 km or 11 km away.", Telemetry()
    verdict = enforced(saying(reply), telemetry=telemetry).verdict
    assert len(started()) == 1 and telemetry.faults.counts == {}
    assert len(verdict.findings + verdict.doubts) > 5
    assert verdict == enforced(saying(reply), processes=False).verdict


def test_a_process_ends_after_a_long_job(checks_here, none_started, monkeypatch):
    monkeypatch.setattr(processes, "LONG_JOB_SECONDS", 0)
    assert enforced(saying(LONG)).row.replaced and not started() and not checks_here


def test_the_apps_own_code_is_never_imported_there(checks_here, none_started):
    settings = Settings(kinds=[Kind("plate", r"[A-Z]{3}\d{3}", normalize=chats.tokens)])
    assert enforced(saying(LONG), settings=settings).verdict.grounded is False
    assert checks_here and not started()


def test_a_process_that_was_killed_costs_no_reply_its_check(checks_here, none_started, caplog):
    enforced(saying(LONG))
    started()[0].kill()
    assert [enforced(saying(LONG)).verdict.grounded for _ in range(2)] == [False, False]
    assert len(checks_here) == len(started()) == 1 and "was lost" in caplog.text


@pytest.mark.parametrize("program", ["uwsgi", "python-missing", "python-broken"])
def test_where_none_can_start_it_is_tried_once(program, monkeypatch, tmp_path, none_started):
    for name in ("uwsgi", "python-broken"):
        (tmp_path / name).write_text(f"#!/bin/sh\necho >> {tmp_path}/ran-{name}\n")
        (tmp_path / name).chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(tmp_path / program))
    outcome, telemetry = Outcome(), Telemetry()
    guard = GroundingMiddleware(saying(LONG), on_verdict=outcome.hook, telemetry=telemetry)
    for _ in range(2):
        asyncio.run(chats.request(guard, outcome))
    assert [row.verdict.grounded for row in outcome.rows] == [False, False]
    assert telemetry.faults.counts == {"processes": 1} and not (tmp_path / "ran-uwsgi").exists()


def test_it_does_not_outlive_an_app_that_is_killed():
    app = f"from tests.support.chats import *; enforced(saying({LONG!r})); print(flush=True); input()"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", app], env=environment, **pipes) as host:
        host.stdout.readline()
        [process] = started(host.pid)
        host.kill()

    def has_ended():
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_until(has_ended)


def test_keys_are_masked_all_through_a_long_trace(tmp_path):
    store, secret = TraceStore(tmp_path), "a1b2c3d4" * 4
    history = [{"text": f"{n}, é, sk-{secret}", "n": n} for n in range(20_000)]
    facts = [chats.CLINIC, *({"openai_key": secret} for _ in range(3_000))]
    chats.guarded(saying(GOOD, facts=facts), {"body": dumps({"history": history})}, traces=store)
    store.close()
    [row] = read_traces(tmp_path)
    assert len(row.request.body["history"]) == len(history) and secret not in repr(row)


def test_other_chats_run_while_a_held_stream_goes_out():
    outcome, sent_at_each_turn = Outcome(), set()
    events = chats.sse({"response": GOOD}), *[b": ping\n\n"] * 1000
    guard = GroundingMiddleware(sending(*events, headers=chats.SSE), mode="enforce")

    async def both():
        chat = asyncio.create_task(chats.request(guard, outcome))
        while not chat.done():
            sent_at_each_turn.add(len(outcome.messages))
            await asyncio.sleep(0)

    asyncio.run(both())
    assert outcome.body == b"".join(events) and len(sent_at_each_turn) >= 10
