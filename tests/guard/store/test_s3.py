"""Traces, the baseline and the audit history on a real S3-compatible server."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from factbound.guard import Row, TraceStore
from factbound.guard.locations import locate
from factbound.guard.store import read_traces
from tests.support.recording_app import UVICORN, running
from tests.support.servers import wait_until
from tests.support.services import S3

pytestmark = pytest.mark.services

GOOD = {"query": "Where?", "response": "Go to Elm Clinic.", "facts": {"name": "Elm Clinic"}}
BAD = GOOD | {"response": "Go to Oak Hospital."}


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    server = S3(tmp_path_factory.mktemp("s3"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in server.environment.items():
            patch.setenv(name, value)
        for name in ("AWS_PROFILE", "AWS_SESSION_TOKEN", "AWS_ENDPOINT_URL_S3"):
            patch.delenv(name, raising=False)
        with server.running():
            yield server


def queries(url):
    return [row.query for row in read_traces(url)] if locate(url).exists() else []


def spooled(folder):
    return sum(segment.read_bytes().count(b"\n") for segment in folder.rglob("*.jsonl"))


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def test_an_outage_delays_the_upload_and_loses_no_row(s3, tmp_path):
    url, sent = f"{s3.bucket}/outage", []
    with running(UVICORN, tmp_path / "a", url) as one, running(UVICORN, tmp_path / "b", url) as other:

        def chat():
            for app in [one, other] * 50:
                sent.append(str(len(sent)))
                app.ask(sent[-1])

        chat()
        wait_until(lambda: queries(url) == sent and not list(tmp_path.rglob("*.jsonl")))

        s3.stop()
        try:
            chat()
            wait_until(lambda: all("factbound upload" in app.log.read_text() for app in (one, other)), 120)
            chat()
            wait_until(lambda: spooled(tmp_path) == 200)
        finally:
            s3.start()

        wait_until(lambda: queries(url) == sent, 120)
        chat()

    assert (queries(url), len(sent), spooled(tmp_path)) == (sent, 400, 0)
    assert s3.environment["AWS_SECRET_ACCESS_KEY"] not in one.log.read_text()


def test_the_segment_of_a_killed_process_is_uploaded_by_its_successor(s3, tmp_path, monkeypatch):
    url = f"{s3.bucket}/killed"
    with monkeypatch.context() as patch:
        patch.setenv("UPLOAD_SECONDS", "600")
        with running(UVICORN, tmp_path, url) as app:
            app.ask("before")
            wait_until(lambda: spooled(tmp_path))
            app.process.kill()
    assert queries(url) == []

    with running(UVICORN, tmp_path, url) as app:
        app.ask("after")
    assert queries(url) == ["before", "after"]


def test_retention_deletes_old_objects(s3, tmp_path):
    url = f"{s3.bucket}/retention"
    for age, retention_days in ((9, None), (0, 7)):
        store = TraceStore(url, spool=tmp_path, retention_days=retention_days)
        store.add(Row(id="a", query=str(age), time=days_ago(age).isoformat()))
        store.close()
        assert queries(url) == [str(age)]


def test_the_baseline_is_written_and_read_by_url(s3, replay, tmp_path):
    url = f"{s3.bucket}/baselines/main.jsonl"
    for name, rows in (("main", [GOOD] * 20), ("candidate", [GOOD] * 19 + [BAD])):
        lines = (json.dumps({"id": str(n), **row}) for n, row in enumerate(rows))
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))

    def gate(name, *more):
        return replay("gate", "--mock", "--input", f"{name}.jsonl", *more)

    missing = gate("main", "--baseline", url)
    assert missing.code == 2 and url in missing.text
    assert gate("main", "--output", url).code == 0
    assert gate("main", "--baseline", url).code == 0
    assert gate("candidate").code == 0
    assert gate("candidate", "--baseline", url).code == 1


def test_the_audit_reads_traces_and_keeps_its_history_by_url(s3, replay, tmp_path):
    traces, history = f"{s3.bucket}/audited", f"{s3.bucket}/audit/history.jsonl"
    store = TraceStore(traces, spool=tmp_path)
    for age, reply in ((2, BAD), (1, GOOD)):
        for n in range(10):
            store.add(Row(id=f"{age}-{n}", time=days_ago(age).isoformat(), origin="trace", **reply))
    store.close()

    def audit(age):
        return replay(
            "audit", "--mock", "--input", traces, "--history", history, "--day", days_ago(age).date()
        )

    assert audit(1).code == 0
    assert audit(2).code == 1
    assert audit(1).code == 1, "the bad day, remembered by the history, drags the average down"
    assert len(locate(history).read_text().splitlines()) == 2
    assert "Replies from" in replay("traces", "--input", traces).text
