"""Loading the user's own wording of a record, as `--context-template` or `--context-function` names it."""

import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import cast

from factbound.guard.errors import ConfigError
from factbound.scoring.context import Template


def load_template(file: str | Path | None, function: str | None) -> Template | None:
    if file and function:
        raise ConfigError("Give --context-template or --context-function, not both.")
    if function:
        return _import_function(function)
    return _read_template(Path(file)) if file else None


def _read_template(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ConfigError(f"--context-template {file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise ConfigError(f"--context-template {file} is not UTF-8 text. Save it as UTF-8.") from error


def _import_function(name: str) -> Template:
    sys.path.insert(0, str(Path.cwd()))
    try:
        function = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ConfigError(f"--context-function {name}: {error}. Give it as module:function.") from error
    if not callable(function):
        raise ConfigError(f"--context-function {name} is not a function. Give it as module:function.")
    return cast(Template, function)
