"""A value is bound to its field before it is compared, so one that another field holds does not pass."""

import pytest

from factbound.guard.exact import check
from tests.support.tables import KnownLimit, assert_as_marked, each, expected_failure, replies

PAIRS = [
    ("cleaning_fee", "$45", "resort_fee", "$30"),
    ("pickup_address", "12 Alder Street", "dropoff_address", "90 Birch Avenue"),
    ("home_phone", "312-555-0114", "work_phone", "312-555-0187"),
    ("billing_email", "pay@norrland.com", "support_email", "care@norrland.com"),
    ("tracking_link", "norrland.com/track", "returns_link", "norrland.com/back"),
    ("invoice_number", "NV-40417", "policy_number", "PL-88210"),
    ("issue_date", "March 3, 2027", "expiry_date", "August 21, 2027"),
    ("boarding_time", "7:15 am", "landing_time", "11:50 am"),
    ("outbound_distance", "14 km", "return_distance", "19 km"),
    ("prep_time", "20 minutes", "baking_time", "45 minutes"),
    ("tax_rate", "8%", "interest_rate", "13%"),
    ("food_rating", "4.6 stars", "service_rating", "3.2 stars"),
    ("net_weight", "18 kg", "gross_weight", "26 kg"),
    ("adult_count", "4", "child_count", "7"),
    ("landlord", "Ines Okafor", "tenant", "Piotr Lindgren"),
    ("origin_city", "Lisbon", "destination_city", "Oslo"),
    ("payment_status", "pending", "shipment_status", "delivered"),
]
SWAPS = [swap for a, x, b, y in PAIRS for swap in ((a, x, b, y), (b, y, a, x))]
every_swap = pytest.mark.parametrize(("key", "own", "other_key", "other"), SWAPS, ids=[s[0] for s in SWAPS])


def label(key):
    return key.replace("_", " ")


@every_swap
@pytest.mark.parametrize("wording", ["Your {} is {}.", "- **{}:** {}"])
def test_another_field_s_value_is_a_finding_that_names_the_right_one(wording, key, own, other_key, other):
    inputs = {"facts": {"account": {key: own, other_key: other}}}
    assert_as_marked(wording.format(label(key), own), inputs)
    [finding] = assert_as_marked(wording.format(label(key), f"«{other}»"), inputs).findings
    assert (finding.expected, finding.field) == (own, f"account.{key}")


def passage(key, own, other_key, other):
    return " ".join(sorted([f"The {label(key)} is {own}.", f"The {label(other_key)} is {other}."]))


@every_swap
def test_a_passage_supports_its_own_value(key, own, other_key, other):
    assert_as_marked(f"Your {label(key)} is {own}.", {"context": passage(key, own, other_key, other)})


UNBOUND_IN_PASSAGES = {"payment_status"}
"""A known limit, for the pairs that these keys open."""


@every_swap
def test_a_value_in_a_passage_is_bound_by_the_words_around_it(request, key, own, other_key, other):
    if UNBOUND_IN_PASSAGES & {key, other_key}:
        request.applymarker(expected_failure("A state in a passage is not bound."))
    marked = f"‹{other}›" if other[0].isupper() and not any(map(str.isdigit, other)) else f"«{other}»"
    assert_as_marked(f"Your {label(key)} is {marked}.", {"context": passage(key, own, other_key, other)})


