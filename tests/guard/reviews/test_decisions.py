import json
import pickle

import pytest

from factbound.guard.errors import ConfigError
from factbound.guard.reviews import REVIEWS_FILE, Decision, Reviews
from factbound.guard.reviews.decisions import MAX_BYTES, decision_lines

DESK = Decision(
    decision="fine", statement="Our help desk is on 416-555-0177", kind="phone", value="416-555-0177"
)
POOL = Decision(
    decision="wrong", statement="It has a pool.", kind="claim", record="Café Elm", note="Never had."
)
LINE = DESK.to_json()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_file_reads_well_and_has_one_order():
    assert decision_lines([DESK, POOL]) == decision_lines([POOL, DESK])
    assert decision_lines([DESK, POOL]).decode().splitlines() == [
        '{"version": 1, "decision": "wrong", "statement": "It has a pool.", "kind": "claim", '
        '"record": "Café Elm", "note": "Never had."}',
        '{"version": 1, "decision": "fine", "statement": "Our help desk is on 416-555-0177", '
        '"kind": "phone", "value": "416-555-0177"}',
    ]


def test_it_is_found_by_name_then_by_the_configuration_then_in_the_working_folder(tmp_path):
    assert not Reviews.load()
    (tmp_path / REVIEWS_FILE).write_bytes(decision_lines([DESK]))
    (tmp_path / "team.jsonl").write_bytes(decision_lines([POOL]))
    assert Reviews.load().decisions == (DESK,)
    (tmp_path / "factbound.toml").write_text('reviews = "team.jsonl"')
    assert Reviews.load().decisions == (POOL,)
    assert Reviews.load(REVIEWS_FILE).decisions == (DESK,)
    with pytest.raises(ConfigError, match=r"gone\.jsonl cannot be read"):
        Reviews.load("gone.jsonl")


def test_it_opens_as_windows_saves_it(tmp_path):
    (tmp_path / REVIEWS_FILE).write_bytes(
        b"\xef\xbb\xbf" + decision_lines([DESK, POOL]).replace(b"\n", b"\r\n\r\n")
    )
    assert Reviews.load().decisions == (POOL, DESK)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<<<<<<< HEAD", "a merge is unfinished"),
        ('{"decision": "fine"', "not a whole line of JSON"),
        ({"id": "r1", "response": "Hi"}, "not a decision"),
        (LINE | {"version": 2}, "Upgrade factbound"),
        (LINE | {"recrod": "Elm"}, "'recrod' is not a field"),
        (LINE | {"record": ""}, "record must be text"),
        (LINE | {"value": "416-555-0100"}, "does not hold its value"),
        ({"decision": "fine", "kind": "phone"}, "has no statement"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    text = line if isinstance(line, str) else json.dumps(line)
    (tmp_path / REVIEWS_FILE).write_text(f"{json.dumps(LINE)}\n{text}\n")
    with pytest.raises(ConfigError, match=f"line 2.*{message}"):
        Reviews.load()


def test_a_huge_file_is_refused(tmp_path):
    with (tmp_path / REVIEWS_FILE).open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ConfigError, match="is over"):
        Reviews.load()


def test_the_digest_follows_the_decisions_and_not_their_notes():
    digest = Reviews([DESK, POOL]).digest
    assert Reviews([POOL, Decision.from_json(LINE | {"note": "Ours."})]).digest == digest
    assert Reviews([POOL, Decision.from_json(LINE | {"decision": "wrong"})]).digest != digest
    assert pickle.loads(pickle.dumps(Reviews([DESK, POOL]))).digest == digest
    assert Reviews().digest is None
