"""One statement of a reply."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from operator import attrgetter

from factbound.guard.exact.facts.model import Fact, Record
from factbound.guard.exact.text.document import Document, Span
from factbound.guard.exact.text.labels import far_labels, near_labels
from factbound.guard.exact.text.mood import Mood, Moods
from factbound.guard.exact.text.words import abbreviates, labels_of, words_of
from factbound.guard.exact.values.base import Mention, Value
from factbound.guard.exact.values.qualities import Flag
from factbound.guard.exact.values.quantities import Quantity


class Weight(Enum):
    """How surely some words are a statement about the facts, going by the reply alone."""

    TENTATIVE = 0
    """They may be nothing of the kind: a heading in capitals, "N95", "one"."""
    PLAIN = 1
    POINTED = 2
    """A name that is put forward as the place or the thing, or a deed that the speaker claims."""


@dataclass(slots=True, eq=False)
class Reading:
    """What the claims of one reply share."""

    document: Document
    mentions: Sequence[Mention]
    moods: Moods
    question: str
    claims: "list[Claim]" = field(default_factory=list)
    _asked: frozenset[str] | None = None
    _by_initial: dict[str, list[str]] = field(default_factory=dict)
    _spelled_out: dict[str, list[str]] = field(default_factory=dict)

    @property
    def asked(self) -> frozenset[str]:
        """The concepts of the question that the reply answers."""
        if self._asked is None:
            self._asked = labels_of(words_of(self.question[:300]))
        return self._asked

    def spelled_out(self, label: str) -> list[str]:
        """The reply's concepts for which a key's word may be short."""
        if (words := self._spelled_out.get(label)) is None:
            if not self._by_initial:
                for word in sorted(labels_of(self.document.words)):
                    self._by_initial.setdefault(word[0], []).append(word)
            words = [word for word in self._by_initial.get(label[0], ()) if abbreviates(label, word)]
            self._spelled_out[label] = words
        return words

    def within(self, span: Span) -> "list[Claim]":
        """The first few claims that start there."""
        first = bisect_left(self.claims, span[0], key=attrgetter("start"))
        return [claim for claim in self.claims[first : first + 8] if claim.start < span[1]]


@dataclass(slots=True, eq=False, repr=False)
class Claim:
    """Most claims are plainly held, so what is needed only for the others is worked out on demand."""

    reading: Reading
    document: Document
    index: int
    start: int
    end: int
    value: Value
    weight: Weight
    holders: Sequence[Fact] = ()
    """The facts that agree with it, whatever they are about."""
    is_in_question: bool = False
    """No fact holds it, or another fact fits its words better."""
    known_mood: Mood | None = None
    _sentence: Span | None = None
    _clause: Span | None = None
    _labels: frozenset[str] | None = None
    _context: frozenset[str] | None = None
    _beside: "list[Claim] | None" = None
    _records: set[Record] | None = None
    _frame: object = None

    def __repr__(self) -> str:
        return f"Claim({self.text!r}, {self.value}, {self.mood.value})"

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    def span_against(self, fact: Fact | None) -> Span:
        """Its words, with those after it that may be the wrong ones: "is off", "a month"."""
        value, held = self.value, fact and fact.value
        if (
            isinstance(value, Quantity)
            and isinstance(held, Quantity)
            and held.period not in (0, value.period)
        ):
            return self.start, self.end + value.tail
        return self.start, self.end + (value.answer if isinstance(value, Flag) else 0)

    @property
    def words(self) -> tuple[str, ...]:
        return self.document.words_in(self.start, self.end)

    @property
    def reply(self) -> "list[Claim]":
        """Every claim of the reply."""
        return self.reading.claims

    @property
    def mood(self) -> Mood:
        if self.known_mood is None:
            self.known_mood = self.reading.moods.of(self.start, self.end, is_quality=self.value.is_quality)
        return self.known_mood

    @property
    def is_a_condition(self) -> bool:
        return self.reading.moods.is_a_condition(self.start)

    @property
    def is_denied(self) -> bool:
        return (
            self.value.is_quality or self.reading.moods.follows_a_negation(self.start)
        ) and self.mood is Mood.DENIED

    @property
    def sentence(self) -> Span:
        if self._sentence is None:
            self._sentence = self.document.sentence(self.start)
        return self._sentence

    @property
    def clause(self) -> Span:
        if self._clause is None:
            self._clause = self.document.clause(self.start)
        return self._clause

    @property
    def lead(self) -> str:
        """Its clause up to it, in lower case."""
        return self.document.lower[self.clause[0] : self.start]

    @property
    def has_an_indefinite_subject(self) -> bool:
        return self.lead.lstrip().startswith(("a ", "an "))

    @property
    def sentence_words(self) -> tuple[str, ...]:
        return self.document.written_in(*self.sentence)

    @property
    def labels(self) -> frozenset[str]:
        """The concepts beside it."""
        if self._labels is None:
            self._labels = near_labels(self.document, self.reading.mentions, self.index)
        return self._labels

    @property
    def context(self) -> frozenset[str]:
        """The concepts of its sentence and its headings."""
        if self._context is None:
            own = self.document.labels_in(self.start, self.end)
            self._context = (far_labels(self.document, self.start) - own) | self.labels
        return self._context

    @property
    def beside(self) -> "list[Claim]":
        """The other claims of its sentence."""
        if self._beside is None:
            start, end = self.sentence
            nearby = self.reply[max(self.index - 8, 0) : self.index + 9]
            self._beside = [other for other in nearby if start <= other.start < end and other is not self]
        return self._beside

    @property
    def records(self) -> set[Record]:
        """Those that hold it in a field."""
        if self._records is None:
            self._records = {
                fact.record for fact in self.holders[:40] if not fact.is_prose and fact.key.type != "length"
            }
        return self._records

    @property
    def column(self) -> Span | None:
        """The header of its column, if it is in a table."""
        headers = self.document.headers(self.start)
        return headers[0] if headers else None

    @property
    def frame(self) -> object:
        """Equal for values that are set in the same little words and marks, as in the items of a list."""
        if self._frame is None:
            lead = self.document.lower[max(self.start - 20, self.sentence[0]) : self.start]
            word = self.document.word_before(self.start)
            self._frame = lead.rstrip()[-1:] if not lead.rstrip().endswith(word) else word
        return self._frame
