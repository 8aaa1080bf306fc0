"""The local folder where segments wait for object storage.

A writer locks its open segment, and the system frees the lock when the process dies. So whatever is not
locked is finished, and any process may upload it.
"""

import fcntl
from collections import deque
from contextlib import suppress
from io import FileIO
from pathlib import Path
from time import monotonic

from factbound.guard.locations import locate, reaching
from factbound.guard.store.lines import Line
from factbound.guard.store.segments import Segments, days_in, segments_in

SEGMENT_BYTES = 8 * 2**20


class SpooledSegments(Segments):
    """Short segments, because an object cannot be appended to."""

    def __init__(self, root: Path, seconds: float) -> None:
        super().__init__(root)
        self._seconds = seconds
        self._due = 0.0

    def write(self, lines: deque[Line]) -> None:
        super().write(lines)
        if self._file and (monotonic() >= self._due or self._file.tell() >= SEGMENT_BYTES):
            self.close()

    def close(self) -> None:
        if self._file:
            # Closing alone would leave the lock with any child that the app has forked.
            with suppress(OSError):
                fcntl.flock(self._file, fcntl.LOCK_UN)
        super().close()

    def _create(self, path: Path) -> FileIO:
        file = super()._create(path)
        fcntl.flock(file, fcntl.LOCK_EX)
        self._due = monotonic() + self._seconds
        return file


def upload(spool: Path, url: str) -> None:
    """Move the finished segments, oldest first. An object keeps its file's name, so twice is harmless."""
    for folder in days_in(spool).values():
        for segment in segments_in(folder):
            # Either means that the segment is in another's hands.
            with suppress(BlockingIOError, FileNotFoundError), segment.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                # An empty file may be one that its writer is about to lock.
                if data := file.read():
                    with reaching(url):
                        (locate(url) / folder.name / segment.name).write_bytes(data)
                    segment.unlink()
