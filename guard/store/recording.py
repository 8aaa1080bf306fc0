"""Recording rows without ever making a request wait."""

import atexit
import hashlib
import os
import random
from functools import partial
from pathlib import Path
from time import monotonic

from factbound.guard.errors import ConfigError
from factbound.guard.locations import Location, is_remote, locate, reaching
from factbound.guard.rows import Row
from factbound.guard.store.lines import to_line
from factbound.guard.store.segments import Segments, expire
from factbound.guard.store.writer import PeriodicTask, Writer
from factbound.guard.telemetry import Telemetry

CLOSE_SECONDS = 10
RETENTION_SECONDS = 3600
UPLOAD_POLL_SECONDS = 5

# Our own generator: an app that seeds the shared one must not decide what is sampled, or be disturbed.
_chance = random.SystemRandom()


class TraceStore:
    """Appends rows to a folder, or to object storage through a local spool."""

    def __init__(
        self,
        location: Location,
        *,
        sample: float = 1.0,
        retention_days: int | None = 30,
        spool: Location = ".factbound/spool",
        upload_seconds: float = 60,
        telemetry: Telemetry | None = None,
    ) -> None:
        _validate(location, sample, retention_days, spool, upload_seconds)
        self._url = str(location).rstrip("/") if is_remote(location) else None
        # A folder for each destination, so that two stores can share a spool.
        self._folder = _writable(locate(spool) / _digest(self._url).hex() if self._url else locate(location))
        self._sample = sample
        self._retention_days = retention_days
        self._upload_seconds = upload_seconds
        self._telemetry = telemetry or Telemetry()
        self._faults = self._telemetry.faults
        # Threads do not survive a fork, so each process starts its own with its first row.
        self._running: dict[int, tuple[Writer, list[PeriodicTask]]] = {}
        self.dropped = 0

    def add(self, row: Row) -> None:
        """Queue the row if it is sampled. Never blocks or raises."""
        try:
            weight = sampling_weight(row, self._sample)
            if weight and not self._writer().put(to_line(row, weight)):
                self._drop(1, "queue_full", "rows are being dropped: the disk is full, failing or too slow")
        except Exception as error:
            self._drop(1, "unrecordable", error)

    def flush(self) -> None:
        """Write what is queued to the folder or the spool. It blocks."""
        if running := self._running.get(os.getpid()):
            running[0].flush()

    def close(self) -> None:
        """Write and upload what is left, blocking for ten seconds at most. A later row reopens the store."""
        if running := self._running.pop(os.getpid(), None):
            atexit.unregister(self.close)
            deadline = monotonic() + CLOSE_SECONDS
            writer, tasks = running
            writer.stop(deadline)
            for task in tasks:
                task.stop(deadline)

    def _writer(self) -> Writer:
        return (self._running.get(os.getpid()) or self._start())[0]

    def _start(self) -> tuple[Writer, list[PeriodicTask]]:
        segments, tasks = Segments(self._folder), []
        if self._url:
            from factbound.guard.store.spool import SpooledSegments, upload

            segments = SpooledSegments(self._folder, self._upload_seconds)
            seconds = min(self._upload_seconds, UPLOAD_POLL_SECONDS)
            tasks.append(
                PeriodicTask("upload", partial(upload, self._folder, self._url), seconds, self._faults)
            )
        if self._retention_days:
            retention = partial(self._expire, self._retention_days)
            tasks.append(PeriodicTask("retention", retention, RETENTION_SECONDS, self._faults))
        lost = partial(self._drop, cause="unwritten", why="rows were still unwritten at shutdown")
        ours = Writer(segments, self._faults, lost), tasks

        # Of two threads that get here together, one wins. A lock could be inherited, held, by a fork.
        running = self._running.setdefault(os.getpid(), ours)
        if running is ours:
            try:
                ours[0].start()
                for task in tasks:
                    task.start()
            except RuntimeError:
                # The system has no thread to spare. The next row tries again.
                del self._running[os.getpid()]
                raise
            atexit.register(self.close)
        return running

    def _expire(self, days: int) -> None:
        expire(self._folder, days)
        if self._url:
            with reaching(self._url):
                expire(locate(self._url), days)

    def _drop(self, count: int, cause: str, why: Exception | str) -> None:
        self.dropped += count
        self._telemetry.dropped(count, cause)
        self._faults.report("dropped traces", why)


def sampling_weight(row: Row, sample: float) -> float:
    """How many rows this one stands for: one over its chance of being kept, or 0 if it is not kept.

    A conversation's lot is drawn from its id, so that every worker keeps the same ones.
    """
    if sample == 1 or (row.verdict is not None and row.verdict.grounded is False):
        return 1.0
    lot = int.from_bytes(_digest(row.conversation)) / 2**64 if row.conversation else _chance.random()
    return 1 / sample if lot < sample else 0.0


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()


def _validate(
    location: Location, sample: float, retention_days: int | None, spool: Location, upload_seconds: float
) -> None:
    if not str(location).strip():
        raise ConfigError("traces is empty. Give a folder or a storage URL.")
    # At 0 only failures would be kept, and no weight could bring back the rate.
    if not (isinstance(sample, int | float) and 0 < sample <= 1):
        raise ConfigError(f"sample is {sample!r}. Give the share of replies to keep: above 0 and at most 1.")
    if not (retention_days is None or (isinstance(retention_days, int) and retention_days >= 1)):
        raise ConfigError(
            f"retention_days is {retention_days!r}. Give 1 or more, or None to keep everything."
        )
    if not (isinstance(upload_seconds, int | float) and upload_seconds > 0):
        raise ConfigError(f"upload_seconds is {upload_seconds!r}. Give a number above 0.")
    if is_remote(location) and os.name != "posix":
        raise ConfigError("recording to a storage URL needs Linux or macOS. Give a folder.")
    if is_remote(spool):
        raise ConfigError("spool is a URL. Give a local folder.")
    locate(location)


def _writable(folder: Path) -> Path:
    """Check without creating: a server may build the app as root and then run it as another user."""
    folder = folder.absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        raise ConfigError(f"traces cannot be written to {folder}: {nearest} is not a writable folder.")
    return folder
