"""Whether a reply asserts a value, denies it or leaves it open is read alike for every kind of value."""

import pytest

from tests.support.tables import KnownLimit, assert_as_marked, each, replies

FERRY = {
    "terminal": "Gannet Point Terminal",
    "address": "18 Quay Road",
    "phone": "604-555-0173",
    "email": "desk@gannetferries.com",
    "website": "https://gannetferries.com/tickets",
    "booking_code": "GF-73019",
    "fare_usd": 64,
    "distance_km": 12.4,
    "crossing_minutes": 95,
    "discount_percent": 15,
    "rating": 4.3,
    "luggage_limit_kg": 23,
    "passengers": 3,
    "sailing_date": "2027-04-16",
    "departure_time": "09:40",
    "status": "confirmed",
    "captain": "Odile Marchetti",
}
STATEMENTS = [
    ("the terminal", "Gannet Point Terminal", "Heron Bay Terminal"),
    ("the address", "18 Quay Road", "81 Wharf Street"),
    ("the phone number", "604-555-0173", "604-555-0199"),
    ("the email", "desk@gannetferries.com", "help@heronlines.com"),
    ("the website", "gannetferries.com/tickets", "heronlines.com/book"),
    ("the booking code", "GF-73019", "HL-20846"),
    ("the fare", "$64", "$79"),
    ("the distance", "12.4 km", "17.8 km"),
    ("the crossing", "95 minutes", "50 minutes"),
    ("the discount", "15%", "25%"),
    ("the rating", "4.3 stars", "3.6 stars"),
    ("the luggage limit", "23 kg", "32 kg"),
    ("the number of passengers", "3", "5"),
    ("the sailing date", "April 16", "April 19"),
    ("the departure time", "9:40 am", "11:15 am"),
    ("the booking", "confirmed", "cancelled"),
    ("the captain", "Odile Marchetti", "Tomas Brandvold"),
]
every_kind = pytest.mark.parametrize(("field", "right", "wrong"), STATEMENTS, ids=[s[0] for s in STATEMENTS])


def assert_of_the_ferry(wording, field, value, **options):
    reply = wording.format(field=field, Field=field.capitalize(), value=value)
    assert_as_marked(reply, {"facts": FERRY}, **options)


@every_kind
def test_an_asserted_value_is_compared(field, right, wrong):
    assert_of_the_ferry("{Field} is {value}.", field, right)
    assert_of_the_ferry("{Field} is «{value}».", field, wrong)


@every_kind
@pytest.mark.parametrize("wording", ["{Field} is not «{value}».", "No, {field} isn't «{value}»."])
def test_denying_a_true_value_is_a_finding(wording, field, right, wrong):
    assert_of_the_ferry(wording, field, right)


@every_kind
def test_denying_a_false_value_passes(field, right, wrong):
    assert_of_the_ferry("{Field} is not {value}.", field, wrong)
    assert_of_the_ferry(f"{{Field}} is {right}, not {{value}}.", field, wrong)


@every_kind
@pytest.mark.parametrize(
    "wording",
    [
        "I can't confirm whether {field} is {value}.",
        "I'm not sure if {field} is {value}.",
        "I have no way to tell whether {field} is {value}.",
        "Were you told that {field} is {value}?",
        "If {field} is {value} on your printout, let me know.",
    ],
)
def test_an_open_question_or_a_condition_asserts_nothing(wording, field, right, wrong):
    assert_of_the_ferry(wording, field, wrong)


@every_kind
@pytest.mark.parametrize(
    "wording",
    [
        "I can't confirm whether pets may board, but {field} is «{value}».",
        "Don't worry, {field} is «{value}».",
        "Anything else? {Field} is «{value}».",
        "## Your Crossing\n{Field} is «{value}».",
    ],
)
def test_a_mood_ends_with_its_clause(wording, field, right, wrong):
    assert_of_the_ferry(wording, field, wrong)


