"""Calling the user's functions, so that one which hangs cannot take the app with it."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from time import monotonic
from typing import Any, TypeVar

import anyio

from factbound.guard.errors import ConfigError, FactboundError
from factbound.guard.fairness import on_asyncio
from factbound.guard.rows import Row
from factbound.guard.telemetry import Telemetry
from factbound.guard.verdict import Verdict

T = TypeVar("T")
VerdictFunction = Callable[[Verdict, Row], T | Awaitable[T]]

THREADS = 8
BACKLOG = 200
"""The most calls of one function that may be unfinished."""
PATIENCE_SECONDS = 0.5
"""How long a request stays for its hook, so that a test client finds it called. The reply is out."""
CLOSE_SECONDS = 2


class DroppedError(FactboundError):
    """A call was given up. `cause` is a fixed word."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


class Callback:
    """A plain function runs in a thread of its own, so that it may block without using up the app's."""

    def __init__(self, option: str, function: VerdictFunction[Any], seconds: float) -> None:
        try:
            inspect.signature(function).bind(None, None)
        except (TypeError, ValueError):
            raise ConfigError(f"{option} must be a function of two arguments: (verdict, row).") from None
        self._option, self._function, self._seconds = option, function, seconds
        self._is_async = inspect.iscoroutinefunction(function)
        self._running = threading.Semaphore(THREADS)
        self._unfinished = threading.Semaphore(BACKLOG)

    async def __call__(self, verdict: Verdict, row: Row) -> Any:
        with anyio.move_on_after(self._seconds):
            result = self._function(verdict, row) if self._is_async else await self._in_thread(verdict, row)
            return await result if inspect.isawaitable(result) else result
        raise DroppedError("timeout", f"{self._option} took longer than hook_seconds={self._seconds:g}.")

    def too_many(self) -> DroppedError:
        return DroppedError(
            "backlog", f"{BACKLOG} calls of {self._option} are unfinished, so more are dropped."
        )

    async def _in_thread(self, verdict: Verdict, row: Row) -> Any:
        """A daemon thread: the pools of anyio and asyncio would keep the process from exiting."""
        if not self._unfinished.acquire(blocking=False):
            raise self.too_many()
        future: Future[Any] = Future()
        arguments = (self._work, future, verdict, row)
        try:
            threading.Thread(target=contextvars.copy_context().run, args=arguments, daemon=True).start()
        except RuntimeError:
            self._unfinished.release()
            raise
        if on_asyncio():
            return await asyncio.wrap_future(future)
        return await anyio.to_thread.run_sync(future.result, self._seconds + 1, abandon_on_cancel=True)

    def _work(self, future: Future[Any], verdict: Verdict, row: Row) -> None:
        try:
            if self._running.acquire(timeout=self._seconds):
                try:
                    if future.set_running_or_notify_cancel():
                        future.set_result(self._function(verdict, row))
                except Exception as error:
                    # A future cannot carry StopIteration to a coroutine.
                    future.set_exception(RuntimeError() if isinstance(error, StopIteration) else error)
                finally:
                    self._running.release()
        finally:
            self._unfinished.release()


class Hook:
    """`on_verdict`. Each call is a task apart from the request, which a server would count and wait for."""

    def __init__(self, function: VerdictFunction[object], seconds: float, telemetry: Telemetry) -> None:
        self._callback = Callback("on_verdict", function, seconds)
        self._telemetry = telemetry
        self._started: dict[asyncio.Task[None], float] = {}

    async def __call__(self, verdict: Verdict, row: Row) -> None:
        """Never raises."""
        if len(self._started) >= BACKLOG:
            return self._drop(self._callback.too_many())
        # A request that is being cancelled has a verdict too.
        with anyio.CancelScope(shield=True):
            if not on_asyncio():
                return await self._call(verdict, row)
            now = monotonic()
            patience = next(iter(self._started.values()), now) + PATIENCE_SECONDS - now
            task = asyncio.create_task(self._call(verdict, row))
            self._started[task] = now
            task.add_done_callback(self._started.pop)
            if patience > 0 and len(self._started) <= THREADS:
                await asyncio.wait([task], timeout=patience)
        return None

    async def close(self) -> None:
        loop = asyncio.get_running_loop() if self._started else None
        if ours := [task for task in list(self._started) if task.get_loop() is loop]:
            _, unfinished = await asyncio.wait(ours, timeout=CLOSE_SECONDS)
            for task in unfinished:
                task.cancel()
            await asyncio.wait(ours, timeout=PATIENCE_SECONDS)

    async def _call(self, verdict: Verdict, row: Row) -> None:
        try:
            await self._callback(verdict, row)
        except asyncio.CancelledError:
            self._drop(DroppedError("shutdown", "on_verdict was still running at shutdown."))
            raise
        except DroppedError as dropped:
            self._drop(dropped)
        except Exception as error:
            self._telemetry.faults.report("hook", error)

    def _drop(self, dropped: DroppedError) -> None:
        self._telemetry.hook_dropped(dropped.cause)
        self._telemetry.faults.report("dropped hooks", dropped)
