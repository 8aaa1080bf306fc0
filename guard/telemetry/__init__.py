"""OpenTelemetry signals for live checks, through the API alone: the host decides where they go."""

from factbound.guard.telemetry.live import Telemetry

__all__ = ["Telemetry"]
