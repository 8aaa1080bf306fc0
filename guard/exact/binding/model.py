"""A binding, and how well the words around a claim fit a fact."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.subjects import Subject
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.keys import GENERAL
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.text.words import FUNCTION_WORDS, concept, concept_set, labels_of
from factbound.guard.exact.values.quantities import Quantity

IS = re.compile(r"(?:\b(?:is|are|be)|:|\|) +$")

_IMPLIED = concept_set("fee total")
"""An amount of money says these by itself."""
_NEUTRAL = concept_set("new updated final far")
_TOTAL = concept_set("total")
_QUALIFIERS = concept_set(lexicon.load("cues")["qualifiers"])
_NOT_WHEN = re.compile(" (?:for|through|until) ")


class Binding(NamedTuple):
    meant: Sequence[Fact] = ()
    """The facts that fit the claim best, when they disagree with it. A tie stays a set."""
    basis: str = ""
    """What singled them out. It becomes the rule's id."""
    is_sure: bool = False
    """The reply's wording leaves no other reading."""
    holder: Fact | None = None
    """The best fit among the facts that agree."""

    @property
    def rival(self) -> Fact | None:
        return self.meant[0] if self.meant else None


UNBOUND = Binding()


def is_named(claim: Claim, fact: Fact) -> bool:
    """All of a short key is said beside the claim, or two words of a long one or of a text's clause."""
    shared = fact.labels & claim.labels
    if not shared:
        return False
    if fact.is_prose:
        return len(shared) > 1 or shared == claim.labels
    if fact.key.written[-1:] in (("at",), ("on",)) and _NOT_WHEN.search(claim.lead[-24:]):
        return False  # "booked for Monday" is not when it was booked
    if len(shared) > 1 or fact.labels == shared:
        return True
    return (
        bool(shared - _IMPLIED) and fact.labels - _IMPLIED <= claim.labels | claim.context | fact.record.nouns
    )


def outranks(claim: Claim, fact: Fact, other: Fact) -> bool:
    """A word beside the claim is said of one fact and not of the other, which the words do not name."""
    own, others = fact.context & claim.labels, other.context & claim.labels
    return own > others or (not is_named(claim, other) and not fact.labels & claim.labels <= other.context)


def is_whole_label(claim: Claim, fact: Fact) -> bool:
    """Nothing else is said of the value, as in "Change fee: $75"."""
    rest = claim.labels - GENERAL - fact.context - fact.record.nouns - fact.record.words - _NEUTRAL
    return not rest - _implied_by(fact) and not is_qualified(claim, fact)


def is_qualified(claim: Claim, fact: Fact) -> bool:
    """A word such as "more" or "after" makes it something that is worked out from the field."""
    said = set(map(concept, claim.document.words_in(*claim.clause)))
    return bool((said & _QUALIFIERS) - fact.context - _implied_by(fact))


def _implied_by(fact: Fact) -> frozenset[str]:
    """A record's own amount may be called its total. That of one item in a list may not."""
    return frozenset() if fact.record.parent else _TOTAL


def is_plain(fact: Fact) -> bool:
    """A field such as `price`, which a reply means when it names none."""
    return not fact.is_prose and fact.labels <= _IMPLIED


def counted_noun(claim: Claim) -> frozenset[str]:
    """What a bare number counts: the concepts that follow it."""
    document = claim.document
    following = document.words_in(claim.end, min(claim.end + 30, document.clause(claim.end - 1)[1]))[:3]
    is_a_noun = following and following[0].isalpha() and following[0] not in FUNCTION_WORDS
    return labels_of(following) if is_a_noun else frozenset()


def is_of_its_kind(claim: Claim, fact: Fact) -> bool:
    """A bare number counts the noun that follows it. A field of unknown unit is of any kind that names it."""
    value, held = claim.value, fact.value
    if not (isinstance(value, Quantity) and isinstance(held, Quantity)):
        return True
    if value.dimension:
        return value.dimension == held.dimension or (
            not fact.is_prose and not fact.labels.isdisjoint(claim.labels)
        )
    if noun := counted_noun(claim):
        is_counted = not noun.isdisjoint(fact.labels if fact.is_prose else fact.context)
        is_its_quantity = (
            not noun.isdisjoint(fact.record.words) and held.dimension == "count" and fact.key.type == "count"
        )
        return (
            is_counted or is_its_quantity or "quantity" in fact.labels & claim.labels
        ) and held.dimension != "money"
    return not fact.is_prose and not fact.context.isdisjoint(claim.labels)


def fit(claim: Claim, subjects: list[Subject], fact: Fact) -> float:
    """A word beside the claim counts for more than one further off, and a field's own word most."""
    near, far, record = claim.labels, claim.context, fact.record
    if fact.is_prose:
        return 1.5 * len(fact.labels & near) + min(len(fact.context & far), 4) / 2 - 1
    points: float = 2 * len(fact.labels & near) + len((fact.context - fact.labels) & near)
    said = far | claim.reading.asked
    points += (len(fact.context & said) - len(fact.labels - said)) / 2
    described = len(record.words & far)
    if described:
        points += 1.5 * min(len(record.words & near), 2) + min(described, 2) / 2
    if record.peers is not None or record.source is Source.TOOL:
        points += claim.company.get(record, 0)
    for subject in subjects:
        if record in subject.records:
            points += 1
        elif subject.excludes(record):
            return points - (3 if subject.is_near else 0 if described else 2)
    return points


def best(claim: Claim, subjects: list[Subject], facts: Sequence[Fact]) -> list[Fact]:
    """Those that fit best. Of equals, the latest."""
    if len(facts) == 1:
        return list(facts)
    kind = claim.value.kind
    ranks = [(fit(claim, subjects, fact) + (fact.value.kind == kind), fact.record.order) for fact in facts]
    top = max(ranks)
    return [fact for fact, rank in zip(facts, ranks, strict=True) if rank == top]
