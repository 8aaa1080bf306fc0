import json
import subprocess
import sys

import pytest

from factbound.guard import Row, TraceStore
from factbound.guard.errors import InputError
from factbound.replay.sources import read_rows, records
from tests.support.candidates import write_lines

HEADER = "question_text,source_passage,answer_text"
SHEET = f'{HEADER}\nHow long is leave?,"25 days, paid.",25 days.\nIs the café open?,It is.,Yes.\n'
LINES = '{"query": "a", "response": "b"}\n{"query": "c", "response": "d"}\n'


@pytest.fixture
def read(tmp_path):
    def rows(content, name="rows.jsonl"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_rows([path]))

    return rows


def test_a_golden_sheet_becomes_rows(read):
    first, second = read(SHEET, "golden.csv")
    assert (first.query, first.context, first.response) == (
        "How long is leave?",
        "25 days, paid.",
        "25 days.",
    )
    assert (first.origin, first.personal, second.query) == ("golden", False, "Is the café open?")


SAVED_SHEETS = {
    "byte-order mark": "\ufeff" + SHEET,
    "CRLF": SHEET.replace("\n", "\r\n"),
    "CR": SHEET.replace("\n", "\r"),
    "semicolons": SHEET.replace(",", ";").replace("; paid", ", paid"),
    "tabs": SHEET.replace(",", "\t").replace("\t paid", ", paid"),
    "header punctuation": SHEET.replace(HEADER, "Question text:,Source passage *,Answer text?"),
    "header case and spacing": SHEET.replace(HEADER, ' Question Text , "SOURCE-PASSAGE",Answer_Text'),
    "blank rows": SHEET.replace("\nIs", "\n\n,,\n  \nIs") + ",,\n\n",
    "a title": 'Our "golden set\nQuestion,set B\n\n' + SHEET,
    "Excel's separator line": "sep=,\n" + SHEET,
    "a trailing separator": SHEET.replace("\n", ",\n"),
    "decomposed accents": SHEET.replace("é", "e\u0301"),
}


@pytest.mark.parametrize("saved", SAVED_SHEETS.values(), ids=SAVED_SHEETS)
def test_a_sheet_as_people_save_it_reads_like_a_clean_one(read, saved):
    assert read(saved, "saved.CSV") == read(SHEET, "clean.csv")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + LINES,
        LINES.replace("\n", "\r\n \r\n"),
        LINES.rstrip(),
        "\ufeff" + json.dumps([json.loads(line) for line in LINES.splitlines()], indent=2),
    ],
)
def test_json_as_people_save_it_reads_like_a_clean_file(read, saved):
    assert read(saved, "saved.json") == read(LINES)


def test_a_sheet_may_hold_labels_records_and_columns_of_its_own(read):
    sheet = (
        'query,facts,context,Answerable,Status,Topic,response\na,"{""km"": 2}",[1] Text,No,draft,leave,b\n'
    )
    (row,) = read(sheet, "sheet.csv")
    assert (row.facts, row.context, row.answerable, row.origin) == ({"km": 2}, "[1] Text", False, None)
    assert (row.status, row.extra) == (None, {"sheet_status": "draft", "topic": "leave"})


def test_the_triage_shape_is_read_unconverted(read):
    (row,) = read('[{"message": "a", "response_text": "b", "recommended_facility": {"name": "Elm"}}]')
    assert (row.query, row.response, row.facts, row.extra) == ("a", "b", {"name": "Elm"}, {})


def test_empty_facts_stay_apart_from_unknown_ones(read):
    empty, unknown = read('{"query": "a", "facts": [], "context": ""}\n{"query": "b", "facts": null}')
    assert (empty.facts, empty.context, unknown.facts, unknown.context) == ([], "", None, None)


def test_an_old_result_leaves_nothing_behind(read):
    (row,) = read('{"query": "a", "groundedness": 5, "groundedness_result": "pass", "topic": "x"}')
    assert row.extra == {"topic": "x"}


def test_a_trace_is_personal_unless_it_says_otherwise(read):
    rows = read('{"query": "a", "origin": "trace"}\n{"query": "b", "origin": "trace", "personal": false}')
    assert [row.personal for row in rows] == [True, False]


