"""Files as DeepEval, Ragas, Azure AI Evaluation and pandas write them. samples/write.py made the samples."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from factbound.guard.errors import InputError
from factbound.replay.sources import read_rows
from tests.replay.sources.samples.write import CHATS, PASSAGES
from tests.support.gating import read_lines, write_lines

SAMPLES = Path(__file__).parent / "samples"
FARE = {"port": "Skye", "fare_usd": 6}
QUESTION, RIGHT = CHATS[0]
WRONG = CHATS[1][1]


def parts(path):
    return [(row.query, row.response, row.context, row.origin) for row in read_rows([path])]


def outcomes(replay, path):
    Path("factbound.toml").write_text("[check]\nstrict = true")
    replay("gate", "--input", path, "--judge", "exact", "--output", "results.jsonl")
    return [result["groundedness_result"] for result in read_lines(Path("results.jsonl"))]


EXPECTED = [(question, reply, PASSAGES, None) for question, reply in CHATS]


@pytest.mark.parametrize("name", ["ragas.csv", "ragas.jsonl", "ragas_datasets.csv"])
def test_a_ragas_data_set_keeps_its_passages_apart(name):
    assert parts(SAMPLES / name) == EXPECTED


@pytest.mark.parametrize("name", ["ragas.csv", "ragas_agent.csv", "ragas_agent.jsonl"])
def test_the_gate_fails_the_wrong_fare_in_a_ragas_file(replay, name):
    assert outcomes(replay, SAMPLES / name) == ["pass", "fail"]


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.csv", lambda table, path: table.to_csv(path)),
        ("a.xlsx", lambda table, path: table.to_excel(path)),
        ("a.json", lambda table, path: table.to_json(path)),
        ("a.json", lambda table, path: table.to_json(path, orient="records", indent=1)),
        ("a.jsonl", lambda table, path: table.to_json(path, orient="records", lines=True)),
        ("a.json", lambda table, path: path.write_text(json.dumps(table.to_dict("list"), indent=2))),
    ],
)
def test_an_old_ragas_data_set_is_read_however_pandas_saved_it(tmp_path, name, save):
    rows = [{"question": q, "answer": a, "contexts": PASSAGES, "ground_truth": "$6"} for q, a in CHATS]
    save(pd.DataFrame(rows), tmp_path / name)
    assert parts(tmp_path / name) == EXPECTED


@pytest.mark.parametrize("kind", ["json", "jsonl", "csv"])
class TestDeepEvalGoldens:
    def saved(self, goldens, kind, folder):
        from deepeval.dataset import EvaluationDataset

        return EvaluationDataset(goldens).save_as(kind, str(folder), "goldens")

    def test_what_was_retrieved_beats_what_should_have_been(self, kind, tmp_path):
        from deepeval.dataset import Golden

        goldens = [
            Golden(input=question, actual_output=reply, retrieval_context=PASSAGES, context=[WRONG])
            for question, reply in CHATS
        ]
        assert parts(self.saved(goldens, kind, tmp_path)) == EXPECTED

    def test_an_expected_output_is_no_reply(self, kind, tmp_path):
        from deepeval.dataset import Golden

        table = "| Port | Fare |\n|---|---|\n| Skye | $6 |"
        goldens = [Golden(input=QUESTION, expected_output=RIGHT, context=[table])]
        assert parts(self.saved(goldens, kind, tmp_path)) == [(QUESTION, None, [table], None)]

    def test_a_tools_output_is_the_facts(self, kind, tmp_path, replay):
        from deepeval.dataset import Golden
        from deepeval.test_case import ToolCall

        called = [ToolCall(name="fare", input_parameters={"port": "Skye"}, output=FARE)]
        goldens = [
            Golden(input=question, actual_output=reply, tools_called=called) for question, reply in CHATS
        ]
        assert outcomes(replay, self.saved(goldens, kind, tmp_path)) == ["pass", "fail"]

    def test_each_turn_of_a_conversation_is_a_row(self, kind, tmp_path):
        from deepeval.dataset import ConversationalGolden
        from deepeval.test_case import Turn

        turns = [
            turn
            for question, reply in CHATS
            for turn in (
                Turn(role="user", content=question),
                Turn(role="assistant", content=reply, retrieval_context=PASSAGES),
            )
        ]
        path = self.saved([ConversationalGolden(scenario="Asks twice", turns=turns)], kind, tmp_path)
        assert parts(path) == EXPECTED
        first, second = read_rows([path])
        assert (first.turn, second.turn, first.conversation) == (1, 2, second.conversation)

        with pytest.raises(InputError, match="the conversation has no messages"):
            parts(self.saved([ConversationalGolden(scenario="Asks twice")], kind, tmp_path))


def test_a_deepeval_test_run_is_read_as_its_runner_saves_it(tmp_path):
    script = f"""
