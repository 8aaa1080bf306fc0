"""The regressed build: the same writer, with the mistakes that a worse prompt or model makes."""

import random

from examples.triage.lookup import FACILITIES, Facility, Severity
from examples.triage.writers import Writer

SHARE_OF_REPLIES = 0.3
AMENITIES = [
    "They also offer free parking for patients.",
    "There's a supervised play area for children on site.",
    "They have interpreters on staff, too.",
]


def wrong_name(reply: str, facility: Facility, chance: random.Random) -> str:
    alike = [other for other in FACILITIES if other.category == facility.category and other.id != facility.id]
    return reply.replace(facility.name, chance.choice(alike).name)


def wrong_address(reply: str, facility: Facility, chance: random.Random) -> str:
    number, street = facility.address.split()[:2]
    return reply.replace(f"{number} {street}", f"{int(number) + chance.choice([10, 40, 200])} {street}")


def wrong_category(reply: str, facility: Facility, chance: random.Random) -> str:
    return f"{reply} When you arrive, go straight to the emergency room at {facility.name}."


def invented_amenity(reply: str, facility: Facility, chance: random.Random) -> str:
    """No value in the facts is contradicted, so only a judge can catch this one."""
    return f"{reply} {chance.choice(AMENITIES)}"


def with_mistakes(writer: Writer) -> Writer:
    async def write(message: str, severity: Severity, facility: Facility) -> str:
        reply = await writer(message, severity, facility)
        chance = random.Random(f"{facility.id} {message}")
        if chance.random() >= SHARE_OF_REPLIES:
            return reply
        if facility.category == "rehabilitation_centre":
            return wrong_category(reply, facility, chance)
        return chance.choice([wrong_name, wrong_address, invented_amenity])(reply, facility, chance)

    return write
