"""Words in the one form in which they are compared, and finding phrases among them."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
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


@lru_cache(maxsize=16384)
def canonical(word: str) -> str:
    """One form for Street and St, 5th and Fifth, Brendan's and Brendans, clinic and clinics."""
    if word[0].isdigit():
        return word.rstrip("stndrh")
    word = word.removesuffix("'s").replace("'", "")
    if word not in _FORMS and len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-3] + "y" if word.endswith("ies") else word[:-1]
    return _FORMS.get(word, word)


def split(lower: str) -> Words:
    """The words of text that is already clean and in lower case."""
    return tuple(map(canonical, WORD.findall(lower)))


def words_of(text: str) -> Words:
    return split(clean(text).lower())


def canonical_set(listing: str) -> frozenset[str]:
    return frozenset(words_of(listing))


_NAMES = lexicon.load("names")
COMMON = canonical_set(_NAMES["common"])
VENUES = canonical_set(_NAMES["venues"])
GENERIC = VENUES | canonical_set(_NAMES["generic"])
ACRONYMS = canonical_set(_NAMES["acronyms"])
EVERYDAY = COMMON | ACRONYMS | canonical_set(_NAMES["headings"])
JOINERS = canonical_set(_NAMES["joiners"])
UNTELLING = JOINERS | canonical_set(_NAMES["titles"])


class Phrases(Generic[T]):
    """Phrases with a meaning each. The cost of a search does not depend on how many there are."""

    def __init__(self, phrases: Iterable[tuple[Words, T]]) -> None:
        self.meanings: dict[Words, list[T]] = {}
        self._lengths: dict[str, set[int]] = {}
        for words, meaning in phrases:
            if words:
                self.meanings.setdefault(words, []).append(meaning)
                self._lengths.setdefault(words[0], set()).add(len(words))
        self._openers = set(self._lengths)

    def find(self, words: Sequence[str], distinct: Set[str] | None = None) -> list[tuple[int, int, list[T]]]:
        """The longest phrase at each place, as the index of its first word, of its last, and its meanings.

        A caller who has the set of the words saves a pass over them.
        """
        found, free = [], 0
        for first in indexes_of(self._openers.intersection(distinct or words), words):
            if first < free:
                continue
            for length in sorted(self._lengths[words[first]], reverse=True):
                phrase = tuple(words[first : first + length])
                if phrase in self.meanings:
                    free = first + len(phrase)
                    found.append((first, free - 1, self.meanings[phrase]))
                    break
        return found


def matches_at(pattern: re.Pattern[str], text: str, starts: Iterable[int] | None) -> Iterator[re.Match[str]]:
    """As `finditer`, but quicker for a caller who knows where a match can start."""
    if starts is None:
        yield from pattern.finditer(text)
        return
    free = 0
    for start in sorted(starts):
        if start >= free and (match := pattern.match(text, start)):
            free = match.end()
            yield match


def indexes_of(wanted: Set[str], words: Sequence[str]) -> list[int]:
    return list(compress(count(), map(wanted.__contains__, words))) if wanted else []
