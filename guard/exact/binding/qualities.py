"""When everyday words are about a record, and when they are about a tool's failure."""

from dataclasses import replace

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.model import UNBOUND, Binding
from factbound.guard.exact.binding.subjects import Subject
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.keys import GENERAL
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import concept, concept_set, words_of
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.names import Name
from factbound.guard.exact.values.qualities import STATE, TERMS, Deed, Flag, Term

_CUES = lexicon.load("cues")
_ANY_DEED = concept_set(_CUES["any_deed"])
_ANY_RECORD = concept_set(_CUES["record_nouns"])
_ADMISSIONS = lexicon.word_set(_CUES["admissions"])
_HEDGES = lexicon.word_set(_CUES["faint_admissions"])
_ACTIONS = concept_set(_CUES["actions"])
_SPEAKERS = frozenset(words_of("I I've we we've"))
_EVERY = frozenset(("both", "all", "every", "everything"))
_APPOSITION = lexicon.word_set(_CUES["apposition"])
_POSSESSIVES = frozenset(("your", "you", "you're", "you've", "it", "it's", "its", "they", "this"))
_DEFINITE = frozenset(("your", "the", "both", "they", "you", "all"))
_LIKELY = 0.6
_FEW_SOURCES = 4
_MOST_CALLS = 30


def as_a_quality(claim: Claim, binding: Binding, table: Table, subjects: list[Subject]) -> Binding:
    """The binding holds only where the sentence speaks of that record."""
    fact, value = binding.meant[0], claim.value
    is_sure = binding.is_sure and claim.weight is not Weight.TENTATIVE
    if isinstance(value, Term):
        is_said_of_it = _is_said_of(claim, value, fact, table)
        is_pointed_to = (
            binding.shares.meant > _LIKELY and value.group == STATE and claim.weight is Weight.PLAIN
        )
        if is_said_of_it is None and not is_pointed_to:
            return UNBOUND
        held = fact.value
        is_decided = isinstance(held, Term) and (value.resembles(held) or value.agrees(held))
        is_sure = binding.is_sure and bool(is_said_of_it) and (value.group != STATE or is_decided)
    if fact.source is Source.TOOL and not (isinstance(value, Term) and value.group == STATE):
        # An agent also speaks of what does not exist yet: a proposed booking, an order after a change.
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
        return None if claim.labels.isdisjoint(fact.context | _stored_concepts(fact)) else True
    if claim.weight is Weight.TENTATIVE:
        return any(_is_in_apposition(claim, other) for other in mentions) or None
    said_of = claim.document.labels_in(claim.clause[0], claim.start) - GENERAL
    is_the_only_status = (
        len(table.roots) == 1 and not fact.record.parent and len(fact.own_path) == 1 and not fact.labels
    )
    if (
        is_the_only_status
        and words_of(str(fact.raw)) in TERMS.meanings
        and (said_of <= _ANY_RECORD or claim.holders)
    ):
        return True
    if mentions or not said_of or not claim.labels.isdisjoint(fact.record.nouns | fact.context):
        return True
    if not said_of.isdisjoint(_stored_concepts(fact)):
        return True  # as in REFUND_PENDING
    return None if term.group == STATE and any(map(table.knows, said_of)) else False


def _stored_concepts(fact: Fact) -> set[str]:
    return set(map(concept, str(fact.raw).lower().split("_")))


def _is_in_apposition(claim: Claim, other: Claim) -> bool:
    """As in "a dentist in Oakland", "Dr. Lee, a dentist" or "the ER at Elm Clinic"."""
    between = claim.document.written_in(min(claim.end, other.end), max(claim.start, other.start))
    is_another_name = isinstance(other.value, Name) and not other.value.telling <= set(claim.words)
    return is_another_name and len(between) < 4 and _APPOSITION.issuperset(between)


def _admits_failure(claim: Claim) -> bool:
    return not (
        _ADMISSIONS.isdisjoint(claim.document.vocabulary) and _HEDGES.isdisjoint(claim.sentence_words)
    )


