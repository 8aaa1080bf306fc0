"""Runs one of Azure's evaluators while its one model call goes through our own connection.

The SDK builds its own client, which retries for up to two hours and cannot be cancelled, and it parses row
text as prompt markup. So it is pointed at a one-call server on loopback and given markers in place of the
text. It still writes the prompt and reads the verdict, through its public interface alone.
"""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web

from factbound.scoring.judges.base import BadReply, JudgeError
from factbound.scoring.judges.hosted.chat import Chat
from factbound.scoring.judges.hosted.threads import in_daemon_thread

Evaluator = Callable[..., Mapping[str, Any]]

# Lets the evaluator's thread end quietly when the real call failed.
_NO_VERDICT = '{"status": "skipped", "score": null, "reason": ""}'
_WINDING_UP_SECONDS = 3


async def evaluate(
    make: Callable[[dict[str, str]], Evaluator], texts: Mapping[str, str], chat: Chat
) -> Mapping[str, Any]:
    """`make` takes a model configuration. A new evaluator each time, since one remembers its last rubric."""
    token = secrets.token_hex(16)
    markers = {name: f"{name}{token}" for name in texts}
    loop = asyncio.get_running_loop()
    request: asyncio.Future[Any] = loop.create_future()
    reply: asyncio.Future[str] = loop.create_future()

    async with _serving(token, request, reply) as url:
        config = {"type": "openai", "base_url": url, "api_key": token, "model": "relay"}
        verdict = asyncio.ensure_future(in_daemon_thread(lambda: make(config)(**markers)))
        try:
            await asyncio.wait([request, verdict], return_when=asyncio.FIRST_COMPLETED)
            if not request.done():
                raise JudgeError(f"The evaluator made no call: {verdict.exception() or 'it skipped the row'}")
            reply.set_result(await chat.complete(_filled(request.result(), token, texts)))
            await asyncio.wait([verdict])
        finally:
            if not reply.done():
                reply.set_result(_NO_VERDICT)
                await asyncio.wait([verdict], timeout=_WINDING_UP_SECONDS)
            verdict.cancel()

    if error := verdict.exception():
        raise BadReply(f"The judge's reply is not a verdict ({type(error).__name__}).") from error
    return verdict.result()


def _filled(request: dict[str, Any], token: str, texts: Mapping[str, str]) -> dict[str, Any]:
    marker = re.compile(f"({'|'.join(texts)}){token}")
    messages = request["messages"]
    sent = {name for message in messages for name in marker.findall(message["content"])}
    if left_out := texts.keys() - sent:
        raise JudgeError(f"The evaluator left the {' and '.join(sorted(left_out))} out of its prompt.")
    filled = [{**m, "content": marker.sub(lambda found: texts[found[1]], m["content"])} for m in messages]
    return {**request, "messages": filled}


@asynccontextmanager
async def _serving(
    token: str, request: asyncio.Future[Any], reply: asyncio.Future[str]
) -> AsyncIterator[str]:
    async def handle(incoming: web.BaseRequest) -> web.Response:
        if incoming.headers.get("Authorization") != f"Bearer {token}" or request.done():
            return web.Response(status=401)
        request.set_result(await incoming.json())
        message = {"role": "assistant", "content": await asyncio.shield(reply)}
        response = web.json_response(
            {
                "model": "relay",
                "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0},
            }
        )
        response.force_close()
        return response

    runner = web.ServerRunner(web.Server(handle, access_log=None), shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
