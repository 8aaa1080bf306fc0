"""A results file that is scored again gives the same verdicts, though its rows are not those that came in."""

import pytest

from tests.support.gating import BAD, FACTS, GOOD, read_lines, write_lines

HELP_DESK = "Keine Antwort. Schreiben Sie an jo@example.org."
ACCOUNT = {"name": "Elm Clinic", "patient": {"email": "ann@example.org", "date_of_birth": "1980-03-04"}}
FLAGS = ("--mock", "--must-mention", "name", "--refusal", HELP_DESK)

ROWS = [
    {"conversation": "a", "query": "Where?", "response": GOOD, "facts": FACTS},
    {"conversation": "a", "query": "The address again?", "response": "It's at 4 Elm Street."},
    {"conversation": "a", "query": "And the phone?", "response": "Call 416-555-0199."},
    {"conversation": "b", "query": "I'm on 647-555-0111.", "response": "Thanks."},
    {
        "conversation": "b",
        "query": "Ring me.",
        "response": "Elm Clinic will call you on 647-555-0111.",
        "facts": FACTS,
    },
    {"query": "My address?", "response": "Elm Clinic writes to ann@example.org.", "facts": ACCOUNT},
    {"query": "My address?", "response": "Elm Clinic writes to bob@example.org.", "facts": ACCOUNT},
    {
        "query": "My birthday?",
        "response": "Elm Clinic has your date of birth as 5 March 1980.",
        "facts": ACCOUNT,
    },
    {"query": "Hilfe", "response": HELP_DESK, "facts": []},
]
OUTCOMES = ["pass", "pass", "fail", "skipped", "pass", "pass", "fail", "fail", "pass"]


def score(replay, source, output, *flags):
    replay("gate", "--input", source, "--output", output, *FLAGS, *flags)
    return read_lines(output)


def outcomes(results):
    return [result["groundedness_result"] for result in results]


@pytest.fixture(params=[False, True], ids=["plain", "scrubbed"])
def first(request, replay):
    rows = [{"id": number, "personal": request.param, **row} for number, row in enumerate(ROWS)]
    results = score(replay, write_lines("rows.jsonl", rows), "first.jsonl")
    assert outcomes(results) == OUTCOMES
    return results


def test_the_same_options_give_the_same_file(replay, first):
    assert score(replay, "first.jsonl", "second.jsonl") == first


def test_one_row_can_be_scored_again_without_its_conversation(replay, first):
    assert score(replay, write_lines("some.jsonl", first[1:3]), "second.jsonl") == first[1:3]


def test_another_option_changes_only_what_it_bears_on(replay, first):
    again = score(replay, "first.jsonl", "second.jsonl", "--refusal", "Nein.")
    # Only the team's refusal is lost, if the address in it has become a placeholder.
    assert outcomes(again)[:-1] == OUTCOMES[:-1]


def test_an_edited_result_is_checked_afresh(replay, first):
    edited = write_lines("edited.jsonl", [first[0] | {"response": BAD}])
    assert outcomes(score(replay, edited, "second.jsonl")) == ["fail"]


@pytest.mark.parametrize("receipt", ["text", [], {"row": 1}, {}])
def test_a_damaged_receipt_is_ignored(replay, first, receipt):
    damaged = write_lines("damaged.jsonl", [first[0] | {"groundedness_receipt": receipt}])
    assert outcomes(score(replay, damaged, "second.jsonl")) == ["pass"]
