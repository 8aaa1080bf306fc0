"""Backends store a value in many forms, and a reply is checked against each alike."""

import pytest

from factbound.guard.exact import check
from tests.support.marking import assert_faithful, assert_faulty, assert_told_apart

SPA = {
    "restaurant": {"name": "Salt Loft", "days": "Wed-Sun", "hours": "18:00-22:00"},
    "gym_hours": "06:00-21:00",
}
SITES = [{"site": "Alder Depot", "distance_km": 2}, {"site": "Rowan Yard", "distance_km": 7}]
FLATS = {"flats": [{"unit": 101, "rent": 900}, {"unit": 205, "rent": 1100}]}


@pytest.mark.parametrize(
    ("facts", "sentence", "right", "wrong", "kind"),
    [
        ({"SAUNA": "N", "GYM": "Y"}, "It has a {}.", "gym", "sauna", "attribute"),
        ({"hours": "WED-SAT 0830-1600"}, "It is open {}.", "Friday until 4 pm", "Friday until 5 pm", "hours"),
        (
            {"hours": "Mo-Fr 09:00-17:00; Sa off"},
            "It is {}.",
            "closed on Saturday",
            "closed on Friday",
            "hours",
        ),
        ({"hours": "M-F 9:00-17:00"}, "It is {}.", "closed on Sunday", "closed on Tuesday", "hours"),
        (SPA, "Salt Loft is {}.", "closed on Monday", "closed on Friday", "hours"),
        (SPA, "The gym is open {}.", "until 9 pm", "until 10 pm", "hours"),
        ({"DUE": 20260309}, "It is due on {}.", "March 9", "March 3", "date"),
        ({"amount_minor": 4250, "currency": "GBP"}, "You paid {}.", "£42.50", "£4,250", "money"),
        ({"fee_sek": 300}, "The fee is {}.", "300 kronor", "200 kronor", "money"),
        ({"area_sqft": 540}, "It is about {}.", "50 m²", "70 m²", "measure"),
        ({"desk": {"number": "705-555-0142"}}, "Call {}.", "(705) 555-0142", "(705) 555-0143", "phone"),
        (
            {"last4": "8812", "expectedBy": "2026-03-09"},
            "It goes to the card ending {} by Monday.",
            "8812",
            "8821",
            "id",
        ),
        ({"hrs": "M-F 9a-6p"}, "It is open {}.", "weekdays until 6 pm", "weekdays until 7 pm", "hours"),
        (
            {"hours": "Mon-Sat 9:00-17:00"},
            "It opens {}.",
            "9-5 every day but Sunday",
            "9-5 every day but Monday",
            "hours",
        ),
        (SITES, "Rowan Yard is {} away.", "7 km", "2 km", "distance"),
        (FLATS, "Unit 205 costs {}.", "$1,100", "$900", "money"),
    ],
)
def test_the_stored_value_passes_and_another_fails(facts, sentence, right, wrong, kind):
    assert_told_apart(sentence, right, wrong, kind, facts=facts)


def test_a_y_says_that_a_place_never_closes():
    assert_faithful("It is open 24/7.", facts={"OPEN_24H": "Y"})
    assert_faulty("It is open «24/7».", "hours", facts={"OPEN_24H": "N"})


def test_a_site_that_is_a_place_can_be_required():
    assert check("Go to Alder Depot.", facts=SITES[0], must_mention=["site"]).grounded is True
    assert check("Go there.", facts=SITES[0], must_mention=["site"]).grounded is False
