"""Spooling and uploading, against fsspec's storage in memory. test_s3.py uses a real server."""

import threading
from collections import deque
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from fsspec.implementations.memory import MemoryFileSystem

from factbound.guard.locations import locate
from factbound.guard.rows import Row
from factbound.guard.store import TraceStore, read_traces, recording, spool
from factbound.guard.store.lines import to_line
from factbound.guard.store.spool import SpooledSegments, upload
from tests.support.servers import wait_until


@pytest.fixture
def url():
    return f"memory://{uuid4().hex}/traces"


@pytest.fixture
def outage(monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("the storage is down")

    monkeypatch.setattr(MemoryFileSystem, "_open", refuse)
    return monkeypatch


def ids(url):
    return [row.id for row in read_traces(url)] if locate(url).exists() else []


def spooled(folder):
    return list(folder.rglob("*.jsonl"))


def test_a_segment_is_uploaded_when_its_time_is_up(tmp_path, url):
    store = TraceStore(url, spool=tmp_path, upload_seconds=0.05)
    store.add(Row(id="a"))
    assert wait_until(lambda: ids(url)) == ["a"]
    store.close()


def test_closing_uploads_the_rest_and_empties_the_spool(tmp_path, url):
    store = TraceStore(url, spool=tmp_path)
    store.add(Row(id="a"))
    store.close()
    assert (ids(url), spooled(tmp_path)) == (["a"], [])


def test_an_open_segment_is_left_to_its_writer(tmp_path, url):
    segments = SpooledSegments(tmp_path, seconds=600)
    segments.write(deque([to_line(Row(id="a"), 1)]))
    upload(tmp_path, url)
    assert ids(url) == []

    segments.write(deque([to_line(Row(id="b"), 1)]))
    segments.close()
    upload(tmp_path, url)
    assert ids(url) == ["a", "b"]


def test_what_an_outage_left_behind_is_uploaded_by_the_next_process(tmp_path, url, outage, caplog):
    first = TraceStore(url, spool=tmp_path)
    first.add(Row(id="a"))
    first.close()
    assert len(spooled(tmp_path)) == 1
    assert "the storage is down" in caplog.text

    outage.undo()
    for location, name in ((f"{url}-of-another-app", "x"), (url, "b")):
        store = TraceStore(location, spool=tmp_path)
        store.add(Row(id=name))
        store.close()
    assert (ids(url), first.dropped) == (["a", "b"], 0)


def test_storage_that_hangs_does_not_hang_the_shutdown(tmp_path, url, monkeypatch, caplog):
    released = threading.Event()
    monkeypatch.setattr(spool, "upload", lambda *_: released.wait())
    monkeypatch.setattr(recording, "CLOSE_SECONDS", 0.2)
    store = TraceStore(url, spool=tmp_path)
    store.add(Row(id="a"))
    store.flush()
    store.close()
    released.set()
    assert len(spooled(tmp_path)) == 1
    assert "upload at shutdown" in caplog.text


def test_retention_reaches_the_storage(tmp_path, url):
    for age, retention_days in ((9, None), (0, 7)):
        store = TraceStore(url, spool=tmp_path, retention_days=retention_days)
        store.add(Row(id=str(age), time=(datetime.now(UTC) - timedelta(days=age)).isoformat()))
        store.close()
        assert ids(url) == [str(age)]
