"""Reading `factbound.toml`, which the middleware and the command share."""

import os
import tomllib
from pathlib import Path
from typing import Any

from factbound.guard.errors import ConfigError

CONFIG_FILE = "factbound.toml"
REVIEWS_FILE = "factbound-reviews.jsonl"


def read_config(path: str | os.PathLike[str] | None = None) -> dict[str, Any]:
    """The named file, or the working folder's `factbound.toml` if there is one."""
    file = Path(path or CONFIG_FILE)
    if path is None and not file.exists():
        return {}
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ConfigError(f"{file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"{file} is not UTF-8 text. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{file} is not valid TOML: {error}") from error
