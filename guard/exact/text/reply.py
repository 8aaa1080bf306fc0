"""A reply, split once into words, with a note of which parts have been read."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import TypeVar

from factbound.guard.exact import lexicon
from factbound.guard.exact.text.cleaning import blank_markup, clean, cleaned_ends
from factbound.guard.exact.text.words import WORD, Phrases, Words, canonical, indexes_of
from factbound.guard.verdict import Finding

T = TypeVar("T")

REACH = 300
"""How many characters either side of a statement can bear on it. The bound keeps the time linear."""

VALUE, NAME = 1, 2
"""What a part of the reply has been read as."""

_NOT_AFTER_ABBREVIATION = "".join(
    rf"(?<!\b{word}\.)" for word in lexicon.entries(lexicon.load("wording")["abbreviations"])
)
_GOES_WITH_A_TIME = r"""\ (?: [A-Z][a-z]+day
        (?!s?:|s?(?:\ [a-z]+\ [A-Z][a-z]+days?)?\ (?:is|are|hours|it|they)\b)
    | [A-Z]{2,4}\b )"""
"""After "7 p.m.", a weekday or a time zone opens no new sentence."""
_SENTENCE_END = re.compile(
    rf"""[\n.!?]
      (?: (?<=\n)
        | (?<=[!?]) ["')]?\ +
        | ["')]?\ + (?=(?:It|They|The|Their|You|Your|This|That|If|I|We|Would|Please|Call)\b)
        | (?<!\b[A-Z]\.){_NOT_AFTER_ABBREVIATION}
              (?!(?<=\.[mM]\.){_GOES_WITH_A_TIME})
              ["')]?\ + (?![a-z(\#])
      )""",
    re.VERBOSE,
)
_TABLE = re.compile(r"^\|.*\n\|[ :]*-[-:| ]*(?:\n\|.*)+", re.MULTILINE)
_NUMERAL = re.compile(r"[0-9][0-9]*")  # `re` skips ahead to a leading set, but not to a repeated one
_ROW = re.compile(r".+")
_CELL = re.compile(r"[^|]+")


class Reply:
    """Positions refer to `text`, the cleaned reply. `finding` turns them back into the original's."""

    def __init__(self, original: str, query: str = "") -> None:
        self.original, self.query = original, query
        self.text = blank_markup(clean(original))
        self.lower = self.text.lower()
        parts = WORD.split(self.lower)
        edges = list(accumulate(map(len, parts)))
        self.starts, self.ends = edges[:-1:2], edges[1::2]
        self.written = parts[1::2]
        self.words = list(map(canonical, self.written))
        self.vocabulary = set(self.written)
        self._distinct_words = set(self.words)
        self.numerals = list(map(re.Match.start, _NUMERAL.finditer(self.lower)))
        self.read = bytearray(len(self.text) + 1)
        self.cells = _cells(self.text) if "|" in self.text else {}
        """Where each cell of a Markdown table starts, with the bounds of its column's header."""
        self.clauses_before: dict[int, str] = {}
        self.clauses_after: dict[int, str] = {}
        """The clauses that have been looked for, by position. Several rules ask for the same one."""
        self._sentence_starts: list[int] = []

    def take(self, start: int, end: int, read_as: int = VALUE) -> None:
        """Mark words as dealt with, so that a phone number is not read again as three amounts."""
        self.read[start:end] = bytes((read_as,)) * (end - start)

    def at_numerals(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches in the lower-case text that start at an unread numeral."""
        for start in self.numerals:
            if not self.read[start] and (match := pattern.match(self.lower, start)):
                yield match

    def indexes(self, words: frozenset[str]) -> list[int]:
        """The index of each use of any of these words, as written."""
        return indexes_of(self.vocabulary & words, self.written)

    def places(self, words: frozenset[str]) -> list[int]:
        """Where each use of any of these words starts."""
        return list(map(self.starts.__getitem__, self.indexes(words)))

    def previous_word(self, position: int) -> str:
        index = bisect_left(self.starts, position)
        return self.written[index - 1] if index else ""

    def preceded_by(self, pattern: re.Pattern[str], position: int, reach: int = 40) -> re.Match[str] | None:
        """Search the lower-case text just before a position, for a pattern that ends in `$`."""
        return pattern.search(self.lower, position - reach, position)

    def phrases(self, phrases: Phrases[T]) -> list[tuple[int, int, list[T]]]:
        found = phrases.find(self.words, self._distinct_words)
        return [(self.starts[first], self.ends[last], meanings) for first, last, meanings in found]

    def words_in(self, start: int, end: int) -> Words:
        return tuple(self.words[bisect_left(self.starts, start) : bisect_left(self.starts, end)])

    def sentence(self, position: int) -> tuple[int, int]:
        """The bounds of the sentence, list item or table row around a position."""
        starts = self._sentence_starts
        if not starts:
            starts += (0, *map(re.Match.end, _SENTENCE_END.finditer(self.text)), len(self.text))
        index = bisect_right(starts, position, 0, len(starts) - 1)
        start, end = starts[index - 1], starts[index]
        if end - start <= REACH:
            return start, end
        return max(start, position - REACH), min(end, position + REACH)

    def before(self, position: int) -> str:
        """The sentence up to a position, in lower case."""
        return self.lower[self.sentence(position)[0] : position]

    def after(self, position: int) -> str:
        """The rest of the sentence that holds the character before a position, in lower case."""
        return self.lower[position : self.sentence(max(position - 1, 0))[1]]

    def column_header(self, position: int) -> tuple[int, int] | None:
        """The bounds of the header above a position, if that is in the body of a table."""
        return (
            self.cells.get(self.text.rfind("|", max(position - REACH, 0), position) + 1)
            if self.cells
            else None
        )

    def finding(self, kind: str, start: int, end: int, expected: str | None = None) -> Finding:
        start, end = bisect_right(self._cleaned_ends, start), bisect_left(self._cleaned_ends, end) + 1
        while unicodedata.combining(self.original[end : end + 1] or " "):
            end += 1
        return Finding(kind, start, end, self.original[start:end], expected)

    @cached_property
    def columns(self) -> dict[int, list[int]]:
        """Where each header starts, with the starts of the cells under it."""
        columns: dict[int, list[int]] = {}
        for cell, (header, _) in self.cells.items():
            columns.setdefault(header, []).append(cell)
        return columns

    @cached_property
    def _cleaned_ends(self) -> list[int]:
        return cleaned_ends(self.original)


def _cells(text: str) -> dict[int, tuple[int, int]]:
    cells: dict[int, tuple[int, int]] = {}
    for table in _TABLE.finditer(text):
        rows = _ROW.finditer(text, *table.span())
        headers, _, *body = ([cell.span() for cell in _CELL.finditer(text, *row.span())] for row in rows)
        for row in body:
            cells.update(zip((start for start, _ in row), headers, strict=False))
    return cells
