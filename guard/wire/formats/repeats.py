"""Taking a rejected text out of every field that repeats it: a history, rendered HTML, a list of tokens."""

import html
import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

Place = tuple[str, ...]
"""The keys that lead to a string. The items of a list share one place."""

_MARKUP = re.compile(
    r"""<[^<>]*>           # an HTML tag
    | \]\([^()]*\)         # the target of a Markdown link
    | ^[ \t]*\d+\.\s       # the number of a list item
    | [\W_]""",
    re.VERBOSE | re.MULTILINE,
)
_SHORTEST_TELLING_TEXT = 16


def without_repeats(value: Any, rejected: str, fallback: str) -> Any:
    """A copy of `value` with the fallback for each exact copy, and other strings that spell the text emptied.

    Those are emptied, not edited, because nothing says how a text must be escaped inside them.
    """
    letters = _letters(rejected)
    innocent: defaultdict[Place, list[str]] = defaultdict(list)

    def repeats(text: str) -> bool:
        return _SHORTEST_TELLING_TEXT <= len(letters) <= len(text) and letters in _letters(text)

    def swap_whole(text: str, place: Place) -> str:
        if text in (rejected, fallback):
            return fallback
        if repeats(text):
            return ""
        innocent[place].append(text)
        return text

    value = map_strings(value, swap_whole)
    spelling = {place for place, texts in innocent.items() if repeats("".join(texts))}
    return map_strings(value, lambda text, place: "" if place in spelling and text != fallback else text)


def map_strings(value: Any, change: Callable[[str, Place], str], place: Place = ()) -> Any:
    if isinstance(value, dict):
        return {key: map_strings(item, change, (*place, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [map_strings(item, change, place) for item in value]
    return change(value, place) if isinstance(value, str) else value


def _letters(text: str) -> str:
    """What a text still has in common with its rendering from Markdown to HTML."""
    return _MARKUP.sub("", html.unescape(text)).casefold()
