"""The cost of one check beside an empty FastAPI request, and how it grows with its input.

    python -m tests.benchmarks.check_speed DATA_FOLDER

The check keeps nothing from one call's facts for the next. It does remember what keys mean and how words are
spelled; the spellings are forgotten before each round, so that a row never profits from its own earlier run.
"""

import asyncio
import statistics
import sys
import time
from pathlib import Path

import httpx
from fastapi import FastAPI

from factbound.guard.exact import Settings, check
from factbound.guard.exact.text.words import canonical
from tests.benchmarks.check_accuracy import check_row, labelled_rows

ROUNDS = 15
JUNK = {
    "digits": "1 ",
    "one long number": "7",
    "capitals": "Aa ",
    "wrong amounts": "$7 and ",
    "streets": "1 Elm St ",
    "hours": "open Mon 9-5, ",
    "dots": "a.",
    "table": "| 1 |\n|---|\n",
}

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


def median_check(rows, **options):
    canonical.cache_clear()
    return statistics.median(seconds(check_row, row, **options) for row in rows)


async def compare(rows):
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
            for _ in range(ROUNDS)
        ]
    best = {name: min(times[name] for times in rounds) for name in rounds[0]}
    direct, through_client, *_ = best.values()
    print("| Median of | µs | Times direct | Times client |\n|---|---|---|---|")
    for name, value in best.items():
        print(f"| {name} | {value * 1e6:.0f} | {value / direct:.1f} | {value / through_client:.1f} |")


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
    assert check(response, facts)
    return response, facts


def growth(rows):
    inputs = {"reply and facts together": listing}
    for name, piece in JUNK.items():
        inputs[f"junk: {name}"] = lambda size, piece=piece: (
            piece * (250 * size // len(piece)),
            rows[0]["facts"],
        )
    print("\n| Input | ms at the usual size | 10 times the size | 100 times the size |\n|---|---|---|---|")
    for name, make in inputs.items():
        usual, ten, hundred = (
            min(seconds(check, *made) for _ in range(5)) for made in map(make, (1, 10, 100))
        )
        print(f"| {name} | {usual * 1e3:.2f} | {ten / usual:.0f}x | {hundred / usual:.0f}x |")


if __name__ == "__main__":
    referrals = labelled_rows(Path(sys.argv[1]) / "referrals.jsonl")
    asyncio.run(compare(referrals))
    growth(referrals)
