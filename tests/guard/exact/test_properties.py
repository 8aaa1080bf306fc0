"""Seeded, so that a failure repeats."""

from datetime import date, time

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from factbound.guard.exact import check
from tests.support.domains import DOMAINS

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)

PIECES = sorted(
    {piece for domain in DOMAINS.values() for reply in domain.faithful for piece in str(reply).split(" ")}
    | {
        "\n",
        "|",
        "\n|---|\n",
        "**",
        "İ",
        "½",
        "\u0301",
        "\ud800",
        "9" * 30,
        "25:99",
        "31 February",
        "0",
        "-",
        "_",
    }
)
KEYS = (
    "name address hours price total date time phone id status url rating qty currency unit has_pool day Mon"
)

texts = st.one_of(
    st.text(),
    st.builds(str.join, st.sampled_from([" ", " ", ""]), st.lists(st.sampled_from(PIECES), max_size=25)),
)
values = st.recursive(
    st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), texts),
    lambda inner: st.one_of(
        st.lists(inner, max_size=4),
        st.dictionaries(st.sampled_from(KEYS.split()) | st.text(max_size=5), inner, max_size=5),
    ),
    max_leaves=12,
)
records = st.one_of(values, st.sampled_from([domain.facts for domain in DOMAINS.values()]))


@seeded
@given(texts, records, values, st.none() | texts, texts, st.lists(st.sampled_from(KEYS.split()), max_size=2))
def test_any_input_gives_a_verdict_whose_offsets_slice_to_its_text(
    response, facts, others, context, query, required
):
    verdict = check(response, facts, others, context, query, required)
    assert (verdict.grounded is False) == bool(verdict.findings)
    for finding in verdict.findings:
        assert 0 <= finding.start <= finding.end <= len(response)
        assert response[finding.start : finding.end] == finding.text
        assert finding.text or finding.kind == "omission"


invented_words = st.builds(
    lambda *syllables: "".join(syllables).title(),
    *[st.sampled_from(["kor", "val", "zen", "bri", "tam", "ush", "olv"])] * 3,
)
FIELDS = {
    "name": st.builds("{} {}".format, invented_words, st.sampled_from(["Clinic", "Hotel", "Garage"])),
    "address": st.builds(
        "{} {} {}".format, st.integers(1, 9999), invented_words, st.sampled_from(["Street", "Road"])
    ),
    "phone": st.integers(2_000_000_000, 9_999_999_999).map(str),
    "booking_code": st.integers(10_000, 99_999).map("BK-{}".format),
    "distance_km": st.integers(1, 999).map(lambda tenths: tenths / 10),
    "price": st.integers(100, 999_999).map(lambda cents: cents / 100),
    "rating": st.integers(10, 50).map(lambda tenths: tenths / 10),
    "date": st.dates(date(2020, 1, 1), date(2035, 1, 1)).map(date.isoformat),
    "time": st.builds(time, st.integers(0, 23), st.integers(0, 59)).map(lambda t: f"{t:%H:%M}"),
    "has_pool": st.booleans(),
}


def wordings(record):
    """For each field, ways to state it."""
    phone, day, clock = (
        record["phone"],
        date.fromisoformat(record["date"]),
        time.fromisoformat(record["time"]),
    )
    return [
        [f"I recommend {record['name']}.", f"Go to **{record['name']}**."],
        [
            f"It's at {record['address']}.",
            f"Address: {record['address'].replace('Street', 'St').replace('Road', 'Rd')}",
        ],
        [f"Call ({phone[:3]}) {phone[3:6]}-{phone[6:]}.", f"Phone: +1 {phone[:3]}.{phone[3:6]}.{phone[6:]}"],
        [f"Your code is {record['booking_code']}.", f"Quote `{record['booking_code'].lower()}`."],
        [
            f"It's {record['distance_km']} km away.",
            f"That is {record['distance_km'] / 1.609344:.2f} miles from you.",
        ],
        [f"It costs ${record['price']:,.2f}.", f"The price is {record['price']:.2f} dollars."],
        [f"It's rated {record['rating']}.", f"Guests give it {record['rating']}/5."],
        [f"It's on {day:%A, %B} {day.day}, {day.year}.", f"The date is {day.day} {day:%b %Y}."],
        [f"It starts at {clock.hour % 12 or 12}:{clock:%M %p}.", f"Time: {clock:%H:%M}"],
        ["It has a pool.", "A pool is available."]
        if record["has_pool"]
        else ["It has no pool.", "A pool isn't available."],
    ]


@seeded
@given(st.fixed_dictionaries(FIELDS), st.data())
def test_a_restatement_passes_and_any_one_changed_value_fails(record, data):
    style = data.draw(st.lists(st.integers(0, 1), min_size=len(FIELDS), max_size=len(FIELDS)))
    order = data.draw(st.permutations(range(len(FIELDS))))

    def restated(values):
        return "\n".join(wordings(values)[index][style[index]] for index in order)

    assert check(restated(record), record, must_mention=["name"]).findings == ()
    for key, strategy in FIELDS.items():
        changed = data.draw(strategy.filter(lambda value, key=key: not is_same(key, value, record[key])))
        assert check(restated(record | {key: changed}), record).grounded is False, key


def is_same(key, value, original):
    """A reply may write 22:30 as 10:30."""
    if key == "time":
        return (int(value[:2]) % 12, value[2:]) == (int(original[:2]) % 12, original[2:])
    return value == original
