"""Verdicts on disk, so that a rerun pays only for new rows."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import orjson

from factbound.guard.errors import ConfigError
from factbound.guard.exact import CHECK_VERSION
from factbound.scoring.judges.base import Case, Claim, Judgement, Support

FILE_NAME = "verdicts.sqlite"


def cache_folder(named: str | Path | None) -> Path:
    return Path(named or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "factbound")).expanduser()


class Cache:
    """Inputs are stored only as a hash. A verdict quotes its row, so only the owner can read the file."""

    def __init__(self, folder: Path, judge: object) -> None:
        """`judge` is a JSON-like value that tells this judge from every other."""
        self._file = folder / FILE_NAME
        self._judge = (version("factbound"), CHECK_VERSION, judge)
        self._connection: sqlite3.Connection | None = None

    def get(self, case: Case) -> Judgement | None:
        if not self._file.is_file():
            return None
        with self._database() as database:
            found = database.execute(
                "SELECT verdict FROM verdicts WHERE key = ?", [self._key(case)]
            ).fetchone()
        if found is None:
            return None
        stored = orjson.loads(found[0])
        claims = tuple(Claim(**{**claim, "verdict": Support(claim["verdict"])}) for claim in stored["claims"])
        return Judgement(**{**stored, "claims": claims})

    def put(self, case: Case, judgement: Judgement) -> None:
        with self._database() as database:
            database.execute(
                "REPLACE INTO verdicts VALUES (?, ?)", [self._key(case), orjson.dumps(judgement)]
            )

    def prepare(self) -> None:
        """Find out that the folder cannot be used before any money is spent."""
        with self._database():
            pass

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _key(self, case: Case) -> bytes:
        return hashlib.sha256(ascii((self._judge, case)).encode()).digest()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._connection = self._connection or self._connect()
            yield self._connection
        except (OSError, sqlite3.Error) as error:
            raise ConfigError(
                f"The cache {self._file} cannot be used: {error}. "
                "Delete it, name another folder with --cache, or pass --no-cache."
            ) from error

    def _connect(self) -> sqlite3.Connection:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._file.touch(mode=0o600)
        self._file.chmod(0o600)
        connection = sqlite3.connect(self._file, timeout=30, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute("CREATE TABLE IF NOT EXISTS verdicts (key BLOB PRIMARY KEY, verdict BLOB)")
        return connection
