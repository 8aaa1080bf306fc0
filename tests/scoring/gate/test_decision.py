from dataclasses import replace

import pytest

from factbound.guard.errors import ConfigError, InputError
from factbound.scoring.gate.baseline import Baseline, Change
from factbound.scoring.gate.decision import decide_release
from factbound.scoring.gate.run import Run
from tests.support.gating import result, results
from tests.support.reporting import LIMITS


def run_of(rows, baseline=None):
    run = Run(baseline)
    for row in rows:
        run.add(row)
    return run


def exit_code(rows, baseline=None, **limits):
    run = run_of(rows, baseline)
    return decide_release(run.tally, run.comparison, replace(LIMITS, **limits)).status


@pytest.mark.parametrize(
    ("counts", "code"),
    [
        ({"passed": 19, "failed": 1}, 0),
        ({"passed": 18, "failed": 1}, 1),
        ({"passed": 2374, "failed": 125}, 1),
        ({"passed": 95, "judge_error": 5}, 0),
        ({"passed": 94, "failed": 5, "judge_error": 1}, 2),
        ({"passed": 90, "failed": 6, "judge_error": 4}, 1),
        ({"judge_error": 10}, 2),
        ({"request_error": 10}, 2),
        ({}, 2),
        # Refusals, small talk and skipped rows cannot lift the rate.
        ({"passed": 18, "failed": 1, "refused": 2, "no_claims": 2, "skipped": 2}, 1),
        ({"passed": 75, "refused": 10, "no_claims": 5, "skipped": 10}, 0),
        ({"passed": 74, "refused": 11, "no_claims": 5, "skipped": 10}, 1),
        ({"refused": 10}, 1),
        ({"skipped": 10}, 1),
        # A failed request may hide one more refusal. A failed judge was given an answer.
        ({"passed": 74, "refused": 25, "request_error": 1}, 2),
        ({"passed": 74, "refused": 25, "judge_error": 1}, 0),
        ({"refused": 30, "request_error": 70}, 1),
    ],
)
def test_the_release_rules(counts, code):
    assert exit_code(results(**counts)) == code


def test_every_whole_percent_threshold_is_met_exactly():
    for passed in range(1, 101):
        threshold = float(f"{passed}e-2")
        assert exit_code(results(passed=passed, failed=100 - passed), threshold=threshold) == 0
        assert exit_code(results(passed=passed - 1, failed=101 - passed), threshold=threshold) == 1


def test_no_answers_never_pass_however_loose_the_limits():
    assert exit_code(results(skipped=5), threshold=0, max_unanswered=1) == 2
    assert exit_code([result("refused", n, answerable=False) for n in range(5)]) == 2


def test_the_lower_bound_can_be_required():
    assert exit_code(results(passed=72), require_lower_bound=True) == 1
    assert exit_code(results(passed=73), require_lower_bound=True) == 0
    assert exit_code(results(passed=72, judge_error=1), require_lower_bound=True) == 2


def test_one_answer_is_enough_for_a_conversation():
    turns = [result(kind, n, conversation="a") for n, kind in enumerate(["no_claims", "passed", "skipped"])]
    assert exit_code(turns) == 0
    assert exit_code([*turns, result("refused", "a")]) == 1


def test_a_long_conversation_does_not_hide_unanswered_ones():
    turns = [result("passed", f"turn {n}", conversation="long") for n in range(50)]
    assert exit_code([*turns, *results(refused=1)]) == 1


def test_unanswerable_questions_stand_outside_the_unanswered_limit():
    rightly_refused = [result("refused", f"u{n}", answerable=False) for n in range(10)]
    assert exit_code([*results(passed=3), *rightly_refused]) == 0
    assert exit_code([*results(passed=3, refused=2), *rightly_refused]) == 1


@pytest.mark.parametrize(("origin", "code"), [("trace", 0), ("replay", 1)])
def test_only_production_replies_count_by_their_weight(origin, code):
    rows = [result("passed", 0, origin=origin, weight=19.0), result("failed", 1, origin=origin)]
    assert exit_code(rows) == code


def test_a_failure_cannot_weigh_nothing():
    with pytest.raises(InputError, match="has the weight 0"):
        run_of([result("failed", 0, origin="trace", weight=0)])


