"""What is to be asked of the model about one statement, and how much to make of its answer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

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
    broken: bool = False
    """It holds an unfilled template, which no facts support."""
    loose: bool = False
    """It has few words in common with the facts, so it may be a general remark."""
    wider: Pair | None = None
    """The same statement with more evidence, for a second look before it is failed."""

    def support(self, entailments: Sequence[float]) -> float:
        """From 0 to 1. The statement stands at 0.5 or more."""
        if self.pair is None:
            return 0.0 if self.broken else 1.0
        return (1 + math.tanh((fmean(entailments) + self.benefit) / 2)) / 2
