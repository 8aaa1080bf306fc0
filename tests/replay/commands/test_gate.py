import json
from pathlib import Path

import pytest

from factbound.guard import turns
from factbound.guard.errors import InputError
from factbound.guard.rows import Row
from factbound.replay.commands import progress
from factbound.replay.commands.gate import GateOptions, gate_rows
from factbound.scoring.running import Scorer
from tests.support.gating import BAD, GOOD, read_lines, read_summary, transcripts, write_lines
from tests.support.judge_server import JudgeServer, failure

REPORT = {"summary.json", "summary.md", "junit.xml", "failed_rows.jsonl", "report.html"}


@pytest.fixture
def gate(replay):
    def run(rows, *flags):
        return replay("gate", "--input", write_lines("rows.jsonl", rows), "--judge", "exact", *flags)

    return run


class TestWithAzure:
    COMMAND = (
        *("gate", "--input", "eval/release_candidate.jsonl", "--output", "eval/eval_results.jsonl"),
        *("--threshold", "0.95", "--min-score", "4.0"),
    )

    @pytest.fixture
    def rows(self, replay):
        texts = [f"Room {number} has a standing desk." for number in range(10)]
        rows = [{"query": "What is in the room?", "context": text, "response": text} for text in texts]
        write_lines("eval/release_candidate.jsonl", rows)
        return rows

    @pytest.fixture
    def server(self, monkeypatch):
        with JudgeServer() as server:
            for name, value in server.variables.items():
                monkeypatch.setenv(name, value)
            yield server

    def test_ten_good_rows_pass(self, replay, rows, server):
        ran = replay(*self.COMMAND)
        assert ran.code == 0
        assert "Initialised GroundednessEvaluator" in ran.out
        assert "input and" in ran.out
        assert "No judge ran" not in ran.out

    def test_an_unrelated_sentence_blocks_with_a_reason(self, replay, rows, server):
        rows[3]["response"] = "The Eiffel Tower is made of iron."
        write_lines("eval/release_candidate.jsonl", rows)
        ran = replay(*self.COMMAND)
        results = read_lines("eval/eval_results.jsonl")
        assert ran.code == 1
        assert [n for n, row in enumerate(results) if row["groundedness_result"] == "fail"] == [3]
        assert results[3]["groundedness_reason"] in ran.text

    def test_no_endpoint_and_no_mock_is_exit_2(self, replay, rows):
        assert replay(*self.COMMAND).code == 2
        assert replay(*self.COMMAND, "--mock").code == 0

    def test_throttling_is_a_signal_and_a_warning(self, replay, rows, server):
        server.script(failure(429, retry_after=0), times=1)
        ran = replay(*self.COMMAND, "--report", "report")
        assert read_summary()["JudgeModelThrottlingRate"] == pytest.approx(1 / len(server.calls))
        assert "were throttled" in ran.text

    def test_rows_left_unjudged_leave_it_undecided(self, replay, rows, server):
        server.script(failure(400, "content_filter"))
        ran = replay(*self.COMMAND, "--report", "report")
        assert (ran.code, read_summary()["decision"]) == (2, "undecided")
        assert "ERROR 10 rows" in ran.text

    def test_a_dry_run_calls_nothing_and_touches_nothing(self, replay, rows, server):
        old = write_lines("report/summary.json", [{}])
        ran = replay(*self.COMMAND, "--report", "report", "--dry-run")
        assert (ran.code, server.calls) == (0, [])
        assert "10 rows would go to the judge" in ran.text
        assert old.exists()
        assert not Path("eval/eval_results.jsonl").exists()


def test_a_blocked_release_shows_the_phrase_beside_the_fact(gate):
    ran = gate(transcripts(good=9, bad=1))
    assert ran.code == 1
    assert '"416-555-0199" but the facts say "416-555-0142"' in ran.text
    assert "No judge ran" in ran.text
    assert ran.text.endswith("(exit 1) The pass rate is 90.0%, which is under the threshold of 95.0%.")


def test_the_flag_beats_the_variable_which_beats_the_file(gate, monkeypatch):
    rows = transcripts(good=9, bad=1)
    Path("factbound.toml").write_text("threshold = 0.9")
    assert gate(rows).code == 0
    monkeypatch.setenv("MIN_PASS_RATE", "0.91")
    assert gate(rows).code == 1
    assert gate(rows, "--threshold", "0.9").code == 0


@pytest.mark.parametrize(
    ("good", "bad", "advice"),
    [
        (97, 3, "At this rate, 457 answers would settle it."),
        (19, 1, "takes 1,825 answers"),
        (73, 0, None),
        (5, 5, None),
    ],
)
def test_it_says_when_the_sample_cannot_tell(gate, good, bad, advice):
    text = gate(transcripts(good, bad)).text
    assert advice in text if advice else "too small" not in text


