"""The signs for and against a claim that is in question, and how likely they make it to be wrong.

Each sign is a plain observation. Their weights are fitted on labelled replies, with whole domains left out,
by tests/benchmarks/check_weights.py.
"""

import math
import re
from collections.abc import Iterable, Iterator

from factbound.guard.exact import lexicon
from factbound.guard.exact.agreement import says_yes
from factbound.guard.exact.arithmetic import speaks_of_working
from factbound.guard.exact.binding.model import (
    IS,
    Binding,
    fit,
    is_named,
    is_plain,
    is_qualified,
    is_whole_label,
)
from factbound.guard.exact.binding.subjects import Subject, excluder, is_general
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import COMMON, concept, concept_set
from factbound.guard.exact.values.moments import DAY, Clock, Date
from factbound.guard.exact.values.qualities import STATE, Term
from factbound.guard.exact.values.quantities import Quantity

Signs = Iterator[tuple[str, object]]
"""Each sign's name, with something that is true if the sign is there."""

_CUES, _MODEL = lexicon.load("cues"), lexicon.load("weights")
_CHANGE, _TRAVEL = concept_set(_CUES["change"]), concept_set(_CUES["travel"])
_PAST, _PRESENT = lexicon.word_set(_CUES["past"]), lexicon.word_set(_CUES["present"])
_CONDITIONAL = frozenset(("would", "you'd", "it'd", "that'd", "if", "could", "once"))
_EVERYDAY = frozenset(map(concept, COMMON))
_STATES_IT = re.compile(
    r"(?:\b(?:is|are|was|costs?|has|have)|'s|'re|:) (?:(?:at|on|in|an?|about|under|due|now) )*$"
)
_OF_THE_USER = re.compile(r"\b(?:your?(?! have\b)(?: \w+)?|for|from|to|of|with) $")
_ROOM = frozenset(_MODEL["room"].split())
_LITTLE_ROOM = frozenset(_MODEL["little_room"].split())
_SUSPICIOUS = [frozenset(together.split()) for together in _MODEL["suspicious"]]
_TYPES = {
    "quantity": "amount",
    "date": "moment",
    "time": "moment",
    "attribute": "quality",
    "category": "quality",
}

SURE: float = _MODEL["sure"]
"""From this likelihood up, a claim is a finding."""
SUSPECT: float = _MODEL["suspect"]
"""From this likelihood up, even a claim that has some support is a doubt."""


def features(claim: Claim, signs: Iterable[str]) -> list[str]:
    """A sign has three weights: its own, one for the claim's type, and one for whether a fact holds it."""
    groups = ("any", _TYPES.get(claim.value.family, "word"), "held" if claim.holders else "unheld")
    return [f"{group}.{sign}" for sign in signs for group in groups]


def likelihood(claim: Claim, signs: Iterable[str]) -> float:
    weights = _MODEL["weights"]
    total = sum(weights[feature] for feature in features(claim, signs) if feature in weights)
    return 1 / (1 + math.exp(-total))


def least_likelihood(signs: set[str]) -> float:
    """Some cases need no weighing, as when "the late fee is $25" and `late_fee` is 10.

    Where the words name another field than the one that holds the value, no weight of signs makes it a pass.
    """
    least = SUSPECT * any(signs >= together for together in _SUSPICIOUS)
    if not signs.isdisjoint(_ROOM):
        return least
    if "sure" not in signs:
        return max(least, SUSPECT * ({"rival_whole_label", "holder_outranked"} <= signs))
    if "rival_rules_it_out" in signs:
        is_plain = not {"by_record", "holder_anothers"} <= signs
    else:
        is_swapped = not signs.isdisjoint(("holder_in_the_same_record", "holder_surely_anothers"))
        is_plain = (
            {"after_is", "rival_whole_label"} <= signs
            and ("in_another_field" not in signs or is_swapped)
            and not signs.isdisjoint(("rival_named", "rival_of_a_near_subject", "rival_the_only_one"))
        ) or (
            {"rival_whole_label", "holder_outranked", "holder_in_the_same_record"} <= signs
            and signs.isdisjoint(("is_name", "holder_in_prose", "holder_of_another_kind"))
        )
    if is_plain and signs.isdisjoint(_LITTLE_ROOM):
        return 1.0
    return SUSPECT if is_plain or {"rival_named", "rival_whole_label"} <= signs else least


def greatest_likelihood(signs: set[str]) -> float:
    """An amount that follows from the field, or from amounts that the reply shows, is no finding."""
    if "working_by_chance" in signs or signs.isdisjoint(("working_from_the_field", "working_shown")):
        return 1.0
    return 0.0 if {"working_from_the_field", "a_multiple"} <= signs else SUSPECT


