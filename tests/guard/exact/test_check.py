import dataclasses
import enum
import json
import unicodedata
import uuid
from datetime import date, datetime, timedelta
from decimal import Decimal

import pydantic
import pytest

from factbound.guard.errors import InputError
from factbound.guard.exact import Settings, check, check_facility_groundedness
from factbound.guard.records import plain
from factbound.guard.verdict import Finding
from tests.support.marking import assert_faithful, assert_faulty
from tests.support.replies.records import CLINIC, ELM

CYCLE = {"name": "Elm"}
CYCLE["self"] = CYCLE


@pytest.mark.parametrize(
    ("response", "inputs", "cause"),
    [
        ("Go to Elm.", {}, "no_facts"),
        ("Go to Elm.", {"others": [ELM]}, "no_facts"),
        ("", {"facts": ELM}, "no_response"),
        (None, {"facts": ELM}, "no_response"),
        (" \u200b...", {"facts": ELM}, "no_response"),
        ("Hello.", {"facts": True}, "unreadable_facts"),
        ("Hello.", {"facts": object()}, "unreadable_facts"),
        ("Hello.", {"facts": (record for record in [ELM])}, "unreadable_facts"),
        ("Hello. " * 20_000, {"facts": ELM}, "too_large"),
        ("Hello.", {"facts": list(range(20_001))}, "too_large"),
        ("Hello.", {"context": "word " * 200_001}, "too_large"),
        ("Hello.", {"facts": CYCLE}, "too_deep"),
        ("Hello.", {"facts": ELM, "must_mention": ["title"]}, "missing_field"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_cannot_be_checked_never_passes(response, inputs, cause):
    verdict = check(response, **inputs)
    assert (verdict.grounded, verdict.cause, bool(verdict)) == (None, cause, False)
    assert verdict.reason


def test_findings_come_in_order_with_what_the_facts_say():
    response = "Try **Elm Street Hospital**, 3.2 km away at 6 Birch Road. Ring 0113 555 0116."
    assert check(response, ELM).findings == (
        Finding("name", 6, 25, "Elm Street Hospital", "Elm Street Clinic"),
        Finding("distance", 29, 35, "3.2 km", "2.3 km"),
        Finding("address", 44, 56, "6 Birch Road", "4 Birch Road, Leeds"),
        Finding("phone", 63, 76, "0113 555 0116", "0113 555 0161"),
    )


def test_offsets_index_the_original_text_however_it_is_encoded():
    response = unicodedata.normalize("NFD", "🙂 **Voilà**\u200b — it’s ﬁne… go to Café Éloïsé now.")
    (finding,) = check(response, ELM).findings
    assert unicodedata.normalize("NFC", finding.text) == "Café Éloïsé"


class TestMustMention:
    def test_a_short_name_that_two_records_share_does_not_count(self):
        north, south = {"name": "Lakemont North Hospital"}, {"name": "Lakemont South Clinic"}
        assert check("Go to Lakemont.", north, must_mention=["name"])
        assert not check("Go to Lakemont.", north, [south], must_mention=["name"])
        assert not check("Go to Lakemont South Clinic.", north, [south], must_mention=["name"])

    def test_a_street_of_the_same_name_does_not_count(self):
        facts = {"name": "Ashcombe Road Clinic", "address": "64 Ashcombe Road"}
        assert not check("It's on Ashcombe Road.", facts, must_mention=["name"])

    def test_a_dotted_path_picks_a_nested_field(self):
        facts = {"name": "Order", "courier": {"name": "Swiftline"}}
        assert check("Swiftline has it.", facts, must_mention=["courier.name"])
        assert not check("Your Order is ready.", facts, must_mention=["courier.name"])

    def test_the_facility_shorthand(self):
        named = {"facility_name": "Elm Street Clinic"}
        assert check_facility_groundedness("Go to Elm Street Clinic.", ELM) == {"grounded": True, **named}
        assert check_facility_groundedness("Go somewhere.", ELM) == {"grounded": False, **named}
        assert check_facility_groundedness("Hello.", None) == {"grounded": None, "facility_name": None}

    @pytest.mark.parametrize("name", [None, "", " "])
    def test_a_facility_with_no_name_is_unchecked(self, name):
        assert (
            check_facility_groundedness("Go there.", {"name": name, "address": "1 A St"})["grounded"] is None
        )

    def test_a_site_that_is_a_place_can_be_required(self):
        facts = {"site": "Alder Depot", "distance_km": 2}
        assert check("Go to Alder Depot.", facts, must_mention=["site"]).grounded is True
        assert check("Go there.", facts, must_mention=["site"]).grounded is False


def test_findings_and_doubts_each_stop_at_a_hundred():
    reply = "It is 9 km away. " * 500
    assert len(check(reply, ELM).findings) == 100
    assert len(check(reply, ELM, settings=Settings(levels={"distance": "doubt"})).doubts) == 100


@pytest.mark.parametrize("gap", ["  ", " \u00a0 ", "\n", " \n", "** **"])
def test_odd_spacing_hides_no_wrong_house_number(gap):
    assert_faithful(f"It  is at 27{gap}Quay Avenue.", facts=CLINIC)
    finding = assert_faulty(f"It  is — at «99{gap}Quay Avenue».", "address", facts=CLINIC)
    assert finding.text == f"99{gap}Quay Avenue"


class Status(enum.Enum):
    SHIPPED = "shipped"


@dataclasses.dataclass
class Parcel:
    status: Status = Status.SHIPPED
    due: date = date(2026, 3, 9)
    price: Decimal = Decimal("12.50")
    wait: timedelta = timedelta(minutes=90)


class ParcelModel(pydantic.BaseModel):
    status: Status = Status.SHIPPED
    due: date = date(2026, 3, 9)
    price: Decimal = Decimal("12.50")
    wait: timedelta = timedelta(minutes=90)


class ParcelObject:
    def __init__(self):
        vars(self).update(vars(Parcel()), _session=object())


PARCEL = {"status": "shipped", "due": "2026-03-09", "price": 12.5, "wait": "90 minutes"}


@pytest.mark.parametrize("facts", [Parcel(), ParcelModel(), ParcelObject(), (Parcel(),), json.dumps(PARCEL)])
def test_facts_may_be_the_apps_own_objects(facts):
    assert_faithful("It has shipped, costs $12.50 and is due March 9, with a 1.5 hour wait.", facts=facts)
    assert_faulty("It is due «March 19».", "date", facts=facts)
    assert_faulty("It was «delivered».", "category", facts=facts)


def test_plain_gives_json_like_values():
    assert plain([Parcel(), ParcelModel(), ParcelObject()]) == [PARCEL] * 3
    assert plain({1: uuid.UUID(int=0), "at": datetime(2026, 1, 2, 3, 4)}) == {
        "1": "00000000-0000-0000-0000-000000000000",
        "at": "2026-01-02T03:04:00",
    }
    with pytest.raises(InputError, match="refer to themselves"):
        plain(CYCLE)


def test_numbers_in_passages_count_toward_the_limit_on_values():
    passages = [" ".join(map(str, range(start, start + 4000))) for start in range(0, 24000, 4000)]
    assert check("It costs $5.", context=passages).cause == "too_large"