def test_the_lower_bound_can_be_required(gate):
    ran = gate(transcripts(good=10), "--require-lower-bound")
    assert ran.code == 1
    assert "lower bound is 72.2%" in ran.text


def test_refusals_and_skipped_rows_are_reported_apart(gate):
    unknown = [{"id": "s", "query": "Hello", "response": "Drink plenty of water."}]
    ran = gate(transcripts(good=5, refused=2) + unknown)
    assert ran.code == 1
    assert "8 rows: 5 passed, 0 failed, 2 refused, 1 skipped." in ran.text
    assert "without an answer are 37.5%, over the limit of 25.0%" in ran.text


def test_a_golden_sheet_scored_directly_says_so(replay):
    Path("golden.csv").write_text(
        "question_text,source_passage,answer_text\nWhen?,We open at 9 am.,We open at 9 am.\n"
    )
    assert "tests the wiring, not a release" in replay("gate", "--input", "golden.csv", "--mock").text


def test_a_paired_baseline_lists_what_changed(gate):
    gate(transcripts(good=100), "--output", "base.jsonl")
    ran = gate(transcripts(good=96, bad=3, refused=1), "--baseline", "base.jsonl", "--report", "report")
    summary = read_summary()
    assert ran.code == summary["exit_code"] == 1
    assert "Newly failing: r96, r97, r98" in ran.text
    assert "p = 0.25" in ran.text
    assert "Refused 0 then, 1 now" in ran.text
    assert summary["GroundednessPassRate"] == 96 / 99
    assert summary["GroundednessDropFromBaseline"] == pytest.approx(3 / 99)
    assert summary["ProductionSampledGroundedness"] is None
    assert summary["baseline"]["newly_unanswered"] == ["r99"]
    assert gate(transcripts(good=97, bad=3), "--baseline", "base.jsonl", "--max-drop", "0.03").code == 0


def test_an_unrelated_baseline_at_a_url_is_labelled(gate, tmp_path):
    url = f"memory://{tmp_path.name}/base.jsonl"
    gate(transcripts(good=10, prefix="other"), "--output", url)
    ran = gate(transcripts(good=10), "--baseline", url)
    assert ran.code == 0
    assert "Unrelated sets, compared by rate" in ran.text


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--baseline", "missing.jsonl"], "missing.jsonl: there is no such file"),
        (["--baseline", ""], "--baseline is empty"),
        (["--baseline", "cut.jsonl"], "line 2 is not a whole line"),
        (["--baseline", "base.jsonl", "--output", "base.jsonl"], "would overwrite the input"),
        (["--output", "rows.jsonl"], "would overwrite the input"),
        (["--report", "base.jsonl"], "Not a directory"),
        (["--threshold", "95"], "write 0.95"),
    ],
)
def test_what_cannot_be_used_is_exit_2(gate, flags, message):
    gate(transcripts(good=2), "--output", "base.jsonl")
    Path("cut.jsonl").write_bytes(Path("base.jsonl").read_bytes()[:-20])
    ran = gate(transcripts(good=2), *flags)
    assert ran.code == 2
    assert message in ran.text


def test_rates_are_broken_down_by_any_field(gate):
    rows = transcripts(good=3, prefix="a", **{"Topic area": "hours"}) + transcripts(good=1, bad=1, prefix="b")
    fields = ("Topic area", "facts.name", "groundedness_result", "tpoic")
    ran = gate(rows, "--report", "report", *(f"--by={field}" for field in fields))
    rates = {
        field: {value: group["pass_rate"]["value"] for value, group in groups.items()}
        for field, groups in read_summary()["by"].items()
    }
    assert list(rates["Topic area"].items()) == [("(none)", 0.5), ("hours", 1)]
    assert rates["facts.name"] == {"Elm Clinic": 0.8}
    assert rates["groundedness_result"] == {"fail": 0, "pass": 1}
    assert "No row has a value for --by tpoic" in ran.text


def test_the_report_holds_every_file_and_feeds_the_step_summary(gate, monkeypatch):
    Path("step.md").write_text("earlier step")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "step.md")
    gate([*transcripts(good=2, bad=1), {"id": "e", "query": "Hi", "error": "HTTP 500"}], "--report", "report")
    assert {path.name for path in Path("report").iterdir()} == REPORT
    assert [row["id"] for row in read_lines("report/failed_rows.jsonl")] == ["r2", "e"]
    assert Path("step.md").read_bytes() == b"earlier step\n" + Path("report/summary.md").read_bytes()


@pytest.mark.parametrize("flags", [["--input", "missing.jsonl"], ["--threshold", "7"], ["--judge", "nobody"]])
def test_a_run_that_cannot_start_leaves_no_earlier_report(gate, flags):
    gate(transcripts(good=2), "--report", "report")
    Path("report/mine.txt").touch()
    assert gate(transcripts(good=2), "--report", "report", *flags).code == 2
    assert [path.name for path in Path("report").iterdir()] == ["mine.txt"]


