from dataclasses import replace

import pytest

from factbound.guard.exact import Settings
from factbound.guard.reviews import Decision, Reviews
from factbound.guard.rows import Row
from factbound.scoring.judges.base import Claim, JudgeError, Judgement, Support
from factbound.scoring.reviewing.concerns import concerns_of, strict_scrubber
from factbound.scoring.reviewing.counts import change_by_review
from factbound.scoring.running import Scorer
from tests.support.judges import Scripted

ELM = {"name": "Elm Clinic", "address": "4 Elm Street"}
OAK = {"name": "Oak Clinic", "address": "4 Elm Street"}


def by_sentence(case):
    """Supports only the address."""
    claims = tuple(
        Claim(text, Support.SUPPORTED if "Street" in text else Support.UNSUPPORTED)
        for text in case.response.split(". ")
    )
    return Judgement(sum(claim.verdict is Support.SUPPORTED for claim in claims) / len(claims), "No.", claims)


def lenient(case):
    return Judgement(1.0, "Yes.", tuple(Claim(text, Support.SUPPORTED) for text in case.response.split(". ")))


def score_only(case):
    return Judgement(0.1, "Low.")


def scored(said, facts=ELM, decisions=(), judge=by_sentence, settings=None, **row):
    scorer = Scorer(Scripted(judge), reviews=Reviews(decisions), settings=settings)
    [result] = scorer.score([Row(id="a", response=f"It is at 4 Elm Street. {said}", facts=facts, **row)])
    return result


def accepting(result):
    return [concern.decision for concern in concerns_of(result, strict_scrubber())]


@pytest.mark.parametrize(
    ("said", "facts", "outcome"),
    [
        ("They also have a rooftop garden.", ELM, "pass"),
        ("It has a rooftop garden.", OAK, "fail"),
        ("It has no rooftop garden.", ELM, "fail"),
        ("It has a rooftop garden. It has a sauna.", ELM, "fail"),
    ],
)
def test_a_judges_claim_is_accepted_for_its_record_however_worded(said, facts, outcome):
    result = scored(said, facts, accepting(scored("It has a rooftop garden.")))
    assert result.outcome == outcome
    assert change_by_review(result) == ("cleared" if outcome == "pass" else None)


def test_an_accepted_claim_leaves_the_doubt_beside_it():
    decisions = accepting(scored("It has a rooftop garden."))
    judgement = Judgement(0.0, "No.", (Claim("It has a rooftop garden.", Support.UNSUPPORTED),))
    said, settings = "It has a rooftop garden. Call 416-555-0177.", Settings(levels={"phone": "doubt"})
    assert scored(said, decisions=decisions, judge=lambda case: judgement, settings=settings).in_doubt


def test_a_rejected_claim_fails_though_the_judge_passes_it():
    rejected = [replace(each, decision="wrong") for each in accepting(scored("It has a rooftop garden."))]
    result = scored("There is a rooftop garden.", decisions=rejected, judge=lenient)
    assert (result.outcome, change_by_review(result)) == ("fail", "failed")


def test_the_judge_does_not_fail_a_finding_that_was_accepted():
    decisions = accepting(scored("Our help desk is on 416-555-0177."))
    assert [each.kind for each in decisions] == ["phone"]
    assert scored("Our help desk's number is 416-555-0177.", decisions=decisions).outcome == "pass"


def test_a_score_without_claims_is_reviewed_as_a_whole_reply():
    decisions = accepting(scored("It has a sauna.", judge=score_only))
    assert scored("They have a sauna.", decisions=decisions, judge=score_only).outcome == "pass"
    assert scored("It has a sauna and a pool.", decisions=decisions, judge=score_only).outcome == "fail"


def test_no_decision_turns_an_error_into_a_pass():
    decisions = [Decision(decision="fine", statement="It is at 4 Elm Street. It has a sauna.", kind="reply")]
    assert (
        scored("It has a sauna.", decisions=decisions, judge=lambda case: JudgeError("Down.")).outcome
        == "error"
    )


def test_a_reworded_claim_loses_its_personal_data():
    def rewording(case):
        return Judgement(0.0, "No.", (Claim("A reminder goes to ann@example.com.", Support.UNSUPPORTED),))

    arguments = {"said": "It sends reminders.", "judge": rewording, "query": "I am ann@example.com."}
    [decision] = accepting(scored(**arguments))
    assert decision.statement == "A reminder goes to [EMAIL_1]."
    assert scored(**arguments, decisions=[decision]).outcome == "pass"
