"""One request, with its deadline, size cap, rate limit and retries."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import httpx
import tenacity

from factbound.guard.credentials import is_credential
from factbound.guard.errors import ConfigError
from factbound.guard.rows import Request
from factbound.guard.serialising import dumps
from factbound.guard.wire.decoding import MAX_BYTES, decode
from factbound.guard.wire.reply import ReadError
from factbound.replay.sending.credentials import Redactor, for_conversation, names_conversation
from factbound.replay.sending.failures import BadStatus, Failure, Interrupted, Redirected, Unreachable
from factbound.replay.sending.targets import address, credentials_in, shown
from factbound.scoring.retry_after import retry_after

LONGEST_RETRY_AFTER = 120
BACKOFF = tenacity.wait_exponential(multiplier=0.5, max=20) + tenacity.wait_random(0, 0.25)
_MOST_REDIRECTS = 5
_EXCERPT_LENGTH = 300


@dataclass(frozen=True, kw_only=True)
class Limits:
    concurrency: int = 8
    rate: float | None = None
    timeout: float = 60
    max_bytes: int = MAX_BYTES
    retries: int = 3

    def __post_init__(self) -> None:
        for name in ("concurrency", "rate", "timeout", "max_bytes"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise ConfigError(f"--{name.replace('_', '-')} must be above 0.")
        if self.retries < 0:
            raise ConfigError("--retries must be 0 or more.")


class Parcel(NamedTuple):
    request: Request
    conversation: Any = None
    """The id for headers that name it."""
    wrap: Callable[[bytes], tuple[bytes, dict[str, str]]] | None = None
    """Gives the body to send in place of the request's own, and further headers."""


class Delivery(NamedTuple):
    status: int
    body: bytes
    """Still compressed, so that the reader can cap what it grows to."""
    headers: Mapping[str, str]


class Pacer:
    """Spaces out the requests of all conversations, and holds them all when the target asks."""

    def __init__(self, rate: float | None, concurrency: int) -> None:
        self._interval = 1 / rate if rate else 0.0
        self._concurrency = concurrency
        self._spread: float | None = None
        self._next = 0.0
        self._queue = asyncio.Lock()

    async def wait(self) -> None:
        async with self._queue:
            while (delay := self._next - time.monotonic()) > 0:
                await asyncio.sleep(delay)
            self._next = time.monotonic() + max(self._interval, self._spread or 0)

    def note_reply(self, seconds: float) -> None:
        """Requests that leave together come back together, and then wait for each other in this process.

        Spreading them over half of the quickest reply's time prevents that, with room for twice the rate.
        """
        spread = seconds / 2 / self._concurrency
        self._spread = spread if self._spread is None else min(self._spread, spread)

    def hold(self, seconds: float) -> None:
        self._next = max(self._next, time.monotonic() + seconds)


class Courier:
    def __init__(self, url: httpx.URL, headers: Mapping[str, str], limits: Limits) -> None:
        self._url, self._limits = url, limits
        self._headers = {"accept-encoding": "gzip", "user-agent": "factbound-replay", **headers}
        self.names_conversation = names_conversation(headers)
        self._pacer = Pacer(limits.rate, limits.concurrency)
        credentials = [value for name, value in headers.items() if is_credential(name, "header")]
        self.redact_error = Redactor([*headers.values(), *credentials_in(url)])
        # The value of an ordinary header, such as a tenant's name, may be one of the facts.
        self.redact_reply = Redactor([*credentials, *credentials_in(url)])

    async def deliver(self, client: httpx.AsyncClient, parcel: Parcel) -> Delivery:
        """The target's reply, or the `Failure` of the last attempt."""
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, Failure) and error.passing),
            stop=tenacity.stop_after_attempt(1 + self._limits.retries),
            wait=BACKOFF,
            reraise=True,
        )
        return await retrying(self._attempt, client, parcel)

    async def _attempt(self, client: httpx.AsyncClient, parcel: Parcel) -> Delivery:
        await self._pacer.wait()
        started = time.monotonic()
        try:
            async with asyncio.timeout(self._limits.timeout):
                delivery = await self._follow(client, self._build(client, parcel))
        except TimeoutError:
            raise Interrupted(f"no whole reply within --timeout {self._limits.timeout:g} s") from None
        except (httpx.ConnectError, httpx.ProxyError) as error:
            raise Unreachable(self.redact_error(str(error)) or "no connection") from error
        except (httpx.LocalProtocolError, httpx.InvalidURL, UnicodeError) as error:
            raise Failure(f"the request is not valid HTTP ({type(error).__name__})") from error
        except httpx.TransportError as error:
            raise Interrupted("the connection broke", str(error) or type(error).__name__) from error
        self._pacer.note_reply(time.monotonic() - started)
        return delivery

    def _build(self, client: httpx.AsyncClient, parcel: Parcel) -> httpx.Request:
        request, headers, content = parcel.request, for_conversation(self._headers, parcel.conversation), b""
        if request.body is not None:
            content = str(request.body).encode() if request.content_type else dumps(request.body)
            headers = {"content-type": request.content_type or "application/json", **headers}
        if parcel.wrap:
            content, more = parcel.wrap(content)
            headers |= more
        url = address(self._url, request.path, request.query_string)
        return client.build_request(request.method, url, content=content or None, headers=headers)

    async def _follow(self, client: httpx.AsyncClient, request: httpx.Request) -> Delivery:
        for _ in range(1 + _MOST_REDIRECTS):
            response = await client.send(request, stream=True)
            body = await self._read(response)
            if response.is_success:
                return Delivery(response.status_code, body, response.headers)
            if response.next_request is None:
                raise self._bad_status(response, body)
            request = response.next_request
            # The other redirects drop the body, and usually lead to a sign-in page.
            if response.status_code not in (307, 308) or _origin(request.url) != _origin(self._url):
                where = shown(request.url)
                raise Redirected(f"HTTP {response.status_code}: a redirect to {where} was not followed")
        raise Redirected(f"more than {_MOST_REDIRECTS} redirects")

    async def _read(self, response: httpx.Response) -> bytes:
        body = bytearray()
        try:
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > self._limits.max_bytes:
                    raise Failure(f"the reply is larger than --max-bytes {self._limits.max_bytes}")
        finally:
            await response.aclose()
        return bytes(body)

    def _bad_status(self, response: httpx.Response, body: bytes) -> Failure:
        text = ""
        with suppress(ReadError):
            text = self.redact_error(decode(body, response.headers, self._limits.max_bytes))
        excerpt = " ".join(text.split())[:_EXCERPT_LENGTH]
        failure = BadStatus(response.status_code, excerpt)
        if failure.passing and (seconds := retry_after(response)):
            if seconds > LONGEST_RETRY_AFTER:
                failure = BadStatus(response.status_code, f"it asks us to wait {seconds:.0f} s")
                failure.passing = False
            else:
                self._pacer.hold(seconds)
        return failure


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port
