"""What a record is, what state it is in and what it has, in other words than the record's own."""

from tests.support.marking import about
from tests.support.replies.records import HOME, HOUSES

TRIP = {"status": "canceled", "refund": {"status": "processing"}}

TOPICS = {
    "a quality may be named as a station": [
        about({"has_ev_charging": False}, ("attribute", "It has an «EV charging» station.")),
    ],
    "a category or state": [
        about(
            {"status": "PENDING_APPROVAL"},
            "It has not been approved yet.",
            ("category", "It has been «approved»."),
        ),
        about(
            {"status": "REFUND_PENDING"},
            "Your parcel was ‹delivered›.",
            ("category", "Your refund is «completed»."),
        ),
        about(
            {"card_state": "temporarily_locked"},
            "It will be active once unlocked.",
            ("category", "The card is «active»."),
        ),
        about(TRIP, "The trip was canceled.", ("category", "Your refund has been «completed».")),
        about({"open_now": True}, "It is open right now.", ("attribute", "It is currently «closed».")),
        about({"open_now": False}, "It is closed at the moment.", ("attribute", "It is «open» right now.")),
        about(
            {"status": "CLOSED_TEMPORARILY"},
            "It is closed for now.",
            ("category", "It has «closed permanently»."),
        ),
        about(
            {"rate": "FIXED"}, "It isn't a variable-rate loan.", ("category", "It is a «variable-rate» loan.")
        ),
        about(
            {"condition": "refurbished"},
            "It's refurbished. Any new questions?",
            ("category", "It is «brand new»."),
        ),
        about({"type": "MIU"}, "Go to A&E if it gets worse.", ("category", "It is a full ‹A&E department›.")),
        about(
            {"reading": "ESTIMATED"},
            "The actual cost may differ.",
            ("category", "It uses an «actual» reading."),
        ),
        about(
            {"status": "CONDITIONAL_OFFER"},
            "It is conditional.",
            ("category", "You hold an «unconditional» offer."),
        ),
        about(
            {"status": "AWAITING_PARTS"},
            "It is resolved once they come.",
            ("category", "It is marked as ‹resolved›."),
        ),
        about(
            HOUSES,
            "Rowan Barn has no wood stove.",
            ("category", "Rowan Barn has a «wood stove»."),
            "Alder Lodge has a wood stove.",
            ("category", "Alder Lodge has a «gas boiler»."),
        ),
    ],
    "everyday uses of the words for states pass": [
        about({"status": "partially_shipped"}, "The rest is still ‹processing›."),
        about({"status": "open", "hours": "Mon-Fri 9:00-17:00"}, "It is closed on Sundays."),
        about({"status": "scheduled"}, "We'll write when it is completed."),
        about({"condition": "refurbished"}, "It can be used outdoors, and it comes with a new battery."),
        about({"condition": "new"}, "It is widely used in schools."),
        about({"rate_type": "variable"}, "We fixed the error on your statement."),
        about({"type": "debit"}, "The refund will show as a credit."),
        about({"tier": "gold"}, "You can reach platinum next year."),
        about({"type": "ONE_WAY"}, "Would you like a round trip instead?"),
        about({"type": "round_trip"}, "One way to save is to travel midweek."),
        about({"format": "csv"}, "The file opens in ‹Excel›."),
        about({"error": None, "synced": True, "paused": False}, "It synced with no ‹errors›."),
    ],
    "a yes or no": [
        about({"free_parking": False}, "Parking is not free.", ("attribute", "«Parking is free».")),
        about({"freeParking": False}, "You can't park for free.", ("attribute", "You can «park for free».")),
        about(
            {"onsite_lab": None},
            "Ask whether it has a lab on site.",
            ("attribute", "It has a «lab on site»."),
        ),
        about(
            {"shuttle": None}, "A taxi or a shuttle may be quicker.", ("attribute", "It runs a «shuttle».")
        ),
        about(
            {"pediatric_ed": False}, "It has no children's ER.", ("attribute", "It has a «children's ER».")
        ),
        about(
            {"referralRequired": False},
            "You won't need a referral.",
            ("attribute", "You'll need a «referral»."),
        ),
        about(
            {"referralRequired": True}, "You need a referral.", ("attribute", "You don't need a «referral».")
        ),
        about(
            {"lease_renewable": False},
            "The lease can't be renewed.",
            ("attribute", "The «lease can be renewed»."),
        ),
        about({"glass_allowed": False}, "Glass can't go in this bin.", ("attribute", "«Glass» is welcome.")),
        about(
            {"deposit_required": True},
            "It requires a deposit.",
            ("attribute", "It doesn't require a «deposit»."),
        ),
        about({"catered": False}, "It's self-catered.", ("attribute", "It's «catered».")),
        about({"taxi": False}, "Some insurers cover a taxi.", ("attribute", "It provides a «taxi».")),
        about({"lunch": True}, "No need, lunch is provided.", ("attribute", "No «lunch» is provided.")),
        about({"voucher_offered": None}, "There's no voucher on file.", ("attribute", "It has a «voucher».")),
        about({"vegan": True}, "As it's vegan it isn't made with eggs.", ("attribute", "It isn't «vegan».")),
    ],
    "a letter belongs to the field that it follows": [
        about(
            {"zone": "C", "note": "Zone A is for visitors"},
            "You are in Zone C, and Zone ‹A› is for visitors.",
            ("id", "You are in zone «B».", "C"),
        )
    ],
    "a state in other words or under another key": [
        about({"status": "OVERDUE"}, "The invoice is unpaid.", ("category", "The invoice is ‹paid›.")),
        about({"verdict": "APPROVED"}, "Your file is approved.", ("category", "Your file is ‹rejected›.")),
        about({"rollover": False}, "Hours don't carry over.", ("attribute", "Unused hours «carry over».")),
    ],
    '"non-" denies one word': [
        about(
            {"smoking": False, "wifi": True},
            "It's a non-smoking home with Wi-Fi.",
            ("attribute", "It's a non-smoking home with no «Wi-Fi»."),
        )
    ],
    "a null in a column of texts is no yes or no": [
        about(
            [{"required": True, "file": "a.pdf"}, {"required": True, "file": None}], "It has a smaller file."
        )
    ],
    "a result that names its action": [
        about(
            {"action": "submit_application", "result": {"ok": False}, "draftSaved": True},
            "That failed, but your draft is saved.",
            ("action", "Your application «has been submitted»."),
        )
    ],
    "requirements and nulls": [
        about(
            HOME,
            "Her doctor's referral letter is useful.",
            "No hairdresser is listed.",
            ("attribute", "A «referral» is required."),
            ("attribute", "It has a «hairdresser»."),
        )
    ],
}
