"""Files that version 1 wrote. Later releases must go on reading them, so the samples are never edited."""

import shutil
from pathlib import Path

import orjson
import pytest

from factbound.guard.check import Settings
from factbound.guard.rows import FORMAT_VERSION
from factbound.guard.verdict import Finding
from factbound.replay.sources import read_rows
from factbound.scoring.results import Result
from tests.support.candidates import chat_app, read_lines
from tests.support.gating import cut_to
from tests.support.servers import serve

SAMPLES = Path(__file__).with_name("version1")


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("source", "origin", "personal"),
    [("traces", "trace", True), ("transcripts.jsonl", "replay", True), ("results.jsonl", "replay", False)],
)
def test_rows_are_read_with_their_meaning(source, origin, personal):
    _, wrong, unchecked = read_rows([source])
    assert (wrong.origin, wrong.personal, wrong.extra) == (origin, personal, {})
    assert (wrong.conversation, wrong.ids) == ("session-one", {"message_id": "m2"})
    assert (wrong.request.path, wrong.request.query_string) == ("/chat", "lang=en")
    assert wrong.verdict.findings == (Finding("address", 17, 26, "40 Elm St", "4 Elm St"),)
    assert (unchecked.verdict.grounded, unchecked.verdict.cause) == (None, "no_facts")


def test_traces_replay(replay):
    app = chat_app()
    with serve(app) as url:
        assert replay("send", "--input", "traces", "--target", url, "--output", "new.jsonl").code == 0
    assert {"message": "Where was that again?", "session": "session-one"} in app.asked
    assert read_lines("new.jsonl")[0].keys() >= read_lines("transcripts.jsonl")[0].keys()


def test_transcripts_are_gated_as_before_with_the_old_results_as_the_baseline(replay):
    ran = replay(
        "gate", "--input", "transcripts.jsonl", "--baseline", "results.jsonl", "--output", "new.jsonl"
    )
    assert ran.code == 0, ran.text
    assert "The baseline was scored again" in ran.text
    assert "check_version was not set" in ran.text
    assert [row["groundedness_result"] for row in read_lines("new.jsonl")] == ["pass", "fail", "skipped"]


@pytest.mark.parametrize("name", ["results.jsonl", "judged_results.jsonl"])
def test_results_lose_nothing_on_a_round_trip(name):
    for old in read_lines(name):
        new = orjson.loads(orjson.dumps(Result.from_json(old).to_json()))
        assert cut_to(new, old) == old | {"version": FORMAT_VERSION}


def test_an_audit_keeps_the_old_days_and_says_that_they_do_not_count(replay):
    (old,) = read_lines("audit_history.jsonl")
    (segment,) = Path("traces").rglob("*.jsonl")
    Path("traces/2026-12-26").mkdir()
    Path("traces/2026-12-26/a.jsonl").write_text(segment.read_text().replace(old["day"], "2026-12-26"))
    ran = replay("audit", "--input", "traces", "--day", "2026-12-26")
    kept, new = read_lines("audit_history.jsonl")
    assert (ran.code, kept, new["day"]) == (0, old, "2026-12-26")
    assert "The average counts 2026-12-26. It leaves out 1 earlier day (2026-12-25)" in ran.text


def test_the_settings_are_read():
    settings = Settings.load()
    assert (settings.must_mention, settings.aliases) == (("name",), {"Elm Clinic": ("the Elm",)})
