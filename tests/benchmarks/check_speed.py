"""The cost of a check beside an empty FastAPI request and version 0.1, and how it grows with its input.

    python -m tests.benchmarks.check_speed DATA_FOLDER [--released FOLDER] [--rounds N]

DATA_FOLDER holds referrals.jsonl and agents/*.jsonl. `--released` names a folder in which version 0.1 is
installed (`pip install --no-deps --target FOLDER CHECKOUT`). That version reads no conversations, so it gets
the tool results as facts, the system prompt as context and the user's words as query.

What the check remembers of facts and prompts is forgotten before each round, so that a row never profits from
its own earlier run. What keys mean and how words are spelled is kept, as in a running app.
"""

import argparse
import asyncio
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import httpx
from fastapi import FastAPI

from factbound.guard.exact import Settings, check
from factbound.guard.exact.facts.flattening import decoded
from factbound.guard.exact.facts.prose import recurring_prose
from factbound.guard.exact.facts.stored import readings
from tests.benchmarks.check_accuracy import check_row, labelled_rows

CONVERSATIONS_A_FILE = 30
JUNK = {
    "digits": "1 ",
    "one long number": "7",
    "capitals": "Aa ",
    "wrong amounts": "$7 and ",
    "streets": "1 Elm St ",
    "hours": "open Mon 9-5, ",
    "dots": "a.",
    "table": "| 1 |\n|---|\n",
    "list": "- Fee: $7\n  - Elm\n",
    "denials": "not 5 km, ",
}
RELEASED = """
import json, statistics, sys, time
sys.path.insert(0, sys.argv[1])
from factbound.guard import check
assert check.__code__.co_filename.startswith(sys.argv[1]), f"version 0.1 is not in {sys.argv[1]}"

for line in sys.stdin:
    times = []
    for inputs in json.loads(line):
        start = time.perf_counter()
        check(**inputs)
        times.append(time.perf_counter() - start)
    print(statistics.median(times), flush=True)
"""
"""Both versions have one package name, so the released one is timed in a process of its own."""

app = FastAPI()


@app.get("/")
async def empty():
    return {}


async def call_directly():
    async def receive():
        return {"type": "http.request", "body": b""}

    async def send(message):
        pass

    await app(
        {"type": "http", "method": "GET", "path": "/", "headers": [], "query_string": b""}, receive, send
    )


async def median_request(request):
    times = []
    for _ in range(200):
        start = time.perf_counter()
        await request()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def seconds(call, *arguments, **options):
    start = time.perf_counter()
    call(*arguments, **options)
    return time.perf_counter() - start


def forget_facts():
    readings.cache_clear()
    recurring_prose.cache_clear()


def median_check(rows, **options):
    forget_facts()
    return statistics.median(seconds(check_row, row, **options) for row in rows)


async def beside_a_request(rows, count):
    """The variants take turns, and the best round of each counts, so that a busy machine hits all alike."""
    catalogues = {
        size: Settings(known_names=[f"Name{n} Centre" for n in range(size)]) for size in (10, 10_000)
    }
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://app") as client:
        rounds = [
            {
                "empty request, called directly": await median_request(call_directly),
                "empty request, through an in-process client": await median_request(lambda: client.get("/")),
                "check": median_check(rows),
                **{
                    f"check, {size:,} known names": median_check(rows, settings=s)
                    for size, s in catalogues.items()
                },
            }
            for _ in range(count)
        ]
    best = {name: min(times[name] for times in rounds) for name in rounds[0]}
    direct, through_client, *_ = best.values()
    print("| Median of | µs | Times direct | Times client |\n|---|---|---|---|")
    for name, value in best.items():
        print(f"| {name} | {value * 1e6:.0f} | {value / direct:.1f} | {value / through_client:.1f} |")


def as_released_inputs(row):
    def contents(*roles):
        return [
            message["content"]
            for message in row["messages"]
            if message["role"] in roles and message["content"]
        ]

    return {
        "response": row["response"],
        "facts": [decoded(result) for result in contents("tool")],
        "context": contents("system", "developer"),
        "query": "\n".join(contents("user")),
    }


