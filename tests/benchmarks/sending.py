"""Replay's throughput, the memory that sampling takes, and the command's start-up.

python -m tests.benchmarks.sending [--requests 9600] [--traces 1000000]
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import httpx
import orjson

from tests.support.servers import free_port, listening, wait_until

REPLAY = str(Path(sys.executable).with_name("replay"))
REPLY_SECONDS = 0.1
CONCURRENCY = 32
FACTS = {"name": "Elm Clinic", "address": "4 Elm St", "phone": "416-555-0100", "distance_km": 2.3}
RESPONSE = "I'm sorry to hear that. Elm Clinic is at 4 Elm St, 2.3 km away. You can call 416-555-0100."


async def slow_app(scope, receive, send):
    await receive()
    await asyncio.sleep(REPLY_SECONDS)
    await send(
        {"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"application/json")]}
    )
    await send({"type": "http.response.body", "body": orjson.dumps({"response": RESPONSE, "facts": FACTS})})


@contextmanager
def server():
    port = free_port()
    options = ["--port", str(port), "--lifespan", "off", "--log-level", "warning"]
    with subprocess.Popen(
        [sys.executable, "-m", "uvicorn", f"{__spec__.name}:slow_app", *options]
    ) as process:
        try:
            wait_until(lambda: listening(port))
            yield f"http://127.0.0.1:{port}/chat"
        finally:
            process.terminate()


def replay(*arguments):
    """Run the command. Gives its seconds from start to exit, and its resource usage."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [REPLAY, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"replay {arguments} failed"
    return time.perf_counter() - started, usage


def read_lines(path):
    return map(orjson.loads, path.read_bytes().splitlines())


def answered(path):
    return sum(row["response"] == RESPONSE for row in read_lines(path))


def throughput(folder, url, count):
    with httpx.Client() as client:
        started = time.perf_counter()
        for number in range(50):
            client.post(url, json={"message": f"question {number}"}).raise_for_status()
        sequential = 50 / (time.perf_counter() - started)

    source, output = folder / "questions.jsonl", folder / "transcripts.jsonl"
    source.write_text("".join(f'{{"query": "question {number}"}}\n' for number in range(count)))
    seconds, usage = replay(
        "send", "--input", source, "--target", url, "--output", output, "--concurrency", CONCURRENCY
    )
    assert answered(output) == count
    times = [datetime.fromisoformat(row["time"]) for row in read_lines(output)]
    sending = (max(times) - min(times)).total_seconds() + REPLY_SECONDS
    ideal = CONCURRENCY / REPLY_SECONDS
    print(f"sequential loop: {sequential:.1f} requests/s")
    print(f"replay send, {count:,} requests at concurrency {CONCURRENCY}, ideally {ideal:.0f} a second")
    for span, rate in ("first to last request", count / sending), ("start to exit", count / seconds):
        print(f"  {span}: {rate:.0f} a second, {rate / ideal:.1%} of it, {rate / sequential:.1f} x the loop")
    print(f"  CPU: {(usage.ru_utime + usage.ru_stime) / count * 1000:.2f} ms a request")


def trace(number, day):
    """Each trace is a conversation of its own, which gives the sampler the most to keep track of."""
    query = f"question {number}"
    return {
        "id": f"{number:024x}",
        "origin": "trace",
        "time": f"{day}T10:00:00.000000+00:00",
        "conversation": f"session-{number}",
        "query": query,
        "request": {"method": "POST", "path": "/chat", "body": {"message": query}},
        "response": RESPONSE * 4,
        "facts": FACTS,
        "verdict": {"grounded": number % 20 > 0},
    }


def sampling(folder, url, count):
    for part in range(10):
        day = f"2026-01-{part + 10}"
        (folder / "traces" / day).mkdir(parents=True)
        with (folder / "traces" / day / "segment.jsonl").open("wb") as file:
            file.writelines(orjson.dumps(trace(number, day)) + b"\n" for number in range(part, count, 10))
    output = folder / "sample.jsonl"
    selection = ["--sample", 200, "--stratify", "verdict", "--unique"]
    seconds, usage = replay(
        "send", "--input", folder / "traces", "--target", url, "--output", output, *selection
    )
    assert answered(output) == 200
    print(f"200 of {count:,} traces, sampled and sent: {usage.ru_maxrss / 1024:.0f} MB, {seconds:.0f} s")


def start_up():
    runs = [replay("--help") for _ in range(9)]
    wall = statistics.median(seconds for seconds, _ in runs)
    cpu = statistics.median(usage.ru_utime + usage.ru_stime for _, usage in runs)
    print(f"replay --help, median of 9: {wall:.2f} s, {cpu:.2f} s of CPU")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=9600)
    parser.add_argument("--traces", type=int, default=1_000_000)
    options = parser.parse_args()
    start_up()
    with tempfile.TemporaryDirectory() as folder, server() as url:
        # A child's peak memory starts from its parent's, so this goes first.
        sampling(Path(folder), url, options.traces)
        throughput(Path(folder), url, options.requests)


if __name__ == "__main__":
    main()
