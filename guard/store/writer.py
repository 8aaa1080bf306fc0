"""A store's threads: the one that empties its bounded queue, and those for slow work that recurs."""

import threading
from collections import deque
from collections.abc import Callable
from time import monotonic

from factbound.guard.faults import Faults
from factbound.guard.store.lines import MAX_LINE, Line
from factbound.guard.store.segments import Segments

QUEUE_BYTES = MAX_LINE - 2**16  # A line grows a little when it lists its histories.
WRITE_SECONDS = 0.05
RETRY_SECONDS = 1


class Writer:
    """Rows that cannot be written stay queued, so a disk that is full for a moment loses none."""

    def __init__(self, segments: Segments, faults: Faults, on_lost: Callable[[int], None]) -> None:
        self._segments = segments
        self._faults = faults
        self._on_lost = on_lost
        # `put` shares only `_adding`, which is never held while the disk is touched.
        self._adding = threading.Lock()
        self._added: list[Line] = []
        self._bytes = 0
        self._writing = threading.Lock()
        self._unwritten: deque[Line] = deque()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="factbound-writer", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def put(self, line: Line) -> bool:
        """Whether there was room."""
        with self._adding:
            if self._bytes + len(line.data) > QUEUE_BYTES:
                return False
            self._added.append(line)
            self._bytes += len(line.data)
        return True

    def flush(self) -> bool:
        """Whether everything that was queued is written."""
        with self._writing:
            with self._adding:
                added, self._added = self._added, []
            self._unwritten.extend(added)
            before = _size(self._unwritten)
            try:
                self._segments.write(self._unwritten)
            except Exception as error:
                self._faults.report("store", error)
            written = before - _size(self._unwritten)
            with self._adding:
                self._bytes -= written
            return not self._unwritten

    def stop(self, deadline: float) -> None:
        """A disk that hangs must not hang the app's shutdown."""
        self._stopping.set()
        self._thread.join(deadline - monotonic())
        if lost := len(self._added) + len(self._unwritten):
            self._on_lost(lost)

    def _run(self) -> None:
        pause = WRITE_SECONDS
        while not self._stopping.wait(pause):
            pause = WRITE_SECONDS if self.flush() else RETRY_SECONDS
        self.flush()
        with self._writing:
            self._segments.close()


def _size(lines: deque[Line]) -> int:
    return sum(len(line.data) for line in lines)


class PeriodicTask:
    """Runs a task at once, every so many seconds, and a last time when stopped."""

    def __init__(self, name: str, task: Callable[[], None], seconds: float, faults: Faults) -> None:
        self._name = name
        self._task = task
        self._seconds = seconds
        self._faults = faults
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name=f"factbound-{name}", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, deadline: float) -> None:
        self._stopping.set()
        self._thread.join(deadline - monotonic())
        if self._thread.is_alive():
            self._faults.report(
                f"{self._name} at shutdown", "it did not finish, and is left to the next process"
            )

    def _run(self) -> None:
        self._attempt()
        while not self._stopping.wait(self._seconds):
            self._attempt()
        self._attempt()

    def _attempt(self) -> None:
        try:
            self._task()
        except Exception as error:
            self._faults.report(self._name, error)
