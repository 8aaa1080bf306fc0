"""The ASGI middleware that checks, records and optionally replaces live replies."""

from factbound.guard.middleware.asgi import GroundingMiddleware
from factbound.guard.middleware.grounds import ground

__all__ = ["GroundingMiddleware", "ground"]
