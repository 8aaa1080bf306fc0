import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.support.candidates import read_lines


def test_one_command_passes_the_good_agent_blocks_the_other_and_cancels_nothing_twice(tmp_path):
    command = [sys.executable, "-m", "examples.support", "--folder", tmp_path]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr

    with closing(sqlite3.connect(tmp_path / "support.db")) as database:
        assert database.execute("SELECT * FROM cancellations").fetchall() == [
            ("A-1041",),
            ("A-1063",),
            ("A-1086",),
        ]
    assert [row["groundedness_result"] for row in read_lines(tmp_path / "good/results.jsonl")] == [
        "pass"
    ] * 18

    regressed = read_lines(tmp_path / "regressed/results.jsonl")
    failed = [row["response"] for row in regressed if row["groundedness_result"] == "fail"]
    assert sum(response.startswith("The total") for response in failed) == 6
    false_cancellations = [response.split()[1] for response in failed if "has been cancelled" in response]
    assert sorted(false_cancellations) == ["A-1057", "A-1078", "A-1092"]
