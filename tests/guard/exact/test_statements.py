import pytest

from factbound.guard.exact import Settings, check
from factbound.guard.exact.statements import statement_of
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.wording import Wording


def wording(marked):
    text = marked.replace("«", "").replace("»", "")
    return (
        Wording.at(Document(text), marked.index("«"), marked.index("»") - 1)
        if "«" in marked
        else Wording(text)
    )


DESK = "Our help desk is on «416-555-0177»."

# A statement, its rewordings, and statements that differ from it.
CASES = [
    (
        "Call us on «416-555-0177».",
        ["Our number is «416-555-0177»."],
        ["Call «416-555-0177».", "Call them on «416-555-0177»."],
    ),
    (
        "Refunds take «5»-7 business days.",
        [
            "Your refund will appear on your card within «5» to 7 business days.",
            "Thanks Ann, your refund arrives in «5»–7 business days.",
        ],
        [
            "Exchanges take «5»-7 business days.",
            "Refunds take «5»-7 days.",
            "Refund requests take «5»-7 business days.",
            "Unlike refunds, exchanges take «5»-7 business days.",
            "Refunds never take «5»-7 business days.",
        ],
    ),
    (
        "| Plan | Monthly | Setup |\n|---|---|---|\n| Basic | «$10» | $20 |",
        ["The monthly price of Basic is «$10»."],
        ["| Plan | Monthly | Setup |\n|---|---|---|\n| Basic | $20 | «$10» |"],
    ),
    (
        DESK,
        [
            "our help desk's number is «416-555-0177»",
            "You can reach our help desk at «(416) 555-0177».",
            "Go to 4 Elm St. If lost, feel free to call the **help desk** on «+1 416 555 0177»!",
            "Elm Clinic is open, and our help desk answers on «416.555.0177».",
            "Call «416-555-0177» for our help desk.",
            "Our help desk («416-555-0177») can help.",
            "It is at 4 Elm St. Our friendly helpdesk team is on «416-555-0177».",
            "- Help desk: «416-555-0177»",
            "Our help desk:\n«416-555-0177»",
        ],
        [
            "Our help desk is on «416-555-0178».",
            "The clinic's number is «416-555-0177».",
            "The clinic's help desk is on «416-555-0177».",
            "The help desk of the clinic is on «416-555-0177».",
            "Their help desk is on «416-555-0177».",
            "Our help desk fax is «416-555-0177».",
            "Our help desk is closed. Call Elm Clinic on «416-555-0177».",
            "Our help desk is not on «416-555-0177».",
            "Call «416-555-0177».",
        ],
    ),
    (
        "A late cancellation costs «$40».",
        ["The late cancellation fee is «$40.00».", "We charge «40 dollars» for late cancellations."],
        [
            "A late cancellation costs «$45».",
            "A late cancellation costs «€40».",
            "An early cancellation costs «$40».",
            "For a late cancellation you get back «$40».",
            "A late cancellation costs «$40» per day.",
            "A late cancellation costs at least «$40».",
            "A late cancellation does not cost «$40».",
            "On the Pro plan, a late cancellation costs «$40».",
        ],
    ),
    (
        "Basic costs «$10», Pro $20.",
        ["Basic is «$10», Pro is $20."],
        ["Pro costs «$10», Basic $20."],
    ),
    (
        "The flight from JFK to SFO takes «6 hours».",
        ["Your flight to SFO from JFK is «6 hrs»."],
        ["The flight from SFO to JFK takes «6 hours»."],
    ),
    (
        "We are next door to «Oak Hospital».",
        ["It's right next door to «Oak Hospital»."],
        ["Go to «Oak Hospital».", "We are next door to «Oak Hill Hospital»."],
    ),
    (
        "It has free parking.",
        ["Parking is free.", "They also offer free parking!"],
        ["It has parking.", "It has no free parking.", "It has free parking and a pool."],
    ),
    (
        DESK.replace("«", "").replace("»", ""),
        ["Our help desk's number is (416) 555-0177."],
        ["Our help desk is on 416-555-0178.", "Our help desk is on 416-555-0177, 24 hours a day."],
    ),
    (
        "Parking is free. Wifi is not.",
        ["Wifi isn't, but the parking is free."],
        ["Wifi is free. Parking is not."],
    ),
]


def covers(one, other):
    return statement_of(wording(one)).covers(statement_of(wording(other)))


@pytest.mark.parametrize(("one", "other"), [(one, other) for one, same, _ in CASES for other in same])
def test_a_rewording_is_the_same_statement(one, other):
    assert covers(one, other)


@pytest.mark.parametrize(("one", "other"), [(one, other) for one, _, others in CASES for other in others])
def test_anything_else_is_another(one, other):
    assert not covers(one, other)


ELM = {
    "name": "Elm Clinic",
    "address": "4 Elm St",
    "phone": "416-555-0142",
    "wait_minutes": 40,
    "parking": False,
}


@pytest.mark.parametrize(
    ("allowed", "same", "other"),
    [
        (
            "We are next door to Oak Hospital.",
            "Elm Clinic is next door to Oak Hospital.",
            "Go to Oak Hospital.",
        ),
        (
            "next door to Oak Hospital",
            "Elm Clinic is right next door to Oak Hospital.",
            "Go to Oak Hospital.",
        ),
        ("It is about a 5-minute walk.", "It is a walk of 5 minutes.", "The wait is 5 minutes."),
        ("Parking is free.", "It has free parking.", "It has valet parking."),
        (
            "Our nurse line is 1-800-555-0100, and our fax is 1-800-555-0111.",
            "If it gets worse, call the nurse line at (800) 555-0100.",
            "Our nurse line is 1-800-555-0111.",
        ),
        ("1-800-555-0100", "Call billing on 1-800-555-0100.", "Call billing on 1-800-555-0101."),
    ],
)
def test_an_allowed_statement_supports_itself_however_worded_and_no_other(allowed, same, other):
    settings = Settings(allowed=[allowed])
    assert not check(same, ELM)
    assert check(same, ELM, settings=settings)
    assert not check(other, ELM, settings=settings)


def test_the_wording_is_the_clause_without_its_markup():
    text = "Hello Ann.\n- **Elm Clinic** is open, and our help desk is on «416-555-0177». Get well."
    assert str(wording(text)) == "our help desk is on 416-555-0177"
