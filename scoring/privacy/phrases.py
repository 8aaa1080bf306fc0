"""Finding known values in text word by word, in time that does not grow with their number."""

import re
from collections.abc import Iterator
from typing import Any

WORD = re.compile(r"[^\W_]+")

# A longer value is looked for in pieces, which bounds the work done at each word.
_LONGEST = 12
_VALUE = ""


def words_of(text: str) -> list[str]:
    return WORD.findall(text.casefold())


class Phrases:
    """A trie of words. Case, spacing and punctuation between the words do not matter."""

    def __init__(self) -> None:
        self._root: dict[str, Any] = {}

    def add(self, phrase: str, value: str) -> None:
        words = [word.casefold() for word in WORD.findall(phrase)]
        for end in range(_LONGEST, len(words) + _LONGEST, _LONGEST):
            node = self._root
            for word in words[max(0, min(end, len(words)) - _LONGEST) : end]:
                node = node.setdefault(word, {})
            node.setdefault(_VALUE, value)

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and value of the longest phrase that begins at each word."""
        if self._root.keys().isdisjoint(map(str.casefold, WORD.findall(text))):
            return
        words = list(WORD.finditer(text))
        for index, first in enumerate(words):
            if first[0].casefold() not in self._root:
                continue
            node, longest = self._root, None
            for word in words[index : index + _LONGEST]:
                if not (node := node.get(word[0].casefold(), {})):
                    break
                if _VALUE in node:
                    longest = (first.start(), word.end(), node[_VALUE])
            if longest:
                yield longest
