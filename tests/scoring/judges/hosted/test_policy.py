"""What both hosted judges do when the provider misbehaves."""

import os
import subprocess
import sys
import threading
import time
from email.utils import formatdate

import orjson
import pytest
import uvloop

from factbound.guard.errors import ConfigError
from factbound.scoring import DeepEvalJudge
from factbound.scoring.judges.base import JudgeUnusable
from factbound.scoring.running import Policy
from tests.support.judge_server import HANG_UP, KEY, SILENCE, Answer, by_overlap, failure, says
from tests.support.judges import INVENTED, TRUE, numbered, row, score_one, scorer_for
from tests.support.servers import free_port, wait_until


def outcomes(scorer, rows):
    return [str(result.outcome) for result in scorer.score(rows)]


def test_concurrent_rows_keep_their_own_verdicts(make_judge, server):
    rows = [row(INVENTED if n % 2 else TRUE) for n in range(12)]
    assert outcomes(scorer_for(make_judge(), concurrency=6), rows) == ["pass", "fail"] * 6


@pytest.mark.parametrize(
    ("answer", "calls", "basis", "reason"),
    [
        (says("Well, that is hard to say."), 2, "judge", "The judge's reply is not"),
        (says(""), 2, "judge", "The judge's reply is not"),
        (lambda call: by_overlap(call, finish="length"), 2, "judge", "cut off"),
        (Answer(b"<html>Please sign in</html>"), 2, "judge", "did not answer with a chat completion"),
        (says(None, refusal="I cannot help."), 1, "judge", "refused"),
        (says(None, finish="content_filter"), 1, "filtered", "content filter"),
        (failure(400, "content_filter"), 1, "filtered", "content filter"),
        (failure(400, "context_length_exceeded", "Too long."), 1, "judge", "400: Too long."),
        (failure(400, message="The prompt is too long."), 1, "judge", "400: The prompt is too long."),
        (failure(429, "rate_limit_exceeded", "Request too large for it."), 1, "judge", "Request too large"),
        (failure(500), 3, "judge", "500"),
        (HANG_UP, 3, "judge", "broke"),
    ],
)
def test_a_failure_is_that_rows_error_after_bounded_retries(make_judge, server, answer, calls, basis, reason):
    server.script(answer, times=calls)
    failed, passed = scorer_for(make_judge()).score(numbered(2))
    assert (failed.outcome, failed.basis, failed.score) == ("error", basis, None)
    assert reason in failed.reason
    assert passed.outcome == "pass"
    assert sum("Room 0 " in call.prompt for call in server.calls) == calls


@pytest.mark.parametrize("answer", [failure(503), failure(429), HANG_UP, says("Hmm.")])
def test_a_passing_failure_costs_the_row_nothing(make_judge, server, answer):
    server.script(answer, times=1)
    assert score_one(make_judge()).outcome == "pass"


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (failure(401, "invalid_api_key", f"Incorrect key {KEY}."), "API_KEY"),
        (failure(404, "DeploymentNotFound"), "Check"),
        (failure(429, "insufficient_quota"), "Add credit"),
        (failure(400, "unsupported_parameter"), "reasoning = true"),
        (failure(400, "BadRequest", "It needs api versions 2024-12-01 and later"), "2024-12-01.*api_version"),
        (Answer([failure(400, 400, "API key not valid.").body], 400), "API key not valid.*API_KEY"),
        (Answer([failure(400, 400, "Please pass a valid API key").body], 400), "valid API key.*API_KEY"),
        (failure(400, None, "invalid model ID"), "invalid model ID.*Check"),
        (failure(400, None, "Your credit balance is too low."), "Add credit"),
        (failure(400, None, "Unrecognized request argument supplied: seed"), "seed.*table"),
        (failure(400, None, "'response_format' of type 'json_schema' is not supported."), "format.*table"),
        (failure(400, None, "max_tokens is too large: 60000. This model supports at most 9"), "60000.*table"),
        (Answer({}, 302, {"Location": "/login"}), "302"),
    ],
)
def test_a_bad_key_or_deployment_stops_the_run_after_one_call(make_judge, server, answer, advice):
    server.script(answer)
    with pytest.raises(JudgeUnusable, match=advice) as stop:
        outcomes(scorer_for(make_judge()), numbered(50))
    assert len(server.calls) == 1
    assert KEY not in str(stop.value)


