"""A binding, and how well the words around a claim fit a fact."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.claims.working import speaks_of_working
from factbound.guard.exact.facts.keys import GENERAL
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.text.words import FUNCTION_WORDS, concept, concept_set, labels_of
from factbound.guard.exact.values.quantities import Quantity

if TYPE_CHECKING:
    from factbound.guard.exact.binding.ranking import Ranking

IS = re.compile(r"(?:\b(?:is|are|be)|:|\|) +$")

_IMPLIED = concept_set("fee total")
"""An amount of money says these by itself."""
_NEUTRAL = concept_set("new updated final far")
_TOTAL = concept_set("total")
_QUALIFIERS = concept_set(lexicon.load("cues")["qualifiers"])
_OUTRIGHT = re.compile(r"\b(?:is|are|costs?) (?:(?:at|on|in) )?$")
_FEW_CLAIMS = 2
_NOT_WHEN = re.compile(" (?:for|through|until) ")


class Shares(NamedTuple):
    """How likely the words are to be about each of these, whatever value they give."""

    meant: float = 0.0
    holders: float = 0.0
    no_field: float = 1.0
    pull: float = 0.0
    """How much likelier than any other value it is as a wrong copy of one of the fields."""


class Binding(NamedTuple):
    meant: Sequence[Fact] = ()
    """The facts that fit the claim best, when they disagree with it. A tie stays a set."""
    basis: str = ""
    """What singled them out. It becomes the rule's id."""
    is_sure: bool = False
    """The reply's wording leaves no other reading."""
    holder: Fact | None = None
    """The best fit among the facts that agree."""
    shares: Shares = Shares()
    ranking: "Ranking | None" = None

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


def is_plainly_put(claim: Claim) -> bool:
    """As in "the fee is $40", or in a reply that says little else."""
    is_outright = _OUTRIGHT.search(claim.lead) or len(claim.reply) <= _FEW_CLAIMS
    return bool(is_outright) and not speaks_of_working(claim)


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
