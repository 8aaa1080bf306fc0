import errno
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from factbound.guard.errors import ConfigError
from factbound.guard.rows import Request, Row
from factbound.guard.store import TraceStore, read_traces, recording, writer
from factbound.guard.store.segments import Segments
from factbound.guard.verdict import Finding, Verdict
from tests.support.servers import wait_until

PASS = Verdict(True)
FAIL = Verdict(False, (Finding("name", 6, 9, "Oak", "Elm"),))


def record(location, rows, **options):
    store = TraceStore(location, **options)
    for row in rows:
        store.add(row)
    store.close()
    return list(read_traces(location))


def ids(location):
    return [row.id for row in read_traces(location)]


def days_ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


def test_a_row_reads_back_as_it_was_written(tmp_path):
    row = Row(
        id="a",
        time="2026-03-01T10:00:00.000000+00:00",
        query="Où ?\u2028\n",
        response="Go to Oak",
        facts={"name": "Elm"},
        request=Request(path="/chat", body={"message": "Où ?"}),
        verdict=FAIL,
        origin="trace",
        personal=True,
    )
    assert record(tmp_path, [row], retention_days=None) == [row]


def test_rows_reach_the_disk_without_a_flush(tmp_path):
    store = TraceStore(tmp_path)
    store.add(Row(id="a"))
    assert wait_until(lambda: ids(tmp_path)) == ["a"]
    store.close()


def test_facts_are_stored_as_they_were_when_the_row_was_added(tmp_path):
    store, facts = TraceStore(tmp_path), {"name": "Elm"}
    store.add(Row(id="a", facts=facts))
    facts["name"] = "Oak"
    store.close()
    assert [row.facts for row in read_traces(tmp_path)] == [{"name": "Elm"}]


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        ("half \ud83d emoji", "half ? emoji"),
        (float("nan"), None),
        (["\ud83d", float("inf")], ["?", None]),
        (2**70, 2**70),
        (2**70 + 1, str(2**70 + 1)),
        pytest.param(10**400, str(10**400), id="400 digits"),
        ({1: "one"}, {"1": "one"}),
        (Decimal("2.30"), "2.30"),
    ],
)
def test_an_odd_value_does_not_cost_the_row(tmp_path, value, stored):
    [row] = record(tmp_path, [Row(id="a", request=Request(body=value), verdict=FAIL)])
    assert (row.request.body, row.verdict) == (stored, FAIL)


def test_a_row_that_cannot_be_stored_is_counted_and_spares_the_others(tmp_path):
    loop = []
    loop.append(loop)
    store = TraceStore(tmp_path)
    for row in (Row(id="a"), Row(id="b", facts=loop), Row(id="c")):
        store.add(row)
    store.close()
    assert (ids(tmp_path), store.dropped) == (["a", "c"], 1)


def test_each_day_in_utc_has_its_folder(tmp_path):
    times = ["2026-03-01T23:59:59Z", "2026-03-01T20:00:00-05:00", "2026-03-01T23:59:58Z"]
    record(tmp_path, [Row(id=time, time=time) for time in times], retention_days=None)
    assert ids(tmp_path / "2026-03-01") == [times[2], times[0]]
    assert ids(tmp_path / "2026-03-02") == [times[1]]


def test_files_and_folders_are_private(tmp_path):
    root = tmp_path / "traces"
    record(root, [Row(id="a")])
    assert [stat.S_IMODE(path.stat().st_mode) for path in (root, *root.rglob("*"))] == [0o700, 0o700, 0o600]


def test_nothing_is_created_before_the_first_row(tmp_path):
    TraceStore(tmp_path / "traces").close()
    assert not list(tmp_path.iterdir())


def test_threads_share_one_segment_and_lose_nothing(tmp_path):
    store = TraceStore(tmp_path)
    with ThreadPoolExecutor(8) as pool:
        pool.map(store.add, [Row(id=str(n), time=days_ago(1)) for n in range(2000)])
    store.close()
    assert sorted(map(int, ids(tmp_path))) == list(range(2000))
    assert len(list(tmp_path.rglob("*.jsonl"))) == 1


def test_a_closed_store_reopens(tmp_path):
    store = TraceStore(tmp_path)
    for name in "ab":
        store.add(Row(id=name))
        store.close()
    assert ids(tmp_path) == ["a", "b"]


def test_recording_goes_on_after_the_folder_is_deleted(tmp_path):
    store = TraceStore(tmp_path / "traces")
    store.add(Row(id="a"))
    store.flush()
    shutil.rmtree(tmp_path / "traces")
    store.add(Row(id="b"))
    store.close()
    assert ids(tmp_path / "traces") == ["b"]


def test_a_stuck_disk_holds_up_neither_requests_nor_shutdown(tmp_path, monkeypatch, caplog):
    stuck, released = threading.Event(), threading.Event()
    monkeypatch.setattr(Segments, "write", lambda *_: (stuck.set(), released.wait()))
    monkeypatch.setattr(writer, "QUEUE_BYTES", 10_000)
    monkeypatch.setattr(recording, "CLOSE_SECONDS", 0.05)
    store = TraceStore(tmp_path, retention_days=None)
    store.add(Row(id="first"))
    stuck.wait()
    for n in range(99):
        store.add(Row(id=str(n)))
    assert 50 < store.dropped < 100
    store.close()
    released.set()
    assert store.dropped == 100
    assert len(caplog.messages) == 1 and "dropped" in caplog.text


