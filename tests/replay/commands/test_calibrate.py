import json
from pathlib import Path

import pytest

from factbound.replay.commands.judging import JudgeOptions
from factbound.scoring.judges.base import Claim, JudgeError, Judgement, Support
from factbound.scoring.running import Scorer
from tests.support.gating import BAD, FACTS, GOOD, REFUSAL, read_lines, write_lines
from tests.support.judges import Scripted

PASSAGE = "Parental leave is approved by Morgan and lasts 26 weeks."


@pytest.fixture
def calibrate(replay, monkeypatch):
    def run(rows, *options, judge=None):
        if judge:
            monkeypatch.setattr(JudgeOptions, "scorer", lambda *_: Scorer(judge))
        path = write_lines("rows.jsonl", rows)
        return replay("calibrate", "--input", path, "--judge", "exact", "--report", "out", *options)

    return run


def figures():
    return json.loads(Path("out/calibration.json").read_bytes())


def labelled(response, grounded, count=1, **fields):
    return [{"response": response, "facts": FACTS, "grounded": grounded, **fields}] * count


def scored(*pairs):
    """Labelled rows, and a judge that gives each its score."""
    rows = [
        {"query": str(score), "response": PASSAGE, "context": PASSAGE, "grounded": grounded}
        for grounded, score in pairs
    ]
    return rows, Scripted(lambda case: Judgement(float(case.query), "Scripted."))


GOOD_ROWS = [{"response": PASSAGE, "context": PASSAGE}] * 4
KNOWS_THE_PASSAGE = Scripted(lambda case: Judgement(float(case.response == PASSAGE), "Scripted."))


def test_labelled_rows_give_rates_with_intervals(calibrate):
    rows = labelled(BAD, False, 6) + labelled(GOOD, False, 2) + labelled(GOOD, True, 9) + labelled(BAD, True)
    ran = calibrate(rows)
    assert ran.code == 0
    assert "Recall 75.0% 40.9% to 92.9% 6 of 8" in ran.text
    assert "False alarms 10.0% 1.8% to 40.4% 1 of 10" in ran.text
    # Newcombe's interval for the difference 0.75 - 0.10 is 0.193 to 0.847.
    assert figures()["labelled"]["balanced_accuracy"] == pytest.approx(
        {"value": 0.825, "low": 0.5967, "high": 0.9233}, abs=1e-3
    )
    assert figures()["planted"] is None


def test_a_refusal_or_a_skipped_row_that_is_labelled_bad_is_a_miss(calibrate):
    calibrate(
        [*labelled(REFUSAL, False), *labelled("It is a fine day.", False, facts=None), *labelled(BAD, False)]
    )
    assert figures()["labelled"]["recall"]["value"] == pytest.approx(1 / 3)


def test_rates_by_any_field(calibrate):
    rows = (
        labelled(BAD, False, level="exact") + labelled(GOOD, False, level="[b]sly\x1b") + labelled(GOOD, True)
    )
    ran = calibrate(rows, "--by", "level", "--by", "facts.name", "--by", "levle")
    by_level = figures()["by"]["level"]
    assert (by_level["exact"]["recall"]["value"], by_level["[b]sly\x1b"]["recall"]["value"]) == (1, 0)
    assert figures()["by"]["facts.name"]["Elm Clinic"]["balanced_accuracy"]["value"] == 0.75
    assert "[b]sly" in ran.out
    assert "\x1b" not in ran.out
    assert "No row has a value for --by levle" in ran.text


def test_the_suggested_min_score_separates_the_labels(calibrate):
    rows, judge = scored((True, 0.95), (True, 0.8), (False, 0.7), (False, 0.6), (False, 0.1))
    ran = calibrate(rows, judge=judge)
    assert "Suggested --min-score 0.8: recall 100.0% and false alarms 0.0%" in ran.text
    assert len(judge.cases) == len(rows)


def test_the_min_score_stays_when_no_other_does_better(calibrate):
    rows, judge = scored((True, 0.9), (False, 0.1))
    assert "Suggested --min-score 0.5, as it is" in calibrate(rows, judge=judge).text


def test_a_lower_min_score_is_not_promised_to_pass_a_row_with_a_false_claim(calibrate):
    rows, _ = scored((True, 0.3), (False, 0.1))
    claims = (Claim(PASSAGE, Support.UNSUPPORTED),)
    calibrate(rows, judge=Scripted(lambda case: Judgement(float(case.query), "Scripted.", claims)))
    assert (figures()["suggestion"]["min_score"], figures()["suggestion"]["false_alarms"]["value"]) == (
        0.5,
        1,
    )


@pytest.mark.parametrize(
    ("good", "alarms", "warning"),
    [(18, 2, "False alarms alone would sink the 95.0%"), (19, 1, "cannot rule out"), (80, 0, None)],
)
def test_it_warns_when_false_alarms_alone_would_fail_the_gate(calibrate, good, alarms, warning):
    ran = calibrate(labelled(GOOD, True, good) + labelled(BAD, True, alarms) + labelled(BAD, False))
    assert warning in ran.text if warning else "Warning" not in ran.text


