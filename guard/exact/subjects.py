"""Which records a statement is about: those that its clause, its list item, its table row or its heading names."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact, Record, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.document import Document, Shape, Span
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import FUNCTION_WORDS, Phrases, canonical_set, words_of
from factbound.guard.exact.values.names import Name

_ANY_RECORD = canonical_set(lexicon.load("cues")["any_record"])
_NAMING_FAMILIES = ("name", "id", "date", "time")
_MOST_RECORDS = 200
_MOST_MENTIONS = 12


@dataclass(frozen=True, slots=True)
class Subject:
    records: frozenset[Record]
    above: frozenset[Record]
    keys: frozenset[str]
    """The fields by which it was named. A record with another value there is another thing."""
    peers: frozenset[object]
    is_sure: bool = True

    @classmethod
    def of(cls, facts: Iterable[Fact]) -> "Subject":
        facts = list(facts)
        records = frozenset(fact.record for fact in facts)
        return cls(
            records,
            frozenset(above for record in records for above in record.lineage[1:]),
            frozenset(name for fact in facts for name in fact.key.path[len(fact.record.path) :][:1]),
            frozenset(record.peers for record in records) - {None},
        )

    def __or__(self, other: "Subject") -> "Subject":
        return Subject(
            self.records | other.records,
            self.above | other.above,
            self.keys | other.keys,
            self.peers | other.peers,
            self.is_sure,
        )

    def covers(self, record: Record) -> bool:
        return record in self.above or not self.records.isdisjoint(record.lineage)

    def excludes(self, record: Record) -> bool:
        """Whether the record is, or is part of, another thing of the same kind."""
        return not self.covers(record) and any(
            outer.peers in self.peers or any(key in outer.keys for key in self.keys)
            for outer in record.lineage
            if outer not in self.above
        )


class Subjects:
    """A reply's mentions of records, and those that bear on each claim."""

    def __init__(self, document: Document, table: Table, claims: Sequence[Claim]) -> None:
        self._document, self._table, self._claims = document, table, claims
        self._known: dict[Claim, list[Subject]] = {}
        self.are_several = len(table.roots) > 1 or any(root.children for root in table.roots)

    @cached_property
    def mentions(self) -> dict[Claim, Subject]:
        mentions = {}
        for claim in self._claims:
            if claim.value.family in _NAMING_FAMILIES and claim.mood is not Mood.DENIED:
                facts = [fact for fact in claim.holders[:_MOST_RECORDS] if _names_its_record(fact, claim)]
                if facts := _best_named(facts, claim):
                    mentions[claim] = Subject.of(facts)
        return mentions

    @cached_property
    def _ordered(self) -> tuple[list[int], list[Claim]]:
        return [claim.start for claim in self.mentions], list(self.mentions)

    def _within(self, span: Span) -> list[Claim]:
        starts, claims = self._ordered
        return claims[bisect_left(starts, span[0]) : bisect_left(starts, span[1])][-_MOST_MENTIONS:]

    def of(self, claim: Claim) -> list[Subject]:
        """The nearest mention of each kind of thing. Where two are as near, both are meant."""
        if not self.are_several:
            return []
        if claim not in self._known:
            self._known[claim] = self._find(claim)
        return self._known[claim]

    def _find(self, claim: Claim) -> list[Subject]:
        own = self.mentions.get(claim) if claim.value.family in ("name", "id") else None
        if own and (
            claim.value.family == "name"
            or (any(_is_its_own_id(fact) for fact in claim.holders) and not self._follows_a_label(claim))
        ):
            return []
        sentence = self._document.sentence(claim.start)
        is_general = not _ANY_RECORD.isdisjoint(self._document.words_in(*sentence))
        kept: list[tuple[Subject, Span]] = []
        for mention, span, is_sure in self._candidates(claim):
            subject = self.mentions[mention]
            if mention.start > claim.start and span == sentence and self._has_its_own(mention, claim):
                continue
            if own and not own.keys.isdisjoint(subject.keys) and mention is not claim:
                break  # what came before another thing of its kind is not about this one
            if mention is claim or not _can_name(mention, claim, span):
                continue
            rival = next(
                (at for at, (other, _) in enumerate(kept) if all(map(other.excludes, subject.records))), None
            )
            if rival is None:
                is_sure = is_sure and (span == sentence or not is_general)
                kept.append((subject if is_sure else replace(subject, is_sure=False), span))
            elif kept[rival][1] == span and (
                span != sentence or is_general or not self._has_its_own(mention, claim)
            ):
                kept[rival] = kept[rival][0] | subject, span
        subjects = [subject for subject, _ in kept]
        default = self._default
        if (
            default
            and not own
            and not any(default.excludes(record) for subject in subjects for record in subject.records)
        ):
            subjects.append(replace(default, is_sure=False) if is_general else default)
        return subjects

    def _follows_a_label(self, claim: Claim) -> bool:
        """As a field of the record above it does: "Flight: DL100"."""
        return claim.lead.rstrip().endswith(":")

    def _candidates(self, claim: Claim) -> Iterator[tuple[Claim, Span, bool]]:
        """Mentions from the nearest outward, each with the stretch of text that it stands in."""
        document = self._document
        clause, sentence = document.clause(claim.start), document.sentence(claim.start)
        for mention in sorted(
            self._within(sentence),
            key=lambda other: (
                not clause[0] <= other.start < clause[1],
                other.start > claim.start,
                abs(other.start - claim.start),
            ),
        ):
            yield mention, sentence, True
        line = document.line(claim.start)
        spans = [*document.headers(claim.start), (line.start, line.end if line.cells else sentence[0])]
        if not line.cells:
            spans += self._earlier_fields(claim)
        parent = line.parent
        while parent is not None and len(spans) < _MOST_MENTIONS:
            spans += [] if parent.cells else [(parent.start, parent.end)]
            parent = parent.parent
        for span in spans:
            for mention in reversed(self._within(span)):
                yield mention, document.sentence(mention.start), True
        earlier = self._within((0, line.start))
        for mention in reversed(earlier):
            yield mention, document.sentence(mention.start), self._is_the_only_one(mention)

    def _earlier_fields(self, claim: Claim) -> list[Span]:
        """The lines above it in its paragraph, at its own depth: "Flight: NW482" is the subject of "Price: $90"."""
        line = self._document.line(claim.start)
        spans, other = [], line
        while other.start > line.block and len(spans) < _MOST_MENTIONS:
            other = self._document.line(other.start - 1)
            if other.depth < line.depth or (other.depth > line.depth and line.shape is Shape.ITEM):
                break
            spans.append((other.start, other.end))
        return spans

    def _is_the_only_one(self, mention: Claim) -> bool:
        subject = self.mentions[mention]
        others = self._within((0, len(self._document.text)))
        return not any(all(map(subject.excludes, self.mentions[other].records)) for other in others)

    def _has_its_own(self, mention: Claim, claim: Claim) -> bool:
        """Whether another record's clause has a value of its own: "Oak is 8 km away, and Elm 2 km"."""
        start, end = self._document.clause(mention.start)
        nearby = self._claims[max(mention.index - 4, 0) : mention.index + 5]
        return not start <= claim.start < end and any(
            other.value.kind == claim.value.kind and start <= other.start < end and other is not mention
            for other in nearby
        )

    @cached_property
    def _default(self) -> Subject | None:
        """Until the reply names a record, it is about the one that the user named, or else about `facts`."""
        table = self._table
        names = [
            fact
            for fact in table.stored(Name.family)
            if fact.key.type == "name" and fact.source is not Source.TOOL
        ]
        if table.said and len(names) > 1:
            asked = Phrases((fact.value.words, fact) for fact in names).find(
                words_of(table.said[-1][1][:1000])
            )  # type: ignore[attr-defined]
            if len(asked) == 1 and table.subject and table.subject.children:
                return Subject.of(asked[0][2])
        root = table.subject
        if root is None or not any(other.source is Source.OTHERS for other in table.roots):
            return None
        peers = frozenset(record.peers for record in (root, *root.children[:1])) - {None}
        return Subject(frozenset([root]), frozenset(), frozenset(), peers)

    def hints_at(self, claim: Claim, record: Record, instead_of: Record) -> bool:
        """Whether the claim's line has a word of one record's values that the other's lack: "the blue one"."""
        line = self._document.line(claim.start)
        start = max(self._document.sentence(claim.start)[0], line.start) if not line.cells else line.start
        words = set(
            self._document.words_in(start, claim.start)
            + self._document.words_in(claim.end, self._document.sentence(claim.start)[1])
        )
        return not words.isdisjoint(_words_of(record) - _words_of(instead_of) - FUNCTION_WORDS)