def test_rows_wait_out_a_disk_that_is_full_for_a_moment(tmp_path, monkeypatch, caplog):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    store = TraceStore(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(Segments, "_create", full)
        store.add(Row(id="a"))
        store.flush()
    store.close()
    assert (ids(tmp_path), store.dropped) == (["a"], 0)
    assert "No space left" in caplog.text


def test_recording_starts_once_a_thread_can_be_had(tmp_path, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    store = TraceStore(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(threading.Thread, "start", refuse)
        store.add(Row(id="a"))
    store.add(Row(id="b"))
    store.close()
    assert (ids(tmp_path), store.dropped) == (["b"], 1)


def test_weights_undo_the_bias_of_keeping_every_failure(tmp_path):
    verdicts = [FAIL] + [PASS] * 17 + [Verdict.unchecked("no_facts", "")] * 2
    rows = [Row(id=str(n), conversation=f"c{n // 3}", verdict=verdicts[n % 20]) for n in range(20_000)]
    kept = record(tmp_path, rows, sample=0.2)

    def estimate(label):
        return sum(row.weight for row in kept if row.verdict.label == label)

    assert len(kept) == pytest.approx(1000 + 19_000 * 0.2, rel=0.1)
    assert estimate("fail") == 1000
    assert estimate("pass") == pytest.approx(17_000, rel=0.08)
    assert estimate("unchecked") == pytest.approx(2000, rel=0.2)


def test_rows_without_a_conversation_are_sampled_singly(tmp_path):
    kept = record(tmp_path, [Row(id="same", verdict=PASS)] * 4000, sample=0.25)
    assert {row.weight for row in kept} == {4}
    assert len(kept) == pytest.approx(1000, rel=0.2)


def test_workers_keep_the_same_conversations(tmp_path):
    turns = [Row(id=str(n), conversation=f"c{n}", verdict=PASS) for n in range(100)]
    one, other = (record(tmp_path / worker, turns, sample=0.5) for worker in "ab")
    assert [row.id for row in one] == [row.id for row in other]
    assert 30 < len(one) < 70


def test_retention_deletes_old_segments_and_nothing_else(tmp_path):
    record(tmp_path, [Row(id=str(age), time=days_ago(age)) for age in (9, 8, 7)], retention_days=None)
    notes = tmp_path / days_ago(9)[:10] / "notes.txt"
    notes.write_text("mine")

    assert [row.id for row in record(tmp_path, [Row(id="0")], retention_days=7)] == ["7", "0"]
    assert notes.exists()
    assert not (tmp_path / days_ago(8)[:10]).exists()


@pytest.mark.parametrize(
    "options",
    [
        {"sample": 0},
        {"sample": 10},
        {"sample": "0.1"},
        {"sample": float("nan")},
        {"retention_days": 0},
        {"upload_seconds": 0},
        {"spool": "memory://spool"},
    ],
)
def test_a_bad_option_fails_at_once(tmp_path, options):
    with pytest.raises(ConfigError, match=next(iter(options))):
        TraceStore(tmp_path, **options)


def test_a_location_that_cannot_be_a_folder_fails_at_once(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ConfigError, match="not a writable folder"):
        TraceStore(tmp_path / "file" / "traces")
    with pytest.raises(ConfigError, match="empty"):
        TraceStore("")


@pytest.mark.parametrize("depth", [253, 300, 2000])
def test_a_deep_value_is_cut_so_that_its_row_reads_back(tmp_path, depth):
    deep = []
    for _ in range(depth):
        deep = [deep]
    [row] = record(tmp_path, [Row(id="a", request=Request(body=deep), verdict=FAIL)])
    assert row.verdict == FAIL and "[TOO_DEEP]" in str(row.request.body)


def test_retention_does_not_follow_a_link(tmp_path):
    record(tmp_path / "archive", [Row(id="old", time=days_ago(9))], retention_days=None)
    [day] = (tmp_path / "archive").iterdir()
    (tmp_path / "traces").mkdir()
    (tmp_path / "traces" / day.name).symlink_to(day)
    record(tmp_path / "traces", [Row(id="new")], retention_days=7)
    assert ids(tmp_path / "archive") == ["old"]


def test_keys_are_masked_wherever_they_stand_and_findings_stay_in_place(tmp_path):
    key, token = "sk-proj-" + "x7" * 12, "Zm9v" * 8
    facts = {"wifi_password": "Guest2026", "access_token": token, "raw": f'{{"api_key": "{token}"}}'}
    [row] = record(tmp_path, [Row(id="a", query=f"Mine is\n{key}", response=f"{key} is Oak", facts=facts)])
    assert "x7x7" not in str(row) and "Zm9v" not in str(row)
    assert row.response.index("Oak") == len(key) + 4 and row.response[: len(key)] in row.query
    assert row.facts["wifi_password"] == "Guest2026"
