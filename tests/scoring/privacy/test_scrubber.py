import pickle
from dataclasses import replace

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factbound.guard.errors import ConfigError
from factbound.guard.rows import Request, Row
from factbound.guard.verdict import Finding, Verdict
from factbound.scoring.privacy import Scrubber

CLINIC = {
    "name": "Queen Margaret Hospital",
    "address": "212 Elm Street, Toronto, ON M4C 1K7",
    "phone": "416-555-0100",
    "email": "info@qmh.example.org",
    "lat": 43.7001,
    "lng": -79.4163,
}


def scrub(fields=(), **parts):
    return Scrubber(fields).scrub(Row(**{"id": "1", "personal": True, "facts": CLINIC, **parts}))


def flagged(response, *texts, kind="phone", expected=None):
    findings = (Finding(kind, response.index(t), response.index(t) + len(t), t, expected) for t in texts)
    return Verdict(False, tuple(findings))


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("write to jane.o'neil+x@mail.example.co.uk.", "write to [EMAIL_1]."),
        ("jane [at] example.org", "[EMAIL_1]"),
        ("jane dot doe at gmail dot com", "[EMAIL_1]"),
        ("Tel4165550199", "[ID_1]"),
        ("last four are 4242", "last four are [CARD_1]"),
        ("my birthday is July 4th", "my birthday is [BIRTH_DATE_1]"),
        ("7/12/90", "[BIRTH_DATE_1]"),
        ("14 Dr. Martin Luther King Jr Blvd", "[ADDRESS_1]"),
        ("5/23 smith st, or PO Box 4471", "[ADDRESS_1], or [ADDRESS_2]"),
        ("90210", "[POSTCODE_1]"),
        ("43°39'11.5\"N 79°22'W", "[COORDINATE_1] [COORDINATE_2]"),
        ("geo:51.50,-0.12", "geo:[COORDINATE_1],[COORDINATE_2]"),
        ("(416) 555-0199 any time", "[PHONE_1] any time"),
        ("(416-555-0199)", "([PHONE_1])"),
        ("+44 (0)20 7946 0958", "[PHONE_1]"),
        ("416‑555‑0199 24 hours a day", "[PHONE_1] 24 hours a day"),
        ("06 12 34 56 78", "[PHONE_1]"),
        ("555-0199", "[PHONE_1]"),
        ("电话13812345678谢谢", "电话[PHONE_1]谢谢"),
        ("４１６５５５０１９９", "[PHONE_1]"),
        ("4111 1111 1111 1111 12/27", "[CARD_1] 12/27"),
        ("3782-822463-10005", "[CARD_1]"),
        ("4111 1111 1111 1112", "[NUMBER_1]"),
        ("card ending in 4242, cvv 123", "card ending in [CARD_1], cvv [CARD_2]"),
        ("GB82 WEST 1234 5698 7654 32", "[ACCOUNT_1]"),
        ("943 476 5919", "[HEALTH_NUMBER_1]"),
        ("OHIP: 1234-567-890-AB", "OHIP: [HEALTH_NUMBER_1]"),
        ("MRN 448812", "MRN [HEALTH_NUMBER_1]"),
        ("my medicare number is 1EG4-TE5-MK73", "my medicare number is [HEALTH_NUMBER_1]"),
        ("536-90-4399", "[NATIONAL_ID_1]"),
        ("130 692 544", "[NATIONAL_ID_1]"),
        ("AB 12 34 56 C", "[NATIONAL_ID_1]"),
        ("ab123456c", "[NATIONAL_ID_1]"),
        ("passport no. x1234567", "passport no. [NATIONAL_ID_1]"),
        ("it says K12345678", "it says [ID_1]"),
        ("born on the 4th of March, 1985", "born on the [BIRTH_DATE_1]"),
        ("DOB: 3/4/85", "DOB: [BIRTH_DATE_1]"),
        ("dob 4 mar 85", "dob [BIRTH_DATE_1]"),
        ("1985-03-04", "[BIRTH_DATE_1]"),
        ("i'm at 12 oak st apt 4b in toronto", "i'm at [ADDRESS_1] in toronto"),
        ("Flat 2, 9 St. Mary's Road", "[ADDRESS_1]"),
        ("450 W 33rd St, New York, NY 10001", "[ADDRESS_1], New York, NY [POSTCODE_1]"),
        ("I live at 12 Oakwood", "I live at [ADDRESS_1]"),
        ("3757 rue des Tisserands", "[ADDRESS_1]"),
        ("Hauptstraße 12", "[ADDRESS_1]"),
        ("near se15 4ra or M5V3L9", "near [POSTCODE_1] or [POSTCODE_2]"),
        ("43.65321, -79.38321", "[COORDINATE_1], [COORDINATE_2]"),
        ("My name is Jane Doe and it hurts", "My name is [NAME_1] and it hurts"),
        ("my son's name is tom", "my son's name is [NAME_1]"),
        ("Hi, I'm Jane Doe.", "Hi, I'm [NAME_1]."),
    ],
)
def test_what_a_user_types_about_themselves_is_replaced(typed, left):
    assert scrub(query=typed).query == left


