"""Each way in which a faithful reply goes beyond copying, beside the wrong reply that looks most like it.

In a case, the text before ">>" is the query. A faulty case is a kind of finding and a marked reply.
"""

import pytest

from factbound.guard.check import check_facility_groundedness
from tests.support.marking import assert_faithful, assert_faulty

CLINIC = {
    "name": "Fernhill Urgent Care",
    "address": "27 Quay Avenue, Barrie, ON L4M 1K7",
    "phone": "705-555-0142 ext. 6",
    "category": "urgent_care",
    "distance_km": 2.3,
    "wait_minutes": 40,
    "accepts_walk_ins": True,
    "has_emergency_room": False,
    "hours": "Mon-Thu 09:00-17:00, Fri 09:00-13:00",
}
HOSPITAL = {
    "name": "St. Aldric's Hospital",
    "address": "14 Harrow Street, Leeds",
    "driveTimeMin": 28,
    "hasEmergencyRoom": True,
    "open_24h": True,
}
ORDER = {
    "due": "2026-03-09",
    "items": [{"name": "Trail Lamp", "price": 49}, {"name": "Camp Stove", "price": 61}],
    "subtotal": 110,
    "shipping": 8,
    "tax": 9.44,
    "total": 127.44,
    "refund_days": 14,
    "min_spend_usd": 75,
    "returnable": False,
}
FLAT = {"rent": 1850, "pet_fee_monthly": 35, "available_from": "2026-08-01", "lease_months": 12}
SOUP = {"prep_minutes": 15, "cook_minutes": 35, "servings": 4, "calories": 320, "rating": 4.6}
WORKSHOP = {
    "starts_at": "2026-05-12T14:30:00-05:00",
    "class_length_minutes": 45,
    "days": ["TUE", "THU"],
    "mode": "ONLINE",
    "booking_closes": "2026-05-05T17:00:00",
}
PLAN = {
    "price": {"amount": 96, "interval": "year"},
    "used_kwh": 250,
    "previous_kwh": 200,
    "grade_rating": "IP54",
}

