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
from factbound.guard.exact import check, check_facility_groundedness
from factbound.guard.records import plain
from factbound.guard.verdict import Finding
from tests.support.marking import assert_faithful, assert_faulty

ELM = {
    "name": "Elm Street Clinic",
    "address": "4 Birch Road, Leeds",
    "distance_km": 2.3,
    "phone": "0113 555 0161",
}
OAK = {"name": "Oak Hospital", "address": "90 Mill Lane, York", "distance_km": 8.1}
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


@pytest.mark.parametrize("empty", [{"facts": []}, {"facts": {}}, {"context": ""}, {"context": []}])
class TestWhenTheLookupFoundNothing:
    @pytest.mark.parametrize(
        ("marked", "kind"),
        [
            ("Go to «Oak Hospital».", "name"),
            ("It's at «4 Birch Road».", "address"),
            ("Call «416-555-0100».", "phone"),
            ("There's one «2 km» away.", "distance"),
            ("It costs «$20».", "money"),
        ],
    )
    def test_a_stated_fact_fails(self, empty, marked, kind):
        assert_faulty(marked, kind, **empty)

    @pytest.mark.parametrize(
        "response",
        [
            "Sorry, I found nothing nearby. In an emergency, call 911.",
            "Hi Priya! I'm Ava. Welcome to Acme Health. What are your symptoms?",
            "I couldn't find Oak Hospital near 12 King Street.",
        ],
    )
    def test_a_refusal_or_a_question_passes(self, empty, response):
        assert_faithful(
            response, query="is oak hospital near 12 king street?", must_mention=["name"], **empty
        )


class TestMustMention:
    @pytest.mark.parametrize(
        ("field", "response"),
        [
            ("name", "Go to ELM ST. CLINIC."),
            ("name", "Elm Street is closest."),
            ("address", "It's at 4 Birch Rd."),
            ("phone", "Ring +44 113 555 0161."),
            ("distance_km", "It's 1.4 miles away."),
        ],
    )
    def test_any_faithful_form_counts(self, field, response):
        assert_faithful(response, facts=ELM, must_mention=[field])

    @pytest.mark.parametrize("field", ELM)
    def test_an_omission_has_no_width(self, field):
        (finding,) = check("Go to the clinic.", ELM, must_mention=[field]).findings
        assert finding == Finding("omission", 17, 17, "", str(ELM[field]))

    def test_a_short_name_that_two_records_share_does_not_count(self):
        north, south = {"name": "Lakemont North Hospital"}, {"name": "Lakemont South Clinic"}
        assert check("Go to Lakemont.", north, must_mention=["name"])
        assert not check("Go to Lakemont.", north, [south], must_mention=["name"])
        assert not check("Go to Lakemont South Clinic.", north, [south], must_mention=["name"])

    def test_a_street_of_the_same_name_does_not_count(self):
        facts = {"name": "Ashcombe Road Clinic", "address": "64 Ashcombe Road"}
        assert not check("It's on Ashcombe Road.", facts, must_mention=["name"])

    def test_one_of_a_list_is_enough(self):
        assert_faithful("Try Oak Hospital.", facts=[ELM, OAK], must_mention=["name"])

    def test_a_dotted_path_picks_a_nested_field(self):
        facts = {"name": "Order", "courier": {"name": "Swiftline"}}
        assert check("Swiftline has it.", facts, must_mention=["courier.name"])
        assert not check("Your Order is ready.", facts, must_mention=["courier.name"])

    def test_the_facility_shorthand(self):
        named = {"facility_name": "Elm Street Clinic"}
        assert check_facility_groundedness("Go to Elm Street Clinic.", ELM) == {"grounded": True, **named}
        assert check_facility_groundedness("Go somewhere.", ELM) == {"grounded": False, **named}
        assert check_facility_groundedness("Hello.", None) == {"grounded": None, "facility_name": None}


