import asyncio
import re
import signal
import stat
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from fastapi import Response

from tests.support.candidates import ANSWER, chat_app, questions, write_lines
from tests.support.servers import serve, wait_until

ONE_BY_ONE = ["--concurrency", "1"]
JOURNAL = Path("out.jsonl.partial")


def stopping_at(message):
    return chat_app(lambda body, _: Response(status_code=401) if body["message"] == message else ANSWER)


def asked(app):
    return [body["message"] for body in app.asked]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_after_a_signal_resume_sends_only_what_is_missing(send, replay, stop):
    stalled = [True]

    async def answer(body, request):
        while stalled and body["message"] == "question 3":
            await asyncio.sleep(0.02)
        return ANSWER

    app = chat_app(answer)
    with serve(app) as url:
        command = ["send", "--input", questions(5), "--target", url, "--output", "out.jsonl", *ONE_BY_ONE]
        # A process that a shell starts in the background inherits an ignored SIGINT.
        code = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        code += "from factbound.replay.cli import main; main()"
        with subprocess.Popen([sys.executable, "-c", code, *command]) as process:
            wait_until(lambda: len(app.asked) == 4 or process.poll() is not None)
            process.send_signal(stop)
        stalled.clear()
        assert process.returncode == (2 if stop == signal.SIGINT else -stop)
        assert not Path("out.jsonl").exists()
        assert stat.S_IMODE(JOURNAL.stat().st_mode) == 0o600
        rows = send("questions.jsonl", url, "--resume", *ONE_BY_ONE).rows
    assert asked(app)[4:] == ["question 3", "question 4"]
    assert [(row["id"], row["response"]) for row in rows] == [(f"q{n}", ANSWER["response"]) for n in range(5)]
    assert not JOURNAL.exists()


def test_an_unfinished_run_leaves_nothing_that_can_be_gated(send, replay):
    send(questions(3), chat_app())
    ran = send(questions(3), stopping_at("question 2"), *ONE_BY_ONE)
    assert (ran.code, ran.rows, "2 row(s) are saved" in ran.text) == (2, None, True)
    gated = replay("gate", "--input", JOURNAL, "--mock")
    assert (gated.code, "was interrupted" in gated.text) == (2, True)


def test_without_resume_nothing_is_reused(send):
    send(questions(3), stopping_at("question 2"), *ONE_BY_ONE)
    rows = send(questions(3), chat_app(lambda *_: {"response": "New."})).rows
    assert [row["response"] for row in rows] == ["New."] * 3


@pytest.mark.parametrize(
    "change", [["--target", "http://127.0.0.1:1"], ["--facts", "other"], ["--header", "X-Build: 2"]]
)
def test_answers_from_another_target_or_setup_are_refused(send, change):
    send(questions(3), stopping_at("question 2"), "--header", "X-Build: 1", *ONE_BY_ONE)
    ran = send(questions(3), chat_app(), "--resume", "--header", "X-Build: 1", "--dry-run", *change)
    assert (ran.code, "another target, build or set of options" in ran.text) == (2, True)


def test_answers_from_before_an_edit_of_the_app_are_refused(send):
    code = "app = chat_app(lambda body, _: Response(status_code=401) if '2' in body['message'] else ANSWER)"
    imports = "from fastapi import Response\nfrom tests.support.candidates import ANSWER, chat_app\n"
    Path("edited.py").write_text(imports + code)
    assert "are saved" in send(questions(3), "edited:app", *ONE_BY_ONE).text
    Path("edited.py").write_text("app = 'another build'\n")
    assert "another target, build" in send(questions(3), "edited:app", "--resume").text
    del sys.modules["edited"]


