"""The few words of a reply that state one value, cut out so that they can stand alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from factbound.guard.exact import lexicon
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.document import Document, Shape, Span

_LISTS = lexicon.load("statements")
OURS, _THEIRS, _GENERAL = (lexicon.word_set(_LISTS[name]) for name in ("ours", "theirs", "general"))
_OPENER = rf"(?:{any_of(_LISTS['determiners'])}|{any_of(OURS | _THEIRS)}|there|you|i|please|if)\b"
_BREAK = re.compile(
    rf"""; | \.\ (?={_OPENER}) | \ -\ (?=[a-z]) | ,\ (?:and|but|or|so|while|which)[ ]
       | \ (?:and|but|so|while)\ (?={_OPENER})""",
    re.VERBOSE,
)
_STREET_END = re.compile(r"\d (?:[A-Z]\w+ ){1,3}[A-Z][a-z]{1,3}\. (?=[A-Z][a-z]{2}|\d)")
"""The full stop of "4 Elm St." can end a sentence too."""
_BEFORE_A_SUBJECT = re.compile(rf",\ (?={_OPENER})")
_NARROWS = re.compile(rf"(?:^|,)\W*{any_of(_LISTS['narrowing'])}\b|\d")
_ABOUT_A_CASE = re.compile(r"\b(?:our (?:record|system|file)s?|we (?:have|had|will|\w+ed))\b", re.IGNORECASE)
_MARKUP = re.compile(r"^\s*(?:(?:[-*•#>]+|\d+[.)])\s+|\|)|\*\*|__|`")


@dataclass(frozen=True, slots=True)
class Wording:
    """A clause as it was written, cut at its value. A text that is taken as a whole has only `before`."""

    before: str
    value: str = ""
    after: str = ""

    @classmethod
    def at(cls, document: Document, start: int, end: int) -> "Wording":
        """`start` and `end` index the original text, as a finding's do."""
        first, last = (_cleaned(document, position) for position in (start, end))
        opening, closing = document.sentence(first)[0], document.sentence(max(first, last - 1))[1]
        for street in _STREET_END.finditer(document.text, opening, closing):
            if street.end() <= first:
                opening = street.end()
            else:
                closing = min(closing, max(street.end(), last))
        opening = _clause_start(document.lower, opening, first)
        closing = stop.start() if (stop := _BREAK.search(document.lower, last, closing)) else closing
        before = document.original[document.original_span(opening, last)[0] : start]
        after = document.original[end : document.original_span(first, closing)[1]]
        labels = document.headers(first)[::-1]
        if not (labels or document.written_in(opening, first) or document.written_in(last, closing)):
            labels = _lead_in(document, first)
        lead = ", ".join(_tidy(_original(document, span)).strip(" |:") for span in labels)
        before, after = _tidy(before).lstrip(), re.sub(r"\*\*|__|`", "", after).rstrip(" \r\n.!|")
        return cls(f"{lead}: {before}" if lead else before, document.original[start:end], after)

    def __str__(self) -> str:
        return self.before + self.value + self.after

    @property
    def is_general(self) -> bool | None:
        """Whether it is said of the app itself, or of a record. None when the words do not tell."""
        if _ABOUT_A_CASE.search(str(self)):
            return False
        if pointer := self.pointer:
            return pointer in OURS
        return True if _GENERAL & Document(str(self)).vocabulary else None

    @property
    def pointer(self) -> str | None:
        """The word that says whose the statement is: the nearest before the value, or else after it."""
        words = [*reversed(Document(self.before).written), *Document(self.after).written]
        return next((word for word in words if word in OURS or word in _THEIRS), None)


def clauses(text: str) -> Iterator[str]:
    """The parts of a text that could each be a sentence."""
    document = Document(text)
    for start, end in pairwise(document.stops):
        breaks = [edge for stop in _BREAK.finditer(document.lower, start, end) for edge in stop.span()]
        edges = [start, *breaks, end]
        for span in zip(edges[::2], edges[1::2], strict=True):
            if document.written_in(*span):
                yield _tidy(_original(document, span)).strip()


def _clause_start(lower: str, opening: int, value: int) -> int:
    """A greeting before the subject is no part of the statement. A condition is."""
    opening = max((stop.end() for stop in _BREAK.finditer(lower, opening, value)), default=opening)
    for comma in _BEFORE_A_SUBJECT.finditer(lower, opening, value):
        if _NARROWS.search(lower[opening : comma.start()]):
            break
        opening = comma.end()
    return opening


def _lead_in(document: Document, position: int) -> list[Span]:
    """The line that introduces a value which stands alone on its own."""
    line = document.line(position)
    earlier = document.line(line.start - 1) if line.start else None
    lead = line.parent if line.shape is Shape.ITEM else earlier
    return [(lead.start, lead.end)] if lead and document.text[: lead.end].rstrip().endswith(":") else []


def _cleaned(document: Document, position: int) -> int:
    places = range(len(document.text))
    return bisect_left(places, position, key=lambda place: document.original_span(place, place + 1)[0])


def _original(document: Document, span: Span) -> str:
    return document.original[slice(*document.original_span(*span))]


def _tidy(text: str) -> str:
    return _MARKUP.sub("", text)
