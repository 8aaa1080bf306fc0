"""GroundingMiddleware: its options, and which way each connection goes."""

import hmac
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import wraps
from typing import Any, Literal, TypeVar, cast

from starlette.applications import Starlette
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factbound.guard.errors import ConfigError
from factbound.guard.exact import Settings
from factbound.guard.fairness import on_asyncio
from factbound.guard.grounds import Collecting
from factbound.guard.locations import Location
from factbound.guard.memory import LocalMemory, Memory, memory_at
from factbound.guard.middleware.capture import Capture, Routes, request_header
from factbound.guard.middleware.enforcement import APOLOGY, SENT_UNCHECKED, Enforcement
from factbound.guard.middleware.examining import Examiner
from factbound.guard.middleware.hooks import Hook, VerdictFunction
from factbound.guard.middleware.inspection import Inspector
from factbound.guard.middleware.requests import USUAL_QUERY, RequestReader
from factbound.guard.middleware.responders import Enforcer, Guard, Observer, Replayer, begin_replay
from factbound.guard.reviews import Reviews
from factbound.guard.store import TraceStore
from factbound.guard.telemetry import Telemetry
from factbound.guard.wire import REPLAY_HEADER, REPLAY_SECRET_VARIABLE, ReplyReader
from factbound.guard.wire.decoding import MAX_BYTES

_REPLAY_HEADER = REPLAY_HEADER.lower().encode()

Init = TypeVar("Init", bound=Callable[..., None])


def _stopping_the_server_on_error(init: Init) -> Init:
    """Inside a running server, keep the error as `option_error` for `_refuse_to_start`. Elsewhere raise it.

    Starlette builds its middleware during the first ASGI call, which is the lifespan. uvicorn takes an
    exception there to mean that the app has no lifespan, starts anyway, and fails every request.
    """

    @wraps(init)
    def guarded(self: Any, *arguments: Any, **options: Any) -> None:
        try:
            init(self, *arguments, **options)
        except Exception as error:
            self.option_error = (
                error if isinstance(error, ConfigError) else ConfigError(f"Bad option: {error}")
            )
            if not on_asyncio():
                raise self.option_error from error.__cause__

    return cast(Init, guarded)


