"""Fictional records that the replies of several subjects are about."""

ELM = {
    "name": "Elm Street Clinic",
    "address": "4 Birch Road, Leeds",
    "distance_km": 2.3,
    "phone": "0113 555 0161",
}
HOUSES = [
    {"name": "Alder Lodge", "heating": "wood_stove", "terrace": True, "rent": 900},
    {"name": "Rowan Barn", "heating": "gas_boiler", "terrace": False, "rent": 1200},
]
CLINIC = {
    "name": "Fernhill Urgent Care",
    "address": "27 Quay Avenue, Barrie, ON L4M 1K7",
    "phone": "705-555-0142 ext. 6",
    "category": "urgent_care",
    "distance_km": 2.3,
    "wait_minutes": 40,
    "accepts_walk_ins": True,
    "has_emergency_room": False,
    "hours": "Mon-Thu 09:00-17:00, Fri 09:00-13:00",
}
HOSPITAL = {
    "name": "St. Aldric's Hospital",
    "address": "14 Harrow Street, Leeds",
    "driveTimeMin": 28,
    "hasEmergencyRoom": True,
    "open_24h": True,
}
ORDER = {
    "due": "2026-03-09",
    "items": [{"name": "Trail Lamp", "price": 49}, {"name": "Camp Stove", "price": 61}],
    "subtotal": 110,
    "shipping": 8,
    "tax": 9.44,
    "total": 127.44,
    "refund_days": 14,
    "min_spend_usd": 75,
    "returnable": False,
}
CABIN = {
    "nightly_price": 70,
    "cleaning_fee": 30,
    "max_guests": 6,
    "points": 340,
    "review_count": 87,
    "rating": 4.4,
    "sauna": False,
    "desk": {"open_days": ["Mon", "Tue", "Sat"], "hours": "09:00-14:00"},
}
HOME = {
    "name": "Two Oaks Nursing Lodge",
    "address": "8 Kestrel Tce, Hobart, TAS",
    "phone": "03 5550 0144",
    "rooms_total": 52,
    "rooms_free": 2,
    "distance_mi": 0.7,
    "wait_weeks": 6,
    "care_level": 2,
    "diets": ["halal", "vegan"],
    "nurse_24h": True,
    "referral_required": False,
    "hairdresser": None,
}
OAK = {"name": "Oak Hospital", "address": "90 Mill Lane, York", "distance_km": 8.1}
EMPTY_LOOKUPS = [([], None), ({}, None), (None, ""), (None, [])]
"""The facts and the context of a lookup that found nothing."""
