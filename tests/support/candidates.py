"""Apps to replay against, and the files that go in and come out."""

import asyncio
import json
import random
import uuid
from pathlib import Path

from fastapi import FastAPI, Header, HTTPException, Request

CLINIC = {"name": "Elm Clinic", "address": "4 Elm St"}
ANSWER = {"response": "Go to Elm Clinic at 4 Elm St.", "facts": CLINIC}


def write_lines(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read_lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def questions(count, path="questions.jsonl"):
    return write_lines(path, [{"id": f"q{n}", "query": f"question {n}"} for n in range(count)])


def chat_app(answer=lambda body, request: ANSWER, path="/chat", **options):
    """An app whose `asked` lists the bodies that it got. `answer` may be a coroutine function."""
    app = FastAPI(**options)
    app.asked = []

    @app.post(path)
    async def chat(request: Request):
        body = await request.json()
        app.asked.append(body)
        reply = answer(body, request)
        return await reply if asyncio.iscoroutine(reply) else reply

    return app


def two_route_app(new_id=lambda: str(uuid.uuid4()), token="recorded-token"):
    """One route creates a session and another takes its turns. A facility comes on the third."""
    app = FastAPI()
    app.sessions = {}
    app.busy = app.most_busy = 0

    def sign_in(authorization):
        if authorization != f"Bearer {token}":
            raise HTTPException(401)

    @app.post("/chat/sessions")
    async def create(body: dict, authorization: str = Header("")):
        sign_in(authorization)
        session = new_id()
        app.sessions[session] = {"title": body["first_message"], "turns": []}
        return {"id": session}

    @app.post("/chat/message")
    async def message(body: dict, authorization: str = Header("")):
        sign_in(authorization)
        if body["session_id"] not in app.sessions:
            raise HTTPException(404, "no such session")
        app.busy += 1
        app.most_busy = max(app.most_busy, app.busy)
        await asyncio.sleep(random.uniform(0.001, 0.01))
        app.busy -= 1
        turns = app.sessions[body["session_id"]]["turns"]
        turns.append((body["content"], body["lat"]))
        if len(turns) < 3:
            return {"assistant_message": {"content": "How long has it hurt?"}, "triage": None}
        triage = {"recommended_facility": CLINIC, "nearby_facilities": [{"name": "Oak Hospital"}]}
        return {"assistant_message": {"content": ANSWER["response"]}, "triage": triage}

    return app
