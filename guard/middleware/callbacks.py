"""Calling the user's functions."""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from starlette.concurrency import run_in_threadpool

from factbound.guard.errors import ConfigError
from factbound.guard.rows import Row
from factbound.guard.verdict import Verdict

T = TypeVar("T")
Callback = Callable[[Verdict, Row], T | Awaitable[T]]


def require_callback(option: str, function: Any) -> None:
    try:
        inspect.signature(function).bind(None, None)
    except (TypeError, ValueError):
        raise ConfigError(f"{option} must be a function of two arguments: (verdict, row).") from None


async def call(function: Callback[Any], verdict: Verdict, row: Row) -> Any:
    """A plain function runs in a worker thread, as a plain handler does, so that it may block."""
    if inspect.iscoroutinefunction(function):
        return await function(verdict, row)
    result = await run_in_threadpool(function, verdict, row)
    return await result if inspect.isawaitable(result) else result
