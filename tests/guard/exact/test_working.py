"""Amounts that a reply works out, or puts in other terms than the record's."""

import pytest

from tests.support.marking import assert_faithful, assert_faulty, assert_told_apart

BILL = {"lines": [{"desc": "Lab fee", "usd": 175}, {"desc": "Books", "usd": 90}], "late_fee_usd": 40}
PLANS = [{"plan": "Solo", "seats": 5, "storage_gb": 20}, {"plan": "Crew", "seats": 20, "storage_gb": 100}]


@pytest.mark.parametrize(
    ("facts", "sentence", "right", "wrong", "kind"),
    [
        ({"total_usd": 360, "nights": 3}, "It works out to {} a night.", "$120", "$130", "money"),
        ({"rent_pw": 300}, "That is about {} a month.", "$1,300", "$1,600", "money"),
        ({"deposit_each": 10, "party_size": 4}, "It's $10 a head, so {} for you.", "$40", "$50", "money"),
        ({"price": 400, "deposit_pct": 25}, "It's $400. The 25% share is {}.", "$100", "$150", "money"),
        ({"amount_due": 4250, "amount_unit": "cents"}, "You owe {}.", "$42.50", "$4,250", "money"),
        ({"overage_per_gb_usd": 0.4}, "Each extra one is {}.", "40 cents", "50 cents", "money"),
        ({"calls_used": 640, "calls_included": 1000}, "You have {} calls left.", "360", "380", "count"),
        ({"seats": {"purchased": 12}, "floors": 15}, "You have {} seats.", "12", "15", "count"),
        ({"rooms_left": 3}, "There's only {} left.", "three rooms", "one room", "count"),
        ({"item": "Tea Towel", "qty": 2}, "You ordered {}.", "two Tea Towels", "five Tea Towels", "count"),
        ({"frequency": "FORTNIGHTLY"}, "We come every {}.", "two weeks", "three weeks", "duration"),
        ({"guests": 3, "min_stay_months": 6}, "The minimum is {}.", "six months", "three months", "duration"),
        ({"departs": "09:50"}, "It goes at {} from here.", "9.50", "9.55", "number"),
        ({"export_rate_p": 12}, "You earn {} for each.", "12p", "14p", "money"),
        ({"range_km_tested": 400}, "It goes about {}.", "250 miles", "300 miles", "distance"),
        ({"free_within_miles": 20}, "Delivery is free within {}.", "20 miles", "40 miles", "distance"),
        ({"fees": {"tax": 23.15, "handling": 8.2}}, "Please send {}.", "$31.35", "$31.45", "money"),
        ({"excess": 60, "monthly": 9}, "Expect to lose {}.", "$60", "$70", "money"),
        (BILL, "Lab fee: {}", "$175", "$185", "money"),
        (PLANS, "Solo has {} of storage and 5 seats.", "20 GB", "100 GB", "measure"),
    ],
)
def test_the_true_amount_passes_and_another_fails(facts, sentence, right, wrong, kind):
    assert_told_apart(sentence, right, wrong, kind, facts=facts)


def test_a_round_amount_may_equal_a_result_by_chance_and_so_needs_its_operation_named():
    assert_faithful("Bring $1,027.", facts={"deposit": 1240, "paid": 213})
    assert_faulty("Bring «$1,000».", "money", facts={"deposit": 1200, "paid": 200})


def test_the_lines_of_a_video_are_no_pence():
    assert_faithful("It films in 1080p.", facts={"video_lines": 1080, "price": 80})


def test_a_daily_price_may_be_multiplied_by_the_users_days():
    inputs = {"facts": {"price_per_day": 21}, "query": "What do 4 days cost?"}
    assert_faithful("That's $84.", **inputs)
    assert_faulty("That's «$94».", "money", **inputs)


def test_two_equal_fees_do_not_make_a_thing_free():
    assert_faulty("Bring «$0».", "money", facts={"entry_fee": 15, "exit_fee": 15})
