"""Puts questions to one judge under one policy, many at once but in order, and counts what that uses."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from factbound.guard.errors import ConfigError
from factbound.scoring.deciding import Bar, Question
from factbound.scoring.judges.base import Answer, Case, Judge
from factbound.scoring.judges.hosted.judge import HostedJudge
from factbound.scoring.judges.hosted.money import Meter, Tokens
from factbound.scoring.results import Result
from factbound.scoring.running.cache import Cache
from factbound.scoring.running.cluster import on_cluster
from factbound.scoring.running.session import BackgroundLoop, JudgeSession
from factbound.scoring.running.usage import Policy, Usage

Step = Result | Question
AnyJudge = Judge | HostedJudge

# Enough that one slow row does not leave the other slots idle.
_ROWS_AHEAD_PER_SLOT = 64
# A batch is sent unfilled rather than hold more than this many rows per place in it.
_ROWS_PER_PLACE = 8


class Runner:
    def __init__(self, judge: AnyJudge, bar: Bar, policy: Policy) -> None:
        self._judge = judge
        self._hosted = judge if isinstance(judge, HostedJudge) else None
        self._bar = bar
        self._policy = policy
        self._meter = Meter(self._hosted.price if self._hosted else None, policy.max_cost)
        self._rows: Counter[str] = Counter()
        if self._hosted and self._hosted.price is None and policy.max_cost is not None:
            raise ConfigError(
                f"--max-cost needs the price of {judge.identity.model}, which is unknown. Set input_price "
                f"and output_price, per million tokens, in the [judges.{judge.identity.name}] table."
            )

    @property
    def usage(self) -> Usage:
        meter = self._meter
        return Usage(
            judged=self._rows["judged"],
            cache_hits=self._rows["cache_hits"],
            calls=meter.calls,
            throttled=meter.throttled,
            input_tokens=meter.tokens.input,
            output_tokens=meter.tokens.output,
            cost=None if meter.calls and meter.price is None else meter.spent,
            unmetered=meter.unmetered,
            over_budget=meter.exhausted,
        )

    def run(self, steps: Iterable[Step]) -> Iterator[Result]:
        """Answer the questions among the steps, reading only a few batches past the oldest open one."""
        window: deque[tuple[list[Step], Future[list[Answer]]]] = deque()
        with self._placed() as (judge, slots):
            session = self._session(judge, slots)
            ahead = slots * max(2, _ROWS_AHEAD_PER_SLOT // judge.batch_size)
            with BackgroundLoop(session.aclose) as loop:
                for batch in _batches(steps, judge.batch_size):
                    cases = [step.case for step in batch if isinstance(step, Question)]
                    window.append((batch, loop.submit(session.answer(cases))))
                    while window and (len(window) > ahead or window[0][1].done()):
                        yield from self._weighed(*window.popleft())
                while window:
                    yield from self._weighed(*window.popleft())

    def _weighed(self, batch: list[Step], answered: Future[list[Answer]]) -> Iterator[Result]:
        answers = iter(answered.result())
        for step in batch:
            if isinstance(step, Question):
                yield replace(self._bar.weigh(step.row, next(answers)), review=step.review)
            else:
                yield step

    def estimate(self, cases: Iterable[Case]) -> Usage:
        cache, hosted = self._cache(), self._hosted
        judged = cache_hits = calls = 0
        tokens = Tokens()
        for case in cases:
            if cache and cache.get(case):
                cache_hits += 1
                continue
            judged += 1
            expected = hosted.expected_calls(case) * hosted.repeats if hosted else []
            calls, tokens = calls + len(expected), sum(expected, tokens)
        if cache:
            cache.close()
        price, cap = self._meter.price, self._policy.max_cost
        cost = price.of(tokens) if price else None
        return Usage(
            judged=judged,
            cache_hits=cache_hits,
            calls=calls,
            input_tokens=tokens.input,
            output_tokens=tokens.output,
            cost=cost,
            over_budget=cost is not None and cap is not None and cost > cap,
        )

    def sign_in(self) -> None:
        with self._placed() as (judge, slots):
            session = self._session(judge, slots)
            with BackgroundLoop(session.aclose) as loop:
                loop.submit(session.sign_in()).result()

    def _placed(self) -> AbstractContextManager[tuple[AnyJudge, int]]:
        """The judge where it will work, and how many batches it can take at once."""
        if isinstance(self._judge, HostedJudge):
            return nullcontext((self._judge, self._policy.concurrency))
        if self._policy.ray:
            return on_cluster(self._judge, self._policy.ray)
        return nullcontext((self._judge, 1))

    def _session(self, judge: AnyJudge, slots: int) -> JudgeSession:
        return JudgeSession(
            judge,
            concurrency=slots,
            deadline=self._policy.deadline,
            cache=self._cache(),
            meter=self._meter,
            rows=self._rows,
        )

    def _cache(self) -> Cache | None:
        scope = self._hosted.cache_scope if self._hosted else ()
        return Cache(self._policy.cache, (self._judge.identity, scope)) if self._policy.cache else None


def _batches(steps: Iterable[Step], size: int) -> Iterator[list[Step]]:
    batch: list[Step] = []
    questions = 0
    for step in steps:
        batch.append(step)
        questions += isinstance(step, Question)
        if questions == size or len(batch) == size * _ROWS_PER_PLACE:
            yield batch
            batch, questions = [], 0
    if batch:
        yield batch
