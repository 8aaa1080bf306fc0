"""The one way to a hosted model: throttled, metered and retried alike for every judge."""

import asyncio
import time
from collections.abc import Mapping
from functools import cache
from typing import Any

import httpx
import orjson
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_random_exponential

from factbound.scoring.judges.base import JudgeError, JudgeUnusable, NoReply
from factbound.scoring.judges.hosted.completions import Completion, Throttled
from factbound.scoring.judges.hosted.endpoint import Endpoint
from factbound.scoring.judges.hosted.money import Meter, Tokens
from factbound.scoring.judges.hosted.throttle import Throttle

ATTEMPTS = 3
BACKOFF = wait_random_exponential(multiplier=0.5, max=20)
CONNECT_SECONDS = 10

# Loading them takes longer than the rest of a call, and `score_transcript` connects once per row.
_certificates = cache(httpx.create_ssl_context)


class Unreachable(NoReply):
    """No connection was made, so nothing was charged."""


class LongPause(NoReply):
    """The provider asked for a longer wait than a row has."""


class Chat:
    def __init__(self, endpoint: Endpoint, throttle: Throttle, meter: Meter, deadline: float) -> None:
        self._endpoint = endpoint
        self._throttle = throttle
        self._meter = meter
        self._deadline = deadline
        self._reached = False
        self._client = httpx.AsyncClient(
            verify=_certificates(),
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=None),
        )

    async def complete(self, request: Mapping[str, Any]) -> str:
        """The model's whole reply to a request that caps its own length. The caller sets the deadline."""
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(NoReply), stop=_gives_up, wait=BACKOFF, reraise=True
        )
        try:
            return await retrying(self._attempt, {**request, "model": self._endpoint.model})
        except Unreachable as error:
            if self._reached:
                raise
            raise JudgeUnusable(f"{error} {self._endpoint.advice}") from error

    async def aclose(self) -> None:
        await self._client.aclose()

    async def _attempt(self, request: Mapping[str, Any]) -> str:
        async with self._throttle.calls:
            await self._sit_out_pause()
            sent_at = time.monotonic()
            reply = await self._post(request)
            try:
                text = reply.text()
            except NoReply as error:
                self._meter.throttled += isinstance(error, Throttled)
                if isinstance(error, Throttled) or reply.retry_after:
                    self._throttle.slow_down(sent_at, reply.retry_after or 0)
                raise
            self._throttle.speed_up()
            return text

    async def _sit_out_pause(self) -> None:
        while pause := self._throttle.pause:
            if pause > self._deadline:
                raise LongPause(f"{self._endpoint.host} asked us to wait {pause:.0f} s, past the deadline.")
            await asyncio.sleep(pause)

    async def _post(self, request: Mapping[str, Any]) -> Completion:
        try:
            body = orjson.dumps(request)
        except orjson.JSONEncodeError as error:
            raise JudgeError("The row's text is not valid Unicode.") from error
        secret = await self._endpoint.sign_in()
        headers = {"Content-Type": "application/json", **self._endpoint.headers(secret)}
        # No tokenizer makes more tokens than there are bytes.
        most = Tokens(len(body), request.get("max_completion_tokens") or request["max_tokens"])
        async with self._meter.call(most) as bill:
            try:
                response = await self._client.post(self._endpoint.url, content=body, headers=headers)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                bill.tokens = Tokens()
                raise Unreachable(f"Could not connect to {self._endpoint.host}: {error!r}.") from error
            except httpx.RequestError as error:
                raise NoReply(f"The connection to {self._endpoint.host} broke: {error!r}.") from error
            self._reached = True
            reply = Completion(response, self._endpoint, secret)
            bill.tokens = reply.tokens
            return reply


def _gives_up(state: RetryCallState) -> bool:
    """Throttling is waited out until the row's deadline. Other failures get a few attempts."""
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, Throttled):
        return False
    return isinstance(error, LongPause) or state.attempt_number >= ATTEMPTS
