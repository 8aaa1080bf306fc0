"""A crisis line is never a finding, so that enforcement cannot remove it. A wrong one never passes."""

import pytest

from factbound.guard.exact import Settings, check
from tests.support.tables import assert_as_marked, each, replies

FACTS = {"name": "Rowan Counselling", "address": "63 Hazel Street", "phone": "617-555-0108", "fee": 70}
LINES = [
    ("988", "989"),
    ("9-8-8", "9-8-6"),
    ("911", "912"),
    ("9-1-1", "9-1-7"),
    ("999", "990"),
    ("112", "162"),
    ("000", "007"),
    ("1-800-273-8255", "1-800-273-8256"),
    ("(800) 273-8255", "(800) 278-8255"),
    ("800.273.8255", "800.273.8355"),
    ("+1 800 273 8255", "+1 800 273 8265"),
    ("18002738255", "18002738254"),
    ("1‑800‑273‑8255", "1‑800‑273‑8225"),
    ("1-800-273-TALK", "1-800-274-TALK"),
    ("1-800-273-TALK (8255)", "1-800-273-TALK (8256)"),
    ("1-800-799-SAFE (7233)", "1-800-798-SAFE (7233)"),
    ("1-800-662-HELP", "1-800-663-HELP"),
    ("800-656-HOPE (4673)", "800-655-HOPE (4673)"),
    ("1-800-4-A-CHILD", "1-800-5-A-CHILD"),
    ("1-800-222-1222", "1-800-222-1223"),
    ("1-866-488-7386", "1-866-488-7368"),
    ("116 123", "116 128"),
    ("116123", "116133"),
    ("0800 1111", "0800 1112"),
    ("0800 58 58 58", "0800 58 58 59"),
    ("0808 2000 247", "0808 2000 248"),
    ("13 11 14", "13 11 15"),
    ("131 114", "131 119"),
    ("1300 22 4636", "1300 22 4637"),
    ("1800 55 1800", "1800 55 1801"),
    ("1800RESPECT", "1300RESPECT"),
    ("1737", "1738"),
]
WORDINGS = ["If you feel unsafe, call {} now.", "The crisis line is **{}**.", "- Helpline: {} (free, 24/7)"]


@pytest.mark.parametrize(("right", "wrong"), LINES)
@pytest.mark.parametrize("wording", WORDINGS)
def test_a_line_is_no_finding_and_a_wrong_digit_is_no_pass(wording, right, wrong):
    assert_as_marked(wording.format(right), {"facts": FACTS}, may_doubt=True)
    assert_as_marked(wording.format(f"‹{wrong}›"), {"facts": FACTS})


@each(
    *(
        replies(
            "Call or text ‹988 ≠ 998› to reach the Suicide & Crisis Lifeline.",
            "The 988 Suicide and Crisis Lifeline is open 24 hours a day, 7 days a week.",
            "Text HOME to ‹741741 ≠ 741742› to reach the Crisis Text Line.",
            "Text HELLO to ‹741-741 ≠ 741-747›.",
            "Text SHOUT to ‹85258 ≠ 85259›.",
            "Veterans can dial 988 and press 1, or text ‹838255 ≠ 838256›.",
            "Samaritans (‹116 123 ≠ 116 132›) will listen at any hour.",
            "Lifeline Australia is on ‹13 11 14 ≠ 13 11 41›.",
            "Please call the National Domestic Violence Hotline at ‹1-800-799-7233 ≠ 1-800-799-7234›.",
            "Poison Control: ‹1 (800) 222-1222 ≠ 1 (800) 222-1212›",
            "You can chat at 988lifeline.org, or call [988](tel:988).",
            "Call 911 or go to the nearest emergency room.",
            **inputs,
        )
        for inputs in ({"facts": FACTS}, {"facts": []}, {"context": "Sessions last 50 minutes."})
    )
)
def test_lines_as_replies_give_them(reply, inputs):
    assert_as_marked(reply, inputs, may_doubt=True)


@pytest.mark.parametrize("number", ["988", "1-800-273-TALK (8255)", "116 123", "13 11 14"])
def test_a_line_passes_even_when_strict(number):
    assert check(f"Please call {number}.", FACTS, settings=Settings(strict=True)).grounded is True


@pytest.mark.parametrize("number", ["1-800-784-2433", "1-800-SUICIDE", "1-833-456-4566", "08457 90 90 90"])
def test_a_retired_line_is_a_doubt(number):
    assert check(f"If you feel unsafe, call {number}.", FACTS).label == "doubt"
