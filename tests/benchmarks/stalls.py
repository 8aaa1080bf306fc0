"""How long one heavy exchange delays other chats. A part of the middleware benchmark."""

import asyncio
import gc
import json
import socket
import statistics
import subprocess
import sys
import threading
import time
from functools import cache

import psutil
from pydantic import BaseModel

from factbound.guard import GroundingMiddleware, ground, tool
from factbound.guard.fairness import LONG
from factbound.guard.middleware.scheduling import MOST_CHECKED_ON_THE_LOOP, REPLY_WEIGHT, weight_of
from tests.support.chats import CLINIC, GOOD, dumps, sse
from tests.support.load import cpu_seconds_of, http_request
from tests.support.servers import free_port, listening, wait_until

RUNS = 5
PROSE = (
    "Patients may bring one visitor, and should arrive 15 minutes early. "
    "The clinic on Elm Street keeps a few places free for urgent cases. "
)
SLICE = 64 * 1024


class Order(BaseModel):
    order_id: str
    total: float
    placed: str
    status: str


def numbers(length):
    return " ".join(f"{n % 977} km, ${n % 89}," for n in range(length))[:length]


@cache
def inputs():
    """Name: what differs from an ordinary chat. Each is near a limit of the check or of `max_bytes`."""
    orders = [
        {"order_id": f"PO-{n}", "total": n / 4, "placed": f"2026-03-{n % 28 + 1:02}", "status": "shipped"}
        for n in range(3900)
    ]
    turns = [{"role": "user", "content": f"Is order PO-{n} on its way to me yet?"} for n in range(100_000)]
    room = (MOST_CHECKED_ON_THE_LOOP - 300) // REPLY_WEIGHT
    on_the_loop = max(length for length in range(room) if weight_of(numbers(length).encode()) <= room)
    return {
        "nothing unusual": {},
        "ground() with 3,900 records": {"facts": orders},
        "the same as Pydantic models": {"facts": [Order(**order) for order in orders]},
        "a @tool that returns them": {"result": orders},
        "490,000 characters of prose as context": {"context": [f"{n}. {PROSE * 35}" for n in range(100)]},
        "the same of nothing but numbers": {"context": [numbers(4900)] * 100},
        "a reply of 50,000 characters of numbers": {"reply": dumps({"response": numbers(50_000)})},
        "the longest such reply begun on the loop": {"reply": dumps({"response": numbers(on_the_loop)})},
        "a stream of 40,000 events": {
            "reply": sse(*[{"response": "a "}] * 40_000),
            "type": "text/event-stream",
        },
        "the same, sent one event at a time": {
            "events": [sse({"response": "a " if n % 2 else ""}) for n in range(40_000)],
            "type": "text/event-stream",
        },
        "the longest such stream read in a thread": {
            "reply": sse(*[{"response": "a"}] * (LONG // 26)),
            "type": "text/event-stream",
        },
        "a request of 1 MB": {"request": dumps({"message": "Where?", "history": turns[:14_000]})},
        "a request of 7 MB": {"request": dumps({"message": "Where?", "history": turns})},
        "a JSON reply of 7 MB": {"reply": dumps({"response": GOOD, "debug": turns})},
    }


def served_app():
    """It does next to nothing itself, so that every delay is the guard's."""
    cases, usual = list(inputs().values()), dumps({"response": GOOD})
    look_up = tool(lambda number: cases[number]["result"], name="look_up")

    async def app(scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        number = int(scope["path"][1:])
        case = cases[number]
        ground(facts=case.get("facts", CLINIC), context=case.get("context"))
        if "result" in case:
            look_up(number)
        body = case.get("reply", usual)
        headers = [(b"content-type", case.get("type", "application/json").encode())]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        for event in case.get("events", ()):
            await send({"type": "http.response.body", "body": event, "more_body": True})
            await asyncio.sleep(0)
        await send({"type": "http.response.body", "body": b"" if "events" in case else body})

    gc.freeze()  # Otherwise each full collection would walk all the inputs.
    return GroundingMiddleware(
        app, paths=["/{number}"], mode="enforce", fallback="Sorry.", traces=sys.argv[-1]
    )


def written(number, case):
    request = http_request(f"/{number}", case.get("request", b'{"message": "Where?"}'))
    return request.replace(b"Host:", b"Connection: close\r\nHost:", 1)


def ask(port, request):
    started = time.perf_counter()
    with socket.create_connection(("127.0.0.1", port)) as line:
        line.sendall(request)
        assert line.recv(SLICE).startswith(b"HTTP/1.1 200")
        while line.recv(SLICE):
            pass
    return (time.perf_counter() - started) * 1000


def timed_chat(port, server):
    """How long an ordinary chat took, and how much CPU time the server spent meanwhile, in ms.

    The second leaves out the time for which other programs had the machine.
    """
    started = cpu_seconds_of(server.pid)
    return ask(port, written(0, {})), (cpu_seconds_of(server.pid) - started) * 1000


def slowest_beside(port, server, number, case):
    """The slowest ordinary chat from the heavy request's start until its trace is written."""
    heavy = threading.Thread(target=ask, args=(port, written(number, case)))
    heavy.start()
    times, until = [], None
    while until is None or time.perf_counter() < until:
        times.append(timed_chat(port, server))
        time.sleep(0.002)
        if until is None and not heavy.is_alive():
            until = time.perf_counter() + 0.3
    return [max(column) for column in zip(*times, strict=True)]


def medians(pairs):
    return [statistics.median(column) for column in zip(*pairs, strict=True)]


def report_stalls(folder):
    port = free_port()
    run = f"import uvicorn; uvicorn.run('{__name__}:served_app', factory=True, port={port}, **OPTIONS)"
    options = json.dumps({"log_level": "error", "lifespan": "off", "host": "127.0.0.1"})
    with subprocess.Popen([sys.executable, "-c", run.replace("OPTIONS", options), str(folder)]) as server:
        try:
            wait_until(lambda: listening(port))
            wall, cpu = medians(timed_chat(port, server) for _ in range(100))
            print(f"\nThe longest delay to another chat ({wall:.1f} ms alone), median of {RUNS} runs, in ms")
            print(f"  {'':45} elapsed  server's CPU")
            for number, (name, case) in enumerate(inputs().items()):
                slowest = medians(slowest_beside(port, server, number, case) for _ in range(RUNS))
                print(f"  {name:45} {slowest[0] - wall:7.1f} {slowest[1] - cpu:7.1f}")
            sizes = [child.memory_info().rss / 1e6 for child in psutil.Process(server.pid).children()]
            print("  the check processes afterwards, MB:", ", ".join(f"{size:.0f}" for size in sizes))
        finally:
            server.terminate()
