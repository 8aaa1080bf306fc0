"""Amounts that a reply works out, or puts in other terms than the record's."""

from tests.support.marking import about
from tests.support.replies.records import CABIN, ORDER

FLAT = {"rent": 1850, "pet_fee_monthly": 35, "available_from": "2026-08-01", "lease_months": 12}
PLAN = {
    "price": {"amount": 96, "interval": "year"},
    "used_kwh": 250,
    "previous_kwh": 200,
    "grade_rating": "IP54",
}
SOUP = {"prep_minutes": 15, "cook_minutes": 35, "servings": 4, "calories": 320, "rating": 4.6}
BILL = {"lines": [{"desc": "Lab fee", "usd": 175}, {"desc": "Books", "usd": 90}], "late_fee_usd": 40}
PLANS = [{"plan": "Solo", "seats": 5, "storage_gb": 20}, {"plan": "Crew", "seats": 20, "storage_gb": 100}]

TOPICS = {
    "the parts of a bill": [
        about(
            ORDER,
            "Shipping and tax added $17.44.",
            "My budget is 150 >> That's $22.56 under your budget.",
            "Tax was 8.6% of the goods.",
            "The stove was $61, and a refund takes two weeks.",
            "You must spend at least $75.",
            "Camp Stove x1 - $61",
            ("money", "With tax, the total is ‹$119.44›."),
            ("money", "Shipping is «$9.44»."),
            ("money", "The stove was «$49»."),
            ("money", "You must spend at least «$70»."),
            ("percentage", "You got «15%» off."),
            ("attribute", "The lamp «can be returned»."),
        )
    ],
    "terms and periods": [
        about(
            FLAT,
            "With a cat you'd pay $1,885 a month.",
            "The lease runs until July 31, 2027.",
            ("money", "A cat costs ‹$35› a year."),
            ("money", "You'd pay «$1,895» with a cat."),
            ("date", "The lease runs until ‹June 30, 2027›."),
        )
    ],
    "working that is shown": [
        about(
            PLAN,
            "That's $8 a month.",
            "Use rose from 200 to 250 kWh, or 25%.",
            "You used 250 kWh against 200 kWh, a jump of 50 kWh.",
            "It's $192 for two $96 plans.",
            ("money", "It's «$96» a month."),
            ("measure", "You used «270 kWh» against 200 kWh."),
            ("id", "It is rated «IP67»."),
        )
    ],
    "portions": [
        about(
            SOUP,
            "It takes ‹50 minutes›.",
            "Two bowls have 640 calories, and ‹half a› bowl 160 calories.",
            ("duration", "It takes «20 minutes»."),
            ("duration", "Cooking takes «70 minutes», half an hour more than most."),
            ("measure", "It has «640 calories»."),
            ("count", "It serves «6»."),
        )
    ],
    "a bill of several parts": [
        about(
            CABIN,
            "‹Three nights› at $70 and a $30 cleaning fee make ‹$240›.",
            ("money", "Three nights at $70 and a $30 cleaning fee make ‹$250›."),
        )
    ],
    "scales and round figures": [
        about(
            CABIN,
            "It has 80-plus reviews.",
            "The climb is a ‹7/10› for effort.",
            ("count", "It has ‹90-plus› reviews."),
            ("rating", "Guests rate it ‹7/10›."),
        )
    ],
    "the true amount passes and another fails": [
        about(
            {"total_usd": 360, "nights": 3},
            "It works out to $120 a night.",
            ("money", "It works out to ‹$130› a night."),
        ),
        about(
            {"rent_pw": 300}, "That is about ‹$1,300› a month.", ("money", "That is about ‹$1,600› a month.")
        ),
        about(
            {"deposit_each": 10, "party_size": 4},
            "It's $10 a head, so $40 for you.",
            ("money", "It's $10 a head, so ‹$50› for you."),
        ),
        about(
            {"price": 400, "deposit_pct": 25},
            "It's $400. The 25% share is $100.",
            ("money", "It's $400. The 25% share is ‹$150›."),
        ),
        about(
            {"amount_due": 4250, "amount_unit": "cents"}, "You owe $42.50.", ("money", "You owe «$4,250».")
        ),
        about(
            {"overage_per_gb_usd": 0.4},
            "Each extra one is 40 cents.",
            ("money", "Each extra one is «50 cents»."),
        ),
        about(
            {"calls_used": 640, "calls_included": 1000},
            "You have 360 calls left.",
            ("count", "You have «380» calls left."),
        ),
        about(
            {"seats": {"purchased": 12}, "floors": 15},
            "You have 12 seats.",
            ("count", "You have ‹15› seats."),
        ),
        about(
            {"rooms_left": 3}, "There's only three rooms left.", ("count", "There's only ‹one room› left.")
        ),
        about(
            {"item": "Tea Towel", "qty": 2},
            "You ordered two Tea Towels.",
            ("count", "You ordered «five Tea Towels»."),
        ),
        about(
            {"frequency": "FORTNIGHTLY"},
            "We come every ‹two weeks›.",
            ("duration", "We come every ‹three weeks›."),
        ),
        about(
            {"guests": 3, "min_stay_months": 6},
            "The minimum is six months.",
            ("duration", "The minimum is «three months»."),
        ),
        about(
            {"departs": "09:50"}, "It goes at ‹9.50› from here.", ("number", "It goes at ‹9.55› from here.")
        ),
        about({"export_rate_p": 12}, "You earn 12p for each.", ("money", "You earn ‹14p› for each.")),
        about(
            {"range_km_tested": 400}, "It goes about 250 miles.", ("distance", "It goes about «300 miles».")
        ),
        about(
            {"free_within_miles": 20},
            "Delivery is free within 20 miles.",
            ("distance", "Delivery is free within «40 miles»."),
        ),
        about(
            {"fees": {"tax": 23.15, "handling": 8.2}},
            "Please send $31.35.",
            ("money", "Please send ‹$31.45›."),
        ),
        about({"excess": 60, "monthly": 9}, "Expect to lose $60.", ("money", "Expect to lose ‹$70›.")),
        about(BILL, "Lab fee: $175", ("money", "Lab fee: «$185»")),
        about(
            PLANS,
            "Solo has 20 GB of storage and 5 seats.",
            ("measure", "Solo has «100 GB» of storage and 5 seats."),
        ),
    ],
    "a round amount may equal a result by chance and so needs its operation named": [
        about({"deposit": 1240, "paid": 213}, "Bring $1,027."),
        about({"deposit": 1200, "paid": 200}, ("money", "Bring ‹$1,000›.")),
    ],
    "the lines of a video are no pence": [about({"video_lines": 1080, "price": 80}, "It films in 1080p.")],
    "a daily price may be multiplied by the user's days": [
        about(
            {"price_per_day": 21},
            "What do 4 days cost? >> That's $84.",
            ("money", "What do 4 days cost? >> That's «$94»."),
        )
    ],
    "a rating is no term of a price": [
        about(
            {"rating": 1.0, "distance_km": 76.8, "price": 430.07},
            ("money", "It's 76.8 km away.\nIt's rated 1.0.\nIt costs ‹$1.00›."),
        )
    ],
    "two equal fees do not make a thing free": [
        about({"entry_fee": 15, "exit_fee": 15}, ("money", "Bring ‹$0›."))
    ],
}
