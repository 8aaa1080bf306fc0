import re

import pytest

from factbound.guard.errors import ConfigError
from factbound.scoring import AzureJudge, DeepEvalJudge
from tests.support.judge_server import by_overlap
from tests.support.judges import numbered, row, scorer_for

PRICES = {"input_price": 2.0, "output_price": 10.0}


def test_tokens_and_cost_add_up(make_judge, server):
    scorer = scorer_for(make_judge(**PRICES))
    list(scorer.score(numbered(3)))
    usage, calls = scorer.usage, len(server.calls)
    assert (usage.calls, usage.input_tokens, usage.output_tokens) == (calls, 100 * calls, 10 * calls)
    assert usage.cost == pytest.approx(calls * 300 / 1e6)
    assert usage.warnings() == []


def test_a_listed_openai_model_has_a_price(server):
    scorer = scorer_for(DeepEvalJudge())
    list(scorer.score([row()]))
    assert scorer.usage.cost == pytest.approx((200 * 0.10 + 20 * 0.50) / 1e6)


def test_an_unknown_price_is_unknown_and_cannot_be_capped(make_judge):
    scorer = scorer_for(make_judge("our-own-model"))
    assert "cost unknown" in scorer.estimate([row()])
    list(scorer.score([row()]))
    assert scorer.usage.cost is None
    assert scorer.usage.input_tokens > 0
    assert "cost unknown" in scorer.usage.summary()
    with pytest.raises(ConfigError, match="input_price"):
        scorer_for(make_judge("our-own-model"), max_cost=1)


def test_a_call_that_reports_no_tokens_is_judged_and_not_free(make_judge, server):
    server.script(lambda call: by_overlap(call, usage=None))
    scorer = scorer_for(make_judge(**PRICES))
    assert [result.outcome for result in scorer.score([row()])] == ["pass"]
    assert scorer.usage.cost > 0.005
    assert "cost at most" in scorer.usage.summary()


def test_the_cap_holds_even_if_every_call_in_flight_uses_all_it_may(make_judge, server):
    def usage(call):
        return {"prompt_tokens": len(call.prompt), "completion_tokens": call.body["max_tokens"]}

    server.script(lambda call: by_overlap(call, usage=usage(call)))
    scorer = scorer_for(make_judge("own", **PRICES), max_cost=0.2, concurrency=16)
    results = list(scorer.score(numbered(20)))
    charged = (
        sum(2 * u["prompt_tokens"] + 10 * u["completion_tokens"] for u in map(usage, server.calls)) / 1e6
    )
    assert 0.15 < charged <= 0.2
    assert {(result.outcome, result.basis) for result in results} == {("pass", "judge"), ("error", "budget")}
    assert "--max-cost" in scorer.usage.warnings()[0]


def test_a_cap_that_is_enough_leaves_no_row_unjudged(make_judge):
    scorer = scorer_for(make_judge("own", **PRICES), max_cost=0.04, concurrency=16)
    assert {result.outcome for result in scorer.score(numbered(8))} == {"pass"}


def test_a_cap_of_nothing_still_serves_the_cache(make_judge, tmp_path):
    rows = numbered(2)
    list(scorer_for(make_judge(**PRICES), cache=tmp_path).score(rows[1:]))
    scorer = scorer_for(make_judge(**PRICES), cache=tmp_path, max_cost=0)
    assert [result.outcome for result in scorer.score(rows)] == ["error", "pass"]
    assert scorer.usage.calls == 0
    assert scorer.usage.summary() == "Judge: 0 rows sent, 1 from the cache."


@pytest.mark.parametrize("query", [None, "How long is leave?"])
@pytest.mark.parametrize(("make", "options"), [(DeepEvalJudge, {}), (AzureJudge, {"relevance": True})])
def test_a_dry_run_makes_no_call_and_foresees_the_prompts(server, make, options, query):
    scorer, rows = scorer_for(make(**options, **PRICES)), [row(query=query), row("Thank you!")]
    forecast = re.search(r"(\d+) calls, ([\d,]+) input .* about \$0\.0", scorer.estimate(rows))
    assert server.calls == []
    list(scorer.score(rows))
    assert int(forecast[1]) == len(server.calls)
    sent = sum(len(call.prompt) for call in server.calls)
    assert int(forecast[2].replace(",", "")) == pytest.approx(sent / 4, rel=0.1)


def test_questions_with_no_reply_yet_are_not_estimated_as_free(make_judge):
    forecast = scorer_for(make_judge(**PRICES)).estimate([row(None, facts=None)] * 100)
    assert "100 rows have no reply yet" in forecast
    assert "cost about $0." in forecast


@pytest.mark.parametrize("prices", [{"input_price": 1}, {"input_price": -1, "output_price": 1}])
def test_half_a_price_is_refused(make_judge, prices):
    with pytest.raises(ConfigError, match="both"):
        make_judge(**prices)
