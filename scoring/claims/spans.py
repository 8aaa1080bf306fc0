"""The check's sentences and clauses, as spans of the text that the user sees."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from factbound.guard.exact.text.document import Document


@dataclass(frozen=True, slots=True)
class Span:
    """`text == source[start:end]`."""

    text: str
    start: int
    end: int


@lru_cache(maxsize=8)
def sentences(text: str) -> tuple[Span, ...]:
    """Several rules read the same reply in turn."""
    document = Document(text)
    return tuple(span for bounds in sentence_bounds(document) if (span := as_written(document, *bounds)))


def sentence_bounds(document: Document) -> Iterator[tuple[int, int]]:
    """Positions in the document's cleaned text."""
    return (bounds for bounds in pairwise(document.stops) if document.written_in(*bounds))


def cuts_in(document: Document, start: int, end: int) -> Iterable[int]:
    """Where the check starts a new clause within a sentence. Most of those clauses cannot stand alone."""
    cuts = document.cuts
    return cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]


def as_written(document: Document, start: int, end: int) -> Span | None:
    """Part of the cleaned text as it was written, without its bullet and the punctuation that joins it."""
    piece = document.text[start:end]
    start, end = start + len(piece) - len(piece.lstrip(" \n|-+•>#")), start + len(piece.rstrip(" \n|,;-"))
    if start >= end:
        return None
    original = document.original
    start, end = document.original_span(start, end)
    while start and original[start - 1] == "*":
        start -= 1
    while original[end : end + 1] == "*":
        end += 1
    return Span(original[start:end], start, end)
