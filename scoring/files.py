"""Writing files so that nothing is lost, and half a file is never taken for a whole one."""

import secrets
import tempfile
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.locations import Location, is_remote, locate, open_bytes, reaching
from factbound.guard.store.lines import MAX_LINE


@contextmanager
def whole_file(location: Location, *, private: bool = False) -> Iterator[BinaryIO]:
    """Write bytes to a path or URL. The file gets its name only if the block ends without an error.

    A `private` file on disk can be read by its owner alone.
    """
    with _uploaded(location) if is_remote(location) else _renamed(location, private) as file:
        yield file


@contextmanager
def _renamed(location: Location, private: bool) -> Iterator[BinaryIO]:
    path = _file_path(location)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    with reaching(location):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(0o600 if private else 0o666)
        file = draft.open("wb")
    try:
        with file:
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _uploaded(location: Location) -> Iterator[BinaryIO]:
    remote: Any = locate(location)
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft")
        with draft.open("wb") as file:
            yield file
        with reaching(location):
            remote.fs.put_file(str(draft), remote.path)


def refuse_overwrite(outputs: Iterable[Location | None], inputs: Iterable[Location | None]) -> None:
    """Stop if an output is an input, lies in an input folder, or is another output. None is left out."""
    sources = {_absolute(source): source for source in inputs if source is not None}
    taken = set()
    for output in outputs:
        if output is None:
            continue
        path = locate(output) if is_remote(output) else _file_path(output)
        if path.suffix == ".py":
            raise ConfigError(f"{output} is a Python file, perhaps the app itself. Write to another file.")
        if path in taken:
            raise ConfigError(f"{output} is named for two outputs. Give each its own file.")
        taken.add(path)
        for source, name in sources.items():
            if path == source or _same_file(path, source):
                raise ConfigError(f"{output} would overwrite the input {name}. Write to another file.")
            if source in path.parents:
                raise ConfigError(f"{output} lies in the input folder {name}. Write to another folder.")


def is_among(location: Location, others: Iterable[Location]) -> bool:
    path = _absolute(location)
    return any(path == other or _same_file(path, other) for other in map(_absolute, others))


def _absolute(location: Location) -> Path:
    return locate(location) if is_remote(location) else locate(location).resolve()


def _same_file(one: Path, other: Path) -> bool:
    """Two spellings can name one file, as on a disk that ignores case."""
    local = not (is_remote(one) or is_remote(other))
    return local and one.exists() and other.exists() and one.samefile(other)


def _file_path(location: Location) -> Path:
    """Renaming over a device such as /dev/null would destroy it."""
    path = locate(location)
    if path.exists() and not path.is_file():
        raise ConfigError(f"{location} is a folder or a device. Name a file to write.")
    return path.resolve()


def json_lines(location: Location) -> Generator[tuple[str, Any], None, None]:
    """The values of a JSON Lines file that factbound wrote, each after its place, for messages."""
    with reaching(location), open_bytes(locate(location)) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE + 1), b""), 1):
            where = f"{location}, line {number}"
            if len(line) > MAX_LINE:
                raise InputError(f"{where}: the line is longer than {MAX_LINE >> 20} MB.")
            try:
                if text := line.decode("utf-8-sig").strip():
                    yield where, orjson.loads(text)
            except ValueError as error:
                raise InputError(f"{where} is not a whole line of JSON in UTF-8 ({error}).") from error


def first_keys(location: Location) -> set[str] | None:
    """The keys on a file's first line, which tell what wrote it. None if that line is no JSON object."""
    with suppress(InputError), closing(json_lines(location)) as lines:
        _, first = next(lines, ("", None))
        return set(first) if isinstance(first, dict) else None
    return None