@pytest.mark.parametrize(
    "text",
    [
        "Fever of 39.5 for 3 days, Tylenol 500-1000 mg, pressure 148/92",
        "a 5 minute drive, or 2 days at my place",
        "a 3 star place for 2 people at 7 PM on 4 March",
        "Can I come on 2099-03-04 at 09:00-17:00?",
        "between 1990-2000 it cost $12500000 or 1,250,000",
        "is it 12.50, 14.99 or free on 4 July?",
        "Confirm your insurance at 416-555-0100, or send a text to 416-555-0100.",
        "Bring your health card. 416-555-0100 is the desk.",
        "Book your place at 212 Elm Street, and pay by credit card at 212 Elm Street.",
        "I rang 911 and NHS 111",
        "request 550e8400-e29b-41d4-a716-446655440000 on build a1b2c3d4e5f6 at 2099-12-25T19:18:06.123456Z",
        "my name is not on the list",
        "Is Queen Margaret Hospital at 212 Elm St, M4C 1K7, on +1 (416) 555 0100 or info@qmh.example.org?",
    ],
)
def test_other_words_and_the_facilitys_details_stay(text):
    row = Row(id="1", query=text, response=text, facts=CLINIC)
    assert Scrubber().scrub(replace(row, personal=True)) == row


@pytest.mark.parametrize(
    ("typed", "repeated"),
    [
        ("+1 416 555 0199", "(416) 555-0199"),
        ("416-555-0199x23", "416.555.0199 ext. 23"),
        ("+44 20 7946 0958", "020 7946 0958"),
        ("Jane@Example.org", "jane@example.org"),
        ("4111111111111111", "4111-1111-1111-1111"),
        ("04/03/1985", "March 4, 1985"),
        ("12 oak st", "12 Oak Street"),
        ("m5v3l9", "M5V 3L9"),
    ],
)
def test_one_value_has_one_placeholder_however_it_is_written(typed, repeated):
    row = scrub(query=typed, response=f"Noted: {repeated}.")
    assert row.query.endswith("_1]")
    assert row.response == f"Noted: {row.query}."


def test_a_labelled_phone_is_known_without_its_extension():
    assert scrub(query="my cell is 416-555-0199x23", response="416-555-0199").response == "[PHONE_1]"


def test_a_short_value_takes_nothing_out_of_the_facilitys_address():
    row = scrub(fields=["seat"], request=Request(body={"seat": 212}), response="Seat 212, 212 Elm Street")
    assert (row.response, row.facts) == ("Seat [SEAT_1], 212 Elm Street", CLINIC)


def test_a_field_and_its_restatement_share_a_placeholder():
    row = scrub(facts={"dob": "1985-03-04T00:00:00Z"}, response="That is 4 March 1985.")
    assert (row.facts, row.response) == ({"dob": "[BIRTH_DATE_1]"}, "That is [BIRTH_DATE_1].")


def test_a_different_value_has_a_different_placeholder():
    row = scrub(facts={"customer": {"phone": "416-555-0199"}}, response="Your number is 416-555-0198.")
    assert row.facts["customer"]["phone"] == "[PHONE_2]"
    assert row.response == "Your number is [PHONE_1]."


def test_a_wrong_name_address_and_phone_in_the_reply_stay():
    response = "Go to Queen Matilda Hospital, 221 Elm Street, or call 416-555-0111."
    assert scrub(query="I'm on 416-555-0199", response=response).response == response


def test_a_wrong_address_that_the_user_proposed_stays_and_their_own_goes():
    response = "Yes, 221 Elm Street."
    verdict = flagged(response, "221 Elm Street", kind="address")
    assert (
        scrub(query="I am lost. Is it 221 Elm St?", response=response, verdict=verdict).response == response
    )
    for query in ("Can I walk from 221 Elm St?", "221 Elm St"):
        assert scrub(query=query, response=response, verdict=verdict).response == "Yes, [ADDRESS_1]."


