"""Right working passes, and a wrong result is pointed out with the right one."""

import pytest

from factbound.guard.exact import check
from tests.support.tables import assert_as_marked, each, replies

QUOTA = {"rep": "Yuki", "quota_usd": 300000, "closed_usd": 261000}


@each(
    replies(
        "Yuki has closed $261,000 of a $300,000 quota, which leaves «$39,000 ≠ $49,000» to go.", facts=QUOTA
    ),
    replies("Yuki has closed $261,000 of a $300,000 quota, or ‹87% ≠ 78%›.", facts=QUOTA),
    replies(
        "It is €71.90 per adult, so 3 tickets come to «€215.70 ≠ €251.70».",
        facts={"adult_fare_eur": 71.9},
        query="How much for 3 adults?",
    ),
    replies(
        "With 85 of the required 150 hours logged, you have ‹65 ≠ 75› hours left.",
        facts={"hours_logged": 85, "hours_required": 150},
    ),
    replies(
        "Your call is from 2:00 pm to ‹2:45 pm ≠ 3:15 pm›.",
        facts={"starts": "2027-06-15T14:00:00+01:00", "duration_min": 45},
    ),
    replies(
        "The decision was on 12 March and you have 28 days, so you can appeal until ‹9 April ≠ 19 April›.",
        facts={"decision_date": "2027-03-12", "appeal_window_days": 28},
    ),
    replies(
        "The vans used ‹1,841 kWh ≠ 1,481 kWh› in total.",
        facts={"vans": [{"name": "A", "kwh": 610.4}, {"name": "B", "kwh": 488}, {"name": "C", "kwh": 742.6}]},
    ),
)
def test_sums_shares_and_deadlines(reply, inputs):
    assert_as_marked(reply, inputs)


def test_a_wrong_sum_is_given_its_result_and_no_field():
    reply = "Rent is $224 and cover is $54, making $287 altogether."
    [finding] = check(reply, {"rent_usd": 224, "cover_usd": 54}).findings
    assert (finding.rule, finding.text, finding.expected, finding.field) == (
        "miscalculated",
        "$287",
        "$278.00",
        None,
    )


@pytest.mark.parametrize("reply", ["With 15% off it is $85.", "That is $85, so you save $15."])
def test_two_unheld_amounts_do_not_excuse_each_other(reply):
    assert not check(reply, {"price": 100})
