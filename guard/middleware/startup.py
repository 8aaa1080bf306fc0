"""Making a bad option stop the server.

Starlette builds its middleware during the first ASGI call, which is the lifespan. uvicorn takes an
exception there to mean that the app has no lifespan, starts anyway, and fails every request.
"""

import asyncio
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from starlette.types import Receive, Scope, Send

from factbound.guard.errors import ConfigError

Init = TypeVar("Init", bound=Callable[..., None])


def stopping_the_server_on_error(init: Init) -> Init:
    """Inside a running server, keep the error as `option_error` for `refuse_to_start`. Elsewhere raise it."""

    @wraps(init)
    def guarded(self: Any, *arguments: Any, **options: Any) -> None:
        try:
            init(self, *arguments, **options)
        except Exception as error:
            self.option_error = (
                error if isinstance(error, ConfigError) else ConfigError(f"Bad option: {error}")
            )
            if not _server_is_running():
                raise self.option_error from error.__cause__

    return cast(Init, guarded)


def _server_is_running() -> bool:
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
