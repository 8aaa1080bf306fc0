"""The facts of a text: its values, each labelled by the words around it, and its tables."""

import html
import re
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from factbound.guard.exact.facts.model import OverLimitError
from factbound.guard.exact.facts.stored import whole_date
from factbound.guard.exact.text.document import Document, Line, Shape
from factbound.guard.exact.text.labels import far_labels, near_labels
from factbound.guard.exact.text.words import FUNCTION_WORDS, stem
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.quantities import COUNT, SCALES, Quantity
from factbound.guard.exact.values.scanning import scan

MAX_VALUES = 5_000

_NUMERAL = re.compile(r"(?<![\w.,:/-])[0-9]")
_SCALE = re.compile(r"\bin (thousand|million|billion)s\b( of (?:\w+ )?(?:dollars|euros|pounds|usd|eur|gbp))?")
_HTML_TABLE = re.compile(r"<table\b.{0,50000}?</table>", re.DOTALL | re.IGNORECASE)
_HTML_ROW, _HTML_CELL, _HTML_TAG = (
    re.compile(tag, re.IGNORECASE) for tag in (r"</tr>", r"</t[dh]>", r"<[^<>]*>")
)
_HEADER_UNIT = re.compile(r"\((?:in )?([$€£])? ?([^()]{0,12})\)")


class Statement(NamedTuple):
    value: Value
    written: str
    labels: frozenset[str]
    context: frozenset[str]


class Prose:
    """One text, read only as far as a check needs it."""

    def __init__(self, text: str) -> None:
        self.text = _HTML_TABLE.sub(_as_markdown, text) if "</t" in text or "</T" in text else text

    @cached_property
    def numerals(self) -> int:
        """A quick measure of how long it would take to read."""
        return len(_NUMERAL.findall(self.text))

    @cached_property
    def document(self) -> Document:
        return Document(self.text)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(map(stem, set(self.document.words)))

    @cached_property
    def running_words(self) -> str:
        return f" {' '.join(self.document.words)} "

    @cached_property
    def tables(self) -> list[list[dict[str, str]]]:
        """Each table as a list of records. A unit in a header, as in "Range (km)", is given to its cells."""
        if "|" not in self.text:
            return []
        text = self.document.text
        tables: dict[Line, list[dict[str, str]]] = {}
        for line in self.document.lines:
            if line.shape is Shape.ROW and line.parent:
                row: dict[str, str] = {}
                for header, cell in zip(line.parent.cells, line.cells, strict=False):
                    name, value = (text[slice(*span)].strip("| ") for span in (header, cell))
                    unit = _HEADER_UNIT.search(name)
                    if unit and value[-1:].isdigit():
                        sign, after = unit.groups("")
                        name, value = (
                            name.replace(unit[0], "").strip(),
                            f"{sign}{value} {after.replace('ions', 'ion')}",
                        )
                    row[name if row or value[:1].isdigit() else f"{name} name"] = value
                tables.setdefault(line.parent, []).append(row)
        return list(tables.values())

    @cached_property
    def statements(self) -> list[Statement]:
        document = self.document
        rows = (
            [(line.start, line.end) for line in document.lines if line.shape is Shape.ROW]
            if self.tables
            else []
        )
        scale = _SCALE.search(document.lower)
        mentions, statements = scan(document, rows), []
        if len(mentions) > MAX_VALUES:
            raise OverLimitError("too_large", f"A text holds more than {MAX_VALUES:,} values.")
        for index, (start, end, value) in enumerate(mentions):
            if isinstance(value, Quantity):
                value = self._in_its_place(value, end, scale)
            labels = near_labels(document, mentions, index)
            statements.append(
                Statement(whole_date(value), document.text[start:end], labels, far_labels(document, start))
            )
        return statements

    def _in_its_place(self, quantity: Quantity, end: int, scale: re.Match[str] | None) -> Quantity:
        """A count of "4 pills" is no source for "4 miles". A heading may give every amount a scale."""
        document = self.document
        following = document.words_in(end, end + 2)
        if (
            not quantity.dimension
            and following
            and document.text[end] == " "
            and following[0] not in FUNCTION_WORDS
        ):
            return replace(quantity, dimension=COUNT)
        is_a_year = 1900 < quantity.number < 2100 and "," not in document.text[end - 4 : end]
        if scale and quantity.dimension in (None, "money") and quantity.step == 1 and not is_a_year:
            dimension = "money" if scale[2] else quantity.dimension
            return replace(quantity, number=quantity.number * SCALES[scale[1]], dimension=dimension)
        return quantity


recurring_prose = lru_cache(maxsize=16)(Prose)
"""For a system prompt, which is the same in every request."""


def _as_markdown(table: re.Match[str]) -> str:
    rows = [
        [html.unescape(" ".join(_HTML_TAG.sub(" ", cell).split())) for cell in _HTML_CELL.split(row)[:-1]]
        for row in _HTML_ROW.split(table[0])[:-1]
    ]
    lines = [f"| {' | '.join(cells)} |" for cells in rows]
    return "\n".join(["", *lines[:1], "|---|", *lines[1:], ""])
