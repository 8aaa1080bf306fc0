import json
import random
from dataclasses import replace

import pytest

from factbound.guard import Row, TraceStore
from factbound.guard.errors import InputError
from factbound.guard.rows import Request
from factbound.guard.store import histories, read_traces

TIME = "2026-03-01T10:00:00.000000+00:00"

SHOWN = {
    "whole": lambda said, turn: said,
    "a system prompt that changes": lambda said, turn: [{"role": "system", "content": f"At {turn}"}, *said],
    "the last forty": lambda said, turn: said[-40:],
    "a last message with passages": lambda said, turn: [*said[:-1], {"role": "user", "content": f"P{turn}"}],
}


def conversation(name, turns, shown=SHOWN["whole"], named=True):
    said, rows = [], []
    for turn in range(turns):
        said = [*said, {"role": "user", "content": f"{name} asks {turn}. " * 12}]
        messages = shown(said, turn)
        request = Request(body={"input": {"messages": messages}})
        row = Row(id=f"{name}{turn}", messages=messages, request=request, time=TIME)
        rows.append(replace(row, conversation=name if named else None))
        said = [*said, {"role": "assistant", "content": f"Reply {turn} to {name}. " * 12}]
    return rows


def interleaved(*conversations):
    return [row for turns in zip(*conversations, strict=True) for row in turns]


def stored(folder, rows):
    store = TraceStore(folder, retention_days=None)
    for row in rows:
        store.add(row)
    store.close()
    [segment] = folder.rglob("*.jsonl")
    return segment


@pytest.mark.parametrize("named", [True, False], ids=["with ids", "without"])
@pytest.mark.parametrize("shown", SHOWN)
def test_traces_grow_with_a_conversations_length_and_read_back_whole(tmp_path, shown, named):
    sizes = []
    for turns in (10, 100):
        rows = interleaved(*(conversation(name, turns, SHOWN[shown], named) for name in "ab"))
        sizes.append(stored(tmp_path / str(turns), rows).stat().st_size)
        assert list(read_traces(tmp_path / str(turns))) == rows
    assert sizes[1] < 12 * sizes[0]


@pytest.mark.parametrize("window", [2_000, 20_000, 2**20])
def test_any_lists_read_back_whatever_has_been_forgotten(tmp_path, monkeypatch, window):
    monkeypatch.setattr(histories, "WINDOW_BYTES", window)
    chance, lists, rows = random.Random(window), [[]], []
    for number in range(400):
        old = chance.choice(lists[-6:])
        new = [chance.choice("abc") * 200 for _ in range(chance.randrange(6))]
        cut = chance.randrange(len(old) + 1)
        lists.append([*old[chance.randrange(3) : cut], *new, *old[cut : cut + chance.randrange(20)]])
        rows.append(Row(id=str(number), request=Request(body=lists[-1]), time=TIME))
    assert b'"from"' in stored(tmp_path, rows).read_bytes()
    assert list(read_traces(tmp_path)) == rows


def test_erasing_one_conversation_leaves_the_others_whole(tmp_path):
    kept = conversation("a", 10)
    twin = [replace(row, conversation="b") for row in kept]
    segment = stored(tmp_path, interleaved(twin, kept))
    lines = segment.read_text().splitlines(keepends=True)
    segment.write_text("".join(line for line in lines if '"conversation":"b"' not in line))
    assert list(read_traces(tmp_path)) == kept


def test_a_line_whose_history_is_gone_is_never_read_as_whole(tmp_path):
    segment = stored(tmp_path, conversation("a", 10))
    last = segment.read_text().splitlines()[-1]
    segment.write_text(last)
    traces = read_traces(tmp_path)
    assert (list(traces), traces.torn) == ([], 1)
    with pytest.raises(InputError, match="continues an earlier line"):
        Row.from_json(json.loads(last))
