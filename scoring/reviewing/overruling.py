"""Decisions on what a judge or a row rule made of a reply. The check's findings are reviewed in the guard."""

from dataclasses import replace

from factbound.guard.reviews import Decision, Reviews
from factbound.guard.reviews.matching import Occurrence
from factbound.guard.reviews.statements import CLAIM, REPLY, Wording
from factbound.guard.reviews.subjects import Subjects
from factbound.scoring.judges.base import Claim, Support
from factbound.scoring.results import Basis, Outcome, Result

_FAILED = (Support.CONTRADICTED, Support.UNSUPPORTED)
_ON_CONTENT = (Basis.JUDGE, Basis.EMPTY_FACTS, Basis.UNANSWERABLE)


def overrule(result: Result, reviews: Reviews) -> Result:
    if not reviews or result.outcome is Outcome.ERROR:
        return result
    subjects, response = Subjects(result.row), result.row.response or ""
    claimed = (as_a_whole(CLAIM, each.text, each.end or len(response), subjects) for each in result.claims)
    decisions = list(map(reviews.covering, claimed))
    claims = tuple(map(_as_decided, result.claims, decisions))
    matched = [decision for decision in decisions if decision]
    outcome = result.outcome
    if any(decision.decision == "wrong" for decision in matched):
        outcome = Outcome.FAIL
    elif fails_as_a_whole(result):
        if decision := reviews.covering(as_a_whole(REPLY, response, len(response), subjects)):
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


def as_a_whole(kind: str, text: str, end: int, subjects: Subjects) -> Occurrence:
    return Occurrence(kind, Wording(text), None, end, subjects)


def _as_decided(claim: Claim, decision: Decision | None) -> Claim:
    if decision and decision.decision == "fine":
        return replace(claim, verdict=Support.SUPPORTED)
    return replace(claim, verdict=Support.UNSUPPORTED) if decision and claim.verdict not in _FAILED else claim
