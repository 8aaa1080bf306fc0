"""Records that are held as text, and the messages of an agent."""

import json

import pytest

from factbound.guard.rows import Call, Request, Row
from factbound.guard.verdict import Finding, Verdict
from factbound.scoring.privacy import PLACEHOLDER, Scrubber

RECORD = {
    "name": "Elm Clinic",
    "address": "4 Elm St",
    "patient": {"name": "Zoë Plantedova", "phone": 9055550133, "address": "12 Secretwood Ave"},
    "password": "plainword",
    "loyalty_id": "LOY77123",
}
PRIVATE = ("Plantedova", "5550133", "Secretwood", "plainword", "LOY77123")
TEXT = json.dumps(RECORD)


def scrub(**parts):
    return Scrubber(["loyalty_id"]).scrub(Row(id="1", personal=True, **parts))


def call(tool, arguments, result):
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return [
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [{"id": "c1", "type": "function", "function": function}],
        },
        {"role": "tool", "tool_call_id": "c1", "content": result},
    ]


@pytest.mark.parametrize(
    "parts",
    [
        {"facts": TEXT},
        {"facts": json.dumps(TEXT)},
        {"facts": {"content": [{"type": "text", "text": TEXT}]}},
        {"facts": repr(RECORD)},
        {"facts": "Visit(name='Elm Clinic', address='4 Elm St', patient=Patient(name='Zoë Plantedova'))"},
        {"others": [TEXT]},
        {"context": ["Open daily.", TEXT]},
        {"context": f"The lookup's answer:\n```json\n{json.dumps(RECORD, indent=2)}\n```"},
        {"context": f"{TEXT}\n{TEXT}"},
        {"response": TEXT},
        {"facts": {"address": "4 Elm St"}, "error": f"HTTP 500: {TEXT[: TEXT.index('ova') + 3]}"},
        {"facts": {"address": "4 Elm St"}, "request": Request(body={"meta": TEXT})},
        {"messages": call("lookup", {}, TEXT)},
        {"messages": call("lookup", {}, RECORD)},
        {"calls": (Call("lookup", {"patient": RECORD["patient"]}, RECORD, error=f"No room for {TEXT}"),)},
        {"messages": [{"role": "system", "content": f"Answer from this record: {TEXT}. Be brief."}]},
        {"messages": [{"role": "user", "content": [{"type": "tool_result", "content": TEXT}]}]},
        {"facts": {"address": "4 Elm St"}, "messages": [{"speaker": "nobody", "said": TEXT}]},
    ],
)
def test_a_record_loses_the_same_values_in_whatever_form_it_is_held(parts):
    written = str(scrub(**parts))
    assert [value for value in PRIVATE if value in written] == []
    assert "4 Elm St" in written


def test_json_text_stays_json_and_is_left_as_it_was_when_it_holds_nothing_personal():
    assert json.loads(scrub(facts=TEXT).facts) == scrub(facts=RECORD).facts
    harmless = '{ "fee":40.0 }'
    assert scrub(query="I am jo@example.org", facts=harmless).facts == harmless


def test_one_value_has_one_placeholder_in_every_message():
    person = {"name": {"first_name": "Mia", "last_name": "Okoro"}, "address": {"address1": "12 Oak St"}}
    messages = [
        {"role": "system", "content": "Our shop is at 4 Elm St, on 416-555-0100."},
        {"role": "user", "name": "mokoro", "content": "I am mia_okoro_12, on 416-555-0199."},
        *call("get_user_details", {"phone": "4165550199"}, json.dumps(person)),
        {"role": "assistant", "content": "Thanks, Mia."},
    ]
    row = scrub(messages=messages, response="Mia, it goes to 12 Oak Street.")
    assert row.response == "[NAME_2], it goes to [ADDRESS_1]."
    hidden = {
        "name": {"first_name": "[NAME_2]", "last_name": "[NAME_3]"},
        "address": {"address1": "[ADDRESS_1]"},
    }
    assert row.messages == [
        messages[0],
        {"role": "user", "name": "[NAME_1]", "content": "I am [NAME_2]_[NAME_3]_12, on [PHONE_1]."},
        *call("get_user_details", {"phone": "[PHONE_1]"}, json.dumps(hidden)),
        {"role": "assistant", "content": "Thanks, [NAME_2]."},
    ]


