"""`--column`, fields that went unread, and expected answers."""

import json

import pytest

from factbound.replay.sources import read_rows
from factbound.scoring import score_transcript
from tests.support.gating import write_lines

PASSAGE, RIGHT, WRONG = "The basic plan is $11 a month.", "You pay $11 a month.", "You pay $14 a month."
GATE = ("gate", "--judge", "exact", "--input")


def test_columns_are_named_as_the_header_spells_them(replay, tmp_path):
    (tmp_path / "a.csv").write_text(f"Export\nCustomer message;Reply;Docs\nPrice?;{RIGHT};['{PASSAGE}']\n")
    columns = ("--column", "query=Customer message", "--column", "response=Reply", "--column", "context=docs")
    assert replay(*GATE, "a.csv", *columns).code == 0
    assert "--column query=NAME" in replay(*GATE, "a.csv").text


def test_a_selector_reads_nested_fields_of_a_row_and_of_a_cell(tmp_path):
    log = {"ask": {"text": "Price?"}, "hits": [{"body": PASSAGE}]}
    cell = json.dumps(log).replace('"', '""')
    (tmp_path / "a.csv").write_text(f'log\n"{cell}"\n')
    for path in (write_lines(tmp_path / "a.jsonl", [{"log": log}]), tmp_path / "a.csv"):
        [row] = read_rows([path], columns={"query": "log.ask.text", "context": "log.hits[].body"})
        assert (row.query, row.context) == ("Price?", [PASSAGE])


def test_nothing_else_fills_a_named_field(tmp_path):
    rows = [{"query": "a", "response": RIGHT, "out": out} for out in ({}, {"text": WRONG})]
    read = read_rows([write_lines(tmp_path / "a.jsonl", rows)], columns={"response": "out.text"})
    assert [(row.response, row.extra["own_response"]) for row in read] == [(None, RIGHT), (WRONG, RIGHT)]


def test_a_name_leaves_other_files_and_our_own_rows_alone(tmp_path):
    own = write_lines(tmp_path / "own.jsonl", [{"ask": "a"}])
    plain = write_lines(tmp_path / "plain.jsonl", [{"query": "b"}])
    ours = write_lines(
        tmp_path / "ours.jsonl", [{"version": 2, "origin": "replay", "query": "c", "ask": "x"}]
    )
    assert [row.query for row in read_rows([own, plain, ours], columns={"query": "ask"})] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ("context=docz", "--column context=docz matches no row"),
        ("contxt=docs", "Did you mean context?"),
        ("docs", "write FIELD=NAME"),
    ],
)
def test_a_column_that_cannot_work_stops_the_command(replay, tmp_path, column, message):
    write_lines(tmp_path / "a.jsonl", [{"query": "a", "response": RIGHT, "docs": PASSAGE}])
    ran = replay(*GATE, "a.jsonl", "--column", column)
    assert (ran.code, message in ran.text) == (2, True)


def test_an_unread_field_is_named_when_no_row_has_facts(replay, tmp_path):
    write_lines(tmp_path / "a.jsonl", [{"query": "a", "response": RIGHT, "docs": PASSAGE, "truth": "$11"}])
    ran = replay(*GATE, "a.jsonl")
    assert ran.code != 0
    assert "these fields were not read: 'docs'. If" in ran.text
    assert "not read" not in replay(*GATE, "a.jsonl", "--column", "context=docs").text


def test_questions_that_are_yet_to_be_sent_need_no_facts(tmp_path):
    assert read_rows([write_lines(tmp_path / "a.jsonl", [{"query": "a", "topic": "price"}])]).notes == []


@pytest.mark.parametrize("missing", [{"response": None}, {"response": ""}, {"response_text": None}, {}])
def test_an_expected_answer_never_stands_in_for_a_missing_reply(replay, tmp_path, missing):
    row = {"question": "Price?", "context": PASSAGE, "answer": RIGHT}
    write_lines(tmp_path / "a.jsonl", [row | missing] * 9 + [row | {"response": RIGHT}])
    assert [row.response for row in read_rows(["a.jsonl"])].count(RIGHT) == 1
    assert replay(*GATE, "a.jsonl").code != 0


def test_nor_does_it_for_an_empty_cell(tmp_path):
    (tmp_path / "a.csv").write_text(f"question,source_passage,answer,response\nPrice?,{PASSAGE},{RIGHT},\n")
    [row] = read_rows([tmp_path / "a.csv"])
    assert (row.response, row.origin) == (None, None)


@pytest.mark.parametrize(
    ("beside", "origin"), [("truth", None), ("reference", "golden"), ("topic", "golden")]
)
def test_answer_is_the_models_when_the_expected_one_stands_beside_it(tmp_path, beside, origin):
    [row] = read_rows([write_lines(tmp_path / "a.jsonl", [{"question": "a", "answer": RIGHT, beside: "x"}])])
    assert (row.response, row.origin) == (RIGHT, origin)


@pytest.mark.parametrize("row", [{"messages": 3}, {"messages": ["hi"], "version": 1, "origin": "replay"}])
def test_a_users_own_field_called_messages_is_kept(tmp_path, row):
    [read] = read_rows([write_lines(tmp_path / "a.jsonl", [{"query": "a", **row}])])
    assert (read.messages, read.extra) == (None, {"own_messages": row["messages"]})


@pytest.mark.parametrize("name", ["prediction", "output", "generated_answer", "modelResponse", "reply"])
@pytest.mark.parametrize("passages", ["context", "contexts"])
def test_an_answer_beside_a_reply_under_another_name_is_not_scored(replay, name, passages):
    row = {"question": "Price?", "answer": RIGHT, name: WRONG, passages: [PASSAGE]}
    ran = replay(*GATE, write_lines("a.jsonl", [row]))
    assert ran.code == 2
    assert f"add --column response={name}." in ran.text
    assert replay(*GATE, "a.jsonl", "--column", f"response={name}").code == 1
    assert replay(*GATE, "a.jsonl", "--column", "response=answer").code == 0
    assert not score_transcript(row, None)["success"]
