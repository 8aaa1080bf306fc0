"""Requests made from a row's fields: `{"message": "{{query}}"}`."""

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import orjson

from factbound.guard.errors import ConfigError
from factbound.guard.wire import Selector

_PLACEHOLDER = re.compile(r"\{\{\s*([^{}]+?)\s*\}\}")
_ANSWER_FIELDS = {"response", "facts", "others", "context", "calls", "answer_text", "source_passage"}


class Template:
    """A JSON value or a path, in whose text `{{selector}}` stands for a field."""

    def __init__(self, option: str, shape: Any) -> None:
        self._option, self._shape = option, shape
        self._selectors = {name: Selector(name) for name in _PLACEHOLDER.findall("\n".join(_texts(shape)))}
        if leaked := _ANSWER_FIELDS & self._selectors.keys():
            raise ConfigError(f"{option} cannot use {leaked.pop()}: it has to come from the candidate.")

    @classmethod
    def of_json(cls, option: str, text: str) -> "Template":
        try:
            return cls(option, orjson.loads(text))
        except orjson.JSONDecodeError as error:
            raise ConfigError(
                f"{option} is not valid JSON: {error}. Put placeholders in quotes, "
                """as in '{"message": "{{query}}"}'."""
            ) from error

    @property
    def names(self) -> set[str]:
        return set(self._selectors)

    def as_body(self, fields: Mapping[str, Any]) -> Any:
        """A placeholder that is a whole string keeps its value's type."""
        return self._filled(self._shape, fields)

    def as_path(self, fields: Mapping[str, Any]) -> str:
        return _PLACEHOLDER.sub(lambda match: quote(str(self._value(match, fields)), safe=""), self._shape)

    def _filled(self, shape: Any, fields: Mapping[str, Any]) -> Any:
        if isinstance(shape, dict):
            return {key: self._filled(item, fields) for key, item in shape.items()}
        if isinstance(shape, list):
            return [self._filled(item, fields) for item in shape]
        if not isinstance(shape, str):
            return shape
        if whole := _PLACEHOLDER.fullmatch(shape):
            return self._value(whole, fields)
        return _PLACEHOLDER.sub(lambda match: str(self._value(match, fields)), shape)

    def _value(self, match: re.Match[str], fields: Mapping[str, Any]) -> Any:
        value = self._selectors[match[1]](fields)
        # Before the server has issued an id, null is what a client sends.
        if value is None and match[1] != "conversation":
            known = ", ".join(name for name, field in fields.items() if field is not None)
            raise ConfigError(f"row {fields['id']} has no {match[1]} for {self._option}. It has: {known}.")
        return value


def _texts(shape: Any) -> list[str]:
    if isinstance(shape, dict | list):
        return [
            text for item in (shape.values() if isinstance(shape, dict) else shape) for text in _texts(item)
        ]
    return [shape] if isinstance(shape, str) else []
