"""Advice and general knowledge say nothing of the record, however like its values they look."""

from tests.support.marking import about
from tests.support.replies.records import CLINIC, ELM, HOME

TOPICS = {
    "general advice is no fault": [
        about(
            ELM | {"has_emergency_room": False, "wait_minutes": 25},
            "It has neither an ER nor a pharmacy. You don't need the emergency room for this.",
            "Rest, ‹Ice›, ‹Compression› and Elevation (RICE) helps. Most sprains heal in ‹2 weeks›.",
            "A fever above ‹39°C› for more than ‹48 hours› needs a doctor.",
            "On a scale of 1 to 10, how bad is the pain?",
            "**Red Flags:**\n- **‹Severe Bleeding›**\n- **Chest Pain**\n\n⚠️ **When to Seek Emergency Care**",
            "Use SPF 30 and an N95 mask. It could be COVID-19 or Type 2 diabetes.",
        )
    ],
    "general knowledge": [
        about(
            CLINIC,
            "A ‹20-minute› soak eases it.",
            "Antihistamines take 30 minutes to work.",
            "An oxygen level below ‹92%› is dangerous, and a pulse of ‹130› is too.",
            "Here are 2 questions for you.",
            "An emergency room is better for this, since that's an ER matter.",
            "Your best bet is a ‹pharmacy›.",
            "After hours, a ‹24-hour› pharmacy can help. 811 is open ‹24/7›.",
            "It's open until 5 pm on Monday, and stitches work best within ‹24 hours›.",
            ("duration", "A wait of «20 minutes» lies ahead."),
            ("percentage", "A ‹15%› discount applies."),
            ("percentage", "Fernhill satisfies ‹92%› of patients."),
            ("hours", "Fernhill is open «24/7»."),
        )
    ],
    "public names and parts of names": [
        about(
            CLINIC,
            "Call the Regional Poison Centre, or try ‹Telehealth Manitoba›.",
            "Tell the Triage Nurse at once.",
            "Give ‹Children's Motrin›, and read more at cdc.gov.",
            "Fernhill UC is open today.",
            "I don't know whether they take Green Shield.",
            "Unlike Fernhill, a hospital keeps you overnight.",
            "It's at 27 Quay Avenue, Barrie, Ontario, ‹Canada›.",
            ("name", "It's at 27 Quay Avenue, Barrie, «BC»."),
            ("name", "‹Fernwood› is just 2.3 km away."),
            ("name", "Try the «Fernhill Crisis Hospital»."),
            ("number", "Call 705-555-0142, extension «4»."),
        )
    ],
    "a thing in general, not the record's": [
        about(
            CLINIC,
            "Emergency rooms are for graver cases.",
            "Fernhill spares you a long ER queue.",
            "If it bleeds again, the ER is the place.",
            "Meanwhile, ‹20 minutes› of rest does good.",
            ("attribute", "If it bleeds again, the «ER» at Fernhill is the place."),
            ("duration", "There's «20 minutes» of waiting."),
        )
    ],
    "public help lines": [
        about(
            HOME,
            "Ring Carer Gateway on 1800 422 737.",
            "The poisons line is 13 11 26.",
            ("phone", "The carers' line is «1800 422 773»."),
            ("name", "Ring «Birch Hospital» on 000."),
        )
    ],
    "advice that runs on": [
        about(
            HOME,
            "Give 2 sprays, with 5 breaths between them.",
            "This might be ‹Acute Bronchitis›.",
            ("number", "Try Two Oaks Nursing Lodge, with «9» gardens."),
        )
    ],
}
