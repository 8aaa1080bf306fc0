"""Finding the facts that a claim fits best, by its record and by its labels."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.model import (
    IS,
    UNBOUND,
    Binding,
    best,
    fit,
    is_named,
    is_of_its_kind,
    outranks,
)
from factbound.guard.exact.binding.names import bind_unheld_name
from factbound.guard.exact.binding.qualities import as_a_quality, failed_call
from factbound.guard.exact.binding.subjects import Subject, Subjects, excluder
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.qualities import Deed
from factbound.guard.exact.values.quantities import Quantity

_PAST = lexicon.word_set(lexicon.load("cues")["past"])
_IS_NOT = re.compile(
    r"(?:\b(?:is|are|has|have|does|do)(?: not|n't)|'s not|\b(?:is|are|was) (?:no longer|never)) "
    r"(?:(?:been|cost|at|on|in|an?) )*$"
)
_MOST_HOLDERS = 40
_MOST_RIVALS = 300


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
        if holders and self._is_beyond_question(claim, shelf):
            return UNBOUND
        subjects = self._subjects.of(claim)
        if holders:
            binding = self._against_its_holders(claim, subjects)
        elif isinstance(value, Name):
            return bind_unheld_name(claim, value, self._table, subjects)
        else:
            binding = _unheld(
                claim, subjects, [fact for fact in shelf if fact.is_primary and value.rivals(fact.value)]
            )
        return (
            as_a_quality(claim, binding, self._table, subjects)
            if value.is_quality and binding.meant
            else binding
        )

    def _is_beyond_question(self, claim: Claim, shelf: list[Fact]) -> bool:
        """Most held values have no rival at all, and need none of their surroundings read."""
        value, holder = claim.value, claim.holders[0]
        if isinstance(value, Name):
            is_nested = not holder.is_prose and len(holder.own_path) > 1  # as `departure.city` is
            if is_nested or IS.search(claim.document.lower[max(claim.start - 8, 0) : claim.start]):
                return False
            return (
                not self._subjects.are_several
                or len(claim.holders) > 8
                or any(map(_is_its_own_name, claim.holders))
            )
        kind, is_bare = value.kind, value.kind == "number"
        return not any(
            fact.key is not holder.key or fact.record is not holder.record or fact.is_prose
            for fact in shelf[:_MOST_RIVALS]
            if fact is not holder
            and fact.is_primary
            and value.rivals(fact.value)
            and (is_bare or fact.value.kind in (kind, "number"))
        )

    def denied_truth(self, claim: Claim) -> Fact | None:
        """The fact that a denial is surely about, if that fact is true: "the fee is not $40"."""
        subjects = self._subjects.of(claim)
        held = [fact for fact in claim.holders if not excluder(subjects, fact)]
        if not held or not _IS_NOT.search(claim.lead):
            return None
        truth = best(claim, subjects, held)[0]
        fields = {(fact.record, fact.key) for fact in held if not fact.is_prose}
        others = [
            fact
            for fact in self._table.shelf(claim.value.family)
            if (fact.own_path == truth.own_path or claim.value.rivals(fact.value))
            and fact not in held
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
        elif isinstance(claim.value, Name) or truth.is_prose:
            is_sure = is_named(claim, truth) and not any(is_named(claim, fact) for fact in others)
        else:
            is_sure = all(fit(claim, subjects, fact) < fit(claim, subjects, truth) for fact in others)
        return truth if is_sure else None

    def _against_its_holders(self, claim: Claim, subjects: list[Subject]) -> Binding:
        """A held value is in question only if another fact has a better right to the words."""
        value, holders = claim.value, claim.holders
        is_a_word = isinstance(value, Name | Code)
        if is_a_word and not subjects and not IS.search(claim.lead) and any(map(_is_its_own_name, holders)):
            return UNBOUND
        rivals = self._rivals(claim, subjects)
        if not rivals:
            return UNBOUND
        meant, holder = best(claim, subjects, rivals), best(claim, subjects, holders[-12:])[0]
        rival = meant[0]
        lead = fit(claim, subjects, rival) - fit(claim, subjects, holder)
        is_past = not _PAST.isdisjoint(claim.sentence_words if value.is_quality else claim.lead.split())
        if _is_superseded(holder, rival) and lead >= 0:
            return UNBOUND if is_past else Binding(meant, "superseded", True, holder)
        is_the_new_value = not is_past and "new" in claim.labels and _is_superseded(rival, holder)
        is_unlike = is_a_word and rival.own_path != holder.own_path and rival.key.type != holder.key.type
        if lead < 0.5 or is_the_new_value or is_unlike:
            return UNBOUND
        subject = excluder(subjects, holder)
        if subject or (rival.own_path == holder.own_path and not rival.is_prose):
            is_sure = subject is not None and subject.is_sure and subject.covers(rival.record)
            return Binding(meant, "record", is_sure, holder)
        return Binding(meant, "field", is_named(claim, rival) and outranks(claim, rival, holder), holder)

    def _rivals(self, claim: Claim, subjects: list[Subject]) -> list[Fact]:
        """The other fields that a held value could be an account of."""
        value, holders = claim.value, claim.holders
        fields = {(fact.record, fact.key) for fact in holders if not fact.is_prose}
        if isinstance(value, Name):  # the others of a list of names
            fields.update(
                (fact.record, fact.key)
                for other in claim.beside
                for fact in other.holders
                if fact.record.parent
            )
        return [
            fact
            for fact in self._candidates(claim, subjects)[-_MOST_RIVALS:]
            if (fact.record, fact.key) not in fields
            and fact.is_primary
            and fact.key.type != "length"
            and fact not in holders
            and (not _is_part_of(fact, value) if isinstance(value, Name) else value.rivals(fact.value))
            and is_of_its_kind(claim, fact)
        ]

    def _candidates(self, claim: Claim, subjects: list[Subject]) -> list[Fact]:
        """A whole shelf, or else the same field of other records and the fields that the words point to."""
        table, value = self._table, claim.value
        shelf, is_a_word = table.shelf(value.family), isinstance(value, Name | Code)
        if (
            value.family in ("hours", "date", "time")
            or value.is_quality
            or (value.is_identifier and not is_a_word)
            or (value.family == "quantity" and len(shelf) < 30)
        ):
            return shelf
        facts = table.like(value.family, claim.holders)
        if not is_a_word or IS.search(claim.lead) or len(claim.labels) < 4:
            facts += table.labelled(value.family, claim.labels)
        if subjects and value.family == "quantity":
            records = subjects[0].records
            facts += [
                fact
                for fact in table.stored(Quantity)
                if fact.record in records and not fact.is_prose and fact.value.kind == value.kind
            ]
        return facts


def _is_part_of(fact: Fact, name: Name) -> bool:
    return isinstance(fact.value, Name) and fact.value.telling <= name.telling


def _is_its_own_name(fact: Fact) -> bool:
    return fact is fact.record.id_fact or (
        fact.key.type == "name" and not fact.key.labels and len(fact.own_path) == 1
    )


def _unheld(claim: Claim, subjects: list[Subject], rivals: list[Fact]) -> Binding:
    value = claim.value
    slips = [fact for fact in rivals if value.resembles(fact.value)]
    if slips and not value.is_quality:
        return Binding(best(claim, subjects, slips[-_MOST_RIVALS:]), "near_miss", True)
    rivals = [fact for fact in rivals if not excluder(subjects, fact) and is_of_its_kind(claim, fact)]
    if isinstance(value, Code):
        rivals = [fact for fact in rivals if is_named(claim, fact)]
    if not rivals:
        return UNBOUND
    meant = best(claim, subjects, rivals[-_MOST_RIVALS:])
    if is_named(claim, meant[0]):
        return Binding(meant, "field", True)
    if (
        value.is_quality
        or value.family == "hours"
        or any(meant[0].record in subject.records for subject in subjects)
    ):
        return Binding(meant, "record", True)
    return Binding(meant, "kind", value.is_identifier or len(rivals) == 1)


def _is_superseded(holder: Fact, rival: Fact) -> bool:
    """A later result about the same thing is the current one. The earlier may still be told as the past."""
    old, new = holder.record, rival.record
    if new.order <= old.order or rival.own_path != holder.own_path or holder.is_prose:
        return False
    is_the_same_call = new.parent is old.parent is None and new.origin == old.origin and new.name == old.name
    return (new.identity is not None and new.identity == old.identity) or (
        is_the_same_call and (len(rival.labels) > 1 or new.identity is None)
    )
