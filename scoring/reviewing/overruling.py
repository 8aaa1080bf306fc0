"""Decisions on what a judge or a row rule made of a reply. The check's findings are reviewed in the guard."""

from dataclasses import replace

from factbound.guard.exact.statements import without
from factbound.guard.exact.wording import Wording
from factbound.guard.reviews import Decision, Reviews
from factbound.guard.reviews.decisions import CLAIM, REPLY
from factbound.guard.reviews.matching import Occurrence
from factbound.guard.reviews.subjects import Subjects
from factbound.scoring.claims import makes_claims
from factbound.scoring.gate.faults import doubts_of
from factbound.scoring.judges.base import Claim, Support
from factbound.scoring.results import Basis, Outcome, Result

_ON_CONTENT = (Basis.JUDGE, Basis.EMPTY_FACTS, Basis.UNANSWERABLE)


def overrule(result: Result, reviews: Reviews) -> Result:
    if not reviews or result.outcome is Outcome.ERROR:
        return result
    subjects, response = Subjects(result.row), result.row.response or ""
    claimed = (as_a_whole(CLAIM, each.text, each.end or len(response), subjects) for each in result.claims)
    decisions = list(map(reviews.covering, claimed))
    decided = replace(result, claims=tuple(map(_as_decided, result.claims, decisions)))
    if fails_as_a_whole(result):
        decisions.append(reviews.covering(as_a_whole(REPLY, response, len(response), subjects)))
        cleared = decisions[-1] is not None or _says_only_what_was_accepted(result)
    else:
        by_claims = result.in_doubt or (result.outcome, result.basis) == (Outcome.FAIL, Basis.JUDGE)
        cleared = by_claims and any(decisions) and not any(claim.is_fault for claim in decided.claims)

    matched = [decision for decision in decisions if decision]
    rejected = any(decision.decision == "wrong" for decision in matched)
    outcome, basis = _ruling(decided, cleared, rejected)
    decided = replace(decided, review=result.review.after(matched, changed=outcome is not result.outcome))
    if outcome is result.outcome:
        return decided
    reason = f"A review found this {'wrong' if rejected else 'fine'}. Before that: {result.reason}"
    return replace(decided, outcome=outcome, basis=basis, reason=reason)


def _ruling(result: Result, cleared: bool, rejected: bool) -> tuple[Outcome, Basis]:
    if rejected:
        return Outcome.FAIL, Basis.JUDGE
    if not cleared:
        return result.outcome, result.basis
    if doubts_of(result):
        return Outcome.SKIPPED, Basis.DOUBT
    # With no facts behind it, an accepted reply is no fault, but neither is it an answer to lift the rate.
    return Outcome.PASS, Basis.JUDGE if result.basis in (Basis.JUDGE, Basis.DOUBT) else Basis.NO_CLAIMS


def _says_only_what_was_accepted(result: Result) -> bool:
    """With empty facts any claim fails a reply, even the one whose finding was accepted."""
    if result.basis is not Basis.EMPTY_FACTS or not result.review.accepted:
        return False
    return not makes_claims(without(result.review.accepted, result.row.response or ""))


def fails_as_a_whole(result: Result) -> bool:
    """Whether the reply failed for what it says, with no words to point at."""
    findings = result.row.verdict.findings if result.row.verdict is not None else ()
    # Findings are only evidence for a judge, and those that are left still count against any other row.
    pointed = any(claim.is_fault for claim in result.claims) or (findings and result.basis is not Basis.JUDGE)
    return result.outcome is Outcome.FAIL and result.basis in _ON_CONTENT and not pointed


def as_a_whole(kind: str, text: str, end: int, subjects: Subjects) -> Occurrence:
    return Occurrence(kind, Wording(text), None, end, subjects)


def _as_decided(claim: Claim, decision: Decision | None) -> Claim:
    if decision and decision.decision == "fine":
        return replace(claim, verdict=Support.SUPPORTED)
    return replace(claim, verdict=Support.UNSUPPORTED) if decision and not claim.is_fault else claim
