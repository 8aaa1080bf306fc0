"""What recording costs a request: CPU per row, and with `--outage` the latency while S3 is down.

python -m tests.benchmarks.store [--outage]
"""

import argparse
import os
import tempfile
from datetime import UTC, datetime
from pathlib import Path
from statistics import median, quantiles
from time import monotonic, perf_counter, process_time

from opentelemetry.sdk.trace import TracerProvider

from factbound.guard import Row, Telemetry, TraceStore, Verdict
from factbound.guard.rows import Request
from factbound.guard.store import read_traces
from tests.support.recording_app import UVICORN, running
from tests.support.services import S3

ROUNDS, CALLS = 15, 2000
PHASE_SECONDS = 20


def cpu(folder):
    question = "My ankle is swollen. Where should I go?"
    row = Row(
        id="a" * 24,
        time=datetime.now(UTC).isoformat(),
        query=question,
        request=Request(path="/chat", body={"message": question}),
        response="Elm Clinic, at 4 Elm St, is 2.3 km away and takes walk-ins. " * 10,
        facts={"name": "Elm Clinic", "address": "4 Elm St", "distance_km": 2.3, "phone": "416-555-0100"},
        verdict=Verdict(True),
    )
    store, telemetry, tracer = TraceStore(folder), Telemetry(), TracerProvider().get_tracer("benchmark")
    variants = {
        "One empty SDK span, not exported": lambda: tracer.start_span("request").end(),
        "Trace row, with the writer's share": lambda: store.add(row),
        "Telemetry, with no SDK set up": lambda: telemetry.record(row.verdict, seconds=0.0001, route="/chat"),
    }
    costs = {name: [] for name in variants}
    for _ in range(ROUNDS):
        for name, call in variants.items():
            started = process_time()
            for _ in range(CALLS):
                call()
            store.flush()
            costs[name].append((process_time() - started) / CALLS)
    store.close()
    assert sum(1 for _ in read_traces(folder).records()) == ROUNDS * CALLS

    reference = median(next(iter(costs.values())))
    for name, samples in costs.items():
        print(f"{name:38}{median(samples) * 1e6:6.1f} µs {median(samples) / reference:6.2f}x")


def outage(folder):
    """Two apps are asked in turn, so that both meet the same load on the machine."""
    (folder / "s3").mkdir()
    s3 = S3(folder / "s3")
    os.environ.update(s3.environment)
    url = f"{s3.bucket}/traces"
    with (
        s3.running(),
        running(UVICORN, folder / "local", "traces") as local,
        running(UVICORN, folder / "remote", url) as remote,
    ):
        sent = compare("S3 up", local, remote)
        s3.stop()
        sent += compare("S3 down", local, remote)
        s3.start()
        remote.process.terminate()
        remote.process.wait()
        print(f"{sum(1 for _ in read_traces(url).records()):,} of {sent:,} rows arrived")


def compare(phase, local, remote):
    seconds, end = {local: [], remote: []}, monotonic() + PHASE_SECONDS
    while monotonic() < end:
        for app, samples in seconds.items():
            started = perf_counter()
            app.ask("Where should I go?")
            samples.append(perf_counter() - started)
    for percentile in (50, 99):
        to_folder, to_s3 = (quantiles(samples, n=100)[percentile - 1] * 1000 for samples in seconds.values())
        print(
            f"{phase:8} p{percentile}: folder {to_folder:.2f} ms, S3 {to_s3:.2f} ms, {to_s3 / to_folder:.2f}x"
        )
    return len(seconds[remote])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outage", action="store_true", help="needs what .ci/services installs")
    benchmark = outage if parser.parse_args().outage else cpu
    with tempfile.TemporaryDirectory() as scratch:
        benchmark(Path(scratch))
