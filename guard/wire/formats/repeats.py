"""Taking a rejected text out of every field that repeats it: a history, a debug copy, rendered HTML."""

import html
import re
from collections.abc import Mapping
from typing import Any

_MARKUP = re.compile(r"<[^<>]*>|\]\([^()]*\)|^[ \t]*\d+\.\s|[^\w<\]\n]+|[_<\]\n]", re.MULTILINE)
_SHORTEST_TELLING_TEXT = 16


def without_repeats(value: Any, rejected: str, swaps: Mapping[str, str]) -> Any:
    """A copy of `value` with whole strings swapped, and any other that holds the rejected text emptied.

    Those are emptied, not edited, because nothing says how a text must be escaped inside them.
    """
    letters = _letters(rejected)
    telling = len(letters) >= _SHORTEST_TELLING_TEXT

    def clean(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: clean(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return [clean(inner) for inner in item]
        if not isinstance(item, str):
            return item
        if item in swaps:
            return swaps[item]
        return "" if telling and len(item) >= len(letters) and letters in _letters(item) else item

    return clean(value)


def _letters(text: str) -> str:
    """What a text still has in common with its rendering from Markdown to HTML."""
    return _MARKUP.sub("", html.unescape(text)).casefold()
