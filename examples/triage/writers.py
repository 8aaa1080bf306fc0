"""Who phrases the reply: a real model when one is configured, otherwise a script."""

import os
import random
import tomllib
from collections.abc import Awaitable, Callable
from pathlib import Path

import httpx

from examples.triage.lookup import Facility, Severity

Writer = Callable[[str, Severity, Facility], Awaitable[str]]

WORDING = tomllib.loads(Path(__file__).with_name("wording.toml").read_text(encoding="utf-8"))
KINDS = {"urgent_care": "urgent care centre", "walk_in_clinic": "walk-in clinic"}
MILES_PER_KM = 0.621371
PROMPT = """You are a triage assistant. The complaint is rated {severity}. In a few kind sentences, send the \
patient to this facility, giving its name, address and distance. Say nothing about it that is not here:
{facility}"""


def configured_writer() -> tuple[str, Writer]:
    """The writer and the label that every reply carries."""
    if model := os.environ.get("TRIAGE_MODEL"):
        return model, model_writer
    return "scripted (no model)", scripted_writer


async def model_writer(message: str, severity: Severity, facility: Facility) -> str:
    """Ask any OpenAI-compatible server."""
    base_url = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1")
    key = os.environ.get("OPENAI_API_KEY")
    prompt = PROMPT.format(severity=severity, facility=facility.model_dump_json(exclude={"id", "lat", "lng"}))
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": message}]
    async with httpx.AsyncClient(base_url=base_url, timeout=60) as client:
        reply = await client.post(
            "chat/completions",
            json={"model": os.environ["TRIAGE_MODEL"], "messages": messages},
            headers={"Authorization": f"Bearer {key}"} if key else None,
        )
    return str(reply.raise_for_status().json()["choices"][0]["message"]["content"])


async def scripted_writer(message: str, severity: Severity, facility: Facility) -> str:
    """Assemble a reply from stock sentences. The same request always gets the same reply."""
    choose = random.Random(f"{message} {facility.id}").choice
    parts = [
        WORDING[severity]["openings"],
        WORDING["referrals"],
        WORDING["details"],
        WORDING[severity]["advice"],
        WORDING["closings"],
    ]
    reply = " ".join(filter(None, map(choose, parts))).replace("\n ", "\n")
    return reply.format_map(_phrases(facility))


def _phrases(facility: Facility) -> dict[str, object]:
    kind = KINDS.get(facility.category, facility.category.replace("_", " "))
    area, number = facility.phone.split("-", 1)
    if facility.has_emergency_room:
        access = "It has an emergency room and is open 24 hours."
    elif facility.accepts_walk_ins:
        access = "They accept walk-ins."
    else:
        access = "They don't take walk-ins, so call first."
    return {
        "name": facility.name,
        "kind": kind,
        "a_kind": f"an {kind}" if kind[0] in "aeiou" else f"a {kind}",
        "address": facility.address,
        "short_address": facility.address.replace("Street", "St").replace("Avenue", "Ave"),
        "km": facility.distance_km,
        "miles": round((facility.distance_km or 0) * MILES_PER_KM, 1),
        "phone": facility.phone,
        "spaced_phone": f"({area}) {number}",
        "access": access,
    }