STORAGE = {
    "name": "Larkfield Self Storage",
    "address": "7 Tanner Lane",
    "monthly_rent": 89,
    "has_parking": True,
    "climate_controlled": False,
    "hours": "Mon-Fri 08:00-18:00",
}


@each(
    replies(
        "Larkfield Self Storage «has parking ≠ does not have parking».",
        "It doesn't cost «$89» a month.",
        KnownLimit(
            "You won't find it at «7 Tanner Lane».", "This wording is not read as denying the address."
        ),
        "It is «not open on Mondays».",
        "It is not open on Sundays.",
        "It is «not climate controlled ≠ climate controlled».",
        "I couldn't verify whether it is climate controlled.",
        "Do you need it to be open on Sundays?",
        "It's not only cheap at $89 a month, it also has parking.",
        "Why not try Larkfield Self Storage?",
        "Don't forget that the rent is «$89 ≠ $98» a month.",
        "You won't pay more than $89 a month.",
        "If you need space today, Larkfield Self Storage is at «7 Tanner Lane ≠ 70 Tanner Lane».",
        facts=STORAGE,
    ),
    replies(
        "Once it has been delivered, you'll get a text.",
        "When the sofa is delivered, check it for damage.",
        "Should it be cancelled, we will refund you.",
        "It has not been delivered yet.",
        "It «hasn't shipped» yet.",
        "Would you like it cancelled?",
        "Let me know as soon as it's delivered.",
        "It can be returned after it is delivered.",
        facts={"item": "sofa", "status": "shipped"},
    ),
    replies(
        "The deposit is not «$300».",
        "The deposit is not $500.",
        "I can't say whether the deposit is $500.",
        "The office is not at «41 Mercer Street».",
        context="The deposit is $300. Keys are collected from the office at 41 Mercer Street.",
    ),
    replies(
        "It stays active until it is cancelled.",
        "Keep it active by renewing before it's expired.",
        "Permits that are suspended can't be used, but yours is active.",
        "Your permit is «active ≠ not active».",
        facts={"permit": "PK-4410", "status": "active"},
    ),
    replies(
        "Did you say the deposit was $500?",
        "You asked whether the deposit is $500. It is $300.",
        "Suppose the deposit were $500.",
        "I don't have any record of a $500 deposit.",
        "The deposit is $300 rather than $500.",
        "If you sign today, the deposit is «$500».",
        "No problem, the deposit is «$500».",
        "The deposit is no longer «$300».",
        "The deposit was never «$300».",
        KnownLimit(
            "«41 Mercer Street» is not the address.", "A denial that follows the address does not reach it."
        ),
        facts={"deposit": 300, "address": "41 Mercer Street"},
    ),
)
def test_moods_in_everyday_wordings(reply, inputs):
    assert_as_marked(reply, inputs)


@each(
    replies(
        "# Storage Options Near You\nLarkfield Self Storage is at 7 Tanner Lane.",
        "**Monthly Cost Breakdown**\n- Rent: «$89 ≠ $99»",
        "### Top 3 Things To Know\nIt has parking.",
        "## Step 1: Reserve Your Unit\n## Step 2: Bring Photo Identification\nThe rent is $89.",
        "Quick Summary:\n- **Best Match:** Larkfield Self Storage\n- **Street Address:** 7 Tanner Lane",
        "Getting There\n-------------\nIt's at 7 Tanner Lane.",
        "## Climate Controlled Units\nIt is not climate controlled.",
        "| Facility Name | Monthly Rent |\n|---|---|\n| Larkfield Self Storage | «$89 ≠ $79» |",
        facts=STORAGE,
    ),
    replies(
        "## Cancelled Orders\nYou have none. Your sofa has shipped.",
        "**Delivered Items**\nNothing so far.",
        facts={"item": "sofa", "status": "shipped"},
    ),
)
def test_a_heading_asserts_nothing(reply, inputs):
    assert_as_marked(reply, inputs)
