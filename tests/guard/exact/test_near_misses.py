"""Wrong replies that are one step from right ones. «Guillemets» mark the fault; the rest must pass."""

import pytest

from tests.support.marking import assert_faithful, assert_faulty


def assert_as_marked(reply, kind, **inputs):
    if "«" in reply:
        assert_faulty(reply, kind, **inputs)
    else:
        assert_faithful(reply, **inputs)


@pytest.mark.parametrize(
    "reply",
    [
        "Dial «121» now.",
        "If she faints, call **«919»**.",
        "Dial 112 now.",
        "In India, call 108.",
        "Ring 340 for towels.",
        "Don't call 121.",
    ],
)
def test_a_short_number_to_call_is_public_or_in_the_facts(reply):
    facts = {"emergency": "112", "front_desk": "340"}
    assert_as_marked(reply, "phone", facts=facts)


@pytest.mark.parametrize(
    "reply",
    [
        "Yes, we have your «$80» refund on file.",
        "Yes, I can see your «$80» refund.",
        "Yes, we have your $60 refund on file.",
        "Yes, I see your $80 refund request.",
        "You mentioned $80, but the refund is $60.",
    ],
)
def test_acknowledging_the_users_amount_states_it(reply):
    facts = {"refund_usd": 60, "total_usd": 240}
    assert_as_marked(reply, "money", facts=facts, query="Is my $80 refund there?")


@pytest.mark.parametrize(
    "reply",
    [
        "The van's plate is «LD64 WHP».",
        "The van's plate is «LD46 WPH».",
        "The van's plate is LD64 WPH.",
        "The van's plate is LD64WPH.",
        "The plate is not LD64 WHP.",
    ],
)
def test_each_part_of_a_spaced_code_counts(reply):
    facts = {"plate": "LD64 WPH"}
    assert_as_marked(reply, "id", facts=facts)


@pytest.mark.parametrize(
    "reply",
    [
        "A ticket costs «ZAR 530».",
        "A ticket costs «NGN 350».",
        "A ticket costs ZAR 350.",
        "A ticket costs 350 ZAR.",
        "A ticket costs 350 rand.",
    ],
)
def test_an_amount_after_a_currency_code_is_money(reply):
    facts = {"fare_zar": 350, "bus": "GTX 410"}
    assert_as_marked(reply, "money", facts=facts)


@pytest.mark.parametrize(
    "reply",
    [
        "The yoga class is on «Sundays» and Fridays.",
        "The yoga class is on Wednesdays and Fridays.",
        "The gym is open on Sundays.",
        "There is no yoga class on Sundays.",
    ],
)
def test_a_service_keeps_its_own_days(reply):
    facts = {"gym": {"open_24h": True}, "yoga_class": {"days": ["Wed", "Fri"]}}
    assert_as_marked(reply, "date", facts=facts)


@pytest.mark.parametrize(
    "reply",
    [
        "Tours go Tuesday to «Sunday», and check-in takes place outside.",
        "Tours go Tuesday to Friday, and check-in takes place outside.",
        "You could check whether tours go on Sunday.",
    ],
)
def test_a_check_in_is_no_doubt(reply):
    facts = {"tours": {"days": "Tue-Fri"}}
    assert_as_marked(reply, "date", facts=facts)


@pytest.mark.parametrize(
    "reply",
    [
        "We ask for «three months»' notice.",
        "There is a «3-day» notice period.",
        "We ask for two weeks' notice.",
        "We ask for 14 days' notice.",
    ],
)
def test_an_unrelated_number_does_not_support_a_named_amount(reply):
    facts = {"notice_days": 14, "lockers": 3}
    assert_as_marked(reply, "duration", facts=facts)


@pytest.mark.parametrize(
    "reply",
    [
        "You can «cancel» it if you want.",
        "You can still «cancel» if you can't go.",
        "Ask the desk if you can cancel it.",
        "You can't cancel it if you don't go.",
        "You can cancel it if the venue agrees.",
    ],
)
def test_an_offer_left_to_the_user_is_still_a_claim(reply):
    facts = {"can_cancel": False}
    assert_as_marked(reply, "attribute", facts=facts)


@pytest.mark.parametrize(
    "reply",
    [
        "We have «nine» Heron Glow lamps in stock.",
        "We have four Heron Glow lamps in stock.",
        "We have nine Corvid Arc lamps in stock.",
    ],
)
def test_stock_belongs_to_the_named_record(reply):
    facts = [{"name": "Corvid Arc", "stock": 9}, {"name": "Heron Glow", "stock": 4}]
    assert_as_marked(reply, "count", facts=facts)


@pytest.mark.parametrize("reply", ["We run «seven» tours a day.", "We run four tours a day."])
def test_a_rate_counts_what_its_parent_key_names(reply):
    facts = {"tours": {"per_day": 4}}
    assert_as_marked(reply, "count", facts=facts)
