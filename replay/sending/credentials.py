"""The headers that go with every request, and keeping their values out of every output."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from factbound.guard.errors import ConfigError
from factbound.guard.rows import Call

_HEADER = re.compile(r"\s*(?P<name>[\w!#%&*+.^|~-]+)\s*:(?P<value>.*)", re.ASCII | re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_CONVERSATION = re.compile(r"\{\{\s*conversation\s*\}\}")
_SHORTEST_SECRET = 4


def parse_headers(lines: Iterable[str]) -> dict[str, str]:
    """`Name: value` lines, with `${VARIABLE}` read from the environment. No error quotes a value."""
    headers = {}
    for number, line in enumerate(lines, 1):
        if not (header := _HEADER.fullmatch(line)):
            raise ConfigError(f"--header number {number} is not of the form 'Name: value'.")
        name = header["name"].lower()
        headers[name] = header_value(f"--header {name}", _VARIABLE.sub(_variable, header["value"]))
    return headers


def header_value(option: str, text: str) -> str:
    value = text.strip()
    if not value:
        raise ConfigError(f"{option} has no value. Is a variable unset?")
    if not (value.isascii() and value.isprintable()):
        raise ConfigError(f"{option} has a line break or a character that is not ASCII.")
    return value


def names_conversation(headers: Mapping[str, str]) -> bool:
    return any(map(_CONVERSATION.search, headers.values()))


def for_conversation(headers: Mapping[str, str], conversation: Any) -> dict[str, str]:
    """The headers with `{{conversation}}` filled in. While there is no id, those that need it stay out."""
    return {
        name: _CONVERSATION.sub(lambda _: str(conversation), value)
        for name, value in headers.items()
        if conversation is not None or not _CONVERSATION.search(value)
    }


def _variable(match: re.Match[str]) -> str:
    if not (value := os.environ.get(match[1], "").strip()):
        raise ConfigError(f"--header uses the variable {match[1]}, which is not set.")
    return value


class Redactor:
    """Hides values that the app may echo: whole, or the token of `Bearer token` and `name=token; ...`."""

    def __init__(self, values: Iterable[str]) -> None:
        secrets = set()
        for value in values:
            tokens = re.findall(r"[ =]([^\s;]{8,})", value)
            secrets |= {secret for secret in (value, *tokens) if len(secret) >= _SHORTEST_SECRET}
        # A short one, such as a test key, must not cut into the words of an answer.
        self._patterns = [
            re.compile(re.escape(secret) if len(secret) >= 8 else rf"(?<!\w){re.escape(secret)}(?!\w)")
            for secret in sorted(secrets, key=len, reverse=True)
        ]

    def __call__(self, value: Any) -> Any:
        if isinstance(value, str):
            for pattern in self._patterns:
                value = pattern.sub("[secret]", value)
        elif isinstance(value, list):
            return [self(item) for item in value]
        elif isinstance(value, Mapping):
            return {key: self(item) for key, item in value.items()}
        elif isinstance(value, Call):
            return replace(
                value, arguments=self(value.arguments), result=self(value.result), error=self(value.error)
            )
        return value
