"""What the middleware costs: per request, over a conversation, to other chats, and under load.

python -m tests.benchmarks.middleware DATA_FOLDER    (the folder holds referrals.jsonl)
"""

import argparse
import asyncio
import itertools
import random
import socket
import statistics
import tempfile
import time
from pathlib import Path

from opentelemetry.instrumentation.asgi import OpenTelemetryMiddleware
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter, SpanExportResult
from starlette.responses import StreamingResponse

from factbound.guard import GroundingMiddleware, TraceStore
from factbound.guard.store import read_traces
from tests.benchmarks.conversations import report_conversation_cost, report_memory, report_trace_growth
from tests.benchmarks.stalls import report_stalls
from tests.support.load import (
    EVENTS,
    WORKERS,
    as_events,
    chat_app,
    cpu_seconds,
    guard,
    http_request,
    question,
    read_referrals,
    run_load,
)
from tests.support.servers import serve

PARTS = ("json", "stream", "conversation", "memory", "stalls", "load")
ROUNDS = 15
CONNECTIONS = 64
STOCK = "stock OpenTelemetry, spans and metrics"
STOCK_SPANS = "stock OpenTelemetry, spans only"


class Discard(SpanExporter):
    """Costs nothing, where a real exporter would add to the instrumentation's time."""

    def export(self, spans):
        return SpanExportResult.SUCCESS


async def call(app, path, body):
    messages = [{"type": "http.request", "body": body}]

    async def receive():
        return messages.pop() if messages else await asyncio.Future()

    async def send(message):
        assert message.get("status", 200) == 200

    scope = {"type": "http", "asgi": {"version": "3.0", "spec_version": "2.4"}, "http_version": "1.1"}
    scope |= {"method": "POST", "scheme": "http", "path": path, "query_string": b"", "root_path": ""}
    scope |= {"server": ("127.0.0.1", 80), "client": ("127.0.0.1", 1)}
    scope["headers"] = [(b"host", b"127.0.0.1"), (b"content-type", b"application/json")]
    await app(scope, receive, send)


async def cpu_per_request(rows, path, count, folder):
    """Each round's process CPU time per request, background threads and their flush included."""
    app, store, tracer = chat_app(rows), TraceStore(folder), TracerProvider()
    tracer.add_span_processor(BatchSpanProcessor(Discard(), max_queue_size=100_000))
    meter = MeterProvider([InMemoryMetricReader()])
    variants = {
        "bare FastAPI": (app, lambda: None),
        "factbound": (guard(app, path, store), store.flush),
        STOCK: (
            OpenTelemetryMiddleware(app, tracer_provider=tracer, meter_provider=meter),
            tracer.force_flush,
        ),
        STOCK_SPANS: (OpenTelemetryMiddleware(app, tracer_provider=tracer), tracer.force_flush),
    }
    if path == "/chat":
        # With no facts selected the check returns at once, which leaves the middleware's own share.
        idle = TraceStore(folder.with_name("idle"))
        unchecked = GroundingMiddleware(app, query="message", response="response_text", traces=idle)
        variants["factbound, with no facts to check"] = (unchecked, idle.close)
        variants["only a call of check() in the handler"] = (chat_app(rows, checking=True), lambda: None)
    times = {name: [] for name in variants}
    numbers, order = itertools.count(), random.Random(0)
    for _ in range(1 + ROUNDS):
        bodies = [question(rows, next(numbers)) for _ in range(count)]
        for name in order.sample(list(variants), len(variants)):
            variant, flush = variants[name]
            started = cpu_seconds()
            for body in bodies:
                await call(variant, path, body)
            flush()
            times[name].append((cpu_seconds() - started) / count * 1e6)
    store.close()
    checked = sum(row.verdict.label != "unchecked" for row in read_traces(folder))
    assert checked == (1 + ROUNDS) * count, "the guard did not check and record every reply"
    return {name: rounds[1:] for name, rounds in times.items()}


def report_cpu(title, times):
    print(f"\n{title}: CPU per request in µs, median of {ROUNDS} rounds")
    added = {
        name: statistics.median(own - bare for own, bare in zip(rounds, times["bare FastAPI"], strict=True))
        for name, rounds in times.items()
    }
    for name, rounds in times.items():
        print(f"  {name:40} {statistics.median(rounds):7.0f}  adds {added[name]:6.0f}")
    for name in (STOCK, STOCK_SPANS):
        print(f"  factbound adds {added['factbound'] / added[name]:.2f} times as much as {name}")


def report_first_byte(rows, folder, count=200):
    first, *rest = as_events(rows[0]["response"])

    async def events():
        yield first
        await asyncio.sleep(0.005)
        yield b"".join(rest)

    async def app(scope, receive, send):
        await StreamingResponse(events(), media_type="text/event-stream")(scope, receive, send)

    store, times = TraceStore(folder), {"/bare": [], "/stream": []}
    guarded = guard(app, "/stream", store)

    async def either(scope, receive, send):
        await (app if scope["path"] == "/bare" else guarded)(scope, receive, send)

    with (
        serve(either, lifespan="off") as url,
        socket.create_connection(("127.0.0.1", int(url.split(":")[2]))) as line,
    ):
        for path in list(times) * count:
            started, received = time.perf_counter(), b""
            line.sendall(http_request(path, question(rows, 0)))
            while b"data: " not in received:
                received += line.recv(65536)
            times[path].append((time.perf_counter() - started) * 1e6)
            while not received.endswith(b"\r\n0\r\n\r\n"):
                received += line.recv(65536)
            time.sleep(0.005)  # Let the last check finish: this is the latency of an idle server.
    store.close()
    bare, observed = map(statistics.median, times.values())
    print(f"\nFirst event from uvicorn, median of {count} streams")
    print(f"  bare {bare:.0f} µs, observed {observed:.0f} µs: {observed / bare:.2f} times")


def report_load(load):
    print(
        f"\n{load.requests:,} requests, {CONNECTIONS} connections, gunicorn --preload with {WORKERS} workers"
    )
    print(f"  {load.requests / load.seconds:,.0f} a second; {load.failed} failed")
    print(f"  traces from {load.writers} workers: {load.missing} missing, {load.repeated} repeated, ", end="")
    print(f"{load.torn} torn, {load.unchecked} unchecked")
    print("  workers' memory after each fifth, MB:", ", ".join(f"{size:.1f}" for size in load.megabytes))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--requests", type=int, default=50_000, help="for the load run; 0 leaves it out")
    parser.add_argument("--conversations", type=int, default=50_000)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    file = arguments.data.resolve() / "referrals.jsonl"
    rows = read_referrals(file)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if "json" in arguments.only:
            report_cpu("JSON", asyncio.run(cpu_per_request(rows, "/chat", len(rows), folder / "json")))
        if "stream" in arguments.only:
            times = asyncio.run(cpu_per_request(rows, "/stream", 20, folder / "sse"))
            report_cpu(f"Stream of {EVENTS} events", times)
            report_first_byte(rows, folder / "first")
        if "conversation" in arguments.only:
            asyncio.run(report_conversation_cost())
            asyncio.run(report_trace_growth(folder / "growth"))
        if "memory" in arguments.only:
            asyncio.run(report_memory(arguments.conversations))
        if "stalls" in arguments.only:
            report_stalls(folder / "stalls")
        if "load" in arguments.only and arguments.requests:
            report_load(run_load(file, folder / "load", arguments.requests, CONNECTIONS))


if __name__ == "__main__":
    main()