@each(
    replies(
        "There's a «$45 ≠ $30» cleaning fee.",
        "Cleaning costs «$45 ≠ $30».",
        "You'll pay $45 for cleaning and a $30 resort fee.",
        "The cleaning and resort fees are $45 and $30 respectively.",
        "One of the fees is $30.",
        "| Fee | Amount |\n|---|---|\n| Cleaning | «$45 ≠ $30» |",
        facts={"cleaning_fee": 45, "resort_fee": 30},
    ),
    replies(
        "You check in on «June 4 ≠ June 9».",
        "You check out on «June 9 ≠ June 4».",
        "Your stay runs from June 4 to June 9.",
        facts={"check_in": "2027-06-04", "check_out": "2027-06-09"},
    ),
    replies(
        "The coach departs at ‹8:05 ≠ 12:35›.",
        "It arrives in ‹Leeds ≠ Bristol›.",
        "It leaves Bristol at 8:05 and gets to Leeds at 12:35.",
        facts={
            "departure": {"city": "Bristol", "time": "08:05"},
            "arrival": {"city": "Leeds", "time": "12:35"},
        },
    ),
    replies(
        "I recommend «Valewood Hotel ≠ Brindle Lodge».\nTime: 18:30",
        facts={"name": "Valewood Hotel", "time": "18:30"},
    ),
    replies(
        "The flat has ‹3 ≠ 2› bedrooms.",
        "It has ‹two ≠ three› bathrooms.",
        facts={"bedrooms": 3, "bathrooms": 2},
    ),
    replies(
        "The Cedar Canoe costs «$720 ≠ $540».",
        "The Otter Kayak weighs «19 kg ≠ 31 kg».",
        "**Otter Kayak**\n- Price: «$540 ≠ $720»\n- Weight: 19 kg",
        "1. Cedar Canoe: $720, 31 kg\n2. Otter Kayak: $540, «19 kg ≠ 31 kg»",
        facts=[
            {"name": "Cedar Canoe", "price": 720, "weight_kg": 31},
            {"name": "Otter Kayak", "price": 540, "weight_kg": 19},
        ],
    ),
    replies(
        "Express shipping costs ‹$18 ≠ $6›.",
        "Standard shipping takes ‹5 ≠ 2› business days.",
        "For billing questions, call ‹800-555-0121 ≠ 800-555-0166›.",
        context=[
            "Standard shipping costs $6 and takes 5 business days.",
            "Express shipping costs $18 and takes 2 business days.",
            "For billing, call 800-555-0121. For repairs, call 800-555-0166.",
        ],
    ),
    replies(
        "Adult tickets are ‹£22 ≠ £9›.",
        KnownLimit(
            "The tower was restored in «1987 ≠ 1742».", "A year in a passage is not bound by its verb."
        ),
        context="Tickets are £22 for adults and £9 for children. "
        "The tower was built in 1742 and restored in 1987.",
    ),
    replies(
        "The minimum dose is «200 mg ≠ 800 mg».",
        "The maximum is ‹800 mg ≠ 200 mg›.",
        facts={"min_dose_mg": 200, "max_dose_mg": 800},
    ),
    replies(
        "The high is ‹24°C ≠ 11°C›.",
        "Expect a low of ‹11°C ≠ 24°C›.",
        facts={"temp_min_c": 11, "temp_max_c": 24},
    ),
    replies(
        "You've used «12 ≠ 50» vouchers.",
        "Your plate is «KT19 XYR ≠ KT19 XRY».",
        "Your permit is ‹active ≠ suspended›.",
        facts={"plate": "KT19 XYR", "vouchers_used": 12, "vouchers_total": 50, "status": "active"},
    ),
)
def test_fields_are_told_apart_in_everyday_wordings(reply, inputs):
    assert_as_marked(reply, inputs)


@pytest.mark.parametrize(
    ("response", "facts"),
    [
        ("Write to help@elsewhere.com.", {"name": "Norrland", "phone": "312-555-0114"}),
        ("Call 312-555-0999.", {"home_phone": "312-555-0114", "work_phone": "312-555-0187"}),
        ("The fee is $99.", {"cleaning_fee": 45, "resort_fee": 30}),
    ],
)
def test_no_value_is_expected_where_no_one_field_is_meant(response, facts):
    verdict = check(response, facts)
    assert [(found.expected, found.field) for found in verdict.findings + verdict.doubts] == [(None, None)]
