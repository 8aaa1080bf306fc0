"""Ids and codes: order numbers, flights, seats, versions, the end of a card's number."""

import re
from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.values.base import Mention, Mentions, Value

_PIECE = re.compile(r"[a-z]+|\d+")
_SHAPE = str.maketrans("abcdefghijklmnopqrstuvwxyz0123456789", "a" * 26 + "0" * 10)
_SHORTEST_PIECE = 3

_CHUNK = re.compile(r"[a-z\d]+(?:(?:[_-]|\.(?=\d))[a-z\d]+){0,12}")
_CHUNK_START = re.compile(r"(?:[a-z\d]+[_-]){0,6}[a-z]*$")
_LABELLED = re.compile(
    rf"""(?: (?P<tail>(?:ending|ends|ended)(?:\ in|\ with)?:?[ ]
                   | last\ (?:4|four)(?:\ digits)?(?:\ are|:)?\ |[•x.]{{3}}\ ?|\(\.\.\.)
           | \b{any_of(lexicon.load("cues")["code_labels"])}(?:\.|:|\ is)?\ \#? | \# )$""",
    re.VERBOSE,
)
_COUNTS = re.compile(r"[,.]\d|[ -][a-z]+s\b(?<! is)(?<! has)(?<! was)|[%:]\d?")

_NOTHING = r"(?:undefined|null|None|NaN|nan)\b"
PLACEHOLDER_WORDS = frozenset(("undefined", "null", "none", "nan", "object"))
PLACEHOLDER = re.compile(
    rf"""(?<![\w\\^}}]) \$?\{{\{{?\ ?[A-Za-z][\w.]{{2,40}}(?:\ [a-z]{{1,20}})?\ ?\}}\}}?
       | \[object\ Object\]
       | (?:(?<=\bat\ )|(?<=[$€£])) {_NOTHING} (?!\ of\b)
       | \b{_NOTHING} (?=\ ?(?:km|miles?|minutes?|mins?|stars?)\b|%)
       | (?<=\b(?:[Gg]o\ to|[Vv]isit)\ )(?:undefined|null|None)\b""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Code(Value):
    family = "id"
    is_identifier = True

    pieces: tuple[str, ...]
    """Its runs of letters and of digits. Case and punctuation make no difference."""
    joined: str
    is_tail: bool = False
    """Only its end is given: "ending in 4417"."""

    @classmethod
    def of(cls, lower: str, *, is_tail: bool = False) -> "Code":
        pieces = tuple(_PIECE.findall(lower))
        return cls(pieces, "".join(pieces), is_tail)

    def agrees(self, held: "Code") -> bool:
        """A code may go by one of its parts: "#48213" for ORD-48213."""
        own, other = self.joined, held.joined
        if own not in other:
            return held.is_tail and own.endswith(other)
        if own == other or (self.is_tail and other.endswith(own)):
            return True
        return len(own) >= _SHORTEST_PIECE and f" {' '.join(self.pieces)} " in f" {' '.join(held.pieces)} "

    def rivals(self, held: "Code") -> bool:
        if self.is_tail or self.joined.isdigit():
            return held.joined[-1:].isdigit()
        return self.joined.isalpha() == held.joined.isalpha() or self.resembles(held)

    def resembles(self, held: "Code") -> bool:
        """The same length with a character or two changed, or the same letters around other digits."""
        own, other = self.joined, held.joined
        if self.is_tail or own.isdigit():
            other = other[-len(own) :] if self.is_tail else max(held.pieces, key=len, default="")
        if len(own) != len(other):
            return len(own) > 5 and (own[:-1] == other or own == other[:-1])
        changed = sum(map(str.__ne__, own, other))
        if changed <= min(len(own) // 3, 2) or (changed == 2 and sorted(own) == sorted(other)):
            return True
        letters = self.pieces[0]
        return (
            len(own) > 3
            and letters.isalpha()
            and other.startswith(letters)
            and own.translate(_SHAPE) == other.translate(_SHAPE)
        )

    def nearness(self, held: "Code") -> float:
        return 50.0 if self.resembles(held) else 1.0

    @property
    def form(self) -> str:
        return form_of(self.joined)

    @property
    def is_plainly_one(self) -> bool:
        """Unlike N95 and 4K, which are everyday words."""
        return sum(map(str.isdigit, self.joined)) >= 3 and len(self.joined) >= 5


def form_of(lower: str) -> str:
    return lower.translate(_SHAPE)


def chunk_start(lower: str, numeral: int) -> int:
    """Where the word that holds this numeral starts: "ord-48213"."""
    lead = _CHUNK_START.search(lower[max(numeral - 40, 0) : numeral])
    return numeral - len(lead[0]) if lead else numeral


def read_code(lower: str, start: int, *, unless_plain: bool = False) -> Mentions:
    """The code that starts here. With `unless_plain`, digits alone count only if long, or after a label."""
    match = _CHUNK.match(lower, start)
    if match is None or len(match[0]) > 80:
        return ()
    label = _LABELLED.search(lower[max(start - 24, 0) : start])
    if unless_plain and not (
        label or (match[0].isdigit() and (len(match[0]) > 6 or (match[0][0] == "0" and len(match[0]) > 3)))
    ):
        return ()
    is_tail = bool(label and label["tail"])
    if (
        unless_plain
        and not (is_tail and len(match[0]) == 4)
        and _COUNTS.match(lower, match.end())
        and len(match[0]) < 5
        and lower[start - 1] != "#"
    ):
        return ()
    if unless_plain and len(match[0]) < 4 and not is_tail and lower[start - 1] != "#":
        return ()  # "platform 4" is a number with a label
    code = Code.of(match[0], is_tail=is_tail)
    return (Mention(start - lower.endswith("#", 0, start) * (not match[0].isdigit()), match.end(), code),)


@dataclass(frozen=True, slots=True)
class Custom(Value):
    """A match of one of the user's own kinds."""

    family = "custom"
    is_identifier = True

    name: str
    normalized: object

    @property
    def kind(self) -> str:
        return self.name

    def rivals(self, held: "Custom") -> bool:
        return self.name == held.name

    def agrees(self, held: "Custom") -> bool:
        return self == held


@dataclass(frozen=True, slots=True)
class Placeholder(Value):
    """What a broken template leaves where a value should be."""

    family = "placeholder"
    is_identifier = True

    text: str

    def rivals(self, held: "Placeholder") -> bool:
        return False

    def agrees(self, held: "Placeholder") -> bool:
        return self == held