def test_derived_ids_are_unique_and_depend_on_the_request_alone(read):
    before = read('{"query": "a", "response": "x"}\n{"query": "a"}\n{"query": "b"}')
    after = read('{"query": "new"}\n{"query": "b"}\n{"query": "a", "response": "y"}\n{"query": "a"}')
    assert len({row.id for row in before}) == 3
    assert [row.id for row in before] == [after[2].id, after[3].id, after[1].id]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", LINES + '{"query": "e"', "line 3: this is not valid JSON"),
        ("a.jsonl", LINES + '{"query": "e", "facts": NaN}', "line 3: this is not valid JSON.*NaN"),
        ("a.jsonl", LINES + '"text"', "line 3: this is not a JSON object"),
        ("a.jsonl", LINES + '{"prompt": "e"}', r"line 3: the row has no `query`.*\['prompt'\]"),
        ("a.jsonl", LINES + '{"query": 5}', "line 3: `query` must be text"),
        ("a.jsonl", '{"query": "a", "context": [{"text": "b"}]}', "line 1: `context` must be text or a list"),
        ("a.jsonl", '{"query": "a", "grounded": "maybe"}', "line 1: `grounded` must be true or false"),
        ("a.jsonl", '{"query": "a", "weight": 0}', "line 1: `weight` must be a number above 0"),
        ("a.jsonl", '{"query": "a", "request": {"url": "/"}}', "line 1: `request`"),
        ("a.jsonl", '{"query": "a", "request": {"path": 5}}', "line 1: `request`"),
        ("a.jsonl", '{"query": "a", "version": 99}', "line 1: .*upgrade factbound"),
        ("a.jsonl", '{"id": 1, "query": "a"}\n{"id": "1", "query": "b"}', "line 2: the id '1' .* line 1"),
        ("a.jsonl", LINES.encode("utf-16"), "line 1: this is not UTF-8"),
        ("a.jsonl", "\n", "no rows"),
        ("a.json", '[\n{"query": "a"},\n\n{"query": 5}\n]', "line 4: `query` must be text"),
        ("a.json", '[\n{"query": "a"}\n{"query": "b"}\n]', "line 3: this is not valid JSON"),
        ("a.csv", SHEET.encode("cp1252"), "line 3: this is not UTF-8"),
        ("a.csv", "prompt,reply\na,b\n", "line 1: no header names a question column"),
        ("a.csv", SHEET + "Well, what?,a,b\n", "line 4: the row has 4 cells and the header has 3"),
        ("a.csv", SHEET + "What?\n", "line 4: the row has 1 cells"),
        ("a.csv", SHEET + '"What?,a,b\nWhy?,c,d\n', "line 4: a quoted cell is not closed"),
        ("a.csv", SHEET + ",a,b\n", "line 4: the question is empty"),
        ("a.csv", SHEET + SHEET, "line 4: the header is repeated"),
        ("a.csv", "query,Query\na,b\n", "line 1: there are 2 columns named 'query'"),
        ("a.csv", "query,facts\na,Elm Clinic\n", "line 2: the facts cell is not valid JSON"),
        ("a.csv", HEADER, "no rows"),
        ("a.xlsx", b"PK", "workbook cannot be read"),
        ("a.ods", b"PK", "CSV UTF-8"),
    ],
)
def test_anything_else_is_refused_with_its_file_line_and_cause(read, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(content, name)


def test_an_overlong_line_is_refused(read, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW", 20)
    with pytest.raises(InputError, match="line 1: the line is longer than"):
        read(LINES)


def test_a_bad_last_row_is_found_before_any_row_is_given(tmp_path):
    with pytest.raises(InputError, match="line 2"):
        read_rows([write_lines(tmp_path / "a.jsonl", [{"query": "a"}, {"query": 5}])])


@pytest.mark.parametrize(("name", "message"), [("missing.jsonl", "no such file"), (".", "has no traces")])
def test_a_source_with_nothing_in_it_is_refused_even_beside_a_good_one(tmp_path, name, message):
    good = write_lines(tmp_path / "sets" / "a.jsonl", [{"query": "a"}])
    with pytest.raises(InputError, match=message):
        read_rows([good, tmp_path / name])


def test_several_sources_read_as_one_and_can_be_read_again(tmp_path):
    one, two, three = (write_lines(tmp_path / f"{n}.jsonl", [{"query": "a"}]) for n in range(3))
    rows = read_rows([one, two], unanswerable=[three])
    assert [row.answerable for row in rows] == [None, None, False]
    assert len(rows) == len({row.id for row in rows}) == 3


def test_a_column_that_says_unanswerable_is_not_overlooked(read):
    rows = read("question,Unanswerable\na,TRUE\nb,\n", "sheet.csv")
    assert [row.answerable for row in rows] == [False, None]


def test_conversations_of_two_files_are_not_merged(tmp_path):
    files = [write_lines(tmp_path / f"{n}.jsonl", [{"query": "a", "conversation": 1}]) for n in range(2)]
    with pytest.raises(InputError, match="also has a conversation '1'"):
        read_rows(files)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a.jsonl", '{"query": "', '"}'),
        ("a.json", '[{"query": "', '"}]'),
        ("a.json", '{\n"testCases": [{"input": "', '"}]}'),
        ("a.csv", "question\n", "\n"),
        ("a.csv", "", "\n"),
    ],
)
def test_a_huge_line_is_refused_within_a_small_memory_cap(tmp_path, name, before, after):
    (tmp_path / name).write_text(before + "x" * 100_000_000 + after)
    cap = "import resource; resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))"
    command = f"{cap}; from factbound.replay.cli import main; main()"
    arguments = ["gate", "--judge", "exact", "--input", tmp_path / name]
    ran = subprocess.run([sys.executable, "-c", command, *arguments], capture_output=True, text=True)
    (tmp_path / name).unlink()
    assert (ran.returncode, "is longer than 32 MB" in ran.stderr) == (2, True), ran.stderr


@pytest.mark.parametrize("indent", [None, 1])
def test_an_array_may_be_far_larger_than_the_limit_on_its_items(read, monkeypatch, indent):
    monkeypatch.setattr(records, "MAX_ROW", 150)
    rows = [{"query": f'"é" {n}', "facts": [None, True, -1.5e-7, "😀" * (n % 5)]} for n in range(200)]
    assert [row.facts for row in read(json.dumps(rows, indent=indent))] == [row["facts"] for row in rows]


def test_a_cell_is_never_run_and_one_that_is_cut_short_is_refused(read):
    for cell in ("['a', __import__('os').getcwd()]", "['The pool opens at 7 am.', 'Lock"):
        with pytest.raises(InputError, match="line 2: the context cell is not valid"):
            read(f'question,context\nWhen?,"{cell}"\n', "a.csv")


def test_a_segment_named_as_a_file_has_its_histories_restored(tmp_path):
    said = [{"role": "user", "content": f"Question {turn}. " * 100} for turn in range(8)]
    store = TraceStore(tmp_path, retention_days=None)
    for turn in (4, 8):
        store.add(Row(id=str(turn), origin="trace", conversation="a", messages=said[:turn]))
    store.close()
    [segment] = tmp_path.rglob("*.jsonl")
    assert segment.read_text().count("Question 1.") == 100
    assert [row.messages for row in read_rows([segment])] == [said[:4], said]
