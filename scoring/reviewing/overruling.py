"""Decisions on what a judge or a row rule made of a reply. The check's findings are reviewed in the guard."""

from dataclasses import replace

from factbound.guard.reviews import Decision, Reviews
from factbound.guard.reviews.matching import CLAIM, Occurrence
from factbound.guard.reviews.statements import Wording
from factbound.guard.reviews.subjects import Subjects
from factbound.scoring.judges.base import Claim, Support
from factbound.scoring.results import Basis, Outcome, Result

REPLY = "reply"
"""The kind of a decision on a reply that failed as a whole."""

_FAILED = (Support.CONTRADICTED, Support.UNSUPPORTED)
_ON_CONTENT = (Basis.JUDGE, Basis.EMPTY_FACTS, Basis.UNANSWERABLE)


def overrule(result: Result, reviews: Reviews) -> Result:
    if not reviews or result.outcome is Outcome.ERROR:
        return result
    subjects = Subjects(result.row)
    decisions = [
        reviews.covering(claimed(claim, result.row.response or "", subjects)) for claim in result.claims
    ]
    claims = tuple(map(_as_decided, result.claims, decisions))
    matched = [decision for decision in decisions if decision]
    outcome = result.outcome
    if any(decision.decision == "wrong" for decision in matched):
        outcome = Outcome.FAIL
    elif fails_as_a_whole(result):
        if decision := reviews.covering(whole_reply(result, subjects)):
            matched.append(decision)
            outcome = Outcome.PASS if decision.decision == "fine" else outcome
    elif (
        failed_claims(result)
        and result.basis is Basis.JUDGE
        and not failed_claims(replace(result, claims=claims))
    ):
        outcome = Outcome.PASS

    changed = outcome is not result.outcome
    result = replace(result, claims=claims, review=result.review.after(matched, changed))
    if not changed:
        return result
    word = "fine" if outcome is Outcome.PASS else "wrong"
    reason = f"A review found this {word}. Before that: {result.reason}"
    return replace(result, outcome=outcome, basis=Basis.JUDGE if claims else result.basis, reason=reason)


def failed_claims(result: Result) -> list[Claim]:
    return [claim for claim in result.claims if claim.verdict in _FAILED]


def fails_as_a_whole(result: Result) -> bool:
    """Whether the reply failed for what it says, with no words to point at."""
    findings = result.row.verdict.findings if result.row.verdict is not None else ()
    # Findings are only evidence for a judge, and those that are left still count against any other row.
    pointed = failed_claims(result) or (findings and result.basis is not Basis.JUDGE)
    return result.outcome is Outcome.FAIL and result.basis in _ON_CONTENT and not pointed


def whole_reply(result: Result, subjects: Subjects) -> Occurrence:
    response = result.row.response or ""
    return Occurrence(REPLY, Wording(response), None, len(response), subjects)


def claimed(claim: Claim, response: str, subjects: Subjects) -> Occurrence:
    return Occurrence(CLAIM, Wording(claim.text), None, claim.end or len(response), subjects)


def _as_decided(claim: Claim, decision: Decision | None) -> Claim:
    if decision and decision.decision == "fine":
        return replace(claim, verdict=Support.SUPPORTED)
    return replace(claim, verdict=Support.UNSUPPORTED) if decision and claim.verdict not in _FAILED else claim