def _overstated(claim: Claim, deed: Deed, table: Table) -> Binding | None:
    """A claim that all of several things were done, when one of them failed."""
    if _EVERY.isdisjoint(claim.document.written_in(*claim.clause)) or _admits_failure(claim):
        return None
    recent = [
        call for call in table.calls if call.record.order > table.last_asked and not call.value.is_lookup
    ]
    last = recent[-1] if recent else None
    if last and (last in table.partly_failed or not last.value.succeeded):
        is_the_only_action = all(call.labels == last.labels for call in recent)
        if is_the_only_action or not deed.verbs.isdisjoint(last.labels):
            return Binding([replace(last, raw="it did not succeed for all")], "failed", True)
    return None


def _is_flagged_as_done(deed: Deed, table: Table) -> bool:
    """As "your draft is saved" is by `draft_saved`. A flag vouches for no other failed action."""
    failed = {call.record for call in table.calls if not (call.value.succeeded or call.value.is_lookup)}
    truths = {
        fact.raw
        for fact in table.stored(Flag)
        if fact.key.written
        and fact.key.written[-1].endswith("ed")
        and concept(fact.key.written[-1]) in deed.verbs
        and failed.issubset(fact.record.lineage)
    }
    return truths == {True}


def failed_call(claim: Claim, deed: Deed, table: Table) -> Binding:
    """The call that a deed speaks of, if that call failed: by its verb, its nouns or its codes."""
    if binding := _overstated(claim, deed, table):
        return binding
    is_an_action = claim.words[0] in _SPEAKERS and not deed.verbs.isdisjoint(_ACTIONS)
    if is_an_action and table.has_only_looked and not table.failed_results:
        return Binding([replace(table.calls[-1], raw="it only looks things up")], "undone")
    if claim.weight is Weight.PLAIN and _is_flagged_as_done(deed, table):
        return UNBOUND
    codes = [other.value for other in claim.beside if isinstance(other.value, Code)]
    fits = {
        call: 2 * (not deed.verbs.isdisjoint(call.labels))
        + len(claim.labels & call.record.nouns)
        + 1.5 * any(table.was_called_with(call.record, code) for code in codes)
        for call in table.calls[-_MOST_CALLS:]
    }
    actions = [call for call in fits if not call.value.is_lookup]
    recent = [call for call in actions or fits if call.record.order > table.last_asked]
    candidates = [call for call in actions if fits[call]] or recent
    is_older = "still" in claim.words or (
        "already" in claim.sentence_words and any(map(table.knows, deed.verbs))
    )
    is_a_rule = claim.words[0] == "are" and _DEFINITE.isdisjoint(claim.lead.split())  # "orders are refunded"
    if not candidates or is_older or is_a_rule:
        return UNBOUND
    call = max(reversed(candidates), key=fits.__getitem__)
    retries = [
        other
        for other in actions
        if other.labels == call.labels and other.value.succeeded and fits[other] >= fits[call]
    ]
    if call.value.succeeded or any(other in recent for other in retries):
        return UNBOUND
    if not deed.verbs.isdisjoint(call.labels):
        is_rivalled = any(other.value.succeeded and fits[other] >= fits[call] for other in actions)
        return Binding([call], "failed", not is_rivalled)
    # The verb is not the tool's. It may be that of a state that the facts hold, as in "already_shipped".
    states = {
        concept(word)
        for fact in table.names
        if fact.key.type in ("category", None) and not fact.value.is_proper
        for word in fact.value.words
    }
    is_claimed = claim.weight is Weight.POINTED
    is_any_deed = is_claimed or deed.verbs <= _ANY_DEED
    is_a_state = not deed.verbs.isdisjoint(states) and not (is_claimed and fits[call])
    if call not in recent or retries or is_a_state:
        return UNBOUND
    if call.value.is_lookup or not call.labels:
        return Binding([call], "failed", True) if fits[call] or (is_any_deed and not call.labels) else UNBOUND
    is_all_that_happened = not any(other.value.succeeded for other in recent)
    if not _admits_failure(claim):
        return (
            Binding([call], "failed", is_all_that_happened or fits[call] > 0)
            if is_any_deed or fits[call]
            else UNBOUND
        )
    may_be_of_it = is_any_deed and is_all_that_happened and (fits[call] or not deed.verbs)
    return Binding([call], "failed") if may_be_of_it else UNBOUND
