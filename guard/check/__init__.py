"""The exact check: compare what a reply states with the facts behind it, using no model."""

from factbound.guard.check.checker import check, check_facility_groundedness
from factbound.guard.check.kind import Kind
from factbound.guard.check.settings import Settings

__all__ = ["Kind", "Settings", "check", "check_facility_groundedness"]
