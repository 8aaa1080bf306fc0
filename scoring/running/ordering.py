"""Judging many rows at once behind a plain iterator that keeps their order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future

from factbound.scoring.deciding import Bar, Question
from factbound.scoring.judges.base import Answer
from factbound.scoring.results import Result
from factbound.scoring.running.background import BackgroundLoop
from factbound.scoring.running.session import Session

Step = Result | Question

# A batch is sent unfilled rather than hold more than this many rows per place in it.
_ROWS_PER_PLACE = 8


def in_order(
    steps: Iterable[Step], session: Session, bar: Bar, *, batch_size: int, ahead: int
) -> Iterator[Result]:
    """Answer the questions among the steps, reading at most `ahead` batches past the oldest open one."""
    window: deque[tuple[list[Step], Future[list[Answer]]]] = deque()

    def oldest() -> Iterator[Result]:
        batch, future = window.popleft()
        answers = iter(future.result())
        return (bar.weigh(step.row, next(answers)) if isinstance(step, Question) else step for step in batch)

    with BackgroundLoop(session.aclose) as loop:
        for batch in _batches(steps, batch_size):
            cases = [step.case for step in batch if isinstance(step, Question)]
            window.append((batch, loop.submit(session.answer(cases))))
            while window and (len(window) > ahead or window[0][1].done()):
                yield from oldest()
        while window:
            yield from oldest()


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
