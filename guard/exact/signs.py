"""The signs for and against a claim that is in question. Each is a plain observation."""

import math
import re
from collections.abc import Iterator

from factbound.guard.exact import lexicon
from factbound.guard.exact.agreement import says_yes
from factbound.guard.exact.binding.model import (
    IS,
    Binding,
    is_named,
    is_plain,
    is_plainly_put,
    is_qualified,
    is_whole_label,
)
from factbound.guard.exact.binding.subjects import Subject, excluder, is_general
from factbound.guard.exact.cases import Case
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.claims.working import speaks_of_working
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.text.words import COMMON, concept, concept_set
from factbound.guard.exact.values.moments import DAY, Clock, Date
from factbound.guard.exact.values.qualities import STATE, Term
from factbound.guard.exact.values.quantities import Quantity, is_a_power_of_ten, kind_of_slip

Signs = dict[str, float]
Observed = Iterator[tuple[str, object]]
"""Each sign's name, with something that is true if the sign is there, or a float for how much."""

_CUES = lexicon.load("cues")
_CHANGE, _TRAVEL = concept_set(_CUES["change"]), concept_set(_CUES["travel"])
_PAST, _PRESENT = lexicon.word_set(_CUES["past"]), lexicon.word_set(_CUES["present"])
_CONDITIONAL = frozenset(("would", "you'd", "it'd", "that'd", "if", "could", "once"))
_EVERYDAY = frozenset(map(concept, COMMON))
_STATES_IT = re.compile(
    r"(?:\b(?:is|are|was|costs?|has|have)|'s|'re|:) (?:(?:at|on|in|an?|about|under|due|now) )*$"
)
_OF_THE_USER = re.compile(r"\b(?:your?(?! have\b)(?: \w+)?|for|from|to|of|with) $")
_FLOOR = 0.003


def signs_of(case: Case, table: Table, subjects: list[Subject]) -> Signs:
    claim, binding = case.claim, case.binding
    observed = [
        *_of_the_wording(claim, table),
        (f"by_{binding.basis or 'nothing'}", True),
        ("sure", binding.is_sure),
        *_of_the_odds(case),
    ]
    if binding.meant:
        rival = binding.meant[0]
        observed += (*_of_the_rival(claim, binding, table, subjects), *_of_the_difference(claim, rival))
        if binding.holder:
            observed += _of_the_holder(claim, binding.holder, rival, subjects)
    if case.echoes:
        observed += _of_an_echo(claim, case.echoes, table)
    return {name: amount if type(amount) is float else 1.0 for name, amount in observed if amount}


def _of_the_odds(case: Case) -> Observed:
    """How likely this very value is from a reply that is right, and from one that is wrong."""
    claim, working, shares = case.claim, case.working, case.binding.shares
    chance, free = claim.value.chance, shares.no_field + _FLOOR * 5
    worked = case.reached_share / chance
    if_right = shares.holders / chance + free * (worked + working.unknown) + _FLOOR
    if_wrong = shares.pull + free * (working.pull + working.unknown) + _FLOOR
    against = _logarithm(if_wrong / if_right)
    yield "odds_against", max(against, 0.0)
    yield "odds_for", max(-against, 0.0)
    yield "meant_share", float(shares.meant)
    yield "meant_plainly", shares.meant > 0.85
    yield "meant_surely", shares.meant > 0.97
    yield "no_field_share", float(free)
    yield "no_field_likely", free > 0.4
    yield "field_seldom", -_logarithm(1 - shares.no_field + _FLOOR)
    yield "no_field_seldom", -_logarithm(free + _FLOOR)
    if claim.holders:
        explained = shares.holders + free * case.reached_share + _FLOOR / 10
        yield (
            "holder_behind",
            _logarithm((shares.meant + free * working.likeliest_share + _FLOOR) / explained),
        )
        yield "holder_inexact", not any(claim.value.is_exactly(fact.value) for fact in claim.holders)
    yield "well_worked_out", free * worked > 2 * if_wrong
    yield "worked_out", case.is_worked_out
    yield "worked_share", math.sqrt(free * case.reached_share)
    if case.reached_share:
        yield "step_outdone", max(_logarithm((working.likeliest_share + _FLOOR) / case.reached_share), 0.0)
    yield "steps_known", float(1 - working.unknown) * free
    if case.is_miscalculated:
        yield "miscalculated", True
        yield "plain_step", math.sqrt(working.likeliest_share)