CAUSES = {
    "general knowledge": (
        CLINIC,
        "A 20-minute soak eases it.",
        "Antihistamines take 30 minutes to work.",
        "An oxygen level below 92% is dangerous, and a pulse of 130 is too.",
        "Here are 2 questions for you.",
        "An emergency room is better for this, since that's an ER matter.",
        "Your best bet is a pharmacy.",
        "After hours, a 24-hour pharmacy can help. 811 is open 24/7.",
        "It's open until 5 pm on Monday, and stitches work best within 24 hours.",
        ("duration", "A wait of «20 minutes» lies ahead."),
        ("percentage", "A «15%» discount applies."),
        ("percentage", "Fernhill satisfies «92%» of patients."),
        ("hours", "Fernhill is open «24/7»."),
    ),
    "public names and parts of names": (
        CLINIC,
        "Call the Regional Poison Centre, or try Telehealth Manitoba.",
        "Tell the Triage Nurse at once.",
        "Give Children's Motrin, and read more at cdc.gov.",
        "Fernhill UC is open today.",
        "I don't know whether they take Green Shield.",
        "Unlike Fernhill, a hospital keeps you overnight.",
        "It's at 27 Quay Avenue, Barrie, Ontario, Canada.",
        ("name", "It's at 27 Quay Avenue, Barrie, «BC»."),
        ("name", "«Fernwood» is just 2.3 km away."),
        ("name", "Try the «Fernhill Crisis Hospital»."),
        ("number", "Call 705-555-0142, extension «4»."),
    ),
    "a time within the opening hours": (
        CLINIC,
        "Is 3 on Tuesday fine? >> Yes, it's open at 3 pm on Tuesday.",
        "They'll be closed at 3 pm on Friday.",
        "Aim for 4 pm.",
        "It's closed from 5 pm to 9 am.",
        "It's 4:15 pm. >> It closes at 5 pm, so you have 45 minutes.",
        ("hours", "Is 3 on Friday fine? >> Yes, it's open at «3 pm on Friday»."),
        ("hours", "It opens at «3 pm on Tuesday»."),
        ("hours", "It's open until «5 p.m. Monday to Friday»."),
        ("time", "Aim for «7 pm»."),
    ),
    "the reach of a negation": (
        HOSPITAL,
        "No referral is needed for the emergency department at St. Aldric's.",
        "There's no need to call first, as they have an ER.",
        ("attribute", "St. Aldric's has no «emergency department»."),
    ),
    "a thing named again after it was denied": (
        CLINIC,
        "Fernhill has no ER. Only the emergency room treats this.",
        ("attribute", "Fernhill has no ER. Its «emergency room» treats this."),
    ),
    "what a key says": (
        HOSPITAL,
        "It's about half an hour away, and open 24 hours.",
        "St. Aldric's Emergency Department is between 25 and 30 minutes away.",
        ("duration", "Is it 10 minutes? >> Yes, it's about «10 minutes» by car."),
    ),
    "the parts of a bill": (
        ORDER,
        "Shipping and tax added $17.44.",
        "My budget is 150 >> That's $22.56 under your budget.",
        "Tax was 8.6% of the goods.",
        "The stove was $61, and a refund takes two weeks.",
        "You must spend at least $75.",
        "Camp Stove x1 - $61",
        ("money", "With tax, the total is «$119.44»."),
        ("money", "Shipping is «$9.44»."),
        ("money", "The stove was «$49»."),
        ("money", "You must spend at least «$70»."),
        ("percentage", "You got «15%» off."),
        ("attribute", "The lamp «can be returned»."),
    ),
    "the user's own dates": (
        ORDER,
        "I move on March 12. >> It's due on March 9, three days before your move on March 12.",
        "By March 12? >> Yes, it comes by March 12, as it's due on March 9.",
        "If it hasn't come by March 11, write to us.",
        "It's due on Monday, so before Friday.",
        ("date", "Is it March 12? >> That's right, you have until «March 12»."),
        ("date", "It will come by «March 11»."),
    ),
    "terms and periods": (
        FLAT,
        "With a cat you'd pay $1,885 a month.",
        "The lease runs until July 31, 2027.",
        ("money", "A cat costs «$35» a year."),
        ("money", "You'd pay «$1,895» with a cat."),
        ("date", "The lease runs until «June 30, 2027»."),
    ),
    "working that is shown": (
        PLAN,
        "That's $8 a month.",
        "Use rose from 200 to 250 kWh, or 25%.",
        "You used 250 kWh against 200 kWh, a jump of 50 kWh.",
        "It's $192 for two $96 plans.",
        ("money", "It's «$96» a month."),
        ("measure", "You used «270 kWh» against 200 kWh."),
        ("id", "It is rated «IP67»."),
    ),
    "a choice of records": (
        [
            {"name": "Hotel Miravel", "price": 120, "breakfast_included": True, "full_chance": 0.7},
            {"name": "Casa Lume", "price": 95, "breakfast_included": False},
        ],
        "Three nights are €360 at Miravel or €285 at Casa Lume, saving €75.",
        "Casa Lume is €95, excluding breakfast.",
        "There's a 70% chance that Miravel is full, and 30% that it isn't.",
        ("money", "Miravel is «€95»."),
        ("money", "Casa Lume is «€35» cheaper."),
    ),
    "portions": (
        SOUP,
        "It takes 50 minutes.",
        "Two bowls have 640 calories, and half a bowl 160 calories.",
        ("duration", "It takes «20 minutes»."),
        ("duration", "Cooking takes «70 minutes», half an hour more than most."),
        ("measure", "It has «640 calories»."),
        ("number", "It serves «6»."),
    ),
    "events": (
        WORKSHOP,
        "It starts at 2:30 pm and ends at 3:15 pm.",
        "Log in 10 minutes early, at 2:20 pm.",
        "It starts at 3:30 pm Eastern.",
        "It starts shortly after 2:15 pm.",
        ("time", "It starts around «3 pm»."),
        "Booking closes at 5 pm on May 5.",
        "It runs on Tuesdays and Thursdays, so Monday won't work.",
        ("time", "It starts at «3:15 pm»."),
        ("time", "It starts at «3:30 pm» Central."),
        ("date", "It runs on Tuesdays and «Fridays»."),
        ("category", "It's a «hybrid» workshop."),
    ),
}


