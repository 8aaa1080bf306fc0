"""From a captured exchange to a verdict and a row."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any, TypeVar

import anyio

from factbound.guard.credentials import stand_in
from factbound.guard.errors import InputError
from factbound.guard.exact import Settings
from factbound.guard.fairness import LONG, postponing_full_collections, switching_often
from factbound.guard.faults import Faults
from factbound.guard.memory import Memory, key_of
from factbound.guard.middleware.capture import Capture
from factbound.guard.middleware.requests import Asked, RequestReader
from factbound.guard.reviews import Reviews
from factbound.guard.rows import Request, Row
from factbound.guard.serialising import dumps
from factbound.guard.turns import NO_FACTS, Turn, facts_are_unknown, follow, memo
from factbound.guard.verdict import DOUBT, Finding, Verdict
from factbound.guard.wire.reader import ReplyReader, keys_seen
from factbound.guard.wire.reply import CHOICE_SEPARATOR, Cause, ParsedReply
from factbound.guard.wire.selectors import as_context

T = TypeVar("T")

NO_MEMORY = "no_memory"

# Facts are often absent from the first turns of a chat, so a few misses mean nothing.
MISSES_BEFORE_WARNING = 20
# Past these, work can take long enough for other chats to notice. Less is not worth a change of thread.
MOST_BYTES_ON_THE_LOOP = 32 * 1024
MOST_CHECKED_ON_THE_LOOP = 8 * 1024
# What a check costs, in letters of the facts. Numbers cost most, and those of the reply most of all.
DIGIT_WEIGHT = 8
REPLY_WEIGHT = 10

_WORTH_A_WARNING = (Cause.NO_MATCH, Cause.UNREADABLE, Cause.TOO_LARGE)


@dataclass(slots=True)
class Inspection:
    """One request's exchange, first read and then checked."""

    capture: Capture
    asked: Asked
    reply: ParsedReply
    verdict: Verdict = NO_FACTS
    conversation: str | None = None
    memo: bytes | None = None
    earlier: Sequence[bytes] | None = ()
    """The memos of the conversation's earlier turns. None when the memory did not answer."""
    read_at: object = None
    """How things stood when the reply was read."""
    weight: int = 0
    """How much there is to check, in letters of the facts."""
    seconds: float = 0.0
    error_type: str | None = None
    """The exception's name, if the check itself failed."""

    def evidence(self) -> Row:
        reply = self.reply
        return Row(
            id="",
            query=self.asked.query,
            response=reply.response,
            facts=reply.facts,
            others=reply.others,
            context=reply.context,
            messages=reply.messages,
            calls=reply.calls,
            personal=True,
        )

    def row(self, trace_id: str | None = None, span_id: str | None = None) -> Row:
        """It holds what this turn brought, and nothing that was remembered."""
        reply, problem = self.reply, self.reply.problem
        return Row(
            id=os.urandom(12).hex(),
            query=self.asked.stored_query,
            response=reply.response,
            facts=reply.facts,
            others=reply.others,
            context=reply.context,
            messages=reply.messages,
            # A background task may have added to them, and a replay will need those too.
            calls=tuple(self.capture.grounds.calls),
            origin="trace",
            personal=True,
            time=self.capture.time.isoformat(timespec="microseconds"),
            request=self.asked.request,
            conversation=self.conversation,
            ids=reply.ids,
            verdict=self.verdict,
            refused=reply.refused,
            replaced=reply.replaced,
            fallback_only=reply.fallback_only,
            status=self.capture.status,
            error=None if problem is None or problem.cause == Cause.NO_TEXT else problem.reason,
            response_id=reply.response_id,
            trace_id=trace_id,
            span_id=span_id,
        )


