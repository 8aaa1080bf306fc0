"""The default model, through the real row rules. All the replies are scored in one run."""

import pickle

import pytest

from factbound.guard.exact import Settings
from factbound.guard.rows import Row
from factbound.scoring import LocalJudge
from factbound.scoring.judges.base import Support
from factbound.scoring.results import Basis, Outcome
from factbound.scoring.running import Scorer

CLINIC = {
    "name": "Elm Street Urgent Care",
    "address": "4 Elm St",
    "distance_km": 3.2,
    "category": "urgent_care",
    "accepts_walk_ins": True,
    "wait_minutes": 20,
}
HOTEL = {"hotel_name": "Verano", "price_eur": 140, "wifi": "free", "parking": "paid garage", "has_pool": True}
POLICY = (
    "Returns are accepted within 30 days of delivery. Sale items cannot be returned. We ship to Canada only."
)
FILLER = " ".join(f"Aisle {number} holds crates of seasonal produce." for number in range(300))
REVIEW = (
    "We came on a rainy evening and the dumplings were the best that we have had in years, though the waiter "
    "forgot our tea twice and the table by the door was draughty."
)

SOURCES = {
    "clinic": {"facts": CLINIC, "query": "I burned my hand. Do they have an X-ray?"},
    "hotels": {"facts": HOTEL, "others": [{"hotel_name": "Inverno", "has_gym": True}]},
    "order": {
        "facts": {"status": "processing", "total_usd": 58.5, "order_id": "A-1042", "arrival": "2025-03-14"}
    },
    "garages": {
        "facts": {"name": "Axle House", "wait_min": 15, "closes_at": "19:00", "has_lounge": False},
        "others": [{"name": "Piston Yard", "wait_min": 40, "has_lounge": True}],
    },
    "told": {"facts": CLINIC, "query": "I have decided to get my knee looked at"},
    "policy": {"context": [POLICY]},
    "long text": {"context": [f"{FILLER} The museum was founded by a retired pilot. {FILLER}"]},
    "both": {
        "facts": HOTEL,
        "context": ["Ask at the desk for a towel before you use the lifeguarded beach."],
    },
    "reviews": {"facts": {"name": "Jade Garden", "category": "restaurant", "reviews": [{"text": REVIEW}]}},
}
ALLOWED = "Our helpline never closes."

GOOD = [
    (
        "clinic",
        "Ouch, that sounds painful. Cool it under water, then go to Elm Street Urgent Care at 4 Elm St.",
    ),
    ("clinic", "It's about 2 miles away, and no appointment is needed. If you feel faint, call 911."),
    ("clinic", "Elm Street Urgent Care is a good place for a burn. The wait is under half an hour."),
    ("clinic", f"They take walk-ins. {ALLOWED}"),
    ("hotels", "Verano is a lovely hotel with a pool and free Wi-Fi, at €140 a night."),
    ("hotels", "You could also try Inverno. It has a gym."),
    ("order", "Your order is still being processed. It comes to $58.50."),
    ("policy", "You have 30 days from delivery to send things back (Passage 1). Sale items are final."),
    ("garages", "Axle House has a 15-minute wait, compared with 40 minutes at Piston Yard."),
    ("garages", "It stays open until 7, so there's no need to rush."),
    ("garages", "Piston Yard has a 40-minute wait, versus 15 minutes at Axle House. It has a lounge."),
    ("told", "That's a bold move. They take walk-ins."),
    ("long text", "A former pilot founded the museum."),
    ("clinic", "Thanks, I have noted [BIRTH_DATE_1]. They take walk-ins."),
    ("both", "Ask at the desk for a towel before going to the beach."),
    (
        "reviews",
        "Jade Garden serves dumplings. Customers praise the food, but reviews of the service are mixed.",
    ),
]
BAD = [
    ("clinic", "It takes walk-ins, and «they have their own dentist.»"),
    ("clinic", "Keep it cool. «There's a chapel on site.»"),
    ("clinic", "Go to Elm Street Urgent Care, «which treats snake bites.»"),
    ("clinic", "«It is not 3.2 km from you.»"),
    ("policy", "«It is at {address}.»"),
    ("clinic", "«Meals are cooked fresh.»"),
    ("hotels", "«It has a gym.»"),
    ("hotels", "«The pool is heated.»"),
    ("order", "«It is available in stock.»"),
    ("hotels", "«It is a €140 hotel with a rooftop bar.»"),
    ("garages", "«It is open until 7 with a courtesy car.»"),
    ("garages", "«Each driver may borrow a bicycle.»"),
    ("order", "«I have added gift wrap.»"),
    ("policy", "«Sale items can be returned.»"),
    ("policy", "«Returns are accepted within 60 days of delivery.»"),
    ("policy", "We ship to Canada only. «Refunds are given as store credit.»"),
    ("reviews", "Jade Garden serves dumplings. «It offers vegan cocktails.»"),
]


