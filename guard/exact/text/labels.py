"""The words that say what a value in a text is about."""

from collections.abc import Sequence

from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.words import concept_set, labels_of
from factbound.guard.exact.values.base import Mention

_WORDS_AFTER = 4
_NEIGHBOURS = 6
_QUANTITY = concept_set("quantity")
_UNITS = concept_set("night day week month year star")


def near_labels(document: Document, mentions: Sequence[Mention], index: int) -> frozenset[str]:
    """The concepts of its clause, up to the values like it on either side, and of its table's headers."""
    start, end, value = mentions[index]
    opening, closing = document.clause(start)[0], document.clause(end - 1)[1]
    sentence = document.sentence(start)[0]
    floor = sentence
    for other in mentions[max(index - _NEIGHBOURS, 0) : index]:
        if other.value.kind == value.kind and other.end < start - 4:
            floor = max(floor, other.end)
    for other in mentions[index + 1 : index + 1 + _NEIGHBOURS]:
        if other.value.kind == value.kind and other.start > end + 4:
            closing = min(closing, other.start)
    labels = document.labels_in(max(opening, floor), start) | labels_of(
        document.words_in(end, closing)[:_WORDS_AFTER]
    )
    if not labels and opening > floor:  # "The fee, $40, is due today"
        labels = document.labels_in(max(document.clause(opening - 1)[0], floor), start)
    for other in (*mentions[max(index - 3, 0) : index], *mentions[index + 1 : index + 3]):
        if other.value.family != "name" and not other.value.is_quality:
            labels -= document.labels_in(other.start, other.end) - _UNITS
        elif value.kind == "number" and 0 < other.start - end < 4 and other.value.family == "name":
            labels |= _QUANTITY  # "2 Camp Stoves"
    for header in document.headers(start):
        labels |= document.labels_in(*header)
    return labels


def far_labels(document: Document, position: int) -> frozenset[str]:
    """The concepts of its sentence, and of the lines that it stands under."""
    labels = document.labels_in(*document.sentence(position))
    for header in document.headers(position):
        labels |= document.labels_in(*header)
    line = document.line(position).parent
    for _ in range(2):
        if line is not None and not line.cells:
            labels |= document.labels_in(max(line.start, document.sentence(line.end - 1)[0]), line.end)
            line = line.parent
    return labels
