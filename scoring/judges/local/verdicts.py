"""From what was found out about each statement to the judgement of a reply."""

from collections.abc import Sequence

from factbound.scoring.judges.base import Claim, JudgeError, Judgement, Support
from factbound.scoring.judges.local.signals import Inquiry

STANDS = 0.5
"""The default minimum score."""


def judgement(inquiries: Sequence[Inquiry]) -> Judgement | JudgeError:
    """A reply's score is that of its weakest statement."""
    if not all(0 <= inquiry.risk <= 1 for inquiry in inquiries):
        return JudgeError("the model gave a score that is not a number; its weights may be damaged")
    claims = tuple(map(_claim, inquiries))
    weakest = min(claims, key=lambda claim: claim.score or 0, default=None)
    if weakest is None or weakest.score is None:
        return Judgement(1.0, "It claims nothing about the facts.")
    reason = f'The least supported statement scores {weakest.score:.2f}: "{weakest.text}"'
    return Judgement(weakest.score, reason, claims, graded=True)


def _claim(inquiry: Inquiry) -> Claim:
    span, verdict = inquiry.reading.statement.span, _verdict(inquiry)
    evidence = None if verdict is Support.NOT_A_CLAIM else inquiry.evidence
    return Claim(span.text, verdict, evidence, _score(inquiry), span.start, span.end)


def _score(inquiry: Inquiry) -> float:
    return 0.0 if inquiry.is_unfilled else round(1 - inquiry.risk, 4)


def _verdict(inquiry: Inquiry) -> Support:
    signals, inference = inquiry.signals, inquiry.inference
    is_entailed = inference is not None and inference.entailment > 0
    if _score(inquiry) < STANDS:
        is_opposed = signals["denial_differs"] == 1 or (
            inference is not None and inference.contradiction > 0.5
        )
        return Support.CONTRADICTED if is_opposed else Support.UNSUPPORTED
    if signals["doubt"]:
        # The model would as soon accept a wrong sum as a right one, so it vouches only for what it saw.
        return Support.SUPPORTED if is_entailed and not signals["unseen_number"] else Support.UNSETTLED
    # It stands, so with no line to stand on it is a remark.
    is_a_remark = inquiry.evidence is None or signals["claims_nothing"]
    has_support = is_entailed or (signals["confirmed"] and not signals["claims_nothing"])
    return Support.NOT_A_CLAIM if is_a_remark and not has_support else Support.SUPPORTED
