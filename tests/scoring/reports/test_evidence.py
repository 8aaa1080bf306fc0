import json

import pytest

from factbound.guard.rows import Row
from factbound.scoring.gate.faults import Fault
from factbound.scoring.reports.evidence import Fact, nearest, sources_of

FACTS = {
    "address": "4 Elm Street",
    "floor": 3,
    "rooms": 3,
    "parking": None,
    "fee_cents": 4500,
    "cards": {"visa_1": {"limit": 5}, "visa_2": {"limit": 7}},
    "items": [{"price": 10}, {"price": 20}],
}


def marked(row, expected, field=None):
    sources = sources_of(row, [Fault("any", "wrong", expected, 0, 5, field=field)])
    return [(source.title, fact.path) for source in sources for fact in source.facts if fact.marked]


@pytest.mark.parametrize(
    ("expected", "field", "paths"),
    [
        ("3", "rooms", ["rooms"]),
        ("$45.00", "fee_cents", ["fee_cents"]),
        (None, "parking", ["parking"]),
        ("$20", "items.price", ["items[1].price"]),
        ("$10", "items[0].price", ["items[0].price"]),
        ("7", "cards[1].limit", ["cards.visa_2.limit"]),
        ("4 Elm Street", None, ["address"]),
        ("3.5 km", None, []),
    ],
)
def test_a_fact_is_marked_by_its_field_and_only_without_one_by_its_value(expected, field, paths):
    assert [path for _, path in marked(Row(id="a", facts=FACTS), expected, field)] == paths


def lookup(id, name, result):
    call = {"id": id, "function": {"name": name, "arguments": json.dumps({"id": id})}}
    return [
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": id, "content": json.dumps(result)},
    ]


AGENT = Row(
    id="a",
    messages=[
        *lookup("A", "get_order", {"status": "pending"}),
        *lookup("B", "get_order", {"status": "delivered"}),
        *lookup("C", "get_user", {"tier": "gold"}),
    ],
)


@pytest.mark.parametrize("field", ["status", "get_order.status"])
def test_the_tool_result_that_a_statement_was_held_against_comes_first(field):
    assert marked(AGENT, "pending", field) == [("Result of get_order(id=A)", "status")]
    sources = sources_of(AGENT, [Fault("state", "shipped", "pending", 0, 7, field=field)])
    assert [source.in_front for source in sources] == [True, False, False]


def test_with_no_field_the_latest_tool_result_is_in_front():
    assert [each.title for each in sources_of(AGENT, []) if each.in_front] == ["Result of get_user(id=C)"]


@pytest.mark.parametrize(
    ("field", "title", "passages"),
    [
        ("context[1]", "Context", {1}),
        ("cancel", "Error from cancel()", {0}),
        ("system", "System prompt", {0}),
    ],
)
def test_a_passage_or_a_tools_error_can_be_what_is_pointed_at(field, title, passages):
    failed = {"role": "tool", "name": "cancel", "content": "Too late.", "is_error": True}
    messages = [{"role": "system", "content": "Fees are $5."}, failed, *AGENT.messages]
    row = Row(id="a", context=["One.", "Two."], messages=messages)
    [source] = [
        each for each in sources_of(row, [Fault("any", "x", None, 0, 1, field=field)]) if each.is_marked
    ]
    assert (source.title, source.marked_passages, source.in_front) == (title, passages, True)


def test_a_long_record_is_cut_around_the_marked_fact():
    facts = [Fact(str(number), "", number == 900) for number in range(1000)]
    assert [fact.path for fact in nearest(facts, 3)] == ["899", "900", "901"]
