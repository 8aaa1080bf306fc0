import asyncio
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from factbound.guard import GroundingMiddleware, TraceStore
from factbound.guard.locations import locate
from factbound.replay.commands.judging import JudgeOptions
from factbound.scoring.gate.history import setup_digest
from factbound.scoring.judges.base import JudgeError, Judgement
from factbound.scoring.running import Scorer
from tests.support.gating import read_lines, read_summary, transcripts, write_lines
from tests.support.judges import Scripted

HISTORY = Path("audit_history.jsonl")


def record(day, rows):
    traces = [{**row, "origin": "trace", "time": f"{day}T12:00:00Z"} for row in rows]
    write_lines(f"traces/{day}/segment.jsonl", traces)


@pytest.fixture
def audit(replay):
    def run(day, rows, *flags):
        day = f"2026-03-{day:02}"
        record(day, rows)
        return replay("audit", "--input", "traces", "--mock", "--day", day, "--report", "report", *flags)

    return run


def test_the_day_is_yesterday_in_utc(replay):
    today = datetime.now(UTC).date()
    for back in range(3):
        record(today - timedelta(days=back), transcripts(good=back + 1, prefix=f"{back}-"))
    assert replay("audit", "--input", "traces", "--mock").code == 0
    [day] = read_lines(HISTORY)
    assert (day["version"], day["day"], day["rows"]) == (1, str(today - timedelta(days=1)), 2)


def test_a_day_without_traces_is_exit_2(audit, replay):
    audit(1, transcripts(good=5))
    ran = replay("audit", "--input", "traces", "--mock", "--day", "2026-03-02", "--report", "report")
    assert ran.code == 2
    assert "cannot audit 2026-03-02" in ran.text
    assert not list(Path("report").iterdir())


def test_the_average_of_seven_days_decides(audit):
    assert audit(1, transcripts(good=1, bad=9)).code == 1
    for day in range(2, 8):
        assert audit(day, transcripts(good=5)).code == 1
    ran = audit(8, transcripts(good=11, bad=14))
    summary = read_summary()
    assert (ran.code, summary["GroundednessPassRate"]) == (0, 0.44)
    assert summary["ProductionSampledGroundedness"] == pytest.approx(0.92)
    assert [point["day"][-1] for point in summary["trend"]] == list("12345678")
    assert Path("report/report.html").read_text().count('<g class="day">') == 8
    assert audit(8, transcripts(good=10, bad=14)).code == 1
    assert len(read_lines(HISTORY)) == 8


def test_only_the_seven_calendar_days_up_to_the_audited_one_count(audit):
    audit(1, transcripts(good=5))
    audit(9, transcripts(good=5))
    ran = audit(8, transcripts(good=9, bad=1))
    assert ran.code == 1
    assert "It rests on 1 of the 7 days" in ran.text


def test_days_scored_in_another_way_are_left_out(audit):
    audit(1, transcripts(good=5))
    ran = audit(2, transcripts(good=9, bad=1), "--must-mention", "name")
    assert ran.code == 1
    assert "leaves out 1 earlier day" in ran.text
    assert len(read_lines(HISTORY)) == 2


@pytest.mark.parametrize(("sample", "tolerance"), [(1000, 1e-9), (100, 0.05)])
def test_keeping_every_failure_does_not_bias_the_rate(audit, sample, tolerance):
    # Of 2,000 replies, 100 failed. The store kept those, and one in ten of the others.
    stored = transcripts(good=190, weight=10) + transcripts(bad=100, prefix="bad")
    ran = audit(1, stored, "--sample", sample)
    assert read_summary()["GroundednessPassRate"] == pytest.approx(0.95, abs=tolerance)
    assert ran.code == 0


@pytest.mark.parametrize(("failures", "code", "days"), [(1, 0, 7), (2, 2, 6), (10, 2, 6)])
def test_good_days_do_not_cover_for_a_failed_judge(audit, monkeypatch, failures, code, days):
    judge = Scripted()
    monkeypatch.setattr(JudgeOptions, "scorer", lambda *_: Scorer(judge))
    for day in range(1, 7):
        audit(day, transcripts(good=2))
    answers = iter([JudgeError("It is down.")] * failures)
    judge.answer = lambda case: next(answers, Judgement(1.0, "Fine."))
    rows = [row | {"query": f"Where is room {row['id']}?"} for row in transcripts(good=10)]
    assert audit(7, rows).code == code
    assert len(read_lines(HISTORY)) == days


@pytest.mark.parametrize("rows", [transcripts(refused=5), transcripts(good=5, error="The stream was cut.")])
def test_a_day_without_answers_does_not_replace_a_measured_one(audit, rows):
    audit(1, transcripts(good=5))
    measured = HISTORY.read_bytes()
    assert audit(1, rows).code == 2
    assert read_summary()["ProductionSampledGroundedness"] is None
    assert HISTORY.read_bytes() == measured


