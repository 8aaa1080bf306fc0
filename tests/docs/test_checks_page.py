"""Every example in docs/checks.md gives what the page says."""

import doctest
import json
import re

import pytest

from factbound.guard import Settings, check
from tests.docs.test_docs import ROOT, blocks

PAGE = ROOT / "docs" / "checks.md"
LABELS = {"Passes": "pass", "In doubt": "doubt", "Fails": "fail"}


def table_rows():
    for table in re.findall(r"(?:^\|.*\n)+", PAGE.read_text(), re.MULTILINE):
        header, _, *rows = ([cell.strip(' `"') for cell in line.split("|")] for line in table.splitlines())
        yield from (dict(zip(header, row, strict=True)) for row in rows)


EXAMPLES = [
    pytest.param(row, row[column], label, id=row[column])
    for row in table_rows()
    for column, label in LABELS.items()
    if row.get(column)
]


@pytest.fixture(scope="module")
def clinic():
    """The record that a table's row is about when it gives no facts."""
    examples = doctest.DocTestParser().get_examples(PAGE.read_text())
    [source] = [example.source for example in examples if example.source.startswith("clinic = ")]
    names = {}
    exec(source, names)
    return names["clinic"]


def test_the_sessions_give_what_they_show():
    outcome = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize(("row", "reply", "label"), EXAMPLES)
def test_a_reply_in_a_table_has_the_verdict_of_its_column(clinic, row, reply, label):
    verdict = check(reply, facts=json.loads(row["Facts"]) if row.get("Facts") else clinic)
    assert verdict.label == label
    if label == "fail" and "Kind" in row:
        assert [finding.kind for finding in verdict.findings] == [row["Kind"]]


def test_the_sample_settings_are_accepted(tmp_path):
    path = tmp_path / "factbound.toml"
    path.write_text(blocks(PAGE, "toml")[0])
    assert Settings.load(path).levels == {"duration": "doubt"}
