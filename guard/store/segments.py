"""Appending lines to this process's segment."""

import os
from collections import deque
from contextlib import suppress
from datetime import date
from io import FileIO
from itertools import islice, takewhile
from pathlib import Path

from factbound.guard.store.layout import new_segment
from factbound.guard.store.lines import Line

LINES_PER_WRITE = 500


class Segments:
    """Keeps one segment open. A new day or a failed write starts the next."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._file: FileIO | None = None
        self._day: date | None = None
        self._rows = 0

    def write(self, lines: deque[Line]) -> None:
        """Take from `lines` each one that is written whole. After an `OSError` the rest are still there."""
        while lines:
            file = self._file_for(lines[0])
            batch = takewhile(lambda line: line.time.date() == self._day, islice(lines, LINES_PER_WRITE))
            data = b"".join(line.data for line in batch)
            written = 0
            try:
                while written < len(data):
                    written += file.write(data[written:])
            finally:
                for _ in range(data.count(b"\n", 0, written)):
                    lines.popleft()
                    self._rows += 1
                if written < len(data):
                    # The next row must not be glued to a torn one.
                    self.close()

    def close(self) -> None:
        file, self._file = self._file, None
        if file is None:
            return
        with suppress(OSError), file:
            if not self._rows:
                # Otherwise every retry on a full disk would leave a file behind.
                Path(file.name).unlink()

    def _file_for(self, line: Line) -> FileIO:
        if self._file and (line.time.date() != self._day or _deleted(self._file)):
            self.close()
        if self._file is None:
            self._file = self._create(new_segment(self._root, line.time))
            self._day, self._rows = line.time.date(), 0
        return self._file

    def _create(self, path: Path) -> FileIO:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        return FileIO(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600))


def _deleted(file: FileIO) -> bool:
    return os.fstat(file.fileno()).st_nlink == 0
