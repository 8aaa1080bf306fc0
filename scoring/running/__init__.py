"""Scoring many rows: the order of the steps, and the limits, cache and cluster that a judge runs under."""

from factbound.scoring.running.scorer import Scorer
from factbound.scoring.running.usage import Policy, Usage

__all__ = ["Policy", "Scorer", "Usage"]
