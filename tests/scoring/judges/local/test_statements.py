import pytest

from factbound.guard.exact import Settings
from factbound.guard.rows import Row
from factbound.scoring.judges.cases import case_of
from factbound.scoring.judges.local.evidence import Evidence
from factbound.scoring.judges.local.statements import statements
from tests.support.judges import CLINIC

OAK = {"name": "Oak Hospital", "has_gym": True}


def case(response, query=None):
    return case_of(Row(id="1", response=response, query=query, facts=CLINIC, others=[OAK]), Settings())


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        (
            "On the plus side, seats remain, so register soon.",
            ["On the plus side, seats remain, so register soon."],
        ),
        ("It is very near, and they have a lab.", ["Elm Clinic is very near.", "Elm Clinic has a lab."]),
        (
            "If you go by car and you park there, it is free.",
            ["If you go by car and you park there, it is free."],
        ),
        ("Go to Oak Hospital, which has a gym.", ["Go to Oak Hospital.", "Oak Hospital has a gym."]),
        ("**Dogs** are welcome [1] (see passage 2).", ["Dogs are welcome."]),
        ("<think>They have a spa.</think> Bring a coat.", ["Bring a coat."]),
        ("| Wait |\n|---|\n| Short |", ["Wait.", "Wait: Short."]),
    ],
)
def test_the_model_is_asked_whole_statements(response, expected):
    found = list(statements(case(response)))
    assert [statement.spelled_out for statement in found] == expected
    assert all(response[each.span.start : each.span.end] == each.span.text for each in found)


def test_a_bare_yes_states_what_was_asked():
    [statement] = statements(case("Yes, they do.", "Do they have a pool?"))
    assert "have a pool" in statement.spelled_out


def read(response):
    shown = case(response)
    [statement] = statements(shown)
    return Evidence(shown).read(statement)


def test_what_the_check_confirmed_is_not_asked_again():
    reading = read("Elm Clinic is 1.4 miles away and has a sauna.")
    assert reading.new_words == {"sauna"}
    assert "2.3 km away (1.4 miles)" in reading.premise(60)


def test_another_record_vouches_only_for_itself():
    assert read("It has a gym.").new_words == {"gym"}
    assert read("Oak Hospital has a gym.").new_words == set()
