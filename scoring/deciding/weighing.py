"""From a judge's answer to a row's result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from factbound.guard.rows import Row
from factbound.guard.verdict import Finding
from factbound.scoring.judges.base import Answer, Claim, Filtered, JudgeError, Judgement, OverBudget, Support
from factbound.scoring.results import Basis, Outcome, Result

_ERROR_BASES = {Filtered: Basis.FILTERED, OverBudget: Basis.BUDGET}


@dataclass(frozen=True, slots=True)
class Bar:
    """What a judgement must clear."""

    min_score: float
    plain_threshold: bool = False
    """Go by the score alone, so that true claims can outweigh a false one."""

    def weigh(self, row: Row, answer: Answer) -> Result:
        if isinstance(answer, JudgeError):
            basis = _ERROR_BASES.get(type(answer), Basis.JUDGE)
            return Result(row=row, outcome=Outcome.ERROR, basis=basis, reason=str(answer))
        doubts = row.verdict.doubts if row.verdict is not None else ()
        if answer.graded:
            answer = replace(answer, claims=tuple(self._regraded(claim, doubts) for claim in answer.claims))
        outcome, basis, reason = self._rule(answer, doubts)
        return Result(
            row=row,
            outcome=outcome,
            basis=basis,
            reason=reason,
            score=answer.score,
            relevance=answer.relevance,
            claims=answer.claims,
        )

    def _rule(self, answer: Judgement, doubts: Sequence[Finding]) -> tuple[Outcome, Basis, str]:
        reason = answer.reason or f"The judge scored it {answer.score:g}, and {self.min_score:g} passes."
        has_fault = any(claim.is_fault for claim in answer.claims)
        if answer.score < self.min_score or (has_fault and not self.plain_threshold):
            return Outcome.FAIL, Basis.JUDGE, reason
        settled = [claim for claim in answer.claims if claim.verdict is not Support.UNSETTLED]
        if left := [doubt for doubt in doubts if not any(claim.covers(doubt) for claim in settled)]:
            quoted = ", ".join(dict.fromkeys(f'"{doubt.text or doubt.expected}"' for doubt in left))
            return Outcome.SKIPPED, Basis.DOUBT, f"Neither the check nor the judge could settle {quoted}."
        no_claims = answer.claims and all(claim.verdict is Support.NOT_A_CLAIM for claim in answer.claims)
        return Outcome.PASS, Basis.NO_CLAIMS if no_claims else Basis.JUDGE, reason

    def _regraded(self, claim: Claim, doubts: Sequence[Finding]) -> Claim:
        """The judge named its verdicts at its default cut. A lower cut excuses a doubt, but settles none."""
        if claim.score is None or claim.is_fault == (claim.score < self.min_score):
            return claim
        if not claim.is_fault:
            return replace(claim, verdict=Support.UNSUPPORTED)
        is_doubted = any(map(claim.covers, doubts))
        return replace(claim, verdict=Support.UNSETTLED if is_doubted else Support.SUPPORTED)
