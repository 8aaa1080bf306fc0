import asyncio
import stat
import threading
from dataclasses import replace
from itertools import count, islice

import orjson
import pytest

from factbound.guard.errors import ConfigError
from factbound.guard.exact import CHECK_VERSION, Settings
from factbound.scoring.judges.base import Claim, JudgeError, Judgement, Support
from factbound.scoring.results import Result
from factbound.scoring.running import Policy, Scorer, cache
from tests.support.judges import CLINIC, INVENTED, Scripted, numbered, row, score_one, scorer_for


def echo(case):
    return Judgement(1, case.response, (Claim(case.response, Support.SUPPORTED, "Seen.", 0.9, 0, 4),))


def test_results_keep_input_order_across_batches_and_rows_that_need_no_judge():
    rows = [one for good in numbered(10) for one in (good, row("Thank you!"))]
    judge = Scripted(echo, batch_size=4)
    results = list(Scorer(judge).score(rows))
    assert [result.row.id for result in results] == [one.id for one in rows]
    assert [result.reason for result in results[::2]] == [one.response for one in rows[::2]]
    assert [len(batch) for batch in judge.batches] == [4, 4, 2]


@pytest.mark.parametrize("judge", [None, Scripted(batch_size=8)])
@pytest.mark.parametrize("response", ["Thank you!", INVENTED])
def test_rows_are_read_only_a_little_ahead_and_stopping_leaves_no_thread(judge, response):
    read = count()
    results = Scorer(judge).score(row(response) for _ in read)
    assert len(list(islice(results, 3))) == 3
    results.close()
    assert next(read) < 1000
    assert "factbound-judge" not in [thread.name for thread in threading.enumerate()]


def test_a_crash_costs_only_its_own_batch():
    judge = Scripted(lambda case: 1 / 0 if "Room 1 " in case.response else echo(case))
    results = list(Scorer(judge).score(numbered(3)))
    assert [result.outcome for result in results] == ["pass", "error", "pass"]
    assert "ZeroDivisionError" in results[1].reason


def test_missing_answers_are_errors_and_not_shifted_to_other_rows():
    class Short(Scripted):
        async def judge(self, cases):
            return (await super().judge(cases))[1:]

    assert {result.outcome for result in Scorer(Short(batch_size=3)).score(numbered(3))} == {"error"}


def test_a_judge_that_cannot_be_set_up_stops_the_run():
    class Missing(Scripted):
        def load(self):
            raise ConfigError("No such model.")

    with pytest.raises(ConfigError, match="No such model"):
        list(Scorer(Missing()).score(numbered(5)))
    with pytest.raises(ConfigError, match="No such model"):
        Scorer(Missing()).sign_in()


def test_the_deadline_holds_for_any_judge():
    class Silent(Scripted):
        async def judge(self, cases):
            await asyncio.Event().wait()

    assert "within 0.01 s" in score_one(Silent(), policy=Policy(deadline=0.01)).reason


def test_a_result_survives_a_file():
    result = score_one(Scripted(echo), settings=Settings(must_mention=("name",)), refusals=("Nein.",))
    assert Result.from_json(orjson.loads(orjson.dumps(result.to_json()))) == result


@pytest.mark.parametrize(
    "change",
    [
        {"judge": Scripted(model="two")},
        {"judge": None},
        {"min_score": 0.9},
        {"plain_threshold": True},
        {"settings": Settings(must_mention=["name"])},
        {"refusals": ["Nein."]},
        {"template": "{name} exists."},
        {"template": echo},
    ],
)
def test_setup_records_whatever_changes_a_verdict(change):
    assert Scorer(**{"judge": Scripted(), **change}).setup != Scorer(Scripted()).setup


def test_setup_records_nothing_else(tmp_path):
    policy = Policy(concurrency=2, deadline=1, max_cost=3, cache=tmp_path, ray="head:6379")
    assert Scorer(Scripted(), policy=policy, min_score=0.5).setup == Scorer(Scripted()).setup
    assert Scorer(min_score=4, plain_threshold=True, template="{name}").setup == Scorer().setup


def test_a_rerun_asks_only_about_new_rows_and_gives_the_same_results(tmp_path):
    rows, judge = numbered(5), Scripted(echo, batch_size=2)
    first = list(scorer_for(Scripted(echo), cache=tmp_path).score(rows[:3]))
    scorer = scorer_for(judge, cache=tmp_path)
    assert "2 rows would go to the judge, and 3 are in the cache" in scorer.estimate(rows)
    assert list(scorer.score(rows))[:3] == first
    assert [case.response for case in judge.cases] == [one.response for one in rows[3:]]
    assert (scorer.usage.judged, scorer.usage.cache_hits) == (2, 3)


def test_the_cache_tells_judges_and_inputs_apart(tmp_path):
    one, policy = row("Elm Clinic is a clinic.", facts=CLINIC, query="Where?"), Policy(cache=tmp_path)
    score_one(Scripted(), one, policy=policy)
    for judge, other, options in [
        (Scripted(model="two"), one, {}),
        (Scripted(), replace(one, query="When?"), {}),
        (Scripted(), replace(one, facts={**CLINIC, "distanceKm": 2.4}), {}),
        (Scripted(), one, {"template": "{name} exists."}),
    ]:
        score_one(judge, other, policy=policy, **options)
        assert len(judge.cases) == 1


def test_another_version_of_the_check_misses_the_cache(tmp_path, monkeypatch):
    judge, one, policy = Scripted(), row(), Policy(cache=tmp_path)
    assert score_one(judge, one, policy=policy).setup["check_version"] == CHECK_VERSION
    monkeypatch.setattr(cache, "CHECK_VERSION", CHECK_VERSION + 1)
    score_one(judge, one, policy=policy)
    assert len(judge.cases) == 2


def test_a_cached_verdict_is_weighed_again(tmp_path):
    judge, one, policy = Scripted(Judgement(0.6, "")), row(), Policy(cache=tmp_path)
    assert score_one(judge, one, policy=policy).outcome == "pass"
    assert score_one(judge, one, policy=policy, min_score=0.7).outcome == "fail"
    assert len(judge.cases) == 1


@pytest.mark.parametrize("answer", [JudgeError("No."), Judgement(9, "")])
def test_errors_are_never_cached(answer, tmp_path):
    assert score_one(Scripted(answer), policy=Policy(cache=tmp_path)).outcome == "error"
    assert score_one(Scripted(), policy=Policy(cache=tmp_path)).outcome == "pass"


def test_the_cache_is_private_and_holds_no_personal_data_or_inputs(tmp_path):
    folder = tmp_path / "cache"
    one = row("The canteen will write to jo@example.org.", query="I'm jo@example.org", personal=True)
    score_one(Scripted(echo), one, policy=Policy(cache=folder))
    [file] = folder.iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (folder, file)] == [0o700, 0o600]
    assert b"The canteen will" in file.read_bytes()
    assert b"jo@example.org" not in file.read_bytes()
    assert b"roof garden" not in file.read_bytes()


def test_the_exact_check_and_a_dry_run_leave_no_folder(tmp_path):
    score_one(None, policy=Policy(cache=tmp_path / "cache"))
    scorer_for(Scripted(), cache=tmp_path / "cache").estimate([row()])
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_cache_is_named_before_the_judge_is_asked(tmp_path):
    (tmp_path / "verdicts.sqlite").write_text("not a database, but long enough to be read as one")
    judge = Scripted()
    with pytest.raises(ConfigError, match="--no-cache"):
        score_one(judge, policy=Policy(cache=tmp_path))
    assert judge.cases == []