class GroundingMiddleware:
    """Checks each chat reply against its facts. docs/middleware.md describes every option."""

    option_error: ConfigError | None = None

    @_stopping_the_server_on_error
    def __init__(
        self,
        app: ASGIApp,
        *,
        paths: str | Iterable[str] = ("/chat",),
        # Reading the request and the reply
        preset: str | None = None,
        query: str | None = None,
        response: str | None = None,
        facts: str | None = None,
        others: str | None = None,
        context: str | None = None,
        messages: str | None = None,
        refused: str | None = None,
        conversation: str | None = None,
        ids: Sequence[str] = (),
        max_bytes: int = MAX_BYTES,
        # Checking and acting
        must_mention: Sequence[str] | None = None,
        settings: Settings | None = None,
        reviews: str | os.PathLike[str] | Reviews | None = None,
        memory: str | Memory | bool = True,
        mode: Literal["observe", "enforce"] = "observe",
        fallback: str | VerdictFunction[str] = APOLOGY,
        send_unchecked: bool | Collection[str] = SENT_UNCHECKED,
        on_verdict: VerdictFunction[object] | None = None,
        hook_seconds: float = 10,
        processes: bool = True,
        # Recording
        traces: Location | TraceStore | None = None,
        omit: Iterable[str] = (),
        replay_secret: str | None = None,
        telemetry: Telemetry | None = None,
    ) -> None:
        self.app = app
        _validate(mode, max_bytes, hook_seconds, telemetry)
        # Quart has a `root_path` too, which is a folder.
        self._routes = Routes(paths, getattr(app, "root_path", "") if isinstance(app, Starlette) else "")
        self._secret = _secret(replay_secret)
        self._max_bytes = max_bytes

        telemetry = telemetry or Telemetry()
        faults = telemetry.faults
        if traces is not None and not isinstance(traces, TraceStore):
            traces = TraceStore(traces, telemetry=telemetry)
        selectors = {"facts": facts, "others": others, "context": context, "messages": messages}
        selectors["conversation"] = conversation
        replies = ReplyReader(preset, response, refused=refused, ids=ids, max_bytes=max_bytes, **selectors)
        usual = replies.format.selectors
        remembered = _memory(memory, conversation, faults.report)
        examiner = Examiner(
            RequestReader(query or usual.get("query", USUAL_QUERY), conversation, omit),
            replies,
            _settings(settings, must_mention),
            reviews if isinstance(reviews, Reviews) else Reviews.load(reviews),
            remembers=remembered is not None,
        )
        inspector = Inspector(
            examiner, remembered, faults, {"query": query, **selectors}, use_processes=processes
        )
        self._guard = Guard(
            inspector,
            Enforcement(fallback, send_unchecked, hook_seconds, faults),
            telemetry,
            traces,
            None if on_verdict is None else Hook(on_verdict, hook_seconds, telemetry),
            enforcing=mode == "enforce",
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.option_error is not None:
            await _refuse_to_start(self.option_error, scope, receive, send)
        elif scope["type"] == "http":
            await self._serve(scope, receive, send)
        elif scope["type"] == "lifespan":
            await self.app(scope, receive, self._closing_at_shutdown(send))
        else:
            await self.app(scope, receive, send)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = self._routes.match(scope)
        if route is None:
            if warning := self._routes.note_miss(scope):
                self._guard.telemetry.faults.report("paths", warning)
            # With a secret, any route may be part of a replay, and its tools have to know whether it is.
            if not self._secret:
                return await self.app(scope, receive, send)

        with Collecting(scope) as grounds:
            responder: type[Observer] = Enforcer if self._guard.enforcing else Observer
            if self._secret and hmac.compare_digest(
                request_header(scope, _REPLAY_HEADER) or b"", self._secret
            ):
                if (rest := await begin_replay(grounds, scope, receive, send)) is None:
                    return None
                responder, receive = Replayer, rest
            if route is None:
                return await self.app(scope, receive, send)
            grounds.listening = True
            capture = Capture(scope, route, grounds, self._max_bytes)
            return await responder(self._guard, capture, receive, send).run(self.app, scope)

    def _closing_at_shutdown(self, send: Send) -> Send:
        """uvicorn ends by raising SIGTERM again, so an exit handler would never get to flush the traces."""

        async def close_then_send(message: Message) -> None:
            if message["type"].startswith("lifespan.shutdown."):
                await self._guard.close()
            await send(message)

        return close_then_send


def _validate(mode: str, max_bytes: int, hook_seconds: float, telemetry: object) -> None:
    if mode not in ("observe", "enforce"):
        raise ConfigError(f"mode is {mode!r}. Give 'observe' or 'enforce'.")
    if not isinstance(max_bytes, int) or max_bytes < 1:
        raise ConfigError(f"max_bytes is {max_bytes!r}. Give a number of bytes above 0.")
    if not (isinstance(hook_seconds, int | float) and hook_seconds > 0):
        raise ConfigError(f"hook_seconds is {hook_seconds!r}. Give a number above 0.")
    if not isinstance(telemetry, Telemetry | None):
        raise ConfigError("telemetry must be a Telemetry value, such as Telemetry(tracer_provider=provider).")


def _settings(settings: Settings | None, must_mention: Sequence[str] | None) -> Settings:
    if settings is None:
        settings = Settings.load()
    elif not isinstance(settings, Settings):
        raise ConfigError("settings must be a Settings value, such as Settings.load('factbound.toml').")
    return settings if must_mention is None else replace(settings, must_mention=must_mention)


def _memory(option: object, conversation: str | None, warn: Callable[[str, str], None]) -> Memory | None:
    if conversation is None:
        if option not in (True, False, None):
            raise ConfigError("memory needs conversation, the selector for a conversation's id.")
        return None
    memory = memory_at(option)
    if isinstance(memory, LocalMemory) and os.environ.get("WEB_CONCURRENCY", "1") not in ("", "1"):
        warn("memory", "Each worker remembers only its own turns. Share them with memory='redis://...'.")
    return memory


def _secret(option: str | None) -> bytes:
    """Empty means that there is no replay access. A secret read from a file often ends in a newline."""
    return (os.environ.get(REPLAY_SECRET_VARIABLE, "") if option is None else option).strip().encode()


async def _refuse_to_start(error: ConfigError, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "lifespan":
        await receive()
        await send({"type": "lifespan.startup.failed", "message": f"GroundingMiddleware: {error}"})
    raise ConfigError(str(error))
