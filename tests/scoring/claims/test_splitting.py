import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factbound.scoring.claims import sentences
from factbound.scoring.claims.splitting import clauses


@pytest.mark.parametrize(
    "expected",
    [
        ["Go to St. Brendan's at 12 S. Main St. in Leeds.", "It is 2.3 km away."],
        ["It is at 4 Elm St.", "They open at 9 a.m. on Monday."],
        ["See Dr. J. Smith at No. 9 Pharmacy.", "Is that OK?", "Good!"],
        ['He said "go."', "**Then** he left."],
        ["It has no A&E.", "Slurred speech is serious."],
        ["Visit elm.example.org, e.g. Today.", "Thanks"],
    ],
)
def test_sentences(expected):
    assert [sentence.text for sentence in sentences(" ".join(expected))] == expected


def test_each_item_of_a_list_is_a_sentence():
    found = sentences("Options:\r\n\r\n1. Elm Clinic\r\n  - Oak Clinic\r\n---\r\n")
    assert [sentence.text for sentence in found] == ["Options:", "Elm Clinic", "Oak Clinic"]


@pytest.mark.parametrize(
    "expected",
    [
        ["It is 2 km away", "and has a pool"],
        ["It takes walk-ins,", "and they have a lab"],
        ["Try Elm", "which has a pool"],
        ["If it swells", "call 911"],
        ["It has a pool, a gym and a bar"],
        ["It opens 9:00 - 17:00"],
    ],
)
def test_clauses(expected):
    text = ("{}, {}" if expected[-1].startswith(("which", "call")) else "{} {}").format(*expected, "").strip()
    assert [clause.text.rstrip(",") for clause in clauses(sentences(text)[0])] == [
        e.rstrip(",") for e in expected
    ]


def test_a_name_is_never_cut():
    [sentence] = sentences("Nothing but Noodles: Downtown is near")
    assert clauses(sentence, ["Nothing but Noodles: Downtown"]) == [sentence]


@settings(deadline=None)
@given(st.lists(st.sampled_from([*"aZ9.,;:!?*—é。 \n", " but ", ", and it ", "If ", "St. "])).map("".join))
def test_offsets_index_the_reply_and_no_letter_is_lost(text):
    parts = [clause for sentence in sentences(text) for clause in clauses(sentence)]
    assert all(text[part.start : part.end] == part.text for part in parts)
    assert [char for part in parts for char in part.text if char.isalpha()] == list(filter(str.isalpha, text))
