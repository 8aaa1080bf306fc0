"""How well the words around a claim name a fact."""

from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.keys import GENERAL
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.text.words import FUNCTION_WORDS, concept_set, labels_of
from factbound.guard.exact.values.quantities import Quantity

_IMPLIED = concept_set("fee total")
"""An amount of money says these by itself."""
_NEUTRAL = concept_set("new total")


def is_named(claim: Claim, fact: Fact) -> bool:
    """All of a short key is said beside the claim, or two words of a long one or of a text's clause."""
    shared = fact.labels & claim.labels
    if not shared:
        return False
    if fact.is_prose:
        return len(shared) > 1 or len(fact.context & claim.context) > 1
    return len(shared) > 1 or (
        fact.labels - _IMPLIED <= claim.labels | claim.context
        and bool(shared - _IMPLIED or fact.labels <= shared)
    )


def is_whole_label(claim: Claim, fact: Fact) -> bool:
    """Nothing else is said of the value, as in "Change fee: $75"."""
    return claim.labels - GENERAL - fact.context - fact.record.nouns <= _NEUTRAL


def is_plain(fact: Fact) -> bool:
    """A field such as `price`, which a reply means when it names none."""
    return not fact.is_prose and fact.labels <= _IMPLIED


def is_of_its_kind(claim: Claim, fact: Fact) -> bool:
    """A bare number counts the noun that follows it. A field of unknown unit is of any kind that names it."""
    value, held = claim.value, fact.value
    if not (isinstance(value, Quantity) and isinstance(held, Quantity)):
        return True
    if value.dimension:
        return value.dimension == held.dimension or (not fact.is_prose and is_named(claim, fact))
    following = claim.document.words_in(
        claim.end, min(claim.end + 30, claim.document.clause(claim.end - 1)[1])
    )[:3]
    if following and following[0] not in FUNCTION_WORDS:
        return not labels_of(following).isdisjoint(fact.labels | fact.context) and held.dimension != "money"
    return not fact.is_prose


def score(claim: Claim, fact: Fact) -> float:
    near, far = claim.labels, claim.context
    unsaid = 0 if fact.is_prose else len(fact.labels - near - far)
    return (
        2 * len(fact.labels & near)
        + len((fact.context - fact.labels) & near)
        + (len(fact.context & far) - unsaid) / 2
    )
