"""Files with rows of version 2. Later releases must go on reading them, so the samples are never edited."""

import shutil
from pathlib import Path

import orjson
import pytest

from factbound.guard.rows import FIELDS
from factbound.guard.verdict import Finding
from factbound.replay.sources import read_rows
from factbound.scoring.deciding import rescoring
from factbound.scoring.gate import recorded
from factbound.scoring.gate.history import read_history
from factbound.scoring.results import RESULT_KEYS, read_results
from tests.support.gating import cut_to, read_lines, read_summary

SAMPLES = Path(__file__).with_name("version2")
MANUAL = Path(__file__).parents[2] / "docs" / "formats.md"


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("source", ["traces", "transcripts.jsonl", "results.jsonl"])
def test_rows_are_read_with_their_meaning(source):
    first, wrong, doubted = read_rows([source])
    assert first.messages[0] == {"role": "system", "content": "Visits are free."}
    assert (first.calls[0].name, first.calls[0].result["address"]) == ("find_clinic", "4 Elm St")
    assert wrong.verdict.findings == (Finding("address", 17, 26, "40 Elm St", "4 Elm St"),)
    assert wrong.verdict.findings[0].field == "find_clinic.address"
    assert (doubted.verdict.label, doubted.verdict.doubts[0].text) == ("doubt", "9 km")


@pytest.mark.parametrize(
    ("source", "baseline"),
    [("transcripts.jsonl", "recorded"), ("transcripts.jsonl", "results.jsonl"), ("results.jsonl", "traces")],
)
def test_each_file_is_gated_and_serves_as_a_baseline(replay, source, baseline):
    ran = replay(
        "gate", "--input", source, "--baseline", baseline, "--output", "new.jsonl", "--report", "report"
    )
    assert (ran.code, read_summary()["baseline"]["pairs"]) == (0, 3)
    assert [row["groundedness_result"] for row in read_lines("new.jsonl")] == ["pass", "fail", "skipped"]
    assert read_summary().keys() >= read_summary(".").keys()


@pytest.mark.parametrize("name", ["results.jsonl", "judged_results.jsonl"])
def test_results_lose_nothing_on_a_round_trip(name):
    for old, result in zip(read_lines(name), read_results(name), strict=True):
        new = orjson.loads(orjson.dumps(result.to_json()))
        assert cut_to(new, old) == old | {"version": new["version"]}
        assert rescoring.Receipt.of(result.row) is not None
    assert result.in_doubt


def test_the_history_is_read():
    [day] = read_history("audit_history.jsonl").values()
    assert (day.rows, day.passes.least.value) == (3, 0.5)


def test_the_manual_describes_every_stored_field():
    manual = MANUAL.read_text(encoding="utf-8")
    names = (*FIELDS, *RESULT_KEYS, rescoring.KEY, recorded.KEY, *read_summary("."))
    assert [name for name in names if f"`{name}`" not in manual] == []
