"""Sending every conversation of a plan, side by side."""

import asyncio
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import httpx

from factbound.guard.credentials import is_credential
from factbound.guard.errors import FactboundError
from factbound.guard.exact import Settings
from factbound.guard.rows import Request, Row
from factbound.guard.turns import follow, memo
from factbound.guard.verdict import FAULT, Verdict
from factbound.guard.wire import REPLAY_HEADER, REPLAY_SECRET_VARIABLE, envelope
from factbound.replay.sending.builds import source_state
from factbound.replay.sending.courier import Courier, Limits, Parcel
from factbound.replay.sending.credentials import header_value
from factbound.replay.sending.dialogue import Dialogue
from factbound.replay.sending.failures import BadStatus, Failure, TargetError, Watchdog
from factbound.replay.sending.in_process import AppTarget
from factbound.replay.sending.journal import Journal
from factbound.replay.sending.plan import Conversation, Plan, conversation_key
from factbound.replay.sending.targets import NewClient, Target, UrlTarget
from factbound.scoring.fingerprints import fingerprint

Queue = Iterator[tuple[int, Conversation]]

_MOST_PATHS_ASKED = 10


def find_target(name: str) -> Target:
    return UrlTarget(name) if "://" in name else AppTarget(name)


class Replay:
    """One run. Nothing is imported, written or sent until `resume` or `send`."""

    def __init__(
        self,
        plan: Plan,
        target: Target,
        *,
        journal: Path,
        headers: Mapping[str, str],
        secret: str | None,
        limits: Limits,
        settings: Settings,
        build: str | None = None,
        own_files: Collection[Path] = (),
    ) -> None:
        """`build` is the user's name for the candidate. `own_files` are what the run reads and writes."""
        self._build, self._own_files = build, [path.resolve() for path in (journal, *own_files)]
        self.plan, self.target, self.journal_path = plan, target, journal
        self._limits, self._settings = limits, settings
        self.headers = dict(headers)
        self._secret_given = bool(secret)
        if secret := target.secret(secret):
            self.headers[REPLAY_HEADER.lower()] = header_value("the replay secret", secret)
        self._courier = Courier(target.url, self.headers, limits)
        self._watchdog = Watchdog(target.name)
        self._journal: Journal | None = None
        self._transcripts: dict[tuple[str, str], list[Row]] = {}
        self.saved = 0
        """How many rows the journal holds."""
        self.reused: list[Row] = []
        """The transcripts that an earlier run gave."""
        self.needs_promise = bool(plan.effects or plan.shape.recorded_tools)
        """Whether the candidate must confirm that it answers tool calls from the recording."""
        self.keys: dict[str, None] = {}
        """The top-level keys that replies had."""
        self.secret_ignored = False
        self.last_failure: Failure | None = None

    @property
    def missing(self) -> list[Conversation]:
        return [
            turns for turns in self.plan.conversations if conversation_key(turns[0]) not in self._transcripts
        ]

    def resume(self) -> None:
        """Take over the answers that an interrupted run got from the same build for the same cases."""
        self._journal = self._new_journal()
        self._journal.load()
        for turns in self.plan.conversations:
            if answers := self._journal.answers(turns):
                self._transcripts[conversation_key(turns[0])] = answers
                self.reused += answers
        self.saved = len(self.reused)

    def send(self, on_row: Callable[[], object] = lambda: None) -> list[Row]:
        """A transcript for each row, in input order but for turns that were out of theirs."""
        journal = self._journal or self._new_journal()
        journal.start()
        try:
            if self.missing:
                asyncio.run(self._send(journal, on_row))
        except TargetError as error:
            raise TargetError(self._courier.redact_error(str(error))) from None
        finally:
            journal.close()
        # Checked only now, so that no request waits for the check of another's reply.
        turns = {name: self._checked(rows) for name, rows in self._transcripts.items()}
        return [next(turns[conversation_key(row)]) for row in self.plan.rows]

    def _new_journal(self) -> Journal:
        ordinary = {name: value for name, value in self.headers.items() if not is_credential(name, "header")}
        setup = self.target.build(), self._build, self.plan.shape, sorted(self.headers), ordinary
        # The files here are only a guess at what a URL serves, so the user's name for it replaces them.
        named_url = self._build and isinstance(self.target, UrlTarget)
        sources = {} if named_url else source_state(self.target.folders(), self._own_files)
        return Journal(self.journal_path, fingerprint(setup), sources)

    async def _send(self, journal: Journal, on_row: Callable[[], object]) -> None:
        missing = self.missing
        queue = enumerate(missing)
        async with self.target.running(self._limits.max_bytes) as new_client:
            if self.needs_promise:
                await self._get_promise(new_client)
            try:
                async with asyncio.TaskGroup() as workers:
                    for _ in range(min(self._limits.concurrency, len(missing))):
                        workers.create_task(self._work(queue, new_client, journal, on_row))
            except* FactboundError as errors:
                raise errors.exceptions[0] from None

    async def _get_promise(self, new_client: NewClient) -> None:
        """Ask on each route, without reaching a handler, whether the middleware there holds our secret."""
        if REPLAY_HEADER.lower() not in self.headers:
            raise self._no_promise("no replay secret is set")
        rows = [row for row in self.plan.rows if row.effects] or self.plan.rows
        paths = dict.fromkeys(self.plan.request(row, row.conversation, []).path for row in rows)
        async with new_client() as client:
            for path in list(paths)[:_MOST_PATHS_ASKED]:
                try:
                    answer = await self._courier.deliver(client, Parcel(Request("OPTIONS", path)))
                except Failure as failure:
                    if isinstance(failure, BadStatus) and failure.status in (400, 404, 405):
                        raise self._no_promise("it did not confirm the replay secret") from None
                    raise self._no_promise(
                        f"it did not confirm the replay secret ({failure.summary})"
                    ) from None
                if not envelope.confirms(answer.headers):
                    raise self._no_promise("it did not confirm the replay secret")

    def _no_promise(self, cause: str, outcome: str = "No conversation was sent") -> TargetError:
        effects = ", ".join(self.plan.effects)
        danger = f"could really run {effects}" if effects else "cannot answer tools from the recording"
        return TargetError(
            f"{self.target.name} {danger}: {cause}. {outcome}. The candidate needs GroundingMiddleware from "
            f"this version of factbound, and the same {REPLAY_SECRET_VARIABLE} as replay."
        )

    async def _work(
        self, queue: Queue, new_client: NewClient, journal: Journal, on_row: Callable[[], object]
    ) -> None:
        # A client for each worker keeps cookies apart, and one shared pool slows down as it grows.
        async with new_client() as client:
            for number, turns in queue:
                transcripts = await self._play(number, turns, client, on_row)
                self._transcripts[conversation_key(turns[0])] = transcripts
                if not any(row.error for row in transcripts):
                    journal.save(turns, transcripts)
                    self.saved += len(transcripts)

    async def _play(
        self, number: int, turns: Conversation, client: httpx.AsyncClient, on_row: Callable[[], object]
    ) -> list[Row]:
        transcripts = []
        async for transcript, reply, failure in Dialogue(turns, self.plan, self._courier, client).play():
            transcripts.append(transcript)
            if reply:
                self.keys |= dict.fromkeys(reply.keys)
                self.secret_ignored |= self._secret_given and not reply.privileged
                if self.needs_promise and not reply.privileged:
                    raise self._no_promise("it answered a request as if it were live", "The run was stopped")
            if failure:
                self.last_failure = failure
                self._watchdog.note(number, failure, any_answer=self.saved > 0, personal=transcript.personal)
            on_row()
        return transcripts

    def _checked(self, conversation: list[Row]) -> Iterator[Row]:
        """Each turn with its verdict, reached as the gate reaches it: with the earlier turns in view."""
        memos: list[bytes] = []
        for row in conversation:
            if row.response is not None:
                verdict = self._verdict(row, memos)
                error = (verdict.reason or "The check failed.") if verdict.cause == FAULT else None
                row = replace(row, verdict=verdict, error=error)
            if len(conversation) > 1:
                memos.append(memo(row))
            yield row

    def _verdict(self, row: Row, memos: list[bytes]) -> Verdict:
        try:
            return follow(row, memos).checked(self._settings)
        except Exception as fault:
            return Verdict.unchecked(FAULT, f"The check failed with {type(fault).__name__}.")
