"""One statement of a reply."""

from collections.abc import Sequence
from enum import Enum

from factbound.guard.exact.facts.model import Fact, Record
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.labels import far_labels, near_labels
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.values.base import Mention


class Weight(Enum):
    """How surely some words are a statement about the facts, going by the reply alone."""

    TENTATIVE = 0
    """They may be nothing of the kind: a heading in capitals, "N95", "one"."""
    PLAIN = 1
    POINTED = 2
    """A name that is put forward as the place or the thing."""


class Claim:
    __slots__ = (
        "_beside",
        "_company",
        "_context",
        "_labels",
        "asked",
        "document",
        "end",
        "holders",
        "index",
        "mood",
        "neighbours",
        "reply",
        "start",
        "value",
        "weight",
    )

    def __init__(
        self, document: Document, neighbours: Sequence[Mention], index: int, mood: Mood, weight: Weight
    ) -> None:
        self.document, self.neighbours, self.index = document, neighbours, index
        self.start, self.end, self.value = neighbours[index]
        self.mood, self.weight = mood, weight
        self.holders: list[Fact] = []
        """The facts that agree with it, whatever they are about."""
        self.reply: Sequence[Claim] = ()
        """Every claim of the reply."""
        self.asked: frozenset[str] = frozenset()
        """The concepts of the question that the reply answers."""
        self._company: dict[Record, float] | None = None
        self._beside: list[Claim] | None = None
        self._labels: frozenset[str] | None = None
        self._context: frozenset[str] | None = None

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def words(self) -> tuple[str, ...]:
        return self.document.words_in(self.start, self.end)

    @property
    def labels(self) -> frozenset[str]:
        """The concepts beside it."""
        if self._labels is None:
            self._labels = near_labels(self.document, self.neighbours, self.index)
        return self._labels

    @property
    def context(self) -> frozenset[str]:
        """The concepts of its sentence and its headings."""
        if self._context is None:
            self._context = far_labels(self.document, self.start) - self.document.labels_in(
                self.start, self.end
            )
        return self._context

    @property
    def beside(self) -> "list[Claim]":
        """The other claims of its sentence."""
        if self._beside is None:
            start, end = self.document.sentence(self.start)
            nearby = self.reply[max(self.index - 8, 0) : self.index + 9]
            self._beside = [other for other in nearby if start <= other.start < end and other is not self]
        return self._beside

    @property
    def company(self) -> dict[Record, float]:
        """How much of the reply's other values each record holds. Values that stand together belong together."""
        if self._company is None:
            company: dict[Record, float] = {}
            line, beside = self.document.line(self.start), self.beside
            for other in self.reply[max(self.index - 6, 0) : self.index + 7]:
                records = {
                    fact.record
                    for fact in other.holders[:6]
                    if not fact.is_prose and fact.key.type != "length"
                }
                is_near = line.start <= other.start < line.end
                if (
                    other is not self
                    and records
                    and is_near
                    and (other.value.kind != self.value.kind or self.value.kind == "money")
                ):
                    for record in records:
                        company[record] = min(
                            company.get(record, 0)
                            + (1 if other in beside or line.cells else 0.5) / len(records),
                            2,
                        )
            self._company = company
        return self._company

    @property
    def lead(self) -> str:
        """Its clause up to it, in lower case."""
        return self.document.lower[self.document.clause(self.start)[0] : self.start]

    @property
    def sentence_words(self) -> tuple[str, ...]:
        return self.document.written_in(*self.document.sentence(self.start))

    def __repr__(self) -> str:
        return f"Claim({self.text!r}, {self.value}, {self.mood.value})"
