"""Saving answers as they arrive, so that an interrupted replay can be resumed."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from factbound.guard.errors import ConfigError
from factbound.guard.locations import Location, is_remote, locate, reaching
from factbound.guard.rows import Row
from factbound.guard.serialising import dumps
from factbound.guard.store.lines import to_line
from factbound.replay.sending.plan import Conversation
from factbound.replay.sources.records import UNFINISHED_KEY
from factbound.scoring.files import whole_file

_OWNER_ONLY = 0o600
_CHANGES_SHOWN = 5


def journal_path(output: Location | None) -> Path:
    """Beside a local output, and otherwise in the working folder."""
    if output is None:
        return Path("replay.partial")
    path = locate(output)
    return Path(f"{path.name if is_remote(output) else path}.partial")


def write_transcripts(output: Location, rows: Iterable[Row]) -> None:
    with whole_file(output, private=True) as file, reaching(output):
        file.writelines(map(_line, rows))


class Journal:
    """A header that names the target and options, then a line for each conversation that was answered.

    Half a conversation is of no use: the server may have lost it, or may hold a turn that we never saw.
    """

    def __init__(self, path: Path, setup: str, sources: Mapping[str, str]) -> None:
        self._path, self._setup, self._sources = path, setup, sources
        self._header = orjson.dumps({UNFINISHED_KEY: setup, "sources": sources}) + b"\n"
        self._lines: dict[str, Any] = {}

    def load(self) -> None:
        if not self._path.exists():
            return
        with reaching(self._path), self._path.open("rb") as file:
            if header := file.readline():
                self._refuse_another_build(header)
            for line in file:
                # A kill can tear a line. Its conversation is sent again.
                with suppress(orjson.JSONDecodeError):
                    saved = orjson.loads(line)
                    self._lines[saved["cases"]] = saved["transcripts"]

    def _refuse_another_build(self, header: bytes) -> None:
        setup, sources = None, {}
        with suppress(ValueError, KeyError, TypeError):
            saved = orjson.loads(header)
            setup, sources = saved[UNFINISHED_KEY], dict(saved["sources"])
        changed = sorted({name for name, _ in sources.items() ^ self._sources.items()})
        if setup != self._setup or changed:
            cause = f" Changed since then: {', '.join(changed[:_CHANGES_SHOWN])}." if changed else ""
            raise ConfigError(
                f"{self._path} holds answers from another target, build or set of options.{cause} "
                "Repeat the interrupted command exactly, or leave out --resume to start again."
            )

    def answers(self, turns: Conversation) -> list[Row] | None:
        """The saved transcripts of exactly these cases."""
        saved = self._lines.get(_digest(turns)) if self._lines else None
        return saved and [Row.from_json(data) for data in saved]

    def start(self) -> None:
        """Continue the file if it was loaded, and otherwise replace it."""
        with reaching(self._path):
            if not self._lines:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._path.unlink(missing_ok=True)
            self._path.touch(_OWNER_ONLY)
            self._file = self._path.open("ab")
        self._write(b"\n" if self._lines else self._header)

    def save(self, turns: Conversation, transcripts: Sequence[Row]) -> None:
        rows = [orjson.Fragment(_line(row).rstrip()) for row in transcripts]
        self._write(orjson.dumps({"cases": _digest(turns), "transcripts": rows}) + b"\n")

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _write(self, line: bytes) -> None:
        with reaching(self._path):
            self._file.write(line)
            self._file.flush()


def _digest(turns: Conversation) -> str:
    return hashlib.sha256(dumps([row.to_json() for row in turns])).hexdigest()


def _line(row: Row) -> bytes:
    return to_line(row, row.weight).data
