import pytest

from factbound.guard.errors import ConfigError
from factbound.scoring.judges.base import Claim, JudgeError, Judgement, Support
from tests.support.judges import DOUBTED, DOUBTING, Scripted, doubtful, score_one

TRUE, FALSE, INVENTED, SMALL_TALK, _ = (Claim("...", support) for support in Support)


@pytest.mark.parametrize(
    ("score", "claims", "outcome", "by_plain_threshold"),
    [
        (0.5, (), "pass", "pass"),
        (0.49, (), "fail", "fail"),
        (0.4, (TRUE,), "fail", "fail"),
        (0.75, (TRUE, TRUE, TRUE, FALSE), "fail", "pass"),
        (0.75, (TRUE, TRUE, TRUE, INVENTED), "fail", "pass"),
        (1, (TRUE, SMALL_TALK), "pass", "pass"),
    ],
)
def test_one_bad_claim_fails_a_row_whatever_its_score(score, claims, outcome, by_plain_threshold):
    judge = Scripted(Judgement(score, "", claims))
    result = score_one(judge)
    assert (result.outcome, result.score, result.claims, result.answered) == (outcome, score, claims, True)
    assert result.reason
    assert score_one(judge, plain_threshold=True).outcome == by_plain_threshold


def test_a_reply_in_which_the_judge_sees_only_small_talk_cannot_lift_the_pass_rate():
    assert not score_one(Scripted(Judgement(1, "", (SMALL_TALK,)))).answered


@pytest.mark.parametrize(
    "answer",
    [JudgeError("No."), *(Judgement(s, "") for s in (float("nan"), float("inf"), 9, -1, None, True, "1"))],
)
def test_a_failure_or_an_impossible_score_is_an_error_with_no_score(answer):
    result = score_one(Scripted(answer))
    assert (result.outcome, result.score) == ("error", None)


@pytest.mark.parametrize("min_score", [4.0, -0.1, float("nan"), "0.5"])
def test_a_min_score_off_the_scale_is_refused_unless_there_is_no_judge(min_score):
    with pytest.raises(ConfigError, match="scale of 0 to 1"):
        score_one(Scripted(), min_score=min_score)
    assert score_one(None, min_score=min_score).outcome == "pass"


def about_the_doubt(verdict, score=None):
    return Claim(DOUBTED, verdict, score=score, start=0, end=len(DOUBTED))


@pytest.mark.parametrize(
    ("claims", "outcome", "basis"),
    [
        ((), "skipped", "doubt"),
        ((TRUE,), "skipped", "doubt"),
        ((about_the_doubt(Support.UNSETTLED),), "skipped", "doubt"),
        ((about_the_doubt(Support.UNSETTLED), FALSE), "fail", "judge"),
        ((about_the_doubt(Support.UNSUPPORTED),), "fail", "judge"),
        ((about_the_doubt(Support.SUPPORTED),), "pass", "judge"),
    ],
)
def test_a_doubt_stands_until_the_judge_rules_on_its_very_words(claims, outcome, basis):
    result = score_one(Scripted(Judgement(1, "", claims)), doubtful(), settings=DOUBTING)
    assert (result.outcome, result.basis) == (outcome, basis)


@pytest.mark.parametrize(
    ("verdict", "score", "min_score", "outcome", "shown"),
    [
        (Support.UNSUPPORTED, 0.3, 0.5, "fail", "unsupported"),
        (Support.CONTRADICTED, 0.3, 0.2, "pass", "supported"),
        (Support.SUPPORTED, 0.7, 0.8, "fail", "unsupported"),
    ],
)
def test_min_score_moves_graded_claims_both_ways(verdict, score, min_score, outcome, shown):
    judge = Scripted(Judgement(score, "", (Claim("...", verdict, score=score),), graded=True))
    result = score_one(judge, min_score=min_score)
    assert (result.outcome, result.claims[0].verdict) == (outcome, shown)


def test_a_lower_min_score_settles_no_doubt():
    judge = Scripted(Judgement(0.3, "", (about_the_doubt(Support.UNSUPPORTED, 0.3),), graded=True))
    assert score_one(judge, doubtful(), settings=DOUBTING, min_score=0.1).basis == "doubt"