@pytest.mark.parametrize(
    ("facts", "case"),
    [
        pytest.param(facts, case, id=f"{cause} {number}")
        for cause, (facts, *cases) in CAUSES.items()
        for number, case in enumerate(cases, 1)
    ],
)
def test_a_fair_reading_passes_and_its_wrong_twin_fails(facts, case):
    kind, text = case if isinstance(case, tuple) else (None, case)
    query, _, response = text.rpartition(" >> ")
    if kind is None:
        assert_faithful(response, facts=facts, query=query)
    else:
        assert_faulty(response, kind, facts=facts, query=query)


@pytest.mark.parametrize(
    ("response", "facts", "others"),
    [
        ("Go to St. Aldric's, not Fernhill, as it has an ER.", CLINIC, [HOSPITAL]),
        (
            "Yours has 2 screens, so you'd need Family.",
            {"plan": "Solo", "screens": 2},
            [{"plan": "Family", "screens": 5}],
        ),
        (
            "Balcony is £20, while the front is £45.",
            {"area": "Balcony", "price": 20},
            [{"area": "Front", "price": 45}],
        ),
    ],
)
def test_a_new_clause_may_turn_to_another_record(response, facts, others):
    assert_faithful(response, facts=facts, others=others)


def test_a_wrong_price_is_not_excused_as_the_sum_of_two_others():
    plans = [{"name": "Solo", "price": 10}, {"name": "Duo", "price": 20}, {"name": "Crew", "price": 45}]
    assert_faulty("Solo is $10. Duo is $20. Crew is «$30».", "money", facts=plans)


def test_the_street_of_an_address_does_not_name_a_saint():
    assert_faulty("Fernhill is at «14 Harrow Street».", "address", facts=CLINIC, others=[HOSPITAL])


@pytest.mark.parametrize("gap", ["  ", " \u00a0 ", "\n", " \n", "** **"])
def test_odd_spacing_hides_no_wrong_house_number(gap):
    assert_faithful(f"It  is at 27{gap}Quay Avenue.", facts=CLINIC)
    finding = assert_faulty(f"It  is — at «99{gap}Quay Avenue».", "address", facts=CLINIC)
    assert finding.text == f"99{gap}Quay Avenue"


@pytest.mark.parametrize(
    "response",
    [
        "Go to «{name}».",
        "It's at «{{ clinic.address }}».",
        "Try «[object Object]».",
        "Fernhill is at «undefined».",
        "It's «None» km away.",
        "A visit is $«NaN».",
    ],
)
def test_an_unfilled_placeholder_is_a_finding(response):
    assert_faulty(response, "placeholder", facts=CLINIC)


@pytest.mark.parametrize(
    ("response", "query"),
    [
        ("Referral needed: None", None),
        ("Write `{name}` in the form.", None),
        ("Sorry that the page showed [object Object].", "It says [object Object]"),
    ],
)
def test_text_that_only_looks_like_a_placeholder_passes(response, query):
    assert_faithful(response, facts=CLINIC, query=query)


@pytest.mark.parametrize("name", [None, "", " "])
def test_a_facility_with_no_name_is_unchecked(name):
    assert check_facility_groundedness("Go there.", {"name": name, "address": "1 A St"})["grounded"] is None
