import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factbound.scoring.claims import sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Go to St. Brendan's at 12 S. Main St. in Leeds.", "It is 2.3 km away."],
        ["It is at 4 Elm St.", "They open at 9 a.m. on Monday."],
        ["See Dr. J. Smith at No. 9 Pharmacy.", "Is that OK?", "Good!"],
        ['He said "go."', "**Then** he left."],
        ["Visit elm.example.org, e.g. Today.", "Thanks"],
    ],
)
def test_sentences(expected):
    assert [sentence.text for sentence in sentences(" ".join(expected))] == expected


def test_each_item_of_a_list_is_a_sentence():
    found = sentences("Options:\r\n\r\n1. Elm Clinic\r\n  - Oak Clinic\r\n---\r\n")
    assert [sentence.text for sentence in found] == ["Options:", "Elm Clinic", "Oak Clinic"]


@settings(deadline=None)
@given(st.lists(st.sampled_from([*"aZ9.,;:!?*—é。 \n", " but ", ", and it ", "If ", "St. "])).map("".join))
def test_offsets_index_the_reply_and_no_letter_is_lost(text):
    parts = sentences(text)
    assert all(text[part.start : part.end] == part.text for part in parts)
    assert [char for part in parts for char in part.text if char.isalpha()] == list(filter(str.isalpha, text))
