"""A team's decisions on statements, read by the gate, the audit and the middleware alike."""

from factbound.guard.config import REVIEWS_FILE
from factbound.guard.reviews.decisions import Decision
from factbound.guard.reviews.matching import REVIEW_RULE, Reviews, Trail

__all__ = ["REVIEWS_FILE", "REVIEW_RULE", "Decision", "Reviews", "Trail"]
