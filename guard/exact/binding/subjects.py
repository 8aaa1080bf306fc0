"""Which records a statement is about: those that its clause, list item, table row or heading names."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact, Record, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.document import Document, Shape, Span
from factbound.guard.exact.text.words import Phrases, canonical_set, words_of
from factbound.guard.exact.values.names import Name

_ANY_RECORD = canonical_set(lexicon.load("cues")["any_record"])
_HANDLES = ("name", "id")
_MOMENTS = ("date", "time")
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
    is_near: bool = False
    """It is named in the claim's own sentence."""
    _excluded: dict[Record, bool] = field(default_factory=dict, compare=False, repr=False)
    """Shared by the copies that differ only in how sure and near they are."""

    @classmethod
    def of(cls, facts: Sequence[Fact]) -> "Subject":
        records = frozenset(fact.record for fact in facts)
        return cls(
            records,
            frozenset(above for record in records for above in record.lineage[1:]),
            frozenset(name for fact in facts for name in fact.own_path[:1]),
            frozenset(record.peers for record in records) - {None},
        )

    def __or__(self, other: "Subject") -> "Subject":
        return replace(
            self,
            records=self.records | other.records,
            above=self.above | other.above,
            keys=self.keys | other.keys,
            peers=self.peers | other.peers,
            _excluded={},
        )

    def covers(self, record: Record) -> bool:
        return record in self.above or not self.records.isdisjoint(record.lineage)

    def excludes(self, record: Record) -> bool:
        """Whether the record is, or is part of, another thing of the same kind."""
        known = self._excluded.get(record)
        if known is None:
            known = self._excluded[record] = not self.covers(record) and any(
                outer.peers in self.peers or not self.keys.isdisjoint(outer.keys)
                for outer in record.lineage
                if outer not in self.above
            )
        return known

    def conflicts_with(self, other: "Subject") -> bool:
        return all(map(self.excludes, other.records))


def excluder(subjects: list[Subject], fact: Fact) -> Subject | None:
    """The subject that makes this another record's fact."""
    for subject in subjects:
        if subject.excludes(fact.record):
            return subject
    return None