class Inspector:
    """`read` and `inspect` never raise: a fault gives an unchecked verdict."""

    def __init__(
        self,
        requests: RequestReader,
        replies: ReplyReader,
        settings: Settings,
        reviews: Reviews,
        memory: Memory | None,
        faults: Faults,
        selectors: Mapping[str, str | None],
    ) -> None:
        self.replies, self.memory = replies, memory
        self._requests, self._settings, self._reviews, self._faults = requests, settings, reviews, faults
        self._misses = _Misses(selectors, faults)
        # Only one thread runs Python at a time. There are several so that no check waits for a longer one,
        # but huge inputs take turns, which bounds their memory.
        self._threads = anyio.CapacityLimiter(4), anyio.CapacityLimiter(1)

    async def read(self, capture: Capture, before: Inspection | None = None) -> Inspection:
        """Read the exchange, and remember it. `before` is an earlier reading, which may still hold."""
        state = capture.problem, capture.grounds.changes
        if before is not None and before.read_at == state:
            return before
        inspection = Inspection(capture, _NOTHING_ASKED, ParsedReply(), read_at=state)
        size = capture.request.size + capture.body.size + capture.grounds.size(MOST_BYTES_ON_THE_LOOP)
        if size > MOST_BYTES_ON_THE_LOOP or is_long(capture):
            await self._in_thread(self._read, inspection, size)
        else:
            self._timed(self._read, inspection)
        if before is not None:
            inspection.earlier = before.earlier
        if self.memory and inspection.memo and (before is None or before.memo != inspection.memo):
            key = key_of(inspection.conversation or "", replayed=capture.grounds.recording is not None)
            earlier = await self._exchange(self.memory, key, inspection.memo)
            inspection.earlier = earlier if before is None else before.earlier
        return inspection

    async def inspect(self, capture: Capture, before: Inspection | None = None) -> Inspection:
        inspection = await self.read(capture, before)
        reply = inspection.reply
        if reply.problem is not None:
            inspection.verdict = reply.problem
        elif inspection.earlier is None:
            inspection.verdict = Verdict.unchecked(NO_MEMORY, "The memory store did not answer.")
        elif (
            weight := inspection.weight + sum(map(weight_of, inspection.earlier))
        ) > MOST_CHECKED_ON_THE_LOOP:
            await self._in_thread(self._check, inspection, weight)
        else:
            self._timed(self._check, inspection)
        return inspection

    async def without_remembered_values(self, inspection: Inspection) -> Verdict:
        """The verdict, expecting only what this turn's facts say: a client can give another's id."""
        verdict = inspection.verdict
        if not inspection.earlier or not (verdict.findings or verdict.doubts):
            return verdict
        alone = (await self.inspect(inspection.capture, replace(inspection, earlier=()))).verdict
        own = {(found.start, found.end): found for found in (*alone.findings, *alone.doubts)}

        def told(marks: tuple[Finding, ...]) -> tuple[Finding, ...]:
            return tuple(own.get((m.start, m.end)) or replace(m, expected=None, field=None) for m in marks)

        return replace(verdict, findings=told(verdict.findings), doubts=told(verdict.doubts))

    async def _exchange(self, memory: Memory, key: bytes, left: bytes) -> list[bytes] | None:
        try:
            return await memory.exchange(key, left)
        except Exception as error:
            self._faults.report("memory", error)
            return None

    async def off_the_loop(self, work: Callable[[], T], size: int) -> T:
        """A request that is being cancelled still gets its verdict."""
        work = postponing_full_collections()(work) if size > LONG else work
        with anyio.CancelScope(shield=True):
            done: T = await anyio.to_thread.run_sync(
                switching_often()(work), limiter=self._threads[size > LONG]
            )
        return done

    async def _in_thread(self, step: Callable[[Inspection], None], inspection: Inspection, size: int) -> None:
        try:
            await self.off_the_loop(partial(self._timed, step, inspection), size)
        except RuntimeError as error:  # The system has no thread to spare.
            self._failed(inspection, error)

    def _timed(self, step: Callable[[Inspection], None], inspection: Inspection) -> None:
        started = perf_counter()
        try:
            step(inspection)
        except Exception as error:
            self._failed(inspection, error)
        inspection.seconds += perf_counter() - started

    def _failed(self, inspection: Inspection, error: Exception) -> None:
        self._faults.report("check", error)
        inspection.error_type = type(error).__name__
        inspection.verdict = Cause.FAULT.because(f"The check failed with {inspection.error_type}.")
        if inspection.reply.response is None:
            inspection.reply.problem = inspection.verdict

    def _read(self, inspection: Inspection) -> None:
        capture = inspection.capture
        asked = inspection.asked = self._read_request(capture)
        problem = capture.problem
        has_text = capture.is_reply and (problem is None or problem.cause == Cause.INCOMPLETE)
        reply = ParsedReply()
        if has_text:
            reply = self.replies.read(bytes(capture.body.data), capture.headers, asked.body)
        if problem is not None:
            reply.problem = problem
        if self._requests.secret_id:
            inspection.conversation = asked.conversation or (
                reply.conversation and stand_in(reply.conversation)
            )
        else:
            inspection.conversation = reply.conversation = asked.conversation or reply.conversation
        self._misses.note_selectors(asked, reply)
        self._add_grounds(reply, capture)
        inspection.reply = reply

        evidence = dumps([asked.query, reply.facts, reply.others, reply.context, reply.messages, reply.calls])
        inspection.weight = weight_of(evidence) + REPLY_WEIGHT * weight_of(
            (reply.response or "").encode(errors="replace")
        )
        if self.memory is not None and inspection.conversation is not None:
            inspection.memo = memo(inspection.evidence())

    def _read_request(self, capture: Capture) -> Asked:
        """The client writes the request, so nothing in it may spare the reply its check."""
        try:
            return self._requests.read(capture)
        except Exception as error:
            self._faults.report("reading requests", error)
            return Asked(Request(capture.method, capture.route.path))

    def _add_grounds(self, reply: ParsedReply, capture: Capture) -> None:
        grounds = capture.grounds
        reply.calls, reason = tuple(grounds.calls), grounds.unusable
        try:
            for name, value in grounds.read(reply.response).items():
                setattr(reply, name, as_context(value) if name == "context" else value)
        except InputError as error:
            reason = f"What ground() was given cannot be used: {error}."
        if reason:
            self._faults.report("ground", reason)
            if reply.problem is None:
                reply.problem = Verdict.unchecked("unreadable_facts", reason)
        if reply.messages is None and (reply.calls or reply.facts is not None or reply.context is not None):
            reply.messages = reply.history
        if reply.messages:
            reply.messages = _before_the_reply(reply.messages, reply.response)

    def _check(self, inspection: Inspection) -> None:
        turn = follow(inspection.evidence(), inspection.earlier or ())
        unknown = facts_are_unknown(turn.row)
        self._misses.note_facts(not unknown, inspection.reply)
        # Without a memory, what a follow-up repeats cannot be told from what it invents.
        if unknown and self.memory is None:
            verdict = NO_FACTS
        elif len(inspection.reply.choices) > 1:
            verdict = self._check_each(turn, inspection.reply.choices)
        else:
            verdict = turn.checked(self._settings)
        if verdict.cause == Cause.FAULT:
            self._faults.report("check", verdict.reason or "")
            inspection.error_type = "_OTHER"  # OpenTelemetry's word for an error of no known type.
        inspection.verdict = self._reviews.apply(verdict, turn.row)[0] if self._reviews else verdict

    def _check_each(self, turn: Turn, choices: Sequence[str]) -> Verdict:
        """Each choice stands alone, since the user may be shown any one of them."""
        findings: list[Finding] = []
        doubts: list[Finding] = []
        unchecked, offset = None, 0
        for choice in choices:
            verdict = turn.checked(self._settings, choice)
            for marks, found in (findings, verdict.findings), (doubts, verdict.doubts):
                marks += [replace(f, start=f.start + offset, end=f.end + offset) for f in found]
            if verdict.grounded is None and verdict.cause != DOUBT and unchecked is None:
                unchecked = verdict
            offset += len(choice) + len(CHOICE_SEPARATOR)
        return Verdict.of(tuple(findings), tuple(doubts)) if findings or unchecked is None else unchecked


