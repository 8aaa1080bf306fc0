"""Track A: check each live reply against its facts, with no model."""

import sys
from importlib import import_module
from types import ModuleType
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
]

if TYPE_CHECKING:
    from factbound.guard.check import Kind, Settings, check_facility_groundedness
    from factbound.guard.check.checker import check
    from factbound.guard.middleware import GroundingMiddleware, ground
    from factbound.guard.rows import Row
    from factbound.guard.store import TraceStore
    from factbound.guard.telemetry import Telemetry
    from factbound.guard.verdict import Finding, Verdict

_HOMES = {
    "Finding": "verdict",
    "GroundingMiddleware": "middleware",
    "Kind": "check",
    "Row": "rows",
    "Settings": "check",
    "Telemetry": "telemetry",
    "TraceStore": "store",
    "Verdict": "verdict",
    "check": "check",
    "check_facility_groundedness": "check",
    "ground": "middleware",
}


class _Package(ModuleType):
    """Loads each public name on first use, so that the command's help does not wait for all of them."""

    def __getattr__(self, name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        # Importing the sub-package `check` would put it here, in place of the function `check`.
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*globals(), *__all__})


sys.modules[__name__].__class__ = _Package
