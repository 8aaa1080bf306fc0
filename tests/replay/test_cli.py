"""What every command shares: exit codes, and options from flags, the environment and the file."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

FACTS = {"name": "Elm Clinic", "address": "4 Elm St"}
GATE = ("gate", "--input", "rows.jsonl", "--judge", "exact")


@pytest.fixture(autouse=True)
def nine_good_rows_of_ten(tmp_path):
    replies = ["Elm Clinic is at 4 Elm St."] * 9 + ["Elm Clinic is at 9 Elm St. 🙂"]
    rows = [{"query": "Where?", "response": reply, "facts": FACTS} for reply in replies]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def configure(text):
    Path("factbound.toml").write_text(text)


def test_a_flag_beats_the_environment_which_beats_the_file(replay, monkeypatch):
    assert replay(*GATE).code == 1
    configure("threshold = 0.9")
    assert replay(*GATE).code == 0
    monkeypatch.setenv("MIN_PASS_RATE", "0.99")
    assert replay(*GATE).code == 1
    assert replay(*GATE, "--threshold", "0.8").code == 0


def test_a_commands_table_beats_the_top_of_the_file(replay):
    configure('threshold = 0.99\njudge = "exact"\n[gate]\ninput = "rows.jsonl"\nthreshold = 0.9')
    assert replay("gate").code == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("treshold = 0.5", "Did you mean 'threshold'?"),
        ("[gate]\ntarget = 'app:app'", "[gate]: there is no option 'target'"),
        ("threshold = false", "takes a value"),
        ("threshold = ", "not valid TOML"),
        ("threshold = 'high'", "threshold"),
    ],
)
def test_a_bad_file_is_named_and_exits_2(replay, text, message):
    configure(text)
    ran = replay(*GATE)
    assert ran.code == 2
    assert message in ran.text


def test_a_file_saved_by_notepad_reads_the_same(replay):
    Path("factbound.toml").write_bytes(b"\xef\xbb\xbfthreshold = 0.9\r\n")
    assert replay(*GATE).code == 0


def test_a_named_file_must_exist(replay):
    ran = replay(*GATE, "--config", "absent.toml")
    assert ran.code == 2
    assert "absent.toml" in ran.text


def test_a_target_that_exits_0_as_it_loads_is_no_pass(replay):
    Path("quitter.py").write_text("import sys\nsys.exit(0)\n")
    assert replay("run", "--input", "rows.jsonl", "--target", "quitter:app", "--judge", "exact").code == 2


def gate_in_a_process(folder, **options):
    command = [Path(sys.executable).with_name("replay"), *GATE, "--threshold", "0.9"]
    return subprocess.run(command, cwd=folder, **options).returncode


def test_a_closed_pipe_is_neither_a_pass_nor_a_block(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        assert gate_in_a_process(tmp_path, stdout=closed) not in (0, 1)


def test_a_reply_that_the_output_cannot_encode_does_not_change_the_decision(tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert gate_in_a_process(tmp_path, env=environment, capture_output=True) == 0


@pytest.mark.parametrize("text", ["dry_run = true", "[gate]\nverdict = 'pass'", "threshold = 0.0"])
def test_a_setting_that_would_pass_every_build_must_be_a_flag(replay, text):
    configure(text)
    ran = replay(*GATE)
    assert (ran.code, "on the command line" in ran.text) == (2, True)


def test_a_file_may_leave_the_decision_to_a_baseline(replay):
    replay(*GATE, "--output", "before.jsonl")
    configure("threshold = 0")
    assert replay(*GATE, "--baseline", "before.jsonl").code == 0
