"""Calling the user's functions."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import anyio

from factbound.guard.errors import ConfigError
from factbound.guard.rows import Row
from factbound.guard.verdict import Verdict

T = TypeVar("T")
VerdictFunction = Callable[[Verdict, Row], T | Awaitable[T]]

THREADS = 8


class Callback:
    """A plain function runs in a worker thread, as a plain handler does, so that it may block."""

    def __init__(self, option: str, function: VerdictFunction[Any]) -> None:
        try:
            inspect.signature(function).bind(None, None)
        except (TypeError, ValueError):
            raise ConfigError(f"{option} must be a function of two arguments: (verdict, row).") from None
        self._function = function
        # Its own allowance: a slow hook must not use up the threads that the app's handlers run in.
        self._threads = anyio.CapacityLimiter(THREADS)

    async def __call__(self, verdict: Verdict, row: Row) -> Any:
        if inspect.iscoroutinefunction(self._function):
            return await self._function(verdict, row)
        result = await anyio.to_thread.run_sync(self._function, verdict, row, limiter=self._threads)
        return await result if inspect.isawaitable(result) else result
