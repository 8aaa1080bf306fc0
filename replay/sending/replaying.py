"""Sending every conversation of a plan, side by side."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import httpx

from factbound.guard.errors import FactboundError
from factbound.guard.exact import Settings, check
from factbound.guard.rows import Row
from factbound.guard.wire import REPLAY_HEADER
from factbound.replay.sending.courier import Courier, Limits
from factbound.replay.sending.credentials import header_value, is_credential
from factbound.replay.sending.dialogue import Dialogue
from factbound.replay.sending.failures import Failure, TargetError, Watchdog
from factbound.replay.sending.in_process import AppTarget
from factbound.replay.sending.journal import Journal
from factbound.replay.sending.plan import Conversation, Plan, conversation_of
from factbound.replay.sending.targets import NewClient, Target, UrlTarget
from factbound.scoring.fingerprints import fingerprint

Queue = Iterator[tuple[int, Conversation]]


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
    ) -> None:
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
        self.keys: dict[str, None] = {}
        """The top-level keys that replies had."""
        self.secret_ignored = False
        self.last_failure: Failure | None = None

    @property
    def missing(self) -> list[Conversation]:
        return [
            turns for turns in self.plan.conversations if conversation_of(turns[0]) not in self._transcripts
        ]

    def resume(self) -> None:
        """Take over the answers that an interrupted run got from the same build for the same cases."""
        self._journal = self._new_journal()
        self._journal.load()
        for turns in self.plan.conversations:
            if answers := self._journal.answers(turns):
                self._transcripts[conversation_of(turns[0])] = answers
                self.saved += len(answers)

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
        turns = {name: iter(rows) for name, rows in self._transcripts.items()}
        # Checked only now, so that no request waits for the check of another's reply.
        return [self._checked(next(turns[conversation_of(row)])) for row in self.plan.rows]

    def _new_journal(self) -> Journal:
        ordinary = {name: value for name, value in self.headers.items() if not is_credential(name)}
        setup = self.target.build(), self.plan.shape, sorted(self.headers), ordinary
        return Journal(self.journal_path, fingerprint(setup))

    async def _send(self, journal: Journal, on_row: Callable[[], object]) -> None:
        missing = self.missing
        queue = enumerate(missing)
        async with self.target.running(self._limits.max_bytes) as new_client:
            try:
                async with asyncio.TaskGroup() as workers:
                    for _ in range(min(self._limits.concurrency, len(missing))):
                        workers.create_task(self._work(queue, new_client, journal, on_row))
            except* FactboundError as errors:
                raise errors.exceptions[0] from None

    async def _work(
        self, queue: Queue, new_client: NewClient, journal: Journal, on_row: Callable[[], object]
    ) -> None:
        # A client for each worker keeps cookies apart, and one shared pool slows down as it grows.
        async with new_client() as client:
            for number, turns in queue:
                transcripts = await self._play(number, turns, client, on_row)
                self._transcripts[conversation_of(turns[0])] = transcripts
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
            if failure:
                self.last_failure = failure
                self._watchdog.note(number, failure, any_answer=self.saved > 0, personal=transcript.personal)
            on_row()
        return transcripts

    def _checked(self, row: Row) -> Row:
        if row.response is None:
            return row
        verdict = check(row.response, row.facts, row.others, row.context, row.query, settings=self._settings)
        return replace(row, verdict=verdict)
