"""Memory and time of `replay gate --judge exact` with every report, at a tenth of the rows and at all.

python -m tests.benchmarks.gate DATA_FOLDER [--rows 100000] [--baseline]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

COMMAND = [sys.executable, "-c", "from factbound.replay.cli import main; main()", "gate", "--judge", "exact"]
KILOBYTES = 1 if sys.platform == "darwin" else 1024


def write_rows(source, target, count):
    rows = [json.loads(line) for line in source.read_bytes().splitlines()]
    with target.open("w") as file:
        for number, row in enumerate(islice(cycle(rows), count)):
            print(json.dumps(row | {"id": f"row-{number}"}), file=file)


def measure(folder, count, *flags):
    """CPU seconds and peak megabytes of one run, in a process of its own."""
    arguments = ["--input", "rows.jsonl", "--report", "report", *flags]
    process = subprocess.Popen([*COMMAND, *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    summary = json.loads((folder / "report/summary.json").read_bytes())
    assert summary["counts"]["rows"] == count
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss * KILOBYTES / 1e6
    page = (folder / "report/report.html").stat().st_size / 1e6
    print(
        f"{count:>9,} rows, {summary['counts']['failed']:>7,} failed: {seconds:6.1f} s of CPU, "
        f"{megabytes:4.0f} MB at the peak, a page of {page:.0f} MB ({' '.join(flags)})"
    )
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sgd.jsonl, whose rows are repeated")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument(
        "--baseline", action="store_true", help="also gate the rows against their own results"
    )
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder, sizes, seconds = Path(name), (1, options.rows // 10, options.rows), []
        for count in sizes:
            write_rows(options.data / "sgd.jsonl", folder / "rows.jsonl", count)
            seconds.append(measure(folder, count, "--output", "results.jsonl"))
        small, large = ((seconds[n] - seconds[0]) / sizes[n] for n in (1, 2))
        print(f"Start-up aside, a row of the large run takes {large / small:.2f} times one of the small run.")
        if options.baseline:
            measure(folder, options.rows, "--baseline", "results.jsonl")


if __name__ == "__main__":
    main()
