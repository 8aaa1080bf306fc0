"""Backends store a value in many forms, and a reply is checked against each alike."""

from tests.support.marking import about
from tests.support.replies.records import HOME, HOSPITAL

TERSE = {
    "hours": [{"days": "M-F", "open": "0815", "close": "1600"}],
    "after_hours": "613-555-0177",
    "languages": ["en", "pt"],
    "insurers": ["GWL"],
    "wait": "2h15m",
    "rating": "4.2/5 (96)",
}
SPA = {
    "restaurant": {"name": "Salt Loft", "days": "Wed-Sun", "hours": "18:00-22:00"},
    "gym_hours": "06:00-21:00",
}
SITES = [{"site": "Alder Depot", "distance_km": 2}, {"site": "Rowan Yard", "distance_km": 7}]
FLATS = {"flats": [{"unit": 101, "rent": 900}, {"unit": 205, "rent": 1100}]}

TOPICS = {
    "tonnes": [about({"crane_capacity_kg": 12000}, "The crane lifts 12 tonnes.")],
    "what a key says": [
        about(
            HOSPITAL,
            "It's about half an hour away, and open 24 hours.",
            "St. Aldric's Emergency Department is between 25 and 30 minutes away.",
            ("duration", "Is it 10 minutes? >> Yes, it's about ‹10 minutes› by car."),
        )
    ],
    "other ways to write a value": [
        about(
            HOME,
            "It's at 8 Kestrel Terrace, Hobart, Tasmania.",
            "Two Oaks NL is two thirds of a mile away.",
            "It gives ‹Level II› care, with a 24-hour nurse.",
            "Have your hairdresser visit.",
            "Two of its 52 rooms are free.",
            ("address", "It's at «8 Kestrel Parade»."),
            ("distance", "It's a «third of a mile» away."),
            ("name", "It gives ‹Level III› care."),
            ("duration", "About «six days»."),
            ("count", "There are «three» diets."),
        )
    ],
    "values stored in short": [
        about(
            TERSE,
            "It's open Monday to Friday, 8:15 am to 4 pm. Later, call (613) 555-0177.",
            "You can be seen in Portuguese, and they take Garnet Wells Life.",
            "The wait is two hours and a quarter.",
            "It's rated 4.2 from 96 reviews.",
            ("hours", "It's open «Monday to Friday, 8 am to 4 pm»."),
            ("name", "You can be seen in ‹Polish›."),
            ("name", "They take ‹Garnet Hills Life›."),
        )
    ],
    "an address may be put in its usual form": [
        about({"address": "One Dock Plaza"}, "It's at 1 Dock Plaza.", ("address", "It's at «2 Dock Plaza».")),
        about(
            {"address": "70 boul. Viau"},
            "It's at 70 Viau Boulevard.",
            ("address", "It's at «70 Viau Avenue»."),
        ),
    ],
    "the stored value passes and another fails": [
        about({"SAUNA": "N", "GYM": "Y"}, "It has a gym.", ("attribute", "It has a «sauna».")),
        about(
            {"hours": "WED-SAT 0830-1600"},
            "It is open Friday until 4 pm.",
            ("hours", "It is open «Friday until 5 pm»."),
        ),
        about(
            {"hours": "Mo-Fr 09:00-17:00; Sa off"},
            "It is closed on Saturday.",
            ("hours", "It is «closed on Friday»."),
        ),
        about(
            {"hours": "M-F 9:00-17:00"}, "It is closed on Sunday.", ("hours", "It is «closed on Tuesday».")
        ),
        about(
            SPA,
            "Salt Loft is closed on Monday.",
            ("hours", "Salt Loft is «closed on Friday»."),
            "The gym is open until 9 pm.",
            ("hours", "The gym is open «until 10 pm»."),
        ),
        about({"DUE": 20260309}, "It is due on March 9.", ("date", "It is due on «March 3».")),
        about({"amount_minor": 4250, "currency": "GBP"}, "You paid £42.50.", ("money", "You paid «£4,250».")),
        about({"fee_sek": 300}, "The fee is 300 kronor.", ("money", "The fee is «200 kronor».")),
        about({"area_sqft": 540}, "It is about 50 m².", ("measure", "It is about «70 m²».")),
        about(
            {"desk": {"number": "705-555-0142"}}, "Call (705) 555-0142.", ("phone", "Call «(705) 555-0143».")
        ),
        about(
            {"last4": "8812", "expectedBy": "2026-03-09"},
            "It goes to the card ending 8812 by Monday.",
            ("id", "It goes to the card ending «8821» by Monday."),
        ),
        about(
            {"hrs": "M-F 9a-6p"},
            "It is open weekdays until 6 pm.",
            ("hours", "It is open «weekdays until 7 pm»."),
        ),
        about(
            {"hours": "Mon-Sat 9:00-17:00"},
            "It opens 9-5 every day but Sunday.",
            ("hours", "It opens «9-5 every day but Monday»."),
        ),
        about(SITES, "Rowan Yard is 7 km away.", ("distance", "Rowan Yard is «2 km» away.")),
        about(FLATS, "Unit 205 costs $1,100.", ("money", "Unit 205 costs «$900».")),
    ],
    "sizes and weights of paper": [
        about(
            {"size": "3.5x2", "unit": "in"},
            "The cards are 3.5 by 2 inches.",
            ("distance", "The cards are ‹4.5› by 2 inches."),
        ),
        about(
            {"width": 24, "height": 36, "dimension_unit": "in"},
            "The width is 61 cm.",
            ("distance", "The width is «24 cm»."),
        ),
        about({"paper": {"gsm": 170}}, "It is on 170gsm paper.", ("id", "It is on «190gsm» paper.")),
    ],
    "a value beside its unit or its currency": [
        about({"dist": {"v": 0.8, "u": "mi"}}, "It is 0.8 mi away.", ("distance", "It is «0.9 mi» away.")),
        about(
            {"ratePerNight": {"value": 38, "currency": "EUR"}},
            "It is €38 a night.",
            ("money", "It is «€39» a night."),
        ),
        about({"parts": 32.0, "ccy": "GBP"}, "Parts are £32.", ("money", "Parts are «£34».")),
        about({"day": 55, "week": 180, "ccy": "USD"}, "A week is $180.", ("money", "A week is ‹$190›.")),
        about(
            {"tools": [{"rates": {"half": 2800}}], "priceUnit": "usd_cents"},
            "The rate is $28.",
            ("money", "The rate is ‹$29›."),
        ),
        about(
            {"clearance": {"ft": 8, "in": 2}},
            "The clearance is 8'2\".",
            ("distance", "The clearance is ‹8'6\"›."),
        ),
        about({"hrs": {"sat": "0900-1600"}}, "It shuts at 4pm.", ("time", "It shuts at ‹5pm›.")),
    ],
    "a suite may be a room": [
        about({"room": "G1"}, "You are in suite G1.", ("address", "You are in «suite G2».")),
        about({"capacity": 200}, ("address", "Go to «suite 200».")),
    ],
    "a Y says that a place never closes": [
        about({"OPEN_24H": "Y"}, "It is open 24/7."),
        about({"OPEN_24H": "N"}, ("hours", "It is open «24/7».")),
    ],
}
