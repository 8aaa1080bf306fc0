import pytest

from factbound.guard.reviews.statements import Wording


def wording(marked):
    text = marked.replace("«", "").replace("»", "")
    return Wording.at(text, marked.index("«"), marked.index("»") - 1) if "«" in marked else Wording(text)


DESK = "Our help desk is on «416-555-0177»."

# A kind, a statement, its rewordings, and statements that differ from it.
CASES = [
    (
        "phone",
        DESK,
        [
            "our help desk's number is «416-555-0177»",
            "You can reach our help desk at «(416) 555-0177».",
            "Go to 4 Elm St. If lost, feel free to call the **help desk** on «+1 416 555 0177»!",
            "Elm Clinic is open, and our helpdesk answers on «416.555.0177».",
            "Call «416-555-0177» for our help desk.",
            "Our help desk («416-555-0177») can help.",
            "- Help desk: «416-555-0177»",
            "Our help desk:\n«416-555-0177»",
        ],
        [
            "Our help desk is on «416-555-0178».",
            "The clinic's number is «416-555-0177».",
            "The clinic's help desk is on «416-555-0177».",
            "The help desk of the clinic is on «416-555-0177».",
            "Our help desk fax is «416-555-0177».",
            "Our help desk is closed. Call Elm Clinic on «416-555-0177».",
            "Our help desk is not on «416-555-0177».",
            "Call «416-555-0177».",
        ],
    ),
    (
        "price",
        "A late cancellation costs «$40».",
        ["The late cancellation fee is «$40.00».", "We charge «40 dollars» for late cancellations."],
        [
            "A late cancellation costs «$45».",
            "A late cancellation costs «€40».",
            "An early cancellation costs «$40».",
            "A late cancellation costs «$40» per day.",
            "A late cancellation costs at least «$40».",
            "A late cancellation does not cost «$40».",
            "On the Pro plan, a late cancellation costs «$40».",
        ],
    ),
    (
        "price",
        "Basic costs «$10», Pro $20.",
        ["Basic is «$10», Pro is $20."],
        ["Pro costs «$10», Basic $20."],
    ),
    (
        "duration",
        "The flight from JFK to SFO takes «6 hours».",
        ["Your flight to SFO from JFK lasts «6 hrs»."],
        ["The flight from SFO to JFK takes «6 hours»."],
    ),
    (
        "name",
        "We are next door to «Oak Hospital».",
        ["It's right next door to «Oak Hospital»."],
        ["Go to «Oak Hospital».", "We are next door to «Oak Hill Hospital»."],
    ),
    (
        "claim",
        "It has free parking.",
        ["Parking is free.", "They also offer free parking!"],
        ["It has parking.", "It has no free parking.", "It has free parking and a pool."],
    ),
    (
        "claim",
        DESK.replace("«", "").replace("»", ""),
        ["Our help desk's number is (416) 555-0177."],
        ["Our help desk is on 416-555-0178.", "Our help desk is on 416-555-0177, 24 hours a day."],
    ),
    (
        "reply",
        "Parking is free. Wifi is not.",
        ["Wifi isn't, but the parking is free."],
        ["Wifi is free. Parking is not."],
    ),
]


@pytest.mark.parametrize(
    ("kind", "one", "other"), [(kind, one, other) for kind, one, same, _ in CASES for other in same]
)
def test_a_rewording_is_the_same_statement(kind, one, other):
    assert wording(one).statement(kind) == wording(other).statement(kind)


@pytest.mark.parametrize(
    ("kind", "one", "other"), [(kind, one, other) for kind, one, _, others in CASES for other in others]
)
def test_anything_else_is_another(kind, one, other):
    assert wording(one).statement(kind) != wording(other).statement(kind)


def test_the_wording_is_the_clause_without_its_markup():
    text = "Hello Ann.\n- **Elm Clinic** is open, and our help desk is on «416-555-0177». Get well."
    assert str(wording(text)) == "our help desk is on 416-555-0177"
