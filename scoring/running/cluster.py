"""A judge whose batches run on a Ray cluster. Rules, scrubbing, cache and order stay in this process."""

import asyncio
import logging
import os
import pickle
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from factbound.guard.errors import ConfigError, FactboundError, needs_extra
from factbound.scoring.judges.base import Answer, Case, Judge, JudgeUnusable

RETRIES = 3
CONNECT_SECONDS = 10


@contextmanager
def on_cluster(judge: Judge, address: str) -> Iterator[tuple[Judge, int]]:
    """The judge's stand-in, and how many batches the cluster can take at once."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    with needs_extra("ray"):
        import ray

    ours = not ray.is_initialized()
    if ours:
        _connect(ray, address)
    try:
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0))
        # max_calls=0 keeps a GPU worker, and so its model, alive between batches.
        task = ray.remote(num_gpus=min(gpus, 1), max_calls=0, max_retries=RETRIES)(_judge_batch)
        yield _RemoteJudge(judge, task), max(1, gpus or int(resources.get("CPU", 0)))
    finally:
        if ours:
            ray.shutdown()


def _connect(ray: Any, address: str) -> None:
    if address.lower() == "local":
        raise ConfigError(
            "--ray joins a cluster and starts none. Run `ray start --head`, and give its address."
        )
    try:
        head = urlsplit(address if "://" in address else f"//{address}")
        if head.port:
            # Ray itself would keep trying for many minutes.
            socket.create_connection((head.hostname, head.port), timeout=CONNECT_SECONDS).close()
        ray.init(address=address, log_to_driver=False, logging_level=logging.WARNING)
    except (OSError, ValueError) as error:
        raise JudgeUnusable(f"Could not join the Ray cluster at {address}: {error}") from error


class _RemoteJudge:
    def __init__(self, judge: Judge, task: Any) -> None:
        self.identity = judge.identity
        self.scale = judge.scale
        self.batch_size = judge.batch_size
        self._pickled = pickle.dumps(judge)
        self._task = task

    async def judge(self, cases: Sequence[Case]) -> Sequence[Answer]:
        answers: Sequence[Answer] | FactboundError = await self._task.remote(self._pickled, cases)
        if isinstance(answers, FactboundError):
            raise answers
        return answers


def _judge_batch(pickled: bytes, cases: Sequence[Case]) -> Sequence[Answer] | FactboundError:
    """Runs on a worker. Our own errors are returned, since Ray would wrap them in a traceback."""
    try:
        return asyncio.run(_loaded(pickled).judge(cases))
    except FactboundError as error:
        return error


@lru_cache(maxsize=1)
def _loaded(pickled: bytes) -> Judge:
    judge: Judge = pickle.loads(pickled)
    if load := getattr(judge, "load", None):
        load()
    return judge