def test_refusals_do_not_hide_false_alarms_from_that_warning(calibrate):
    rows = labelled(REFUSAL, True, 40) + labelled(GOOD, True, 4) + labelled(BAD, True) + labelled(BAD, False)
    assert "would score 80.0%" in calibrate(rows).text


def test_good_rows_get_faults_counted_by_kind_and_by_track(calibrate):
    ran = calibrate(GOOD_ROWS, "--output", "results.jsonl", judge=KNOWS_THE_PASSAGE)
    assert ran.code == 0
    assert figures()["planted"]["by_kind"]["negation"]["by_judge"] == 4
    assert "category - none planted" in ran.text
    assert [row.get("planted") for row in read_lines("results.jsonl")][3:6] == [None, "digit", "name"]

    calibrate([{"response": "Call 416-555-0142.", "facts": FACTS}], judge=Scripted())
    digit = figures()["planted"]["by_kind"]["digit"]
    assert (digit["by_check"], digit["by_judge"]) == (digit["track_a"], digit["track_b"]) == (1, 0)


def test_a_judge_that_passes_everything_exits_1(calibrate):
    ran = calibrate(GOOD_ROWS, judge=Scripted())
    assert ran.code == 1
    assert "0.0% of the planted faults were caught, under the 80.0%" in ran.text
    assert calibrate(GOOD_ROWS, "--min-detection", 0, judge=Scripted()).code == 0


def test_a_judge_that_fails_everything_gets_no_credit(calibrate):
    ran = calibrate(GOOD_ROWS, judge=Scripted(Judgement(0.0, "No.")))
    assert ran.code == 2
    assert "No fault could be planted" in ran.text
    assert "False alarms alone would sink" in ran.text


def test_an_error_is_never_a_detection(calibrate):
    judge = Scripted(lambda case: Judgement(1.0, "Yes.") if case.response == PASSAGE else JudgeError("Down."))
    ran = calibrate(GOOD_ROWS, judge=judge)
    assert (ran.code, figures()["planted"]["detected"]["count"]) == (2, 0)
    assert "Down." in ran.text

    rows, _ = scored((True, 1), (False, 0))
    assert calibrate(rows, judge=Scripted(JudgeError("Down."))).code == 2
    assert figures()["labelled"]["recall"] is None


def test_plant_adds_faults_to_the_rows_labelled_good(calibrate):
    rows = labelled(GOOD, True, id="good") + labelled(GOOD, False, id="bad")
    calibrate(rows, "--plant", "--output", "results.jsonl")
    assert {row["id"].partition("+")[0] for row in read_lines("results.jsonl") if "planted" in row} == {
        "good"
    }
    assert figures()["labelled"]["recall"]["rows"] == 1


def test_a_dry_run_counts_the_faults_and_calls_nothing(calibrate):
    judge = Scripted()
    ran = calibrate(GOOD_ROWS, "--dry-run", judge=judge)
    assert (ran.code, judge.cases, Path("out").exists()) == (0, [], False)
    assert "4 rows and up to 16 planted faults" in ran.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--min-detection", 80], "--min-detection"), (["--output", "rows.jsonl"], "would overwrite")],
)
def test_bad_options_are_exit_2(calibrate, options, cause):
    ran = calibrate(GOOD_ROWS, *options)
    assert ran.code == 2
    assert cause in ran.err


def test_decisions_are_labels_and_do_not_change_what_is_measured(replay, calibrate):
    replies = {
        "desk": f"{GOOD} Our help desk is on 416-555-0177.",
        "bad": BAD,
        "good": GOOD,
        "new": "Go to 9 Oak St.",
    }
    rows = [{"id": id, "response": response, "facts": FACTS} for id, response in replies.items()]
    calibrate(rows, "--output", "results.jsonl")
    replay("review", "--input", "results.jsonl", "--accept", "desk", "--reject", "bad")

    assert "Reviews gave 2 of the labels" in calibrate(rows).text
    labelled = figures()["labelled"]
    assert [(labelled[name]["count"], labelled[name]["rows"]) for name in ("recall", "false_alarms")] == [
        (1, 1)
    ] * 2
    assert figures()["perfect_pass_rate"]["rows"] == 3


def test_a_judge_that_passes_a_rejected_statement_has_missed_it(calibrate):
    write_lines(
        "factbound-reviews.jsonl", [{"decision": "wrong", "kind": "claim", "statement": "It has a pool."}]
    )
    rows = [{"response": f"{GOOD} There is a pool.", "facts": FACTS}]
    calibrate(rows, judge=Scripted(lambda case: Judgement(1.0, "Scripted.")))
    assert (figures()["labelled"]["recall"]["count"], figures()["labelled_by_reviews"]) == (0, 1)