def test_a_number_in_the_facts_goes_when_the_user_calls_it_theirs():
    row = scrub(query="my number is 416-555-0199", facts={"order": 7, "phone": 4165550199})
    assert row.facts == {"order": 7, "phone": "[PHONE_1]"}


def test_the_reply_may_repeat_what_was_said_in_an_earlier_turn():
    row = Row(id="1", response="It is 2 km from 12 Oak Street. We will call you on 416-555-0199.")
    assert Scrubber().scrub(row).response == "It is 2 km from 12 Oak Street. We will call you on [PHONE_1]."
    assert "Oak" not in Scrubber().scrub(row, ["12 oak st"]).response


def test_a_users_name_takes_nothing_from_places_or_common_words():
    row = scrub(
        query="My name is Will Margaret",
        response="Will, you will be seen at Queen Margaret, or Margaret Road Clinic. Bye, Ms Margaret!",
    )
    assert (
        row.response
        == "[NAME_1], you will be seen at Queen Margaret, or Margaret Road Clinic. Bye, Ms [NAME_1]!"
    )
    assert row.facts == CLINIC


def test_records_lose_what_their_keys_tie_to_a_person():
    facts = {
        "store": {"name": "Elm Books", "address": "4 Elm St", "customerServicePhone": "800-555-0100"},
        "customerName": "Jane Doe",
        "shipping_address": {"line1": "Rose Cottage", "city": "Leeds", "postcode": "LS1 4AP"},
        "billingAddress": "12 Oak St, Leeds",
        "Date of birth": "1985-03-04",
        "care_home": {"name": "Willow Lodge"},
    }
    row = scrub(facts=facts, response="Jane, it goes to Rose Cottage, Leeds LS1 4AP.")
    assert row.facts == {
        **facts,
        "customerName": "[NAME_1]",
        "shipping_address": {"line1": "[ADDRESS_1]", "city": "Leeds", "postcode": "[POSTCODE_1]"},
        "billingAddress": "[ADDRESS_2], Leeds",
        "Date of birth": "[BIRTH_DATE_1]",
    }
    assert row.response == "[NAME_1], it goes to [ADDRESS_1], Leeds [POSTCODE_1]."


def test_passages_lose_private_details_and_keep_public_ones():
    row = scrub(
        context=["Call 800-555-0100 or hr@corp.example.", "Patient phone: 416-555-0199, SSN 536-90-4399."]
    )
    assert row.context == [
        "Call 800-555-0100 or hr@corp.example.",
        "Patient phone: [PHONE_1], SSN [NATIONAL_ID_1].",
    ]


def test_every_part_of_a_request_is_scrubbed():
    request = Request(
        path="/users/jane%40example.org/chat",
        query_string="lat=43.65321&q=ring+416-555-0199&lang=en",
        body={"name": "Jo Bloggs", "position": [43.65321, -79.4], "tools": [{"name": "search"}], "top_k": 3},
    )
    assert scrub(request=request).request == Request(
        path="/users/[EMAIL_1]/chat",
        query_string="lat=[COORDINATE_1]&q=ring+[PHONE_1]&lang=en",
        body={
            "name": "[NAME_1]",
            "position": ["[COORDINATE_1]", "[COORDINATE_2]"],
            "tools": [{"name": "search"}],
            "top_k": 3,
        },
    )
    assert scrub(request=Request(body="From=%2B14165550199&Body=hi")).request.body == "From=[PHONE_1]&Body=hi"


def test_so_are_keys_ids_errors_and_the_users_own_fields():
    email = "jane@example.org"
    row = scrub(
        id=f"{email}-1",
        conversation="+14165550199",
        ids={"user": email},
        error=f"HTTP 422: {email} is unknown",
        extra={"seen": {email: 2}, "password": "hunter2", "team": "north"},
        others=[{"note": f"booked by {email}"}],
        trace_id="4bf92f3577b34da6a3ce929d0e0e4736",
    )
    written = orjson.dumps(row.to_json()).decode()
    assert not any(secret in written for secret in ("jane", "4165550199", "hunter2"))
    assert (row.extra["team"], row.trace_id, row.personal) == (
        "north",
        "4bf92f3577b34da6a3ce929d0e0e4736",
        False,
    )


def test_pseudonyms_keep_rows_paired_and_conversations_apart():
    scrubber = Scrubber()
    rows = [Row(id=f"{phone}/1", conversation=phone) for phone in ("+14165550199", "+14165550198")]
    first, second = map(scrubber.scrub, rows)
    assert first.conversation != second.conversation
    assert pickle.loads(pickle.dumps(scrubber)).scrub(rows[0]) == first
    assert Scrubber().scrub(rows[0]).id == first.id != second.id
    assert Scrubber().scrub(rows[0]).conversation != first.conversation