def test_sign_in_takes_one_call_and_minds_only_being_turned_away(make_judge, server):
    server.script(says("O", finish="length"), times=1)
    server.script(failure(401))
    scorer = scorer_for(make_judge())
    scorer.sign_in()
    assert len(server.calls) == 1
    with pytest.raises(JudgeUnusable):
        scorer.sign_in()


def test_a_server_that_is_not_there_stops_the_run(server):
    judge = DeepEvalJudge(base_url=f"http://user:password@127.0.0.1:{free_port()}")
    with pytest.raises(JudgeUnusable, match=r"Could not connect to 127\.0\.0\.1") as stop:
        outcomes(scorer_for(judge), numbered(50))
    assert "password" not in str(stop.value)


def test_a_judge_that_keeps_failing_stops_the_run(server):
    server.script(failure(500))
    with pytest.raises(JudgeUnusable, match="times in a row"):
        outcomes(scorer_for(DeepEvalJudge()), numbered(200))
    assert len(server.calls) < 100


def test_retry_after_is_obeyed_and_throttling_is_reported(make_judge, server):
    server.script(failure(429, retry_after=0.3), times=1)
    scorer = scorer_for(make_judge())
    assert outcomes(scorer, [row()]) == ["pass"]
    assert server.calls[1].at - server.calls[0].at >= 0.3
    assert scorer.usage.throttled_share == 1 / len(server.calls)
    assert "throttled" in scorer.usage.warnings()[0]


def test_a_wait_in_milliseconds_beats_the_rounded_one(make_judge, server):
    server.script(Answer({}, 429, {"retry-after-ms": "300", "Retry-After": "3600"}), times=1)
    assert score_one(make_judge()).outcome == "pass"
    assert server.calls[1].at - server.calls[0].at >= 0.3


@pytest.mark.parametrize("wait", [lambda: 3600, lambda: formatdate(time.time() + 3600, usegmt=True)])
def test_a_retry_after_past_the_deadline_is_neither_waited_for_nor_ignored(make_judge, server, wait):
    server.script(failure(429, retry_after=wait()))
    assert outcomes(scorer_for(make_judge()), numbered(3)) == ["error"] * 3
    assert len(server.calls) == 1


def test_concurrency_reaches_its_limit_and_no_further(make_judge, server):
    together = threading.Barrier(3, timeout=60)

    def meet(call):
        if "Room 0 " not in call.prompt:
            together.wait()
        return by_overlap(call)

    server.script(meet)
    assert outcomes(scorer_for(make_judge(), concurrency=3), numbered(7)) == ["pass"] * 7
    assert max(call.in_flight for call in server.calls) == 3


def test_concurrency_backs_off_to_what_the_provider_allows(server):
    def two_at_a_time(call):
        if call.in_flight > 2:
            return failure(429)
        time.sleep(0.01)
        return by_overlap(call)

    server.script(two_at_a_time)
    scorer = scorer_for(DeepEvalJudge(), concurrency=16)
    assert outcomes(scorer, numbered(60)) == ["pass"] * 60
    assert 0 < scorer.usage.throttled < 60


def test_a_silent_judge_costs_one_row(make_judge, server):
    judge = make_judge()
    assert score_one(judge).outcome == "pass"
    server.script(SILENCE)
    assert "within 0.3 s" in score_one(judge, policy=Policy(deadline=0.3)).reason


