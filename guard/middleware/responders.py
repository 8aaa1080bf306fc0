"""What happens to one request's messages: observed, enforced, or answered for a replay."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factbound.guard.faults import Faults
from factbound.guard.middleware.capture import Capture
from factbound.guard.middleware.enforcement import Enforcement
from factbound.guard.middleware.inspection import Inspection, Inspector
from factbound.guard.middleware.recording import Recorder
from factbound.guard.middleware.substitutes import Substitute, as_error, for_replay, in_same_format


@dataclass(frozen=True, slots=True)
class Guard:
    """What every request shares."""

    inspector: Inspector
    enforcement: Enforcement
    recorder: Recorder
    faults: Faults
    enforcing: bool


class Observer:
    """Forwards every message at once, and checks when the app has finished."""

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
        self.capture.note_sent(message)
        await self._send(message)

    async def finish(self) -> None:
        inspection = await self.guard.inspector.inspect(self.capture)
        await self.guard.recorder.record(inspection, self.capture)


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
        self._released = True

    async def substitute(self, substitute: Substitute) -> None:
        self._substituted = True
        start = self.held[0]
        self.held.clear()
        for message in substitute.messages(start):
            await self._send(message)


class Enforcer(Holder):
    """Sends the reply only if it may be sent. Nothing of a reply that the app abandons goes out."""

    _inspection: Inspection | None = None

    async def decide(self) -> None:
        self._inspection = inspection = await self.guard.inspector.inspect(self.capture)
        if not self.guard.enforcement.replaces(inspection.verdict):
            await self.release()
            return
        inspection.reply.replaced = True
        text = await self.guard.enforcement.fallback(inspection.verdict, inspection.row(self.capture))
        await self.substitute(self._saying(text))

    async def finish(self) -> None:
        inspection = self._inspection
        # A stream that looked whole may have proved to be cut since.
        if inspection is None or (inspection.verdict.grounded and self.capture.problem is not None):
            inspection = await self.guard.inspector.inspect(self.capture)
        await self.guard.recorder.record(inspection, self.capture)

    def _saying(self, text: str) -> Substitute:
        try:
            if substitute := in_same_format(text, self.capture, self.guard.inspector.replies):
                return substitute
            advice = "It cannot be written in this reply's format, and went out with status 502."
            self.guard.faults.report("fallback", f"{advice} Let `response` select the text's own field.")
        except Exception as error:
            self.guard.faults.report("fallback", error)
        return as_error(text)


class Replayer(Holder):
    """Answers a replay with the reply as it was written and the facts behind it, and records nothing."""

    async def decide(self) -> None:
        if self.capture.surely_whole or self.capture.body.overflowed:
            await self._answer()

    async def finish(self) -> None:
        if self.held and self.capture.raised is None:
            await self._answer()

    async def _answer(self) -> None:
        inspection = await self.guard.inspector.inspect(self.capture)
        if self.guard.enforcing:
            inspection.reply.replaced = self.guard.enforcement.replaces(inspection.verdict)
        await self.substitute(for_replay(inspection.reply, self.capture))