def excluder(subjects: list[Subject], fact: Fact) -> Subject | None:
    """The subject that makes this another record's fact."""
    for subject in subjects:
        if subject.excludes(fact.record):
            return subject
    return None


def _words_of(record: Record) -> set[str]:
    return {
        word
        for outer in record.lineage
        for fact in outer.facts[:60]
        if isinstance(fact.value, Name) and fact.key.type != "address"
        for word in fact.value.words
    }


def _is_its_own_id(fact: Fact) -> bool:
    """A record's first id is its own. Any others refer to other things."""
    return next((other for other in fact.record.facts if other.value.family == "id"), None) is fact


def _names_its_record(fact: Fact, claim: Claim) -> bool:
    """A name or an id does. So does a title-like value, or a date, of one record in a list."""
    if fact.is_prose or not fact.key.path:
        return False
    if fact.key.type in ("name", "id") or fact.value.family == "id":
        return True
    is_listed = fact.record.index is not None or fact.record.peers is not None
    if isinstance(fact.value, Name):
        return (
            is_listed
            and fact.key.type is None
            and fact.value.is_proper
            and fact.value == claim.value
            and not fact.raw.isupper()
            and len(claim.holders) == 1
        )
    return is_listed


def _best_named(facts: list[Fact], claim: Claim) -> list[Fact]:
    """A whole name outranks the longer names that contain it."""
    if not isinstance(claim.value, Name):
        return facts
    whole = [fact for fact in facts if getattr(fact.value, "telling", None) == claim.value.telling]
    return whole or ([] if any(fact.key.type == "address" for fact in claim.holders) else facts)


def _can_name(mention: Claim, claim: Claim, span: Span) -> bool:
    """A date or a time names a record only for the amounts of its own sentence: "on Monday, a high of 3°"."""
    if mention.value.family in ("name", "id"):
        return True
    return claim.value.family == "quantity" and span[0] <= claim.start < span[1]
