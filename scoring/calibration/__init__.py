"""Measuring how far the check and a judge can be trusted on one app's replies."""

from factbound.scoring.calibration.figures import Calibration
from factbound.scoring.calibration.measuring import forecast, measure

__all__ = ["Calibration", "forecast", "measure"]
