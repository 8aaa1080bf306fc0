"""The exact check: compare what a reply states with the facts behind it, using no model."""

from factbound.guard.exact.checker import CHECK_VERSION, check, check_facility_groundedness, examine
from factbound.guard.exact.settings import Kind, Settings

__all__ = ["CHECK_VERSION", "Kind", "Settings", "check", "check_facility_groundedness", "examine"]
