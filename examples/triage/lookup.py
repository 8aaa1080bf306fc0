"""The part with no model in it: how severe the complaint is, and the nearest place that treats it."""

import json
import math
import re
from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel

EARTH_RADIUS_KM = 6371.0


class Severity(StrEnum):
    EMERGENCY = "emergency"
    URGENT = "urgent"
    RECOVERY = "recovery"
    MINOR = "minor"
    ROUTINE = "routine"


class Facility(BaseModel):
    id: str
    name: str
    category: str
    address: str
    phone: str
    opening_hours: str
    has_emergency_room: bool
    accepts_walk_ins: bool
    services: list[str]
    wait_minutes: int | None
    wheelchair_accessible: bool
    lat: float
    lng: float
    distance_km: float | None = None


FACILITIES = [Facility(**row) for row in json.loads(Path(__file__).with_name("facilities.json").read_bytes())]

# The first match wins, so the gravest signs come first.
SIGNS = {
    Severity.EMERGENCY: r"chest|breath|unconscious|seizure|slurr|bleeding|swelling up|hit \w+ head",
    Severity.URGENT: r"broken|sprain|twisted|\bcut\b|\bburn|stitches|high fever|\bbit\b|vomiting",
    Severity.RECOVERY: r"physio|rehab|recover|replacement|after (my|his|her) (surgery|stroke)",
    Severity.MINOR: r"refill|hay fever|heartburn|cold sore|flu shot|blister",
}
CATEGORIES = {
    Severity.EMERGENCY: "hospital",
    Severity.URGENT: "urgent_care",
    Severity.RECOVERY: "rehabilitation_centre",
    Severity.MINOR: "pharmacy",
    Severity.ROUTINE: "walk_in_clinic",
}


def severity_of(message: str) -> Severity:
    matches = (severity for severity, signs in SIGNS.items() if re.search(signs, message, re.IGNORECASE))
    return next(matches, Severity.ROUTINE)


def nearest(severity: Severity, lat: float, lng: float) -> Facility:
    suitable = [facility for facility in FACILITIES if facility.category == CATEGORIES[severity]]
    facility = min(suitable, key=lambda place: distance_km(place, lat, lng))
    return facility.model_copy(update={"distance_km": round(distance_km(facility, lat, lng), 1)})


def distance_km(place: Facility, lat: float, lng: float) -> float:
    """The great-circle distance, by the haversine formula."""
    north = math.sin(math.radians(place.lat - lat) / 2) ** 2
    east = math.sin(math.radians(place.lng - lng) / 2) ** 2
    haversine = north + east * math.cos(math.radians(lat)) * math.cos(math.radians(place.lat))
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(haversine))
