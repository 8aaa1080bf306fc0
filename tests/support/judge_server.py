"""A scripted chat-completions server on loopback, for OpenAI's paths and Azure's.

It tests plumbing, never a judge's quality. Unscripted, it supports a claim whose words are all in the
context, contradicts one with an unknown number, and is undecided on the rest.

    with JudgeServer() as server:
        environment = server.variables                 # for both judges
        server.script(failure(429), times=2)           # the next two calls
        server.script(says({"score": 9}), step="groundedness")
"""

import ast
import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "key-for-the-test-judge"
USAGE = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}

_STEPS = {
    "groundedness": "[Groundedness: 1]",
    "verdicts": "'verdicts' key",
    "claims": '"claims" key',
    "truths": '"truths" key',
    "reason": "Faithfulness Score:",
    "relevance": "Relevance",
}


@dataclass
class Call:
    path: str
    headers: dict
    body: dict
    at: float = field(default_factory=time.monotonic)
    in_flight: int = 0

    @property
    def prompt(self):
        contents = (message["content"] for message in self.body["messages"])
        return "\n".join(c if isinstance(c, str) else "".join(part["text"] for part in c) for c in contents)

    @property
    def step(self):
        return next((step for step, sign in _STEPS.items() if sign in self.prompt), "other")

    def section(self, start, end):
        return self.prompt.rpartition(start)[2].rpartition(end)[0].strip()


@dataclass
class Answer:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


SILENCE = "keep the connection open and say nothing"
HANG_UP = "close the connection"


def says(content, *, finish="stop", usage=USAGE, refusal=None):
    text = content if content is None or isinstance(content, str) else json.dumps(content)
    choice = {"index": 0, "finish_reason": finish}
    choice["message"] = {"role": "assistant", "content": text, "refusal": refusal}
    return Answer({"id": "1", "object": "chat.completion", "model": "m", "choices": [choice], "usage": usage})


def failure(status, code=None, message="It failed.", retry_after=None):
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Answer({"error": {"code": code, "message": message}}, status, headers)


def verdicts(*words):
    return says({"verdicts": [{"verdict": word, "reason": f"Said {word}."} for word in words]})


def by_overlap(call, **options):
    """What the server says when nothing is scripted."""
    match call.step:
        case "claims":
            reply = {"claims": re.split(r"(?<=[.!?])\s+", call.section("AI Output:", "JSON:"))}
        case "truths":
            reply = {"truths": [call.section("\nText:", "JSON:")]}
        case "verdicts":
            context = call.section("Retrieval Contexts:", "\nClaims:")
            claims = ast.literal_eval(call.section("\nClaims:", "JSON:"))
            reply = {"verdicts": [{"verdict": _compare(claim, context), "reason": None} for claim in claims]}
        case "groundedness":
            context = call.section("\nCONTEXT:", "\nRESPONSE:").partition("\nQUERY:")[0]
            known = _compare(call.section("\nRESPONSE:", "# Tasks"), context) == "yes"
            reason = "All of it is in the context." if known else "Some of it is not in the context."
            reply = {"score": 5 if known else 2, "reason": reason, "status": "completed"}
        case _:
            reply = {"score": 4, "reason": "It will do.", "status": "completed"}
    return says(reply, **options)


def _compare(claim, context):
    unknown = set(re.findall(r"\w+", claim.lower())).difference(re.findall(r"\w+", context.lower()))
    if any(map(str.isdigit, unknown)):
        return "no"
    return "borderline" if unknown else "yes"


@dataclass
class _Rule:
    answer: object
    step: str | None
    times: float


class JudgeServer(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = []
        self.closing = threading.Event()
        self._rules = []
        self._in_flight = 0
        self._lock = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def variables(self):
        return {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": KEY,
            "AZURE_OPENAI_ENDPOINT": self.url,
            "AZURE_OPENAI_API_KEY": KEY,
            "JUDGE_DEPLOYMENT": "judge",
        }

    @property
    def steps(self):
        return [call.step for call in self.calls]

    def script(self, answer, *, step=None, times=float("inf")):
        """`answer` is an Answer, SILENCE, HANG_UP, or a function from the Call to one of them."""
        self._rules.append(_Rule(answer, step, times))

    def answer(self, call):
        with self._lock:
            self._in_flight += 1
            call.in_flight = self._in_flight
            self.calls.append(call)
            rules = (rule for rule in self._rules if rule.times and rule.step in (None, call.step))
            rule = next(rules, _Rule(by_overlap, None, 1))
            rule.times -= 1
        try:
            return rule.answer(call) if callable(rule.answer) else rule.answer
        finally:
            with self._lock:
                self._in_flight -= 1


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        call = Call(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        answer = self.server.answer(call)
        if answer is SILENCE:
            self.server.closing.wait()
        elif answer is not HANG_UP:
            with suppress(ConnectionError):
                self._write(answer)

    def _write(self, answer):
        data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        headers = {"Content-Type": "application/json", "Content-Length": str(len(data)), **answer.headers}
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass
