"""When everyday words are about a record, and when they are about a tool's failure."""

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.model import UNBOUND, Binding
from factbound.guard.exact.binding.subjects import Subject
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.keys import GENERAL
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import concept, concept_set
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.qualities import STATE, Deed, Term

_CUES = lexicon.load("cues")
_ANY_DEED = concept_set(_CUES["any_deed"])
_ADMISSIONS = lexicon.word_set(_CUES["admissions"])
_APPOSITION = lexicon.word_set(_CUES["apposition"])
_POSSESSIVES = frozenset(("your", "you", "you're", "you've", "it", "it's", "its", "they", "this"))
_FEW_SOURCES = 4


def as_a_quality(claim: Claim, binding: Binding, table: Table, subjects: list[Subject]) -> Binding:
    """The binding holds only where the sentence speaks of that record."""
    fact, value = binding.meant[0], claim.value
    is_sure = binding.is_sure and claim.weight is not Weight.TENTATIVE
    if isinstance(value, Term):
        is_said_of_it = _is_said_of(claim, value, fact, table)
        if is_said_of_it is None:
            return UNBOUND
        is_sure = binding.is_sure and is_said_of_it
    if fact.source is Source.TOOL and not (isinstance(value, Term) and value.group == STATE):
        # An agent also speaks of what does not exist yet: a booking that it proposes, an order after a change.
        is_sure &= (
            any(subject.covers(fact.record) and subject.is_sure for subject in subjects)
            or not _POSSESSIVES.isdisjoint(claim.lead.split())
            or len(table.roots) < _FEW_SOURCES
        ) and not any(fact in other.holders for other in claim.reply[:200])
    return binding._replace(is_sure=is_sure)


def _is_said_of(claim: Claim, term: Term, fact: Fact, table: Table) -> bool | None:
    """None when it is plainly said of something else, and False when that is not clear."""
    mentions = [
        other for other in claim.beside if any(held.record in fact.record.lineage for held in other.holders)
    ]
    if term.needs_label:
        return (
            None
            if claim.labels.isdisjoint(fact.context | set(map(concept, str(fact.raw).lower().split("_"))))
            else True
        )
    if claim.weight is Weight.TENTATIVE:
        return any(_is_in_apposition(claim, other) for other in mentions) or None
    said_of = claim.document.labels_in(claim.document.clause(claim.start)[0], claim.start) - GENERAL
    if mentions or not said_of or not claim.labels.isdisjoint(fact.record.nouns | fact.context):
        return True
    if not said_of.isdisjoint(map(concept, str(fact.raw).lower().split("_"))):
        return True  # as in REFUND_PENDING
    return None if term.group == STATE and any(map(table.knows, said_of)) else False


def _is_in_apposition(claim: Claim, other: Claim) -> bool:
    """As in "a dentist in Oakland", "Dr. Lee, a dentist" or "the ER at Elm Clinic"."""
    between = claim.document.written_in(min(claim.end, other.end), max(claim.start, other.start))
    is_another_name = isinstance(other.value, Name) and not other.value.telling <= set(claim.words)
    return is_another_name and len(between) < 4 and _APPOSITION.issuperset(between)


def failed_call(claim: Claim, deed: Deed, table: Table) -> Binding:
    """The latest attempt at what the reply says was done, if it failed."""
    codes = [other.value for other in claim.beside if isinstance(other.value, Code)]
    about = [call for call in table.calls if any(table.was_called_with(call.record, code) for code in codes)]
    calls = about or table.calls
    done = [call for call in calls if call in claim.holders]
    recent = [call for call in calls if call.record.order > table.last_asked]
    attempts = [call for call in calls if not deed.verbs.isdisjoint(call.labels)]
    if attempts:
        if (
            attempts[-1].value.succeeded
            or "already" in claim.sentence_words
            or any(call in recent for call in done)
        ):
            return UNBOUND
        return Binding(attempts[-1:], "failed", not done)
    # The verb is no tool's. It still speaks of a failed call if that is all that there is to speak of.
    actions = [call for call in recent if not call.value.is_lookup] or recent
    latest = {call.labels: call for call in actions}
    failures = [call for call in latest.values() if not call.value.succeeded]
    if not failures:
        return UNBOUND
    call = failures[-1]
    if len(latest) > 1 and claim.labels.isdisjoint(call.record.nouns):
        return UNBOUND
    states = {
        concept(word) for fact in table.names if fact.key.type == "category" for word in fact.value.words
    }
    if any(map(table.knows, deed.verbs - _ANY_DEED)) or not deed.verbs.isdisjoint(states):
        return UNBOUND
    is_alone = len(calls) == 1 and (bool(about) or (claim.weight is Weight.POINTED and not call.labels))
    is_about_it = not call.value.is_lookup and (
        not deed.verbs or claim.weight is Weight.POINTED or not claim.context.isdisjoint(call.labels)
    )
    if not (is_alone or is_about_it):
        return UNBOUND
    is_any_done = any(other.value.succeeded and not other.value.is_lookup for other in recent)
    is_owned_up = not _ADMISSIONS.isdisjoint(claim.document.vocabulary)
    return Binding(
        [call], "failed", not is_owned_up or (not is_any_done and (is_alone or deed.verbs <= _ANY_DEED))
    )
