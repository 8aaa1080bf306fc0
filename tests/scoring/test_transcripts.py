import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from factbound.guard.errors import ConfigError, InputError
from factbound.scoring import score_transcript, summarize_scores
from factbound.scoring.judges.base import JudgeError, Judgement
from tests.support.judge_server import KEY, JudgeServer, failure, says, verdicts
from tests.support.judges import CLINIC, INVENTED, PASSAGE, TRUE, Scripted

GOOD = {"message": "Where?", "response_text": "Go to Elm Clinic.", "recommended_facility": CLINIC}
WRONG = {**GOOD, "response_text": "Elm Clinic is at 9 Elm Street."}
REFUSED = {**GOOD, "response_text": "I don't know."}


def about_leave(response):
    return {"query": "How long?", "response": response, "context": PASSAGE}


@pytest.fixture
def server():
    with JudgeServer() as server:
        yield server


@pytest.fixture
def metric(server):
    from deepeval.metrics import FaithfulnessMetric
    from deepeval.models import OpenAIModel

    model = OpenAIModel("gpt-4o-mini", base_url=server.url, api_key=KEY)
    return FaithfulnessMetric(threshold=0.7, model=model)


def test_a_transcript_is_scored_in_either_vocabulary():
    judge = Scripted(Judgement(0.9, "Fine."))
    expected = {"message": "Where?", "score": 0.9, "success": True, "reason": "Fine."}
    assert score_transcript(GOOD, judge) == expected
    assert (
        score_transcript({"query": "Where?", "response": "Go to Elm Clinic.", "facts": CLINIC}, judge)
        == expected
    )
    assert not score_transcript(GOOD, judge, min_score=0.95)["success"]


def test_a_transcript_is_read_as_a_files_row_is():
    sheet = {
        "question_text": "Where?",
        "answer_text": WRONG["response_text"],
        "source_passage": "4 Elm Street",
    }
    scored = score_transcript(sheet, None)
    assert (scored["message"], scored["success"]) == ("Where?", False)
    assert not score_transcript({**GOOD, "unanswerable": True}, None)["success"]
    assert score_transcript({**GOOD, "unanswerable": False}, None)["success"]


def test_unknown_facts_give_none():
    assert score_transcript({**GOOD, "recommended_facility": None}, Scripted()) is None


@pytest.mark.parametrize(
    ("transcript", "judge", "score", "success"),
    [
        (GOOD, None, 1, True),
        (WRONG, None, 0, False),
        (WRONG, Scripted(), 0, False),
        (REFUSED, Scripted(), None, True),
        (GOOD, Scripted(JudgeError("No.")), None, False),
    ],
)
def test_rows_without_a_judges_score(transcript, judge, score, success):
    scored = score_transcript(transcript, judge)
    assert (scored["score"], scored["success"]) == (score, success)


def test_the_context_can_be_the_callers_own():
    judge = Scripted()
    score_transcript(GOOD, judge, template=lambda record: f"{record['name']} exists.")
    assert judge.cases[0].context == ("Elm Clinic exists.",)


def test_wrong_arguments_are_named():
    with pytest.raises(ConfigError, match="LocalJudge"):
        score_transcript(GOOD, "local")
    with pytest.raises(InputError, match="response must be text"):
        score_transcript({**GOOD, "response_text": ["Go."]}, None)
    with pytest.raises(InputError, match="context must be text"):
        score_transcript({**GOOD, "context": [{"text": "Hi."}]}, None)
    assert score_transcript({**GOOD, "status": "ok", "request": 7}, None)["success"]


def test_a_summary_is_lifted_by_neither_refusals_nor_errors():
    scored = [score_transcript(transcript, None) for transcript in (GOOD, GOOD, WRONG, REFUSED)]
    error = score_transcript(GOOD, Scripted(JudgeError("No.")))
    assert summarize_scores([*scored, error, None]) == {"count": 4, "mean_score": 2 / 3, "pass_rate": 0.5}
    assert summarize_scores([]) == summarize_scores([None]) == {"count": 0, "mean_score": 0, "pass_rate": 0}


def test_a_deepeval_metric_cannot_pass_an_invention_even_when_threads_share_it(metric):
    with ThreadPoolExecutor(4) as pool:
        scored = pool.map(lambda text: score_transcript(about_leave(text), metric), [TRUE, INVENTED] * 3)
        assert [(one["score"], one["success"]) for one in scored] == [(1, True), (0, False)] * 3
    assert metric.score is None


@pytest.mark.parametrize(
    ("step", "answer"),
    [("claims", says({"claims": []})), ("verdicts", verdicts()), ("claims", failure(401, message=KEY))],
)
def test_a_deepeval_metrics_failure_is_no_score(server, metric, step, answer):
    assert score_transcript(about_leave(TRUE), metric)["success"]
    server.script(answer, step=step)
    scored = score_transcript(about_leave(TRUE), metric)
    assert (scored["score"], scored["success"]) == (None, False)
    assert KEY not in scored["reason"]


@pytest.mark.parametrize(
    ("score", "own_success", "expected"),
    [
        (0.9, True, (0.9, True)),
        (0.75, False, (0.75, False)),
        (0.9, False, (None, False)),
        (7, True, (None, False)),
    ],
)
def test_any_other_metric_goes_by_its_own_threshold(score, own_success, expected):
    class Metric:
        threshold = 0.8

        def measure(self, test_case):
            assert "Elm Clinic" in test_case.retrieval_context[0]
            self.score, self.success, self.reason = score, own_success, "Measured."

    scored = score_transcript(GOOD, Metric())
    assert (scored["score"], scored["success"]) == expected


def test_no_judge_library_loads_until_a_judge_is_built():
    code = "import sys; from factbound.scoring import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"deepeval", "azure", "openai", "aiohttp", "torch", "ray"} & set(loaded.split())


def test_an_expected_answer_never_stands_in_for_a_missing_reply():
    transcript = {"response": None, "answer": "Leave lasts ten weeks.", "context": "Leave lasts ten weeks."}
    assert not score_transcript(transcript, None)["success"]


@pytest.mark.parametrize(("phone", "success"), [("416-555-0142", True), ("416-555-0199", False)])
def test_an_agents_messages_are_facts(phone, success):
    messages = [{"role": "tool", "tool_call_id": "1", "content": '{"phone": "416-555-0142"}'}]
    assert score_transcript({"response": f"Call {phone}.", "messages": messages}, None)["success"] is success