from deepeval import evaluate
from deepeval.metrics import ExactMatchMetric
from deepeval.test_case import LLMTestCase
cases = [
    LLMTestCase(input=question, actual_output=reply, expected_output="$6", retrieval_context={PASSAGES!r})
    for question, reply in {CHATS!r}
]
evaluate(cases, [ExactMatchMetric()])
"""
    environment = os.environ | {"DEEPEVAL_RESULTS_FOLDER": "runs", "HOME": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True, capture_output=True
    )
    for path in (tmp_path / ".deepeval" / ".latest_test_run.json", next((tmp_path / "runs").glob("*.json"))):
        assert sorted(parts(path)) == sorted(EXPECTED)


def test_each_reply_of_an_azure_conversation_has_its_own_context_and_the_shared_one(tmp_path):
    messages = [
        {"role": "assistant", "content": "Welcome aboard."},
        {"role": "user", "content": QUESTION},
        {"role": "assistant", "content": RIGHT, "context": {"citations": [{"content": "It is $6."}]}},
        {"role": "user", "content": "Dogs?"},
        {"role": "user", "content": "And cats?"},
        {"role": "assistant", "content": "Free."},
    ]
    row = {"id": "a", "conversation": {"messages": messages, "context": "Pets go free."}}
    first, second = read_rows([write_lines(tmp_path / "a.jsonl", [row])])
    assert (first.id, first.context) == ("a-1", ["Pets go free.", '{"citations":[{"content":"It is $6."}]}'])
    assert (second.id, second.query, second.context) == ("a-2", "And cats?", ["Pets go free."])


def agent_row(*last):
    call = {"type": "tool_call", "tool_call_id": "c1", "name": "fare", "arguments": {}}
    return {
        "query": [
            {"role": "user", "content": "Hello"},
            {"role": "assistant", "content": RIGHT},
            {"role": "user", "content": [{"type": "text", "text": QUESTION}]},
        ],
        "response": [
            {"role": "assistant", "content": [call]},
            {"role": "tool", "tool_call_id": "c1", "content": [{"type": "tool_result", "tool_result": FARE}]},
            *({"role": "assistant", "content": [{"type": "text", "text": text}]} for text in last),
        ],
    }


def test_an_azure_agents_last_message_is_held_against_its_tools(replay, tmp_path):
    rows = [agent_row(RIGHT), agent_row(WRONG), agent_row(), agent_row(RIGHT) | {"response": []}]
    assert outcomes(replay, write_lines(tmp_path / "a.jsonl", rows)) == ["pass", "fail", "error", "error"]


def test_in_azures_results_the_targets_reply_beats_the_data_sets(tmp_path):
    row = {"inputs.query": QUESTION, "inputs.response": RIGHT, "inputs.context": "It is $6."}
    rows = [row | {"outputs.response": reply, "outputs.f1.response": 1} for reply in (WRONG, float("nan"))]
    (tmp_path / "results.json").write_text(json.dumps({"rows": rows, "metrics": {}, "studio_url": None}))
    assert [reply for _, reply, *_ in parts(tmp_path / "results.json")] == [WRONG, None]


@pytest.mark.parametrize(
    ("more", "last", "read"),
    [
        ({}, [{"role": "assistant", "content": RIGHT}], (QUESTION, RIGHT, 2)),
        ({}, [], (QUESTION, None, 2)),
        ({"response": WRONG}, [], (QUESTION, WRONG, 2)),
        ({"response": None}, [{"role": "assistant", "content": RIGHT}], (QUESTION, None, 3)),
        ({"query": "And back?"}, [{"role": "assistant", "content": RIGHT}], ("And back?", None, 3)),
    ],
)
def test_the_last_message_is_the_reply_only_when_the_row_says_nothing_else(tmp_path, more, last, read):
    messages = [{"role": "system", "content": "It is $6."}, {"role": "user", "content": QUESTION}, *last]
    [row] = read_rows([write_lines(tmp_path / "a.jsonl", [{"messages": messages, **more}])])
    assert (row.query, row.response, len(row.messages)) == read
