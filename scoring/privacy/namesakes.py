"""Telling a person's name from the same word in the name of a place or a record."""

import re
from collections.abc import Iterable
from itertools import pairwise

from factbound.scoring.privacy.phrases import words_of
from factbound.scoring.privacy.words import PLACE_WORDS

_CAPITALISED_RUN = re.compile(r"(?:['’]s)?(?: (?:& )?[A-Z][\w'’-]{0,30}){1,3}")
_REACH = 40


class Namesakes:
    def __init__(self, subjects: Iterable[str]) -> None:
        """`subjects` are the records' short values, such as the facility's name."""
        names = list(map(words_of, subjects))
        self._words = {word for words in names for word in words}
        self._pairs = {pair for words in names for pair in pairwise(words)}

    def in_records(self, name: str) -> bool:
        """The dentist whom the lookup found is what the reply is about."""
        return self._words.issuperset(words_of(name))

    def is_near_twin(self, name: str) -> bool:
        """A reply with "Baker & Lee" for "Baker & Liu" is wrong, and the report must show how."""
        return not self._words.isdisjoint(words_of(name))

    def is_place(self, text: str, start: int, end: int) -> bool:
        """A user called Margaret does not take Queen Margaret Hospital with her."""
        following = _CAPITALISED_RUN.match(text, end)
        if following and PLACE_WORDS.intersection(words_of(following[0])):
            return True
        before, name, after = map(
            words_of, (text[max(0, start - _REACH) : start], text[start:end], text[end : end + _REACH])
        )
        return (*before[-1:], name[0]) in self._pairs or (name[-1], *after[:1]) in self._pairs
