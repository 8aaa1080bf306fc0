"""A text cut into words, clauses, sentences and lines, with the outline that its Markdown gives it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from enum import Enum
from itertools import accumulate

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.cleaning import blank_markup, clean, cleaned_ends
from factbound.guard.exact.text.words import WORD, Words, canonical, labels_of

Span = tuple[int, int]

REACH = 300
"""How many characters around a value are read. The bound keeps the time linear in an endless sentence."""

_CUES = lexicon.load("cues")
_ABBREVIATIONS = lexicon.word_set(_CUES["abbreviations"])
_OPENERS = lexicon.word_set(f"a {_CUES['english']} {_CUES['imperatives']} {_CUES['statement_openers']}") - {
    "park",
    "place",
}
_ENGLISH, _FOREIGN = lexicon.word_set(_CUES["english"]), lexicon.word_set(_CUES["foreign"])
_STREETS = frozenset(("st", "ave", "rd", "blvd"))
_NOT_OF_AN_ADDRESS = re.compile(r"\. (?!North|South|East|West|Suite|Unit|Apt)[A-Z][a-z]{2}")
_STOP = re.compile(r"""[.!?]["')\]]*(?=\ +[^a-z ])|[!?](?=\ )|\.(?=\ [a-z])|\n(?![a-z])|\|""")
_CUT = re.compile(rf"[,;](?!\d)|[()]|\ (?:-(?=\ )|(?={any_of(_CUES['clause_openers'])}\ ))")
_LINE = re.compile(r"( *)(?:(#{1,6} |(?:-{3,}|_{3,}|={3,}) *$)|([-+•◦▪] ))?.*", re.MULTILINE)
_RULE = re.compile(r"[ |:-]*-[ :]*\|[ |:-]*")
_CELL = re.compile(r"[^|]*\||[^|]+")
_STAR_ITEM = re.compile(r"^( *)\* ", re.MULTILINE)


class Shape(Enum):
    TEXT = "text"
    HEADING = "heading"
    ITEM = "item"
    ROW = "row"


@dataclass(slots=True, eq=False)
class Line:
    start: int
    end: int
    shape: Shape = Shape.TEXT
    depth: int = 0
    """Headings are shallowest, then text, then list items by their indent."""
    parent: "Line | None" = None
    """The item, lead-in or heading that it stands under. Of a table's row, the header."""
    block: int = 0
    """Where its paragraph starts."""
    cells: list[Span] = field(default_factory=list)


