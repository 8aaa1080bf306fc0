"""What is to be asked of the model about one statement, and how much to make of its answer."""

import math
from dataclasses import dataclass

from factbound.scoring.judges.local.model import Pair
from factbound.scoring.judges.local.statements import Statement


@dataclass(frozen=True, slots=True)
class Inquiry:
    statement: Statement
    evidence: str | None = None
    pair: Pair | None = None
    """None when the model is not needed."""
    benefit: float = 0.0
    """The benefit of the doubt: log odds that are added to the model's."""
    opposed: bool = False
    """The statement denies what its evidence affirms, or the reverse."""
    loose: bool = False
    """Nothing ties it to the facts, so it may be a general remark."""

    def support(self, entailment: float) -> float:
        """From 0 to 1. The statement stands at 0.5 or more."""
        return 1 / (1 + math.exp(-(entailment + self.benefit)))
