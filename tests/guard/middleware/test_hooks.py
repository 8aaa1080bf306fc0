"""A hook or a fallback that hangs harms neither the chats nor the shutdown."""

import asyncio
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import anyio
import httpx
import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

from factbound.guard import GroundingMiddleware, Telemetry
from factbound.guard.middleware import hooks
from factbound.guard.middleware.enforcement import APOLOGY
from tests.support import chats
from tests.support.chats import BAD, GOOD, Outcome, enforced, guarded, saying
from tests.support.servers import serve


class Counting(Telemetry):
    def __init__(self):
        super().__init__()
        self.drops = Counter()

    def hook_dropped(self, cause):
        self.drops[cause] += 1


async def never(verdict, row):
    await asyncio.Event().wait()


@pytest.fixture(params=["async", "plain"])
def hanging(request):
    release = threading.Event()
    yield never if request.param == "async" else lambda verdict, row: release.wait()
    release.set()


def test_a_plain_hook_runs_off_the_event_loop():
    seen = []
    guarded(saying(BAD), on_verdict=lambda verdict, row: seen.append(threading.current_thread()))
    assert len(seen) == 1 and seen[0] is not threading.current_thread()


def test_a_server_with_few_places_keeps_answering_and_stops(hanging, monkeypatch):
    monkeypatch.setattr(hooks, "BACKLOG", 30)
    monkeypatch.setattr(hooks, "CLOSE_SECONDS", 0.01)
    telemetry, app = Counting(), Starlette(routes=[Mount("/", saying(GOOD))])
    guard = GroundingMiddleware(app, on_verdict=hanging, hook_seconds=600, telemetry=telemetry)
    with serve(guard, limit_concurrency=20) as url, httpx.Client(trust_env=False) as client:
        assert {client.post(f"{url}/chat", json={}).status_code for _ in range(50)} == {200}
    assert telemetry.drops == {"backlog": 20, "shutdown": 30}


def test_a_hook_is_given_up_after_its_time(hanging):
    telemetry = Counting()
    guarded(saying(GOOD), on_verdict=hanging, hook_seconds=0.01, telemetry=telemetry)
    assert (telemetry.drops, telemetry.faults.counts) == ({"timeout": 1}, {"dropped hooks": 1})


def test_stuck_threads_are_few_and_none_of_the_apps():
    release, entered = threading.Event(), []

    def hook(verdict, row):
        entered.append(row)
        release.wait()

    async def requests():
        guard = GroundingMiddleware(saying(GOOD), on_verdict=hook, hook_seconds=0.2)
        for _ in range(2):
            await asyncio.gather(*(chats.request(guard, Outcome()) for _ in range(20)))
        return len(entered), anyio.to_thread.current_default_thread_limiter().borrowed_tokens

    assert asyncio.run(requests()) == (hooks.THREADS, 0)
    release.set()


def test_a_stuck_thread_lets_the_process_exit():
    script = """
import threading
from tests.support.chats import GOOD, guarded, saying
guarded(saying(GOOD), on_verdict=lambda verdict, row: threading.Event().wait())
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3], check=True, timeout=120)


def test_a_fallback_that_hangs_gives_way_to_the_apology(hanging):
    assert APOLOGY.encode() in enforced(saying(BAD), fallback=hanging, hook_seconds=0.05).body