class Document:
    """Positions index `text`, the cleaned form. `original_span` turns them back."""

    __slots__ = (
        *("_cleaned_ends", "_cuts", "_labels", "_line_starts", "_lines", "_skipped", "_source", "_stops"),
        *("ends", "lower", "original", "starts", "text", "vocabulary", "words", "written"),
    )

    def __init__(self, original: str, skipped: int = 0) -> None:
        """The first `skipped` characters are no part of the text."""
        self.original, self._skipped = original, skipped
        self._source = _STAR_ITEM.sub(r"\1- ", original[skipped:]) if "* " in original else original[skipped:]
        self.text = blank_markup(clean(self._source))
        self.lower = self.text.lower()
        if len(self.lower) != len(self.text):
            self.lower = "".join(character.lower()[0] for character in self.text)
        parts = WORD.split(self.lower)
        bounds = list(accumulate(map(len, parts)))
        self.written: Words = tuple(parts[1::2])
        self.starts, self.ends = bounds[:-1:2], bounds[1::2]
        self.words: Words = tuple(map(canonical, self.written))
        self.vocabulary = frozenset(self.written)
        self._stops: list[int] = []
        self._cuts: list[int] = []
        self._lines: list[Line] = []
        self._line_starts: list[int] = []
        self._cleaned_ends: list[int] = []
        self._labels: dict[Span, frozenset[str]] = {}

    @property
    def is_foreign(self) -> bool:
        """Whether its little words are mostly of another language, or its letters of another script."""
        english = len(self.vocabulary & _ENGLISH)
        if self.lower.isascii():
            return len(self.vocabulary & _FOREIGN) > english
        return len(self.vocabulary & _FOREIGN) + sum(word > "\x7f" for word in self.vocabulary) > english

    def index(self, position: int) -> int:
        """Of the first word that starts here or later."""
        return bisect_left(self.starts, position)

    def word_before(self, position: int) -> str:
        index = bisect_right(self.ends, position)
        return self.written[index - 1] if index else ""

    def words_in(self, start: int, end: int) -> Words:
        return self.words[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def written_in(self, start: int, end: int) -> Words:
        return self.written[bisect_left(self.starts, start) : bisect_left(self.starts, end)]

    def labels_in(self, start: int, end: int) -> frozenset[str]:
        if (start, end) not in self._labels:
            self._labels[start, end] = labels_of(self.words_in(start, min(end, start + 2 * REACH)))
        return self._labels[start, end]

    @property
    def stops(self) -> list[int]:
        """Where each sentence starts, and where the text ends. A table's cell is a sentence."""
        if not self._stops:
            found = (match.end() for match in _STOP.finditer(self.text) if self._is_a_stop(match))
            self._stops = [0, *found, len(self.text)]
        return self._stops

    @property
    def cuts(self) -> list[int]:
        """Where each clause starts, and where the text ends."""
        if not self._cuts:
            self._cuts = sorted([*self.stops, *(match.end() for match in _CUT.finditer(self.lower))])
        return self._cuts

    def sentence(self, position: int) -> Span:
        return _around(self.stops, position)

    def clause(self, position: int) -> Span:
        return _around(self.cuts, position)

    def _is_a_stop(self, match: re.Match[str]) -> bool:
        if match[0] != ".":
            return True
        start, word = match.start(), self.word_before(match.start())
        if not self.lower.endswith(word, 0, start):
            return True
        if word == "m" or word in _ABBREVIATIONS:  # as in "5 p.m." and "Elm St."
            index = self.index(start)
            ends_a_street = word in _STREETS and any(
                map(str.isdigit, self.written[max(index - 4, 0) : index - 2])
            )
            return self._opens_a_sentence(start) or (
                ends_a_street and _NOT_OF_AN_ADDRESS.match(self.text, start) is not None
            )
        return (
            len(word) > 1
            or word.isdigit()
            or self.text[start - 2] not in " ."
            or self._opens_a_sentence(start)
        )

    def _opens_a_sentence(self, stop: int) -> bool:
        index = self.index(stop)
        return self.text[stop + 2].isupper() and "".join(self.written[index : index + 1]) in _OPENERS

    @property
    def lines(self) -> list[Line]:
        if not self._lines:
            self._lines = _outline(self.text) if "\n" in self.text or "#" in self.text else []
            self._lines = self._lines or [Line(0, len(self.text))]
            self._line_starts = [line.start for line in self._lines]
        return self._lines

    def line(self, position: int) -> Line:
        return self.lines[bisect_right(self._line_starts, position, 1) - 1]

    def headers(self, position: int) -> list[Span]:
        """For a table's cell, its column's header and then the first cell of its row."""
        line = self.line(position)
        if line.shape is not Shape.ROW or line.parent is None:
            return []
        column = bisect_right(line.cells, (position, len(self.text))) - 1
        return line.parent.cells[column : column + 1] + line.cells[: column > 0]

    def original_span(self, start: int, end: int) -> Span:
        if len(self.text) == len(self.original) and self.original.isascii():
            return start, end
        if not self._cleaned_ends:
            self._cleaned_ends = cleaned_ends(self._source)
        first = self._skipped + bisect_right(self._cleaned_ends, start)
        last = self._skipped + bisect_left(self._cleaned_ends, end) + 1
        while last < len(self.original) and "\u0300" <= self.original[last] <= "\u036f":
            last += 1  # an accent that is written after its letter
        return first, last


def _around(bounds: list[int], position: int) -> Span:
    index = bisect_right(bounds, position, 0, len(bounds) - 1)
    start, end = bounds[index - 1], bounds[index]
    if position - REACH <= start and end <= position + REACH:
        return start, end
    return max(start, position - REACH), min(end, position + REACH)


def _outline(text: str) -> list[Line]:
    lines: list[Line] = []
    above: list[Line] = []
    header: Line | None = None
    block = None
    for match in _LINE.finditer(text):
        if not match[0].strip():
            if match.start() == 0 or text[match.start() - 1] == "\n":
                block = header = None
            continue
        if lines and _RULE.fullmatch(match[0]):
            header = lines[-1]
            header.shape, header.cells = Shape.HEADING, _cells(text, header)
            continue
        block = match.start() if block is None else block
        line = Line(*match.span(), block=block, depth=10 + len(match[1]))
        if header and "|" in match[0]:
            line.shape, line.parent, line.cells = Shape.ROW, header, _cells(text, line)
        else:
            if match[2]:
                line.shape, line.depth = Shape.HEADING, match[2].count("#")
            elif match[3]:
                line.shape, line.depth = Shape.ITEM, 11 + len(match[1])
            while above and above[-1].depth >= line.depth:
                above.pop()
            line.parent = above[-1] if above else None
            above.append(line)
        lines.append(line)
    return lines


def _cells(text: str, line: Line) -> list[Span]:
    row = text[line.start : line.end]
    start = line.start + (row.index("|") + 1 if row.lstrip().startswith("|") else 0)
    return [match.span() for match in _CELL.finditer(text, start, line.end)]
