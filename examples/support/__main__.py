"""Record the support agent, then replay both builds twice: `python -m examples.support`."""

import argparse
import json
import os
import secrets
import shutil
import sys
import uuid
from pathlib import Path

import httpx

from examples.demo import EXPECTED, MEANINGS, free_port, start, wait_for
from examples.support.shop import ORDERS, cancellations


def chat(url: str) -> None:
    """For each order, a customer looks it up, asks a follow-up question and wants it cancelled."""
    for order in ORDERS:
        thread = str(uuid.uuid4())
        for question in (
            f"Where is order {order.order_id}?",
            "What was the total again?",
            "Please cancel it.",
        ):
            run = {"threadId": thread, "runId": str(uuid.uuid4()), "state": {}, "tools": [], "context": []}
            message = {"id": str(uuid.uuid4()), "role": "user", "content": question}
            httpx.post(
                url, json=run | {"messages": [message], "forwardedProps": {}}, timeout=60
            ).raise_for_status()


def record() -> None:
    port = free_port()
    with start("uvicorn", "examples.support.app:good", "--port", port, "--log-level", "warning") as server:
        try:
            wait_for(server, port)
            chat(f"http://127.0.0.1:{port}/chat")
        finally:
            server.terminate()


def replay(build: str, judge: str, folder: Path) -> list[tuple[str, ...]]:
    """Gate one build, and give each row's reply and result."""
    code = start(
        "replay",
        "run",
        *("--input", os.environ["SUPPORT_TRACES"]),
        *("--target", f"examples.support.app:{build}"),
        "--recorded-tools",
        *("--judge", judge),
        *("--output", folder / "results.jsonl"),
        *("--report", folder),
    ).wait()
    if code != EXPECTED[build]:
        sys.exit(f"The demo failed: the {build} build {MEANINGS.get(code, 'could not be judged')}.")
    rows = map(json.loads, (folder / "results.jsonl").read_bytes().splitlines())
    return [(row["id"], row["response"], row["groundedness_result"]) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m examples.support", description=__doc__)
    parser.add_argument("--judge", default="exact")
    parser.add_argument("--folder", type=Path, default=Path("build/support"), help="for traces and reports")
    options = parser.parse_args()
    traces, database = options.folder / "traces", options.folder / "support.db"
    shutil.rmtree(traces, ignore_errors=True)
    database.unlink(missing_ok=True)
    options.folder.mkdir(parents=True, exist_ok=True)
    os.environ.update(SUPPORT_TRACES=str(traces), SUPPORT_DATABASE=str(database))
    os.environ["FACTBOUND_REPLAY_SECRET"] = secrets.token_hex(16)

    print(f"== Serve the agent and record {len(ORDERS)} conversations")
    record()
    cancelled = cancellations()
    print(f"Cancelled for real: {', '.join(cancelled)}")

    for build in EXPECTED:
        print(f"\n== Replay the conversations against the {build} build, twice")
        first, second = (replay(build, options.judge, options.folder / build) for _ in range(2))
        if first != second:
            sys.exit(f"The demo failed: two replays of the {build} build differ.")
    if cancellations() != cancelled:
        sys.exit("The demo failed: a replay cancelled an order again.")

    print("\n== The good build passed and the regressed build was blocked, with equal results both times.")
    print(f"There are still {len(cancelled)} cancellations: no replay made one.")
    print(f"Open {options.folder / 'regressed' / 'report.html'} to see what went wrong.")


if __name__ == "__main__":
    main()
