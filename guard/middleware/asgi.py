"""GroundingMiddleware: its options, and which way each connection goes."""

import hmac
import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factbound.guard.errors import ConfigError
from factbound.guard.exact import Settings
from factbound.guard.locations import Location
from factbound.guard.middleware.callbacks import Callback, VerdictFunction
from factbound.guard.middleware.capture import Capture, request_header
from factbound.guard.middleware.enforcement import APOLOGY, SENT_UNCHECKED, Enforcement
from factbound.guard.middleware.grounds import collecting
from factbound.guard.middleware.inspection import Inspector
from factbound.guard.middleware.recording import Recorder
from factbound.guard.middleware.redaction import Redactor
from factbound.guard.middleware.requests import USUAL_QUERY, RequestReader
from factbound.guard.middleware.responders import Enforcer, Guard, Observer, Replayer
from factbound.guard.middleware.routes import Routes
from factbound.guard.middleware.startup import refuse_to_start, stopping_the_server_on_error
from factbound.guard.store import TraceStore
from factbound.guard.telemetry import Telemetry
from factbound.guard.wire import REPLAY_HEADER, REPLAY_SECRET_VARIABLE, ReplyReader
from factbound.guard.wire.decoding import MAX_BYTES

_REPLAY_HEADER = REPLAY_HEADER.lower().encode()


class GroundingMiddleware:
    """Checks each chat reply against its facts. docs/guard.md describes every option."""

    option_error: ConfigError | None = None

    @stopping_the_server_on_error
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
        refused: str | None = None,
        conversation: str | None = None,
        ids: Sequence[str] = (),
        max_bytes: int = MAX_BYTES,
        # Checking and acting
        must_mention: Sequence[str] | None = None,
        settings: Settings | None = None,
        mode: Literal["observe", "enforce"] = "observe",
        fallback: str | VerdictFunction[str] = APOLOGY,
        send_unchecked: bool | Collection[str] = SENT_UNCHECKED,
        on_verdict: VerdictFunction[object] | None = None,
        # Recording
        traces: Location | TraceStore | None = None,
        omit: Iterable[str] = (),
        replay_secret: str | None = None,
        telemetry: Telemetry | None = None,
    ) -> None:
        self.app = app
        _validate(mode, max_bytes, telemetry)
        self._routes = Routes(paths, getattr(app, "root_path", ""))
        self._secret = _secret(replay_secret)
        self._max_bytes = max_bytes

        telemetry = telemetry or Telemetry()
        if traces is not None and not isinstance(traces, TraceStore):
            traces = TraceStore(traces, telemetry=telemetry)
        replies = ReplyReader(preset, response, facts, others, context, refused, conversation, ids, max_bytes)
        requests = RequestReader(
            query or replies.format.selectors.get("query", USUAL_QUERY), conversation, Redactor(omit)
        )
        watched = {"query": query, "facts": facts, "others": others, "context": context}
        watched["conversation"] = conversation
        faults = telemetry.faults
        hook = None if on_verdict is None else Callback("on_verdict", on_verdict)
        self._guard = Guard(
            Inspector(requests, replies, _settings(settings, must_mention), faults, watched),
            Enforcement(fallback, send_unchecked, faults),
            Recorder(telemetry, traces, hook),
            faults,
            enforcing=mode == "enforce",
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.option_error is not None:
            await refuse_to_start(self.option_error, scope, receive, send)
        elif scope["type"] == "http" and (route := self._routes.match(scope)):
            with collecting(scope) as grounds:
                capture = Capture(scope, route, grounds, self._max_bytes)
                await self._responder(scope)(self._guard, capture, receive, send).run(self.app, scope)
        elif scope["type"] == "lifespan":
            await self.app(scope, receive, self._closing_at_shutdown(send))
        else:
            if scope["type"] == "http" and (doubt := self._routes.note_miss(scope)):
                self._guard.faults.report("paths", doubt)
            await self.app(scope, receive, send)

    def _responder(self, scope: Scope) -> type[Observer]:
        if self._secret and hmac.compare_digest(request_header(scope, _REPLAY_HEADER) or b"", self._secret):
            return Replayer
        return Enforcer if self._guard.enforcing else Observer

    def _closing_at_shutdown(self, send: Send) -> Send:
        """uvicorn ends by raising SIGTERM again, so an exit handler would never get to flush the traces."""

        async def close_then_send(message: Message) -> None:
            if message["type"].startswith("lifespan.shutdown."):
                await self._guard.recorder.close()
            await send(message)

        return close_then_send


def _validate(mode: str, max_bytes: int, telemetry: object) -> None:
    if mode not in ("observe", "enforce"):
        raise ConfigError(f"mode is {mode!r}. Give 'observe' or 'enforce'.")
    if not isinstance(max_bytes, int) or max_bytes < 1:
        raise ConfigError(f"max_bytes is {max_bytes!r}. Give a number of bytes above 0.")
    if not isinstance(telemetry, Telemetry | None):
        raise ConfigError("telemetry must be a Telemetry value, such as Telemetry(tracer_provider=provider).")


def _settings(settings: Settings | None, must_mention: Sequence[str] | None) -> Settings:
    if settings is None:
        settings = Settings.load()
    elif not isinstance(settings, Settings):
        raise ConfigError("settings must be a Settings value, such as Settings.load('factbound.toml').")
    return settings if must_mention is None else replace(settings, must_mention=must_mention)


def _secret(option: str | None) -> bytes:
    """Empty means that there is no replay access. A secret read from a file often ends in a newline."""
    return (os.environ.get(REPLAY_SECRET_VARIABLE, "") if option is None else option).strip().encode()
