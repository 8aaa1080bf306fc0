"""What a negation reaches, and what it leaves standing."""

from tests.support.marking import about
from tests.support.replies.records import CLINIC, HOSPITAL

TOPICS = {
    "the reach of a negation": [
        about(
            HOSPITAL,
            "No referral is needed for the emergency department at St. Aldric's.",
            "There's no need to call first, as they have an ER.",
            ("attribute", "St. Aldric's has no «emergency department»."),
        )
    ],
    "a thing named again after it was denied": [
        about(
            CLINIC,
            "Fernhill has no ER. Only the emergency room treats this.",
            ("attribute", "Fernhill has no ER. Its «emergency room» treats this."),
        )
    ],
    "a negation of something else": [
        about(
            CLINIC,
            "No booking is needed, just walk in.",
            "You don't have to book as they take walk-ins.",
            "You'll have no trouble with walk-ins.",
            "You can't book and walk-ins are usual.",
            ("attribute", "They don't take bookings and «walk-ins» are not allowed."),
            ("attribute", "You have to book as they don't take «walk-ins»."),
        )
    ],
}