SILENT_RUN = """
import os
from factbound.scoring import AzureJudge, DeepEvalJudge
from tests.support.judges import *
for judge in DeepEvalJudge(), AzureJudge():
    print(score_one(judge, policy=Policy(deadline=1)).outcome)
print(os.environ.get("FROM_DOTENV"), os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"])
"""


def test_the_process_exits_past_a_silent_judge_and_leaves_no_trace(server, tmp_path, pytestconfig):
    server.script(SILENCE)
    (tmp_path / ".env").write_text("FROM_DOTENV=1")
    environment = {k: v for k, v in os.environ.items() if k != "DEEPEVAL_DISABLE_DOTENV"}
    environment |= {"HOME": str(tmp_path), "PYTHONPATH": str(pytestconfig.rootpath)}
    command = [sys.executable, "-c", SILENT_RUN]
    ran = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (ran.stdout.split(), ran.stderr) == (["error", "error", "None", "1"], "")
    assert [path.name for path in tmp_path.iterdir()] == [".env"]


def test_an_interrupted_run_ends_at_once_and_resumes_from_the_cache(make_judge, server, tmp_path):
    rows = numbered(4)
    server.script(lambda call: by_overlap(call) if "Room 0 " in call.prompt or resumed else SILENCE)

    def interrupted():
        yield from rows
        wait_until(lambda: sum("Room 0 " not in call.prompt for call in server.calls) == 3)
        raise KeyboardInterrupt

    resumed = False
    with pytest.raises(KeyboardInterrupt):
        outcomes(scorer_for(make_judge(), cache=tmp_path), interrupted())
    assert "factbound-judge" not in [thread.name for thread in threading.enumerate()]

    resumed, scorer = True, scorer_for(make_judge(), cache=tmp_path)
    assert outcomes(scorer, rows) == ["pass"] * 4
    assert (scorer.usage.cache_hits, scorer.usage.judged) == (1, 3)


def test_it_works_inside_a_running_uvloop(make_judge):
    async def handler():
        return score_one(make_judge())

    assert uvloop.run(handler()).outcome == "pass"


def test_repeats_take_the_median(make_judge, server):
    server.script(says({"verdicts": [{"verdict": "yes"}]}), step="verdicts", times=1)
    server.script(says({"score": 5}), step="groundedness", times=1)
    assert score_one(make_judge(repeats=3), row(INVENTED)).outcome == "fail"
    assert server.steps.count("verdicts") + server.steps.count("groundedness") == 3


def test_a_rerun_makes_no_call_unless_the_server_differs(make_judge, server, tmp_path, monkeypatch):
    policy = Policy(cache=tmp_path)
    first = score_one(make_judge(), row(id="a"), policy=policy)
    calls = len(server.calls)
    assert score_one(make_judge(), row(id="a"), policy=policy) == first
    assert len(server.calls) == calls
    for name in ("OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT"):
        monkeypatch.setenv(name, f"{server.url}/other")
    assert score_one(make_judge(), row(id="a"), policy=policy) == first
    assert len(server.calls) == 2 * calls


def test_setup_names_model_and_library_but_no_key_or_address(make_judge):
    setup = scorer_for(make_judge()).setup
    assert setup["model"]
    assert setup["version"][0].isdigit()
    assert KEY.encode() not in orjson.dumps(setup)
    assert b"127.0.0.1" not in orjson.dumps(setup)


@pytest.mark.parametrize(
    ("value", "usable"), [(f" {KEY}\n", True), (f"{KEY}\nmore", False), (f"“{KEY}”", False)]
)
def test_a_pasted_key_works_or_is_refused_unseen(make_judge, server, monkeypatch, value, usable):
    for name in ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY"):
        monkeypatch.setenv(name, value)
    if usable:
        assert score_one(make_judge()).outcome == "pass"
        return
    with pytest.raises(ConfigError, match="Copy the key again") as refused:
        make_judge()
    assert KEY not in str(refused.value)
