"""Seeded, so that a failure repeats. Failures are not shrunk, since that takes minutes."""

import json
from contextlib import suppress
from datetime import date, time
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from factbound.guard.exact import Settings, check
from factbound.guard.exact.facts.stored import readings
from tests.benchmarks.check_accuracy import CORPUS, check_row, labelled_rows
from tests.support.domains import DOMAINS

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=80,
    suppress_health_check=list(HealthCheck),
    phases=[Phase.generate],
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
    assert_well_formed(check(response, facts, others, context, query, required), response)


def assert_well_formed(verdict, response):
    assert verdict.cause != "fault"
    assert (verdict.grounded is False) == bool(verdict.findings)
    assert not (verdict.grounded and verdict.doubts)
    for finding in verdict.findings + verdict.doubts:
        assert 0 <= finding.start <= finding.end <= len(response)
        assert response[finding.start : finding.end] == finding.text
        assert finding.text or finding.kind == "omission"
        assert finding.rule


ROWS = [row for file in sorted(CORPUS.glob("*.jsonl")) for row in labelled_rows(file)]
CONVERSATIONS = [row for row in ROWS if row.get("messages")]
LAYOUTS = [
    "{} {} {}",
    "## {}\n\n{}\n\n### {}",
    "{}\n====\n{}\n\n---\n{}",
    "**{}:**\n- {}\n- {}",
    "1. **{}**\n   * {}\n   * _{}_",
    "- [x] {}\r\n- [ ] {}\r\n\t+ {}",
    "> {}\n>\n> > {}\n\n{}",
    "It is called '{}', or \"{}\" (“{}”).",
    "| Name | Price |\n|---|--:|\n| {} | {} {} |",
    "| {} | {} |\n|:-|:-|\n| {} |\n| | | |",
    "{} | Total\n--- | ---\n{} | {}",
    "<table><tr><th>{}</th></tr><tr><td>{}<br>{}</td></tr></table>",
    "[{}](https://example.com/a_b) `{}`\n```\n{}\n```",
    "<think>{}</think>\n✅ {}… ﬁne — {}",
    "Yes, {}. No, not {}? If {}, I can't confirm it.",
]


def laid_out(random, text):
    """Stretches of a text, set in the layouts that models write."""
    words = text.split() or [""]

    def stretch():
        start = random.randrange(len(words))
        taken = words[start : start + random.choice([0, 1, 2, 3, 6, 12, 30])]
        if random.random() < 0.2:
            taken.insert(random.randint(0, len(taken)), random.choice(PIECES))
        return " ".join(taken)

    layouts = random.choices(LAYOUTS, k=random.randint(1, 3))
    return "\n".join(layout.format(stretch(), stretch(), stretch()) for layout in layouts)


ODD_VALUES = [
    None,
    True,
    "",
    0,
    -1,
    1e300,
    2**70,
    [],
    {},
    [[]],
    "null",
    "{",
    "0000-00-00",
    "9999-12-31T23:59:59Z",
]


def damaged(random, value):
    """The same record, with a few values lost or replaced by those that broken backends send."""
    if random.random() < 0.06:
        return random.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: damaged(random, inner) for key, inner in value.items() if random.random() > 0.04}
    if isinstance(value, list):
        return [damaged(random, inner) for inner in value]
    return value


def damaged_message(random, message):
    if message["role"] == "tool" and str(message["content"]).startswith(("{", "[")):
        with suppress(ValueError):
            return message | {"content": json.dumps(damaged(random, json.loads(message["content"])))}
    return damaged(random, message) if random.random() < 0.1 else message


@pytest.mark.parametrize("seed", range(10))
def test_a_real_reply_in_any_layout_gives_a_well_formed_verdict(seed):
    random = Random(seed)
    for row in random.choices(ROWS, k=100):
        response = laid_out(random, row["response"])
        changes = random.choice(
            [{}, {"facts": damaged(random, row.get("facts"))}, {"context": laid_out(random, row["response"])}]
        )
        assert_well_formed(check_row(row | changes | {"response": response}), response)


@pytest.mark.parametrize("seed", range(10))
def test_a_cut_shuffled_or_damaged_conversation_gives_a_well_formed_verdict(seed):
    random = Random(seed)
    for row in random.choices(CONVERSATIONS, k=40):
        messages = [damaged_message(random, message) for message in row["messages"] if random.random() > 0.1]
        if random.random() < 0.3:
            random.shuffle(messages)
        response = random.choice([row["response"], laid_out(random, row["response"])])
        assert_well_formed(check(response, messages=messages), response)


def test_a_verdict_does_not_depend_on_the_checks_before_it():
    rows = Random(0).sample(ROWS, 80)
    readings.cache_clear()
    forwards = [check_row(row) for row in rows]
    readings.cache_clear()
    assert [check_row(row) for row in reversed(rows)] == forwards[::-1]


def test_strict_reports_the_same_words_and_leaves_no_doubt():
    for row in Random(1).sample(ROWS, 80):
        usual, strict = check_row(row), check_row(row, settings=Settings(strict=True))
        assert strict.doubts == ()
        assert {found.text for found in strict.findings} == {
            found.text for found in usual.findings + usual.doubts
        }


RESTYLINGS = {
    "reasoning first": lambda reply: f"<think>Is it $12,345 at 9 Oak Street?</think>\n{reply}",
    "a heading first": lambda reply: f"## Your Answer\n\n{reply}",
    "a question last": lambda reply: f"{reply}\nIs there anything else that I can help with?",
    "Windows line ends": lambda reply: reply.replace("\n", "\r\n"),
    "curly apostrophes": lambda reply: reply.replace("'", "’"),
}


@pytest.mark.parametrize("restyle", RESTYLINGS.values(), ids=RESTYLINGS)
def test_a_change_of_style_changes_no_verdict(restyle):
    for row in Random(3).sample(ROWS, 50):
        restyled = restyle(row["response"])
        assert check_row(row | {"response": restyled}).label == check_row(row).label, restyled


def test_an_earlier_reply_never_lends_support():
    for row in Random(2).sample([row for row in CONVERSATIONS if not row["grounded"]], 60):
        repeated = [{"role": "assistant", "content": row["response"]}, *row["messages"]]
        assert check_row(row | {"messages": repeated}) == check_row(row), row["response"]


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


ALWAYS_FINDINGS = {"name", "address", "phone", "date", "has_pool"}


@seeded
@given(st.fixed_dictionaries(FIELDS), st.sampled_from(["", "- ", "> ", "1. "]), st.data())
def test_a_restatement_has_no_finding_and_a_changed_value_is_pointed_out(record, bullet, data):
    style = data.draw(st.lists(st.integers(0, 1), min_size=len(FIELDS), max_size=len(FIELDS)))
    order = data.draw(st.permutations(range(len(FIELDS))))

    def restated(values):
        return "\n".join(bullet + wordings(values)[index][style[index]] for index in order)

    assert check(restated(record), record, must_mention=["name"]).findings == ()
    for key, strategy in FIELDS.items():
        changed = data.draw(strategy.filter(lambda value, key=key: not is_same(key, value, record[key])))
        label = check(restated(record | {key: changed}), record).label
        assert label in (("fail",) if key in ALWAYS_FINDINGS else ("fail", "doubt")), key


def is_same(key, value, original):
    """A reply may write 22:30 as 10:30."""
    if key == "time":
        return (int(value[:2]) % 12, value[2:]) == (int(original[:2]) % 12, original[2:])
    return value == original
