"""What a reply may repeat: a source's very words, and the user's values as the user's."""

import re

from factbound.guard.exact.binding import Binding
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact, FactOf
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import COMMON
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.contacts import Phone
from factbound.guard.exact.values.names import VENUES, Name
from factbound.guard.exact.values.qualities import STATE, Deed, Term
from factbound.guard.exact.values.quantities import Quantity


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
        is_faint = binding.meant and (
            (claim.weight is Weight.TENTATIVE and binding.basis == "field")
            or value.is_tail
            or (value.joined.isdigit() and len(value.joined) < 3)
        )
        return not is_faint and not table.tokens.isdisjoint((value.joined, value.joined.removeprefix("v")))
    if isinstance(value, Phone):
        return value.digits in table.tokens
    if isinstance(value, Quantity):
        digits = re.split(r"[ %-]", claim.text)[0]
        if table.has_key_word(digits):  # as `var_99` and `snow_24h` have
            return True
        if _is_in_a_smaller_unit(value, table):
            return True
        is_a_piece = not value.dimension and (not binding.meant or len(digits) > 2)
        return is_a_piece and not table.tokens.isdisjoint((digits, digits.zfill(2)))
    return not value.is_quality and table.writes(claim.words)


def _is_in_a_smaller_unit(value: Quantity, table: Table) -> bool:
    """As $132.24 is a field's 13224, where nothing says what that field counts."""
    digits = value.number * 100
    return (
        value.dimension == "money"
        and value.step < 1
        and any(
            type(fact.raw) is int and fact.raw == round(digits) and not getattr(fact.value, "unit", "")
            for fact in table.stored(value.family)[:500]
        )
    )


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


def echoes_of(claim: Claim, table: Table) -> list[Fact]:
    """Where the same value was given before: by the user, or by the model in a tool's arguments."""
    value = claim.value
    if isinstance(value, Deed) or (isinstance(value, Term) and value.group == STATE):
        return []
    if value.is_quality and len(table.said) < 2:
        return []  # a lone question asks about a quality, where a longer talk may have chosen it
    echoes = [fact for fact in table.echoes[value.family] if value.agrees(fact.value)]
    if not isinstance(value, Quantity):
        words = f" {' '.join(claim.words)} "
        echoes += [
            FactOf(record, key, value, claim.text, key.labels, key.context, True)
            for record, key, prose in table.user_texts
            if words in prose.running_words
        ]
    return echoes
