"""The word lists of words.toml, and the reduction of text to comparable words."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files

import snowballstemmer

_DATA: dict[str, str] = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")
_CITATION_OR_PLACEHOLDER = re.compile(
    r"\s?\[(?:\^?\d[\d,\s-]{0,20}|[^\[\]]{1,100}\.[A-Za-z]{2,5}(?:#[^\[\]]{0,30})?|[A-Za-z_]{1,30}\s?\d+)\]"
)
_PLAIN_PUNCTUATION = str.maketrans("’‘“”‑‐", "''\"\"--", "*`") | str.maketrans({"❌": "no", "✗": "no"})
_CONTRACTION = re.compile(r"n't\b|'(?:s|re|ll|ve|d|m)\b")
_COMPOUND = re.compile(r"\b(wi|x|e|on|take|non)[- ](fi|rays?|mail|site|outs?|stop)\b")


def listed(name: str) -> frozenset[str]:
    return frozenset(_DATA[name].split())


def any_of(name: str) -> str:
    """A list as a regular expression. An underscore in an entry stands for a space."""
    entries = sorted(listed(name), key=lambda entry: (-len(entry), entry))
    return "(?:" + "|".join(re.escape(entry).replace("_", r"\s") for entry in entries) + r")(?![\w-])"


def clean(text: str) -> str:
    """The text without Markdown, citations, privacy placeholders, emoji or typographic punctuation."""
    text = _CITATION_OR_PLACEHOLDER.sub("", _LINK.sub(r"\1", text)).translate(_PLAIN_PUNCTUATION)
    if text.isascii():
        return " ".join(text.split())
    shown = (char for char in text if char == "°" or unicodedata.category(char) not in ("So", "Cf"))
    return " ".join("".join(shown).replace("\ufe0f", "").split())


def tokens(text: str) -> list[str]:
    """Lower-case words and numbers, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    bare = re.sub(r"[\u0300-\u036f]", "", letters)
    return _WORD.findall(_COMPOUND.sub(r"\1\2", _CONTRACTION.sub("", bare)))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer keeps state while it works, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word.replace(",", "")))


def stems(name: str) -> frozenset[str]:
    return frozenset(map(stem, listed(name)))


_FUNCTION_WORDS = listed("function_words")


def content(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order."""
    return [
        stem(word)
        for word in tokens(text)
        if word not in _FUNCTION_WORDS and (len(word) > 1 or not word.isascii() or word.isdigit())
    ]
