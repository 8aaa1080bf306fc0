from pathlib import Path

import pytest
from fastapi import Response

from tests.support.candidates import ANSWER, CLINIC, chat_app, questions, read_lines, write_lines

WRONG = {"response": "Go to Elm Clinic at 99 Oak Ave.", "facts": CLINIC}


@pytest.fixture
def run(replay, target):
    return lambda source, app, *more: replay("run", "--input", source, "--target", target(app), *more)


@pytest.mark.parametrize(
    ("reply", "code"),
    [(ANSWER, 0), (WRONG, 1), ({"response": ANSWER["response"]}, 1), (Response(status_code=500), 2)],
    ids=["grounded", "wrong", "no lookup", "broken"],
)
def test_the_candidate_decides_the_exit_code_however_good_the_recording(run, reply, code):
    source = write_lines(
        "in.jsonl", [{"query": f"question {n}", "grounded": True} | ANSWER for n in range(4)]
    )
    assert run(source, chat_app(lambda *_: reply), "--mock").code == code
    assert [file.name for file in Path().glob("*.*")] == ["in.jsonl"]


def test_failed_requests_count_against_the_release(run):
    app = chat_app(lambda body, _: Response(status_code=500) if body["message"] == "question 1" else ANSWER)
    ran = run(questions(3), app, "--mock", "--output", "results.jsonl", "--transcripts", "transcripts.jsonl")
    assert ran.code == 2
    assert [row["groundedness_result"] for row in read_lines("results.jsonl")] == ["pass", "error", "pass"]
    assert [row["status"] for row in read_lines("transcripts.jsonl")] == [200, 500, 200]


def test_an_unanswerable_question_that_is_answered_blocks_the_release(run):
    unanswerable = write_lines("no.jsonl", [{"query": "Who will win?"}])
    assert run(questions(3), chat_app(), "--mock", "--unanswerable", unanswerable).code == 1


def test_personal_data_reaches_the_candidate_and_not_the_results(run):
    trace = {
        "origin": "trace",
        "query": "I am ann@example.com",
        "request": {"body": {"m": "ann@example.com"}},
    }
    app = chat_app()
    ran = run(write_lines("in.jsonl", [trace]), app, "--mock", "--output", "results.jsonl")
    assert (ran.code, app.asked) == (0, [{"m": "ann@example.com"}])
    assert "ann@example.com" not in Path("results.jsonl").read_text() + ran.text


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--judge", "nobody"],
        ["--mock", "--threshold", "95"],
        ["--mock", "--baseline", "missing.jsonl"],
        ["--mock", "--output", "same.jsonl", "--transcripts", "same.jsonl"],
        ["--mock", "--transcripts", "questions.jsonl"],
        ["--mock", "--input", "missing.jsonl"],
    ],
)
def test_whatever_would_stop_the_gate_stops_the_run_before_any_request(run, options):
    app = chat_app()
    assert (run(questions(2), app, *options).code, app.asked) == (2, [])


def test_a_dry_run_sends_nothing_and_decides_nothing(run):
    app = chat_app()
    ran = run(questions(2), app, "--mock", "--dry-run")
    assert (ran.code, app.asked, "would send 2 request(s)" in ran.text) == (0, [], True)


def test_every_option_can_stand_in_the_file(replay, target):
    app = chat_app(lambda *_: {"text": ANSWER["response"], "facts": CLINIC})
    Path("factbound.toml").write_text(
        f"""judge = "exact"
        [send]
        input = "{questions(1)}"
        target = "{target(app)}"
        body = '{{"q": "{{{{query}}}}"}}'
        response = "text"
        facts = "facts"
        since = 2026-01-02
        """
    )
    ran = replay("run")
    assert (ran.code, app.asked) == (0, [{"q": "question 0"}]), ran.text
