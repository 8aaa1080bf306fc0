import json
from dataclasses import replace

import pytest
from rich.console import Console

from factbound.guard import Finding, Row, TraceStore, Verdict
from factbound.replay.traffic.view import reply
from tests.support.gating import transcripts, write_lines

PASS = Row(id="p", time="2026-03-01T09:00Z", response="Go to Elm Clinic.", verdict=Verdict(True))
UNCHECKED = replace(PASS, verdict=Verdict.unchecked("no_facts", "No facts were given."))


def failing(response="Go to Oak Hospital.", wrong="Oak Hospital", **fields):
    start = response.index(wrong)
    finding = Finding("name", start, start + len(wrong), wrong, "Elm Clinic")
    row = replace(
        PASS, id="f", facts={"name": "Elm Clinic"}, response=response, origin="trace", personal=True
    )
    return replace(row, verdict=Verdict(False, (finding,)), **fields)


@pytest.fixture
def show(replay, tmp_path):
    def record_and_show(rows, *flags):
        store = TraceStore(tmp_path / "traces", retention_days=None)
        for row in rows:
            store.add(row)
        store.close()
        return replay("traces", "--input", "traces", *flags)

    return record_and_show


def test_it_shows_the_rates_the_causes_the_kinds_and_the_wrong_words(show):
    ran = show([PASS] * 3 + [UNCHECKED, failing(replaced=True, trace_id="ab12")])
    assert ran.code == 0
    for expected in (
        "Replies on 2026-03-01 (UTC): 5",
        "Pass rate: 75.0% (3 of 4 checked)",
        "Unchecked: 20.0% (1 of 5)",
        "Replaced by the fallback: 1",
        "no_facts 1 No facts were given.",
        "Kind Findings name 1",
        "id f trace ab12 replaced",
        '"Oak Hospital" but the facts say "Elm Clinic"',
    ):
        assert expected in ran.text


def test_doubts_are_counted_and_shown_apart(show):
    doubt = Finding("name", 24, 35, "Tiger Balm.")
    doubted = replace(
        PASS, id="d", response="Ann@example.com can buy Tiger Balm.", verdict=Verdict.of((), (doubt,))
    )
    text = show([PASS, failing(), UNCHECKED, doubted]).text
    for expected in (
        "Pass rate: 50.0% (1 of 2 decided)",
        "In doubt: 25.0%",
        "Unchecked: 25.0%",
        "Kind Doubts name 1",
    ):
        assert expected in text
    assert '"Tiger Balm." could not be confirmed' in text.partition("Latest doubts")[2]
    assert "example.com" not in text
    assert "Latest doubts" not in show([], "--doubts", 0).text


def test_rows_that_no_guard_saw_are_checked_now(replay):
    ran = replay("traces", "--input", write_lines("log.jsonl", transcripts(good=3, bad=1)))
    for expected in (
        "the check ran now",
        "Replies: 4",
        "Pass rate: 75.0%",
        '"416-555-0199" but the facts say',
    ):
        assert expected in ran.text


def test_replies_that_were_never_checked_give_no_pass_rate(show):
    assert "Pass rate: unknown" in show([UNCHECKED, replace(PASS, verdict=None)]).text


def test_a_sampled_store_is_weighted_back_to_the_traffic(replay, tmp_path):
    rows = [{"weight": 10, "verdict": {"grounded": True}}] * 9 + [{"verdict": {"grounded": False}}] * 10
    lines = [json.dumps({"id": "a", "time": "2026-03-01", **row}) for row in rows]
    (tmp_path / "a.jsonl").write_text("\n".join(lines) + '\n{"id": "torn')
    text = replay("traces", "--input", "a.jsonl").text
    assert "Pass rate: 90.0% (90 of 100 checked)" in text
    assert "estimated from 19 rows" in text and "Torn lines skipped: 1" in text


def test_days_are_listed_and_can_be_chosen(show):
    assert (
        "2026-03-01 1 100.0% 0 0.0% 0.0% 2026-03-02 1 0.0% 1" in show([PASS, failing(time="2026-03-02")]).text
    )
    assert "Pass rate: 0.0%" in show([], "--since", "2026-03-02").text
    assert "Pass rate: 100.0%" in show([], "--until", "2026-03-01").text


def test_times_are_shown_in_utc(replay, tmp_path):
    row = {"id": "a", "time": "2026-03-01T20:00:00-05:00", "verdict": {"grounded": False}}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    text = replay("traces", "--input", "a.jsonl").text
    assert "Replies on 2026-03-02" in text and "2026-03-02 01:00:00 id a" in text


def test_only_the_latest_failures_are_shown_newest_first(show):
    text = show([failing(id=f"f{n}", time=f"2026-03-01T10:0{n}Z") for n in range(4)], "--failures", 2).text
    assert text.index("id f3") < text.index("id f2") and "id f1" not in text


def test_personal_data_is_removed_unless_it_is_asked_for(show):
    asked = replace(PASS, time="2026-02-28T23:59Z", conversation="c", query="I live at 12 Birch Avenue.")
    text = "From 12 Birch Avenue, go to Oak Hospital. I will write to ann@example.com."
    shown = show([asked, failing(text, conversation="c")], "--since", "2026-03-01").text
    assert "Oak Hospital" in shown and "Birch" not in shown and "ann@" not in shown
    assert text in show([], "--keep-personal-data").text


def test_a_name_that_an_earlier_turns_facts_tie_to_the_customer_is_removed(show):
    facts = {"order": "A1", "customer": {"name": "Zelda Quillfeather"}}
    earlier = replace(PASS, time="2026-03-01T08:00Z", conversation="c", facts=facts)
    text = show([earlier, failing("Zelda Quillfeather, go to Oak Hospital.", conversation="c")]).text
    assert "Oak Hospital" in text and "Zelda" not in text


def test_a_users_text_cannot_drive_the_terminal(show):
    ran = show(
        [failing("[/bold]\x1b[2J Oak Hospital\n::error::x", query="[link=x]\x1b]0;title", id="\x1b[1m")]
    )
    assert "[/bold]" in ran.out and "[link=x]" in ran.out
    assert "\x1b" not in ran.out and "::error" not in ran.out


def test_the_wrong_words_stay_highlighted_in_the_excerpt_of_a_long_reply():
    pieces = list(
        Console(width=2000).render(reply(failing("word " * 5000 + "Oak Hospital" + " word" * 5000)))
    )
    assert [piece.text for piece in pieces if piece.style and piece.style.underline] == ["Oak Hospital"]
    assert sum(piece.text.count("word") for piece in pieces) < 200


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "--input"),
        (("--input", "nowhere"), "nowhere does not exist"),
        (("--input", "."), "there are no traces in ."),
    ],
)
def test_nothing_to_show_is_exit_2(replay, flags, message):
    ran = replay("traces", *flags)
    assert ran.code == 2 and message in ran.text


@pytest.mark.parametrize(
    ("start", "code", "said"), [(6.0, 0, '"Oak Hospital" but'), ("six", 2, "a finding at 'six'")]
)
def test_an_edited_offset_is_read_or_named(show, start, code, said):
    finding = Finding("name", start, 18.0, "Oak Hospital", "Elm Clinic")
    ran = show([replace(failing(), verdict=Verdict(False, (finding,)))])
    assert ran.code == code
    assert said in ran.text
