from collections import Counter
from datetime import date

import pytest

from factbound.guard.errors import ConfigError, InputError
from factbound.replay.sources import Selection, read_rows
from tests.support.candidates import write_lines


def trace(number, grounded=True, day="2026-01-02", **more):
    row = {"id": f"t{number}", "origin": "trace", "time": f"{day}T10:00:00+00:00", "query": f"q {number}"}
    return row | {"verdict": {"grounded": grounded}} | more


@pytest.fixture(params=["folder", "file"])
def select(request, tmp_path):
    def rows(traces, **selection):
        if request.param == "file":
            return read_rows([write_lines(tmp_path / "traces.jsonl", traces)], Selection(**selection))
        for day in {row["time"][:10] for row in traces}:
            write_lines(tmp_path / day / "a.jsonl", [row for row in traces if row["time"].startswith(day)])
        return read_rows([tmp_path], Selection(**selection))

    return rows


def ids(rows):
    return [row.id for row in rows]


def test_both_dates_are_included(select):
    traces = [trace(day, day=f"2026-01-0{day}") for day in range(1, 5)]
    assert ids(select(traces, since=date(2026, 1, 2), until=date(2026, 1, 3))) == ["t2", "t3"]


def test_traces_are_personal(select):
    assert [row.personal for row in select([trace(1)])] == [True]


def test_a_verdict_takes_the_whole_conversation_and_says_what_it_left_out(select):
    traces = [trace(1, None, conversation="a"), trace(2), trace(3, False, conversation="a"), trace(4, False)]
    rows = select(traces, verdict=("fail",))
    assert (ids(rows), rows.notes) == (["t1", "t3", "t4"], ["Selected 3 of 4 rows."])


def test_a_selection_that_matches_nothing_is_refused(select):
    with pytest.raises(InputError, match="no rows that match"):
        select([trace(1)], verdict=("fail",))


def test_a_sample_depends_on_the_seed_and_not_on_the_order(select):
    traces = [trace(n) for n in range(100)]
    first = set(ids(select(traces, sample=10, seed=1)))
    assert len(first) == 10
    assert first == set(ids(select(traces[::-1], sample=10, seed=1)))
    assert first != set(ids(select(traces, sample=10, seed=2)))


def test_a_sample_takes_whole_conversations(select):
    rows = select([trace(n, conversation=f"c{n % 20}") for n in range(60)], sample=5)
    assert list(Counter(row.conversation for row in rows).values()) == [3] * 5


def test_a_sample_larger_than_the_input_is_the_input(select):
    assert [row.weight for row in select([trace(1), trace(2)], sample=5)] == [1, 1]


def test_strata_share_a_sample_equally_as_far_as_they_can(select):
    traces = [trace(n, True if n > 30 else False if n > 1 else None) for n in range(200)]
    rows = select(traces, sample=12, stratify="verdict")
    assert Counter(row.verdict.label for row in rows) == {"unchecked": 2, "fail": 5, "pass": 5}


@pytest.mark.parametrize("stratify", [None, "verdict"])
def test_weights_give_the_rate_of_the_traffic_and_not_of_the_store(select, stratify):
    """1,000 kept failures and 1,000 passes that each stand for nine: 90% of the traffic passed."""
    traces = [trace(n, n % 2 == 0, weight=1 if n % 2 else 9) for n in range(2000)]
    rows = select(traces, sample=500, stratify=stratify)
    total = sum(row.weight for row in rows)
    assert total == pytest.approx(10_000, rel=0.15)
    assert sum(row.weight for row in rows if row.verdict.grounded) / total == pytest.approx(0.9, abs=0.04)


def test_unique_keeps_the_first_of_conversations_that_ask_the_same(select):
    traces = [trace(1, query="Hello  there"), trace(2, query="hello there")]
    traces += [trace(3, query="hello there", conversation="a"), trace(4, query="more", conversation="a")]
    assert ids(select(traces, unique=True)) == ["t1", "t3", "t4"]


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"sample": 0}, "at least 1"),
        ({"verdict": ("failed",)}, "pass, fail, doubt or unchecked"),
        ({"stratify": "verdict"}, "give --sample"),
        ({"sample": 2, "stratify": "topik"}, "matches no row"),
        ({"sample": 2, "stratify": "id"}, "more values than"),
        ({"since": date(2026, 1, 3), "until": date(2026, 1, 2)}, "is after"),
    ],
)
def test_a_selection_that_makes_no_sense_is_refused(select, selection, message):
    with pytest.raises(ConfigError, match=message):
        select([trace(n) for n in range(5)], **selection)


def test_a_torn_line_in_a_store_is_counted(tmp_path):
    segment = write_lines(tmp_path / "2026-01-02" / "a.jsonl", [trace(1)])
    segment.write_text(segment.read_text() + '{"id": "t2", "ti')
    assert read_rows([tmp_path]).notes == [f"{tmp_path}: skipped 1 torn line(s)."]


def test_filters_leave_a_question_set_whole(tmp_path):
    write_lines(tmp_path / "traces" / "2026-01-02" / "a.jsonl", [trace(1), trace(2, False)])
    golden = write_lines(tmp_path / "golden.jsonl", [{"id": "g", "query": "a"}])
    selection = Selection(since=date(2026, 1, 1), verdict=("fail",))
    assert ids(read_rows([tmp_path / "traces", golden], selection)) == ["t2", "g"]


def test_a_row_in_a_store_is_a_personal_trace_and_is_checked_like_any_other(tmp_path):
    row = {"id": "a", "time": "2026-01-02T10:00:00+00:00", "query": "a"}
    write_lines(tmp_path / "2026-01-02" / "a.jsonl", [row])
    assert [(row.origin, row.personal) for row in read_rows([tmp_path])] == [("trace", True)]
    write_lines(tmp_path / "2026-01-02" / "a.jsonl", [row | {"weight": "heavy"}])
    with pytest.raises(InputError, match="row a: `weight` must be"):
        read_rows([tmp_path], Selection(sample=1))


def test_a_tool_with_effects_is_known_even_when_its_row_is_left_out(select):
    calls = [{"name": "cancel", "effects": True}, {"name": "look_up"}]
    rows = select([trace(1, calls=calls), trace(2, False)], verdict=("fail",))
    assert (ids(rows), rows.effects) == (["t2"], {"cancel"})


def test_doubts_can_be_selected_apart_from_unchecked_rows(select):
    traces = [trace(1, None), trace(2, verdict={"grounded": None, "cause": "doubt"})]
    assert ids(select(traces, verdict=("doubt",))) == ["t2"]
