"""Files that version 1 wrote. Later releases must go on reading them, so the samples are never edited."""

import shutil
from pathlib import Path

import orjson
import pytest

from factbound.guard.check import Settings
from factbound.guard.rows import FIELDS
from factbound.guard.verdict import Finding
from factbound.replay.sources import read_rows
from factbound.scoring.results import RESULT_KEYS, Result
from tests.support.candidates import chat_app, read_lines
from tests.support.servers import serve

SAMPLES = Path(__file__).with_name("version1")
MANUAL = Path(__file__).parents[2] / "docs" / "formats.md"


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
    assert [row["groundedness_result"] for row in read_lines("new.jsonl")] == ["pass", "fail", "skipped"]


@pytest.mark.parametrize("name", ["results.jsonl", "judged_results.jsonl"])
def test_results_lose_nothing_on_a_round_trip(name):
    for old in read_lines(name):
        assert orjson.loads(orjson.dumps(Result.from_json(old).to_json())).items() >= old.items()


def test_an_audit_continues_the_history(replay):
    (old,) = read_lines("audit_history.jsonl")
    (segment,) = Path("traces").rglob("*.jsonl")
    Path("traces/2026-12-26").mkdir()
    Path("traces/2026-12-26/a.jsonl").write_text(segment.read_text().replace(old["day"], "2026-12-26"))
    assert replay("audit", "--input", "traces", "--day", "2026-12-26").code == 0
    assert read_lines("audit_history.jsonl") == [old, old | {"day": "2026-12-26"}]


def test_the_settings_are_read():
    settings = Settings.load()
    assert (settings.must_mention, settings.aliases) == (("name",), {"Elm Clinic": ("the Elm",)})


def test_the_manual_describes_every_stored_field():
    manual = MANUAL.read_text(encoding="utf-8")
    assert [name for name in (*FIELDS, *RESULT_KEYS) if f"`{name}`" not in manual] == []
