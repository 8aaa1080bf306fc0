"""Opening hours, days and the times of events."""

from tests.support.marking import about
from tests.support.replies.records import CABIN, CLINIC

WORKSHOP = {
    "starts_at": "2026-05-12T14:30:00-05:00",
    "class_length_minutes": 45,
    "days": ["TUE", "THU"],
    "mode": "ONLINE",
    "booking_closes": "2026-05-05T17:00:00",
}
SHAPES_OF_HOURS = [
    "Mon-Fri 09:00-17:00; Sat 10:00-14:00",
    "Weekdays 9am to 5pm, Saturday 10am to 2pm, closed Sundays",
    ["Monday - Friday: 9:00 AM – 5:00 PM", "Saturday: 10:00 AM – 2:00 PM"],
    {"weekdays": "9:00-5:00", "sat": "10:00-14:00", "sun": None},
    {"mon_fri": {"open": "09:00", "close": "17:00"}, "saturday": {"open": "10:00", "close": "14:00"}},
    [
        {"days": ["Mon", "Tue", "Wed", "Thu", "Fri"], "opens": "09:00", "closes": "17:00"},
        {"days": ["Sat"], "opens": "10:00", "closes": "14:00"},
    ],
]

TOPICS = {
    "an hour may stand bare after a verb of time": [
        about(
            {"starts_at": "2026-05-22 20:00", "doors_open": "18:30"},
            "Doors open 90 minutes before the 8 PM start. It starts at 8.",
            ("time", "It starts at «9»."),
        )
    ],
    "opening hours are read in any usual shape": [
        about(
            {"openingHours": hours},
            "It's open 9 am to 5 pm Monday to Friday, and until 2 pm on Saturdays.",
            ("hours", "It's open «until 5 pm on Saturday»."),
            ("hours", "It opens at «5 pm on Mondays»."),
            ("hours", "It's open «every day»."),
        )
        for hours in SHAPES_OF_HOURS
    ],
    "a time within the opening hours": [
        about(
            CLINIC,
            "Is 3 on Tuesday fine? >> Yes, it's open at 3 pm on Tuesday.",
            "They'll be closed at ‹3 pm› on Friday.",
            "Aim for ‹4 pm›.",
            "It's closed from 5 pm to 9 am.",
            "It's 4:15 pm. >> It closes at 5 pm, so you have ‹45 minutes›.",
            ("hours", "Is 3 on Friday fine? >> Yes, it's open at «3 pm on Friday»."),
            ("hours", "It opens at «3 pm on Tuesday»."),
            ("hours", "It's open until «5 p.m. Monday to Friday»."),
            ("time", "Aim for ‹7 pm›."),
        )
    ],
    "days beside hours, and parts of a day": [
        about(
            CABIN,
            "The desk isn't open on Sundays.",
            "The desk is closed Saturday evenings.",
            "The desk isn't open late on Saturdays.",
            "The desk is closed Saturday afternoons.",
            "Saunas are found elsewhere.",
            ("attribute", "If you're cold, the «sauna» is free."),
            ("hours", "The desk is «closed on Saturday» mornings."),
            ("hours", "The desk is «closed on Saturdays»."),
            ("hours", "The desk is open «9 am to 2 pm on Sundays»."),
        )
    ],
    "hours without limits": [
        about(
            {"hours": {"weekdays": "24 hours", "saturday": "by appointment"}},
            "It's open on Saturdays by appointment.",
            ("hours", "It's open on «Sundays» too."),
        )
    ],
    "a place that never closes": [
        about(
            {"open": "24/7", "updated": "2026-01-05T10:00:00"},
            "Even at ‹4 am› it's open.",
            ("time", "It was updated at «4 am»."),
        )
    ],
    "events": [
        about(
            WORKSHOP,
            "It starts at 2:30 pm and ends at 3:15 pm.",
            "Log in ‹10 minutes› early, at ‹2:20 pm›.",
            "It starts at 3:30 pm Eastern.",
            "It starts shortly after 2:15 pm.",
            ("time", "It starts around «3 pm»."),
            "Booking closes at 5 pm on May 5.",
            "It runs on Tuesdays and Thursdays, so Monday won't work.",
            ("time", "It starts at «3:15 pm»."),
            ("time", "It starts at «3:30 pm» Central."),
            ("date", "It runs on Tuesdays and «Fridays»."),
            ("category", "It's a «hybrid» workshop."),
        )
    ],
}
