import json
import random
from datetime import date
from pathlib import Path

import pytest

from factbound.guard.errors import InputError
from factbound.guard.store import read_traces


def line(time, **fields):
    return json.dumps({"id": time, "time": time, **fields}) + "\n"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode())


def times(location, **days):
    return [row.time for row in read_traces(location, **days)]


def test_both_ends_of_a_range_are_included(tmp_path):
    days = [f"2026-03-0{n}" for n in range(1, 5)]
    for day in days:
        write(tmp_path / day / "a.jsonl", line(day))
    write(tmp_path / "copy" / "all.jsonl", "".join(map(line, days)))
    between = {"since": date(2026, 3, 2), "until": date(2026, 3, 3)}

    assert times(tmp_path) == days
    assert times(tmp_path, **between) == days[1:3]
    assert times(tmp_path / "copy" / "all.jsonl", **between) == days[1:3]
    assert times(tmp_path / days[0], **between) == []


def test_segments_of_many_workers_are_read_in_time_order(tmp_path):
    chance = random.Random(0)
    moments = [f"2026-03-01T10:00:00.{n:06}" for n in range(1000)]
    segments = {}
    for n, moment in enumerate(moments):
        segments.setdefault((chance.randrange(4), n // 100), []).append(moment)
    for own in segments.values():
        write(tmp_path / "2026-03-01" / f"{own[0][-6:]}.jsonl", "".join(map(line, own)))
    write(tmp_path / "2026-03-01" / "000050-empty.jsonl", "")

    assert times(tmp_path) == moments


def test_a_segment_is_not_opened_long_before_its_turn(tmp_path, monkeypatch):
    for n in range(50):
        write(tmp_path / "2026-03-01" / f"{n:02}.jsonl", line(f"2026-03-01T10:{n:02}") * 2)
    files, real_open = [], Path.open
    monkeypatch.setattr(Path, "open", lambda *arguments: files.append(real_open(*arguments)) or files[-1])

    assert max(sum(not file.closed for file in files) for _ in read_traces(tmp_path)) == 2


def test_torn_lines_are_skipped_and_counted_on_each_pass(tmp_path):
    whole = line("2026-03-01")
    write(tmp_path / "2026-03-01" / "a.jsonl", whole + whole[:20])
    write(tmp_path / "2026-03-01" / "b.jsonl", whole + "\0\0\0\n" + whole)
    traces = read_traces(tmp_path)
    for _ in range(2):
        assert (len(list(traces)), traces.torn) == (3, 2)


def test_a_segment_saved_by_an_editor_still_reads(tmp_path):
    write(tmp_path / "a.jsonl", "\ufeff" + (line("2026-03-01") * 2 + "\n").replace("\n", "\r\n"))
    traces = read_traces(tmp_path)
    assert (len(list(traces)), traces.torn) == (2, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"query": "hi"}\n', r"a\.jsonl, line 1 is not a trace"),
        ("[1]\n", r"a\.jsonl, line 1 is not a trace"),
        (line("2026-03-01", verdict="fine"), "is not a trace"),
        (line("2026-03-01", version=99), "upgrade factbound"),
        (line("last Tuesday"), "ISO 8601 time"),
    ],
)
def test_a_whole_line_that_is_no_trace_is_an_error(tmp_path, text, message):
    write(tmp_path / "a.jsonl", text)
    with pytest.raises(InputError, match=message):
        times(tmp_path, since=date(2026, 1, 1))


def test_a_missing_folder_and_a_backward_range_are_errors(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        times(tmp_path / "trace")
    with pytest.raises(InputError, match="is after the last"):
        times(tmp_path, since=date(2026, 3, 2), until=date(2026, 3, 1))


def test_a_number_that_the_first_release_wrote_and_could_not_read(tmp_path):
    write(tmp_path / "a.jsonl", line("2026-03-01", facts={"x": 10**400}))
    assert [row.facts for row in read_traces(tmp_path)] == [{"x": str(10**400)}]


def test_a_line_past_the_limit_is_refused_without_being_read_whole(tmp_path):
    with (tmp_path / "a.jsonl").open("wb") as file:
        file.truncate(100 * 2**30)
    with pytest.raises(InputError, match="line 1 is longer than 32 MB"):
        times(tmp_path)
