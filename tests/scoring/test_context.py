from dataclasses import dataclass
from datetime import date

import pytest

from factbound.guard.errors import ConfigError, InputError
from factbound.scoring import build_retrieval_context

CLINIC = {
    "id": "fac-17",
    "name": "Elm Clinic",
    "address": "4 Elm St",
    "distanceKm": 2.3,
    "category": "walk_in_clinic",
}


def test_a_record_becomes_sentences_that_name_subject_unit_and_category():
    assert build_retrieval_context(CLINIC) == [
        "Elm Clinic is located at 4 Elm St, 2.3 km away.",
        "Elm Clinic is a walk-in clinic.",
    ]


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"hasEmergencyRoom": True}, "Elm has an emergency room."),
        ({"has_er": False}, "Elm does not have an emergency room."),
        ({"accepts_walk_ins": "False"}, "Elm does not accept walk-ins."),
        ({"pets_allowed": False}, "Pets are not allowed at Elm."),
        ({"wheelchair_accessible": True}, "Elm is wheelchair accessible."),
        ({"is_open": False}, "Elm is not open."),
        ({"attributes": {"Parking": {"garage": True, "valet": None}}}, "Elm has garage parking."),
        ({"wait_minutes": 0}, "The wait of Elm is 0 minutes."),
        ({"weightInKg": "1.9"}, "The weight of Elm is 1.9 kg."),
        ({"distance_m": 450}, "Elm is 450 metres away."),
        ({"phone": "555-0101"}, "The phone number of Elm is 555-0101."),
        ({"hours": "Mon-Fri 09:00-17:00"}, "Elm is open Mon-Fri 09:00-17:00."),
        ({"hours": {"monday": "9:0-17:30"}}, "Elm is open 9:00-17:30 on Monday."),
        ({"hours": {"sunday": "Closed"}}, "Elm is closed on Sunday."),
        ({"languages": ["French", None, "Cree"]}, "The languages of Elm: French, Cree."),
        ({"status": "OUT_FOR_DELIVERY"}, "The status of Elm is out for delivery."),
        ({"order_id": "A-1042"}, "The order id of Elm is A-1042."),
        ({"reviews": [{"stars": 5}]}, "The number of stars of reviews 1 of Elm is 5."),
        ({"opened": date(2020, 1, 31)}, "Elm is opened: 2020-01-31."),
        ({"queue_time_min": 5}, "The queue time of Elm is 5 minutes."),
        ({"age_min": 5}, "The age min of Elm is 5."),
        ({"price_per_kg": 3}, "The price per kg of Elm is 3."),
        ({"miles": 2}, "Elm is 2 miles away."),
        ({"tables_left": 3}, "Elm has 3 tables left."),
        ({"consumed_kwh": 80}, "Elm has 80 kWh consumed."),
        ({"opens_at": "07:00"}, "Elm opens at 07:00."),
        ({"lease_ends_on": "2027-01-31"}, "The lease of Elm ends on 2027-01-31."),
        ({"inspected_at": "2025-02-03T10:15:00"}, "Elm was inspected at Monday 2025-02-03 10:15."),
        ({"category": "palliative_care"}, "The category of Elm is palliative care."),
        ({"washable": False}, "Elm is not washable."),
        ({"applies_to_gifts": False}, "Elm does not apply to gifts."),
        ({"has_parking": "N"}, "Elm does not have parking."),
        ({}, "The name is Elm."),
    ],
)
def test_fields(fields, sentence):
    assert build_retrieval_context({"name": "Elm", **fields}) == [sentence]


@pytest.mark.parametrize(
    "facts",
    [
        None,
        [],
        {},
        "",
        [None, {}],
        {"id": 7, "facility_id": "x", "_score": 0.4, "uuid": "y", "phone": None, "a": " "},
    ],
)
def test_ids_and_nulls_are_no_facts(facts):
    assert build_retrieval_context(facts) == []


