"""Words in the forms in which they are compared, and finding phrases among them."""

import re
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from itertools import compress, count
from typing import Generic, TypeVar

from factbound.guard.exact import lexicon
from factbound.guard.exact.text.cleaning import clean

T = TypeVar("T")
Words = tuple[str, ...]

WORD = re.compile(r"([a-z]+(?:'[a-z]+|)|[0-9]+(?:(?:st|nd|rd|th)\b|)|&|[^\W\x00-\x7f]+)")
_SPELLINGS = lexicon.load("spelling")["forms"]
_FORMS = lexicon.headings(_SPELLINGS) | {heading: heading for heading in _SPELLINGS} | {"&": "and"}
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ing|(?<!e)ed|e)$")


@lru_cache(maxsize=16384)
def canonical(word: str) -> str:
    """One form for Street and St, 5th and Fifth, Brendan's and Brendans, clinic and clinics."""
    if word[0].isdigit():
        return word.rstrip("stndrh")
    word = word.removesuffix("'s").replace("'", "")
    if word not in _FORMS and len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-3] + "y" if word.endswith("ies") else word[:-1]
    return _FORMS.get(word, word)


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """One form for ship, shipped and shipping. The word is already canonical."""
    bare = _ENDING.sub("", word)
    return bare[:-1] if len(bare) > 3 and bare[-1] == bare[-2] and bare[-1].isalpha() else bare


_SYNONYMS = {
    canonical(word): heading for word, heading in lexicon.headings(lexicon.load("keys")["synonyms"]).items()
}
_STEM_SYNONYMS = {stem(word): heading for word, heading in _SYNONYMS.items()}
"""Two words can have one stem, as "fare" and "far" do, so the word itself is looked up first."""


@lru_cache(maxsize=16384)
def concept(word: str) -> str:
    """One label for leaves, departing and departure. The word is already canonical."""
    return _SYNONYMS.get(word) or _STEM_SYNONYMS.get(stem(word)) or stem(word)


def split(lower: str) -> Words:
    """The words of text that is already clean and in lower case."""
    return tuple(map(canonical, WORD.findall(lower)))


def words_of(text: str) -> Words:
    return split(clean(text).lower())


def canonical_set(listing: str) -> frozenset[str]:
    return frozenset(words_of(listing))


def concept_set(listing: str) -> frozenset[str]:
    return frozenset(map(concept, words_of(listing)))


_NAMES = lexicon.load("names")
FUNCTION_WORDS = canonical_set(_NAMES["function_words"])
COMMON = FUNCTION_WORDS | canonical_set(_NAMES["common"])
JOINERS = canonical_set(_NAMES["joiners"])
_UNLABELLING = frozenset(map(concept, FUNCTION_WORDS)) | frozenset("0123456789")
_VOWELS = frozenset("aeiou")
_PARTICLES = frozenset(("in", "out", "up", "off"))
_PHRASAL = frozenset(map(stem, ("check", "pick", "drop", "take", "set")))


def labels_of(words: Sequence[str]) -> frozenset[str]:
    """What some words are about, as concepts. "Check in" is one concept, and "the" is none."""
    labels = set(map(concept, words))
    if not _PARTICLES.isdisjoint(labels):
        for index in indexes_of(_PARTICLES, words):
            verb = next(
                (stem(word) for word in words[max(index - 2, 0) : index] if stem(word) in _PHRASAL), ""
            )
            if verb:
                labels.discard(concept(verb))
                labels.add(concept(verb + words[index]))
    return frozenset(labels - _UNLABELLING)


@lru_cache(maxsize=16384)
def abbreviates(short: str, word: str) -> bool:
    """As "bal" does "balance" and "pt" does "point". Two words with a long common start count too."""
    if not (short.isalpha() and word.isalpha()) or short[0] != word[0]:
        return False
    if short[: (shared := min(len(short), max(len(word), 4), 6))] == word[:shared]:
        return len(short) != 2
    letters = iter(word)
    return len(short) < 6 and _VOWELS.isdisjoint(short[1:]) and all(letter in letters for letter in short)


class Phrases(Generic[T]):
    """Phrases with their meanings. The cost of a search does not depend on how many there are."""

    def __init__(self, phrases: Iterable[tuple[Words, T]]) -> None:
        self.meanings: dict[Words, list[T]] = {}
        self._lengths: dict[str, set[int]] = {}
        for words, meaning in phrases:
            if words:
                self.meanings.setdefault(words, []).append(meaning)
                self._lengths.setdefault(words[0], set()).add(len(words))
        self._openers = set(self._lengths)

    def find(self, words: Words, distinct: Set[str] | None = None) -> list[tuple[int, int, list[T]]]:
        """The longest phrase at each place, as the bounds of its words and its meanings.

        A caller who has the set of the words saves a pass over them.
        """
        found, free = [], 0
        for first in indexes_of(self._openers.intersection(distinct or words), words):
            if first < free:
                continue
            for length in sorted(self._lengths[words[first]], reverse=True):
                if (phrase := words[first : first + length]) in self.meanings:
                    free = first + len(phrase)
                    found.append((first, free, self.meanings[phrase]))
                    break
        return found


def indexes_of(wanted: Set[str], words: Sequence[str]) -> list[int]:
    return list(compress(count(), map(wanted.__contains__, words))) if wanted else []