def signs_of(claim: Claim, binding: Binding, table: Table, subjects: list[Subject]) -> list[str]:
    observed = [
        *_of_the_wording(claim, table),
        (f"by_{binding.basis or 'nothing'}", True),
        ("sure", binding.is_sure),
    ]
    if binding.meant:
        rival = binding.meant[0]
        observed += (*_of_the_rival(claim, binding, table, subjects), *_of_the_difference(claim, rival))
        if binding.holder:
            observed += _of_the_holder(claim, binding.holder, rival, subjects)
    return [name for name, is_there in observed if is_there]


def signs_of_an_echo(claim: Claim, sources: list[Fact], table: Table) -> list[str]:
    """The user's value may be repeated as the user's, and not passed off as a fact."""
    latest = max((fact.record.order for fact in sources if fact.source is Source.USER), default=-1)
    observed = {
        "echo": True,
        "echo_of_an_argument": any(fact.source is Source.ARGUMENT for fact in sources),
        "echo_of_no_user": latest < 0,
        "echo_of_the_last_question": latest >= table.last_asked and table.said and "?" in table.said[-1][1],
        "echo_agreed_to": says_yes(claim.document, claim.start),
        "echo_stated": _STATES_IT.search(claim.lead),
        "echo_as_the_users": _OF_THE_USER.search(claim.lead),
        "echo_of_a_change": not _CHANGE.isdisjoint(claim.context),
    }
    return [name for name, is_there in observed.items() if is_there]


def _of_the_wording(claim: Claim, table: Table) -> Signs:
    value, document = claim.value, claim.document
    yield "in_question", True
    yield f"is_{value.kind}", value.kind in ("money", "number", "duration", "time", "id", "category", "name")
    yield "advice", claim.mood is Mood.ADVICE
    yield "quoted", claim.mood is Mood.QUOTED
    yield "offer", document.text[slice(*claim.sentence)].rstrip().endswith("?")
    yield "tentative", claim.weight is Weight.TENTATIVE
    yield "pointed", claim.weight is Weight.POINTED
    yield "after_is", _STATES_IT.search(claim.lead) or IS.search(claim.lead)
    yield "working_words", speaks_of_working(claim)
    yield "change_words", not _CHANGE.isdisjoint(claim.labels)
    yield "past_words", not _PAST.isdisjoint(claim.lead.split())
    yield "present_words", not _PRESENT.isdisjoint(claim.lead.split())
    yield "conditional", not _CONDITIONAL.isdisjoint(claim.sentence_words)
    yield "small_table", len(table.fields) < 16
    yield "of_any_record", is_general(claim)
    yield "unknown_words", any(label not in _EVERYDAY and not table.knows(label) for label in claim.labels)
    yield "indefinite_subject", claim.has_an_indefinite_subject
    yield "beside_a_held_value", any(other.holders for other in claim.beside)
    yield "long_conversation", len(table.roots) > 4
    yield "only_texts", not table.has_records
    if isinstance(value, Quantity):
        yield "hedged", value.hedge or value.between
        yield "zero", value.number == 0
        yield "small", 0 < abs(value.number) < 4
        yield "to_the_cent", value.number % 1
        yield "unknowable", value.dimension in ("money", "distance") or not _TRAVEL.isdisjoint(claim.labels)
        yield "many_amounts", sum(other.value.kind == value.kind for other in claim.reply[:50]) > 3
    elif isinstance(value, Date):
        yield "weekday_alone", value.day is None and value.month is None


def _of_the_rival(claim: Claim, binding: Binding, table: Table, subjects: list[Subject]) -> Signs:
    rival, value = binding.meant[0], claim.value
    own = [subject for subject in subjects if rival.record in subject.records]
    kinds = [fact.value.kind for fact in table.shelf(value.family)[:200] if fact.is_primary]
    alike = kinds.count(rival.value.kind)
    points = fit(claim, subjects, rival)
    yield "rival_named", is_named(claim, rival)
    yield "rival_whole_label", is_whole_label(claim, rival)
    yield "rival_qualified", is_qualified(claim, rival)
    yield "rival_plain", is_plain(rival)
    yield "rival_in_prose", rival.is_prose
    yield "rival_of_another_kind", rival.value.kind != value.kind and value.kind != "number"
    yield "rival_a_length", rival.key.type == "length"
    yield "rival_the_only_one", alike == 1
    yield "rival_one_of_few", alike <= 3
    yield "rival_one_of_many", alike > 12
    yield "rival_tied", any(other.raw != rival.raw for other in binding.meant[1:20])
    yield "rival_of_the_subject", own
    yield "rival_of_a_near_subject", any(subject.is_near for subject in own)
    yield "rival_described", not rival.record.words.isdisjoint(claim.labels)
    yield "rival_asked_about", not rival.context.isdisjoint(claim.reading.asked)
    yield "rival_in_company", claim.company.get(rival.record, 0) >= 1
    yield "rival_fits_at_all", points > 0
    yield "rival_fits_well", points >= 2.5
    yield "rival_fits_very_well", points >= 4.5
    yield "rival_unknown", rival.raw is None
    stating = [other for other in claim.reply[:200] if rival in other.holders and not other.is_in_question]
    yield "rival_stated_too", stating
    yield "rival_stated_beside", any(other in claim.beside for other in stating)


