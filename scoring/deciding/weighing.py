"""From a judge's answer to a row's result."""

from dataclasses import dataclass

from factbound.guard.rows import Row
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
        passed = answer.score >= self.min_score and (self.plain_threshold or not _faults(answer))
        no_claims = answer.claims and all(claim.verdict is Support.NOT_A_CLAIM for claim in answer.claims)
        return Result(
            row=row,
            outcome=Outcome.PASS if passed else Outcome.FAIL,
            basis=Basis.NO_CLAIMS if passed and no_claims else Basis.JUDGE,
            reason=answer.reason or f"The judge scored it {answer.score:g}, and {self.min_score:g} passes.",
            score=answer.score,
            relevance=answer.relevance,
            claims=answer.claims,
        )


def _faults(judgement: Judgement) -> list[Claim]:
    return [
        claim for claim in judgement.claims if claim.verdict in (Support.CONTRADICTED, Support.UNSUPPORTED)
    ]