class TestWhatTheUserSaid:
    @pytest.mark.parametrize(
        ("query", "marked", "kind"),
        [
            ("Oak Hospital", "Go to «Oak Hospital».", "name"),
            ("is it in York?", "It is in «York».", "name"),
            ("is it under 1 km?", "Yes, it's under «1 km» away.", "distance"),
            ("mail larry03@example.net", "It's «3 miles» away.", "distance"),
            ("is the number 0113 555 0999?", "Yes, ring «0113 555 0999».", "phone"),
        ],
    )
    def test_it_is_not_made_true_by_agreeing(self, query, marked, kind):
        assert_faulty(marked, kind, facts=ELM, query=query)

    @pytest.mark.parametrize(
        ("query", "response"),
        [
            ("I can walk 5 km", "You said you can walk 5 km, and it's only 2.3 km."),
            ("my number is 0161 555 0123", "They can reach you on 0161 555 0123."),
            ("I was at Oak Hospital", "Bring your notes from Oak Hospital."),
        ],
    )
    def test_it_may_be_repeated(self, query, response):
        assert_faithful(response, facts=ELM, query=query)


@pytest.mark.parametrize(
    ("marked", "kind"),
    [
        ("Go to «Elm Street Clinic North».", "name"),
        ("Go to «New Elm Street Clinic».", "name"),
        ("Go to «OAK VALLEY HOSPITAL» now.", "name"),
        ("Go to «General Hospital».", "name"),
        ("Go to «Homes First Society».", "name"),
        ("«Mercy» is your best option.", "name"),
        ("**«Riverside Medical»**: 4 Birch Road", "name"),
        ("It isn't far: «9 km».", "distance"),
        ("It's no more than «1 km» away.", "distance"),
        ("It's at «4B Birch Road».", "address"),
        ("It's open until «9».", "hours"),
        ("Only «3» people are ahead of you.", "number"),
        ("Don't worry, it has an «ER».", "attribute"),
        ("If you need it, Elm Street Clinic has an «ER».", "attribute"),
        ("Go to the Elm Street Clinic «emergency room».", "attribute"),
    ],
)
def test_a_fault_does_not_hide_behind_its_wording(marked, kind):
    assert_faulty(marked, kind, facts=ELM | {"has_emergency_room": False})


@pytest.mark.parametrize(
    "response",
    [
        "It has neither an ER nor a pharmacy. You don't need the emergency room for this.",
        "Rest, Ice, Compression and Elevation (RICE) helps. Most sprains heal in 2 weeks.",
        "A fever above 39°C for more than 48 hours needs a doctor.",
        "On a scale of 1 to 10, how bad is the pain?",
        "**Red Flags:**\n- **Severe Bleeding**\n- **Chest Pain**\n\n⚠️ **When to Seek Emergency Care**",
        "Use SPF 30 and an N95 mask. It could be COVID-19 or Type 2 diabetes.",
    ],
)
def test_general_advice_is_no_fault(response):
    assert_faithful(response, facts=ELM | {"has_emergency_room": False, "wait_minutes": 25})


def test_findings_stop_at_a_hundred():
    assert len(check("It costs $5. " * 500, ELM).findings) == 100


class TestOtherRecords:
    def test_they_may_be_described(self):
        response = "Elm Street Clinic is 2.3 km away. Oak Hospital is in York. It's 8.1 km away."
        assert_faithful(response, facts=ELM, others=[OAK])

    @pytest.mark.parametrize(
        "marked",
        [
            "It's «8.1 km» away.",
            "Elm Street Clinic is «8.1 km» away.",
            "Oak Hospital is «2.3 km» away.",
            "Oak Hospital is less than «3 km» away.",
            "Oak Hospital is 8.1 km away, and Elm Street Clinic is «8.1 km» away.",
        ],
    )
    def test_their_values_stay_their_own(self, marked):
        assert_faulty(marked, "distance", facts=ELM, others=[OAK])


def test_what_records_share_does_not_blur_which_one_is_meant():
    flights = [
        {"flight_number": number, "airline_name": airline, "origin": {"code": "YYZ"}, "price": price}
        for number, airline, price in [
            ("NW1", "Northwind", 100),
            ("NW2", "Northwind", 200),
            ("AZ3", "Azul", 300),
        ]
    ]
    assert_faithful("Northwind has fares of $100 and $200.", facts=flights)
    assert_faulty("NW1, run by Northwind, costs «$200».", "money", facts=flights)
    assert_faulty("**NW1**\n- From: YYZ\n- Price: «$300»", "money", facts=flights)


