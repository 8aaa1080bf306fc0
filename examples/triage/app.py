"""The guarded app, in two builds: `good` and `regressed`."""

import os

from fastapi import FastAPI
from pydantic import BaseModel, Field

from examples.triage.lookup import Facility, Severity, nearest, severity_of
from examples.triage.writers import Writer, configured_writer, with_mistakes
from factbound.guard import GroundingMiddleware


class Question(BaseModel):
    message: str
    lat: float = Field(43.7, ge=-90, le=90)
    lng: float = Field(-79.4, ge=-180, le=180)


class Answer(BaseModel):
    response_text: str
    severity: Severity
    recommended_facility: Facility
    writer: str


def create_app(label: str, write: Writer) -> FastAPI:
    app = FastAPI(title="Triage example")
    app.add_middleware(
        GroundingMiddleware,
        paths=["/chat"],
        query="message",
        response="response_text",
        facts="recommended_facility",
        must_mention=["name"],
        traces=os.environ.get("TRIAGE_TRACES", "traces/"),
    )

    @app.post("/chat")
    async def chat(question: Question) -> Answer:
        severity = severity_of(question.message)
        facility = nearest(severity, question.lat, question.lng)
        text = await write(question.message, severity, facility)
        return Answer(response_text=text, severity=severity, recommended_facility=facility, writer=label)

    return app


label, writer = configured_writer()
good = create_app(label, writer)
regressed = create_app(f"{label}, with planted mistakes", with_mistakes(writer))
