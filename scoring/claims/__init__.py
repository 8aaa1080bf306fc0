"""Splits a reply, and tells claims about the facts from sympathy, questions and general advice."""

from factbound.scoring.claims.filter import is_claim, makes_claims
from factbound.scoring.claims.spans import Span, sentences

__all__ = ["Span", "is_claim", "makes_claims", "sentences"]
