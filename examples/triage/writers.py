"""Who phrases the reply: a live model when one is configured, otherwise replies that one wrote earlier."""

import json
import os
from collections.abc import Awaitable, Callable
from pathlib import Path

import httpx

from examples.triage.lookup import Facility, Severity

Writer = Callable[[str, Severity, Facility], Awaitable[str]]

STORED: dict[tuple[str, str, float | None], dict[str, str]] = {
    (reply["message"], reply["facility"], reply["distance_km"]): reply
    for reply in map(json.loads, Path(__file__).with_name("replies.jsonl").read_bytes().splitlines())
}
PROMPT = """You are a triage assistant. The complaint is rated {severity}. In a few kind sentences, send the \
patient to this facility, giving its name, address and distance. Say nothing about it that is not here:
{facility}"""


def configured_writer() -> tuple[str, Writer]:
    """The writer and the label that every reply carries."""
    if model := os.environ.get("TRIAGE_MODEL"):
        return model, model_writer
    return "stored replies (no model)", stored_writer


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


async def stored_writer(message: str, severity: Severity, facility: Facility) -> str:
    """A request that is not one of the demo's gets one plain sentence."""
    plain = f"Please go to {facility.name}, at {facility.address}, {facility.distance_km} km away."
    return _stored(message, facility).get("good", plain)


def with_mistakes(writer: Writer) -> Writer:
    """The regressed build: a worse model's stored reply, or for any other request a wrong house number."""

    async def write(message: str, severity: Severity, facility: Facility) -> str:
        if stored := _stored(message, facility):
            return stored.get("regressed") or await writer(message, severity, facility)
        number, street = facility.address.split()[:2]
        reply = await writer(message, severity, facility)
        return reply.replace(f"{number} {street}", f"{int(number) + 10} {street}")

    return write


def _stored(message: str, facility: Facility) -> dict[str, str]:
    return STORED.get((message, facility.name, facility.distance_km), {})
