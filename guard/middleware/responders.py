"""What happens to one request's messages: observed, enforced, or answered for a replay."""

from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus

import anyio
import anyio.lowlevel
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factbound.guard.grounds import Grounds, replays_under_way
from factbound.guard.middleware.capture import Capture, request_header
from factbound.guard.middleware.enforcement import Enforcement, Substitute, as_error
from factbound.guard.middleware.hooks import Hook
from factbound.guard.middleware.inspection import Inspection, Inspector
from factbound.guard.store import TraceStore
from factbound.guard.telemetry import Telemetry
from factbound.guard.wire import envelope
from factbound.guard.wire.names import CONFIRMED_HEADER, RECORDING_HEADER, REPLAY_MEDIA_TYPE
from factbound.guard.wire.reply import Cause

_RECORDING_HEADER = RECORDING_HEADER.lower().encode()
_MESSAGES_AT_A_TIME = 100


@dataclass(frozen=True, slots=True)
class Guard:
    """What every request shares."""

    inspector: Inspector
    enforcement: Enforcement
    telemetry: Telemetry
    store: TraceStore | None
    hook: Hook | None
    enforcing: bool

    async def record(self, inspection: Inspection) -> None:
        """Send the verdict to telemetry, the trace store and the user's hook."""
        ids = self.telemetry.record(
            inspection.verdict,
            seconds=inspection.seconds,
            route=inspection.capture.route.pattern,
            replaced=inspection.reply.replaced,
            response=inspection.reply.response,
            response_id=inspection.reply.response_id,
            error_type=inspection.error_type,
        )
        row = inspection.row(*ids)
        try:
            if self.store is not None:
                self.store.add(row)
        except Exception as error:
            self.telemetry.faults.report("store", error)
        if self.hook is not None:
            await self.hook(inspection.verdict, row)

    async def close(self) -> None:
        try:
            if self.store is not None:
                await anyio.to_thread.run_sync(self.store.close)
        except Exception as error:
            self.telemetry.faults.report("store", error)
        if self.hook is not None:
            await self.hook.close()


class Observer:
    """Forwards every message at once, and checks when the app has finished."""

    inspection: Inspection | None = None

    def __init__(self, guard: Guard, capture: Capture, receive: Receive, send: Send) -> None:
        self.guard = guard
        self.capture = capture
        self._receive = receive
        self._send = send

    async def run(self, app: ASGIApp, scope: Scope) -> None:
        try:
            await app(scope, self.receive, self.send)
        except BaseException as error:
            self.capture.raised = type(error)
            if not isinstance(error, Exception) and not self.capture.ended:
                await self._ask_whether_the_client_left()
            raise
        finally:
            # Not when the last message passes: only now is it known whether a stream was whole.
            if self.capture.is_reply or self.capture.is_failure:
                await self.finish()

    async def receive(self) -> Message:
        message = await self._receive()
        self.capture.note_received(message)
        return message

    async def send(self, message: Message) -> None:
        capture = self.capture
        capture.note_sent(message)
        try:
            await self._send(message)
        except OSError:
            capture.client_left = True  # How a server says so since ASGI 2.4.
            raise
        if capture.ended and self.guard.inspector.memory is not None and capture.is_reply:
            # The client's next turn may come before the app's background tasks have finished.
            self.inspection = await self.guard.inspector.read(capture, self.inspection, sent=True)

    async def finish(self) -> None:
        await self.guard.record(await self.guard.inspector.inspect(self.capture, self.inspection))

    async def _ask_whether_the_client_left(self) -> None:
        """gunicorn cancels the handler when the client has gone, and says why only to those who ask."""
        with anyio.move_on_after(0.001, shield=True), suppress(Exception):
            await self.receive()


class Holder(Observer, ABC):
    """Keeps a reply back until `decide` releases or replaces it. Other responses pass at once."""

    def __init__(self, guard: Guard, capture: Capture, receive: Receive, send: Send) -> None:
        super().__init__(guard, capture, receive, send)
        self.held: deque[Message] = deque()
        self._deciding = False
        self._released = False
        self._substituted = False

    async def send(self, message: Message) -> None:
        if self._substituted:
            return
        self.capture.note_sent(message)
        if self._released or not self.capture.is_reply:
            await self._send(message)
            return
        self.held.append(dict(message))
        # Only once: a stream's keep-alive task can send while the decision is being made.
        if not self._deciding and (self.capture.ended or self.capture.body.overflowed):
            self._deciding = True
            await self.decide()

    @abstractmethod
    async def decide(self) -> None:
        """Called when the reply has ended, or has become too large to hold."""

    async def release(self) -> None:
        while self.held:
            await self._send(self.held.popleft())
            # A server does not pause by itself, however many pieces a stream has.
            if len(self.held) % _MESSAGES_AT_A_TIME == _MESSAGES_AT_A_TIME - 1:
                await anyio.lowlevel.cancel_shielded_checkpoint()
        self._released = True

    async def substitute(self, substitute: Substitute) -> None:
        self._substituted = True
        start = self.held[0] if self.held else {"status": HTTPStatus.OK.value, "headers": []}
        self.held.clear()
        for message in substitute.messages(start):
            await self._send(message)


