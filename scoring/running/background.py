"""An event loop of our own, so that a caller who is inside one already (a notebook, uvloop) can wait."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, Self, TypeVar

T = TypeVar("T")

_CLOSING_SECONDS = 5


class BackgroundLoop:
    """On leaving, cancels what was submitted and is unfinished, then awaits `close`."""

    def __init__(self, close: Callable[[], Awaitable[None]]) -> None:
        self._close = close
        self._loop: Future[asyncio.AbstractEventLoop] = Future()
        self._finished = asyncio.Event()
        self._unfinished: set[Any] = set()
        self._thread = threading.Thread(target=self._run, name="factbound-judge", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.result().call_soon_threadsafe(self._finished.set)
        self._thread.join(_CLOSING_SECONDS)

    def submit(self, work: Awaitable[T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(self._tracked(work), self._loop.result())

    async def _tracked(self, work: Awaitable[T]) -> T:
        self._unfinished.add(task := asyncio.current_task())
        try:
            return await work
        finally:
            self._unfinished.remove(task)

    def _run(self) -> None:
        asyncio.run(self._serve())

    async def _serve(self) -> None:
        self._loop.set_result(asyncio.get_running_loop())
        await self._finished.wait()
        # Not every task: a cancelled row still needs the ones that it started, to wind up.
        for task in self._unfinished:
            task.cancel()
        await asyncio.gather(*self._unfinished, return_exceptions=True)
        await self._close()