def test_resume_takes_fresh_credentials_and_sends_changed_and_torn_rows_again(send):
    send(questions(4), stopping_at("question 3"), "--header", "Authorization: expired", *ONE_BY_ONE)
    JOURNAL.write_bytes(JOURNAL.read_bytes()[:-20])
    Path("questions.jsonl").write_text(Path("questions.jsonl").read_text().replace("question 0", "changed"))
    app = chat_app()
    ran = send("questions.jsonl", app, "--resume", "--header", "Authorization: renewed", *ONE_BY_ONE)
    assert (asked(app), len(ran.rows)) == (["changed", "question 2", "question 3"], 4)


def test_half_a_conversation_starts_again(send):
    source = write_lines("in.jsonl", [{"query": q, "conversation": c} for q, c in ("a1", "b1", "c2", "d2")])
    send(source, stopping_at("d"), *ONE_BY_ONE)
    app = chat_app()
    send(source, app, "--resume")
    assert asked(app) == ["c", "d"]


def test_resume_retries_the_error_rows_of_a_finished_run(send):
    broken = chat_app(
        lambda body, _: Response(status_code=500) if body["message"] == "question 1" else ANSWER
    )
    assert "--resume" in send(questions(3), broken).text
    app = chat_app()
    rows = send(questions(3), app, "--resume").rows
    assert (asked(app), [row["error"] for row in rows]) == (["question 1"], [None] * 3)


def test_a_query_string_tells_two_targets_apart_but_a_key_in_it_does_not(send):
    with serve(stopping_at("question 2")) as url:
        send(questions(3), f"{url}?build=1&api_key=expired", *ONE_BY_ONE)
    assert "another target" in send(questions(3), f"{url}?build=2", "--resume", "--dry-run").text
    assert "send 1 request" in send(questions(3), f"{url}?build=1&api_key=new", "--resume", "--dry-run").text


def git(*arguments):
    subprocess.run(["git", "-c", "user.name=x", "-c", "user.email=x@example.com", *arguments], check=True)


@pytest.mark.parametrize("kept", ["committed", "committed again", "untracked", "outside git"])
def test_answers_from_before_an_edit_of_a_prompt_are_refused(send, kept):
    Path("prompted.py").write_text(
        "from tests.replay.sending.test_resume import stopping_at\napp = stopping_at('question 2')"
    )
    Path("prompt.txt").write_text("Be right.")
    if kept != "outside git":
        git("init", "-q")
        git("add", "prompted.py", *(["prompt.txt"] if kept != "untracked" else []))
        git("commit", "-qm", "First")
    send(questions(3), "prompted:app", *ONE_BY_ONE)
    Path("server.log").write_text("A by-product.")
    assert "2 of 3 rows" in send(questions(3), "prompted:app", "--resume", "--dry-run").text

    Path("prompt.txt").write_text("Be wrong.")
    if kept == "committed again":
        git("commit", "-qam", "Second")
    ran = send(questions(3), "prompted:app", "--resume")
    del sys.modules["prompted"]
    changed = "the git commit" if kept == "committed again" else "prompt.txt"
    assert (ran.code, f"Changed since then: {changed}." in ran.text) == (2, True)


def test_a_name_tells_the_builds_behind_a_url_apart(send):
    git("init", "-q")
    with serve(stopping_at("question 2")) as url:
        send(questions(3), url, "--build", "v1", *ONE_BY_ONE)
    Path("notes.txt").write_text("No part of what the URL serves.")
    assert "another target, build" in send(questions(3), url, "--resume", "--build", "v2", "--dry-run").text
    assert "2 of 3 rows" in send(questions(3), url, "--resume", "--build", "v1", "--dry-run").text


def test_resume_says_how_old_the_reused_answers_are(send):
    send(questions(3), stopping_at("question 2"), *ONE_BY_ONE)
    old = (datetime.now(UTC) - timedelta(days=3)).isoformat()
    JOURNAL.write_text(re.sub(r'"time":"[^"]+"', f'"time":"{old}"', JOURNAL.read_text(), count=1))
    assert re.search(
        r"2 of 3 rows .* reused\. Those answers are \d+ seconds to 3 days old",
        send(questions(3), chat_app(), "--resume").text,
    )
