"""Where the middleware keeps what each conversation's earlier turns learned."""

import hashlib
import threading
from array import array
from collections import OrderedDict, deque
from contextlib import suppress
from time import monotonic, sleep
from typing import Any, Protocol
from urllib.parse import urlsplit

import anyio

from factbound.guard.errors import ConfigError, FactboundError, needs_extra
from factbound.guard.turns import FORGOTTEN, counted

DAY = 24 * 3600


class MemoryDownError(FactboundError):
    """The store did not answer in time."""


class Memory(Protocol):
    async def exchange(self, key: bytes, memo: bytes) -> list[bytes]:
        """Add a turn's memo to its conversation's, and return those from before it, oldest first."""


def memory_at(option: object) -> Memory | None:
    """What the middleware's `memory` option means."""
    if isinstance(option, bool):
        return LocalMemory() if option else None
    if isinstance(option, str):
        return RedisMemory(option)
    if option is None or isinstance(option, LocalMemory | RedisMemory):
        return option or LocalMemory()
    raise ConfigError("memory must be a redis:// URL, a LocalMemory, a RedisMemory, or False for none.")


def key_of(conversation: str, replayed: bool) -> bytes:
    """A replay neither sees nor changes what live traffic remembers under the same id."""
    text = conversation.encode(errors="surrogatepass")
    return hashlib.blake2b(text, digest_size=16, person=b"replay" if replayed else b"live").digest()


class LocalMemory:
    """This process's conversations. The one that has been silent longest is forgotten first."""

    _SLOTS = 2**18

    def __init__(
        self, *, seconds: float = DAY, max_conversations: int = 10_000, max_bytes: int = 64 * 2**20
    ) -> None:
        _above_zero(seconds=seconds, max_conversations=max_conversations, max_bytes=max_bytes)
        self._seconds, self._max_conversations, self._max_bytes = seconds, max_conversations, max_bytes
        self._conversations: OrderedDict[bytes, tuple[float, list[bytes]]] = OrderedDict()
        self._bytes = 0
        # A fingerprint of each forgotten conversation, so that one which resumes is not taken for new.
        self._forgotten = array("I", [0]) * self._SLOTS
        self._lock = threading.Lock()

    async def exchange(self, key: bytes, memo: bytes) -> list[bytes]:
        with self._lock:
            now = monotonic()
            self._forget(now)
            slot, fingerprint = self._mark(key)
            _, earlier = self._conversations.pop(key, (0, []))
            self._bytes -= sum(map(len, earlier))
            if not earlier and self._forgotten[slot] == fingerprint:
                earlier = [FORGOTTEN]
            memos = [*earlier, memo]
            if (count := counted(memos)) < len(memos):
                memos = [FORGOTTEN, *memos[-count:]]
            self._conversations[key] = now + self._seconds, memos
            self._bytes += sum(map(len, memos))
            self._forget(now)
            return earlier

    def _forget(self, now: float) -> None:
        while self._conversations:
            key, (expiry, memos) = next(iter(self._conversations.items()))
            full = len(self._conversations) > self._max_conversations or self._bytes > self._max_bytes
            if not full and expiry > now:
                return
            del self._conversations[key]
            self._bytes -= sum(map(len, memos))
            slot, fingerprint = self._mark(key)
            self._forgotten[slot] = fingerprint

    def _mark(self, key: bytes) -> tuple[int, int]:
        return int.from_bytes(key[:4]) % self._SLOTS, int.from_bytes(key[4:8]) | 1


class RedisMemory:
    """Conversations in Redis or Valkey, shared by every worker.

    After one failure no chat waits for the store. Their memos queue, and a thread writes them when it is
    back: without them, later turns would be held to facts that are out of date.
    """

    RETRY_SECONDS = 0.5
    BACKLOG_BYTES = 16 * 2**20
    _SOCKET_SECONDS = 2

    def __init__(
        self, url: str, *, seconds: float = DAY, timeout: float = 0.2, prefix: str = "factbound:"
    ) -> None:
        _above_zero(seconds=seconds, timeout=timeout)
        with needs_extra("redis"):
            import redis
            from redis.backoff import NoBackoff
            from redis.retry import Retry
        try:
            urlsplit(url).port  # noqa: B018
            self._client: Any = redis.Redis.from_url(
                url,
                socket_timeout=max(timeout, self._SOCKET_SECONDS),
                socket_connect_timeout=max(timeout, self._SOCKET_SECONDS),
                retry=Retry(NoBackoff(), 1),  # A connection that has been idle may have been closed.
            )
        except ValueError:
            # The error could quote a password.
            raise ConfigError("memory is not a URL such as redis://localhost:6379/0.") from None
        self._milliseconds, self._timeout, self._prefix = int(seconds * 1000), timeout, prefix
        self._threads = anyio.CapacityLimiter(16)
        self._lock = threading.Lock()
        self._backlog: deque[tuple[bytes, bytes]] = deque()
        self._backlog_bytes = 0
        self._catching_up: threading.Thread | None = None
        self._why = ""

    async def exchange(self, key: bytes, memo: bytes) -> list[bytes]:
        if self._catching_up is None:
            self._why = f"did not answer within {self._timeout:g} s"
            with anyio.move_on_after(self._timeout, shield=True):
                try:
                    return await anyio.to_thread.run_sync(
                        self._exchange, key, memo, abandon_on_cancel=True, limiter=self._threads
                    )
                except Exception as error:
                    self._why = f"failed with {type(error).__name__}"
        self._defer(key, memo)
        raise MemoryDownError(f"The memory store {self._why}.")

    def _exchange(self, key: bytes, memo: bytes) -> list[bytes]:
        name = self._prefix + key.hex()
        steps = self._client.pipeline().lrange(name, 0, -1).rpush(name, memo)
        earlier: list[bytes] = steps.pexpire(name, self._milliseconds).execute()[0]
        if (keep := counted([*earlier, memo]) + 1) <= len(earlier):
            self._client.ltrim(name, -keep, -1)
        return earlier

    def _defer(self, key: bytes, memo: bytes) -> None:
        """If the memo was written after all, a second copy does no harm."""
        with self._lock:
            # When there is no room for it, a later turn at least learns that something is missing.
            memo = memo if self._backlog_bytes < self.BACKLOG_BYTES else FORGOTTEN
            if self._backlog_bytes < 2 * self.BACKLOG_BYTES:
                self._backlog.append((key, memo))
                self._backlog_bytes += _weight(memo)
            # A thread does not survive a fork.
            if self._catching_up is None or not self._catching_up.is_alive():
                self._catching_up = threading.Thread(
                    target=self._catch_up, name="factbound-memory", daemon=True
                )
                self._catching_up.start()

    def _catch_up(self) -> None:
        """Ends when the backlog is written and the store is quick again."""
        while True:
            with suppress(Exception):
                while self._backlog:
                    self._exchange(*self._backlog[0])
                    with self._lock:
                        self._backlog_bytes -= _weight(self._backlog.popleft()[1])
                started = monotonic()
                self._client.ping()
                if monotonic() - started < self._timeout:
                    with self._lock:
                        if not self._backlog:
                            self._catching_up = None
                            return
                    continue
            sleep(self.RETRY_SECONDS)


def _weight(memo: bytes) -> int:
    return len(memo) + 200


def _above_zero(**options: object) -> None:
    for name, value in options.items():
        if not (isinstance(value, int | float) and value > 0):
            raise ConfigError(f"{name} is {value!r}. Give a number above 0.")