@pytest.mark.parametrize(
    ("record", "is_personal"),
    [
        ({"dob": "1985-03-04", "name": "Elm", "address": "4 Elm St"}, True),
        ({"customer_id": "C1", "name": "Elm", "address": "4 Elm St"}, True),
        ({"order_id": "W1", "user_id": "u1", "address": {"address1": "4 Elm St"}}, True),
        ({"name": "Elm", "address": "4 Elm St", "patient_id": "P1"}, False),
        ({"user_id": "u1", "store": {"name": "Elm", "address": "4 Elm St"}}, False),
    ],
)
def test_a_records_other_keys_say_whether_its_address_is_a_persons(record, is_personal):
    assert ("4 Elm St" not in str(scrub(facts=record))) is is_personal


def test_a_place_that_a_tool_was_asked_for_and_found_stays():
    messages = call("find_clinic", {"name": "Elm Clinic"}, '{"clinic": {"name": "Elm Clinic"}}')
    assert scrub(messages=messages).messages == messages


def test_doubts_move_like_findings_and_keep_their_field_and_rule():
    response = "Hi jo@example.org, it is 3 km."
    doubt = Finding("distance", 25, 29, "3 km", "2 km", "trips.jo@example.org", "nearby")
    [moved] = scrub(response=response, verdict=Verdict.of((), (doubt,))).verdict.doubts
    assert (moved.start, moved.text, moved.rule) == (20, "3 km", "nearby")
    assert PLACEHOLDER.search(moved.field) and "example" not in moved.field


@pytest.mark.parametrize(
    "parts",
    [
        {"query": "Where is order PO-48213?", "facts": {"order_id": "PO-48213"}},
        {"query": "Where is my RQ-48213? Or is it order ID 48214?"},
        {"query": "Where is order #W2378156, invoice 20260012345, or booking B74XY?"},
        {"request": Request(body={"order_id": "48213", "booking": {"ref": "K12345678"}})},
        {"messages": call("get_order", {"order_id": "48213"}, "Error: not found")},
    ],
)
def test_an_orders_id_stays_so_that_a_report_can_show_which_one_failed(parts):
    assert scrub(**parts) == Row(id="1", **parts)


def test_a_phone_or_a_card_after_the_word_order_still_goes():
    row = scrub(query="About my order: 416-555-0199. Invoice 4111111111111111. Boise, ID 83702")
    assert row.query == "About my order: [PHONE_1]. Invoice [CARD_1]. Boise, ID [POSTCODE_1]"


def test_a_name_goes_from_the_records_that_repeat_it():
    facts = {"booked_for": "Mia Okoro", "login": "mia_okoro_12"}
    assert "okoro" not in str(scrub(query="I'm Mia Okoro.", facts=facts)).lower()
    row = scrub(facts=facts | {"customer": {"first_name": "Mia", "last_name": "Okoro"}}, response="Mia Okoro")
    assert "okoro" not in str(row).lower()


def test_a_right_value_that_the_check_reworded_goes_by_its_field():
    finding = Finding("money", 0, 2, "$5", "$90,000", "staff[0].salary")
    row = Row(id="1", response="$5", facts={"staff": [{"salary": 90000}]}, verdict=Verdict(False, (finding,)))
    assert "90" not in str(Scrubber(["staff.salary"]).scrub(row))


def test_a_failed_tool_that_repeats_what_the_user_typed_does_not_keep_it():
    asked, failed = call("find", {"text": "416-555-0199"}, "Nothing matches 416-555-0199.")
    assert "0199" not in str(scrub(query="416-555-0199", messages=[asked, failed | {"is_error": True}]))
