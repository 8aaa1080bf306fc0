"""Runs one of Azure's evaluators while its one model call goes through our own connection.

The SDK builds its own client, which retries for up to two hours and cannot be cancelled, and it parses row
text as prompt markup. So it is pointed at a listener on loopback and given markers in place of the text.
It still writes the prompt and reads the verdict.
"""

import asyncio
import os
import re
import secrets
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.request import getproxies

import orjson

from factbound.scoring.judges.base import BadReply, JudgeError, JudgeUnusable
from factbound.scoring.judges.hosted.threads import in_daemon_thread

Evaluator = Callable[..., Mapping[str, Any]]
Complete = Callable[[dict[str, Any]], Awaitable[str]]

# Lets the evaluator's thread end quietly when the real call failed.
_NO_VERDICT = '{"status": "skipped", "score": null, "reason": ""}'
_WINDING_UP_SECONDS = 3
_STARTING = threading.Lock()


@dataclass(frozen=True)
class _Call:
    request: Future[dict[str, Any]] = field(default_factory=Future)
    reply: Future[str] = field(default_factory=Future)


async def evaluate(
    make: Callable[[dict[str, str]], Evaluator], texts: Mapping[str, str], complete: Complete
) -> Mapping[str, Any]:
    """`make` takes a model configuration. A new evaluator each time, since one remembers its last rubric."""
    with _STARTING:
        listener = _listener(os.getpid())
        _keep_off_proxies(listener.url)
    token = secrets.token_hex(16)
    markers = {name: f"{name}{token}" for name in texts}
    config = {"type": "openai", "base_url": listener.url, "api_key": token, "model": "relay"}
    call = listener.awaited[token] = _Call()
    request: asyncio.Future[Any] = asyncio.wrap_future(call.request)
    verdict: asyncio.Future[Any] = asyncio.ensure_future(in_daemon_thread(lambda: make(config)(**markers)))
    try:
        await asyncio.wait([request, verdict], return_when=asyncio.FIRST_COMPLETED)
        if not request.done():
            raise JudgeError(f"The evaluator made no call: {verdict.exception() or 'it skipped the row'}")
        call.reply.set_result(await complete(_filled(request.result(), token, texts)))
        await asyncio.wait([verdict])
    finally:
        if not call.reply.done():
            call.reply.set_result(_NO_VERDICT)
            await asyncio.wait([verdict], timeout=_WINDING_UP_SECONDS)
        verdict.cancel()
        listener.awaited.pop(token, None)

    if error := verdict.exception():
        raise BadReply(f"The judge's reply is not a verdict ({type(error).__name__}).") from error
    result: Mapping[str, Any] = verdict.result()
    return result


def _filled(request: dict[str, Any], token: str, texts: Mapping[str, str]) -> dict[str, Any]:
    marker = re.compile(f"({'|'.join(texts)}){token}")
    messages = request["messages"]
    sent = {name for message in messages for name in marker.findall(message["content"])}
    if left_out := texts.keys() - sent:
        raise JudgeError(f"The evaluator left the {' and '.join(sorted(left_out))} out of its prompt.")
    filled = [{**m, "content": marker.sub(lambda found: texts[found[1]], m["content"])} for m in messages]
    return {**request, "messages": filled}


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.awaited: dict[str, _Call] = {}
        """The calls under way, by the key that each evaluator was given. A key works once."""
        threading.Thread(target=self.serve_forever, name="factbound-relay", daemon=True).start()


@cache
def _listener(process: int) -> _Listener:
    """One for each process, since its thread does not survive a fork."""
    return _Listener()


class _Handler(BaseHTTPRequestHandler):
    server: _Listener

    def do_POST(self) -> None:
        call = self.server.awaited.pop(self.headers.get("Authorization", "").removeprefix("Bearer "), None)
        if call is None:
            return self.send_error(401)
        call.request.set_result(orjson.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        message = {"role": "assistant", "content": call.reply.result()}
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
        body = orjson.dumps({"model": "relay", "choices": [choice], "usage": usage})
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        return None

    def log_message(self, *arguments: Any) -> None:
        pass


def _keep_off_proxies(url: str) -> None:
    """No proxy can reach the listener, and the SDK takes no client of ours. Only then is it adjusted."""
    proxies = getproxies()
    direct = {host.strip() for host in proxies.get("no", "").split(",")}
    if proxies.keys() & {"http", "all"} and not direct & {"127.0.0.1", "*"}:
        _connect_directly(url)


@cache
def _connect_directly(url: str) -> None:
    """The SDK's clients for any other address stay as they are."""
    try:
        from azure.ai.evaluation._legacy.prompty import _prompty
        from openai import DefaultAsyncHttpxClient

        usual = _prompty.AsyncOpenAI
    except (ImportError, AttributeError):
        raise JudgeUnusable(
            "This version of azure-ai-evaluation insists on your proxy. Add 127.0.0.1 to no_proxy."
        ) from None

    def client(**options: Any) -> Any:
        if options.get("base_url") == url:
            options["http_client"] = DefaultAsyncHttpxClient(trust_env=False)
        return usual(**options)

    _prompty.AsyncOpenAI = client
