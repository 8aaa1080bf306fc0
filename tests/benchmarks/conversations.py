"""What memory and `@tool` cost over a conversation. A part of the middleware benchmark."""

import gc
import statistics
from collections import Counter

import psutil
from fastapi import FastAPI

from factbound.guard import GroundingMiddleware, TraceStore, ground, tool
from tests.support.chats import Outcome, dumps, request
from tests.support.load import cpu_seconds

TURNS = 20
ROUNDS = 15
CONVERSATIONS = 10


def find_order(number: int):
    return {
        "order_id": f"PO-{number}",
        "status": "shipped",
        "total": 20 + number % 70,
        "carrier": "Purolator",
    }


def agent_app(marked):
    """Even turns look an order up, and odd ones follow up on it. No two turns get the same order."""
    app, look_up = FastAPI(), tool(find_order) if marked else find_order

    @app.post("/chat")
    async def chat(body: dict):
        number = body["chat"] * 1000 + body["turn"] // 2
        if body["turn"] % 2:
            return {"response": f"The total of order PO-{number} is ${20 + number % 70}."}
        order = look_up(number)
        if not marked:
            ground(facts=order)
        return {"response": f"Order PO-{number} has shipped with Purolator."}

    return app


async def converse(app, chat, turns, history=False):
    said = []
    for turn in range(turns):
        body = {"chat": chat, "turn": turn, "message": f"And my order number {turn // 2}, please?"}
        said.append({"role": "user", "content": body["message"]})
        outcome = Outcome()
        asked = dumps(body | {"messages": said} if history else body)
        await request(app, outcome, asked, root_path="", scheme="http")
        assert outcome.status == 200
        said.append({"role": "assistant", "content": outcome.body.decode()})


async def report_conversation_cost():
    variants = {
        "bare FastAPI": agent_app(False),
        "ground(), no memory": GroundingMiddleware(agent_app(False)),
        "@tool, no memory": GroundingMiddleware(agent_app(True)),
        "ground() and memory": GroundingMiddleware(agent_app(False), conversation="chat"),
        "@tool and memory": GroundingMiddleware(agent_app(True), conversation="chat"),
    }
    times = {name: [] for name in variants}
    for round_ in range(ROUNDS):
        for offset, (name, app) in enumerate(variants.items()):
            started = cpu_seconds()
            for number in range(CONVERSATIONS):
                await converse(app, (round_ * len(variants) + offset) * CONVERSATIONS + number, TURNS)
            times[name].append((cpu_seconds() - started) / CONVERSATIONS / TURNS * 1e6)
    print(f"\nA conversation of {TURNS} turns: CPU per turn in µs, median of {ROUNDS} rounds")
    bare = statistics.median(times["bare FastAPI"])
    for name, rounds in times.items():
        print(f"  {name:25} {statistics.median(rounds):7.0f}  {statistics.median(rounds) / bare:5.1f} times")
    for name, options in {"without memory": {}, "with memory": {"conversation": "chat"}}.items():
        labels = Counter()

        async def count(verdict, row, labels=labels):
            labels[verdict.label] += 1

        await converse(GroundingMiddleware(agent_app(True), on_verdict=count, **options), 0, TURNS)
        print(f"  verdicts {name}: {dict(labels)}")


async def report_trace_growth(folder):
    print("\nTraces of a conversation whose client sends the whole history with each turn")
    for turns in (TURNS, 10 * TURNS):
        store = TraceStore(folder / str(turns))
        guard = GroundingMiddleware(agent_app(True), conversation="chat", messages="messages", traces=store)
        await converse(guard, 0, turns, history=True)
        store.close()
        size = sum(file.stat().st_size for file in (folder / str(turns)).rglob("*.jsonl"))
        print(f"  {turns} turns: {size / turns:,.0f} bytes a turn")


async def report_memory(conversations):
    guard, sizes = GroundingMiddleware(agent_app(True), conversation="chat"), []
    for chat in range(1, conversations + 1):
        await converse(guard, chat, 2)
        if chat % (conversations // 5) == 0:
            gc.collect()
            sizes.append(f"{psutil.Process().memory_info().rss / 1e6:.1f}")
    print(f"\nMemory after each fifth of {conversations:,} conversations of two turns, MB:", ", ".join(sizes))
