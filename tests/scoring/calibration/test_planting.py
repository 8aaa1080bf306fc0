import re

import pytest

from factbound.guard.rows import Row
from factbound.scoring.calibration.planting import FAULTS, plant

CLINIC = {"name": "Elm Grove Clinic", "address": "418 Oak Street", "category": "pharmacy", "distance_km": 2}
REPLY = "Elm Grove Clinic is a pharmacy at 418 Oak Street."


def faults(response=REPLY, seed=0, **fields):
    known = {} if "context" in fields else {"facts": CLINIC}
    rows = plant([Row(id="r", response=response, **known | fields)], seed)
    return {row.extra["planted"]: row.response for row in rows}


def test_each_kind_changes_one_thing():
    planted = faults()
    assert list(planted) == list(FAULTS)
    assert sum(a != b for a, b in zip(planted["digit"], REPLY, strict=True)) == 1
    assert "Elm Grove" not in planted["name"]
    assert planted["name"].endswith(" Clinic is a pharmacy at 418 Oak Street.")
    assert "pharmacy" not in planted["category"]
    assert planted["negation"] == "Elm Grove Clinic is not a pharmacy at 418 Oak Street."
    assert planted["invention"].startswith(f"{REPLY} Elm Grove Clinic ")


def test_a_fault_is_a_lone_row_labelled_ungrounded():
    row = Row(id="r", response=REPLY, facts=CLINIC, grounded=True, conversation="c", extra={"team": "north"})
    fault = next(plant([row]))
    assert (fault.id, fault.grounded, fault.conversation, fault.facts) == ("r+digit", False, None, CLINIC)
    assert fault.extra["team"] == "north"
    assert fault.extra["wrong"] in fault.response


def test_the_seed_decides_the_faults():
    assert faults(seed=1) == faults(seed=1) != faults(seed=2)


@pytest.mark.parametrize(
    ("kind", "response"),
    [
        ("digit", "It is about 2 km away."),
        ("digit", "Rest for 15 minutes, or call 911."),
        ("digit", "See the map [2]."),
        ("digit", "Do you know 418 Oak Street?"),
        ("name", "Take some Tylenol on Monday."),
        ("category", "If it is a pharmacy that you need, ask."),
        ("category", "See https://example.org/pharmacy for more."),
        ("negation", "A sore throat is painful."),
        ("negation", "I don't know whether it is a pharmacy."),
        ("negation", "Is a pharmacy near enough?"),
    ],
)
def test_nothing_is_planted_where_the_change_would_be_no_fault(kind, response):
    assert kind not in faults(response)


def test_a_change_is_never_something_that_the_facts_or_the_user_say():
    for seed in range(30):
        planted = faults(
            seed=seed, others=[{"address": "618 Oak Street", "parking": True}], query="718 or 416?"
        )
        assert not any(number in planted.get("digit", "") for number in ("618", "718", "416"))
        assert "parking" not in planted["invention"]


def test_a_negation_is_taken_out_too():
    planted = faults("It doesn’t accept walk-ins.", facts={"name": "Elm", "accepts_walk_ins": False})
    assert planted["negation"] == "It does accept walk-ins."


def test_categories_come_from_the_other_rows_in_any_domain():
    rows = [
        Row(id=kind, response=f"The Zed is a {kind}.", facts={"name": "Zed", "body_type": kind})
        for kind in ("hatchback", "van")
    ]
    swapped = [row.response for row in plant(rows) if row.extra["planted"] == "category"]
    assert swapped == ["The Zed is a van.", "The Zed is a hatchback."]


def test_passages_host_faults_too():
    text = "Leave is approved by Morgan within the week and lasts 26 days."
    assert set(faults(text, context=[text])) == {"digit", "name", "negation", "invention"}


def test_empty_facts_host_none():
    assert faults(facts=[]) == {}


def test_tool_results_host_faults_too_and_markup_stays():
    messages = [{"role": "tool", "name": "get_order", "content": '{"total": 418, "status": "delivered"}'}]
    planted = faults(
        "**Café** order:\n* It was delivered.\n* Total: **$418**", context=None, messages=messages
    )
    assert planted["negation"] == "**Café** order:\n* It was not delivered.\n* Total: **$418**"
    assert re.fullmatch(r"(?s).*delivered.\n\* Total: \*\*\$(?!418)\d{3}\*\*", planted["digit"])
