"""What a reply may repeat: a source's very words, and the user's values as the user's."""

import re

from factbound.guard.exact.binding import Binding
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact, FactOf
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import COMMON, FUNCTION_WORDS, stem, words_of
from factbound.guard.exact.values.addresses import Address
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.contacts import Phone
from factbound.guard.exact.values.moments import Clock
from factbound.guard.exact.values.names import VENUES, Name
from factbound.guard.exact.values.qualities import STATE, Deed, Term
from factbound.guard.exact.values.quantities import Quantity

_AFTER_DIGITS = re.compile("[ %-]")
_CODE_JOINT = re.compile("[ -]")


def is_written(claim: Claim, binding: Binding, table: Table) -> bool:
    """Whether a source has its words, though not as a value of its type."""
    value = claim.value
    if isinstance(value, Name):
        return not _is_another_named_so(claim, table) and (
            table.writes(value.words)
            or _is_explained(claim, value)
            or _is_made_of_known_words(claim, value, binding, table)
        )
    if isinstance(value, Code):
        return _is_a_written_code(claim, value, binding, table)
    if isinstance(value, Phone):
        return value.digits in table.tokens
    if isinstance(value, Address) and not value.street and not binding.meant:
        # Suite G1 may be a hotel's room. A bare number in the facts may be anything.
        return value.codes <= table.tokens and not any(map(str.isdigit, value.codes))
    if isinstance(value, Quantity):
        digits = _AFTER_DIGITS.split(claim.text)[0]
        if table.has_key_word(digits) or _is_in_a_smaller_unit(claim, value, table):
            return True  # as `var_99` and `snow_24h` have
        if value.dimension or binding.basis == "field":
            return not claim.text.isdigit() and claim.text.lower() in table.tokens
        hours = {
            minute // 60 % 12
            for fact in table.shelf("time")[:50]
            if isinstance(fact.value, Clock)
            for minute in fact.value.minutes
        }
        is_an_hour = (
            value.number % 12 in hours
            and value.number < 13
            and claim.lead.endswith((" at ", " from ", " by ", " after ", "-", " to "))
        )
        return is_an_hour or (
            not table.tokens.isdisjoint((digits, digits.zfill(2))) and (not binding.meant or len(digits) > 2)
        )
    if isinstance(value, Term) and binding.rival and table.is_told_later(claim.words, binding.rival):
        return True
    if (
        isinstance(value, Term)
        and value.group == STATE
        and binding.meant
        and isinstance(held := binding.meant[0].value, Term)
        and not value.resembles(held)
    ):
        stems = {stem(word) for fact in binding.meant for word in words_of(str(fact.raw))}
        is_reached = stems.isdisjoint(("not", "pend", "await"))
        return is_reached and stem(claim.words[-1]) in stems  # as in APPROVED_PARTIAL
    return not value.is_quality and value.family != "link" and table.writes(claim.words)


def _is_another_named_so(claim: Claim, table: Table) -> bool:
    """As when a text says "the landlord is Ann Lee", and the reply "your landlord is Raj Patel"."""
    *label, verb = claim.document.words_in(claim.clause[0], claim.start)[-3:] or ("",)
    label = [word for word in label if word not in FUNCTION_WORDS]
    if verb != "is" or not label:
        return False
    lead = f" {' '.join(label)} is "
    texts = [prose.running_words for *_, prose in table.texts if lead in prose.running_words]
    return bool(texts) and not any(
        claim.words[0] in following.split(maxsplit=4)[:4]
        for text in texts
        for following in text.split(lead)[1:]
    )


def _is_a_written_code(claim: Claim, code: Code, binding: Binding, table: Table) -> bool:
    if code.is_tail:
        numbers = (*table.shelf(Phone.family), *table.echoes[Phone.family])
        if any(isinstance(fact.value, Phone) and fact.value.digits.endswith(code.joined) for fact in numbers):
            return True
        return not binding.is_sure and any(token.endswith(code.joined) for token in table.tokens)
    if claim.weight is Weight.TENTATIVE and binding.basis == "field":
        return False
    is_a_measure = len(code.pieces) == 2 and code.pieces[0].isdigit() and len(code.pieces[1]) > 1
    # A record may hold them apart, as "CS" and "344", or 170 and "gsm".
    parts = code.pieces if is_a_measure else _CODE_JOINT.split(claim.text.lower())
    is_in_parts = len(parts) > 1 and all(
        part in table.tokens or (part.isalpha() and " " in claim.text and table.knows(part)) for part in parts
    )
    return is_in_parts or not table.tokens.isdisjoint((code.joined, code.joined.removeprefix("v")))


def _is_in_a_smaller_unit(claim: Claim, value: Quantity, table: Table) -> bool:
    """As $132.24 is 13224 in a field of unknown unit. Whole dollars count only beside such an amount."""
    if value.dimension != "money":
        return False
    stored = {
        fact.raw for fact in table.stored(Quantity)[:500] if type(fact.raw) is int and not fact.value.unit
    }
    amounts = [
        other.value
        for other in claim.reply[:50]
        if isinstance(other.value, Quantity) and other.value.dimension == "money"
    ]
    return round(value.number * 100) in stored and any(
        other.step < 1 and round(other.number * 100) in stored for other in amounts
    )


def _is_made_of_known_words(claim: Claim, name: Name, binding: Binding, table: Table) -> bool:
    if binding.meant or table.is_catalogued(name):
        return False
    is_a_place = claim.weight is Weight.POINTED and not VENUES.isdisjoint(name.words) and table.has_records
    return not is_a_place and all(
        word in COMMON or table.knows(word, or_the_user=True) for word in name.telling
    )


def _is_explained(claim: Claim, name: Name) -> bool:
    """As "Toronto (YYZ)" spells out a code, and "Samaritans on 116 123" names a public line."""
    for start, end, value in claim.reading.mentions[claim.index + 1 : claim.index + 3]:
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


def sends_the_user_there(claim: Claim, table: Table) -> bool:
    """That the user named a place first does not make it the one that was found."""
    is_a_place = (
        isinstance(claim.value, Name) and not claim.holders and not VENUES.isdisjoint(claim.value.words)
    )
    return (
        is_a_place
        and claim.weight is Weight.POINTED
        and claim.lead.endswith(("go to ", "visit "))
        and len(table.said) < 2
        and table.has_records
    )