class Enforcer(Holder):
    """Sends the reply only if it may be sent. Nothing of a reply that the app abandons goes out."""

    async def decide(self) -> None:
        self.inspection = inspection = await self.guard.inspector.inspect(self.capture)
        if not self.guard.enforcement.replaces(inspection.verdict):
            await self.release()
            return
        inspection.reply.replaced = True
        verdict = await self.guard.inspector.without_remembered_values(inspection)
        text = await self.guard.enforcement.fallback(verdict, replace(inspection.row(), verdict=verdict))
        await self.substitute(await self._saying(text))

    async def finish(self) -> None:
        inspection = self.inspection
        # A stream that looked whole may have proved to be cut since.
        if inspection is None or (self.capture.problem is not None and not inspection.reply.replaced):
            inspection = await self.guard.inspector.inspect(self.capture, inspection)
        await self.guard.record(inspection)

    async def _saying(self, text: str) -> Substitute:
        faults = self.guard.telemetry.faults
        try:
            if rewritten := await self.guard.inspector.rewritten(self.capture, text):
                return Substitute(*rewritten)
            advice = "It cannot be written in this reply's format, and went out with status 502."
            faults.report("fallback", f"{advice} Let `response` select the text's own field.")
        except Exception as error:
            faults.report("fallback", error)
        return as_error(text)


class Replayer(Holder):
    """Answers a replay with the reply as it was written and the facts behind it, and records nothing."""

    async def run(self, app: ASGIApp, scope: Scope) -> None:
        try:
            await super().run(app, scope)
        except Exception:
            # The app may well crash over a call that could not be answered. The envelope has said so.
            if not (self.capture.grounds.unanswered and self._substituted):
                raise

    async def send(self, message: Message) -> None:
        unanswered = self.capture.grounds.unanswered
        if unanswered and self.capture.status is None and not self._substituted:
            await self._answer()
        await super().send(message)

    async def decide(self) -> None:
        if self.capture.surely_whole or self.capture.body.overflowed:
            await self._answer()

    async def finish(self) -> None:
        unsent = self.held or (self.capture.status is None and not self._substituted)
        if (unsent and self.capture.grounds.unanswered) or (self.held and self.capture.raised is None):
            await self._answer()

    async def _answer(self) -> None:
        capture = self.capture
        if self.guard.enforcing:
            inspection = await self.guard.inspector.inspect(capture)
            inspection.reply.replaced = self.guard.enforcement.replaces(inspection.verdict)
        else:
            inspection = await self.guard.inspector.read(capture)
        if capture.grounds.unanswered:
            inspection.reply.problem = Cause.NOT_RECORDED.because(capture.grounds.unanswered)
        body = envelope.pack(inspection.reply, bytes(capture.body.data), capture.headers)
        await self.substitute(Substitute(body, REPLAY_MEDIA_TYPE, is_fallback=False))


async def begin_replay(grounds: Grounds, scope: Scope, receive: Receive, send: Send) -> Receive | None:
    """For a request with the secret: what the app is to receive, or None if it has been answered here."""
    if scope["method"] == "OPTIONS":
        await PlainTextResponse("", headers={CONFIRMED_HEADER: str(envelope.VERSION)})(scope, receive, send)
        return None
    if grounds.recording is None:
        try:
            grounds.recording, receive = await _take_recording(scope, receive)
        except (ValueError, TypeError, LookupError):
            refusal = f"The {RECORDING_HEADER} header does not fit the body, or is over the limit."
            await PlainTextResponse(refusal, HTTPStatus.BAD_REQUEST)(scope, receive, send)
            return None
        replays_under_way.add(grounds)
    return receive


async def _take_recording(scope: Scope, receive: Receive) -> tuple[envelope.Recording, Receive]:
    """Cut the recording off the front of the body, and leave the request as it was first made."""
    size = int(request_header(scope, _RECORDING_HEADER) or 0)
    if not size:
        return envelope.Recording(), receive
    if not 0 < size <= envelope.MAX_RECORDING:
        raise ValueError(size)
    data, more = bytearray(), True
    while more and len(data) < size:
        message = await receive()
        data += message.get("body", b"")
        more = message.get("more_body", False)
    recording = envelope.read_recording(bytes(data[:size]))
    rest = [{"type": "http.request", "body": bytes(data[size:]), "more_body": more}]
    scope["headers"] = [
        (name, b"%d" % (int(value) - size) if name == b"content-length" else value)
        for name, value in scope["headers"]
        if name != _RECORDING_HEADER
    ]

    async def receive_the_rest() -> Message:
        return rest.pop() if rest else await receive()

    return recording, receive_the_rest
