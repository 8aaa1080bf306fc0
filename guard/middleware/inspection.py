"""From a captured exchange to a verdict and a row."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Any

import anyio

from factbound.guard.errors import InputError
from factbound.guard.exact import Settings, check
from factbound.guard.faults import Faults
from factbound.guard.middleware.capture import Capture
from factbound.guard.middleware.requests import Asked, RequestReader
from factbound.guard.records import plain
from factbound.guard.rows import Request, Row
from factbound.guard.verdict import Finding, Verdict
from factbound.guard.wire.reader import ReplyReader, keys_seen
from factbound.guard.wire.reply import CHOICE_SEPARATOR, Cause, Reply
from factbound.guard.wire.selectors import as_context

# Facts are often absent from the first turns of a chat, so a few misses mean nothing.
MISSES_BEFORE_WARNING = 20
# More than this can take long enough for other chats to notice. Less is not worth a change of thread.
MOST_BYTES_ON_THE_LOOP = 32 * 1024

_WORTH_A_WARNING = (Cause.NO_MATCH, Cause.UNREADABLE, Cause.TOO_LARGE)


@dataclass(slots=True)
class Inspection:
    asked: Asked
    reply: Reply
    verdict: Verdict
    seconds: float = 0.0
    error_type: str | None = None
    """The exception's name, if the check itself failed."""

    def row(self, capture: Capture, trace_id: str | None = None, span_id: str | None = None) -> Row:
        reply = self.reply
        return Row(
            id=os.urandom(12).hex(),
            query=self.asked.stored_query,
            response=reply.response,
            facts=reply.facts,
            others=reply.others,
            context=reply.context,
            origin="trace",
            personal=True,
            time=capture.time.isoformat(timespec="microseconds"),
            request=self.asked.request,
            conversation=reply.conversation,
            ids=reply.ids,
            verdict=self.verdict,
            refused=reply.refused,
            replaced=reply.replaced,
            fallback_only=reply.fallback_only,
            status=capture.status,
            error=None
            if reply.problem is None or reply.problem.cause == Cause.NO_TEXT
            else reply.problem.reason,
            trace_id=trace_id,
            span_id=span_id,
        )


class Inspector:
    def __init__(
        self,
        requests: RequestReader,
        replies: ReplyReader,
        settings: Settings,
        faults: Faults,
        selectors: Mapping[str, str | None],
    ) -> None:
        """`selectors` are the user's own, by option, and are watched until they first match."""
        self.replies = replies
        self._requests = requests
        self._settings = settings
        self._faults = faults
        self._never_matched = {name: selector for name, selector in selectors.items() if selector}
        self._replies_read = 0
        self._has_facts = bool(selectors["facts"] or selectors["context"])
        self._thread = anyio.CapacityLimiter(1)

    async def inspect(self, capture: Capture) -> Inspection:
        """Never raises: a fault gives an unchecked verdict."""
        if _size(capture) > MOST_BYTES_ON_THE_LOOP:
            with anyio.CancelScope(shield=True):
                return await anyio.to_thread.run_sync(self._inspect, capture, limiter=self._thread)
        return self._inspect(capture)

    def _inspect(self, capture: Capture) -> Inspection:
        started = perf_counter()
        asked, reply, error_type = self._read_request(capture), None, None
        try:
            reply = self._read_reply(capture, asked)
            verdict = self._check(reply, asked.query) if reply.problem is None else reply.problem
        except Exception as error:
            self._faults.report("check", error)
            error_type = type(error).__name__
            verdict = Cause.FAULT.because(f"The check failed with {error_type}.")
        return Inspection(
            asked, reply or Reply(problem=verdict), verdict, perf_counter() - started, error_type
        )

    def _read_request(self, capture: Capture) -> Asked:
        """The client writes the request, so nothing in it may spare the reply its check."""
        try:
            return self._requests.read(capture)
        except Exception as error:
            self._faults.report("reading requests", error)
            return Asked(Request(capture.method, capture.route.path))

    def _read_reply(self, capture: Capture, asked: Asked) -> Reply:
        problem = capture.problem
        has_text = capture.is_reply and (problem is None or problem.cause == Cause.INCOMPLETE)
        reply = self.replies.read(bytes(capture.body.data), capture.headers) if has_text else Reply()
        if problem is not None:
            reply.problem = problem
        reply.conversation = asked.conversation or reply.conversation
        self._warn_of_misses(asked, reply)
        try:
            _add_grounds(reply, capture.grounds)
        except InputError as error:
            reason = f"What ground() was given cannot be used: {error}."
            self._faults.report("ground", reason)
            if reply.problem is None:
                reply.problem = Verdict.unchecked("unreadable_facts", reason)
        self._warn_of_no_facts(reply)
        return reply

    def _check(self, reply: Reply, query: str | None) -> Verdict:
        """Each choice stands alone, since the user may be shown any one of them."""
        findings: list[Finding] = []
        verdicts = []
        offset = 0
        for choice in reply.choices or (reply.response or "",):
            verdict = check(choice, reply.facts, reply.others, reply.context, query, settings=self._settings)
            verdicts.append(verdict)
            findings += [replace(f, start=f.start + offset, end=f.end + offset) for f in verdict.findings]
            offset += len(choice) + len(CHOICE_SEPARATOR)
        if findings:
            return Verdict(False, tuple(findings))
        return next((verdict for verdict in verdicts if not verdict.grounded), verdicts[0])

    def _warn_of_misses(self, asked: Asked, reply: Reply) -> None:
        if reply.problem is not None:
            if reply.problem.cause in _WORTH_A_WARNING:
                self._faults.report("reading replies", reply.problem.reason or "")
            return
        self._replies_read += 1
        for name, selector in list(self._never_matched.items()):
            found = asked.query if name == "query" else getattr(reply, name)
            keys = {"query": asked.keys, "conversation": asked.keys + reply.keys}.get(name, reply.keys)
            if found is not None or selector in keys:  # A key that is there but null is no misspelling.
                self._never_matched.pop(name, None)
            elif self._replies_read >= MISSES_BEFORE_WARNING:
                message = f"{name}={selector!r} has matched nothing in {self._replies_read} replies."
                self._faults.report(f"{name} selector", f"{message} {keys_seen(keys)}")

    def _warn_of_no_facts(self, reply: Reply) -> None:
        self._has_facts |= reply.facts is not None or reply.context is not None
        if not self._has_facts and self._replies_read >= MISSES_BEFORE_WARNING:
            advice = f"Give facts= or context=, or call ground(). {keys_seen(reply.keys)}"
            self._faults.report("no facts", f"None of {self._replies_read} replies had facts. {advice}")


def _size(capture: Capture) -> int:
    context = capture.grounds.get("context")
    passages = context if isinstance(context, list | tuple) else [context]
    return capture.request.size + capture.body.size + sum(len(p) for p in passages if isinstance(p, str))


def _add_grounds(reply: Reply, grounds: Mapping[str, Any]) -> None:
    for name, given in grounds.items():
        if (value := plain(given)) is None:
            raise InputError(f"{name} is a {type(given).__name__}; pass a record, a list or text")
        setattr(reply, name, as_context(value) if name == "context" else value)
