"""What a record is, what state it is in and what it has, in other words than the record's own."""

import pytest

from tests.support.marking import assert_faithful, assert_faulty

HOUSES = [
    {"name": "Alder Lodge", "heating": "wood_stove", "terrace": True, "rent": 900},
    {"name": "Rowan Barn", "heating": "gas_boiler", "terrace": False, "rent": 1200},
]
TRIP = {"status": "canceled", "refund": {"status": "processing"}}


@pytest.mark.parametrize(
    ("facts", "faithful", "faulty"),
    [
        ({"status": "PENDING_APPROVAL"}, "It has not been approved yet.", "It has been «approved»."),
        ({"status": "REFUND_PENDING"}, "Your parcel was delivered.", "Your refund is «completed»."),
        ({"card_state": "temporarily_locked"}, "It will be active once unlocked.", "The card is «active»."),
        (TRIP, "The trip was canceled.", "Your refund has been «completed»."),
        ({"open_now": True}, "It is open right now.", "It is currently «closed»."),
        ({"open_now": False}, "It is closed at the moment.", "It is «open» right now."),
        ({"status": "CLOSED_TEMPORARILY"}, "It is closed for now.", "It has «closed permanently»."),
        ({"rate": "FIXED"}, "It isn't a variable-rate loan.", "It is a «variable-rate» loan."),
        ({"condition": "refurbished"}, "It's refurbished. Any new questions?", "It is «brand new»."),
        ({"type": "MIU"}, "Go to A&E if it gets worse.", "It is a full «A&E department»."),
        ({"reading": "ESTIMATED"}, "The actual cost may differ.", "It uses an «actual» reading."),
        ({"status": "CONDITIONAL_OFFER"}, "It is conditional.", "You hold an «unconditional» offer."),
        ({"status": "AWAITING_PARTS"}, "It is resolved once they come.", "It is marked as «resolved»."),
        (HOUSES, "Rowan Barn has no wood stove.", "Rowan Barn has a «wood stove»."),
        (HOUSES, "Alder Lodge has a wood stove.", "Alder Lodge has a «gas boiler»."),
    ],
)
def test_a_category_or_state(facts, faithful, faulty):
    assert_faithful(faithful, facts=facts)
    assert_faulty(faulty, "category", facts=facts)


@pytest.mark.parametrize(
    ("facts", "response"),
    [
        ({"status": "partially_shipped"}, "The rest is still processing."),
        ({"status": "open", "hours": "Mon-Fri 9:00-17:00"}, "It is closed on Sundays."),
        ({"status": "scheduled"}, "We'll write when it is completed."),
        ({"condition": "refurbished"}, "It can be used outdoors, and it comes with a new battery."),
        ({"condition": "new"}, "It is widely used in schools."),
        ({"rate_type": "variable"}, "We fixed the error on your statement."),
        ({"type": "debit"}, "The refund will show as a credit."),
        ({"tier": "gold"}, "You can reach platinum next year."),
        ({"type": "ONE_WAY"}, "Would you like a round trip instead?"),
        ({"type": "round_trip"}, "One way to save is to travel midweek."),
        ({"format": "csv"}, "The file opens in Excel."),
        ({"error": None, "synced": True, "paused": False}, "It synced with no errors."),
    ],
)
def test_everyday_uses_of_such_words_pass(facts, response):
    assert_faithful(response, facts=facts)


@pytest.mark.parametrize(
    ("facts", "faithful", "faulty"),
    [
        ({"free_parking": False}, "Parking is not free.", "«Parking is free»."),
        ({"freeParking": False}, "You can't park for free.", "You can «park for free»."),
        ({"onsite_lab": None}, "Ask whether it has a lab on site.", "It has a «lab on site»."),
        ({"shuttle": None}, "A taxi or a shuttle may be quicker.", "It runs a «shuttle»."),
        ({"pediatric_ed": False}, "It has no children's ER.", "It has a «children's ER»."),
        ({"referralRequired": False}, "You won't need a referral.", "You'll need a «referral»."),
        ({"referralRequired": True}, "You need a referral.", "You don't need a «referral»."),
        ({"lease_renewable": False}, "The lease can't be renewed.", "The «lease can be renewed»."),
        ({"glass_allowed": False}, "Glass can't go in this bin.", "«Glass» is welcome."),
        ({"deposit_required": True}, "It requires a deposit.", "It doesn't require a «deposit»."),
        ({"catered": False}, "It's self-catered.", "It's «catered»."),
        ({"taxi": False}, "Some insurers cover a taxi.", "It provides a «taxi»."),
        ({"lunch": True}, "No need, lunch is provided.", "No «lunch» is provided."),
        ({"voucher_offered": None}, "There's no voucher on file.", "It has a «voucher»."),
        ({"vegan": True}, "As it's vegan it isn't made with eggs.", "It isn't «vegan»."),
    ],
)
def test_a_yes_or_no(facts, faithful, faulty):
    assert_faithful(faithful, facts=facts)
    assert_faulty(faulty, "attribute", facts=facts)


def test_a_letter_belongs_to_the_field_that_it_follows():
    facts = {"zone": "C", "note": "Zone A is for visitors"}
    assert_faithful("You are in Zone C, and Zone A is for visitors.", facts=facts)
    assert assert_faulty("You are in zone «B».", "id", facts=facts).expected == "C"


def test_it_is_the_record_that_the_user_named():
    assert_faithful("It has a terrace.", facts=HOUSES, query="Tell me about Alder Lodge")
    assert_faulty("It has a «terrace».", "attribute", facts=HOUSES, query="Tell me about Rowan Barn")
    assert_faithful(
        "Only if $1,200 suits you.", facts=HOUSES[0], others=HOUSES[1:], query="Is Rowan Barn good?"
    )


def test_a_detail_is_of_the_record_just_named():
    assert_faithful("Rowan Barn is quiet. The rent is $1,200.", facts=HOUSES)
    assert_faulty("Rowan Barn is quiet. The rent is «$900».", "money", facts=HOUSES)


def test_a_second_place_is_invented_however_softly_it_is_suggested():
    assert_faulty("You might also like «Larkspur Commons».", "name", facts=HOUSES)
    sellers = [{"seller": "Quillon Depot"}, {"seller": "Marrow Outlet"}]
    assert_faulty("Sellers:\n- Quillon Depot\n- «Tarn Emporium»", "name", facts=sellers)
