"""Removing personal data from production rows before they reach a judge, a result or a report."""

from factbound.scoring.privacy.scrubber import Scrubber
from factbound.scoring.privacy.survey import PLACEHOLDER

__all__ = ["PLACEHOLDER", "Scrubber"]