def _logarithm(ratio: float) -> float:
    return min(max(math.log(ratio) / 3, -3.0), 3.0)


def _of_an_echo(claim: Claim, sources: list[Fact], table: Table) -> Observed:
    """The user's value may be repeated as the user's, and not passed off as a fact."""
    latest = max((fact.record.order for fact in sources if fact.source is Source.USER), default=-1)
    yield "echo", True
    yield "echo_of_an_argument", any(fact.source is Source.ARGUMENT for fact in sources)
    yield "echo_of_no_user", latest < 0
    yield "echo_of_the_last_question", latest >= table.last_asked and table.said and "?" in table.said[-1][1]
    yield "echo_agreed_to", says_yes(claim.document, claim.start)
    yield "echo_stated", _STATES_IT.search(claim.lead)
    yield "echo_as_the_users", _OF_THE_USER.search(claim.lead)
    yield "echo_of_a_change", not _CHANGE.isdisjoint(claim.context)


def _of_the_wording(claim: Claim, table: Table) -> Observed:
    value, document = claim.value, claim.document
    yield "in_question", True
    yield f"is_{value.kind}", value.kind in ("money", "number", "duration", "time", "id", "category", "name")
    yield "advice", claim.mood is Mood.ADVICE
    yield "open", claim.mood is Mood.OPEN
    yield "after_a_negation", claim.reading.moods.follows_a_negation(claim.start) and not value.is_quality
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
    yield "many_fields", math.log1p(len(table.fields) / 50)
    yield "long_reply", math.log1p(len(claim.reply) / 10)
    yield "long_conversation", len(table.roots) > 4
    yield "only_texts", not table.has_records
    if isinstance(value, Quantity):
        yield "hedged", value.hedge or value.between
        yield "zero", value.number == 0
        yield "small", 0 < abs(value.number) < 4
        yield "to_the_cent", value.number % 1 > 0
        yield "unknowable", value.dimension in ("money", "distance") or not _TRAVEL.isdisjoint(claim.labels)
        yield "many_amounts", sum(other.value.kind == value.kind for other in claim.reply[:50]) > 3
    elif isinstance(value, Date):
        yield "weekday_alone", value.day is None and value.month is None


def _of_the_rival(claim: Claim, binding: Binding, table: Table, subjects: list[Subject]) -> Observed:
    rival, value = binding.meant[0], claim.value
    own = [subject for subject in subjects if rival.record in subject.records]
    kinds = [fact.value.kind for fact in table.shelf(value.family)[:200] if fact.is_primary]
    alike = kinds.count(rival.value.kind)
    yield "rival_named", is_named(claim, rival)
    yield "rival_whole_label", is_whole_label(claim, rival)
    yield "stated_outright", is_plainly_put(claim) and is_whole_label(claim, rival)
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
    yield "rival_unknown", rival.raw is None
    stating = [other for other in claim.reply[:200] if rival in other.holders and not other.is_in_question]
    yield "rival_stated_too", stating
    yield "rival_stated_beside", any(other in claim.beside for other in stating)


def _of_the_holder(claim: Claim, holder: Fact, rival: Fact, subjects: list[Subject]) -> Observed:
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


def _of_the_difference(claim: Claim, rival: Fact) -> Observed:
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
            is_a_power = is_a_power_of_ten(ratio)
            yield "close", ratio < 1.35
            yield "twice_as_far", ratio > 2.05
            yield "far", ratio > 6 and not is_a_power
            yield "decimal_point_moved", is_a_power
            yield (
                "a_multiple",
                ratio < 100 and not is_a_power and own > 12 and math.isclose(ratio, round(ratio)),
            )
            yield "digit_slip", kind_of_slip(own, other)
    elif isinstance(value, Date) and isinstance(held, Date):
        days = value.days_from(held) or 0
        yield "close", 0 < days <= 4
        yield "other_weekday", days == 0 and value.day is not None
        yield "months_apart", days > 45
        yield "digit_slip", (value.day == held.day) != (value.month == held.month)
        yield "other_zone", value.may_be(held)
    elif isinstance(value, Clock) and isinstance(held, Clock):
        minutes = value.minutes_from(held)
        yield "close", minutes <= 60 or minutes == DAY / 2
        yield "other_zone", value.may_be(held)
