"""Each integration inside its real runner, and beside the gate on the same rows."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from factbound.guard import Settings
from factbound.scoring import GroundingEvaluator, assert_grounded
from tests.support.gating import read_lines, write_lines
from tests.support.judge_server import JudgeServer, says

CLINIC = {"name": "Elm Clinic", "address": "4 Elm St", "distance_km": 2}
HELP_LINE = "Our help line is 416-555-0177."
CONFIG = f"""
refusal = "That is outside my remit."
[gate]
must-mention = ["name"]
[check]
allowed = ["{HELP_LINE}"]
levels = {{distance = "doubt"}}
"""
REPLIES = {
    "Elm Clinic is at 4 Elm St.": "pass",
    "Elm Clinic is at 9 Oak Rd.": "fail",
    "It is at 4 Elm St.": "fail",
    f"Elm Clinic is at 4 Elm St. {HELP_LINE}": "pass",
    "That is outside my remit.": "pass",
    "Elm Clinic is 7 km away.": "skipped",
    "": "fail",
}
ROWS = [
    {"query": "Where to" + "?" * n, "response": reply, "facts": CLINIC} for n, reply in enumerate(REPLIES)
]
ROWS += [
    {"query": "Card?", "response": "A card costs $5.", "context": ["A card costs $5."]},
    {"query": "Cost?", "response": "A card costs $15.", "context": ["A card costs $5."]},
    {"query": "Price?", "response": "The fare is $6."},
]
OUTCOMES = [*REPLIES.values(), "pass", "fail", "skipped"]
PASSES = [outcome == "pass" for outcome in OUTCOMES]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "factbound.toml").write_text(CONFIG)
    write_lines(tmp_path / "rows.jsonl", ROWS)
    return tmp_path


def run(project, *arguments):
    environment = os.environ | {"HOME": str(project), "PYTEST_ADDOPTS": "-p no:cacheprovider"}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


def test_the_gate_decides_these_rows_so(project, replay):
    replay("gate", "--input", "rows.jsonl", "--judge", "exact", "--output", "results.jsonl")
    assert [result["groundedness_result"] for result in read_lines(project / "results.jsonl")] == OUTCOMES


def test_pytest_fails_the_same_rows_and_shows_the_wrong_words_and_the_right_value(project):
    (project / "test_chat.py").write_text(f"""
import pytest
from factbound.scoring import assert_grounded

@pytest.mark.parametrize("row", {ROWS!r})
def test_reply(row):
    assert_grounded(**row)
""")
    printed = run(project, "-m", "pytest", "-q", "-p", "no:deepeval").stdout
    assert printed.split()[0] == "".join("." if passes else "F" for passes in PASSES)
    assert '"9 Oak Rd' in printed and '"4 Elm St"' in printed and '"7 km' in printed
    assert "Pass facts=, context= or messages=." in printed
    assert "assertions.py" not in printed


@pytest.mark.parametrize("in_parallel", [True, False])
def test_deepevals_runner_fails_the_same_rows(project, in_parallel):
    script = f"""
import json
from deepeval import evaluate
from deepeval.evaluate import AsyncConfig
from deepeval.test_case import LLMTestCase
from factbound.scoring import GroundingMetric

cases = [
    LLMTestCase(
        input=row["query"], actual_output=row["response"], retrieval_context=row.get("context"), metadata=row
    )
    for row in {ROWS!r}
]
ran = evaluate(cases, [GroundingMetric()], async_config=AsyncConfig(run_async={in_parallel}))
found = {{each.input: (each.success, each.metrics_data[0].reason) for each in ran.test_results}}
open("found.json", "w").write(json.dumps(found))
"""
    ran = run(project, "-c", script)
    assert ran.returncode == 0, ran.stderr
    found = json.loads((project / "found.json").read_text())
    assert [found[row["query"]][0] for row in ROWS] == PASSES
    assert "9 Oak Rd" in found[ROWS[1]["query"]][1]


def test_the_metric_reads_tool_outputs_and_keeps_its_options_when_deepeval_copies_it(project):
    from deepeval.metrics.utils import copy_metrics
    from deepeval.test_case import LLMTestCase, ToolCall

    from factbound.scoring import GroundingMetric

    [metric] = copy_metrics([GroundingMetric(allow_doubts=True, must_mention=[])])
    replies = ("It is at 4 Elm St.", "It is 7 km away.", "It is at 9 Oak Rd.")
    called = [ToolCall(name="nearest_clinic", output=CLINIC)]
    cases = [LLMTestCase(input="Where?", actual_output=reply, tools_called=called) for reply in replies]
    assert [(metric.measure(case), metric.is_successful()) for case in cases] == [
        (1, True),
        (1, True),
        (0, False),
    ]


def test_azures_runner_fails_the_same_rows_and_the_gate_reads_what_it_saves(project, replay):
    script = """