def test_failed_rows_can_be_gated_again_but_not_over_themselves(gate, replay):
    gate(transcripts(bad=2), "--report", "report")
    again = ("gate", "--mock", "--input", "report/failed_rows.jsonl", "--report")
    assert replay(*again, "report").code == 2
    assert replay(*again, "other").code == 1


def test_a_crash_midway_is_exit_2_and_writes_nothing(gate, monkeypatch):
    gate(transcripts(good=2), "--output", "out.jsonl", "--report", "report")
    earlier, score = Path("out.jsonl").read_bytes(), Scorer.score

    def crash(self, rows):
        yield next(score(self, rows))
        raise RuntimeError("unexpected")

    monkeypatch.setattr(Scorer, "score", crash)
    ran = gate(transcripts(good=3), "--output", "out.jsonl", "--report", "report")
    assert ran.code == 2
    assert "out.jsonl still holds the results of an earlier run" in ran.text
    assert Path("out.jsonl").read_bytes() == earlier
    assert not list(Path("report").iterdir())


def test_an_input_that_shrinks_during_the_run_is_not_gated():
    class Shrunk(list):
        def __len__(self):
            return 5

    with pytest.raises(InputError, match="shrank from 5 to 1"):
        gate_rows(Shrunk(map(Row.from_json, transcripts(good=1))), Scorer(), GateOptions())


def test_a_long_run_reports_its_progress(gate, monkeypatch):
    assert "Scored" not in gate(transcripts(good=2)).err
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    assert "Scored 1 of 2 rows" in gate(transcripts(good=2)).err


def test_the_summary_keeps_its_keys(gate):
    gate(transcripts(good=1), "--report", "report")
    assert set(json.loads(Path("report/summary.json").read_bytes())) == {
        *("version", "time", "decision", "exit_code", "reasons", "notes", "checks", "counts", "pass_rate"),
        *("unanswered", "caught", "baseline", "by", "day", "trend", "usage", "setup"),
        *("doubts", "reviews", "examples", "days_counted", "days_left_out"),
        *("GroundednessPassRate", "GroundednessDropFromBaseline"),
        *("ProductionSampledGroundedness", "JudgeModelThrottlingRate"),
    }


@pytest.mark.parametrize(
    ("field", "first"), [("facts", "error"), ("others", "error"), ("notes", "pass"), ("request", "pass")]
)
def test_deep_nesting_in_one_row_does_not_stop_the_run(replay, field, first):
    rows = transcripts(good=2, conversation="c")
    rows[0] |= {field: {"body": "DEEP"} if field == "request" else "DEEP", "conversation": "d"}
    file = write_lines("rows.jsonl", rows)
    file.write_text(file.read_text().replace('"DEEP"', '{"a":[' * 450 + "1" + "]}" * 450))
    replay("gate", "--input", file, "--mock", "--output", "out.jsonl", "--report", "report")
    assert [result["groundedness_result"] for result in read_lines("out.jsonl")] == [first, "pass"]


def test_doubts_are_skipped_and_limited(gate):
    Path("factbound.toml").write_text('[check]\nlevels = {phone = "doubt"}')
    ran = gate(transcripts(good=6, bad=2), "--max-unanswered", 0, "--output", "out.jsonl")
    last = read_lines("out.jsonl")[-1]
    assert (ran.code, last["groundedness_result"], last["groundedness_basis"]) == (0, "skipped", "doubt")
    assert last["verdict"]["doubts"][0]["text"] == "416-555-0199"
    assert "6 passed, 0 failed, 2 in doubt" in ran.text
    assert gate(transcripts(good=6, bad=2), "--max-doubtful", 0.2).code == 1


def test_a_fault_in_the_check_is_one_error_row_with_its_id(gate, monkeypatch):
    def check(response, real=turns.check, **arguments):
        return 1 / 0 if response == BAD else real(response, **arguments)

    monkeypatch.setattr(turns, "check", check)
    ran = gate(transcripts(good=3, bad=1), "--report", "report")
    assert (ran.code, [row["id"] for row in read_lines("report/failed_rows.jsonl")]) == (2, ["r3"])
    assert "r3" in ran.text
    assert "Traceback" not in ran.text
    assert "1 error" in gate(read_lines("report/failed_rows.jsonl")).text


@pytest.mark.parametrize(("reply", "code"), [("Our team directs people to care.", 1), (GOOD, 0)])
def test_one_reply_to_every_question_must_come_from_the_facts(gate, reply, code):
    prompt = [{"role": "system", "content": "Our team directs people to care."}]
    rows = [row | {"query": row["id"], "response": reply} for row in transcripts(good=10, messages=prompt)]
    ran = gate(rows)
    assert (ran.code, "Replies that repeat one text" in ran.text) == (code, bool(code))
