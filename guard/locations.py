"""A local path or an object-storage URL, behind pathlib's interface."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import BinaryIO, cast
from urllib.parse import urlsplit

from factbound.guard.errors import ConfigError, FactboundError, InputError, needs_extra

Location = str | os.PathLike[str]


def is_remote(location: object) -> bool:
    return "://" in str(location)


def locate(location: Location) -> Path:
    """A path to read, write, list and unlink. Only a URL loads fsspec, and nothing is contacted yet."""
    if not is_remote(location):
        return Path(location).expanduser()
    url = urlsplit(str(location))
    if url.password:
        raise ConfigError(
            f"the {url.scheme}:// URL holds a password, which would end up in logs. "
            "Give credentials in the storage provider's environment variables."
        )
    with needs_extra("s3" if url.scheme == "s3" else "storage"):
        import fsspec
        from upath import UPath

        if url.scheme == "s3":
            import s3fs  # noqa: F401
    try:
        fsspec.get_filesystem_class(url.scheme)
    except (ImportError, ValueError) as error:
        raise ConfigError(f"{location}: {error}") from error
    # Other processes write to the same folders, so a remembered listing would be wrong.
    return cast(Path, UPath(str(location), use_listings_cache=False))


def open_bytes(path: Path) -> BinaryIO:
    """A file to read line by line. Unbuffered, a remote one copies all that is left of it for each line."""
    file = path.open("rb")
    return BufferedReader(cast(RawIOBase, file)) if is_remote(path) else file


@contextmanager
def reaching(location: Location) -> Iterator[None]:
    """Turn a failure to read or write into one message. Storage clients raise more than `OSError`."""
    try:
        yield
    except FactboundError:
        raise
    except Exception as error:
        if not (isinstance(error, OSError) or is_remote(location)):
            raise
        cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
        raise InputError(f"{location}: {cause}") from error