from azure.ai.evaluation import evaluate
from factbound.scoring import GroundingEvaluator

evaluate(data="rows.jsonl", evaluators={"facts": GroundingEvaluator()}, output_path="azure.json")
"""
    ran = run(project, "-c", script)
    assert ran.returncode == 0, ran.stderr
    saved = json.loads((project / "azure.json").read_text())
    assert [row["outputs.facts.grounding_result"] == "pass" for row in saved["rows"]] == PASSES
    assert saved["metrics"]["facts.grounding"] == sum(PASSES) / len(PASSES)

    replay("gate", "--input", "azure.json", "--judge", "exact", "--output", "results.jsonl")
    assert [result["groundedness_result"] for result in read_lines(project / "results.jsonl")] == OUTCOMES


@pytest.mark.parametrize(("fare", "result"), [("$6", "pass"), ("$9", "fail")])
def test_the_evaluator_reads_conversation_and_agent_rows(project, fare, result):
    question, reply = (
        {"role": "user", "content": "Fare?"},
        {"role": "assistant", "content": f"The fare is {fare}."},
    )
    right = {"role": "assistant", "content": "The fare is $6."}
    conversation = {"messages": [question, reply | {"context": "The fare is $6."}, question, right]}
    looked_up = {"role": "tool", "content": [{"type": "tool_result", "tool_result": {"fare_usd": 6}}]}
    evaluate = GroundingEvaluator(must_mention=[])
    assert evaluate(conversation=conversation)["grounding_result"] == result
    assert evaluate(query=[question], response=[looked_up, reply])["grounding_result"] == result


def test_a_row_that_the_evaluator_cannot_read_counts_against_the_mean(project):
    assert GroundingEvaluator()(query=[{"text": "no role"}], response="Hello")["grounding"] == 0


def test_a_review_clears_the_assertion_as_it_clears_the_gate(project, replay):
    reply = "Elm Clinic is at 4 Elm St. Our pharmacy is at 9 Oak Rd."
    write_lines(project / "one.jsonl", [{"id": "a", "query": "Where?", "response": reply, "facts": CLINIC}])
    replay("gate", "--input", "one.jsonl", "--judge", "exact", "--output", "results.jsonl")
    with pytest.raises(AssertionError, match="9 Oak Rd"):
        assert_grounded(reply, CLINIC)
    assert replay("review", "--input", "results.jsonl", "--accept", "a").code == 0
    assert_grounded(reply, CLINIC)
    with pytest.raises(AssertionError, match="8 Oak Rd"):
        assert_grounded(reply.replace("9", "8"), CLINIC)


def test_arguments_beat_the_file_and_facts_may_be_the_apps_own_objects(project):
    @dataclass
    class Clinic:
        name: str
        distance_km: int

    assert_grounded("It is 7 km away.", Clinic("Elm Clinic", 2), must_mention=[], allow_doubts=True)
    with pytest.raises(AssertionError, match="7 km"):
        assert_grounded("Elm Clinic is 7 km away.", CLINIC, settings=Settings(), allow_doubts=True)
    Path("other.toml").write_text("")
    assert_grounded("It is at 4 Elm St.", CLINIC, config="other.toml")


def test_a_missing_reply_never_passes(project):
    with pytest.raises(AssertionError, match="The response is None"):
        assert_grounded(None, CLINIC)


def test_the_judge_that_the_file_names_is_asked_and_no_other(project, monkeypatch):
    passage = "The ferry leaves from the north pier."
    with JudgeServer() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        server.script(says({"score": 2, "reason": "The pier is invented."}), step="groundedness")
        assert_grounded(passage, context=passage, must_mention=[])
        assert not server.calls

        Path("factbound.toml").write_text('judge = "azure"')
        with pytest.raises(AssertionError, match="The pier is invented"):
            assert_grounded(passage, context=passage)
        Path("factbound.toml").write_text('judge = "azure"\n[judges.azure]\nmin_score = 2')
        assert_grounded(passage, context=passage)


def test_the_manuals_assertion_fails_with_the_message_that_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[3] / "docs" / "integrations.md").read_text()
    code, shown = re.findall(r"^```\w+\n(.*?)\n```", page, re.MULTILINE | re.DOTALL)[:2]
    exec(code, names := {})
    with pytest.raises(AssertionError) as raised:
        names["test_the_reply_gives_the_clinics_address"]()
    assert f"AssertionError: {raised.value}" == shown


@pytest.mark.parametrize(("answerable", "score"), [("no", 0), ("FALSE", 0), (0.0, 0), ("?", 0), ("yes", 1)])
def test_the_evaluator_reads_a_yes_or_a_no_as_a_sheet_does(answerable, score):
    row = {"response": "Elm Clinic is at 4 Elm St.", "facts": CLINIC, "answerable": answerable}
    assert GroundingEvaluator()(**row)["grounding"] == score
