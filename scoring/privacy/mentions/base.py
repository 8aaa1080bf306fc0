"""What a finder returns, and the pieces that its patterns share."""

import re
from enum import Enum, auto
from typing import NamedTuple

# Not `\b`: Chinese and Japanese put no space around a number, and `_` joins words in ids.
START = r"(?<![A-Za-z\d])"
END = r"(?![A-Za-z\d])"
SPACE = "[ \u00a0\u2009\u202f]"
DASH = "[-\u2010-\u2014\u2212]"

_CUE_REACH = 60
# A cue does not reach past the end of its sentence or line, unless a colon leads on.
_LINK = r"(?:(?<=\bno|\.b)\.|:\s)?[^\w.,!?\n]{0,6}"
_PUNCTUATION = re.compile(r"[\W_]+")


class Personal(Enum):
    """When a mention counts as personal."""

    IF_KNOWN = auto()
    """Only when the same value is personal elsewhere in the row."""
    IF_TYPED = auto()
    """When the user gave it and the facts do not hold it."""
    IF_UNLISTED = auto()
    """When the facts do not hold it, whoever wrote it."""
    ALWAYS = auto()


class Mention(NamedTuple):
    kind: str
    """The word in its placeholder."""
    start: int
    end: int
    value: str
    """The same for every way of writing the value."""
    personal: Personal


def cue(pattern: str, prepositions: str = "") -> re.Pattern[str]:
    """Words that say what comes next: "my number" before "is 555-0100".

    Only the given prepositions may link them, since "confirm your insurance at 555-0100" labels nothing.
    """
    filler = "|".join(["number|num|no|nr|id|is|was|now|it|s|on[ ]file", *prepositions.split()])
    return re.compile(
        rf"\b(?:{pattern})(?:{_LINK}(?:{filler})\b){{0,5}}{_LINK}\Z", re.IGNORECASE | re.VERBOSE
    )


def follows(words: re.Pattern[str], match: re.Match[str]) -> bool:
    return words.search(match.string, max(0, match.start() - _CUE_REACH), match.start()) is not None


def compact(text: str) -> str:
    """Capital letters and ASCII digits only."""
    bare = _PUNCTUATION.sub("", text).upper()
    return bare if bare.isascii() else "".join(str(int(c)) if c.isdecimal() else c for c in bare)
