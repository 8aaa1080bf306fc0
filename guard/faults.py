"""Faults inside the guard. They are logged and counted, and never reach the chat."""

import logging
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from factbound.guard.errors import FactboundError

QUIET_SECONDS = 60

logger = logging.getLogger("factbound")


class Faults:
    """Counts every fault, and logs each place's at most once a minute."""

    def __init__(self, on_fault: Callable[[str], None] | None = None) -> None:
        self.counts: Counter[str] = Counter()
        self._on_fault = on_fault
        self._quiet_until: dict[str, float] = {}

    def report(self, where: str, error: BaseException | str) -> None:
        """`where` is one of a few fixed names, since it becomes a metric's attribute. Never raises."""
        self.counts[where] += 1
        # The host's log handlers and meters can be broken too, and there is nowhere left to say so.
        with suppress(Exception):
            self._log(where, error)
        if self._on_fault:
            with suppress(Exception):
                self._on_fault(where)

    def _log(self, where: str, error: BaseException | str) -> None:
        now = monotonic()
        if now >= self._quiet_until.get(where, now):
            self._quiet_until[where] = now + QUIET_SECONDS
            logger.warning("factbound %s (fault %d): %s", where, self.counts[where], _describe(error))


def _describe(error: BaseException | str) -> str:
    """An unknown exception's message may quote the conversation, so only its type and stack are logged."""
    if isinstance(error, str | FactboundError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return str(error)
    stack = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__}\n{stack}".rstrip()
