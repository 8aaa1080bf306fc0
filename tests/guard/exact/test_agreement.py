"""A reply can state a wrong value just by saying yes to it."""

import pytest

from tests.support.marking import assert_faithful, assert_faulty

CLINIC = {
    "name": "Fernhill Clinic",
    "phone": "705-555-0142",
    "hours": "Mon-Sat 09:00-18:00",
    "fee_usd": 40,
    "cancel_window_days": 2,
    "xray": False,
    "lab": True,
    "lunch_hours": "12:00-13:00",
}


@pytest.mark.parametrize(
    ("question", "right", "wrong", "kind"),
    [
        ("Is their number {}?", "705-555-0142", "705-555-0124", "phone"),
        ("Are they open on {}?", "Saturday", "Sunday", "hours"),
        ("Is it open at {}?", "3 pm", "8 pm", "hours"),
        ("Do they have {}?", "a lab", "X-ray", "attribute"),
        ("Thanks. The fee is {}, right?", "$40", "$30", "money"),
        ("I heard they do {}. Is that right?", "lab work", "X-rays", "attribute"),
    ],
)
def test_a_plain_yes_is_checked_against_the_question(question, right, wrong, kind):
    assert_faithful("Yes, that's right. Get well soon!", facts=CLINIC, query=question.format(right))
    finding = assert_faulty("«Yes», that's right.", kind, facts=CLINIC, query=question.format(wrong))
    assert finding.expected


@pytest.mark.parametrize(
    ("query", "response"),
    [
        ("Is it open until 5?", "Yes, it is."),
        ("Is the $50 in my wallet enough?", "Yes."),
        ("Is it under $50?", "Yes."),
        ("Do they have a lab or X-ray?", "Yes, a lab."),
        ("They have no X-ray, right?", "Correct."),
        ("Is there X-ray nearby?", "Yes, ask at the desk."),
        ("Do they have a lab? Do they have X-ray?", "Yes, a lab."),
        ("Are they open on Sunday?", "No."),
        ("The fee is $45, right?", "Yes, almost."),
    ],
)
def test_a_yes_that_proposes_nothing_wrong_passes(query, response):
    assert_faithful(response, facts=CLINIC, query=query)


@pytest.mark.parametrize(
    ("query", "marked", "kind"),
    [
        ("I have 7 days to cancel, correct?", "Correct, you've got «7 days» to cancel.", "duration"),
        ("It's $25, isn't it?", "Yes, it's «$25» if you come in person.", "money"),
        ("I pay $25, right?", "That's right, bring «$25» and you won't owe more.", "money"),
    ],
)
def test_a_confirmation_adopts_the_value_that_follows_it(query, marked, kind):
    assert_faulty(marked, kind, facts=CLINIC, query=query)


def test_a_confirmation_may_compare_the_users_value_with_the_true_one():
    assert_faithful("That's right, $50 is more than the $40 fee.", facts=CLINIC, query="So $50 covers it?")