def test_a_field_such_as_hotel_name_gives_the_subject_and_its_kind():
    facts = {"city_name": "Lisbon", "hotel_name": "iStay"}
    assert build_retrieval_context(facts) == ["iStay is a hotel.", "The city name of iStay is Lisbon."]


def test_records_without_names_are_kept_apart():
    assert build_retrieval_context([{"price_usd": 5}, {"price_usd": 9}]) == [
        "The price of item 1 is $5.00.",
        "The price of item 2 is $9.00.",
    ]


def test_a_lone_record_without_a_name_is_given_no_subject_where_none_is_needed():
    assert build_retrieval_context({"colour": "red", "batteries_included": False, "foldable": True}) == [
        "The colour is red.",
        "Batteries are not included.",
        "The item is foldable.",
    ]


@pytest.mark.parametrize(
    ("facts", "sentences"),
    [
        ({"studio": "Blue Door", "fee": 9}, ["Blue Door is a studio.", "The fee of Blue Door is 9."]),
        ({"fee": 9, "tutor": "Ana Ruiz"}, ["The fee is 9.", "The tutor is Ana Ruiz."]),
        ({"destination": "San Remo", "fee": 9}, ["The destination is San Remo.", "The fee is 9."]),
    ],
)
def test_a_proper_name_in_the_first_field_names_the_record(facts, sentences):
    assert build_retrieval_context(facts) == sentences


def test_a_nested_record_with_a_name_is_its_own_subject():
    assert build_retrieval_context({"items": [{"name": "Lamp", "qty": 2}]}) == [
        "The items: Lamp.",
        "The quantity of Lamp is 2.",
    ]


def test_a_dataclass_reads_like_a_dict():
    @dataclass
    class Shop:
        name: str
        address: str

    assert build_retrieval_context(Shop("Elm", "4 Elm St")) == ["Elm is located at 4 Elm St."]


def test_a_template_drops_the_lines_whose_fields_a_record_lacks():
    records = [CLINIC | {"phone": None}, {"name": "Oak {0}", "phone": "555-0101"}]
    assert build_retrieval_context(records, "{name} is at {address}.\n\nCall {name} on {phone}.") == [
        "Elm Clinic is at 4 Elm St.",
        "Call Oak {0} on 555-0101.",
    ]


@pytest.mark.parametrize("template", [lambda record: record["name"], lambda record: [record["name"], ""]])
def test_a_function_gives_one_sentence_or_several(template):
    assert build_retrieval_context([CLINIC], template) == ["Elm Clinic"]


def test_a_template_that_fits_nothing_names_the_fields_there_are():
    with pytest.raises(InputError, match="name, address, distanceKm"):
        build_retrieval_context(CLINIC, "{title} is good.")


@pytest.mark.parametrize("template", ["{name is open", "{} is open", "{name:.2f}"])
def test_a_malformed_template_is_quoted(template):
    with pytest.raises(ConfigError, match="cannot be filled in"):
        build_retrieval_context(CLINIC, template)


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"amount_minor": 4500, "currency": "USD"}, "The amount of Elm is $45.00."),
        ({"fee_cents": 4500, "currency": "cad"}, "The fee of Elm is $45.00 CAD."),
        (
            {"price": 1800, "currency": "gbp"},
            "The price of Elm is £18.00 (or £1,800.00, since its unit is not stored).",
        ),
        ({"starts_at": 1773151200, "timezone": "America/Toronto"}, "Elm starts at Tuesday 2026-03-10 10:00."),
        ({"starts_at": "1773151200000"}, "Elm starts at Tuesday 2026-03-10 14:00 UTC."),
        ({"depth": 4, "depth_unit": "ft"}, "The depth of Elm is 4 ft."),
        ({"payload": '{"floors": 3}'}, "The number of payload floors of Elm is 3."),
    ],
)
def test_a_stored_form_is_written_as_a_person_would(fields, sentence):
    assert sentence in build_retrieval_context({"name": "Elm", **fields})
