"""Long work in a thread that leaves the event loop its share of the interpreter.

A thread alone is not enough. The loop gives the interpreter up at every system call, a dozen times for one
request, and gets it back only after the switch interval, or after a call into C has returned.
"""

import gc
import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

LONG = 128 * 1024
"""From this many bytes on, one call into C can be felt."""
SWITCH_SECONDS = 0.00025

_lock = threading.Lock()
_postponing = threading.Lock()
_workers = 0
_usual = 0.0


@contextmanager
def switching_often() -> Iterator[None]:
    """Lower the process's switch interval, until the last such block has ended."""
    global _workers, _usual
    with _lock:
        if not _workers:
            _usual = sys.getswitchinterval()
            sys.setswitchinterval(min(_usual, SWITCH_SECONDS))
        _workers += 1
    try:
        yield
    finally:
        with _lock:
            _workers -= 1
            if not _workers:
                sys.setswitchinterval(_usual)


@contextmanager
def postponing_full_collections() -> Iterator[None]:
    """A full collection stops every thread, for as long as it takes to walk all that the work has built.

    Young objects are still collected. While one such block runs, another changes nothing.
    """
    if not _postponing.acquire(blocking=False):
        yield
        return
    usual = gc.get_threshold()
    gc.set_threshold(*usual[:2], 2**30)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        _postponing.release()


def parse_json(text: str | bytes | bytearray) -> Any:
    """`json.loads`. On a long text it calls back into Python, where other threads get their turn."""
    if len(text) < LONG:
        return json.loads(text)
    return json.loads(
        text,
        object_hook=lambda value: value,
        parse_int=lambda digits: int(digits),
        parse_float=lambda digits: float(digits),
    )