def test_a_repeated_id_is_refused():
    with pytest.raises(InputError, match="two rows have the id '0'"):
        run_of(results(passed=1) * 2)


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ({"threshold": 95}, "write 0.95"),
        ({"threshold": float("nan")}, "--threshold"),
        ({"threshold": -0.1}, "--threshold"),
        ({"max_unanswered": 25}, "write 0.25"),
        ({"max_drop": 1}, "write 0.01"),
        ({"max_unanswered_rise": 5}, "write 0.05"),
        ({"threshold": 1, "require_lower_bound": True}, "no lower bound"),
    ],
)
def test_a_limit_that_makes_no_sense_is_refused(limit, message):
    with pytest.raises(ConfigError, match=message):
        replace(LIMITS, **limit)


@pytest.mark.parametrize(
    ("before", "now", "code"),
    [
        ({"passed": 97, "failed": 3}, {"passed": 95, "failed": 5}, 0),
        ({"passed": 98, "failed": 2}, {"passed": 95, "failed": 5}, 1),
        ({"passed": 50, "failed": 50}, {"passed": 94, "failed": 6}, 1),
        ({"passed": 100}, {"passed": 97, "judge_error": 3}, 2),
        ({"passed": 100}, {"passed": 96, "failed": 3, "judge_error": 1}, 1),
        # The baseline's own errors must not lower the bar, nor block on their own.
        ({"passed": 90, "judge_error": 10}, {"passed": 96, "failed": 4}, 2),
        ({"passed": 90, "judge_error": 10}, {"passed": 99, "failed": 1}, 0),
        ({"passed": 100}, {"passed": 95, "refused": 5}, 0),
        ({"passed": 100}, {"passed": 94, "refused": 3, "skipped": 3}, 1),
        ({"passed": 100}, {"passed": 94, "refused": 5, "request_error": 1}, 2),
    ],
)
@pytest.mark.parametrize("first_id", [0, 1000], ids=["paired", "unrelated"])
def test_the_rules_against_a_baseline(before, now, code, first_id):
    assert exit_code(results(first_id, **now), Baseline.of(results(**before))) == code


def test_new_easy_rows_do_not_hide_a_drop():
    rows = results(passed=96, failed=4) + results(100, passed=900)
    assert exit_code(rows, Baseline.of(results(passed=100))) == 1


def test_new_failing_rows_do_not_escape_the_comparison():
    assert exit_code(results(passed=100, failed=4), Baseline.of(results(passed=100))) == 1


def test_a_subset_is_compared_with_its_own_rows():
    assert exit_code(results(failed=4, passed=96), Baseline.of(results(failed=4, passed=996))) == 0


def test_changes_are_listed_and_tested():
    moves = {
        "broke": ("passed", "failed"),
        "invents": ("refused", "failed"),
        "mended": ("failed", "passed"),
        "ducked": ("failed", "refused"),
        "vague": ("failed", "doubtful"),
        "same": ("failed", "failed"),
        "unknown": ("judge_error", "failed"),
    }
    before, now = ([result(kinds[side], name) for name, kinds in moves.items()] for side in (0, 1))
    comparison = run_of(now, Baseline.of(before)).comparison
    assert comparison.changes == {
        Change.FAILING: ["broke", "invents"],
        Change.FIXED: ["mended"],
        Change.UNANSWERED: ["ducked"],
        Change.DOUBTFUL: ["vague"],
    }
    assert comparison.p_value == pytest.approx(1)


def test_the_same_ids_on_other_questions_are_no_pairs():
    before, now = ([result("passed", n, query=f"{topic} {n}") for n in range(5)] for topic in "ab")
    comparison = run_of(now, Baseline.of(before)).comparison
    assert (comparison.paired, comparison.p_value) == (False, None)


@pytest.mark.parametrize(("query", "pairs"), [("Where is PO-48213 now?", 1), ("Who sent PO-48213?", 0)])
def test_a_question_pairs_with_itself_however_it_was_scrubbed(query, pairs):
    before = Baseline.of([result("passed", 0, query="Where is [POSTCODE_1] now?")])
    assert run_of([result("passed", 0, query=query)], before).comparison.pairs == pairs


def test_a_production_baseline_keeps_its_weights():
    sample = [result("passed", "a", origin="trace", weight=99.0), result("failed", "b", origin="trace")]
    assert exit_code(results(passed=96, failed=4), Baseline.of(sample)) == 1


