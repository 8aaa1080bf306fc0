"""One chat reply in every wire format, and small ASGI apps that send it."""

import asyncio
import json
import re
from dataclasses import dataclass, field

from factbound.guard import GroundingMiddleware, ground

CLINIC = {"name": "Clinique Côté", "address": "4 Elm Street", "phone": "416-555-0142"}
GOOD = "Please go to Clinique Côté at 4 Elm Street."
BAD = "Please go to Riverdale General Hospital at 90 Oak Avenue."
TEMPLATE = "Try {name}, {address}."
FALLBACK = "Try Clinique Côté, 4 Elm Street."

JSON = {"content-type": "application/json"}
SSE = {"content-type": "text/event-stream"}
LINES = {"content-type": "application/x-ndjson"}
TEXT = {"content-type": "text/plain; charset=utf-8"}


def tokens(text):
    return re.findall(r"(?s).{1,4}", text)


def dumps(value):
    return json.dumps(value, ensure_ascii=False).encode()


def sse(*events):
    """An event is its data, or (name, data). Bytes are sent as they are, anything else as JSON."""
    body = b""
    for event in events:
        name, data = event if isinstance(event, tuple) else (None, event)
        body += f"event: {name}\n".encode() if name else b""
        body += b"data: " + (data if isinstance(data, bytes) else dumps(data)) + b"\n\n"
    return body


def lines(*values):
    return b"".join(dumps(value) + b"\n" for value in values)


def chat_chunk(delta, index=0, finish=None):
    choice = {"index": index, "delta": delta, "finish_reason": finish}
    return {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "m", "choices": [choice]}


def chat_stream(text):
    usage = {**chat_chunk({}), "choices": [], "usage": {"total_tokens": 9}}
    deltas = [chat_chunk({"content": token}) for token in tokens(text)]
    opening = chat_chunk({"role": "assistant", "content": None})
    return sse(opening, *deltas, chat_chunk({}, finish="stop"), usage, b"[DONE]")


def completion(*texts):
    choices = [
        {
            "index": index,
            "message": {"role": "assistant", "content": text},
            "logprobs": {"content": [{"token": token} for token in tokens(text)]},
            "finish_reason": "stop",
        }
        for index, text in enumerate(texts)
    ]
    return {"id": "c1", "object": "chat.completion", "created": 1, "model": "m", "choices": choices}


def response_object(text):
    thinking = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Call 416-555-0199?"}]}
    message = {"type": "message", "id": "m1", "content": [{"type": "output_text", "text": text}]}
    return {"id": "r1", "object": "response", "error": None, "output": [thinking, message]}


def responses_stream(text, final=None):
    place = {"item_id": "m1", "content_index": 0}
    events = [
        {"type": "response.created", "response": {**response_object(""), "output": []}},
        {"type": "response.reasoning_text.delta", "delta": "Call 416-555-0199?"},
        *({"type": "response.output_text.delta", **place, "delta": token} for token in tokens(text)),
        {"type": "response.output_text.done", **place, "text": text},
        {"type": "response.completed", "response": response_object(final or text)},
    ]
    return sse(*((event["type"], event) for event in events))


def vercel_text(text):
    deltas = [{"type": "text-delta", "id": "0", "delta": token} for token in tokens(text)]
    return [{"type": "text-start", "id": "0"}, *deltas, {"type": "text-end", "id": "0"}]


def vercel_stream(text):
    return sse(
        {"type": "start", "messageId": "m1"},
        {"type": "tool-output-available", "toolCallId": "t", "output": {"name": "…"}, "preliminary": True},
        {"type": "tool-output-available", "toolCallId": "t", "output": CLINIC},
        {"type": "reasoning-delta", "id": "r", "delta": "Call 416-555-0199?"},
        *vercel_text(text),
        {"type": "finish"},
        b"[DONE]",
    )


PASSAGE = "Clinics.pdf#page=91: Clinique Côté is at 4 Elm Street."
AZURE_CONTEXT = {"data_points": {"text": [PASSAGE], "images": ["aGk="]}, "thoughts": [{"title": "Prompt"}]}


def azure_stream(text):
    opening = {"delta": {"role": "assistant"}, "context": AZURE_CONTEXT}
    return lines(opening, *({"delta": {"content": token, "role": None}} for token in tokens(text)))


def ported_azure_stream(text):
    context = {"type": "response.context", "context": AZURE_CONTEXT}
    deltas = [{"type": "response.output_text.delta", "delta": token} for token in tokens(text)]
    return lines(context, *deltas, context)


CHAT, RESPONSES = {"preset": "openai-chat"}, {"preset": "openai-responses"}
VERCEL, AZURE = {"preset": "vercel-ai"}, {"preset": "azure-search-openai-demo"}
JSON_LINES = {"content-type": "application/json-lines"}

