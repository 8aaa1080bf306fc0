"""A guarded chat app over referral rows, and a load run against it under gunicorn."""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import psutil
from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from factbound.guard import GroundingMiddleware, check, ground
from factbound.guard.store import read_traces
from tests.support.chats import chat_chunk, sse
from tests.support.servers import free_port, listening, wait_until

EVENTS = 150
WORKERS = 2
RECONNECT_EVERY = 50  # Otherwise the worker that starts first keeps every connection.


class Question(BaseModel):
    message: str
    number: int


def read_referrals(file):
    return [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]


def cpu_seconds_of(pid):
    """On Linux, to the nanosecond."""
    return time.clock_gettime(~pid << 3 | 2)


def cpu_seconds():
    """This process's, with that of the guard's check processes."""
    children = [child.pid for child in psutil.Process().children()]
    return sum(map(cpu_seconds_of, children)) + time.process_time()


def question(rows, number):
    return json.dumps({"message": rows[number % len(rows)]["query"], "number": number}).encode()


def as_events(text):
    """An OpenAI stream of exactly EVENTS events, the last two being its ending."""
    cuts = [len(text) * n // (EVENTS - 2) for n in range(EVENTS - 1)]
    chunks = [chat_chunk({"content": text[start:end]}) for start, end in pairwise(cuts)]
    return [sse(event) for event in (*chunks, chat_chunk({}, finish="stop"), b"[DONE]")]


def chat_app(rows, checking=False):
    """/chat answers in JSON and /stream in events. No two requests get the same record."""
    app = FastAPI()
    streams = [as_events(row["response"]) for row in rows]

    def look_up(number):
        row = rows[number % len(rows)]
        facts = row["facts"] | {"lookup": f"L{number}"} if isinstance(row["facts"], dict) else row["facts"]
        return row, facts

    @app.post("/chat")
    async def chat(asked: Question):
        row, facts = look_up(asked.number)
        if checking:
            check(row["response"], facts, row.get("others"), query=asked.message)
        return {"response_text": row["response"], "facility": facts, "nearby": row.get("others")}

    @app.post("/stream")
    async def stream(asked: Question):
        row, facts = look_up(asked.number)
        ground(facts=facts, others=row.get("others"))

        async def events():
            for event in streams[asked.number % len(rows)]:
                yield event

        return StreamingResponse(events(), media_type="text/event-stream")

    return app


def guard(app, path, traces):
    selectors = {"response": "response_text", "facts": "facility", "others": "nearby"}
    reading = selectors if path == "/chat" else {"preset": "openai-chat"}
    return GroundingMiddleware(app, paths=[path], query="message", traces=traces, **reading)


def served_app():
    return guard(chat_app(read_referrals(os.environ["LOAD_ROWS"])), "/chat", os.environ["LOAD_TRACES"])


@contextmanager
def gunicorn(rows_file, traces):
    """The app is built before the fork, and stopped with SIGTERM. Yields the port and the workers."""
    port = free_port()
    command = [sys.executable, "-m", "gunicorn", "tests.support.load:served_app()", "--preload"]
    command += [f"--workers={WORKERS}", "--worker-class=uvicorn.workers.UvicornWorker", "--keep-alive=60"]
    command += [f"--bind=127.0.0.1:{port}", "--log-level=warning", "--no-control-socket"]
    environment = os.environ | {"LOAD_ROWS": str(rows_file), "LOAD_TRACES": str(traces)}
    with subprocess.Popen(command, env=environment, cwd=Path(__file__).parents[2]) as server:
        try:
            master = psutil.Process(server.pid)
            wait_until(lambda: server.poll() is not None or len(master.children()) == WORKERS)
            assert server.poll() is None and listening(port), "gunicorn did not start"
            yield port, master.children()
        finally:
            server.terminate()


def http_request(path, body):
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


@dataclass
class Load:
    requests: int
    failed: int = 0
    seconds: float = 0
    megabytes: list = field(default_factory=list)
    """The workers' resident memory, summed, after each fifth of the requests."""
    missing: int = 0
    repeated: int = 0
    torn: int = 0
    unchecked: int = 0
    writers: int = 0


async def _send_all(port, rows, connections, workers, load):
    """A bare HTTP client, so that most of the machine is left for the server."""
    numbers = iter(range(load.requests))

    async def connection():
        for number in numbers:
            try:
                reader, writer = (
                    streams.pop() if streams else await asyncio.open_connection("127.0.0.1", port)
                )
                writer.write(http_request("/chat", question(rows, number)))
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
                if number % RECONNECT_EVERY:
                    streams.append((reader, writer))
                else:
                    writer.close()
                right = json.loads(body)["response_text"] == rows[number % len(rows)]["response"]
                load.failed += not (head.startswith(b"HTTP/1.1 200") and right)
            except (OSError, EOFError, ValueError, LookupError):
                load.failed += 1
            if (number + 1) % (load.requests // 5) == 0:
                load.megabytes.append(sum(worker.memory_info().rss for worker in workers) / 1e6)

    streams = []
    await asyncio.gather(*(connection() for _ in range(connections)))
    for _, writer in streams:
        writer.close()


def run_load(rows_file, traces, requests, connections):
    load = Load(requests)
    with gunicorn(rows_file, traces) as (port, workers):
        started = time.perf_counter()
        asyncio.run(_send_all(port, read_referrals(rows_file), connections, workers, load))
        load.seconds = time.perf_counter() - started
    stored, numbers = read_traces(traces), Counter()
    for row in stored:
        numbers[row.request.body["number"]] += 1
        load.unchecked += row.verdict.label == "unchecked"
    load.missing = sum(number not in numbers for number in range(requests))
    load.repeated = numbers.total() - len(numbers)
    load.torn = stored.torn
    load.writers = len({segment.name.split("-")[1] for segment in Path(traces).rglob("*.jsonl")})
    return load
