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


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("[send]\ndry_run = true", 1),
        ("dry_run = false", 1),
        ("dry_run = true", 2),
        ("[gate]\ndry-run = 'yes'", 2),
        ("[run]\ndry_run = true", 2),
        ("threshold = 0", 2),
        ("build = 'always the same'", 2),
    ],
)
def test_no_setting_in_the_file_lets_a_wrong_build_pass(run, text, code):
    Path("factbound.toml").write_text(text)
    assert run(questions(3), chat_app(lambda *_: WRONG), "--mock").code == code


def test_the_file_cannot_make_a_run_reuse_old_answers(run):
    flaky = chat_app(lambda body, _: Response(status_code=400) if body["message"] == "question 1" else ANSWER)
    Path("factbound.toml").write_text("[send]\nresume = true")
    run(questions(30), flaky, "--mock")
    ran = run(questions(30), chat_app(lambda *_: WRONG), "--mock")
    assert (ran.code, "30 request(s)" in ran.text) == (1, True)


@pytest.mark.parametrize("column", ["response", "answer", "answer_text", "actual_output", "expected_output"])
@pytest.mark.parametrize("nothing", [None, ""])
def test_an_empty_reply_is_never_replaced_by_the_answer_in_the_input(run, replay, column, nothing):
    rows = [{"query": f"question {n}", column: ANSWER["response"], "facts": CLINIC} for n in range(4)]
    app = chat_app(lambda body, _: ANSWER if "0" in body["message"] else ANSWER | {"response": nothing})
    assert run(write_lines("in.jsonl", rows), app, "--mock", "--transcripts", "t.jsonl").code != 0
    assert replay("gate", "--input", "t.jsonl", "--mock").code != 0


def test_the_recorded_baseline_is_what_production_answered(run, replay, target):
    source = write_lines(
        "in.jsonl", [{"origin": "trace", "query": f"question {n}"} | ANSWER for n in range(10)]
    )
    app = chat_app(lambda body, _: WRONG if "0" in body["message"] else ANSWER)
    limits = ["--mock", "--threshold", "0.5"]
    assert run(source, app, *limits).code == 0
    assert run(source, app, *limits, "--baseline", "recorded").code == 1
    for options, code in (([], 2), (["--baseline", "recorded"], 1)):
        replay("send", "--input", source, "--target", target(app), "--output", "t.jsonl", *options)
        assert replay("gate", "--input", "t.jsonl", *limits, "--baseline", "recorded").code == code


def test_the_help_starts_with_an_example_and_the_options_of_a_first_run(replay):
    top = replay("run", "--help").text.partition("Show this message")[0]
    assert "Example: replay run --input" in top
    assert all(flag in top for flag in ("--target", "--judge", "--threshold", "--baseline"))
    assert "--concurrency" not in top
