"""Concurrency that halves when the provider throttles and creeps back when it stops."""

import asyncio
import time
from collections import deque
from collections.abc import Callable


class Gate:
    """A first come, first served semaphore whose size can change."""

    def __init__(self, size: Callable[[], int]) -> None:
        self._size = size
        self._inside = 0
        self._queue: deque[asyncio.Event] = deque()

    async def __aenter__(self) -> None:
        turn = asyncio.Event()
        self._queue.append(turn)
        self.admit()
        try:
            await turn.wait()
        except asyncio.CancelledError:
            if turn.is_set():
                await self.__aexit__()
            else:
                self._queue.remove(turn)
            raise

    async def __aexit__(self, *exception: object) -> None:
        self._inside -= 1
        self.admit()

    def admit(self) -> None:
        while self._queue and self._inside < self._size():
            self._inside += 1
            self._queue.popleft().set()


class Throttle:
    """Rows share the limit with calls, so that a row does not spend its deadline queueing behind new ones."""

    def __init__(self, concurrency: int) -> None:
        self.concurrency = concurrency
        self.rows = Gate(lambda: int(self._limit))
        self.calls = Gate(lambda: int(self._limit))
        self._limit = float(concurrency)
        self._resume_at = 0.0
        self._halved_at = 0.0

    @property
    def pause(self) -> float:
        """Seconds until the provider wants to hear from us again."""
        return max(0.0, self._resume_at - time.monotonic())

    def slow_down(self, sent_at: float, seconds: float) -> None:
        now = time.monotonic()
        self._resume_at = max(self._resume_at, now + seconds)
        # Calls that were already in flight all hit the same wall, which is one signal.
        if sent_at >= self._halved_at:
            self._limit = max(1.0, self._limit / 2)
            self._halved_at = now

    def speed_up(self) -> None:
        self._limit = min(float(self.concurrency), self._limit + 1 / (_CALM_ROUNDS * self._limit))
        self.rows.admit()
        self.calls.admit()


# Full rounds of calls without a 429 that earn one more slot.
_CALM_ROUNDS = 4
