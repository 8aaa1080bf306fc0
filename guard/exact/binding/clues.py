"""The clues to which field a value is about. None of them depends on whether the field holds the value.

A fact's clues are those of its key, those of its record and a few of its own, so the cost of a claim grows
with the number of keys plus the number of records.
"""

import math
import re
from collections.abc import Iterator
from functools import cached_property

from factbound.guard.exact.binding.model import counted_noun, is_of_its_kind
from factbound.guard.exact.binding.subjects import Subject, is_general
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.claims.working import speaks_of_working
from factbound.guard.exact.facts.model import Fact, Record, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.labels import PLACES, placed_labels
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.moments import Date
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.quantities import BOUNDS, Quantity

Clues = Iterator[tuple[str, float]]
"""Each clue's name, with how much of it there is."""

_NEAR = frozenset(("header", "before", "after", "clause"))
_RANGE = re.compile(r" ?- ?| (?:to|and|until|through|till) ")
_NAMES = {
    part: {how: f"{part}_{how}" for how in (*PLACES, "asked", "asked_too", "unsaid", "shortened")}
    for part in ("key", "path", "general", "text", "passage", "record", "noun")
}
_SOURCES = {source: f"from_{source.value}" for source in Source}
_ANY_WORD = "*"
"""Some keys are seldom meant whatever the words, as `previous_total` is."""
_NEIGHBOURS = 8
_MOST_HOLDERS = 8


