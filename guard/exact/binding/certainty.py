"""The held values that no other field could be meant by. Most are such, and are spared the ranking."""

from factbound.guard.exact.binding.model import IS, is_named, outranks
from factbound.guard.exact.binding.subjects import Subjects, excluder
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.names import Name

_FEW = 12


def is_beyond_question(claim: Claim, table: Table, subjects: Subjects) -> bool:
    value, holders = claim.value, claim.holders
    shelf = table.shelf(value.family)
    if len(shelf) == len(holders) or (
        isinstance(value, Name | Code) and _brings_in_a_record(claim, subjects)
    ):
        return True
    if len(shelf) < _FEW:
        fields = [fact.field for fact in holders]
        if all(fact.field in fields or not value.rivals(fact.value) for fact in shelf):
            return True
    if value.family == "hours" and not subjects.are_several:
        return not any(is_named(claim, fact) for fact in shelf if fact not in holders)
    return any(
        _is_its_key(claim, holder, table) and _is_its_record(claim, holder, table, subjects)
        for holder in reversed(holders[-4:])
        if not holder.is_prose and value.is_exactly(holder.value)
    )


def _is_its_key(claim: Claim, holder: Fact, table: Table) -> bool:
    """The words name its key, or no other could be meant. None of them names another key."""
    value = claim.value
    if not is_named(claim, holder):
        kinds = (value.kind, "number") if value.family == "quantity" else (value.kind,)
        others = (fact for fact in holder.record.facts if fact.key is not holder.key)
        if not value.kind == holder.value.kind != "number" or any(
            fact.value.kind in kinds for fact in others
        ):
            return False
    return not any(
        value.rivals(fact.value) for fact in table.labelled(value.family, claim.labels - holder.context)
    )


def _is_its_record(claim: Claim, holder: Fact, table: Table, subjects: Subjects) -> bool:
    """Wherever else that key stands, it is in another thing's record or under words that are not said."""
    twins = [fact for fact in table.like(claim.value.family, [holder]) if fact.raw != holder.raw]
    sure = [subject for subject in subjects.of(claim) if subject.is_sure]
    return not excluder(subjects.of(claim), holder) and all(
        fact.field == holder.field
        or (outranks(claim, holder, fact) if fact.record is holder.record else excluder(sure, fact))
        for fact in twins
    )


def _brings_in_a_record(claim: Claim, subjects: Subjects) -> bool:
    """Most names and ids say which record is meant, and state nothing of another."""
    holders, document = claim.holders, claim.document
    if (
        IS.search(document.lower, max(claim.start - 8, 0), claim.start)
        and len(document.headers(claim.start)) != 1
    ):
        return False
    if subjects.are_several and _is_outvoted(claim):
        return False
    if isinstance(claim.value, Code):
        return any(map(_is_its_own_name, holders)) and not subjects.of(claim)
    is_nested = not holders[0].is_prose and len(holders[0].own_path) > 1  # as `departure.city` is
    return not is_nested and (
        not subjects.are_several or len(holders) > 8 or any(map(_is_its_own_name, holders))
    )


def _is_outvoted(claim: Claim) -> bool:
    """Two other values of its sentence are another record's, and none is its own."""
    records = claim.records
    if len(records) != 1 or not (peers := next(iter(records)).peers) or len(claim.beside) < 2:
        return False
    telling = [
        other.records
        for other in claim.beside
        if other.value.family != claim.value.family and other.records
        if all(record.peers is peers for record in other.records)
    ]
    return len(telling) > 1 and bool(set.intersection(*telling)) and all(map(records.isdisjoint, telling))


def _is_its_own_name(fact: Fact) -> bool:
    """Its id, its name, or the first field of a record in a list."""
    record = fact.record
    is_first = record.parent is not None and bool(record.facts) and fact.field == record.facts[0].field
    is_a_name = fact.key.type == "name" and len(fact.own_path) == len(fact.key.written) == 1
    return fact is record.id_fact or is_first or is_a_name
