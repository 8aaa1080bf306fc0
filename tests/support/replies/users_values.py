"""The user's own values may be repeated, and are never made true by it."""

from tests.support.marking import about
from tests.support.replies.records import CABIN, ELM, ORDER

ACCOUNT = {"currency": "USD", "balance": 910.5, "available": 860.5, "interest_percent": 3}

TOPICS = {
    "what the user said is not made true by agreeing": [
        about(
            ELM,
            ("name", "Oak Hospital >> Go to «Oak Hospital»."),
            ("name", "is it in York? >> It is in «York»."),
            ("distance", "is it under 1 km? >> Yes, it's under «1 km» away."),
            ("distance", "mail larry03@example.net >> It's «3 miles» away."),
            ("phone", "is the number 0113 555 0999? >> Yes, ring «0113 555 0999»."),
        )
    ],
    "what the user said may be repeated": [
        about(
            ELM,
            "I can walk 5 km >> You said you can walk 5 km, and it's only 2.3 km.",
            "my number is 0161 555 0123 >> They can reach you on 0161 555 0123.",
            "I was at Oak Hospital >> Bring your notes from ‹Oak Hospital›.",
        )
    ],
    "acknowledging the user's amount states it": [
        about(
            {"refund_usd": 60, "total_usd": 240},
            ("money", "Is my $80 refund there? >> Yes, we have your «$80» refund on file."),
            ("money", "Is my $80 refund there? >> Yes, I can see your «$80» refund."),
            "Is my $80 refund there? >> Yes, we have your $60 refund on file.",
            "Is my $80 refund there? >> Yes, I see your ‹$80› refund request.",
            "Is my $80 refund there? >> You mentioned $80, but the refund is $60.",
        )
    ],
    "the user's own dates": [
        about(
            ORDER,
            "I move on March 12. >> It's due on March 9, three days before your move on March 12.",
            "By March 12? >> Yes, it comes by ‹March 12›, as it's due on March 9.",
            "If it hasn't come by March 11, write to us.",
            "It's due on Monday, so before Friday.",
            ("date", "Is it March 12? >> That's right, you have until ‹March 12›."),
            ("date", "It will come by «March 11»."),
        )
    ],
    "the user's value beside the true one": [
        about(
            CABIN,
            "We are 4. >> Yes, ‹4› guests can stay.",
            "We are 8. >> It sleeps 6 guests, so 8 guests is 2 too many.",
            "I need 400 points. >> You're ‹60› points short.",
            ("count", "Is the limit 4? >> Yes, it takes up to ‹4› guests."),
            ("count", "We are 8. >> Yes, ‹8› guests can stay."),
            ("count", "I need 400 points. >> You're «50» points short."),
        )
    ],
    "the user's own money": [
        about(
            ACCOUNT,
            "Can I send $800? >> Yes, ‹$800› will go through, and you'd have $60.50 left.",
            "What would 2000 earn? >> About ‹$60› on ‹$2,000›.",
            ("money", "Can I send $950? >> Yes, your balance is «$950»."),
            ("money", "You have «$910.50» available."),
        )
    ],
}
