"""JMESPath selectors, and the plain values that their matches become."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import jmespath
from jmespath.exceptions import JMESPathError, JMESPathTypeError

from factbound.guard.errors import ConfigError

_DOTTED_NAMES = re.compile(r"[A-Za-z_]\w*(\.[A-Za-z_]\w*)*", re.ASCII)


class Selector:
    """A compiled JMESPath expression. Calling it gives the match, or None."""

    def __init__(self, expression: str) -> None:
        if not isinstance(expression, str):
            raise ConfigError(f"A selector is a string such as 'reply.text', not {expression!r}.")
        try:
            self._compiled = jmespath.compile(expression)
            self._search({})  # An unknown function is only noticed when it is called.
        except JMESPathError as error:
            raise ConfigError(
                f"The selector {expression!r} is not valid JMESPath: {str(error).splitlines()[0]} "
                'Write a path such as reply.text, and put a key with a dash or a space in "double quotes".'
            ) from error
        self.expression = expression
        self.path = tuple(expression.split(".")) if _DOTTED_NAMES.fullmatch(expression) else None
        """The keys to follow, when the expression is no more than that."""

    def __call__(self, value: Any) -> Any:
        if self.path is None:
            return self._search(value)
        # Selectors run on every event of a stream, and this is many times faster than the interpreter.
        for key in self.path:
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    def __repr__(self) -> str:
        return f"Selector({self.expression!r})"

    def _search(self, value: Any) -> Any:
        try:
            return self._compiled.search(value)
        except (JMESPathTypeError, TypeError):
            return None


def is_match(value: Any) -> bool:
    """A failed condition, as in `type == 'token' && text`, gives false: that is no match either."""
    return value is not None and value is not False


def text_pieces(value: Any) -> Iterator[str]:
    """The strings of a message: one string, a list of them, or content parts with a `text`."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from text_pieces(item)
    elif isinstance(value, dict):
        yield from text_pieces(value.get("text"))


def merged(matches: Iterable[Any]) -> Any:
    """One value from a stream's matches: repeats count once, and several make one flat list."""
    distinct = list({repr(match): match for match in matches}.values())
    if len(distinct) <= 1:
        return distinct[0] if distinct else None
    return [item for match in distinct for item in (match if isinstance(match, list) else [match])]


def as_context(value: Any) -> str | list[str] | None:
    """Retrieved text. A passage that comes as a record is read as its values, one on each line."""
    if value is None or isinstance(value, str):
        return value
    passages = value if isinstance(value, list) else [value]
    return [text for passage in passages if (text := "\n".join(_leaves(passage)))]


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif value is not None:
        yield str(value)
