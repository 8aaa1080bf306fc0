"""Leaving credentials, and fields that the user names, out of a recorded request."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import unquote_plus

from factbound.guard.errors import ConfigError

# Names are compared in lower case and without separators: `X-Api-Key` ends with `apikey`.
_CREDENTIAL_ENDINGS = (
    *("accesskey", "apikey", "apikeys", "privatekey", "secretkey", "subscriptionkey", "functionskey"),
    *("authorization", "bearer", "cookie", "cookies", "credential", "credentials", "jwt"),
    *("passphrase", "passwd", "password", "secret", "secrets", "signature", "token"),
)
_CREDENTIALS = ("auth", "pwd")
# Ordinary words in a body, but in a URL they are how API keys and signed links travel.
_URL_CREDENTIALS = ("code", "key", "sig")
_LONGEST_NAME = 100


class Redactor:
    def __init__(self, omit: str | Iterable[str]) -> None:
        """A name is left out at any depth. `user.email` is `email` only where it is inside `user`."""
        names = [omit] if isinstance(omit, str) else list(omit)
        if not all(isinstance(name, str) and name for name in names):
            raise ConfigError(f"omit is {omit!r}. Give field names, such as omit=['lat', 'user.email'].")
        self._endings = tuple(f".{name.casefold()}" for name in names)

    def json(self, value: Any, place: str = "") -> Any:
        if isinstance(value, list):
            return [self.json(item, place) for item in value]
        if not isinstance(value, dict):
            return value
        return {
            name: self.json(item, inner)
            for name, item in value.items()
            if not self._omits(name, inner := f"{place}.{name}" if self._endings else "")
        }

    def urlencoded(self, text: str) -> str:
        """A query string or a form. What stays keeps its spelling and order."""
        return "&".join(pair for pair in text.split("&") if not self._omits_parameter(pair.partition("=")[0]))

    def _omits_parameter(self, quoted: str) -> bool:
        name = unquote_plus(quoted).replace("[", ".").replace("]", "").rstrip(".")
        return name.lower() in _URL_CREDENTIALS or self._omits(name, f".{name}")

    def _omits(self, name: str, place: str) -> bool:
        return _is_credential(name[-_LONGEST_NAME:]) or place.casefold().endswith(self._endings)


@lru_cache(maxsize=1024)
def _is_credential(name: str) -> bool:
    letters = re.sub(r"[\W_]", "", name.lower())
    return letters in _CREDENTIALS or letters.endswith(_CREDENTIAL_ENDINGS)
