"""Writing files so that nothing is lost, and half a file is never taken for a whole one."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from factbound.guard.errors import ConfigError
from factbound.guard.locations import is_remote, locate

Location = str | os.PathLike[str]


@contextmanager
def whole_file(location: Location) -> Iterator[BinaryIO]:
    """Write bytes to a path or URL. The file gets its name only if the block ends without an error."""
    with _uploaded(location) if is_remote(location) else _renamed(location) as file:
        yield file


@contextmanager
def _renamed(location: Location) -> Iterator[BinaryIO]:
    path = _file_path(location)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    with storage_errors("write", location):
        path.parent.mkdir(parents=True, exist_ok=True)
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
        with storage_errors("write", location):
            remote.fs.put_file(str(draft), remote.path)


@contextmanager
def storage_errors(action: str, location: Location) -> Iterator[None]:
    """Name the file when the disk or the object store refuses."""
    try:
        yield
    except OSError as error:
        cause = "no such file" if isinstance(error, FileNotFoundError) else error.strerror or error
        raise ConfigError(f"cannot {action} {location}: {cause}") from error


def refuse_overwrite(outputs: Iterable[Location | None], inputs: Iterable[Location | None]) -> None:
    """Stop if an output is an input, lies in an input folder, or is another output. None is left out."""
    sources = {_absolute(source): source for source in inputs if source is not None}
    taken = set()
    for output in outputs:
        if output is None:
            continue
        path = locate(output) if is_remote(output) else _file_path(output)
        if path in taken:
            raise ConfigError(f"{output} is named for two outputs. Give each its own file.")
        taken.add(path)
        for source, name in sources.items():
            if path == source or _same_file(path, source):
                raise ConfigError(f"{output} would overwrite the input {name}. Write to another file.")
            if source in path.parents:
                raise ConfigError(f"{output} lies in the input folder {name}. Write to another folder.")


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
