import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from factbound.guard.verdict import Finding
from factbound.scoring.gate.faults import Fault
from factbound.scoring.gate.run import Entry
from factbound.scoring.reports.console import print_summary
from factbound.scoring.reports.page import render
from factbound.scoring.reports.page.rows import pieces, row_json
from factbound.scoring.reports.terminal import highlight, safe
from tests.support.gating import results
from tests.support.reporting import MARKUP, caught, full_of_markup, judged, write_report


def tags_of(html):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.feed(html)
    return tags


@pytest.fixture
def marked_up(tmp_path):
    return write_report(tmp_path, full_of_markup(), by=["topic"])


def test_text_stays_text_on_the_terminal(marked_up, capsys):
    print_summary(marked_up, [])
    out = capsys.readouterr().out
    assert "[bold]b[/]" in out
    assert not re.search(r"[\x1b\x00\u202e]|::error|##vso\[|^# Title", out, re.MULTILINE)


def test_text_stays_text_in_markdown(marked_up, tmp_path):
    html = MarkdownIt().enable("table").render((tmp_path / "summary.md").read_text())
    assert not {"script", "img", "a", "h1"} & set(tags_of(html))
    failures = html[html.index("Failures") : html.index("Errors")]
    assert failures.count("<td>") == 6
    assert failures.count("<code>&lt;/script&gt;") == 4


def test_text_stays_text_in_xml(marked_up, tmp_path):
    case = ElementTree.parse(tmp_path / "junit.xml").find("testsuite[@name='rows']/testcase")
    assert case.get("name") == safe(MARKUP)
    assert f"reply: {safe(MARKUP)}" in case.find("failure").text


def test_text_stays_text_in_html(marked_up, tmp_path):
    tags = tags_of((tmp_path / "report.html").read_text())
    assert tags.count("script") == 2
    assert not {"img", "a", "link"} & set(tags)


def test_junit_counts_limits_and_rows(tmp_path):
    write_report(tmp_path, results(passed=3, failed=2, judge_error=1, skipped=1, refused=1))
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for suite, expected in zip([root, *root], [(10, 3, 1, 1), (2, 1, 0, 0), (8, 2, 1, 1)], strict=True):
        assert tuple(int(suite.get(name)) for name in tags) == expected
        assert tuple(len(list(suite.iter(tag))) for tag in tags.values()) == expected


def test_safe_text_keeps_its_offsets_and_its_ordinary_characters():
    text = highlight("\x1b\nCall 555", [Finding("phone", 7, 10, "555")])
    assert [text.plain[span.start : span.end] for span in text.spans] == ["555"]
    assert safe("Café 👩‍⚕️ std::vector #1 [a]") == "Café 👩‍⚕️ std::vector #1 [a]"


def test_the_terminal_shows_a_late_fault_and_each_kind_of_failure(tmp_path, capsys):
    rows = [caught(f"r{n}", f"{'Filler. ' * 100}Call 555 now.", "555") for n in range(30)]
    print_summary(write_report(tmp_path, [*rows, judged("j", "It has a pool.", "a pool", "No pool.")]), [])
    out = capsys.readouterr().out
    assert "Call 555 now." in out
    assert '"a pool" is not in the facts' in out
    assert "11 more failures" in out


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([], ["abcdef"]),
        ([(0, 2), (4, 6)], ["", "ab", "cd", "ef", ""]),
        ([(2, 3), (1, 5), (6, 6)], ["a", "bcde", "f"]),
    ],
)
def test_a_reply_is_cut_where_it_is_marked(spans, expected):
    assert pieces("abcdef", [Fault("name", "", None, *span) for span in spans]) == expected


@pytest.mark.parametrize(
    ("expected", "marked"),
    [("4 Elm Street", ["address"]), ("2.3 km", ["km"]), ("has_er: false", ["has_er"]), ("2.35 km", [])],
)
def test_the_fact_that_a_fault_points_at_is_marked(expected, marked):
    facts = {"address": "4 Elm Street", "floor": 3, "km": 2.3, "has_er": False, "parking": False}
    row = json.loads(row_json(Entry(caught("a", "Wrong.", "Wrong", expected, facts=facts))))
    assert [name for name, _, is_marked in row["facts"] if is_marked] == marked


def test_a_full_page_keeps_late_failures_and_says_what_it_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(render, "MAX_ROWS", 3)
    write_report(tmp_path, results(passed=10, failed=1))
    page = (tmp_path / "report.html").read_text()
    assert '{"id":"10","group":"failed"' in page
    assert "7 rows did not fit" in page
