"""Proper names, and the runs of capitalised words that may be names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.text.words import COMMON, JOINERS, Words, canonical_set, words_of
from factbound.guard.exact.values.base import Value

_LISTS = lexicon.load("names")
VENUES = canonical_set(_LISTS["venues"])
GENERIC = VENUES | canonical_set(_LISTS["generic"])
UNTELLING = JOINERS | canonical_set(_LISTS["titles"])

_CAPITALISED = r"(?:[A-Z][A-Za-z]*(?:'[A-Za-z]+|-[A-Z][A-Za-z]*)*|[a-z]{1,2}[A-Z][A-Za-z]+)(?![\w@])"
_RUN = re.compile(
    rf"""(?<![\w'-]) (?:(?:St|Ste|Dr|Mt|Mr|Mrs|Ms|[A-Z])\.\ )? {_CAPITALISED}
         (?: \ (?:(?:of|of\ the|for|de|del|des|du|la|le|van|von|&)\ )?
             (?:(?:St|Ste|[A-Z])\.\ )? {_CAPITALISED} ){{0,7}}""",
    re.VERBOSE,
)


def _other_names() -> dict[Words, list[Words]]:
    spelling = lexicon.load("spelling")
    names: dict[Words, list[Words]] = {}
    for short, listing in (spelling["regions"] | _LISTS["demonyms"]).items():
        for name in map(words_of, lexicon.entries(listing)):
            names.setdefault(words_of(short), []).append(name)
            names.setdefault(name, []).append(words_of(short))
    for code, listing in spelling["languages"].items():
        names.setdefault((code,), []).extend(map(words_of, lexicon.entries(listing)))
    return names


OTHER_NAMES = _other_names()
"""ON for Ontario, Dutch for the Netherlands, and back."""


@dataclass(slots=True)
class Name(Value):
    """Any short text in a record, or a name in a reply."""

    family = "name"

    words: Words
    telling: frozenset[str]
    is_proper: bool = False
    """It is written with capitals."""

    @classmethod
    def of(cls, words: Words, *, is_proper: bool = True) -> "Name":
        return cls(words, frozenset(words) - UNTELLING or frozenset(words), is_proper)

    @property
    def form(self) -> int:
        return len(self.telling)

    def agrees(self, held: "Name") -> bool:
        """A name may be shortened, or given by its initials. No similarity score grants a pass."""
        if self.telling <= held.telling:
            return True
        own, other = self.words, held.words
        if own[0][0] != other[0][0] or len(own) == len(other):
            return False
        if "".join(own) == "".join(other):
            return True
        return _abbreviates(self, held) if len(own) < len(other) else _abbreviates(held, self)

    def rivals(self, held: "Name") -> bool:
        return held.is_proper

    def resembles(self, held: "Name") -> bool:
        """Some of its words are the held name's, and others stand in place of the rest."""
        shared = self.telling & held.telling
        if not shared or len(held.telling) < 2 or len(self.telling) > len(held.telling) + 1:
            return False
        return len(shared) >= len(self.telling - shared) and not all(map(str.isdigit, shared))


def _abbreviates(short: Name, full: Name) -> bool:
    """As "Fernhill UC" does "Fernhill Urgent Care"."""
    odd = short.telling - full.telling
    if len(odd) != 1 or not 1 < len(letters := next(iter(odd))) < 6:
        return False
    rest = [word for word in full.words if word not in short.telling]
    return letters in (
        "".join(word[0] for word in rest),
        "".join(word[0] for word in rest if word not in JOINERS),
    )


def capitalised_runs(text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _RUN.finditer(text))


def is_everyday(words: Words) -> bool:
    return COMMON.issuperset(words)