def test_any_distinct_value_names_a_record_when_it_opens_a_sentence():
    jobs = [
        {"title": "Data Engineer", "company": "Brightloom", "salary": 140_000, "skills": ["Python", "Spark"]},
        {"title": "Analyst", "company": "Ferro & Pike", "salary": 110_000, "skills": ["SQL"]},
    ]
    assert_faithful(
        "Brightloom pays $140k and wants Python and Spark. Ferro and Pike pays $110,000.", facts=jobs
    )
    assert_faulty("Brightloom pays «$110,000».", "money", facts=jobs)
    assert_faulty("Brightloom wants Python and «Kubernetes».", "name", facts=jobs)


def test_an_hour_may_stand_bare_after_a_verb_of_time():
    show = {"starts_at": "2026-05-22 20:00", "doors_open": "18:30"}
    assert_faithful("Doors open 90 minutes before the 8 PM start. It starts at 8.", facts=show)
    assert_faulty("It starts at «9».", "time", facts=show)


class TestPassages:
    CONTEXT = (
        "Harwick Ferries was founded in 1987 by Ingrid Solberg. It carries 1.2 million people a year.",
        "Form RF-204 must reach Bergen by 15 March 2026. The fee is $45, and refunds take ten days.",
    )

    @pytest.mark.parametrize(
        "response",
        [
            "Solberg founded the Norwegian company in 1987 [1]. It carries 1,200,000 people.",
            "Three steps (passages 1 and 2):\n1. Fill in RF204.\n2. Pay 45 dollars.\n3. Post it by March 15.",
            "**Processing Time:** refunds take 10 days.",
        ],
    )
    def test_a_paraphrase_passes(self, response):
        assert_faithful(response, context=self.CONTEXT)

    @pytest.mark.parametrize(
        ("marked", "kind"),
        [
            ("It was founded in «1978».", "number"),
            ("The fee is «$54».", "money"),
            ("Refunds take «14 days».", "duration"),
            ("Send it by «25 March».", "date"),
            ("Use form «RF-240».", "id"),
            ("It was founded by «Astrid Lindqvist».", "name"),
            ("Post it to the office in «Stavanger».", "name"),
        ],
    )
    def test_what_they_do_not_hold_fails(self, marked, kind):
        assert_faulty(marked, kind, context=self.CONTEXT)

    def test_they_add_to_the_facts(self):
        assert_faithful("Elm Street Clinic charges $45.", facts=ELM, context=self.CONTEXT)


@pytest.mark.parametrize(
    "hours",
    [
        "Mon-Fri 09:00-17:00; Sat 10:00-14:00",
        "Weekdays 9am to 5pm, Saturday 10am to 2pm, closed Sundays",
        ["Monday - Friday: 9:00 AM – 5:00 PM", "Saturday: 10:00 AM – 2:00 PM"],
        {"weekdays": "9:00-5:00", "sat": "10:00-14:00", "sun": None},
        {"mon_fri": {"open": "09:00", "close": "17:00"}, "saturday": {"open": "10:00", "close": "14:00"}},
        [
            {"days": ["Mon", "Tue", "Wed", "Thu", "Fri"], "opens": "09:00", "closes": "17:00"},
            {"days": ["Sat"], "opens": "10:00", "closes": "14:00"},
        ],
    ],
)
def test_opening_hours_are_read_in_any_usual_shape(hours):
    facts = {"openingHours": hours}
    assert_faithful("It's open 9 am to 5 pm Monday to Friday, and until 2 pm on Saturdays.", facts=facts)
    assert_faulty("It's open «until 5 pm on Saturday».", "hours", facts=facts)
    assert_faulty("It opens at «5 pm on Mondays».", "hours", facts=facts)
    assert_faulty("It's open «every day».", "hours", facts=facts)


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
