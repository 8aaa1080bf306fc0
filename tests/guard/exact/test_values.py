"""The value readers alone: each line holds one value and its spellings, or values that must be told apart."""

import pytest

from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.words import words_of
from factbound.guard.exact.values.hours import stated_hours
from factbound.guard.exact.values.names import Name, capitalised_runs
from factbound.guard.exact.values.qualities import TERMS
from factbound.guard.exact.values.scanning import scan


def values_in(text):
    return [mention.value for mention in scan(Document(text))]


def read(text):
    [value] = values_in(text)
    return value


def corpus(spellings):
    cases = [(text, meaning) for meaning, texts in spellings.items() for text in texts.split(" | ")]
    return pytest.mark.parametrize(("text", "meaning"), cases, ids=[text for text, _ in cases])


@corpus(
    {
        ("money", 1250): "$1,250 | $1250.00 | USD 1,250 | 1250 dollars | $1.25k | US$1,250 | 1.250,00 €"
        " | one thousand two hundred and fifty dollars",
        ("money", 0.75): "$0.75 | $.75 | 75 cents | 75¢ | 75p",
        ("money", 3_400_000): "$3.4 million | $3.4M | £3.4m | 3.4 million euros",
        ("distance", 2500): "2.5 km | 2.5km | 2,5 km | 2,500 m | 2500 metres | two and a half kilometres",
        ("distance", 804.672): "0.5 mi | half a mile | a half-mile | 1/2 mile | ½ mile",
        ("duration", 5400): "90 minutes | 90 min | 90-minute | 1.5 hours | 1 hour 30 minutes | 1h 30m"
        " | an hour and a half | one hour and thirty minutes | 1½ hours",
        ("duration", 1_209_600): "14 days | two weeks | 2-week",
        ("number", 24): "24 | twenty-four | twenty four | two dozen | 24th",
        ("number", 1_200_000): "1,200,000 | 12,00,000 | 1.2 million",
    }
)
def test_amounts(text, meaning):
    amount = read(text)
    assert (amount.kind, amount.number * amount.size) == (meaning[0], pytest.approx(meaning[1]))


@corpus(
    {
        ("percentage", 12.5): "12.5% | 12.5 % | 12,5 % | 12.5 percent | 12.5 per cent",
        ("rating", 4.5): "4.5 stars | 4.5/5 | 4.5 out of 5 | 4.5-star | four and a half stars",
        ("measure", -4): "-4°C | −4 °C | minus 4 degrees | 4 degrees below",
    }
)
def test_shares_ratings_and_temperatures(text, meaning):
    amount = read(text)
    assert (amount.kind, amount.number) == meaning


@corpus(
    {
        (2027, 9, 23): "2027-09-23 | 2027/9/23 | 9/23/2027 | 23/09/27 | 23.09.2027 | September 23, 2027"
        " | Sept. 23rd, 2027 | 23 Sep 2027 | 23-Sep-2027 | Thursday, the 23rd of September 2027",
        (None, 9, 23): "September 23 | 23rd September | Thu, Sep 23 | on 9/23 | September the 23rd",
        (2027, 9, None): "September 2027 | Sep 2027 | 2027-09 | 09/2027 | 2027, September",
    }
)
def test_dates(text, meaning):
    date = read(text)
    assert (date.year, date.month, date.day) == meaning


@corpus(
    {
        ("16:30",): "16:30 | 16:30:00 | 16h30 | 4:30 pm | 4:30PM | 4.30 p.m. | 4:30 in the afternoon",
        ("07:00",): "07:00 | 7am | 7 A.M. | seven in the morning | 7 o'clock in the morning",
        ("04:30", "16:30"): "4:30 | half past four",
        ("08:45", "20:45"): "quarter to nine",
        ("12:00",): "noon | midday | 12 pm | 12 noon",
        ("00:00",): "midnight | 12 am | 00:00 | 24:00",
    }
)
def test_times(text, meaning):
    assert tuple(f"{minute // 60:02}:{minute % 60:02}" for minute in sorted(read(text).minutes)) == meaning


@corpus(
    {
        ("01234", 9, 17): "open Mon-Fri 9am-5pm | open weekdays from 9 to 5"
        " | Monday through Friday, 09:00–17:00 | open 9 a.m. to 5 p.m. on weekdays",
        ("56", 10, 14): "open weekends 10am to 2pm | Sat & Sun: 10:00-14:00 | "
        "Saturday and Sunday, 10 am until 2 pm",
        ("0123456", 0, 0): "open 24 hours every day | open daily, around the clock",
    }
)
def test_opening_hours(text, meaning):
    lower = Document(text).lower
    [hours] = stated_hours(lower, 0, len(lower))
    days, opens, closes = meaning
    assert hours.days == set(map(int, days))
    assert opens * 60 in hours.opens
    assert closes * 60 in hours.closes


