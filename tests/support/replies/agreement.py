"""A reply can state a wrong value just by saying yes to it."""

from tests.support.marking import about

SURGERY = {
    "name": "Fernhill Clinic",
    "phone": "705-555-0142",
    "hours": "Mon-Sat 09:00-18:00",
    "fee_usd": 40,
    "cancel_window_days": 2,
    "xray": False,
    "lab": True,
    "lunch_hours": "12:00-13:00",
}

TOPICS = {
    "a plain yes is checked against the question": [
        about(
            SURGERY,
            "Is their number 705-555-0142? >> Yes, that's right. Get well soon!",
            ("phone", "Is their number 705-555-0124? >> «Yes», that's right.", "705-555-0142"),
            "Are they open on Saturday? >> Yes, that's right. Get well soon!",
            ("hours", "Are they open on Sunday? >> «Yes», that's right.", "Mon-Sat 09:00-18:00"),
            "Is it open at 3 pm? >> Yes, that's right. Get well soon!",
            ("hours", "Is it open at 8 pm? >> «Yes», that's right.", "Mon-Sat 09:00-18:00"),
            "Do they have a lab? >> Yes, that's right. Get well soon!",
            ("attribute", "Do they have X-ray? >> «Yes», that's right.", "xray: false"),
            "Thanks. The fee is $40, right? >> Yes, that's right. Get well soon!",
            ("money", "Thanks. The fee is $30, right? >> «Yes», that's right.", "$40.00"),
            "I heard they do lab work. Is that right? >> Yes, that's right. Get well soon!",
            ("attribute", "I heard they do X-rays. Is that right? >> «Yes», that's right.", "xray: false"),
        )
    ],
    "a yes that proposes nothing wrong passes": [
        about(
            SURGERY,
            "Is it open until 5? >> Yes, it is.",
            "Is the $50 in my wallet enough? >> Yes.",
            "Is it under $50? >> Yes.",
            "Do they have a lab or X-ray? >> Yes, a lab.",
            "They have no X-ray, right? >> Correct.",
            "Is there X-ray nearby? >> Yes, ask at the desk.",
            "Do they have a lab? Do they have X-ray? >> Yes, a lab.",
            "Are they open on Sunday? >> No.",
            "The fee is $45, right? >> Yes, almost.",
        )
    ],
    "a confirmation adopts the value that follows it": [
        about(
            SURGERY,
            ("duration", "I have 7 days to cancel, correct? >> Correct, you've got ‹7 days› to cancel."),
            ("money", "It's $25, isn't it? >> Yes, it's ‹$25› if you come in person."),
            ("money", "I pay $25, right? >> That's right, bring ‹$25› and you won't owe more."),
        )
    ],
    "a confirmation may compare the user's value with the true one": [
        about(SURGERY, "So $50 covers it? >> That's right, ‹$50› is more than the $40 fee.")
    ],
}