def beside_the_release(rows, folder, count):
    command = [sys.executable, "-c", RELEASED, str(folder.resolve())]
    inputs = json.dumps([as_released_inputs(row) for row in rows])
    rounds = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as released:
        for _ in range(count):
            print(inputs, file=released.stdin, flush=True)
            rounds.append((float(released.stdout.readline()), median_check(rows)))
    before, now = map(min, zip(*rounds, strict=True))
    print(f"\n| Median of {len(rows)} conversations | µs | Times version 0.1 |\n|---|---|---|")
    print(f"| version 0.1 | {before * 1e6:.0f} | 1.00 |\n| check | {now * 1e6:.0f} | {now / before:.2f} |")


def conversations(folder):
    """Rows spread evenly over each agent's file."""
    files = [labelled_rows(file) for file in sorted(folder.glob("*.jsonl"))]
    return [row for rows in files for row in rows[:: max(len(rows) // CONVERSATIONS_A_FILE, 1)]]


def listing(size):
    """A reply of the usual length for each of `size` records."""
    names = [
        f"{''.join(chr(97 + int(digit)) for digit in str(n + 1000)).title()} Clinic" for n in range(size)
    ]
    facts = [
        {
            "name": name,
            "address": f"{n + 1} Elm Street",
            "distance_km": n + 0.5,
            "phone": f"416-555-{n:04}",
            "hours": "Mon-Fri 09:00-17:00",
        }
        for n, name in enumerate(names)
    ]
    response = "\n".join(
        f"I'm sorry. **{record['name']}** is {record['distance_km']} km away, at {record['address']}. "
        f"It's open on weekdays from 9 am to 5 pm, and you can call {record['phone']} before you set out."
        for record in facts
    )
    return {"response": response, "facts": facts}


def lookups(size):
    """The listing as a conversation, with one tool call for each record."""
    inputs, messages = listing(size), []
    for record in inputs["facts"]:
        function = {"name": "find_clinic", "arguments": json.dumps({"name": record["name"]})}
        messages += [
            {"role": "user", "content": f"How far is {record['name']}?"},
            {"role": "assistant", "tool_calls": [{"id": record["name"], "function": function}]},
            {"role": "tool", "tool_call_id": record["name"], "content": json.dumps(record)},
        ]
    return {"response": inputs["response"], "messages": messages}


def passages(size):
    response = listing(size)["response"]
    return {"response": response, "context": response.splitlines()}


def wrong_listing(size):
    inputs = listing(size)
    return inputs | {"response": inputs["response"].replace(".5 km", ".2 km").replace("555-", "556-")}


def cold_check(inputs):
    forget_facts()
    start = time.perf_counter()
    verdict = check(**inputs)
    assert verdict.label != "unchecked", verdict.reason
    return time.perf_counter() - start


def growth(facts, count):
    makers = {
        "reply and facts together": listing,
        "reply and conversation together": lookups,
        "reply and passages together": passages,
        "wrong reply and facts together": wrong_listing,
    }
    for name, piece in JUNK.items():
        makers[f"junk: {name}"] = lambda size, piece=piece: {
            "response": piece * (250 * size // len(piece)),
            "facts": facts,
        }
    print("\n| Input | ms at the usual size | 10 times the size | 100 times the size |\n|---|---|---|---|")
    for name, make in makers.items():
        usual, ten, hundred = (
            min(cold_check(made) for _ in range(count)) for made in map(make, (1, 10, 100))
        )
        print(f"| {name} | {usual * 1e3:.2f} | {ten / usual:.0f}x | {hundred / usual:.0f}x |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--released", type=Path)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    referrals = labelled_rows(options.data / "referrals.jsonl")
    asyncio.run(beside_a_request(referrals, options.rounds))
    if options.released:
        beside_the_release(conversations(options.data / "agents"), options.released, options.rounds)
    growth(referrals[0]["facts"], min(options.rounds, 5))
