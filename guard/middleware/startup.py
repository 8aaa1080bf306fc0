"""Making a bad option stop the server.

Starlette builds its middleware during the first ASGI call, which is the lifespan. uvicorn takes an
exception there to mean that the app has no lifespan, starts anyway, and fails every request.
"""

import asyncio

from starlette.types import Receive, Scope, Send

from factbound.guard.errors import ConfigError


def server_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


async def refuse_to_start(error: ConfigError, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "lifespan":
        await receive()
        await send({"type": "lifespan.startup.failed", "message": f"GroundingMiddleware: {error}"})
    raise ConfigError(str(error))
