"""From a captured exchange to a verdict and a row."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import Any

import anyio

from factbound.guard.credentials import stand_in
from factbound.guard.errors import InputError
from factbound.guard.faults import Faults
from factbound.guard.memory import Memory, key_of
from factbound.guard.middleware.capture import Capture
from factbound.guard.middleware.examining import Examiner
from factbound.guard.middleware.requests import Asked
from factbound.guard.middleware.scheduling import MOST_BYTES_ON_THE_LOOP, REPLY_WEIGHT, Scheduler, weight_of
from factbound.guard.rows import Request, Row
from factbound.guard.serialising import dumps
from factbound.guard.turns import NO_FACTS, memo
from factbound.guard.verdict import Finding, Verdict
from factbound.guard.wire.reader import keys_seen
from factbound.guard.wire.reply import Cause, ParsedReply
from factbound.guard.wire.selectors import as_context

NO_MEMORY = "no_memory"

# Facts are often absent from the first turns of a chat, so a few misses mean nothing.
MISSES_BEFORE_WARNING = 20

_WORTH_A_WARNING = (Cause.NO_MATCH, Cause.UNREADABLE, Cause.TOO_LARGE)
_LONGEST_WAIT_FOR_A_TURN = 5


@dataclass(slots=True, eq=False)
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
        """What the check sees."""
        return self._row(id="", query=self.asked.query, calls=self.reply.calls)

    def row(self, trace_id: str | None = None, span_id: str | None = None) -> Row:
        """What is stored. It holds what this turn brought, and nothing that was remembered."""
        reply, problem = self.reply, self.reply.problem
        return self._row(
            id=os.urandom(12).hex(),
            query=self.asked.stored_query,
            # A background task may have added to them, and a replay will need those too.
            calls=tuple(self.capture.grounds.calls),
            origin="trace",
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

    def _row(self, **more: Any) -> Row:
        reply = self.reply
        return Row(
            response=reply.response,
            facts=reply.facts,
            others=reply.others,
            context=reply.context,
            messages=reply.messages,
            personal=True,
            **more,
        )


class Inspector:
    """`read` and `inspect` never raise: a fault gives an unchecked verdict."""

    def __init__(
        self,
        examiner: Examiner,
        memory: Memory | None,
        faults: Faults,
        selectors: Mapping[str, str | None],
        *,
        use_processes: bool,
    ) -> None:
        self.memory, self._faults = memory, faults
        self._secret_id = examiner.requests.secret_id
        self._scheduler = Scheduler(examiner, faults, use_processes=use_processes)
        self._misses = _Misses(selectors, faults)
        self._unremembered: set[Inspection] = set()
        """Replies that their clients already have, and that are not in the memory yet."""

    async def read(
        self, capture: Capture, before: Inspection | None = None, *, sent: bool = False
    ) -> Inspection:
        """Read the exchange, and remember it. `before` is an earlier reading, which may still hold.

        `sent` says that the client has the reply, and so may already be asking its next question.
        """
        state = capture.problem, capture.grounds.changes
        if before is not None and before.read_at == state:
            return before
        inspection = Inspection(capture, _NOTHING_ASKED, ParsedReply(), read_at=state)
        ahead = list(self._unremembered) if sent else []
        if sent:
            self._unremembered.add(inspection)
        try:
            with self._timed(inspection):
                await self._read(inspection)
            if before is not None:
                inspection.earlier = before.earlier
            if self.memory and inspection.memo and (before is None or before.memo != inspection.memo):
                await self._wait_for_earlier_turns(inspection, ahead)
                earlier = await self._exchange(self.memory, inspection, inspection.memo)
                inspection.earlier = earlier if before is None else before.earlier
        finally:
            self._unremembered.discard(inspection)
        return inspection

    async def inspect(self, capture: Capture, before: Inspection | None = None) -> Inspection:
        inspection = await self.read(capture, before)
        if inspection.reply.problem is not None:
            inspection.verdict = inspection.reply.problem
        elif inspection.earlier is None:
            inspection.verdict = Verdict.unchecked(NO_MEMORY, "The memory store did not answer.")
        else:
            with self._timed(inspection):
                await self._check(inspection, inspection.earlier)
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

    async def rewritten(self, capture: Capture, text: str) -> tuple[bytes, str] | None:
        body = bytes(capture.body.data)
        return await self._scheduler.reading(
            3 * _size(capture), Examiner.rewrite, text, body, capture.headers
        )

    async def _wait_for_earlier_turns(self, inspection: Inspection, ahead: list[Inspection]) -> None:
        """A long reply may still be being read, and until then its conversation is unknown."""

        def may_be_ours(other: Inspection) -> bool:
            return other in self._unremembered and other.conversation in (None, inspection.conversation)

        if any(map(may_be_ours, ahead)):
            with anyio.move_on_after(_LONGEST_WAIT_FOR_A_TURN, shield=True):
                while any(map(may_be_ours, ahead)):
                    await anyio.sleep(0.002)

    async def _exchange(self, memory: Memory, inspection: Inspection, left: bytes) -> list[bytes] | None:
        key = key_of(inspection.conversation or "", replayed=inspection.capture.grounds.recording is not None)
        try:
            return await memory.exchange(key, left)
        except Exception as error:
            self._faults.report("memory", error)
            return None

    @contextmanager
    def _timed(self, inspection: Inspection) -> Iterator[None]:
        started = perf_counter()
        try:
            yield
        except Exception as error:
            self._faults.report("check", error)
            inspection.error_type = type(error).__name__
            inspection.verdict = Cause.FAULT.because(f"The check failed with {inspection.error_type}.")
            if inspection.reply.response is None:
                inspection.reply.problem = inspection.verdict
        inspection.seconds += perf_counter() - started

    async def _read(self, inspection: Inspection) -> None:
        capture, problem = inspection.capture, inspection.capture.problem
        has_text = capture.is_reply and (problem is None or problem.cause == Cause.INCOMPLETE)
        size = capture.request.size + _size(capture)
        asked, reply = await self._parse(capture, bytes(capture.body.data) if has_text else None, size)
        if problem is not None:
            reply.problem = problem
        named = reply.conversation
        if self._secret_id:
            named = named and stand_in(named)
        else:
            reply.conversation = asked.conversation or named
        # Clients that send an empty id have no conversation in common.
        inspection.asked, inspection.conversation = asked, asked.conversation or named or None
        self._misses.note_selectors(asked, reply)
        size += capture.grounds.size(MOST_BYTES_ON_THE_LOOP)
        await self._scheduler.here(partial(self._complete, inspection, reply), size)

    async def _parse(self, capture: Capture, body: bytes | None, size: int) -> tuple[Asked, ParsedReply]:
        """The client writes the request, so nothing in it may spare the reply its check."""
        try:
            return await self._scheduler.reading(
                size, Examiner.read, capture.incoming(), body, capture.headers
            )
        except Exception as error:
            self._faults.report("reading requests", error)
        asked = Asked(Request(capture.method, capture.route.path))
        return asked, await self._scheduler.reading(size, Examiner.read_reply, asked, body, capture.headers)

    def _complete(self, inspection: Inspection, reply: ParsedReply) -> None:
        """Add what the handler and its tools gave, weigh the whole, and write the turn's memo."""
        self._add_grounds(reply, inspection.capture)
        inspection.reply = reply
        given = [
            inspection.asked.query,
            reply.facts,
            reply.others,
            reply.context,
            reply.messages,
            reply.calls,
        ]
        said = (reply.response or "").encode(errors="replace")
        inspection.weight = weight_of(dumps(given)) + REPLY_WEIGHT * weight_of(said)
        if self.memory is not None and inspection.conversation is not None:
            inspection.memo = memo(inspection.evidence())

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

    async def _check(self, inspection: Inspection, earlier: Sequence[bytes]) -> None:
        weight = inspection.weight + sum(map(weight_of, earlier))
        inspection.verdict, had_facts = await self._scheduler.checking(
            weight, Examiner.check, inspection.evidence(), earlier, inspection.reply.choices
        )
        self._misses.note_facts(had_facts, inspection.reply)
        if inspection.verdict.cause == Cause.FAULT:
            self._faults.report("check", inspection.verdict.reason or "")
            inspection.error_type = "_OTHER"  # OpenTelemetry's word for an error of no known type.


_NOTHING_ASKED = Asked(Request())


def _size(capture: Capture) -> int:
    """Roughly how much there is to read in the reply. A compressed one may be of any length."""
    if "content-encoding" in capture.headers:
        return max(10 * capture.body.size, MOST_BYTES_ON_THE_LOOP + 1)
    return capture.body.size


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
