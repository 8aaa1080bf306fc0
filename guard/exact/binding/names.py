"""What a name that no source holds stands in place of: a near twin, or the value of a field."""

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.model import IS, UNBOUND, Binding, is_named
from factbound.guard.exact.binding.ranking import Ranking
from factbound.guard.exact.binding.subjects import Subject, excluder
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.facts.table import NameFact, Table
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import COMMON, concept_set
from factbound.guard.exact.values.names import GENERIC, VENUES, Name

_LISTS = lexicon.load("names")
_SLOTS = {word: concept_set(labels) for words, labels in _LISTS["slots"].items() for word in words.split()}
_GREETINGS = lexicon.word_set(_LISTS["greetings"])
_HELP_LINES = frozenset(("lifeline", "helpline", "hotline", "poison"))
_PLACES = _SLOTS["to"] | _SLOTS["from"]
_ORDINARY = GENERIC | COMMON


def bind_unheld_name(claim: Claim, name: Name, table: Table, subjects: list[Subject]) -> Binding:
    held = [fact for fact in table.names if fact.value.is_proper]
    if twins := [fact for fact in held if _is_a_near_twin(claim, name, fact, table)]:
        most = max(len(name.telling & fact.value.telling) for fact in twins)
        return Binding(
            [fact for fact in twins if len(name.telling & fact.value.telling) == most], "near_miss", True
        )
    is_everyday = all(word in COMMON or table.knows(word) for word in name.telling)
    if is_everyday and (
        len(name.words) < 2 or any(map(table.knows, name.telling)) or not claim.lead.endswith(" in ")
    ):
        return UNBOUND
    if any(
        len(fact.value.telling) > 1
        and fact.value.telling < name.telling
        and claim.text.split()[0].endswith("'s")
        for fact in held
    ):
        return UNBOUND  # "Ziggy's Paws Complete"
    held = [fact for fact in held if not excluder(subjects, fact)]
    may_fill_a_field = claim.weight is not Weight.TENTATIVE or is_everyday
    fields = _fields_of_its_place(claim, held) if may_fill_a_field else []
    if fields and not _may_be_a_detail(claim, name, fields):
        return Binding(Ranking(claim, table, subjects).best(fields), "field", True)
    names: list[Fact] = [
        fact for fact in held if fact.key.type == "name" and _takes_the_place_of(claim, name, fact)
    ]
    if not names:
        return UNBOUND
    is_named_too = any(
        fact in names
        and isinstance(other.value, Name)
        and other.value.is_proper
        and (other.value.telling - _ORDINARY or other.value == fact.value)
        and all(held.key.type == "name" for held in other.holders)
        for other in claim.reply[:200]
        for fact in other.holders
    )
    return (
        UNBOUND
        if is_named_too
        else Binding(
            Ranking(claim, table, subjects).best(names), "record", claim.weight is not Weight.TENTATIVE
        )
    )


def _may_be_a_detail(claim: Claim, name: Name, fields: list[NameFact]) -> bool:
    """Beside the true value, it may be a further detail. A code, such as ORD, may stand for it."""
    stated = {
        word
        for other in claim.reply[:200]
        if not any(fact.key.type == "name" and fact.value == other.value for fact in other.holders)
        for word in other.words
    } - set(name.words)
    return any(
        fact.value.telling <= stated or (str(fact.raw).isupper() and fact.labels & _PLACES) for fact in fields
    )


def _fields_of_its_place(claim: Claim, held: list[NameFact]) -> list[NameFact]:
    """The fields that the words before a name call for: a city after "in", a vet after "your vet is"."""
    before = claim.document.word_before(claim.start)
    if before in _GREETINGS:
        return [
            fact
            for fact in held
            if fact.key.type == "name" and ("first" in fact.key.written or fact.context & _SLOTS["greeting"])
        ]
    if before in ("in", "to"):
        held = [
            fact for fact in held if fact.source is not Source.TOOL or "address" not in fact.key.context
        ]  # a customer's own town is seldom meant
    slot = (
        _SLOTS.get(before, frozenset())
        if claim.document.text[claim.start - 2 : claim.start - 1] != ","
        else _SLOTS["in"]
    )
    is_labelled = IS.search(claim.lead) is not None or len(claim.labels) < 3
    return [fact for fact in held if not slot.isdisjoint(fact.labels)] or [
        fact for fact in held if is_labelled and is_named(claim, fact) and fact.key.type != "id"
    ]


def _takes_the_place_of(claim: Claim, name: Name, fact: Fact) -> bool:
    """It is put forward as the record, or the record's own values are said of it."""
    if (
        len(fact.own_path) > 1
        or not _HELP_LINES.isdisjoint(name.words)
        or (claim.lead.endswith(" by ") and claim.weight is not Weight.POINTED)
        or fact.source is Source.OTHERS
        or (fact.source is not Source.FACTS and not fact.record.parent)
    ):
        return False
    is_described = any(
        held.record is fact.record and not held.is_prose for other in claim.beside for held in other.holders
    )
    if claim.weight is Weight.POINTED:
        return (
            is_described
            or (
                fact.source is Source.FACTS
                and (claim.mood is not Mood.ADVICE or claim.lead.endswith(("about ", "recommend ")))
            )
            or not VENUES.isdisjoint(name.words)
        )
    is_a_subject = claim.document.lower.startswith((" is ", " has ", " in "), claim.end)
    return (
        is_described
        and fact.source is Source.FACTS
        and (is_a_subject or (len(name.words) > 1 and claim.weight is Weight.PLAIN))
    )


def _is_a_near_twin(claim: Claim, name: Name, fact: NameFact, table: Table) -> bool:
    held = fact.value
    if len(name.words) == len(held.words) == 1 and claim.text.isupper() and str(fact.raw).isupper():
        own, other = claim.text, fact.raw  # a code of letters alone
        return len(own) == len(other) > 4 and sum(map(str.__ne__, own, other)) <= 1 + (
            sorted(own) == sorted(other)
        )
    if not name.resembles(held) or fact.key.type not in ("name", None):
        return False
    added, dropped = name.telling - held.telling, held.telling - name.telling
    is_faint = fact.key.type is None or name.telling & held.telling <= _ORDINARY
    if added <= GENERIC and name.words[-2:-1] == ("emergency",):
        return False  # a part of the place
    if not dropped or (
        is_faint
        and (
            len(added) != len(dropped)
            or claim.weight is Weight.TENTATIVE
            or held.telling <= set(claim.document.words)
        )
    ):
        return False
    if any(not table.knows(word) and word not in COMMON for word in added):
        return True
    if is_faint or len(added) != len(dropped):
        return False
    # Its words may all be known, as another person's surname or another kind of place is.
    is_anothers = fact.key.written == ("full", "name") and any(
        other.key.written == fact.key.written and added <= other.value.telling for other in table.names
    )
    return is_anothers or (added <= GENERIC and claim.weight is not Weight.TENTATIVE)
