"""The errors that a user can fix. The command prints them as one message and exits 2."""

from collections.abc import Iterator
from contextlib import contextmanager


class FactboundError(Exception):
    """Something stopped the work. The message names the cause and the fix."""


class ConfigError(FactboundError, ValueError):
    """An option, a setting or the installation is wrong."""


class InputError(FactboundError, ValueError):
    """A file or a row cannot be used."""


class ReplayError(FactboundError):
    """In a replay, a tool can neither run nor give what it gave in production."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import of an optional library into one line with the install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ConfigError(
            f"{error.name} is not installed. In a clone of factbound, run: pip install '.[{extra}]'"
        ) from error