# Name: (the reader's options, the response headers, a function from the text to the body)
FORMATS = {
    "json": ({"response": "reply.text"}, JSON, lambda t: dumps({"reply": {"text": t}, "id": 7})),
    "json, escaped": ({}, JSON, lambda t: json.dumps({"response_text": t}).encode()),
    "json string": ({}, JSON, dumps),
    "text": ({}, TEXT, str.encode),
    "text, no type": ({}, {}, str.encode),
    "text, latin-1": ({}, {"content-type": "text/plain; charset=ISO-8859-1"}, lambda t: t.encode("latin-1")),
    "text labelled as events": ({}, SSE, str.encode),
    "events": ({"response": "token"}, SSE, lambda t: sse(*({"token": x} for x in tokens(t)), b"[END]")),
    "plain events": ({}, SSE, lambda t: sse(*(x.encode() for x in tokens(t)), {"usage": 1}, b"[DONE]")),
    "string events": ({}, SSE, lambda t: sse(*tokens(t))),
    "named events": (
        {"response": "token"},
        SSE,
        lambda t: sse(("status", b"Calling 416-555-0199"), *(("token", x.encode()) for x in tokens(t))),
    ),
    "typed lines": (
        {"response": "type == 'token' && text"},
        LINES,
        lambda t: lines({"type": "log", "text": "Hm"}, *({"type": "token", "text": x} for x in tokens(t))),
    ),
    "lines labelled as json": ({"response": "t"}, JSON, lambda t: lines(*({"t": x} for x in tokens(t)))),
    "lines, no type": ({"response": "t"}, {}, lambda t: lines(*({"t": x} for x in tokens(t)))),
    "openai chat": (CHAT, JSON, lambda t: dumps(completion(t))),
    "openai chat stream": (CHAT, SSE, chat_stream),
    "openai responses": (RESPONSES, JSON, lambda t: dumps(response_object(t) | {"output_text": t})),
    "openai responses stream": (RESPONSES, SSE, responses_stream),
    "vercel": (VERCEL, SSE | {"x-vercel-ai-ui-message-stream": "v1"}, vercel_stream),
    "vercel text": (VERCEL, TEXT, str.encode),
    "azure": (AZURE, JSON, lambda t: dumps({"message": {"content": t}, "context": AZURE_CONTEXT})),
    "azure, ported": (AZURE, JSON, lambda t: dumps({"output_text": t, "context": AZURE_CONTEXT})),
    "azure stream": (AZURE, JSON_LINES, azure_stream),
    "azure stream, ported": (AZURE, JSON_LINES, ported_azure_stream),
}


def sending(*chunks, headers=JSON, status=200, facts=CLINIC):
    """An app that reads its request, grounds the reply in `facts`, and sends these chunks."""

    async def app(scope, receive, send):
        while (await receive()).get("more_body"):
            pass
        ground(facts=facts)
        raw = [(name.encode(), value.encode()) for name, value in headers.items()]
        await send({"type": "http.response.start", "status": status, "headers": raw})
        for position, chunk in enumerate(chunks, 1):
            await send({"type": "http.response.body", "body": chunk, "more_body": position < len(chunks)})

    return app


def saying(text, **options):
    return sending(dumps({"response": text}), **options)


@dataclass
class Outcome:
    """What the client was sent, and the rows that the hook saw."""

    messages: list = field(default_factory=list)
    rows: list = field(default_factory=list)

    async def hook(self, verdict, row):
        self.rows.append(row)

    @property
    def row(self):
        [row] = self.rows
        return row

    @property
    def verdict(self):
        return self.row.verdict

    @property
    def status(self):
        return self.messages[0]["status"]

    @property
    def headers(self):
        return {name.decode(): value.decode() for name, value in self.messages[0]["headers"]}

    @property
    def body(self):
        return b"".join(message.get("body", b"") for message in self.messages)


async def request(app, outcome, body=b'{"message": "Where?"}', sent_headers=JSON, **scope):
    chunks = [body[:5], body[5:]]

    async def receive():
        if not chunks:
            await asyncio.Event().wait()
        return {"type": "http.request", "body": chunks.pop(0), "more_body": bool(chunks)}

    async def send(message):
        outcome.messages.append(message)

    headers = [(name.lower().encode(), value.encode()) for name, value in sent_headers.items()]
    usual = {"type": "http", "method": "POST", "path": "/chat", "query_string": b"", "headers": headers}
    await app(usual | scope, receive, send)


def guarded(app, asked=None, outcome=None, **options):
    """Send one request through the middleware, with no server. `asked` changes the request."""
    outcome = outcome or Outcome()
    guard = GroundingMiddleware(app, **{"on_verdict": outcome.hook, **options})
    asyncio.run(request(guard, outcome, **asked or {}))
    return outcome


def enforced(app, asked=None, outcome=None, **options):
    return guarded(app, asked, outcome, **{"mode": "enforce", "fallback": TEMPLATE, **options})


class Chat:
    """One guard over many requests. Each turn gives the handler, which returns the reply's text."""

    def __init__(self, **options):
        self.rows = []
        self.guard = GroundingMiddleware(self._app, **{"on_verdict": self._hook, **options})

    async def _hook(self, verdict, row):
        self.rows.append(row)

    async def _app(self, scope, receive, send):
        text = scope["handler"]()
        text = await text if asyncio.iscoroutine(text) else text
        await saying(text, facts=None)(scope, receive, send)

    def send(self, handler, body=b"{}", **asked):
        outcome, before = Outcome(), len(self.rows)
        asyncio.run(request(self.guard, outcome, body, handler=handler, **asked))
        outcome.rows = self.rows[before:]
        return outcome

    def turn(self, text, facts=None, message="Where?", chat="c1", **asked):
        body = dumps({"message": message, "chat": chat})
        return self.send(lambda: ground(facts=facts) or text, body, **asked)
