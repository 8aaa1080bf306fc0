"""Binding a value to a field: by its record, by its labels, or by being the only one of its kind."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.model import (
    IS,
    UNBOUND,
    Binding,
    best,
    counted_noun,
    is_named,
    is_of_its_kind,
    is_plain,
    is_qualified,
    is_whole_label,
    rank,
    score,
)
from factbound.guard.exact.binding.names import bind_unheld_name
from factbound.guard.exact.binding.qualities import as_a_quality, failed_call
from factbound.guard.exact.binding.subjects import Subject, Subjects, excluder
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import COMMON, concept
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.qualities import Deed
from factbound.guard.exact.values.quantities import Quantity

_CUES = lexicon.load("cues")
_PAST, _PRESENT = lexicon.word_set(_CUES["past"]), lexicon.word_set(_CUES["present"])
_EVERYDAY = frozenset(map(concept, COMMON))
_IS_NOT = re.compile(
    r"(?:\b(?:is|are|has|have|does|do)(?: not|n't)|'s not) (?:(?:been|cost|at|on|in|an?) )*$"
)
_MOST_HOLDERS = 40
_FEW = 4


class Binder:
    def __init__(self, table: Table, subjects: Subjects) -> None:
        self._table, self._subjects = table, subjects

    def bind(self, claim: Claim) -> Binding:
        value, holders = claim.value, claim.holders
        if isinstance(value, Deed):
            return failed_call(claim, value, self._table)
        shelf = self._table.shelf(value.family)
        if len(shelf) == len(holders) or len(holders) > _MOST_HOLDERS:
            return UNBOUND
        if holders:
            binding = self._over_its_holders(claim)
        elif isinstance(value, Name):
            return bind_unheld_name(claim, value, self._table, self._subjects.of(claim))
        else:
            binding = self._unheld(
                claim, [fact for fact in shelf if fact.is_primary and value.rivals(fact.value)]
            )
        if value.is_quality and binding.meant:
            return as_a_quality(claim, binding, self._table, self._subjects.of(claim))
        return binding

    def denied_truth(self, claim: Claim) -> Fact | None:
        """The fact that a denial is surely about, if that fact is true: "the fee is not $40"."""
        subjects = self._subjects.of(claim)
        held = [fact for fact in claim.holders if not fact.is_prose and not excluder(subjects, fact)]
        if not held or not _IS_NOT.search(claim.lead):
            return None
        truth, fields = best(claim, subjects, held)[0], {(fact.record, fact.key) for fact in held}
        others = [
            fact
            for fact in self._table.shelf(claim.value.family)
            if (fact.own_path == truth.own_path or claim.value.rivals(fact.value))
            and (fact.record, fact.key) not in fields
            and is_of_its_kind(claim, fact)
            and not excluder(subjects, fact)
        ]
        if claim.value.is_quality:
            is_sure = (
                not others and as_a_quality(claim, Binding([truth], "", True), self._table, subjects).is_sure
            )
        elif isinstance(claim.value, Name | Code) and claim.text.lower() != str(truth.raw).lower():
            is_sure = False
        elif isinstance(claim.value, Name):
            is_sure = is_named(claim, truth) and not any(is_named(claim, fact) for fact in others)
        else:
            is_sure = all(score(claim, fact) < score(claim, truth) for fact in others)
        return truth if is_sure else None

    def _over_its_holders(self, claim: Claim) -> Binding:
        """A value that some fact holds is wrong only if another fact has a better right to the words."""
        value, holders, subjects = claim.value, claim.holders, self._subjects.of(claim)
        is_anothers = any(excluder(subjects, fact) for fact in holders) if subjects else False
        if isinstance(value, Name) and not is_anothers and not IS.search(claim.lead):
            return UNBOUND
        rivals = self._table.labelled(value.family, claim.labels)
        if value.family == "hours":
            rivals = list(self._table.shelf(value.family))
        elif is_anothers or len(self._table.roots) > 1:
            rivals += self._table.like(value.family, holders)
        if is_anothers and isinstance(value, Quantity):
            rivals += [
                fact
                for subject in subjects
                for record in subject.records
                for fact in record.facts
                if is_plain(fact) and fact.value.kind == value.kind
            ]
        fields = {(fact.record, fact.key) for fact in holders if not fact.is_prose}
        winners = []
        for rival in rivals:
            if (
                (rival.record, rival.key) in fields
                or not (isinstance(value, Name) or value.rivals(rival.value))
                or excluder(subjects, rival)
            ):
                continue
            beaten = []
            for holder in holders:
                if not (binding := self._beats(claim, subjects, rival, holder, is_anothers=is_anothers)):
                    break
                beaten.append(binding)
            else:
                if not _is_stated_beside(claim, rival):
                    winners.append(min(beaten, key=lambda binding: binding.is_sure))
        return max(
            winners, key=lambda won: (won.is_sure, rank(claim, subjects, won.meant[0])), default=UNBOUND
        )

    def _beats(
        self, claim: Claim, subjects: list[Subject], rival: Fact, holder: Fact, *, is_anothers: bool
    ) -> Binding | None:
        same_field = rival.own_path == holder.own_path and not holder.is_prose and not rival.is_prose
        subject = excluder(subjects, holder) if is_anothers else None
        is_an_amount = (
            isinstance(claim.value, Quantity) and rival.value.kind == claim.value.kind and not rival.is_prose
        )
        nearer = (
            [other for other in subjects[: subjects.index(subject)] if holder.record in other.records]
            if subject
            else []
        )
        if nearer and not (same_field and rival.record in nearer[0].records):
            return None  # a thing that is named further off only narrows what the nearer name means
        if subject and subject.covers(rival.record):
            fits = (
                same_field
                or claim.value.family == "hours"
                or (is_an_amount and (is_plain(rival) or is_named(claim, rival)))
            )
            if fits and not self._subjects.hints_at(claim, holder.record, rival.record):
                is_sure = subject.is_near if claim.weight is Weight.TENTATIVE else subject.is_sure
                is_sure |= is_named(claim, rival) and is_whole_label(claim, rival)
                is_sure &= same_field or not is_qualified(claim, rival)
                return Binding([rival], "record", is_sure and score(claim, rival) >= score(claim, holder))
        elif (
            is_anothers
            and is_an_amount
            and is_plain(rival)
            and _is_a_bystander(claim, subjects, rival, holder)
        ):
            return Binding([rival], "record", True)
        if (
            same_field
            and rival.record.order > holder.record.order
            and (later := _superseded(claim, rival, holder))
        ):
            return later
        if claim.value.is_quality or not is_named(claim, rival) or not is_of_its_kind(claim, rival):
            return None
        return _told_apart(claim, rival, holder)

    def _unheld(self, claim: Claim, rivals: list[Fact]) -> Binding:
        subjects, value = self._subjects.of(claim), claim.value
        if slips := [fact for fact in rivals if value.resembles(fact.value)]:
            return Binding(best(claim, subjects, slips), "near_miss", True)
        rivals = [fact for fact in rivals if not excluder(subjects, fact) and is_of_its_kind(claim, fact)]
        if not rivals:
            return UNBOUND
        if value.is_quality or value.family == "hours":
            return Binding(best(claim, subjects, rivals), "record", True)
        if named := [fact for fact in rivals if is_named(claim, fact)]:
            meant = best(claim, subjects, named)
            is_one_of_many = len({fact.raw for fact in named}) > _FEW and not any(
                subject.covers(meant[0].record) for subject in subjects
            )
            return Binding(
                meant,
                "field",
                self._is_surely_named(claim, meant[0], len(rivals))
                and not (is_one_of_many and isinstance(value, Quantity)),
            )
        alike = [fact for fact in rivals if not fact.is_prose and fact.key.type != "length"]
        if not alike or value.kind == "id" or (value.kind == "number" and not counted_noun(claim)):
            return UNBOUND
        meant = best(claim, subjects, alike)
        if claim.weight is Weight.TENTATIVE or value.kind == "number":
            return Binding(meant, "kind") if claim.weight is Weight.PLAIN or len(alike) <= _FEW else UNBOUND
        is_sure = self._is_about_the_record(claim) and not _is_stated_beside(claim, meant[0])
        if isinstance(value, Quantity):
            owners = [subject for subject in subjects if subject.is_near or is_whole_label(claim, meant[0])]
            if own := [
                fact
                for fact in alike
                if is_plain(fact) and any(fact.record in owner.records for owner in owners)
            ]:
                return Binding(best(claim, subjects, own), "record", is_sure)
            is_sure &= len(alike) <= _FEW
        return Binding(meant, "kind", is_sure)

    def _is_surely_named(self, claim: Claim, fact: Fact, rivals: int) -> bool:
        if fact.key.type == "length" or _is_stated_beside(claim, fact):
            return False
        if fact.is_prose:
            return not self._table.has_records and (
                claim.value.kind == fact.value.kind or bool(counted_noun(claim))
            )
        if isinstance(claim.value, Code):
            is_alike = (
                claim.value.is_tail
                or claim.value.pieces[0] == getattr(fact.value, "pieces", ("",))[0]
                or len(self._table.roots) < _FEW
            )
            return (
                claim.weight is Weight.PLAIN
                and is_alike
                or concept(claim.document.word_before(claim.start)) in fact.context
                or IS.search(claim.lead) is not None
            )
        if not isinstance(claim.value, Quantity):
            return True
        if is_whole_label(claim, fact):
            return True
        is_said = len(fact.context & claim.labels) > 1 or (
            rivals <= 2 * _FEW and len(self._table.roots) < _FEW
        )
        return is_said and not is_qualified(claim, fact)

    def _is_about_the_record(self, claim: Claim) -> bool:
        """Unlike "a taxi costs $15" and "20 minutes of rest", whose subjects the facts know nothing of."""
        knows = self._table.knows
        if claim.value.kind in ("duration", "time", "rating", "measure"):
            return all(label in _EVERYDAY or knows(label) for label in claim.labels) and (
                claim.value.kind != "duration" or bool(claim.lead.strip())
            )
        lead = claim.document.words_in(claim.document.clause(claim.start)[0], claim.start)
        return not (lead[:1] in (("a",), ("an",)) and not all(map(knows, lead[1:2])))


def _is_a_bystander(claim: Claim, subjects: list[Subject], rival: Fact, holder: Fact) -> bool:
    """The claim stands by its record's name, and nothing names the field that happens to hold the same amount."""
    is_its_own = any(subject.is_near and rival.record in subject.records for subject in subjects)
    return (
        is_its_own
        and bool(holder.labels)
        and holder.labels.isdisjoint(claim.context)
        and holder.record not in rival.record.lineage
    )


