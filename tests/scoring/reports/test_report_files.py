import re
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from factbound.guard.reviews import Decision, Reviews, Trail
from factbound.guard.rows import Row
from factbound.scoring.gate.faults import Fault
from factbound.scoring.reports.console import print_summary
from factbound.scoring.reports.page import render
from factbound.scoring.reports.terminal import excerpt, safe
from factbound.scoring.running import Scorer
from tests.support.gating import FACTS, read_summary, results
from tests.support.reporting import MARKUP, caught, doubted, full_of_markup, judged, write_report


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
    assert failures.count("<td>") == 8
    assert failures.count("<code>&lt;/script&gt;") == 6


def test_text_stays_text_in_xml(marked_up, tmp_path):
    case = ElementTree.parse(tmp_path / "junit.xml").find("testsuite[@name='rows']/testcase")
    assert case.get("name") == safe(MARKUP)
    assert f"reply: {safe(MARKUP)}" in case.find("failure").text


def test_text_stays_text_in_html(marked_up, tmp_path):
    tags = tags_of((tmp_path / "report.html").read_text())
    assert tags.count("script") == 2
    assert not {"img", "a", "link"} & set(tags)


def test_junit_counts_limits_and_rows(tmp_path):
    summary = write_report(tmp_path, results(passed=3, failed=2, judge_error=1, skipped=1, refused=1))
    limits = len(summary.decision.checks)
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    tags = {"tests": "testcase", "failures": "failure", "errors": "error"}
    for suite, expected in zip([root, *root], [(8 + limits, 3, 1), (limits, 1, 0), (8, 2, 1)], strict=True):
        assert tuple(int(suite.get(name)) for name in tags) == expected
        assert tuple(len(list(suite.iter(tag))) for tag in tags.values()) == expected
    assert [suite.get("skipped") for suite in root] == ["0", "1"]


@pytest.fixture
def mixed(tmp_path):
    """A failure, a doubt, a row that a review cleared, and a decision that matches nothing."""
    used, stale = (Decision(decision="fine", statement=text, kind="claim") for text in ("A pool.", "A gym."))
    asked = [{"role": "user", "content": "How far?"}]
    rows = [
        caught("bad", "Call 555-0199.", "555-0199", "555-0142", field="desk.phone", query="Whom do I call?"),
        doubted("unsure", "It is 3 km away.", "3 km", facts=FACTS, messages=asked),
        replace(results(passed=1)[0], review=Trail((used.id,), changed=True)),
    ]
    return write_report(tmp_path, rows, reviews=Reviews([used, stale]))


# What junit-10.xsd of Jenkins's xUnit plugin allows, of the elements that are written here.
JENKINS = {
    "testsuites": ("name time tests failures errors", "testsuite"),
    "testsuite": ("name tests failures errors skipped time timestamp", "testcase system-out"),
    "testcase": ("name classname time", "skipped error failure"),
    **dict.fromkeys(("failure", "error", "skipped"), ("type message", "")),
    "system-out": ("", ""),
}
REVIEWED = "Reviews changed 1 row: 1 cleared and 0 failed. Of 2 decisions, 1 matched nothing in this run."


def test_junit_fits_the_schema_of_jenkins(mixed, tmp_path):
    for element in ElementTree.parse(tmp_path / "junit.xml").iter():
        attributes, children = (set(names.split()) for names in JENKINS[element.tag])
        assert set(element.attrib) <= attributes
        assert {child.tag for child in element} <= children


def test_junit_has_doubts_apart_and_the_reviews(mixed, tmp_path):
    rows = ElementTree.parse(tmp_path / "junit.xml").find("testsuite[@name='rows']")
    assert 'phone: "555-0199" but the facts say "555-0142" (desk.phone)' in rows.findtext("*/failure")
    assert 'doubt, distance: "3 km" could not be confirmed' in rows.findtext("*/skipped")
    assert rows.findtext("system-out") == f"{REVIEWED}\nunmatched: A gym."


def test_the_terminal_has_doubts_apart_and_the_reviews(mixed, capsys):
    print_summary(mixed, [])
    out = " ".join(capsys.readouterr().out.split())
    assert 'DOUBT unsure query How far? reply It is 3 km away. distance "3 km" could not be confirmed' in out
    assert 'phone "555-0199" but the facts say "555-0142" (desk.phone)' in out
    assert f'{REVIEWED} unmatched "A gym."' in out


def test_markdown_has_each_question_with_the_wrong_words_and_the_right_value(mixed, tmp_path):
    _, failures, doubts, reviews = (tmp_path / "summary.md").read_text().split("### ")
    assert (
        "| `bad` (the check) | `Whom do I call?` | `555-0199` (phone) | `555-0142` in `desk.phone` |"
        in failures
    )
    assert "| `unsure` | `How far?` | `3 km` (distance) | This could not be confirmed. |" in doubts
    assert f"{REVIEWED}\n\n- Unmatched: `A gym.`" in reviews


def test_json_has_doubts_apart_and_the_reviews(mixed, tmp_path):
    data = read_summary(tmp_path)
    assert data["doubts"] == {"rows": 1, "kinds": {"distance": 1}}
    assert [each["id"] for each in data["examples"]["doubts"]] == ["unsure"]
    assert data["examples"]["failures"][0]["statements"] == [
        {"kind": "phone", "text": "555-0199", "expected": "555-0142", "field": "desk.phone"}
    ]
    assert data["reviews"]["rows_changed"] == 1
    assert [each["statement"] for each in data["reviews"]["unmatched"]] == ["A gym."]


def test_safe_text_keeps_its_offsets_and_its_ordinary_characters():
    text = excerpt("\x1b\nCall 555", [Fault("phone", "555", None, 7, 10)])
    assert [text.plain[span.start : span.end] for span in text.spans] == ["555"]
    assert safe("Café 👩‍⚕️ std::vector #1 [a]") == "Café 👩‍⚕️ std::vector #1 [a]"


def test_the_terminal_shows_a_late_fault_and_each_kind_of_failure(tmp_path, capsys):
    rows = [caught(f"r{n}", f"{'Filler. ' * 100}Call 555 now.", "555") for n in range(30)]
    print_summary(write_report(tmp_path, [*rows, judged("j", "It has a pool.", "a pool", "No pool.")]), [])
    out = capsys.readouterr().out
    assert "Call 555 now." in out
    assert '"a pool" is not in the facts' in out
    assert "11 more failures" in out


@pytest.mark.parametrize("messages", ["junk", [1], [{"role": "assistant", "tool_calls": "junk"}], None])
def test_an_odd_row_does_not_stop_the_report(tmp_path, messages):
    odd = Row(id="odd", response="The fee is $40.", facts={"fee": 3, "serial": 10**400}, messages=messages)
    write_report(tmp_path, Scorer().score([odd]))
    assert '{"id":"odd"' in (tmp_path / "report.html").read_text()


def test_a_full_page_keeps_late_failures_and_says_what_it_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(render, "MAX_ROWS", 3)
    write_report(tmp_path, results(passed=10, failed=1))
    page = (tmp_path / "report.html").read_text()
    assert '{"id":"10","group":"failed"' in page
    assert "7 rows did not fit" in page