@corpus(
    {
        "+1 303 555 0126": "303-555-0126 | (303) 555-0126 | 303.555.0126 | 1-303-555-0126 | +13035550126"
        " | call 3035550126 | call 555-0126",
        "+44 161 496 0754": "0161 496 0754 | (0161) 496 0754 | +44 (0)161 496 0754",
        "1-800-356-9377": "1-800-FLOWERS",
        "https://www.tarn.org/help/": "tarn.org/help | www.tarn.org/help. | HTTP://TARN.ORG/help | tarn.org",
        "desk@tarn.org": "Desk@Tarn.org | (desk@tarn.org) | mailto:desk@tarn.org",
        "48 North Maple Avenue": "48 N Maple Ave | 48 N. Maple Ave. | 48 Maple Avenue"
        " | 48 north maple avenue",
        "9 Fifth Street": "9 5th St",
        "Suite 210": "Ste. 210 | suite #210 | Unit 210",
        "K2P 1L4": "K2P1L4",
        "RMA-20931": "RMA20931 | RMA_20931 | #20931 | `RMA-20931` | ending in 0931",
        "3.218 km": "3.2 km | 3 km | about 3.5 km | 2 miles | just over 3 km | under 4 km",
        "$19.99": "$20 | about $20 | under $20",
        "100°F": "38°C | 37.8 °C",
        "2027-09-23": "September 23 | Sep 2027 | the 23rd",
        "2027-04-03": "3/4/2027 | 4/3/2027",
        "14:00 UTC": "9 am EST | 3 pm CET | about 2:10 pm",
    }
)
def test_spellings_that_agree_with_a_held_value(text, meaning):
    assert read(text).agrees(read(meaning))


@corpus(
    {
        "+1 303 555 0126": "303-555-0162 | 720-555-0126",
        "https://tarn.org/help": "tarn.org/helps | tarn.com/help | mytarn.org | tarn.org.example/help",
        "desk@tarn.org": "desks@tarn.org | desk@tarn.com",
        "48 North Maple Avenue": "84 N Maple Ave | 48 S Maple Ave | 48 Maple Street | 48 Marple Avenue",
        "Suite 210": "Suite 201 | Suite 21",
        "RMA-20931": "RMA-20913 | RMB-20931 | RMA-2093 | ending in 2093",
        "3.218 km": "3.3 km | 3.2 miles | 3.2 kg | about 5 km | over 4 km",
        "$19.99": "$19.95 | €19.99 | $199.90 | 19.99%",
        "90 minutes": "2 hours | 90 seconds",
        "4.5 stars": "4 stars | 5 stars",
        "100°F": "100°C",
        "2027-09-23": "September 24 | October 23 | September 23, 2026",
        "14:00 UTC": "2 am | 2 pm EST | 2:10 pm",
    }
)
def test_near_spellings_that_do_not(text, meaning):
    assert not read(text).agrees(read(meaning))


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("$40-$60", "money money"),
        ("between 3 and 5 days", "duration duration"),
        ("9 to 11 am", "time time"),
        ("June 4-9", "date date"),
        ("2027-09-23T16:30:00Z", "date time"),
        ("Unit 4 - 2.3 km", "address distance"),
        ("12 Elm St, 2 km away", "address distance"),
        ("https://tarn.org/2027-09-23/48", "link"),
        ("Hello {{first_name}}", "placeholder"),
        ("it is undefined km away", "placeholder"),
        ("You may march on, or take a sec.", ""),
    ],
)
def test_each_stretch_of_text_is_read_once(text, kinds):
    assert [value.kind for value in values_in(text)] == kinds.split()


@pytest.mark.parametrize(
    ("stated", "agrees"),
    [
        ("Saint Brigid's Medical Center", True),
        ("ST BRIGIDS MEDICAL CENTRE", True),
        ("St. Brigid’s", True),
        ("St. Brigid's MC", True),
        ("St. Bridget's Medical Centre", False),
        ("St. Brigid's Dental Centre", False),
    ],
)
def test_a_name_may_be_respelled_or_shortened_but_not_changed(stated, agrees):
    assert Name.of(words_of(stated)).agrees(Name.of(words_of("St. Brigid's Medical Centre"))) is agrees


@pytest.mark.parametrize(
    "name", ["Dr. Ada Voss", "Bank of the Weald", "Holt & Finch", "Anna-Lena van Dijk", "eBay"]
)
def test_a_run_of_capitals_is_one_name(name):
    text = f"ask for {name} today"
    assert [text[start:end] for start, end in capitalised_runs(text)] == [name]


@pytest.mark.parametrize(
    ("stated", "held", "agrees"),
    [("canceled", "cancelled", True), ("dispatched", "shipped", True), ("delivered", "shipped", False)],
)
def test_states(stated, held, agrees):
    own, others = TERMS.meanings[words_of(stated)], TERMS.meanings[words_of(held)]
    assert any(term.agrees(other) for term in own for other in others) is agrees