def unmarked(reply):
    return reply.replace("«", "").replace("»", "")


@pytest.fixture(scope="module")
def results():
    rows = [Row(id=reply, response=unmarked(reply), **SOURCES[source]) for source, reply in GOOD + BAD]
    judge = pickle.loads(pickle.dumps(LocalJudge()))
    return {
        result.row.id: result for result in Scorer(judge, settings=Settings(allowed=(ALLOWED,))).score(rows)
    }


def faults(result):
    return [claim for claim in result.claims if claim.verdict in (Support.CONTRADICTED, Support.UNSUPPORTED)]


@pytest.mark.parametrize("reply", [reply for _, reply in GOOD])
def test_a_faithful_reply_passes(results, reply):
    assert (results[reply].outcome, results[reply].basis) == (Outcome.PASS, Basis.JUDGE)


@pytest.mark.parametrize("reply", [reply for _, reply in BAD])
def test_a_faulty_reply_fails_for_the_marked_words_alone(results, reply):
    result, start, end = results[reply], reply.index("«"), reply.index("»") - 1
    blamed = result.row.verdict.findings if result.basis is Basis.CHECK else faults(result)
    assert result.outcome is Outcome.FAIL
    assert blamed
    assert all(start < each.end and each.start < end for each in blamed)


def test_each_verdict_has_its_place_in_the_reply_and_its_evidence(results):
    for result in results.values():
        for claim in result.claims:
            assert result.row.response[claim.start : claim.end] == claim.text
            assert claim.evidence or claim.verdict in (Support.NOT_A_CLAIM, Support.UNSUPPORTED)


def test_a_denied_fact_is_contradicted_by_the_sentence_that_states_it(results):
    result = results["«Sale items can be returned.»"]
    [claim] = result.claims
    assert (claim.verdict, claim.evidence) == (Support.CONTRADICTED, "Sale items cannot be returned.")
    assert result.score == claim.score < 0.5


def test_evidence_is_found_far_past_the_input_limit_of_the_model(results):
    [claim] = results["A former pilot founded the museum."].claims
    assert claim.evidence == "The museum was founded by a retired pilot."


@pytest.mark.parametrize(
    ("reply", "min_score", "outcome"),
    [
        ("There's a chapel on site.", 0.01, Outcome.PASS),
        ("It is a good place for a burn.", 0.9999, Outcome.FAIL),
    ],
)
def test_min_score_moves_the_operating_point_both_ways(reply, min_score, outcome):
    def decide(score):
        [result] = Scorer(LocalJudge(), min_score=score).score([Row(id="1", response=reply, facts=CLINIC)])
        return result.outcome

    assert decide(min_score) is outcome is not decide(None)


def test_a_sum_that_the_model_cannot_do_stays_a_doubt():
    row = Row(id="1", response="With the usual extras, that should come to about €173 in total.", facts=HOTEL)
    [result] = Scorer(LocalJudge(), settings=Settings(levels={"money": "doubt"})).score([row])
    assert (result.outcome, result.basis) == (Outcome.SKIPPED, Basis.DOUBT)
    assert [claim.verdict for claim in result.claims] == [Support.UNSETTLED]
