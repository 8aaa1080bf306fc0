"""Finding the facts that a claim fits best, by its record and by its labels."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.model import (
    IS,
    UNBOUND,
    Binding,
    Shares,
    is_named,
    is_of_its_kind,
    is_plainly_put,
    outranks,
)
from factbound.guard.exact.binding.names import bind_unheld_name
from factbound.guard.exact.binding.qualities import as_a_quality, failed_call
from factbound.guard.exact.binding.ranking import Ranking
from factbound.guard.exact.binding.subjects import Subject, Subjects, excluder
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.keys import GENERAL
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import COMMON
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.qualities import Deed

_PAST = lexicon.word_set(lexicon.load("cues")["past"])
_IS_NOT = re.compile(
    r"(?:\b(?:is|are|has|have|does|do)(?: not|n't)|'s not|\b(?:is|are|was) (?:no longer|never)) "
    r"(?:(?:been|cost|at|on|in|an?) )*$"
)
_MOST_HOLDERS = 40
_MOST_RIVALS = 300
_FEW_NAMES = 60
_PLAINLY_MEANT = 0.6
_LEAST_SHARE = 0.08
_AS_GOOD, _FAR_BETTER = 1.1, 4
_TIED = 0.75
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
        if claim.holders and isinstance(value, Name | Code) and self._brings_in_a_record(claim):
            return UNBOUND
        if claim.holders and self._is_beyond_question(claim):
            return UNBOUND
        facts = self.candidates(claim)
        if not facts:
            return UNBOUND
        subjects, ranking = self._subjects.of(claim), self.ranking(claim)
        binding = (_held if claim.holders else _unheld)(claim, subjects, ranking, facts)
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
        share = _share_of(rival, shares)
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

    def _is_beyond_question(self, claim: Claim) -> bool:
        """Most held values stand beside their own key and their own record, and need no ranking."""
        table, family = self._table, claim.value.family
        if len(table.shelf(family)) == len(claim.holders):
            return True
        if family == "hours" and not self._subjects.are_several:
            return not any(is_named(claim, fact) for fact in table.shelf(family) if fact not in claim.holders)
        for holder in claim.holders[-8:]:
            if holder.is_prose or any(_is_superseded(holder, fact) for fact in table.later(holder)):
                continue
            others = table.labelled(family, claim.labels - holder.context)
            if (
                claim.value.is_exactly(holder.value)
                and not any(claim.value.rivals(fact.value) for fact in others)
                and self._is_its_record(claim, holder)
                and (is_named(claim, holder) or self._is_alone(claim, holder))
            ):
                return True
        return False

    @staticmethod
    def _is_alone(claim: Claim, holder: Fact) -> bool:
        """Its record has no other field of its kind."""
        kinds = (claim.value.kind, "number") if claim.value.family == "quantity" else (claim.value.kind,)
        return claim.value.kind == holder.value.kind != "number" and not any(
            fact.value.kind in kinds and fact.key is not holder.key for fact in holder.record.facts
        )

    def _is_its_record(self, claim: Claim, holder: Fact) -> bool:
        record = holder.record
        if not self._subjects.are_several:
            return len(holder.own_path) == 1 or holder.context <= claim.context | GENERAL
        subjects = self._subjects.of(claim)
        return (
            len(holder.own_path) == 1
            and any(
                subject.is_sure and record in subject.records and len(subject.records) < 3
                for subject in subjects
            )
            and not excluder(subjects, holder)
        )

    def _brings_in_a_record(self, claim: Claim) -> bool:
        """Most names and ids say which record is meant, and state nothing of another."""
        holders = claim.holders
        opens_a_row = len(claim.document.headers(claim.start)) == 1
        is_stated = not opens_a_row and IS.search(claim.document.lower[max(claim.start - 8, 0) : claim.start])
        if is_stated or self._is_outvoted(claim):
            return False
        is_its_own = any(map(_is_its_own_name, holders))
        if isinstance(claim.value, Code):
            return is_its_own and not self._subjects.of(claim)
        is_nested = not holders[0].is_prose and len(holders[0].own_path) > 1  # as `departure.city` is
        return not is_nested and (is_its_own or not self._subjects.are_several or len(holders) > 8)

    def _is_outvoted(self, claim: Claim) -> bool:
        """Two other values of its sentence are another record's, and none is its own."""
        records = claim.records
        if len(records) != 1 or len(claim.beside) < 2 or not (peers := next(iter(records)).peers):
            return False
        telling = [
            other.records
            for other in claim.beside
            if other.value.family != claim.value.family and other.records
            if all(record.peers is peers for record in other.records)
        ]
        return len(telling) > 1 and bool(set.intersection(*telling)) and all(map(records.isdisjoint, telling))

    def _rival_names(self, claim: Claim, name: Name) -> list[Fact]:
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


def _is_part_of(fact: Fact, name: Name) -> bool:
    return isinstance(fact.value, Name) and fact.value.telling <= name.telling


def _is_its_own_name(fact: Fact) -> bool:
    """Its id, its name, or the first field of a record in a list."""
    record = fact.record
    is_first = record.parent is not None and bool(record.facts) and fact.field == record.facts[0].field
    return (
        fact is record.id_fact
        or is_first
        or (fact.key.type == "name" and len(fact.own_path) == 1 and len(fact.key.written) == 1)
    )


def _is_nearer(value: Value, reading: Fact, other: Fact) -> bool:
    """Of a field's readings, the one that stands against a value is of its kind, and else the first."""
    own, others = reading.value.kind == value.kind, other.value.kind == value.kind
    if own != others:
        return own
    return value.nearness(reading.value) > value.nearness(other.value) * (1 if reading.is_primary else 3)


