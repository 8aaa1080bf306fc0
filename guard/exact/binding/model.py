"""A binding, and how well the words around a claim name a fact."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.subjects import Subject
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.keys import GENERAL
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.text.words import FUNCTION_WORDS, concept, concept_set, labels_of
from factbound.guard.exact.values.quantities import Quantity

IS = re.compile(r"(?:\b(?:is|are|be)|:|\|) +$")

_IMPLIED = concept_set("fee total")
"""An amount of money says these by itself."""
_NEUTRAL = concept_set("new updated final far")
_TOTAL = concept_set("total")
_QUALIFIERS = concept_set(lexicon.load("cues")["qualifiers"])


@dataclass(frozen=True, slots=True)
class Binding:
    meant: Sequence[Fact] = ()
    """The facts that the claim is about, when they disagree with it. A tie stays a set."""
    basis: str = ""
    """What singled them out. It becomes the rule's id."""
    is_sure: bool = False


UNBOUND = Binding()


def is_named(claim: Claim, fact: Fact) -> bool:
    """All of a short key is said beside the claim, or two words of a long one or of a text's clause."""
    shared = fact.labels & claim.labels
    if not shared:
        return False
    if fact.is_prose:
        return len(shared) > 1 or len(fact.context & claim.context) > 1 or shared == claim.labels
    if fact.key.written[-1:] in (("at",), ("on",)) and re.search(" (?:for|through|until) ", claim.lead[-24:]):
        return False  # "booked for Monday" is not when it was booked
    if len(shared) > 1 or fact.labels == shared:
        return True
    return (
        bool(shared - _IMPLIED) and fact.labels - _IMPLIED <= claim.labels | claim.context | fact.record.nouns
    )


def is_whole_label(claim: Claim, fact: Fact) -> bool:
    """Nothing else is said of the value, as in "Change fee: $75"."""
    rest = claim.labels - GENERAL - fact.context - fact.record.nouns - _NEUTRAL
    if rest:
        rest -= {
            label
            for other in claim.beside
            if other.value.family == "name"
            for label in labels_of(other.words)
        }
    return not rest - (frozenset() if fact.record.parent else _TOTAL) and not is_qualified(claim, fact)


def is_qualified(claim: Claim, fact: Fact) -> bool:
    """A word such as "more" or "after" makes it something that is worked out from the field."""
    said = set(map(concept, claim.document.words_in(*claim.document.clause(claim.start))))
    return bool((said & _QUALIFIERS) - fact.context - (frozenset() if fact.record.parent else _TOTAL))


def is_plain(fact: Fact) -> bool:
    """A field such as `price`, which a reply means when it names none."""
    return not fact.is_prose and fact.labels <= _IMPLIED


def counted_noun(claim: Claim) -> frozenset[str]:
    """What a bare number counts: the concepts that follow it."""
    document = claim.document
    following = document.words_in(claim.end, min(claim.end + 30, document.clause(claim.end - 1)[1]))[:3]
    return (
        labels_of(following)
        if following and following[0].isalpha() and following[0] not in FUNCTION_WORDS
        else frozenset()
    )


def is_of_its_kind(claim: Claim, fact: Fact) -> bool:
    """A bare number counts the noun that follows it. A field of unknown unit is of any kind that names it."""
    value, held = claim.value, fact.value
    if not (isinstance(value, Quantity) and isinstance(held, Quantity)):
        return True
    if value.dimension:
        return value.dimension == held.dimension or (not fact.is_prose and is_named(claim, fact))
    if noun := counted_noun(claim):
        return (
            not noun.isdisjoint(fact.labels if fact.is_prose else fact.context) and held.dimension != "money"
        )
    return not fact.is_prose


def score(claim: Claim, fact: Fact) -> float:
    near, far = claim.labels, claim.context
    unsaid = 0 if fact.is_prose else len(fact.labels - near - far)
    beside = 2 * len(fact.labels & near) + len((fact.context - fact.labels) & near)
    return beside + (len(fact.context & far) - unsaid) / 2


def rank(claim: Claim, subjects: list[Subject], fact: Fact) -> tuple[float, ...]:
    """The subject's own before the rest, then the best named, then the latest."""
    covering = sum(subject.covers(fact.record) for subject in subjects)
    return covering, not fact.is_prose, score(claim, fact), fact.record.order


def best(claim: Claim, subjects: list[Subject], facts: list[Fact]) -> list[Fact]:
    ranks = [rank(claim, subjects, fact) for fact in facts]
    top = max(ranks)
    return [fact for fact, place in zip(facts, ranks, strict=True) if place == top]
