import json

import pytest

from factbound.guard import Row, Settings
from factbound.guard.rows import Call
from factbound.guard.turns import (
    MAX_BYTES,
    MAX_TURNS,
    Turn,
    facts_are_unknown,
    follow,
    memo,
)

ELM = {"name": "Elm Clinic", "address": "4 Elm St", "phone": "416-555-0142"}
OAK = {"name": "Oak Hospital", "address": "90 Oak Ave", "phone": "416-555-0177"}
USER = {"role": "user", "content": "Where?"}


def turn_after(*rows):
    *earlier, last = (Row(id=str(number), **row) for number, row in enumerate(rows))
    return follow(last, [memo(row) for row in earlier])


def label(*rows, **settings):
    return turn_after(*rows).checked(Settings(**settings)).label


def exchange(name, result):
    call = {"id": "1", "type": "function", "function": {"name": name, "arguments": '{"city": "York"}'}}
    return [
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": json.dumps(result)},
    ]


@pytest.mark.parametrize(
    "earlier",
    [
        {"facts": ELM},
        {"context": ["Elm Clinic's phone is 416-555-0142."]},
        {"calls": (Call("find", {}, ELM),)},
        {"messages": [USER, *exchange("find", ELM)]},
    ],
    ids=["facts", "context", "calls", "messages"],
)
def test_a_follow_up_is_held_to_what_an_earlier_turn_found(earlier):
    chat = {"query": "Thanks", "response": "You are welcome."}
    assert label(earlier, chat, {"response": "Call 416-555-0142."}) == "pass"
    assert label(earlier, chat, {"response": "Call 416-555-0143."}) == "fail"


def test_earlier_facts_and_words_count_when_the_turn_has_facts_of_its_own():
    first = {"query": "My number is 647-555-0111.", "facts": ELM}
    for response in ("Elm Clinic's phone is 416-555-0142.", "I have your number, 647-555-0111."):
        assert label(first, {"facts": OAK, "response": response}) == "pass"
        assert label({"facts": OAK, "response": response}) != "pass"


def test_an_earlier_reply_supports_nothing():
    invented = {"response": "Call 416-555-0199."}
    assert label({"facts": ELM, **invented}, invented) == "fail"


def test_only_a_turn_that_looked_something_up_must_mention_it():
    silent = {"response": "It is at 4 Elm St."}
    assert label({"facts": ELM, **silent}, must_mention=["name"]) == "fail"
    assert label({"facts": ELM}, silent, must_mention=["name"]) == "pass"


def test_a_follow_up_inherits_the_latest_records_unless_a_tool_has_answered_since():
    assert turn_after({"facts": ELM}, {"facts": OAK, "personal": True}, {}).row.facts == OAK
    assert turn_after({"facts": ELM, "personal": True}, {}).row.personal
    assert turn_after({"facts": ELM}, {"calls": (Call("find", {}, OAK),)}, {}).row.facts is None


def test_with_no_facts_anywhere_only_directions_fail():
    hello = {"query": "I live at 7 Bay St."}
    assert label(hello, {"response": "Call 416-555-0199."}) == "fail"
    assert label(hello, {"response": "Is 7 Bay St right? Rest for 2 days."}) == "unchecked"
    assert facts_are_unknown(turn_after(hello, hello).row)
    assert not facts_are_unknown(Row(id="", messages=[{"role": "system", "content": "We open at 9."}]))


def test_a_result_that_the_framework_and_the_decorator_both_saw_counts_once():
    row = {"messages": [USER, *exchange("find", ELM)], "calls": (Call("find", {"city": "York"}, ELM),)}
    later = {"messages": [*row["messages"], {"role": "user", "content": "And its phone?"}]}
    assert turn_after(row).row.messages == row["messages"]
    assert turn_after(row, later).row.messages == later["messages"]


def test_a_call_that_raised_is_a_failed_tool_result():
    *_, result = turn_after({"calls": (Call("cancel", {}, error="Already shipped"),)}).row.messages
    assert (result["content"], result["is_error"]) == ("Already shipped", True)


@pytest.mark.parametrize(
    "past",
    [
        [{"facts": ELM}, *[{"query": "And?"}] * MAX_TURNS],
        [{"facts": ELM, "context": "x" * MAX_BYTES}],
        [{"facts": ELM}, *[{"query": "x" * (MAX_BYTES // 2)}] * 2],
    ],
    ids=["many turns", "one large turn", "several large turns"],
)
def test_a_value_that_may_be_forgotten_is_no_finding(past):
    reply = {"response": "Call 416-555-0142."}
    assert label(*past, reply) == "unchecked"
    assert label(*past, {"facts": {"wait_minutes": 5}, **reply}) == "doubt"


def test_a_followed_row_needs_no_memory():
    turn = turn_after({"facts": ELM}, {"facts": OAK}, {"response": "Elm Clinic is on 416-555-0142."})
    assert Turn(turn.row, turn.follows_up).checked(Settings()).label == "pass"


def test_an_earlier_turn_past_the_checks_limits_does_not_stop_later_checks():
    turns = {"facts": {"codes": list(range(30_000))}}, {"facts": ELM}
    assert label(*turns, {"response": "Call 416-555-0142."}) == "pass"
    assert label(*turns, {"response": "Elm Clinic's phone is 416-555-0143."}) == "fail"


def test_a_reply_among_its_own_sources_supports_nothing_then_or_later():
    invented = {"response": "Call 416-555-0199."}
    first = {"facts": ELM, "context": ["assistant: Call 416-555-0199."], **invented}
    assert label(first) == label(first, invented) == "fail"
