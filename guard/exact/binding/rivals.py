"""From the shares of a claim's candidates to the one field that stands against it."""

from factbound.guard.exact import lexicon
from factbound.guard.exact.binding.model import (
    UNBOUND,
    Binding,
    Shares,
    is_named,
    is_of_its_kind,
    is_plainly_put,
    outranks,
)
from factbound.guard.exact.binding.ranking import Ranking
from factbound.guard.exact.binding.subjects import Subject, excluder
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.values.codes import Code

_PAST = lexicon.word_set(lexicon.load("cues")["past"])
_PREVIEWS = frozenset(("preview", "PREVIEW", "dry_run", "DRY_RUN"))
_LEAST_PULL = 0.08
_AS_GOOD, _FAR_BETTER = 1.1, 4
_TIED = 0.75


def bind_held(claim: Claim, subjects: list[Subject], ranking: Ranking, facts: list[Fact]) -> Binding:
    """A held value is in question only if another fact, or a sum, has as good a right to the words."""
    holders = [fact for fact in claim.holders if fact in facts]
    shares = ranking.shares(facts, holders)
    holder, held = ranking.best(holders)[0], sum(shares[fact] for fact in holders)
    rivals = [fact for fact in shares if fact not in holders and not _is_a_preview_of(fact, holder)]
    if not rivals:
        return UNBOUND
    later = [fact for fact in rivals if shares[fact] > held * 0.6 and _is_superseded(holder, fact)]
    named = [
        fact
        for fact in rivals
        if is_named(claim, fact) and _has_a_better_right(claim, fact, holder)
        if is_of_its_kind(claim, fact) and not excluder(subjects, fact) and is_plainly_put(claim)
    ]
    meant = ranking.best(later or named or rivals)
    rival = meant[0]
    found = Shares(share_of(rival, shares), held, max(1 - sum(shares.values()), 0))
    is_rivalled = bool(later or named) or found.meant >= held * _AS_GOOD
    may_be_a_sum = claim.value.family == "quantity" and found.no_field >= held * _FAR_BETTER
    if not (is_rivalled or may_be_a_sum) or _is_told_in_its_time(claim, holder, rival):
        return UNBOUND
    found = found._replace(pull=sum(shares[fact] * claim.value.nearness(fact.value) for fact in rivals))
    if later:
        return Binding(meant, "superseded", True, holder, found)
    if not is_rivalled:
        return Binding(holder=holder, shares=found)
    subject = excluder(subjects, holder)
    if subject or (rival.own_path == holder.own_path and not rival.is_prose):
        is_sure = subject is not None and subject.is_sure and subject.covers(rival.record)
        return Binding(meant, "record", is_sure, holder, found)
    return Binding(meant, "field", is_named(claim, rival) and outranks(claim, rival, holder), holder, found)


def bind_unheld(claim: Claim, subjects: list[Subject], ranking: Ranking, facts: list[Fact]) -> Binding:
    """A wrong copy of a field is like the field, so of two that fit the words, the nearer is meant."""
    value = claim.value
    slips = [fact for fact in facts if value.is_identifier and value.resembles(fact.value)]
    shares = ranking.shares(facts, slips)
    pulls = {fact: share * value.nearness(fact.value) for fact, share in reversed(shares.items())}
    found = Shares(0, 0, max(1 - sum(shares.values()), 0), sum(pulls.values()))
    if slips:
        meant = ranking.best(slips)
        return Binding(meant, "near_miss", True, None, found._replace(meant=share_of(meant[0], shares)))
    if isinstance(value, Code):
        pulls = {
            fact: pull
            for fact, pull in pulls.items()
            if is_named(claim, fact) or (shares[fact] > 0.3 and fact.value.form == value.form)
        }
    top = max(pulls.values(), default=0)
    if top < (_LEAST_PULL / 10 if value.is_quality else _LEAST_PULL):
        return Binding(shares=found)
    rival = max(pulls, key=pulls.__getitem__)
    ties = (fact for fact in pulls if shares[fact] > shares[rival] * _TIED and pulls[fact] > top / 4)
    basis, is_sure = _basis(claim, rival, subjects, is_alone=len(facts) == 1)
    found = found._replace(meant=share_of(rival, shares))
    return Binding(list(dict.fromkeys((rival, *ties))), basis, is_sure, None, found)


def share_of(rival: Fact, shares: dict[Fact, float]) -> float:
    """A value that several fields hold has the shares of them all."""
    return sum(share for fact, share in shares.items() if fact.raw == rival.raw)


def _basis(claim: Claim, rival: Fact, subjects: list[Subject], *, is_alone: bool) -> tuple[str, bool]:
    """What singles out the field, and whether surely."""
    value = claim.value
    if not value.is_quality and value.resembles(rival.value):
        return "near_miss", True
    if excluder(subjects, rival):
        return "kind", False
    if is_named(claim, rival) and is_of_its_kind(claim, rival):
        return "field", True
    if value.is_quality or value.family == "hours" or any(rival.record in one.records for one in subjects):
        return "record", True
    return "kind", (value.is_identifier or is_alone) and not isinstance(value, Code)


def _has_a_better_right(claim: Claim, fact: Fact, holder: Fact) -> bool:
    """A record's contradiction outranks a text's support."""
    return outranks(claim, fact, holder) or (holder.is_prose and not fact.is_prose)


def _is_a_preview_of(fact: Fact, holder: Fact) -> bool:
    """What a change would make of a field has not replaced it yet."""
    result = fact.record.lineage[-1]
    is_later = result.order > holder.record.order and fact.own_path == holder.own_path
    return is_later and any(other.raw in _PREVIEWS for other in result.facts[:30])


def _is_told_in_its_time(claim: Claim, holder: Fact, rival: Fact) -> bool:
    """Of a field that has changed, the old value may be told as the past, and the new one as new."""
    if not _PAST.isdisjoint(claim.sentence_words if claim.value.is_quality else claim.lead.split()):
        return _is_superseded(holder, rival)
    return "new" in claim.labels and _is_superseded(rival, holder)


def _is_superseded(holder: Fact, rival: Fact) -> bool:
    """A later result about the same thing is the current one."""
    old, new = holder.record, rival.record
    if new.order <= old.order or rival.own_path != holder.own_path or holder.is_prose:
        return False
    if (
        new.parent
        and old.parent
        and new.origin == old.origin
        and new.lineage[-1].call != old.lineage[-1].call
    ):
        return False  # two searches may list one flight, on different days
    is_the_same_call = new.parent is old.parent is None and new.origin == old.origin and new.name == old.name
    return (new.identity is not None and new.identity == old.identity) or (
        is_the_same_call and (len(rival.labels) > 1 or new.identity is None)
    )
