"""A local path or an object-storage URL, behind pathlib's interface."""

import os
from pathlib import Path
from typing import cast

from factbound.guard.errors import needs_extra


def is_remote(location: object) -> bool:
    return "://" in str(location)


def locate(location: str | os.PathLike[str]) -> Path:
    """A path to read, write, list and unlink. Only a URL loads fsspec."""
    if not is_remote(location):
        return Path(location).expanduser()
    with needs_extra("storage"):
        from upath import UPath
    return cast(Path, UPath(str(location)))
