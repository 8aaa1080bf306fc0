"""Decisions on what a judge or a row rule made of a reply. The check's findings are reviewed in the guard."""

from dataclasses import replace

from factbound.guard.reviews import Decision, Reviews
from factbound.guard.reviews.matching import Occurrence
from factbound.guard.reviews.statements import CLAIM, REPLY, Wording, without
from factbound.guard.reviews.subjects import Subjects
from factbound.scoring.claims import makes_claims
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
    decided = replace(result, claims=tuple(map(_as_decided, result.claims, decisions)))
    if fails_as_a_whole(result):
        decisions.append(reviews.covering(as_a_whole(REPLY, response, len(response), subjects)))
        cleared = decisions[-1] is not None or _says_only_what_was_accepted(result)
    else:
        cleared = (result.outcome, result.basis) == (Outcome.FAIL, Basis.JUDGE) and not failed_claims(decided)

    matched = [decision for decision in decisions if decision]
    if any(decision.decision == "wrong" for decision in matched):
        outcome = Outcome.FAIL
    else:
        outcome = Outcome.PASS if cleared else result.outcome
    decided = replace(decided, review=result.review.after(matched, changed=outcome is not result.outcome))
    if outcome is result.outcome:
        return decided
    reason = (
        f"A review found this {'fine' if outcome is Outcome.PASS else 'wrong'}. Before that: {result.reason}"
    )
    # With no facts behind it, an accepted reply is no fault, but neither is it an answer to lift the rate.
    basis = Basis.JUDGE if result.claims or result.basis is Basis.JUDGE else Basis.NO_CLAIMS
    return replace(decided, outcome=outcome, basis=basis, reason=reason)


def _says_only_what_was_accepted(result: Result) -> bool:
    """With empty facts any claim fails a reply, even the one whose finding was accepted."""
    if result.basis is not Basis.EMPTY_FACTS or not result.review.accepted:
        return False
    return not makes_claims(without(result.review.accepted, result.row.response or ""))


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
