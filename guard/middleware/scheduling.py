"""Where each step of an inspection runs: on the event loop, in a thread, or in another process."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import anyio

from factbound.guard.fairness import LONG, TooManySteps, at_most
from factbound.guard.faults import Faults
from factbound.guard.middleware import processes
from factbound.guard.middleware.examining import Examiner

T = TypeVar("T")

# Past these, work can take long enough for other chats to notice. Less is not worth moving.
MOST_BYTES_ON_THE_LOOP = 32 * 1024
MOST_CHECKED_ON_THE_LOOP = 8 * 1024
MOST_IN_QUESTION_ON_THE_LOOP = 5
# What a check costs, in letters of the facts. Numbers cost most, and those of the reply most of all.
DIGIT_WEIGHT = 8
REPLY_WEIGHT = 10


def weight_of(text: bytes) -> int:
    """A long text is heavy whatever it holds."""
    digits = 0 if len(text) > LONG else len(text) - len(text.translate(None, b"0123456789"))
    return len(text) + (DIGIT_WEIGHT - 1) * digits


class Scheduler:
    def __init__(self, examiner: Examiner, faults: Faults, *, use_processes: bool) -> None:
        self._examiner, self._faults = examiner, faults
        self._portable = processes.portable(examiner) if use_processes else None
        self._threads = anyio.CapacityLimiter(4)
        # Two queues, so that a large job never waits for a huge one. Each keeps one process busy at most.
        self._queues = anyio.CapacityLimiter(1), anyio.CapacityLimiter(1)

    async def here(self, work: Callable[[], T], size: int) -> T:
        """For work on the app's own objects."""
        return work() if size <= MOST_BYTES_ON_THE_LOOP else await _in_thread(work, self._threads)

    async def reading(self, size: int, step: Callable[..., T], *arguments: Any) -> T:
        """A method of the examiner that parses so many bytes."""
        if size <= LONG:
            return await self.here(partial(step, self._examiner, *arguments), size)
        return await self._apart(step, arguments, huge=size > 4 * LONG)

    async def checking(self, weight: int, step: Callable[..., T], *arguments: Any) -> T:
        if weight <= MOST_CHECKED_ON_THE_LOOP:
            with suppress(TooManySteps), at_most(MOST_IN_QUESTION_ON_THE_LOOP):
                return step(self._examiner, *arguments)
        return await self._apart(step, arguments, huge=weight > LONG)

    async def _apart(self, step: Callable[..., T], arguments: tuple[Any, ...], *, huge: bool) -> T:
        return await _in_thread(partial(self._run, step, arguments), self._queues[huge])

    def _run(self, step: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        """Whatever becomes of the other process, the reply gets its check."""
        if (portable := self._portable) is not None:
            try:
                result: T = processes.run(portable, step, arguments)
                return result
            except processes.NoProcessError as error:
                self._portable = None
                self._faults.report("processes", f"None can be started ({error}). Checks will use threads.")
            except processes.NotDoneError as error:
                self._faults.report("processes", error)
        return step(self._examiner, *arguments)


async def _in_thread(work: Callable[[], T], limiter: anyio.CapacityLimiter) -> T:
    """A request that is being cancelled still gets its verdict."""
    with anyio.CancelScope(shield=True):
        done: T = await anyio.to_thread.run_sync(work, limiter=limiter)
    return done