def _of_the_holder(claim: Claim, holder: Fact, rival: Fact, subjects: list[Subject]) -> Signs:
    lead = fit(claim, subjects, rival) - fit(claim, subjects, holder)
    subject = excluder(subjects, holder)
    yield "in_another_field", True
    yield "holder_anothers", subject
    yield "holder_surely_anothers", subject and subject.is_near
    yield "holder_of_a_subject", any(holder.record in other.records for other in subjects)
    yield "holder_the_same_field", holder.own_path == rival.own_path
    yield "holder_in_the_same_record", holder.record is rival.record
    yield "holder_named", not claim.labels.isdisjoint(holder.labels - rival.labels)
    yield "holder_named_further_off", not claim.context.isdisjoint(holder.labels - rival.context)
    yield "holder_described", not claim.context.isdisjoint(holder.record.words - rival.record.words)
    yield "holder_in_company", claim.company.get(holder.record, 0) > claim.company.get(rival.record, 0) - 0.5
    yield "holder_unnamed", holder.labels and holder.labels.isdisjoint(claim.context | claim.reading.asked)
    yield "holder_outranked", rival.context & claim.labels > holder.context & claim.labels
    is_outranked_further_off = rival.context & claim.context > holder.context & claim.context
    yield "identifier_outranked", claim.value.is_identifier and holder.is_prose and is_outranked_further_off
    yield "holder_earlier", holder.record.order < rival.record.order
    yield "holder_in_instructions", holder.source is Source.SYSTEM and not rival.is_prose
    yield "holder_in_prose", holder.is_prose
    yield (
        "holder_of_another_kind",
        not holder.is_primary or (holder.value.kind != claim.value.kind and claim.value.kind != "number"),
    )
    yield "holder_a_length", holder.key.type == "length"
    yield "holder_one_of_several", len(claim.holders) > 2
    yield "holder_behind", lead >= 1.25
    yield "holder_far_behind", lead >= 2.5
    yield "holder_very_far_behind", lead >= 4


def _of_the_difference(claim: Claim, rival: Fact) -> Signs:
    """A wrong copy of a field is like the field. A value that is bound by mistake seldom is."""
    value, held = claim.value, rival.value
    yield "rival_rules_it_out", value.is_quality and value.resembles(held)
    yield "rival_a_state", isinstance(value, Term) and value.group == STATE
    if isinstance(value, Quantity) and isinstance(held, Quantity):
        own, other = abs(value.number), abs(value.in_own_unit(held))
        yield "same_number_in_another_unit", own == abs(held.number)
        yield "rival_zero", other == 0
        if own and other and not math.isnan(other):
            ratio = max(own / other, other / own)
            is_a_power = ratio > 2 and math.isclose(math.log10(ratio), round(math.log10(ratio)), abs_tol=1e-6)
            yield "close", ratio < 1.35
            yield "twice_as_far", ratio > 2.05
            yield "far", ratio > 6 and not is_a_power
            yield "decimal_point_moved", is_a_power
            yield (
                "a_multiple",
                ratio < 100 and not is_a_power and own > 12 and math.isclose(ratio, round(ratio)),
            )
            yield "digit_slip", _is_a_slip(f"{own:.2f}", f"{other:.2f}") and own >= 10
    elif isinstance(value, Date) and isinstance(held, Date):
        first, second = value.whole(held.year or 2024), held.whole(value.year or 2024)
        days = abs((first - second).days) if first and second else 0
        yield "close", 0 < days <= 4
        yield "months_apart", days > 45
        yield "digit_slip", (value.day == held.day) != (value.month == held.month)
        yield "other_zone", value.may_be(held)
    elif isinstance(value, Clock) and isinstance(held, Clock):
        minutes = min(min((a - b) % DAY, (b - a) % DAY) for a in value.minutes for b in held.minutes)
        yield "close", minutes <= 60 or minutes == DAY / 2
        yield "other_zone", value.may_be(held)


def _is_a_slip(own: str, other: str) -> bool:
    return len(own) == len(other) and (sum(map(str.__ne__, own, other)) == 1 or sorted(own) == sorted(other))
