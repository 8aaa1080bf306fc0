import sys
from datetime import datetime

import pytest
from openpyxl import Workbook

from factbound.guard.errors import ConfigError, InputError
from factbound.replay.sources import read_rows, records

HEADER = ["ID", "Question", "Answer", "Answerable", "Asked"]


def saved(path, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_a_workbook_reads_like_the_same_sheet_in_csv(tmp_path):
    rows = [["Golden set"], [], HEADER, [1.0, "Fare?", 6, True, datetime(2026, 1, 2)], [], [2, "Dogs?"]]
    (tmp_path / "a.csv").write_text(f"{','.join(HEADER)}\n1,Fare?,6,yes,2026-01-02T00:00:00\n2,Dogs?,,,\n")
    assert list(read_rows([saved(tmp_path / "a.xlsx", cases=rows)])) == list(read_rows([tmp_path / "a.csv"]))


def test_every_visible_sheet_with_questions_is_read_and_the_others_are_named(tmp_path):
    sheets = {name: [["question"], [name]] for name in ("fares", "old", "pets")}
    rows = read_rows([saved(tmp_path / "a.xlsx", notes=[["Read me"]], **sheets)])
    assert [row.query for row in rows] == ["fares", "pets"]
    assert "left out 'notes', 'old'" in rows.notes[0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, [1, "Fare?", "Six", "maybe"]], "sheet 'cases', row 2: `answerable` must be"),
        ([["prompt"], ["Fare?"]], "no header names a question column.*'cases'"),
    ],
)
def test_a_fault_is_named_with_its_sheet_and_row(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        read_rows([saved(tmp_path / "a.xlsx", cases=rows)])


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW", 10_000)
    with pytest.raises(InputError, match="a sheet holds more than"):
        read_rows([saved(tmp_path / "a.xlsx", cases=[["question"], ["x" * 30_000]])])


def test_without_the_extra_the_message_names_it(tmp_path, monkeypatch):
    path = saved(tmp_path / "a.xlsx", cases=[HEADER])
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(ConfigError, match=r"\[xlsx\]"):
        read_rows([path])