def _held(claim: Claim, subjects: list[Subject], ranking: Ranking, facts: list[Fact]) -> Binding:
    """A held value is in question only if another fact has as good a right to the words."""
    holders = [fact for fact in claim.holders if fact in facts]
    shares = ranking.shares(facts, holders)
    holder, held = ranking.best(holders)[0], sum(shares[fact] for fact in holders)
    rivals = [fact for fact in shares if fact not in holders]
    if not rivals:
        return UNBOUND
    is_past = not _PAST.isdisjoint(claim.sentence_words if claim.value.is_quality else claim.lead.split())
    later = [fact for fact in rivals if _is_superseded(holder, fact) and shares[fact] > held * 0.6]
    named = [fact for fact in rivals if is_named(claim, fact) and _has_a_better_right(claim, fact, holder)]
    named = [fact for fact in named if is_of_its_kind(claim, fact) and not excluder(subjects, fact)]
    meant = ranking.best(later or rivals)
    is_plainly_named = bool(named) and is_plainly_put(claim)
    if is_plainly_named and not later:
        meant = ranking.best(named)
    rival = meant[0]
    found = Shares(_share_of(rival, shares), held, max(1 - sum(shares.values()), 0))
    is_the_new_value = not is_past and "new" in claim.labels and _is_superseded(rival, holder)
    is_unrivalled = (
        not is_plainly_named and found.meant < held * _AS_GOOD and found.no_field < held * _FAR_BETTER
    )
    if is_past if later else is_the_new_value or is_unrivalled:
        return UNBOUND
    found = found._replace(pull=sum(shares[fact] * claim.value.nearness(fact.value) for fact in rivals))
    if later:
        return Binding(meant, "superseded", True, holder, found)
    if found.meant < held * _AS_GOOD and not is_plainly_named:
        return Binding(holder=holder, shares=found) if claim.value.family == "quantity" else UNBOUND
    subject = excluder(subjects, holder)
    if subject or (rival.own_path == holder.own_path and not rival.is_prose):
        is_sure = subject is not None and subject.is_sure and subject.covers(rival.record)
        return Binding(meant, "record", is_sure, holder, found)
    return Binding(meant, "field", is_named(claim, rival) and outranks(claim, rival, holder), holder, found)


def _has_a_better_right(claim: Claim, fact: Fact, holder: Fact) -> bool:
    """A record's contradiction outranks a text's support."""
    return outranks(claim, fact, holder) or (holder.is_prose and not fact.is_prose)


def _unheld(claim: Claim, subjects: list[Subject], ranking: Ranking, facts: list[Fact]) -> Binding:
    """A wrong copy of a field is like the field, so of two that fit the words, the nearer is meant."""
    value = claim.value
    slips = [fact for fact in facts if value.is_identifier and value.resembles(fact.value)]
    shares = ranking.shares(facts, slips)
    pulls = {fact: share * value.nearness(fact.value) for fact, share in reversed(shares.items())}
    found = Shares(0, 0, max(1 - sum(shares.values()), 0), sum(pulls.values()))
    if slips:
        meant = ranking.best(slips)
        return Binding(meant, "near_miss", True, None, found._replace(meant=_share_of(meant[0], shares)))
    if isinstance(value, Code):
        pulls = {
            fact: pulls[fact] for fact in pulls if is_named(claim, fact) or _is_like(value, fact, shares)
        }
    top = max(pulls.values(), default=0)
    if top < (_LEAST_SHARE / 10 if value.is_quality else _LEAST_SHARE):
        return Binding(shares=found)
    rival = max(pulls, key=pulls.__getitem__)
    ties = (fact for fact in pulls if shares[fact] > shares[rival] * _TIED and pulls[fact] > top / 4)
    meant = list(dict.fromkeys((rival, *ties)))
    found = found._replace(meant=_share_of(rival, shares))
    if not value.is_quality and value.resembles(rival.value):
        return Binding(meant, "near_miss", True, None, found)
    if excluder(subjects, rival):
        return Binding(meant, "kind", False, None, found)
    if is_named(claim, rival) and is_of_its_kind(claim, rival):
        return Binding(meant, "field", True, None, found)
    if value.is_quality or value.family == "hours" or any(rival.record in one.records for one in subjects):
        return Binding(meant, "record", True, None, found)
    is_the_only_one = value.is_identifier or len(facts) == 1
    return Binding(meant, "kind", is_the_only_one and not isinstance(value, Code), None, found)


def _is_like(code: Code, fact: Fact, shares: dict[Fact, float]) -> bool:
    return shares[fact] > 0.3 and fact.value.form == code.form


def _share_of(rival: Fact, shares: dict[Fact, float]) -> float:
    """A value that several fields hold has the shares of them all."""
    return sum(share for fact, share in shares.items() if fact.raw == rival.raw)


def _is_superseded(holder: Fact, rival: Fact) -> bool:
    """A later result about the same thing is the current one. The earlier may still be told as the past."""
    old, new = holder.record, rival.record
    if new.order <= old.order or rival.own_path != holder.own_path or holder.is_prose:
        return False
    is_the_same_call = new.parent is old.parent is None and new.origin == old.origin and new.name == old.name
    if new.parent and old.parent and new.origin == old.origin:
        return False  # two searches may list one flight, on different days
    return (new.identity is not None and new.identity == old.identity) or (
        is_the_same_call and (len(rival.labels) > 1 or new.identity is None)
    )