def cut_stream(client_leaves):
    """The middleware's own trace of a stream that ends early."""

    async def app(scope, receive, send):
        headers = [(b"content-type", b"text/plain")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": b"Elm Clinic is", "more_body": True})
        if client_leaves:
            await receive()

    async def disconnect():
        return {"type": "http.disconnect"}

    async def discard(message):
        pass

    store = TraceStore("live")
    scope = {"type": "http", "method": "POST", "path": "/chat", "headers": []}
    asyncio.run(GroundingMiddleware(app, traces=store)(scope, disconnect, discard))
    store.close()
    [trace] = read_lines(*Path("live").glob("*/*.jsonl"))
    return trace


@pytest.mark.parametrize(("client_leaves", "code", "group"), [(True, 0, "skipped"), (False, 2, "errors")])
def test_a_user_who_leaves_is_no_error_but_a_broken_stream_is(audit, client_leaves, code, group):
    assert audit(1, [*transcripts(good=4), cut_stream(client_leaves)]).code == code
    assert read_summary()["counts"][group] == 1


def test_a_replay_that_lost_its_connection_stays_an_error(replay):
    rows = [*transcripts(good=4), cut_stream(client_leaves=True) | {"origin": "replay"}]
    assert replay("gate", "--input", write_lines("rows.jsonl", rows), "--mock").code == 2


def test_an_export_reads_an_offset_that_was_saved_as_a_float(audit):
    finding = {"kind": "phone", "start": 36.0, "end": 48.0, "text": "416-555-0199"}
    audit(1, transcripts(bad=1, verdict={"grounded": False, "findings": [finding]}), "--export", "out.jsonl")
    assert read_lines("out.jsonl")[0]["verdict"]["findings"] == [
        finding | dict.fromkeys(["expected", "field", "rule"])
    ]


def test_an_export_is_seeded_scrubbed_and_unscored(replay):
    record("2026-03-01", transcripts(good=50, query="I am ann@example.org, where can I go?"))

    def export(seed):
        flags = ("--day", "2026-03-01", "--sample", 5, "--seed", seed, "--export", "sample.jsonl")
        assert replay("audit", "--input", "traces", *flags).code == 0
        return Path("sample.jsonl").read_text()

    assert export(1) == export(1) != export(2)
    assert "ann@example.org" not in export(1)
    assert not HISTORY.exists()
    assert "5 rows: 5 passed" in replay("gate", "--input", "sample.jsonl", "--mock").text


def test_an_exported_follow_up_is_scored_as_the_trace_would_be(replay):
    [first] = transcripts(good=1, conversation="c", turn=1)
    second = first | {"id": "next", "turn": 2, "facts": None, "response": "Call 416-555-0142."}
    record("2026-03-01", [first, second])
    replay("audit", "--input", "traces", "--day", "2026-03-01", "--export", "sample.jsonl")
    assert read_lines("sample.jsonl")[1]["response"] == "Call 416-555-0142."
    ran = replay("gate", "--input", "sample.jsonl", "--mock", "--must-mention", "name")
    assert "2 rows: 2 passed" in ran.text


def test_personal_data_reaches_no_result_or_report(audit):
    ran = audit(1, transcripts(bad=1, query="I am ann@example.org"), "--output", "out.jsonl")
    written = [path.read_text() for path in (Path("out.jsonl"), *Path("report").iterdir())]
    assert "I am " in ran.text
    assert not any("ann@example.org" in text for text in (ran.text, *written))


def test_rows_without_a_time_are_nobodys_day(replay):
    ran = replay("audit", "--input", write_lines("rows.jsonl", transcripts(good=3)), "--mock")
    assert ran.code == 2
    assert "not a trace with a time" in ran.text


def test_the_history_can_be_a_url(audit, tmp_path):
    url = f"memory://{tmp_path.name}/history.jsonl"
    assert audit(1, transcripts(bad=1), "--history", url).code == 1
    assert audit(2, transcripts(good=1), "--history", url).code == 1
    assert len(locate(url).read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("line", "message"),
    [('{"version": 2}', "upgrade factbound"), ('{"id": "a"}', "not a day of audit"), ('{"ver', "line 1")],
)
def test_an_unreadable_history_is_left_as_it_is(audit, line, message):
    HISTORY.write_text(line)
    ran = audit(1, transcripts(good=1))
    assert (ran.code, HISTORY.read_text()) == (2, line)
    assert message in ran.text


def test_a_history_of_version_1_stays_readable(audit):
    audit(1, transcripts(good=1))
    [today] = read_lines(HISTORY)
    counts = {"pass_rate": 0.5, "rows": 4, "passed": 2.0, "failed": 2.0, "errors": 0, "squared_weights": 4.0}
    write_lines(HISTORY, [{"version": 1, "day": "2026-02-28", **counts, "setup": today["setup"]}])
    audit(1, transcripts(good=1))
    assert read_summary()["ProductionSampledGroundedness"] == pytest.approx(0.75)


def test_it_says_what_the_rate_rests_on(audit):
    assert "Rates are weighted" not in audit(1, transcripts(good=9), "--sample", 5).text
    text = audit(1, transcripts(good=1, weight=2) + transcripts(refused=8, prefix="x")).text
    assert "Rates are weighted" in text
    assert "80.0% of conversations got no answer" in text


def test_a_dry_run_keeps_no_history(audit):
    assert "Dry run" in audit(1, transcripts(good=1), "--dry-run").text
    assert not HISTORY.exists()


def test_a_day_that_is_mostly_in_doubt_fails(audit):
    Path("factbound.toml").write_text('[check]\nlevels = {phone = "doubt"}')
    ran = audit(1, transcripts(good=7, bad=3))
    assert ran.code == 1
    assert "Replies left in doubt are 30.0%" in ran.text
    assert audit(1, transcripts(good=7, bad=3), "--max-doubtful", 0.3).code == 0


def test_a_review_does_not_start_the_average_afresh():
    setup = Scorer().setup
    assert (
        setup_digest(setup | {"reviews": "abc"})
        == setup_digest(setup)
        != setup_digest(setup | {"check_version": 0})
    )