class Surroundings:
    """What stands around one claim: words, the records of other values, and the user's question."""

    def __init__(self, claim: Claim, table: Table, subjects: list[Subject]) -> None:
        self._claim, self._table, self._subjects = claim, table, subjects
        self._places = placed_labels(claim.document, claim.reading.mentions, claim.index)
        self._asked = claim.reading.asked
        self.said = self._asked.union(self._places)

    def of_no_field(self, fields: int) -> Clues:
        """That it is worked out, repeated or known, and is no field's value."""
        claim, value = self._claim, self._claim.value
        known = self._table.labels
        near = [label for label, place in self._places.items() if place in _NEAR]
        yield "none", 1
        yield "none_among_fields", math.log1p(fields)
        yield f"none_{value.kind}", 1
        yield f"none_{claim.mood.value}", 1
        yield "none_working", speaks_of_working(claim)
        yield "none_tentative", claim.weight is Weight.TENTATIVE
        yield "none_unknown_words", min(sum(label not in known for label in near), 3)
        yield "none_no_words", not near
        yield "none_general", is_general(claim)
        yield "none_indefinite", claim.has_an_indefinite_subject
        yield "none_beside_its_like", any(other.value.kind == value.kind for other in claim.beside)
        kinds = [other.value.kind for other in claim.beside]
        yield "none_beside_two_like_it", kinds.count(value.kind) > 1
        yield "none_beside_a_share", "percentage" in kinds and value.kind != "percentage"
        yield "none_beside_a_count", "number" in kinds and value.kind != "number"
        yield "none_beside_a_duration", "duration" in kinds and value.kind != "duration"
        yield "none_with_a_duration_held", self._table.has_a_duration and value.sort == "moment"
        yield "none_only_texts", not self._table.has_records
        yield "none_range_end", self._opener is not None
        if isinstance(value, Quantity):
            yield f"none_{value.hedge}", 1
            yield "none_spelled", value.is_spelled

    @cached_property
    def cues(self) -> set[str]:
        """The words that may point to a key without being in it, as "until" does to `expires`."""
        claim = self._claim
        near = {label for label, place in self._places.items() if place in _NEAR}
        asked = self._asked if self._is_the_answer and len(near) < 3 else ()
        return near.union(asked, [_ANY_WORD], claim.document.written_in(claim.clause[0], claim.start)[-2:])

    def of_key(self, fact: Fact) -> Clues:
        """The same for that field in every record."""
        claim, key = self._claim, fact.key
        own = fact.labels
        yield from self._said("key", own)
        if key.general:
            yield from self._said("general", key.general, is_short=False)
        if above := fact.context - own - key.general:
            yield from self._said("path", above)
        yield "key_wholly_near", bool(own) and all(self._places.get(label) in _NEAR for label in own)
        yield "key_answers", self._is_the_answer and not own.isdisjoint(self._asked)
        yield "key_unlabelled", not own
        yield "key_a_length", key.type == "length"
        yield "key_a_name", key.type == "name"
        yield "key_nested", len(fact.own_path) > 1
        yield "key_of_its_kind", is_of_its_kind(claim, fact)
        yield "key_counted", not self._counted.isdisjoint(fact.context)
        yield "key_counted_length", key.type == "length" and not self._counted.isdisjoint(own)
        yield "key_in_parallel", self._parallel.get(key.written, 0)
        yield "key_in_the_column", self._column.get(key.written, 0)
        yield from self._of_its_type(fact)

    def of_text(self, fact: Fact) -> Clues:
        claim = self._claim
        yield from self._said("text", fact.labels, is_short=False)
        yield from self._said("passage", fact.context - fact.labels, is_short=False)
        yield "text", 1
        yield "text_answers", self._is_the_answer * min(len(fact.labels & self._asked), 2)
        yield "text_shares_the_clause", len(fact.labels & claim.labels) / (len(claim.labels) or 1)
        yield "text_is_covered", len(fact.labels & claim.context) / (len(fact.labels) or 1)
        yield "text_shares_the_sentence", len(fact.context & claim.context) / (len(claim.context) or 1)
        yield "text_counted", not self._counted.isdisjoint(fact.labels)
        yield "text_of_its_kind", is_of_its_kind(claim, fact)
        yield "text_in_company", fact.context in self._sentences
        yield from self._of_its_type(fact)

    def _said(self, part: str, labels: frozenset[str], *, is_short: bool = True) -> Clues:
        places, names, said = self._places, _NAMES[part], labels & self.said
        unsaid = len(labels) - len(said)
        for label in said:
            if place := places.get(label):
                yield names[place], 1
            if label in self._asked:
                yield names["asked_too" if place else "asked"], 1
        for label in labels - said if is_short and unsaid else ():
            if place := next(filter(None, map(places.get, self._claim.reading.spelled_out(label))), None):
                unsaid -= 1
                yield names[place], 1
                yield names["shortened"], 1
        yield names["unsaid"], unsaid

    @cached_property
    def _is_the_answer(self) -> bool:
        """A reply's first value of a family is most often the one that was asked for."""
        claim = self._claim
        return claim.index < 6 and all(
            other.value.family != claim.value.family for other in claim.reply[: claim.index]
        )

    @cached_property
    def _counted(self) -> frozenset[str]:
        return counted_noun(self._claim) if self._claim.value.kind == "number" else frozenset()

    def _of_its_type(self, fact: Fact) -> Clues:
        value, held = self._claim.value, fact.value
        if isinstance(value, Quantity) and isinstance(held, Quantity):
            if value.dimension:
                yield "same_dimension", held.dimension == value.dimension
                yield "unknown_dimension", not held.dimension
                yield "same_unit", bool(held.unit) and value.size == held.size
                yield "other_unit", bool(held.unit) and value.size != held.size
            else:
                yield f"bare_for_{held.kind}", 1
            yield "both_limits", bool(value.hedge in BOUNDS and held.hedge)
            yield "both_rates", bool(value.period and held.period)
            yield "both_ranges", bool(value.between and held.between)
            yield "one_a_year", value.is_like_a_year != held.is_like_a_year
        elif isinstance(value, Date) and isinstance(held, Date):
            yield "one_without_a_day", (value.day is None) != (held.day is None)
        elif isinstance(value, Name) and isinstance(held, Name):
            yield "as_many_words", value.form == held.form
            yield "both_in_capitals", self._claim.text.isupper() and str(fact.raw).isupper()
        elif isinstance(value, Code) and isinstance(held, Code):
            yield "same_shape", value.form == held.form
            yield "both_tails", value.is_tail and held.is_tail

    def of_record(self, record: Record) -> Clues:
        table, source = self._table, record.source
        if record.nouns:
            yield from self._said("noun", record.nouns, is_short=False)
        if words := record.words:
            yield from self._said("record", words, is_short=False)
            yield "record_answers", self._is_the_answer and not words.isdisjoint(self._asked)
            yield "record_described", len(self._places.keys() & words) / len(words)
        yield _SOURCES[source], 1
        yield "in_a_list", record.parent is not None
        yield "first_of_its_list", record.index == 0
        yield "record_asked_about", record in table.asked_about
        if source is Source.TOOL:
            yield "of_this_turn", record.order > table.last_asked
            yield "of_the_last_call", record.order == table.calls[-1].record.order
            yield "of_a_failed_call", record.lineage[-1] in table.failed_results
        company = self._company
        for outer in company.keys() & record.lineage:
            if outer is record:
                yield from ((name, min(share, 2)) for name, share in company[outer].items())
            else:
                yield "company_above", min(sum(company[outer].values()), 1)
        for subject in self._subjects:
            how = "near" if subject.is_near else "sure" if subject.is_sure else "far"
            if record in subject.records:
                yield f"{how}_subject", 1
            elif subject.excludes(record):
                yield f"not_the_{how}_subject", 1
                break
            elif subject.covers(record):
                yield f"around_the_{how}_subject", 1

    def of_fact(self, fact: Fact) -> Clues:
        """A reply seldom states a field twice, and often states them in their order."""
        if stated := self._stated.get(fact.field):
            yield stated
        if self._previous and (step := self._previous.get(self._table.field_before(fact))):
            yield "next_in_a_range" if self._opener else "next_field", step

    @cached_property
    def _others(self) -> list[Claim]:
        """The held values around it, and those of the lines and headers that it stands under."""
        claim = self._claim
        reading = claim.reading
        near = claim.reply[max(claim.index - _NEIGHBOURS, 0) : claim.index + _NEIGHBOURS + 1]
        for span in self._above:
            near += reading.within(span)
        return [
            other
            for other in dict.fromkeys(near)
            if other is not claim and other.holders and not other.start < claim.end <= other.end
        ]

    @cached_property
    def _above(self) -> list[tuple[int, int]]:
        claim = self._claim
        parent = claim.document.line(claim.start).parent
        spans = claim.document.headers(claim.start)
        return spans or ([(parent.start, parent.end)] if parent else [])

    def place_of(self, other: Claim) -> str:
        claim, position = self._claim, other.start
        side = "before" if position < claim.start else "after"
        line = claim.document.line(claim.start)
        if claim.clause[0] <= position < claim.clause[1]:
            return "clause"
        if any(start <= position < end for start, end in self._above):
            return "header" if line.cells else "parent"
        if claim.sentence[0] <= position < claim.sentence[1]:
            is_taken = any(
                third.value.kind == claim.value.kind and third.clause == other.clause
                for third in claim.beside
            )
            return f"rival_clause_{side}" if is_taken else f"sentence_{side}"
        if line.start <= position < line.end:
            return "row" if line.cells else f"line_{side}"
        return "column" if line.cells and other.column == claim.column else f"reply_{side}"

    @cached_property
    def _company(self) -> dict[Record, dict[str, float]]:
        """Values side by side belong together. A value that several records hold says less of each."""
        company: dict[Record, dict[str, float]] = {}
        kind = self._claim.value.kind
        for other in self._others:
            records = other.records
            if 0 < len(records) <= _MOST_HOLDERS:
                family = other.value.family
                what = "like" if other.value.kind == kind else "name" if family in ("name", "id") else "value"
                name = f"{what}_in_{self.place_of(other)}"
                for record in records:
                    shares = company.setdefault(record, {})
                    shares[name] = shares.get(name, 0) + 1 / len(records)
        return company

    @cached_property
    def _sentences(self) -> set[frozenset[str]]:
        """The sentences of texts that hold the values beside it."""
        return {fact.context for other in self._claim.beside for fact in other.holders[:4] if fact.is_prose}

    @cached_property
    def _alike(self) -> list[Claim]:
        claim = self._claim
        around = claim.reply[max(claim.index - 30, 0) : claim.index + 30]
        return [
            other
            for other in around
            if other.value.family == claim.value.family and other.start != claim.start and other.holders
        ]

    @cached_property
    def _stated(self) -> dict[object, tuple[str, float]]:
        claim = self._claim
        return {
            fact.field: ("stated_beside" if other in claim.beside else "stated_too", 1 / len(other.holders))
            for other in sorted(self._alike, key=lambda other: -len(other.holders))
            for fact in other.holders[:_MOST_HOLDERS]
        }

    def _keys_of(self, others: list[Claim]) -> dict[object, float]:
        keys: dict[object, float] = {}
        for other in others:
            written = {fact.key.written for fact in other.holders[:_MOST_HOLDERS] if not fact.is_prose}
            for key in written:
                keys[key] = max(keys.get(key, 0), 1 / len(written))
        return keys

    @cached_property
    def _parallel(self) -> dict[object, float]:
        """The keys of the values that stand in the same words elsewhere, as in the items of a list."""
        claim = self._claim
        return self._keys_of(
            [
                other
                for other in self._alike
                if other.value.kind == claim.value.kind and other.frame == claim.frame
            ]
        )

    @cached_property
    def _column(self) -> dict[object, float]:
        """A table gives one field down a column, or along a row."""
        claim = self._claim
        if claim.column is None:
            return {}
        line = claim.document.line(claim.start)
        is_transposed = any(other.holders for other in claim.reading.within(self._above[0]))
        return self._keys_of(
            [
                other
                for other in self._alike
                if (line.start <= other.start < line.end if is_transposed else other.column == claim.column)
            ]
        )

    @cached_property
    def _opener(self) -> Claim | None:
        """The value that opens the range which it ends."""
        claim = self._claim
        other = claim.reply[claim.index - 1]
        is_a_range = other.value.family == claim.value.family and other.end <= claim.start
        return (
            other if is_a_range and _RANGE.fullmatch(claim.document.lower, other.end, claim.start) else None
        )

    @cached_property
    def _previous(self) -> dict[object, float]:
        """The fields of the last value of its family."""
        earlier = [other for other in self._alike if other.start < self._claim.start]
        holders = earlier[-1].holders[:_MOST_HOLDERS] if earlier else ()
        return {fact.field: 1 / len(holders) for fact in holders}
