"""Required fields that a reply leaves out."""

from collections.abc import Sequence

from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.keys import Key
from factbound.guard.exact.facts.model import Fact, FactOf, Record, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.words import COMMON, Phrases, words_of
from factbound.guard.exact.values.names import GENERIC, Name
from factbound.guard.exact.values.qualities import Flag


def required_facts(table: Table, name: str) -> list[Fact]:
    """The fields of that name nearest to the top: the order's own `name`, not its items'."""
    source = Source.FACTS if table.subject else Source.TOOL
    facts = [fact for fact in table.fields if fact.source is source and fact.key.type != "length"]
    facts += [
        FactOf(record, key, Name.of(words_of(prose.text)), prose.text, key.labels, key.context)
        for record, key, prose in table.texts
        if record.source is source and key.path
    ]

    facts = [fact for fact in facts if fact.key.is_called(name)] or [
        fact for fact in facts if name in fact.key.path
    ]
    depth = min((len(fact.key.path) for fact in facts), default=0)
    return [fact for fact in facts if len(fact.key.path) == depth]


def left_out(document: Document, claims: Sequence[Claim], facts: Sequence[Fact]) -> Fact | None:
    """Of a list of records, the reply has to state the field of one. A null has nothing to state."""
    stateable = [fact for fact in facts if not (isinstance(fact.value, Flag) and fact.value.truth is None)]
    fields = {(fact.record, fact.key) for fact in stateable}
    for claim in claims:
        if any((fact.record, fact.key) in fields for fact in claim.holders) and _is_unambiguous(
            claim, fields
        ):
            return None
    whole = Phrases((words_of(str(fact.raw)), fact) for fact in stateable[:1000] if isinstance(fact.raw, str))
    return stateable[0] if stateable and not whole.find(document.words) else None


def _is_unambiguous(claim: Claim, fields: set[tuple[Record, Key]]) -> bool:
    """A short name must tell something, and not be another record's as well, nor a street's or a town's."""
    name = claim.value
    if name.is_quality:
        return all(key.type != "name" for _, key in fields)  # "the clinic" does not name Elm Clinic
    if not isinstance(name, Name) or any(
        isinstance(fact.value, Name) and fact.value.words == name.words
        for fact in claim.holders
        if (fact.record, fact.key) in fields
    ):
        return True
    is_shared = any(
        fact.key.type in ("name", "address") and (fact.record, fact.key) not in fields
        for fact in claim.holders
    )
    return not is_shared and bool(name.telling - GENERIC - COMMON)
