"""The files of a store: where they lie, how one is appended to, and when they are deleted.

A segment is `DAY/TIME-PID-RANDOM.jsonl`, named in UTC for its first row.
"""

import os
import re
import secrets
from collections import deque
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from io import FileIO
from itertools import islice, takewhile
from pathlib import Path

from factbound.guard.credentials import masked
from factbound.guard.fairness import LONG, give_way
from factbound.guard.locations import is_remote
from factbound.guard.store.histories import Shortener
from factbound.guard.store.lines import Line

LINES_PER_WRITE = 500

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SEGMENT = re.compile(r"\d{12}-\d+-[0-9a-f]{8}\.jsonl")


class Segments:
    """Keeps one segment open. A new day or a failed write starts the next."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._file: FileIO | None = None
        self._day: date | None = None
        self._rows = 0
        self._shortener = Shortener()

    def write(self, lines: deque[Line]) -> None:
        """Take from `lines` each one that is written whole. After an `OSError` the rest are still there."""
        while lines:
            file = self._file_for(lines[0])
            batch = takewhile(lambda line: line.time.date() == self._day, islice(lines, LINES_PER_WRITE))
            data = b"".join([_masked(self._shortener.shorten(line.data, line.histories)) for line in batch])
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
        file, self._file, self._shortener = self._file, None, Shortener()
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
            self._file = self._create(_new_segment(self._root, line.time))
            self._day, self._rows = line.time.date(), 0
        return self._file

    def _create(self, path: Path) -> FileIO:
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        return FileIO(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600))


def _masked(line: bytes) -> bytes:
    """A long line is done in pieces, so that the app's threads get their turn. No secret holds a comma."""
    pieces, start = [], 0
    while (stop := line.find(b",", start + LONG // 4)) > 0:
        pieces.append(masked(line[start:stop]))
        start = stop
        give_way()
    return b"".join([*pieces, masked(line[start:])])


def _deleted(file: FileIO) -> bool:
    return os.fstat(file.fileno()).st_nlink == 0


def _new_segment(root: Path, first_row: datetime) -> Path:
    """The random part keeps replicas apart: in containers they often share a process id."""
    return root / f"{first_row:%Y-%m-%d}" / f"{first_row:%H%M%S%f}-{os.getpid()}-{secrets.token_hex(4)}.jsonl"


def _day_of(folder: Path) -> date | None:
    with suppress(ValueError):
        if _DAY.fullmatch(folder.name):
            return date.fromisoformat(folder.name)
    return None


def days_in(root: Path) -> dict[date, Path]:
    return {day: folder for folder in entries(root) if (day := _day_of(folder))}


def segments_in(day_folder: Path) -> list[Path]:
    """Only files that a store wrote, since these get uploaded and deleted."""
    return [path for path in entries(day_folder) if _SEGMENT.fullmatch(path.name)]


def expire(root: Path, retention_days: int) -> None:
    """Delete the days that ended more than `retention_days` ago. Other workers may be doing the same."""
    oldest_kept = datetime.now(UTC).date() - timedelta(days=retention_days)
    for day, folder in days_in(root).items():
        # A link may lead to an archive, or to another store.
        if day < oldest_kept and (is_remote(folder) or not folder.is_symlink()):
            for segment in segments_in(folder):
                segment.unlink(missing_ok=True)
            if not entries(folder):
                with suppress(OSError):
                    folder.rmdir()


def entries(folder: Path) -> list[Path]:
    """By name. Retention may have removed the folder since it was listed."""
    try:
        return sorted(folder.iterdir(), key=lambda path: path.name)
    except (FileNotFoundError, NotADirectoryError):
        return []
