"""Playing one conversation against the candidate, turn by turn."""

import uuid
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple

import httpx

from factbound.guard.errors import FactboundError
from factbound.guard.messages import Message
from factbound.guard.rows import Request, Row
from factbound.guard.wire import ParsedReply, envelope
from factbound.guard.wire.reply import CHOICE_SEPARATOR, Cause
from factbound.replay.sending.courier import Courier, Parcel
from factbound.replay.sending.failures import Failure, NoText, RowFailure
from factbound.replay.sending.plan import Conversation, Plan
from factbound.replay.sending.renaming import NotIssued, Renaming, ReplyRenaming, holds

_MOST_MESSAGES = 8


class Exchange(NamedTuple):
    transcript: Row
    reply: ParsedReply | None = None
    failure: Failure | None = None


class Dialogue:
    """Transcripts keep the recorded ids, so that they can be replayed in their turn."""

    def __init__(self, turns: Conversation, plan: Plan, courier: Courier, client: httpx.AsyncClient) -> None:
        self._turns, self._plan, self._courier, self._client = turns, plan, courier, client
        self._recorded_id = turns[0].conversation
        self._live_id: Any = None
        self._id_goes_again = False
        self._ids = Renaming()
        self._responses = ReplyRenaming()
        self._history: list[Message] = list(turns[0].messages or ())

    async def play(self) -> AsyncIterator[Exchange]:
        self._client.cookies.clear()
        failed = False
        for number, case in enumerate(self._turns, 1):
            row = self._blank_transcript(case, number)
            if failed:
                yield Exchange(replace(row, error="not sent: an earlier turn of the conversation failed"))
                continue
            try:
                if case.error:
                    raise RowFailure(case.error)
                if number == 1:
                    await self._open(case)
                    row = self._blank_transcript(case, number)
                yield await self._ask(case, row, number - 1)
            except Failure as failure:
                failed = True
                error = self._courier.redact_error(str(failure))
                yield Exchange(replace(row, status=failure.status, error=error), failure=failure)
            except FactboundError:
                raise
            except Exception as fault:
                failed = True
                yield Exchange(
                    replace(row, error=f"replay could not handle this row ({type(fault).__name__})")
                )

    def _blank_transcript(self, case: Row, number: int) -> Row:
        has_id = case.request is not None or self._live_id is not None
        request = self._plan.request(case, self._recorded_id if has_id else None, self._history)
        return replace(
            case,
            response=None,
            messages=None,
            calls=(),
            error=None,
            origin="replay",
            time=datetime.now(UTC).isoformat(),
            # A client that keeps the history sends production's replies back. The candidate gets its own.
            request=self._responses.apply(request),
            turn=number if case.turn is None and case.conversation is not None else case.turn,
        )

    async def _open(self, first: Row) -> None:
        """Settle the conversation's id, as far as it can be known before the first turn."""
        shape = self._plan.shape
        if opening := self._plan.opening(first):
            self._use_id(await self._issued_by(opening))
        elif shape.fresh_ids or not (first.request or shape.conversation):
            self._use_id(str(uuid.uuid4()))
        elif first.request and not holds(first.request, self._plan.conversation_names, self._recorded_id):
            chosen_here = self._courier.names_conversation and not shape.conversation
            self._use_id(str(uuid.uuid4()) if chosen_here else None)
        else:
            self._id_goes_again = first.request is not None

    def _parcel(self, request: Request, position: int) -> Parcel:
        conversation = self._recorded_id if self._live_id is None and self._id_goes_again else self._live_id
        if not (self._plan.shape.recorded_tools or any(turn.effects for turn in self._turns)):
            return Parcel(request, conversation)
        calls = [self._ids.in_calls(turn.calls) for turn in self._turns]
        wrap = partial(
            envelope.with_recording,
            calls_by_turn=calls,
            turn=position,
            recorded_tools=self._plan.shape.recorded_tools,
        )
        return Parcel(request, conversation, wrap)

    async def _issued_by(self, opening: Request) -> Any:
        try:
            delivery = await self._courier.deliver(self._client, self._parcel(opening, 0))
        except Failure as failure:
            failure.summary = f"the opening request failed: {failure.summary}"
            raise
        reply = self._plan.opening_reader.read(delivery.body, delivery.headers)
        issued = reply.ids.get(self._plan.shape.open_id)
        if issued is None and not self._client.cookies:
            wanted = self._plan.shape.open_id
            raise NotIssued(f"the opening reply has no {wanted!r}, only {', '.join(reply.keys) or 'text'}")
        return issued

    def _use_id(self, issued: Any) -> None:
        self._live_id = issued
        if self._recorded_id is not None:
            self._ids.add("the conversation's id", self._plan.conversation_names, self._recorded_id, issued)

    async def _ask(self, case: Row, row: Row, position: int) -> Exchange:
        if case.request and row.request:
            request = self._ids.apply(row.request)
        else:
            request = self._plan.request(case, self._live_id, self._history)
            if position and self._live_id is None and self._plan.shape.conversation:
                raise NotIssued("the candidate did not give the conversation's id")
        delivery = await self._courier.deliver(self._client, self._parcel(request, position))
        reply = _usable(self._plan.reader(case.ids).read(delivery.body, delivery.headers, request.body))
        redact = self._courier.redact_reply
        transcript = replace(
            row,
            response=redact(reply.response or ""),
            facts=redact(reply.facts),
            others=redact(reply.others),
            context=redact(reply.context),
            messages=redact(reply.messages),
            calls=tuple(map(redact, reply.calls)),
            response_id=reply.response_id,
            refused=reply.refused,
            replaced=reply.replaced,
            fallback_only=reply.fallback_only,
            status=delivery.status,
        )
        self._remember(case, reply, transcript.response)
        if transcript.calls:
            transcript = replace(transcript, calls=self._ids.undone().in_calls(transcript.calls))
        return Exchange(transcript, reply)

    def _remember(self, case: Row, reply: ParsedReply, response: str | None) -> None:
        issued = reply.ids.get(self._plan.shape.conversation or "", reply.conversation)
        if issued is not None and (self._live_id is None or not self._plan.shape.open_path):
            self._use_id(issued)
        for selector, recorded in case.ids.items():
            self._ids.add(selector, [selector], recorded, reply.ids.get(selector))
        # An agent's reply may be several messages, which a client keeps apart. The last is the answer.
        parts = case.response.split(CHOICE_SEPARATOR) if case.response else []
        endings = {CHOICE_SEPARATOR.join(parts[start:]) for start in range(min(len(parts), _MOST_MESSAGES))}
        for ending in endings - {"", *(row.query for row in self._turns)}:
            self._responses.add("a reply", ["content", "text"], ending, response)
        self._history += [{"role": "user", "content": case.query}, {"role": "assistant", "content": response}]


def _usable(reply: ParsedReply) -> ParsedReply:
    """An empty reply is the build's own doing, for the gate to decide on. Other problems are errors."""
    problem = reply.problem
    if problem is None or problem.cause == Cause.NO_TEXT:
        return reply
    if problem.cause == Cause.NOT_RECORDED:
        raise RowFailure(str(problem.reason))
    if problem.cause != Cause.NO_MATCH:
        raise Failure(str(problem.reason))
    if reply.refused:
        return reply
    raise NoText(str(problem.reason))
