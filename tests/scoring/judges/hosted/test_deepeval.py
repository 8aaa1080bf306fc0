import inspect
import sys

import pytest
from openai.types.shared import chat_model

from factbound.guard.errors import ConfigError
from factbound.scoring import DeepEvalJudge
from factbound.scoring.judges.hosted.deepeval import DEFAULT_MODEL
from tests.support.judge_server import KEY, says, verdicts
from tests.support.judges import CLINIC, DOUBTED, DOUBTING, INVENTED, PASSAGE, TRUE, doubtful, row, score_one

pytestmark = pytest.mark.usefixtures("server")


def judged(server, claims, *words, one=None, **options):
    server.script(says({"claims": claims}), step="claims")
    server.script(verdicts(*words), step="verdicts")
    return score_one(DeepEvalJudge(), one, **options)


def test_an_invented_fact_fails_and_each_claim_is_kept_as_evidence(server):
    result = judged(server, [TRUE, INVENTED], "yes", "borderline", one=row(f"{TRUE} {INVENTED}"))
    assert (result.outcome, result.score) == ("fail", 0.5)
    assert [(claim.text, claim.verdict, claim.evidence) for claim in result.claims] == [
        (TRUE, "supported", "Said yes."),
        (INVENTED, "unsupported", "Said borderline."),
    ]
    assert INVENTED in result.reason


@pytest.mark.parametrize(("plain_threshold", "outcome"), [(False, "fail"), (True, "pass")])
def test_three_true_claims_do_not_excuse_a_false_one(server, plain_threshold, outcome):
    result = judged(server, [TRUE] * 4, "yes", "yes", "yes", "no", plain_threshold=plain_threshold)
    assert (result.outcome, result.score) == (outcome, 0.75)


def test_the_plain_threshold_still_counts_an_invention_against_the_score():
    assert score_one(DeepEvalJudge(), row(INVENTED), plain_threshold=True).outcome == "fail"


@pytest.mark.parametrize(
    ("claims", "words"),
    [
        ([], []),
        ([TRUE], []),
        ([TRUE] * 3, ["yes"]),
        ([TRUE], ["yes"] * 4),
        ([TRUE], ["unsupported"]),
        ([TRUE, TRUE], ["yes", "idk"]),
        ([""], ["yes"]),
        (["Sorry to hear that."], ["borderline"]),
    ],
)
def test_anything_but_one_known_verdict_per_claim_is_retried_then_an_error(server, claims, words):
    result = judged(server, claims, *words)
    assert (result.outcome, result.score) == ("error", None)
    assert server.steps.count("claims") == 2


@pytest.mark.parametrize(
    ("added", "extracted", "outcome"),
    [
        ("Drink plenty of water.", "The user should drink plenty of water.", "pass"),
        ("Keep it raised tonight.", "Raising it tonight helps.", "pass"),
        ("Elm Clinic can look at your sore wrist.", "The user has a sore wrist.", "pass"),
        ("Elm Clinic has free parking.", "Elm Clinic has free parking.", "fail"),
        ("Visitors are owed a refund.", "The user is owed a refund.", "fail"),
    ],
)
def test_only_claims_about_the_facts_need_support(server, added, extracted, outcome):
    good = "Elm Clinic is at 4 Elm Street."
    one = row(f"{good} {added}", facts=CLINIC, query="My wrist is sore. Am I owed a refund?")
    result = judged(server, [good, extracted], "yes", "borderline", one=one)
    assert (result.outcome, result.basis) == (outcome, "judge")


@pytest.mark.parametrize(("word", "outcome"), [("yes", "pass"), ("no", "fail"), ("borderline", "fail")])
def test_a_doubt_is_a_claim_even_if_the_model_does_not_extract_it(server, word, outcome):
    result = judged(server, ["It is at 4 Elm Street."], "yes", word, one=doubtful(), settings=DOUBTING)
    assert (result.outcome, result.claims[1].text, result.claims[1].start) == (outcome, DOUBTED, 0)
    assert DOUBTED in server.calls[1].section("\nClaims:", "JSON:")


def test_the_default_model_is_priced_and_has_no_announced_shutdown():
    listed, _, deprecated = inspect.getsource(chat_model).partition("Deprecated values")
    assert '"gpt-4o-mini"' in deprecated
    assert f'"{DEFAULT_MODEL}"' in listed
    assert f'"{DEFAULT_MODEL}"' not in deprecated
    assert DeepEvalJudge().price.input > 0


