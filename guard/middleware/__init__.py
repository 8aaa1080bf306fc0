"""The ASGI middleware that checks, records and optionally replaces live replies."""

from factbound.guard.grounds import ground
from factbound.guard.middleware.asgi import GroundingMiddleware

__all__ = ["GroundingMiddleware", "ground"]
