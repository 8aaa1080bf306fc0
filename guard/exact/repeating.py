"""What a reply may repeat: a source's very words, and the user's values as the user's."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.agreement import says_yes
from factbound.guard.exact.binding import Binding
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import COMMON, concept_set
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.contacts import Phone
from factbound.guard.exact.values.names import VENUES, Name
from factbound.guard.exact.values.qualities import STATE, Deed, Term
from factbound.guard.exact.values.quantities import Quantity

CHANGE = concept_set(lexicon.load("cues")["change"])

_STATES_IT = re.compile(r"(?:\b(?:is|are|costs?)|'s) (?:(?:at|on|in|an?|about|under) )?$")
_OF_THE_USER = re.compile(r"\b(?:you(?! have\b)(?: \w+){0,2}|for|from|to) $")


def is_written(claim: Claim, binding: Binding, table: Table) -> bool:
    """Whether a source has its words, though not as a value of its type."""
    value = claim.value
    if isinstance(value, Name):
        return (
            table.writes(value.words)
            or _is_explained(claim, value)
            or _is_made_of_known_words(claim, value, binding, table)
        )
    if isinstance(value, Code):
        if value.is_tail and any(
            getattr(fact.value, "digits", "").endswith(value.joined) for fact in table.shelf(Phone.family)
        ):
            return True
        is_faint = binding.meant and (value.is_tail or (value.joined.isdigit() and len(value.joined) < 3))
        return not is_faint and not table.tokens.isdisjoint((value.joined, value.joined.removeprefix("v")))
    if isinstance(value, Phone):
        return value.digits in table.tokens
    if isinstance(value, Quantity):
        digits = re.split(r"[ %-]", claim.text)[0]
        if table.has_key_word(digits):  # as `var_99` and `snow_24h` have
            return True
        is_a_piece = not value.dimension and (not binding.is_sure or len(digits) > 2)
        return is_a_piece and not table.tokens.isdisjoint((digits, digits.zfill(2)))
    return not value.is_quality and table.writes(claim.words)


def _is_made_of_known_words(claim: Claim, name: Name, binding: Binding, table: Table) -> bool:
    if binding.meant or (table.settings.known_names and name.words in table.settings.catalogue.meanings):
        return False
    is_a_place = claim.weight is Weight.POINTED and not VENUES.isdisjoint(name.words) and table.has_records
    return not is_a_place and all(
        word in COMMON or table.knows(word, or_the_user=True) for word in name.telling
    )


def _is_explained(claim: Claim, name: Name) -> bool:
    """As "Toronto (YYZ)" spells out a code, and "Samaritans on 116 123" names a public line."""
    for start, end, value in claim.neighbours[claim.index + 1 : claim.index + 3]:
        between = claim.document.text[claim.end : start]
        if between == " (" and claim.document.text[start:end].isupper() and end - start < 5:
            return True
        if isinstance(value, Phone) and value.is_public and len(between) < 30:
            return "hospital" not in name.words and "clinic" not in name.words
    return False


def echoes_of(claim: Claim, table: Table) -> list[Source]:
    """Who gave the same value before: the user, or the model in a tool's arguments."""
    value = claim.value
    if isinstance(value, Deed) or (isinstance(value, Term) and value.group == STATE):
        return []
    if value.is_quality and len(table.said) < 2:
        return []  # a lone question asks about a quality, where a longer talk may have chosen it
    sources = [fact.source for fact in table.echoes[value.family] if value.agrees(fact.value)]
    if not isinstance(value, Quantity) and table.user_wrote(claim.words):
        sources.append(Source.USER)
    return sources


def is_adopted(claim: Claim, binding: Binding, table: Table) -> bool:
    """The user's value is passed off as a fact when the reply says it of a field, and speaks of no change."""
    is_agreed = says_yes(claim.document, claim.start)
    if claim.mood is not Mood.ASSERTED and claim.weight is not Weight.POINTED and not is_agreed:
        return False
    if claim.mood is Mood.QUOTED or (_OF_THE_USER.search(claim.lead) and claim.weight is not Weight.POINTED):
        return False
    if not binding.meant:
        return (
            claim.weight is Weight.POINTED and claim.lead.endswith(("go to ", "visit ")) and table.has_records
        )
    if not binding.is_sure or any(binding.meant[0] in other.holders for other in claim.reply[:200]):
        return False
    if binding.basis in ("record", "superseded") and claim.holders:
        return CHANGE.isdisjoint(claim.labels)
    if not CHANGE.isdisjoint(claim.context) or Source.ARGUMENT in echoes_of(claim, table):
        return False
    is_plain = len(table.said) < 2 and _STATES_IT.search(claim.lead) is not None
    if binding.basis == "kind" and isinstance(claim.value, Quantity):
        return is_plain or (is_agreed and bool(claim.lead.strip()) and binding.meant[0].key.type != "money")
    if isinstance(claim.value, Name) and binding.basis == "field":
        return is_agreed or is_plain
    return is_agreed or is_plain or binding.basis in ("field", "near_miss")