@pytest.mark.parametrize(
    "id", ["case-109_00125-17", "20261225-000123", "550e8400-e29b-41d4-a716-446655440000"]
)
def test_ordinary_ids_stay(id):
    row = scrub(id=id, conversation=id)
    assert row.id == row.conversation == id


def test_any_conversation_can_be_made_a_pseudonym():
    assert scrub(conversation="jdoe").conversation == "jdoe"
    assert scrub(fields=["conversation"], conversation="jdoe").conversation.startswith("id-")


def test_configured_fields_go_at_any_depth_and_wherever_they_are_repeated():
    notes = " ".join(f"word{letter}" for letter in "abcdefghijklmnopq")
    row = scrub(
        fields=["loyalty_id", "visit.notes"],
        request=Request(
            body={"user": {"loyaltyId": "gold-jd"}, "visit": [{"notes": [notes]}], "notes": "keep"}
        ),
        response=f"Hello GOLD-JD. {notes}.",
    )
    assert row.request.body == {
        "user": {"loyaltyId": "[LOYALTY_ID_1]"},
        "visit": [{"notes": ["[NOTES_1]"]}],
        "notes": "keep",
    }
    assert row.response == "Hello [LOYALTY_ID_1]. [NOTES_1]."


def test_a_yes_or_no_goes_only_if_configured_and_takes_no_words_with_it():
    facts = {"accepts_credit_card": "yes", "needs_health_card": True, "pregnant": True, "smoker": True}
    row = scrub(fields=["pregnant", "smoker"], facts=facts, response="Yes, that is true.")
    assert row.facts == {**facts, "pregnant": "[PREGNANT_1]", "smoker": "[SMOKER_1]"}
    assert row.response == "Yes, that is true."


def test_a_configured_key_does_not_take_the_rows_part_of_that_name():
    row = scrub(fields=["context"], context="Open daily.", request=Request(body={"context": "abc"}))
    assert (row.context, row.request.body) == ("Open daily.", {"context": "[CONTEXT_1]"})


@pytest.mark.parametrize("field", ["", "items[*].note", "a..b"])
def test_a_field_that_could_never_match_is_refused(field):
    with pytest.raises(ConfigError, match="not a personal field"):
        Scrubber([field])


def test_findings_move_with_the_text():
    response = "Hi jane@example.org, call 416-555-0111 or mail jo@example.org now."
    found = flagged(response, "416-555-0111", "mail jo@exa", expected="jane@example.org").findings
    omission = Finding("name", len(response), len(response), "", "Queen Margaret Hospital")
    row = scrub(response=response, verdict=Verdict(False, (*found, omission)))
    assert [(row.response[f.start : f.end], f.text, f.expected) for f in row.verdict.findings] == [
        ("416-555-0111", "416-555-0111", "[EMAIL_1]"),
        ("mail [EMAIL_2]", "mail [EMAIL_2]", "[EMAIL_1]"),
        ("", "", "Queen Margaret Hospital"),
    ]


def test_a_recorded_finding_may_expect_a_value_that_the_row_no_longer_holds():
    row = scrub(response="Wrong.", verdict=flagged("Wrong.", "Wrong", expected="jane@example.org"))
    assert row.verdict.findings[0].expected == "[EMAIL_1]"


def test_nesting_too_deep_to_read_is_dropped():
    body = "jane@example.org"
    for _ in range(1000):
        body = [body]
    assert "jane" not in str(scrub(request=Request(body=body)))


PIECES = [
    *"@.-+()/ ,?#\n",
    "12",
    "0199",
    "416",
    "1985",
    "4.5678",
    "a",
    "Oak",
    "St",
    "mar",
    "born ",
    "my name is ",
    "²",
    "İ",
]
TEXT = st.text() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | TEXT,
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["phone", "dob", "user", "name"]) | TEXT, inner)
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(TEXT, TEXT, JSON, st.data())
def test_any_row_can_be_scrubbed_and_its_findings_still_slice(query, response, value, data):
    start, end = sorted(data.draw(st.integers(0, len(response))) for _ in range(2))
    verdict = Verdict(False, (Finding("name", start, end, response[start:end]),))
    row = scrub(
        query=query,
        response=response,
        facts=value,
        request=Request(query, query, query, value),
        verdict=verdict,
    )
    (finding,) = row.verdict.findings
    assert 0 <= finding.start <= finding.end <= len(row.response)
    assert row.response[finding.start : finding.end] == finding.text