_NOTHING_ASKED = Asked(Request())


def weight_of(text: bytes) -> int:
    return len(text) + (DIGIT_WEIGHT - 1) * (len(text) - len(text.translate(None, b"0123456789")))


def is_long(capture: Capture) -> bool:
    """Whether reading the reply can take a while. A compressed one may be of any length."""
    return capture.body.size > MOST_BYTES_ON_THE_LOOP or "content-encoding" in capture.headers


def _before_the_reply(messages: list[dict[str, Any]], response: str | None) -> list[dict[str, Any]]:
    """A framework's list of messages ends with the reply itself."""
    last = messages[-1]
    is_reply = last["role"] == "assistant" and not last.get("tool_calls") and last.get("content") == response
    return messages[:-1] if is_reply and len(messages) > 1 else messages


class _Misses:
    """Warns of options that look mistaken. The user's own selectors are watched until they first match."""

    def __init__(self, selectors: Mapping[str, str | None], faults: Faults) -> None:
        self._faults = faults
        self._never_matched = {name: selector for name, selector in selectors.items() if selector}
        self._replies_read = 0
        self._has_facts = bool(selectors["facts"] or selectors["context"] or selectors["messages"])

    def note_selectors(self, asked: Asked, reply: ParsedReply) -> None:
        if reply.problem is not None:
            if reply.problem.cause in _WORTH_A_WARNING:
                self._faults.report("reading replies", reply.problem.reason or "")
            return
        self._replies_read += 1
        for name, selector in list(self._never_matched.items()):
            found = asked.query if name == "query" else getattr(reply, name)
            keys = asked.keys if name == "query" else reply.keys
            keys = asked.keys + keys if name in ("conversation", "messages") else keys
            if found is not None or selector in keys:  # A key that is there but null is no misspelling.
                self._never_matched.pop(name, None)
            elif self._replies_read >= MISSES_BEFORE_WARNING:
                message = f"{name}={selector!r} has matched nothing in {self._replies_read} replies."
                self._faults.report(f"{name} selector", f"{message} {keys_seen(keys)}")

    def note_facts(self, known: bool, reply: ParsedReply) -> None:
        self._has_facts |= known
        if not self._has_facts and self._replies_read >= MISSES_BEFORE_WARNING:
            advice = f"Give facts= or context=, call ground(), or mark a @tool. {keys_seen(reply.keys)}"
            self._faults.report("no facts", f"None of {self._replies_read} replies had facts. {advice}")
