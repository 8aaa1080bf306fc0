import json
import sys
from pathlib import Path

import pytest

from tests.support.judge_server import JudgeServer, failure
from tests.support.judges import CLINIC, INVENTED, PASSAGE, TRUE

GOOD = {"query": "How long is leave?", "response": TRUE, "context": PASSAGE}
REFERRAL = {"response": "Elm Clinic exists.", "facts": CLINIC}


@pytest.fixture
def server(monkeypatch):
    with JudgeServer() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def gate(replay):
    def run(*arguments, rows=(GOOD,), config=""):
        Path("rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        Path("own.toml").write_text(config)
        files = ["--input", "rows.jsonl", "--output", "results.jsonl", "--config", "own.toml"]
        return replay("gate", *files, "--cache", "cache", *arguments)

    return run


def first_result():
    return json.loads(Path("results.jsonl").read_text().splitlines()[0])


def test_the_two_variables_select_azure(gate, server):
    ran = gate("--min-score", "4.0")
    assert (ran.code, server.steps) == (0, ["groundedness"])
    assert "Initialised GroundednessEvaluator" in ran.out
    assert "100 input and 10 output tokens" in ran.text
    assert gate(rows=[{**GOOD, "response": INVENTED}]).code == 1


def test_no_judge_stands_in_for_a_missing_one(gate, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    assert (gate().code, gate("--judge", "azure").code) == (2, 2)
    assert "--judge local" in gate().text


@pytest.mark.parametrize(
    ("arguments", "config", "judge"),
    [
        (["--mock", "--min-score", "99"], "", "exact"),
        (["--mock"], 'judge = "azure"', "exact"),
        ([], "mock = true", "exact"),
        (["--judge", "deepeval"], "mock = true", "deepeval"),
    ],
)
def test_mock_is_another_name_for_exact_and_a_flag_beats_the_file(gate, server, arguments, config, judge):
    ran = gate(*arguments, config=config)
    assert (ran.code, first_result()["groundedness_setup"]["judge"]) == (0, judge)
    assert ("no judge ran" in ran.text.lower()) == (judge == "exact") != Path("cache").exists()


@pytest.mark.parametrize(
    ("arguments", "config", "message"),
    [
        (["--mock", "--judge", "azure"], "", "cannot go with"),
        (["--judge", "gpt"], "", "no judge 'gpt'"),
        (["--judge", "deepeval", "--min-score", "4"], "", "scale of 0 to 1"),
        (["--min-score", "0.7"], "", "scale of 1 to 5"),
        (["--judge-concurrency", "0"], "", "--judge-concurrency"),
        (["--judge-timeout", "0"], "", "--judge-timeout"),
        (["--max-cost", "nan"], "", "--max-cost"),
        (["--max-cost", "1"], "", "input_price"),
        (["--context-template", "missing.txt"], "", "missing.txt"),
        (["--context-function", "missing:words"], "", "module:function"),
        ([], "[judges.azur]", "not the table of a judge"),
        ([], 'judges = "azure"', "Did you mean `judge`"),
        ([], '[judges.azure]\napi_key = "x"', "no option 'api_key'"),
        ([], '[judges.azure]\nrelevance = "false"', "wrong type"),
        ([], "[judges.azure]\napi_version = 2024-10-21", "Check its quotes"),
    ],
)
def test_a_wrong_option_is_exit_2_before_any_call(gate, server, arguments, config, message):
    ran = gate(*arguments, config=config)
    assert (ran.code, server.calls) == (2, [])
    assert message in ran.text


def test_each_judge_has_its_own_table_and_flags_beat_it(gate, server):
    config = '[judges.azure]\nmin-score = 5\n[judges.deepeval]\nmin_score = 0.9\nmodel = "gpt-4o"'
    for arguments, expected in [
        ([], ("judge", 5)),
        (["--judge-model", "other", "--min-score", "3"], ("other", 3)),
        (["--judge", "deepeval"], ("gpt-4o", 0.9)),
    ]:
        gate(*arguments, config=config)
        setup = first_result()["groundedness_setup"]
        assert (setup["model"], setup["min_score"]) == expected


def test_a_rerun_is_free_unless_the_cache_is_off(gate, server):
    assert [gate().code, gate().code, len(server.calls)] == [0, 0, 1]
    assert [gate("--no-cache").code, len(server.calls)] == [0, 2]


def test_a_dry_run_estimates_and_calls_nothing(gate, server):
    ran = gate("--judge", "deepeval", "--dry-run", "--max-cost", "0.00001")
    assert (ran.code, server.calls) == (0, [])
    assert "2 calls" in ran.text
    assert "over --max-cost" in ran.text


@pytest.mark.parametrize("answer", [failure(401), failure(400, "content_filter")])
def test_a_judge_that_fails_is_exit_2(gate, server, answer):
    server.script(answer)
    assert gate().code == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_context_can_come_from_a_template(gate, server, encoding):
    Path("context.txt").write_text("{name} exists.\r\n\r\nIt is at {address}.\r\n", encoding=encoding)
    assert gate("--context-template", "context.txt", rows=[REFERRAL]).code == 0
    assert "CONTEXT: Elm Clinic exists.\nIt is at 4 Elm Street.\n" in server.calls[0].prompt


def test_the_context_can_come_from_a_function_in_the_working_folder(gate, server, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    Path("own_wording.py").write_text("def words(record):\n    return record['name'] + ' exists.'\n")
    assert gate("--context-function", "own_wording:words", rows=[REFERRAL]).code == 0
    assert "CONTEXT: Elm Clinic exists.\n" in server.calls[0].prompt


def test_must_mention_comes_from_the_flag_or_the_file(gate):
    rows = [{"response": "It is at 4 Elm Street.", "facts": CLINIC}]
    assert gate("--mock", rows=rows).code == 0
    assert gate("--mock", "--must-mention", "name", rows=rows).code == 1
    assert gate("--mock", rows=rows, config='[check]\nmust_mention = ["name"]').code == 1


@pytest.mark.parametrize(("arguments", "sent"), [([], False), (["--keep-personal-data"], True)])
def test_personal_data_reaches_a_hosted_judge_only_on_request(gate, server, arguments, sent):
    trace = {
        **GOOD,
        "id": "a",
        "version": 1,
        "origin": "trace",
        "personal": True,
        "query": "I'm jo@example.org",
    }
    gate(*arguments, rows=[trace])
    assert ("jo@example.org" in server.calls[0].prompt) == sent
