"""Check each live reply against its facts, with no model."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Finding",
    "GroundingMiddleware",
    "Kind",
    "Row",
    "Settings",
    "Telemetry",
    "TraceStore",
    "Verdict",
    "check",
    "check_facility_groundedness",
    "ground",
    "is_replay",
    "tool",
]

if TYPE_CHECKING:
    from factbound.guard.exact import Kind, Settings, check, check_facility_groundedness
    from factbound.guard.grounds import ground, is_replay
    from factbound.guard.middleware import GroundingMiddleware
    from factbound.guard.rows import Row
    from factbound.guard.store import TraceStore
    from factbound.guard.telemetry import Telemetry
    from factbound.guard.tools import tool
    from factbound.guard.verdict import Finding, Verdict

_HOMES = {
    "Finding": "verdict",
    "GroundingMiddleware": "middleware",
    "Kind": "exact",
    "Row": "rows",
    "Settings": "exact",
    "Telemetry": "telemetry",
    "TraceStore": "store",
    "Verdict": "verdict",
    "check": "exact",
    "check_facility_groundedness": "exact",
    "ground": "grounds",
    "is_replay": "grounds",
    "tool": "tools",
}


def __getattr__(name: str) -> object:
    """Loads each public name on first use, so that the command's help does not wait for all of them."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"factbound.guard.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


# Version 0.1 had a package of this name, so `from factbound.guard.check import Settings` has to work.
sys.modules["factbound.guard.check"] = sys.modules[__name__]