def _superseded(claim: Claim, rival: Fact, holder: Fact) -> Binding | None:
    """A later result about the same thing is the current one. The earlier may still be told as the past."""
    one, other = rival.record, holder.record
    is_the_same = one.identity is not None and one.identity == other.identity
    is_the_same_total = (
        one.parent is other.parent is None and one.origin == other.origin and len(rival.labels) > 1
    )
    said = claim.document.written_in(*claim.document.clause(claim.start))
    if not (is_the_same or is_the_same_total) or not _PAST.isdisjoint(
        claim.sentence_words if claim.value.is_quality else said
    ):
        return None
    if claim.value.is_quality:
        return Binding([rival], "superseded", is_the_same)
    if _PRESENT.isdisjoint(said) or not is_named(claim, rival):
        return None
    return Binding([rival], "superseded", is_whole_label(claim, rival))


def _told_apart(claim: Claim, rival: Fact, holder: Fact) -> Binding | None:
    """The labels that tell two fields apart decide: `setup` and `late`, not `fee`."""
    if rival.is_prose:
        return _told_apart_in_prose(claim, rival, holder) if holder.is_prose else None
    if claim.labels.isdisjoint(rival.labels - holder.labels - holder.context):
        return None
    taken = frozenset().union(
        *(other.labels for other in claim.beside if other.value.kind == claim.value.kind)
    )
    own, telling = (claim.context - taken) | claim.labels, holder.labels - rival.context
    is_whole = is_whole_label(claim, rival)
    if any(
        label.startswith(word)
        for label in telling
        for word in (claim.labels if is_whole else own)
        if len(word) > 2
    ):
        return None
    if isinstance(claim.value, Name | Code):
        is_alike = rival.key.type == holder.key.type and rival.record is holder.record
        return Binding([rival], "field", True) if is_alike and telling else None
    if rival.value.kind != claim.value.kind == holder.value.kind and not (
        is_whole and rival.record is holder.record and claim.value.kind == "money"
    ):
        return None
    is_related = not holder.is_prose and (
        rival.record in holder.record.lineage or holder.record in rival.record.lineage
    )
    is_said = (is_related or len(rival.context & claim.labels) > 1) and not is_qualified(claim, rival)
    return Binding([rival], "field", is_whole or is_said)


def _told_apart_in_prose(claim: Claim, rival: Fact, holder: Fact) -> Binding | None:
    """A reply paraphrases, so it is sure only when it says nothing that the rival's sentence does not."""
    if (
        rival.value.kind != holder.value.kind
        or getattr(holder.value, "between", None)
        or claim.value.kind == "number"
    ):
        return None
    if not claim.labels.isdisjoint(holder.labels - rival.labels):
        return None
    is_sure = (
        claim.labels <= rival.context
        and bool(holder.labels - rival.labels)
        and not claim.labels.isdisjoint(rival.labels - holder.labels)
        and len(claim.labels) > 1
    )
    if is_sure or len(claim.context & rival.context) > len(claim.context & holder.context) + 1:
        return Binding([rival], "field", is_sure)
    return None


def _is_stated_beside(claim: Claim, fact: Fact) -> bool:
    """A field that the sentence already gives rightly, under its own label, is not meant twice."""
    return any(
        fact in other.holders
        and other.mood is claim.mood
        and other.value != claim.value
        and score(other, fact) >= score(claim, fact)
        for other in claim.beside
        if not other.value.is_quality
    )
