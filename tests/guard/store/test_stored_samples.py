"""An agent's traces and a memo from Redis, as format version 2 first wrote them. Never change the samples."""

from pathlib import Path

from factbound.guard import Row, Settings
from factbound.guard.rows import Call
from factbound.guard.store import read_traces
from factbound.guard.turns import follow

SAMPLES = Path(__file__).parents[2] / "formats" / "agent_traces"


def test_traces_open_with_their_histories_calls_and_doubts():
    rows = list(read_traces(SAMPLES / "traces"))
    assert [row.verdict.label for row in rows] == ["pass", "doubt", "pass", "fail"]
    assert [len(row.messages) for row in rows] == [2, 4, 6, 8]
    assert all(row.messages == row.request.body["messages"] for row in rows)
    failed = Call(
        "book", {"clinic": "Clinique Côté"}, None, "No appointments are free", "builtins.LookupError", True
    )
    assert rows[2].effects == (failed,)


def test_a_segment_is_an_input_on_its_own(replay):
    [segment] = SAMPLES.rglob("*.jsonl")
    ran = replay("gate", "--input", segment, "--judge", "exact")
    assert ran.code == 1 and "416-555-0143" in ran.text


def test_a_memo_from_before_an_upgrade_still_counts():
    turn = follow(Row(id="", response="Call 416-555-0142."), [(SAMPLES / "memo.json").read_bytes()])
    assert turn.checked(Settings()).grounded is True
