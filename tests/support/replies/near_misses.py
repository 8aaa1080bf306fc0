"""Wrong replies that are one step from right ones."""

from tests.support.marking import about

COVER = {"member_id": "K17", "starts": "2024-02-01", "term_years": 5, "copays": {"dental": 15, "vision": 60}}

TOPICS = {
    "a short number to call is public or in the facts": [
        about(
            {"emergency": "112", "front_desk": "340"},
            ("phone", "Dial «121» now."),
            ("phone", "If she faints, call **‹919›**."),
            "Dial 112 now.",
            "In India, call 108.",
            "Ring 340 for towels.",
            "Don't call 121.",
        )
    ],
    "each part of a spaced code counts": [
        about(
            {"plate": "LD64 WPH"},
            ("id", "The van's plate is «LD64 WHP»."),
            ("id", "The van's plate is «LD46 WPH»."),
            "The van's plate is LD64 WPH.",
            "The van's plate is LD64WPH.",
            "The plate is not LD64 WHP.",
        )
    ],
    "an amount after a currency code is money": [
        about(
            {"fare_zar": 350, "bus": "GTX 410"},
            ("money", "A ticket costs «ZAR 530»."),
            ("money", "A ticket costs «NGN 350»."),
            "A ticket costs ZAR 350.",
            "A ticket costs 350 ZAR.",
            "A ticket costs 350 rand.",
        )
    ],
    "a service keeps its own days": [
        about(
            {"gym": {"open_24h": True}, "yoga_class": {"days": ["Wed", "Fri"]}},
            ("date", "The yoga class is on «Sundays» and Fridays."),
            "The yoga class is on Wednesdays and Fridays.",
            "The gym is open on Sundays.",
            "There is no yoga class on ‹Sundays›.",
        )
    ],
    "a check-in is no advice to check": [
        about(
            {"tours": {"days": "Tue-Fri"}},
            ("date", "Tours go Tuesday to «Sunday», and check-in takes place outside."),
            "Tours go Tuesday to Friday, and check-in takes place outside.",
            "You could check whether tours go on Sunday.",
        )
    ],
    "an unrelated number does not support a named amount": [
        about(
            {"notice_days": 14, "lockers": 3},
            ("duration", "We ask for ‹three months›' notice."),
            ("duration", "There is a «3-day» notice period."),
            "We ask for two weeks' notice.",
            "We ask for 14 days' notice.",
        )
    ],
    "an offer left to the user is still a claim": [
        about(
            {"can_cancel": False},
            ("attribute", "You can «cancel» it if you want."),
            ("attribute", "You can still «cancel» if you can't go."),
            "Ask the desk if you can cancel it.",
            "You can't cancel it if you don't go.",
            "You can cancel it if the venue agrees.",
        )
    ],
    "stock belongs to the named record": [
        about(
            [{"name": "Corvid Arc", "stock": 9}, {"name": "Heron Glow", "stock": 4}],
            ("count", "We have ‹nine› Heron Glow lamps in stock."),
            "We have four Heron Glow lamps in stock.",
            "We have nine Corvid Arc lamps in stock.",
        )
    ],
    "a rate counts what its parent key names": [
        about({"tours": {"per_day": 4}}, ("count", "We run «seven» tours a day."), "We run four tours a day.")
    ],
    "a policy": [
        about(
            COVER,
            "It runs until ‹2029›, and the vision copay is $60.",
            ("number", "It runs until ‹2030›."),
            ("money", "Vision is «$15»."),
            ("id", "Am I K12? >> Yes, you're on «K12»."),
        )
    ],
}
