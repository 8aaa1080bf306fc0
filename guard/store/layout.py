"""Where segments lie: `DAY/TIME-PID-RANDOM.jsonl`, named in UTC for their first row."""

import os
import re
import secrets
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_SEGMENT = re.compile(r"\d{12}-\d+-[0-9a-f]{8}\.jsonl")


def new_segment(root: Path, first_row: datetime) -> Path:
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
        if day < oldest_kept:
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
