"""The words that say what a value in a text is about."""

from collections.abc import Sequence

from factbound.guard.exact.text.document import REACH, Document
from factbound.guard.exact.text.words import concept_set, labels_of
from factbound.guard.exact.values.base import Mention

_WORDS_BEFORE = _WORDS_AFTER = 4
PLACES = ("header", "before", "after", "clause", "lead", "tail", "sentence", "heading", "line")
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


def placed_labels(document: Document, mentions: Sequence[Mention], index: int) -> dict[str, str]:
    """Each concept around a value, with the nearest place where it stands."""
    start, end, value = mentions[index]
    (opening, _), (_, closing) = document.clause(start), document.clause(end - 1)
    sentence, line = document.sentence(start), document.line(start)
    neighbours = [
        other
        for other in mentions[max(index - _NEIGHBOURS, 0) : index + 1 + _NEIGHBOURS]
        if other.start != start and sentence[0] <= other.start < sentence[1]
    ]
    values = [other for other in neighbours if other.value.family != "name" and not other.value.is_quality]
    like = [other for other in neighbours if other.value.kind == value.kind]
    floor = max([opening, *(other.end for other in values if other.end < start - 4)])
    ceiling = min([closing, *(other.start for other in values if other.start > end + 4)])
    own_start = max(
        [sentence[0], *(document.clause(other.start)[1] for other in like if other.end < opening)]
    )
    own_end = min(
        [sentence[1], *(document.clause(other.start)[0] for other in like if other.start > closing)]
    )
    parts = (
        *(("header", document.labels_in(*header)) for header in document.headers(start)),
        ("before", labels_of(document.words_in(floor, start)[-_WORDS_BEFORE:])),
        ("after", labels_of(document.words_in(end, ceiling)[: _WORDS_AFTER - 1])),
        ("clause", near_labels(document, mentions, index)),
        ("lead", document.labels_in(own_start, start)),
        ("tail", document.labels_in(end, own_end)),
        ("sentence", document.labels_in(sentence[0], start) | document.labels_in(end, sentence[1])),
        ("heading", far_labels(document, start) - document.labels_in(start, end)),
        ("line", document.labels_in(max(line.start, sentence[0] - REACH), sentence[0])),
    )
    places: dict[str, str] = {}
    for place, labels in reversed(parts):
        places.update(dict.fromkeys(labels, place))
    return places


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
