"""The filter's word lists, and the words of a text that carry its meaning."""

import re
import tomllib
from importlib.resources import files

from factbound.guard.exact import lexicon
from factbound.guard.exact.text.cleaning import blank_markup, clean
from factbound.guard.exact.text.words import FUNCTION_WORDS, canonical_set, concept, words_of

_CUES = lexicon.load("cues")
_LISTS: dict[str, str] = {
    **tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8")),
    "function_words": lexicon.load("names")["function_words"],
    "conditions": _CUES["moods"]["condition"],
    "imperatives": _CUES["imperatives"],
}
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_SOURCE_OR_PLACEHOLDER = re.compile(
    r" ?\[(?:[^\[\]]{1,100}\.[A-Za-z]{2,5}(?:#[^\[\]]{0,30})?|[A-Z_]{1,30}_\d+)\]"
)
_PICTURES = re.compile("[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")
_EMPTY = FUNCTION_WORDS | canonical_set(_LISTS["fillers"])


def any_of(*names: str) -> str:
    """Some lists as one pattern, fit for a verbose expression."""
    return rf"(?:{lexicon.any_of(' '.join(_LISTS[name] for name in names))}(?![\w-]))"


def concepts(name: str) -> frozenset[str]:
    return frozenset(content(_LISTS[name].replace("_", " ")))


def plain_text(text: str) -> str:
    """One line without Markdown, citations, privacy placeholders, emoji or typography."""
    text = _SOURCE_OR_PLACEHOLDER.sub("", _LINK.sub(r"\1", text)).replace("❌", "no").replace("✅", "yes")
    return " ".join(blank_markup(clean(_PICTURES.sub("", text))).split()).removeprefix("- ")


def content(text: str) -> list[str]:
    """The words that carry meaning, in order, each in the form in which the check compares it."""
    return [
        concept(word)
        for word in words_of(text)
        if word not in _EMPTY and (len(word) > 1 or word.isdigit() or not word.isascii())
    ]