def is_general(claim: Claim) -> bool:
    """With a word such as "another" or "cheapest", a sentence may speak of any record."""
    return not _ANY_RECORD.isdisjoint(claim.document.words_in(*claim.sentence))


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
            if claim.value.family in (*_HANDLES, *_MOMENTS) and not claim.is_denied:
                facts = [fact for fact in claim.holders[:_MOST_RECORDS] if _names_its_record(fact, claim)]
                if facts and isinstance(claim.value, Name):
                    facts = _whole_names(facts, claim, claim.value)
                    facts += [same for fact in facts for same in self._table.with_the_id_of(fact.record)]
                if facts:
                    mentions[claim] = Subject.of(facts)
        return mentions

    @cached_property
    def _ordered(self) -> tuple[list[int], list[Claim]]:
        return [claim.start for claim in self.mentions], list(self.mentions)

    def _within(self, span: Span) -> list[Claim]:
        starts, claims = self._ordered
        last = bisect_left(starts, span[1])
        return claims[max(bisect_left(starts, span[0]), last - _MOST_MENTIONS) : last]

    def of(self, claim: Claim) -> list[Subject]:
        """The nearest mention of each kind of thing. Where two are as near, both are meant."""
        if not self.are_several:
            return []
        if claim not in self._known:
            own = self.mentions.get(claim) if claim.value.family in _HANDLES else None
            self._known[claim] = self._of_a_handle(claim, own) if own else self._of_a_value(claim)
        return self._known[claim]

    def _of_a_handle(self, claim: Claim, own: Subject) -> list[Subject]:
        """A name or an id brings in a new thing, unless it is given as a detail of one: "Flight: DL100"."""
        if claim.value.family == "name":
            is_a_detail = all(fact.key.labels and fact.key.type != "id" for fact in claim.holders)
            return self._nearest(claim, own) if is_a_detail else []
        lead = self._document.lower[max(claim.start - 12, 0) : claim.start]
        if (
            lead.endswith("(")
            and claim.index
            and (named := self._claims[claim.index - 1]).end == claim.start - 2
        ):
            subject = self.mentions.get(named)
            return (
                [subject]
                if subject and len({record.identity for record in subject.records} - {None}) == 1
                else []
            )
        is_a_reference = all(fact is not fact.record.id_fact or fact.record.parent for fact in claim.holders)
        return self._nearest(claim, own) if is_a_reference or lead.rstrip().endswith(":") else []

    def _of_a_value(self, claim: Claim) -> list[Subject]:
        subjects, default = self._nearest(claim, None), self._default
        if default and not any(
            default.excludes(record) for subject in subjects for record in subject.records
        ):
            subjects.append(replace(default, is_sure=False) if is_general(claim) else default)
        return subjects

    def _nearest(self, claim: Claim, own: Subject | None) -> list[Subject]:
        sentence, is_of_any = claim.sentence, is_general(claim)
        block = self._document.line(claim.start).block
        kept: list[tuple[Subject, Span]] = []
        for mention, is_sure in self._candidates(claim):
            subject, span = self.mentions[mention], mention.sentence
            is_near = span == sentence
            if mention is claim or (
                mention.value.family in _MOMENTS and not (is_near and claim.value.family == "quantity")
            ):
                continue  # a date names a record only for the amounts beside it: "on Monday, a high of 3°"
            if own and (mention.start < block or not own.keys.isdisjoint(subject.keys)):
                break  # what came before another thing of its kind is not about this one
            is_taken = is_near and not is_of_any and _has_its_own(mention, claim)
            rival = next((at for at, (other, _) in enumerate(kept) if other.conflicts_with(subject)), None)
            if rival is None and not (is_taken and mention.start > claim.start):
                kept.append(
                    (replace(subject, is_sure=is_sure and (is_near or not is_of_any), is_near=is_near), span)
                )
            elif rival is not None and kept[rival][1] == span and not is_taken:
                kept[rival] = kept[rival][0] | subject, span
        return [subject for subject, _ in kept]

    def _candidates(self, claim: Claim) -> Iterator[tuple[Claim, bool]]:
        """Mentions from the nearest outward, each with whether the outline makes it sure."""
        document, start = self._document, claim.start
        (opening, closing), sentence = document.clause(start), document.sentence(start)
        for mention in sorted(
            self._within(sentence),
            key=lambda other: (
                not opening <= other.start < closing,
                other.start > start,
                abs(other.start - start),
            ),
        ):
            yield mention, True
        line = document.line(start)
        spans = [*document.headers(start), (line.start, line.end if line.cells else sentence[0])]
        other = line
        # The lines above it in its paragraph: "Flight: NW482" is the subject of "Price: $90".
        while not line.cells and other.start > line.block and len(spans) < _MOST_MENTIONS:
            other = document.line(other.start - 1)
            if other.depth < line.depth or (other.depth > line.depth and line.shape is Shape.ITEM):
                break
            spans.append((other.start, other.end))
        parent = line.parent
        while parent is not None and len(spans) < 2 * _MOST_MENTIONS:
            spans += [] if parent.cells else [(parent.start, parent.end)]
            parent = parent.parent
        seen = {mention: True for span in spans for mention in reversed(self._within(span))}
        yield from seen.items()
        for mention in reversed(
            self._within((0, line.parent.start if line.cells and line.parent else line.start))
        ):
            if mention not in seen:
                yield mention, mention in self._unrivalled

    @cached_property
    def _unrivalled(self) -> set[Claim]:
        """The mentions of a thing that is the only one of its kind in the reply."""
        mentions = self.mentions if len(self.mentions) <= 2 * _MOST_MENTIONS else {}
        return {
            claim
            for claim, subject in mentions.items()
            if not any(map(subject.conflicts_with, mentions.values()))
        }

    @cached_property
    def _default(self) -> Subject | None:
        """Until the reply names a record, it is about the one that the user named, or else about `facts`."""
        table = self._table
        root = table.subject
        if root is None:
            return self._looked_up_last()
        if table.said and root.children:
            names = [fact for fact in table.names if fact.key.type == "name" and fact.record.parent]
            asked = Phrases((fact.value.words, fact) for fact in names).find(
                words_of(table.said[-1][1][:1000])
            )
            if len(asked) == 1:
                return Subject.of(asked[0][2])
        if not any(other.source is Source.OTHERS for other in table.roots):
            return None
        peers = frozenset(record.peers for record in (root, *root.children[:1])) - {None}
        return Subject(frozenset([root]), frozenset(), frozenset(), peers)

    def _looked_up_last(self) -> Subject | None:
        """Of things that one tool looked up in separate turns, "it" is the last."""
        calls = [call.record for call in self._table.calls[-10:] if call.value.succeeded]
        if len(calls) < 2 or calls[-1].children or not calls[-1].name:
            return None
        last, turns = calls[-1], [record.order for record, _ in self._table.said]
        earlier = [
            record for record in calls[:-1] if record.origin == last.origin and record.name != last.name
        ]
        if not earlier or not any(earlier[-1].order < turn < last.order for turn in turns):
            return None
        names = [fact for fact in last.facts if str(fact.raw) == last.name]
        return replace(Subject.of(names), is_sure=False)


def _has_its_own(mention: Claim, claim: Claim) -> bool:
    """Whether another record's clause has a value of its own: "Oak is 8 km away, and Elm 2 km"."""
    start, end = mention.clause
    return not start <= claim.start < end and any(
        other.value.kind == claim.value.kind and start <= other.start < end for other in mention.beside
    )


def _names_its_record(fact: Fact, claim: Claim) -> bool:
    """A name or an id does. So does a title that only one record in a list has, or such a record's date."""
    if fact.is_prose or not fact.key.path:
        return False
    if fact.key.type in _HANDLES or fact.value.family == "id":
        return True
    if fact.record.index is None and fact.record.peers is None:
        return False
    if isinstance(fact.value, Name):
        is_a_title = fact.key.type is None and fact.value.is_proper and not str(fact.raw).isupper()
        return is_a_title and len({holder.record for holder in claim.holders}) == 1
    return True


def _whole_names(facts: list[Fact], claim: Claim, name: Name) -> list[Fact]:
    """A whole name outranks the longer names that contain it. A town in an address names no record."""
    whole = [fact for fact in facts if isinstance(fact.value, Name) and fact.value.telling == name.telling]
    return whole or ([] if any(fact.key.type == "address" for fact in claim.holders) else facts)
