"""Each way in which a faithful reply goes beyond copying, beside the wrong reply that looks most like it.

In a case, the text before ">>" is the query. A faulty case is a kind of finding and a marked reply.
"""

import pytest

from factbound.guard.exact import check_facility_groundedness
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
CABIN = {
    "nightly_price": 70,
    "cleaning_fee": 30,
    "max_guests": 6,
    "points": 340,
    "review_count": 87,
    "rating": 4.4,
    "sauna": False,
    "desk": {"open_days": ["Mon", "Tue", "Sat"], "hours": "09:00-14:00"},
}
COVER = {"member_id": "K17", "starts": "2024-02-01", "term_years": 5, "copays": {"dental": 15, "vision": 60}}
HOME = {
    "name": "Two Oaks Nursing Lodge",
    "address": "8 Kestrel Tce, Hobart, TAS",
    "phone": "03 5550 0144",
    "rooms_total": 52,
    "rooms_free": 2,
    "distance_mi": 0.7,
    "wait_weeks": 6,
    "care_level": 2,
    "diets": ["halal", "vegan"],
    "nurse_24h": True,
    "referral_required": False,
    "hairdresser": None,
}
ACCOUNT = {"currency": "USD", "balance": 910.5, "available": 860.5, "interest_percent": 3}
TERSE = {
    "hours": [{"days": "M-F", "open": "0815", "close": "1600"}],
    "after_hours": "613-555-0177",
    "languages": ["en", "pt"],
    "insurers": ["GWL"],
    "wait": "2h15m",
    "rating": "4.2/5 (96)",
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
    "a negation of something else": (
        CLINIC,
        "No booking is needed, just walk in.",
        "You don't have to book as they take walk-ins.",
        "You'll have no trouble with walk-ins.",
        "You can't book and walk-ins are usual.",
        ("attribute", "They don't take bookings and «walk-ins» are not allowed."),
        ("attribute", "You have to book as they don't take «walk-ins»."),
    ),
    "a thing in general, not the record's": (
        CLINIC,
        "Emergency rooms are for graver cases.",
        "Fernhill spares you a long ER queue.",
        "If it bleeds again, the ER is the place.",
        "Meanwhile, 20 minutes of rest does good.",
        ("attribute", "If it bleeds again, the «ER» at Fernhill is the place."),
        ("duration", "There's «20 minutes» of waiting."),
    ),
    "the user's value beside the true one": (
        CABIN,
        "We are 4. >> Yes, 4 guests can stay.",
        "We are 8. >> It sleeps 6 guests, so 8 guests is 2 too many.",
        "I need 400 points. >> You're 60 points short.",
        ("count", "Is the limit 4? >> Yes, it takes up to «4» guests."),
        ("count", "We are 8. >> Yes, «8» guests can stay."),
        ("count", "I need 400 points. >> You're «50» points short."),
    ),
    "a bill of several parts": (
        CABIN,
        "Three nights at $70 and a $30 cleaning fee make $240.",
        ("money", "Three nights at $70 and a $30 cleaning fee make «$250»."),
    ),
    "scales and round figures": (
        CABIN,
        "It has 80-plus reviews.",
        "The climb is a 7/10 for effort.",
        ("count", "It has «90-plus» reviews."),
        ("rating", "Guests rate it «7/10»."),
    ),
    "days beside hours, and parts of a day": (
        CABIN,
        "The desk isn't open on Sundays.",
        "The desk is closed Saturday evenings.",
        "The desk isn't open late on Saturdays.",
        "The desk is closed Saturday afternoons.",
        "Saunas are found elsewhere.",
        ("attribute", "If you're cold, the «sauna» is free."),
        ("hours", "The desk is «closed on Saturday» mornings."),
        ("hours", "The desk is «closed on Saturdays»."),
        ("hours", "The desk is open «9 am to 2 pm on Sundays»."),
    ),
    "a policy": (
        COVER,
        "It runs until 2029, and the vision copay is $60.",
        ("number", "It runs until «2030»."),
        ("money", "Vision is «$15»."),
        ("id", "Am I K12? >> Yes, you're on «K12»."),
    ),
    "public help lines": (
        HOME,
        "Ring Carer Gateway on 1800 422 737.",
        "The poisons line is 13 11 26.",
        ("phone", "The carers' line is «1800 422 773»."),
        ("name", "Ring «Birch Hospital» on 000."),
    ),
    "other ways to write a value": (
        HOME,
        "It's at 8 Kestrel Terrace, Hobart, Tasmania.",
        "Two Oaks NL is two thirds of a mile away.",
        "It gives Level II care, with a 24-hour nurse.",
        "Have your hairdresser visit.",
        "Two of its 52 rooms are free.",
        ("address", "It's at «8 Kestrel Parade»."),
        ("distance", "It's a «third of a mile» away."),
        ("name", "It gives «Level III» care."),
        ("duration", "About «six days»."),
        ("count", "There are «three» diets."),
    ),
    "requirements and nulls": (
        HOME,
        "Her doctor's referral letter is useful.",
        "No hairdresser is listed.",
        ("attribute", "A «referral» is required."),
        ("attribute", "It has a «hairdresser»."),
    ),
    "advice that runs on": (
        HOME,
        "Give 2 sprays, with 5 breaths between them.",
        "This might be Acute Bronchitis.",
        ("number", "Try Two Oaks Nursing Lodge, with «9» gardens."),
    ),
    "the user's own money": (
        ACCOUNT,
        "Can I send $800? >> Yes, $800 will go through, and you'd have $60.50 left.",
        "What would 2000 earn? >> About $60 on $2,000.",
        ("money", "Can I send $950? >> Yes, your balance is «$950»."),
        ("money", "You have «$910.50» available."),
    ),
    "values stored in short": (
        TERSE,
        "It's open Monday to Friday, 8:15 am to 4 pm. Later, call (613) 555-0177.",
        "You can be seen in Portuguese, and they take Garnet Wells Life.",
        "The wait is two hours and a quarter.",
        "It's rated 4.2 from 96 reviews.",
        ("hours", "It's open «Monday to Friday, 8 am to 4 pm»."),
        ("name", "You can be seen in «Polish»."),
        ("name", "They take «Garnet Hills Life»."),
    ),
    "hours without limits": (
        {"hours": {"weekdays": "24 hours", "saturday": "by appointment"}},
        "It's open on Saturdays by appointment.",
        ("hours", "It's open on «Sundays» too."),
    ),
    "a place that never closes": (
        {"open": "24/7", "updated": "2026-01-05T10:00:00"},
        "Even at 4 am it's open.",
        ("time", "It was updated at «4 am»."),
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


def test_the_last_word_of_a_name_may_stand_for_it():
    plans = [{"name": "Orbit Basic", "price": 10}, {"name": "Orbit Gold", "price": 25}]
    assert_faithful("On Gold you pay $25.", facts=plans)
    assert_faulty("On Gold you pay «$10».", "money", facts=plans)


@pytest.mark.parametrize(
    ("address", "right", "wrong"),
    [
        ("One Dock Plaza", "1 Dock Plaza", "2 Dock Plaza"),
        ("70 boul. Viau", "70 Viau Boulevard", "70 Viau Avenue"),
    ],
)
def test_an_address_may_be_put_in_its_usual_form(address, right, wrong):
    assert_faithful(f"It's at {right}.", facts={"address": address})
    assert_faulty(f"It's at «{wrong}».", "address", facts={"address": address})


def test_a_value_set_against_another_may_be_another_records():
    tents = [{"site_name": "Alder", "price": 20}, {"site_name": "Rowan", "price": 35}]
    assert_faithful("Alder is cheap, at $20 against $35.", facts=tents)
    assert_faulty("Alder is «$35».", "money", facts=tents)
    assert_faulty("Alder is cheap, at $20 against «$45».", "money", facts=tents)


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
