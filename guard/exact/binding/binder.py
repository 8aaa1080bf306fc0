"""Finding the facts that a claim fits best, by its record and by its labels."""

import re

from factbound.guard.exact.binding.certainty import is_beyond_question
from factbound.guard.exact.binding.model import UNBOUND, Binding, Shares, is_named, is_of_its_kind
from factbound.guard.exact.binding.names import bind_unheld_name
from factbound.guard.exact.binding.qualities import as_a_quality, failed_call
from factbound.guard.exact.binding.ranking import Ranking
from factbound.guard.exact.binding.rivals import bind_held, bind_unheld, share_of
from factbound.guard.exact.binding.subjects import Subjects, excluder
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import COMMON
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.qualities import Deed

_IS_NOT = re.compile(
    r"(?:\b(?:is|are|has|have|does|do)(?: not|n't)|'s not|\b(?:is|are|was) (?:no longer|never)) "
    r"(?:(?:been|cost|at|on|in|an?) )*$"
)
_MOST_HOLDERS = 40
_MOST_RIVALS = 300
_FEW_NAMES = 60
_PLAINLY_MEANT = 0.6
_CLEAR_LEAD = 0.5


class Binder:
    def __init__(self, table: Table, subjects: Subjects) -> None:
        self._table, self._subjects = table, subjects

    def bind(self, claim: Claim) -> Binding:
        value = claim.value
        if isinstance(value, Deed):
            return failed_call(claim, value, self._table)
        if isinstance(value, Name) and not claim.holders:
            return self._unheld_name(claim, value)
        if claim.holders and is_beyond_question(claim, self._table, self._subjects):
            return UNBOUND
        facts = self.candidates(claim)
        if not facts:
            return UNBOUND
        subjects, ranking = self._subjects.of(claim), self.ranking(claim)
        binding = (bind_held if claim.holders else bind_unheld)(claim, subjects, ranking, facts)
        if value.is_quality and binding.meant:
            return as_a_quality(claim, binding, self._table, subjects)
        return binding._replace(ranking=ranking) if binding is not UNBOUND else binding

    def _unheld_name(self, claim: Claim, name: Name) -> Binding:
        binding = bind_unheld_name(claim, name, self._table, self._subjects.of(claim))
        is_unfamiliar = any(word not in COMMON and not self._table.knows(word) for word in name.telling)
        if not (binding.meant or is_unfamiliar):
            return binding
        facts = list(dict.fromkeys((*self.candidates(claim), *binding.meant)))
        if not facts:
            return binding
        shares = self.ranking(claim).shares(facts, binding.meant)
        if not shares:
            return binding
        rival = binding.rival or max(shares, key=shares.__getitem__)
        share = share_of(rival, shares)
        found = Shares(share, 0, 1 - share, share)
        if binding.meant:
            return binding._replace(shares=found)
        is_told_too = any(rival in other.holders for other in claim.reply[:200])
        is_in_its_place = share > _PLAINLY_MEANT and not is_told_too and claim.weight is not Weight.TENTATIVE
        is_in_its_place &= rival.key.type != "name" or len(rival.own_path) > 1
        return Binding([rival], "kind", True, None, found) if is_in_its_place else UNBOUND

    def ranking(self, claim: Claim) -> Ranking:
        return Ranking(claim, self._table, self._subjects.of(claim))

    def candidates(self, claim: Claim) -> list[Fact]:
        """One reading of each field that it could be an account of. None if every such field holds it."""
        value, holders = claim.value, claim.holders
        shelf = self._table.shelf(value.family)
        if len(shelf) == len(holders) or len(holders) > _MOST_HOLDERS:
            return []
        if isinstance(value, Name):
            rivals = self._rival_names(claim, value)
        else:
            rivals = [fact for fact in shelf if value.rivals(fact.value)][-_MOST_RIVALS:]
        fields: dict[object, Fact] = {}
        for fact in rivals:
            if (other := fields.setdefault(fact.field, fact)) is not fact and _is_nearer(value, fact, other):
                fields[fact.field] = fact
        held = {fact.field: fact for fact in reversed(holders)}
        return [] if fields.keys() <= held.keys() else list((fields | held).values())

    def _rival_names(self, claim: Claim, name: Value) -> list[Fact]:
        """Names of its own form. The others of a list that the reply goes through are no rivals."""
        listed = {
            fact.field
            for other in claim.beside
            for fact in other.holders[:8]
            if fact.record.parent and claim.holders
        }
        names = self._table.shelf(name.family)
        if len(names) > _FEW_NAMES:
            names = self._table.like(name.family, claim.holders) + self._table.labelled(
                name.family, claim.labels
            )
        is_proper = not claim.holders or any(map(name.rivals, (fact.value for fact in claim.holders)))
        keys, types = {fact.key for fact in claim.holders}, {fact.key.type for fact in claim.holders}
        return [
            fact
            for fact in names[-_MOST_RIVALS:]
            if (
                fact.key in keys
                or (is_proper and name.rivals(fact.value) and (fact.key.type in types or not types))
            )
            and fact.field not in listed
            and not _is_part_of(fact, name)
        ]

    def denied_truth(self, claim: Claim) -> Fact | None:
        """The fact that a denial is surely about, if that fact is true: "the fee is not $40"."""
        subjects = self._subjects.of(claim)
        held = [fact for fact in claim.holders if not excluder(subjects, fact)]
        if not held or not _IS_NOT.search(claim.lead):
            return None
        ranking = self.ranking(claim)
        truth = ranking.best(held)[0]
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
            is_sure = all(ranking.score(fact) < ranking.score(truth) - _CLEAR_LEAD for fact in others)
        return truth if is_sure else None


def _is_part_of(fact: Fact, name: Value) -> bool:
    return isinstance(fact.value, Name) and isinstance(name, Name) and fact.value.telling <= name.telling


def _is_nearer(value: Value, reading: Fact, other: Fact) -> bool:
    """Of a field's readings, the one that stands against a value is of its kind, and else the first."""
    own, others = reading.value.kind == value.kind, other.value.kind == value.kind
    if own != others:
        return own
    return value.nearness(reading.value) > value.nearness(other.value) * (1 if reading.is_primary else 3)
