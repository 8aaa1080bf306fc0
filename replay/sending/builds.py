"""Telling whether the candidate is still the build that gave an interrupted run's answers."""

import hashlib
import os
import subprocess
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path

COMMIT = "the git commit"

# What programs write as they run. A prompt or a setting is kept in none of these.
_BY_PRODUCTS = (".db", ".jsonl", ".log", ".out", ".partial", ".pyc", ".sqlite", ".sqlite3", "-shm", "-wal")
_MOST_FILES = 5_000
_LARGEST_READ = 2**20


def source_state(folders: Iterable[Path], leave_out: Collection[Path]) -> dict[str, str]:
    """A digest for each file that may make up the build. `leave_out` are the run's own inputs and outputs.

    In a git checkout, that is the commit and what differs from it. Elsewhere it is the files in `folders`.
    """
    state = {}
    if root := _git("rev-parse", "--show-toplevel").strip():
        state[COMMIT] = _git("rev-parse", "--verify", "--quiet", "HEAD").strip()
        changes = _git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all").split("\0")
        tracked = [Path(root, line[3:]) for line in changes if line and not line.startswith("??")]
        loose: Iterable[Path] = (Path(root, line[3:]) for line in changes if line.startswith("??"))
    else:
        tracked, loose = [], (file for folder in folders for file in _files_in(folder))

    def counts(file: Path) -> bool:
        return not any(file.is_relative_to(path) for path in leave_out)

    loose = (file for file in loose if not file.name.endswith(_BY_PRODUCTS) and counts(file))
    files = [*filter(counts, tracked), *islice(loose, _MOST_FILES)]
    return state | {ascii(os.path.relpath(file))[1:-1]: _digest(file) for file in files}


def _git(*arguments: str) -> str:
    """Empty if there is no git, or no checkout."""
    try:
        done = subprocess.run(["git", "--no-optional-locks", *arguments], capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return os.fsdecode(done.stdout)


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _holds_libraries(Path(parent, name)))
        yield from (Path(parent, name) for name in sorted(names))


def _holds_libraries(folder: Path) -> bool:
    return folder.name.startswith((".", "__", "node_modules")) or os.path.lexists(folder / "pyvenv.cfg")


def _digest(file: Path) -> str:
    try:
        status = file.stat()
        if status.st_size > _LARGEST_READ or not file.is_file():
            return f"{status.st_size} {status.st_mtime_ns}"
        return hashlib.sha256(file.read_bytes()).hexdigest()[:16]
    except OSError:
        return "unreadable"
