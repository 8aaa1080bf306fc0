"""What only a real process can show: forks, kills, exits and a full disk."""

import subprocess
import sys

from factbound.guard.store import read_traces
from tests.support.servers import wait_until

PRELUDE = """
import os, resource, sys, time
from factbound.guard.rows import Row
from factbound.guard.store import TraceStore

store = TraceStore("traces")

def add(numbers):
    for n in numbers:
        store.add(Row(id=str(n), response="x" * 500))

def limit_files_to(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
"""


def start(folder, code):
    return subprocess.Popen([sys.executable, "-c", PRELUDE + code], cwd=folder, stdout=subprocess.PIPE)


def run(folder, code):
    process = start(folder, code)
    out, _ = process.communicate()
    assert process.returncode == 0
    return out.decode().strip()


def stored(folder):
    traces = read_traces(folder / "traces")
    return sorted(int(row.id) for row in traces), traces.torn


def test_a_fork_writes_its_own_rows_once_and_exit_flushes(tmp_path):
    run(
        tmp_path,
        """
add(range(10))
store.flush()
add(range(10, 20))
if os.fork():
    add(range(20, 30))
    os.wait()
else:
    add(range(30, 40))
""",
    )
    assert stored(tmp_path) == (list(range(40)), 0)


def test_after_kill_9_the_earlier_rows_read(tmp_path):
    with start(tmp_path, "for n in range(10**6): add([n]); time.sleep(0.0001)") as process:
        try:
            seen = wait_until(lambda: (tmp_path / "traces").exists() and stored(tmp_path)[0][100:])
        finally:
            process.kill()
    rows, torn = stored(tmp_path)
    assert rows == list(range(len(rows))) and seen[-1] in rows
    assert torn <= 1


def test_a_disk_that_fills_in_mid_row_tears_one_line_and_loses_no_row(tmp_path):
    dropped = run(
        tmp_path,
        """
limit_files_to(10_000)
add(range(15))
store.flush()
limit_files_to(0)
for n in range(15, 30):
    add([n])
    store.flush()
limit_files_to(resource.RLIM_INFINITY)
store.close()
print(store.dropped)
""",
    )
    assert (stored(tmp_path), dropped) == ((list(range(30)), 1), "0")
    assert len(list(tmp_path.rglob("*.jsonl"))) == 2


def test_rows_that_a_full_disk_never_takes_are_counted(tmp_path):
    code = (
        "add(range(5)); store.flush(); limit_files_to(0); add(range(7)); store.close(); print(store.dropped)"
    )
    assert run(tmp_path, code) == "7"
    assert stored(tmp_path) == (list(range(5)), 0)