def test_a_baseline_never_brings_personal_text_into_a_report():
    assert (
        Baseline.of([result("passed", "a", response="Hi Ann", personal=True)]).results["a"].row.response
        is None
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (results(passed=1) * 2, "has the id '0' twice"),
        (results(judge_error=3, refused=1), "no scored answer"),
        ([], "no scored answer"),
    ],
)
def test_an_unfit_baseline_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        Baseline.of(rows)


def test_examples_show_new_failures_first():
    run = run_of(results(failed=31), Baseline.of(results(failed=30, passed=1)))
    assert [entry.result.row.id for entry in run.examples] == ["30", *map(str, range(19))]


@pytest.mark.parametrize(
    ("counts", "limits", "code"),
    [
        ({"passed": 75, "doubtful": 25}, {}, 0),
        ({"passed": 74, "doubtful": 26}, {}, 1),
        ({"passed": 50, "doubtful": 50}, {"max_doubtful": 0.5, "max_unanswered": 0}, 0),
        ({"passed": 18, "failed": 1, "doubtful": 5}, {}, 1),
        ({"doubtful": 10}, {}, 1),
        ({"doubtful": 10}, {"max_doubtful": 1}, 2),
    ],
)
def test_doubts_have_their_own_limit_and_are_neither_passes_nor_unanswered(counts, limits, code):
    assert exit_code(results(**counts), **limits) == code


@pytest.mark.parametrize("first_id", [0, 1000], ids=["paired", "unrelated"])
@pytest.mark.parametrize(("doubtful", "code"), [(15, 0), (16, 1)])
def test_doubts_may_rise_five_points_over_a_baseline(doubtful, code, first_id):
    before = Baseline.of(results(passed=90, doubtful=10))
    assert exit_code(results(first_id, passed=100 - doubtful, doubtful=doubtful), before) == code


def chats(*kinds, count=20, query="And then?", name=str):
    return [
        result(kind, f"{chat}-{turn}", conversation=name(chat), query=query)
        for chat in range(count)
        for turn, kind in enumerate(kinds)
    ]


@pytest.mark.parametrize("broken", ["refused", "outage", "no_claims"])
def test_follow_ups_that_all_break_block_without_a_baseline(broken):
    assert exit_code(chats("passed", broken)) == 1
    assert exit_code(chats("passed", broken), max_unanswered=1) == 0


def test_small_talk_opening_questions_and_the_odd_refusal_are_no_broken_follow_ups():
    assert exit_code(chats("passed", "no_claims", query="Thanks!")) == 0
    assert exit_code(chats("no_claims", "no_claims", "passed")) == 0
    assert exit_code(chats("passed", "refused", "passed")) == 0


def test_newly_unanswered_turns_block_against_a_baseline():
    before = Baseline.of(chats("passed", "passed", "passed"))
    assert exit_code(chats("passed", "passed", "passed"), before) == 0
    assert exit_code(chats("passed", "refused", "passed"), before) == 1


def test_one_id_for_all_traffic_does_not_hide_unanswered_turns():
    rows = chats("refused", "passed", name=lambda _: "default")
    assert exit_code(rows) == 1
    assert "40 of 40 rows have one conversation id" in run_of(rows).notes[0]
    assert exit_code(chats("passed", "passed", name=lambda _: "default")) == 0
    assert run_of(chats("refused", "passed")).notes == []


@pytest.mark.parametrize(
    ("now", "first_id", "code"),
    [
        ({"passed": 195, "failed": 5}, 0, 0),
        ({"passed": 194, "failed": 6}, 0, 1),
        ({"passed": 194, "failed": 5, "judge_error": 1}, 0, 2),
        ({"passed": 39, "failed": 1}, 1000, 1),
        ({"passed": 1950, "failed": 50}, 1000, 1),
        ({"passed": 197, "failed": 3}, 1000, 0),
    ],
)
def test_a_drop_that_must_be_significant(now, first_id, code):
    rows, before = results(first_id, **now), Baseline.of(results(passed=200))
    assert exit_code(rows, before, max_drop=0.01) == 1
    assert exit_code(rows, before, max_drop=0.01, require_significance=True) == code
