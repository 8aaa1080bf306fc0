"""One pass of a judge over many batches, under the run's deadline, cache and early stop."""

import asyncio
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any, Self, TypeVar

from factbound.guard.errors import FactboundError
from factbound.scoring.judges.base import (
    Answer,
    Case,
    Judge,
    JudgeError,
    Judgement,
    JudgeUnusable,
    NoReply,
    OverBudget,
)
from factbound.scoring.judges.hosted.chat import Chat
from factbound.scoring.judges.hosted.judge import HostedJudge
from factbound.scoring.judges.hosted.money import Meter
from factbound.scoring.judges.hosted.throttle import Throttle
from factbound.scoring.running.cache import Cache

T = TypeVar("T")

MAX_SILENT_BATCHES = 20
_CLOSING_SECONDS = 5
_TRIAL = Case("The door is red.", ("The door is red.",))


class JudgeSession:
    """Lives on one event loop. `meter` and `rows` outlive it, and add up over a scorer's passes."""

    def __init__(
        self,
        judge: Judge | HostedJudge,
        *,
        concurrency: int,
        deadline: float,
        cache: Cache | None,
        meter: Meter,
        rows: Counter[str],
    ) -> None:
        self._judge = judge
        self._deadline = deadline
        self._cache = cache
        self._meter = meter
        self._rows = rows
        self._throttle = Throttle(concurrency)
        self._chat: Chat | None = None
        self._first_batch = asyncio.Lock()
        self._started = False
        self._silent = 0
        self._stopped: FactboundError | None = None

    async def answer(self, cases: Sequence[Case]) -> list[Answer]:
        async with self._throttle.rows:
            cached = [self._cache.get(case) if self._cache else None for case in cases]
            new = [case for case, found in zip(cases, cached, strict=True) if found is None]
            answers = await self._ask_in_turn(new) if new else []
            judged = sum(not isinstance(answer, OverBudget) for answer in answers)
            self._rows.update(cache_hits=len(cases) - len(new), judged=judged)
            fresh = iter(answers)
            return [found or next(fresh) for found in cached]

    async def sign_in(self) -> None:
        """Any answer will do, even one that is cut off. Only a refusal of the whole run is raised."""
        self._start()
        with suppress(JudgeError, TimeoutError):
            async with asyncio.timeout(self._deadline * self._judge.batch_size):
                if isinstance(self._judge, HostedJudge):
                    await self._judge.greet(self._connected(self._judge))
                else:
                    await self._judge.judge([_TRIAL])

    async def aclose(self) -> None:
        if self._chat:
            await self._chat.aclose()
        if self._cache:
            self._cache.close()

    async def _ask_in_turn(self, cases: Sequence[Case]) -> list[Answer]:
        """The first batch goes alone, so that a bad key costs one call."""
        try:
            async with self._first_batch:
                if self._stopped:
                    raise self._stopped
                if not self._started:
                    self._start()
                    return await self._ask(cases)
            return await self._ask(cases)
        except FactboundError as error:
            self._stopped = error
            raise

    def _start(self) -> None:
        if self._cache:
            self._cache.prepare()
        if load := getattr(self._judge, "load", None):
            load()
        self._started = True

    async def _ask(self, cases: Sequence[Case]) -> list[Answer]:
        answers = [self._validated(answer) for answer in await self._answers_or_errors(cases)]
        for case, answer in zip(cases, answers, strict=True):
            if self._cache and isinstance(answer, Judgement) and not answer.partial:
                self._cache.put(case, answer)
        self._silent = self._silent + 1 if all(isinstance(answer, NoReply) for answer in answers) else 0
        if self._silent >= MAX_SILENT_BATCHES:
            raise JudgeUnusable(f"The judge failed {self._silent} times in a row. Last: {answers[-1]}")
        return answers

    async def _answers_or_errors(self, cases: Sequence[Case]) -> Sequence[Answer]:
        try:
            async with asyncio.timeout(self._deadline * self._judge.batch_size):
                answers = await self._call(cases)
            if len(answers) != len(cases):
                raise JudgeError(f"The judge gave {len(answers)} answers for {len(cases)} rows.")
        except JudgeError as error:
            return [error] * len(cases)
        except TimeoutError:
            late = NoReply(f"The judge gave no verdict within {self._deadline:g} s (--judge-timeout).")
            return [late] * len(cases)
        except FactboundError:
            raise
        except Exception as error:
            return [NoReply(f"The judge raised {type(error).__name__}: {error}")] * len(cases)
        return answers

    async def _call(self, cases: Sequence[Case]) -> Sequence[Answer]:
        if isinstance(self._judge, HostedJudge):
            return [await self._judge.judge_through(self._connected(self._judge), case) for case in cases]
        return await self._judge.judge(cases)

    def _connected(self, judge: HostedJudge) -> Chat:
        self._chat = self._chat or Chat(judge.endpoint, self._throttle, self._meter, self._deadline)
        return self._chat

    def _validated(self, answer: Answer) -> Answer:
        if isinstance(answer, JudgeError):
            return answer
        if not self._judge.scale.holds(answer.score):
            return JudgeError(
                f"The judge's score, {answer.score!r}, is not on its scale of {self._judge.scale}."
            )
        return replace(answer, score=float(answer.score))


class BackgroundLoop:
    """An event loop of our own, so that a caller who is inside one already (a notebook, uvloop) can wait.

    On leaving, it cancels what was submitted and is unfinished, then awaits `close`.
    """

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