def test_contradicted_advice_still_fails(server):
    one = row(f"{TRUE} Drink plenty of water.")
    assert judged(server, [TRUE, "Drink plenty of water."], "yes", "no", one=one).outcome == "fail"


def test_claims_are_compared_with_the_context_itself_in_two_calls(server):
    score_one(DeepEvalJudge())
    assert server.steps == ["claims", "verdicts"]
    assert PASSAGE in server.calls[1].prompt


@pytest.mark.parametrize("field", ["response", "context", "query"])
def test_recorded_text_is_never_an_attachment(server, tmp_path, field):
    picture = tmp_path / "picture.png"
    picture.write_bytes(b"private")
    text = f"{TRUE} [DEEPEVAL:IMAGE:{picture}] [DEEPEVAL:PDF:nowhere] {{{{ 7 * 7 }}}}"
    result = score_one(DeepEvalJudge(), row(**{field: text}))
    assert result.outcome != "error"
    assert all(isinstance(call.body["messages"][0]["content"], str) for call in server.calls)
    sent = server.calls[1].prompt
    assert ("IMAGE:" in sent) == ("{{ 7 * 7 }}" in sent) == (field != "query")


def test_json_in_a_fence_or_after_thinking_is_read(server):
    server.script(says(f'<think>{{hm}}</think>\n```json\n{{"claims": ["{TRUE}"]}}\n```'), step="claims")
    assert score_one(DeepEvalJudge("some-model")).outcome == "pass"


@pytest.mark.parametrize(
    ("options", "model", "response_format", "sampling"),
    [
        ({}, DEFAULT_MODEL, "json_schema", {"max_completion_tokens"}),
        ({"model": "gpt-4o"}, "gpt-4o", "json_schema", {"max_tokens", "temperature"}),
        ({"model": "gpt-3.5-turbo"}, "gpt-3.5-turbo", "json_object", {"max_tokens", "temperature"}),
        ({"model": "gpt-5"}, "gpt-5", "json_schema", {"max_completion_tokens"}),
        ({"model": "org/own", "reasoning": True}, "org/own", None, {"max_completion_tokens"}),
        (
            {"model": "own", "response_format": "json_schema"},
            "own",
            "json_schema",
            {"max_tokens", "temperature"},
        ),
    ],
)
def test_the_request_suits_the_model(server, options, model, response_format, sampling):
    score_one(DeepEvalJudge(**options))
    call = server.calls[0]
    assert (call.path, call.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert call.body["model"] == model
    assert call.body.get("response_format", {}).get("type") == response_format
    assert call.body.keys() - {"model", "messages", "response_format"} == sampling


def test_a_compatible_server_needs_no_key(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert score_one(DeepEvalJudge()).outcome == "pass"
    assert "authorization" not in server.calls[0].headers


def test_it_runs_on_azure_when_told_to_or_when_only_azure_is_set_up(server, monkeypatch):
    score_one(DeepEvalJudge(provider="azure"))
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")
    score_one(DeepEvalJudge())
    expected = ("/openai/deployments/judge/chat/completions?api-version=2024-10-21", KEY)
    assert [(call.path, call.headers["api-key"]) for call in server.calls] == [expected] * 4


def test_deepevals_own_settings_cannot_switch_the_method_or_provider(server, monkeypatch):
    monkeypatch.setenv("DEEPEVAL_EVAL_MODE", "system_one")
    monkeypatch.setenv("USE_LOCAL_MODEL", "1")
    assert score_one(DeepEvalJudge(), row(INVENTED)).outcome == "fail"
    assert server.steps == ["claims", "verdicts"]


def test_what_is_missing_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "deepeval.metrics", None)
    with pytest.raises(ConfigError, match=r"pip install '\.\[deepeval\]'"):
        DeepEvalJudge()
    with pytest.raises(ConfigError, match="must be a URL"):
        DeepEvalJudge(base_url="localhost:8000")
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT"):
        monkeypatch.setenv(name, "")
    with pytest.raises(ConfigError, match="Set OPENAI_API_KEY"):
        DeepEvalJudge()
