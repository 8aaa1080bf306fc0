"""Long work that leaves the event loop its share of the interpreter.

The loop gives the interpreter up at every system call, a dozen times for one request. Each time a busy
thread keeps it for 5 ms, or until a call into C has returned, unless that thread gives way by itself.
"""

import asyncio
import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import Any, TypeVar

T = TypeVar("T")

LONG = 128 * 1024
"""From this many bytes on, one call into C can be felt."""

_ITEMS_AT_A_TIME = 256
_steps_left: ContextVar[int | None] = ContextVar("steps_left", default=None)


class TooManySteps(BaseException):
    """Like a cancellation, it is no fault, and must get past the handlers of faults."""


@contextmanager
def at_most(steps: int) -> Iterator[None]:
    """For work whose cost shows only as it goes. It must be safe to break off and start again."""
    token = _steps_left.set(steps)
    try:
        yield
    finally:
        _steps_left.reset(token)


def take_a_costly_step() -> None:
    if (left := _steps_left.get()) is not None:
        if not left:
            raise TooManySteps
        _steps_left.set(left - 1)


def give_way() -> None:
    time.sleep(0)


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """For a loop over many small items."""
    for number, item in enumerate(items, 1):
        if not number % _ITEMS_AT_A_TIME:
            give_way()
        yield item


def parse_json(text: str | bytes | bytearray) -> Any:
    """`json.loads`. On a long text it calls back into Python, where other threads get their turn."""
    if len(text) < LONG:
        return json.loads(text)
    pace = giving_way(count())

    def paced(value: T) -> T:
        next(pace)
        return value

    return json.loads(
        text,
        object_hook=paced,
        parse_int=lambda digits: paced(int(digits)),
        parse_float=lambda digits: paced(float(digits)),
    )


def on_asyncio() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
