"""The costly steps of an inspection. They take and give plain values, so they can run in another process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from factbound.guard.exact import Settings
from factbound.guard.middleware.capture import Incoming
from factbound.guard.middleware.requests import Asked, RequestReader
from factbound.guard.reviews import Reviews
from factbound.guard.rows import Row
from factbound.guard.turns import NO_FACTS, Turn, facts_are_unknown, follow
from factbound.guard.verdict import DOUBT, Finding, Verdict
from factbound.guard.wire.decoding import content_type
from factbound.guard.wire.framing import Body, declared_framing, serialise
from factbound.guard.wire.reader import ReplyReader
from factbound.guard.wire.reply import CHOICE_SEPARATOR, ParsedReply

Headers = Mapping[str, str]


class Checked(NamedTuple):
    verdict: Verdict
    had_facts: bool


@dataclass(frozen=True, slots=True)
class Examiner:
    requests: RequestReader
    replies: ReplyReader
    settings: Settings
    reviews: Reviews
    remembers: bool

    def read(self, request: Incoming, body: bytes | None, headers: Headers) -> tuple[Asked, ParsedReply]:
        asked = self.requests.read(request)
        return asked, self.read_reply(asked, body, headers)

    def read_reply(self, asked: Asked, body: bytes | None, headers: Headers) -> ParsedReply:
        return ParsedReply() if body is None else self.replies.read(body, headers, asked.body)

    def check(self, row: Row, earlier: Sequence[bytes], choices: Sequence[str]) -> Checked:
        turn = follow(row, earlier)
        unknown = facts_are_unknown(turn.row)
        # Without a memory, what a follow-up repeats cannot be told from what it invents.
        if unknown and not self.remembers:
            verdict = NO_FACTS
        elif len(choices) > 1:
            verdict = self._check_each(turn, choices)
        else:
            verdict = turn.checked(self.settings)
        return Checked(self.reviews.apply(verdict, turn.row)[0] if self.reviews else verdict, not unknown)

    def _check_each(self, turn: Turn, choices: Sequence[str]) -> Verdict:
        """Each choice stands alone, since the user may be shown any one of them."""
        findings: list[Finding] = []
        doubts: list[Finding] = []
        unchecked, offset = None, 0
        for choice in choices:
            verdict = turn.checked(self.settings, choice)
            for marks, found in (findings, verdict.findings), (doubts, verdict.doubts):
                marks += [replace(f, start=f.start + offset, end=f.end + offset) for f in found]
            if verdict.grounded is None and verdict.cause != DOUBT and unchecked is None:
                unchecked = verdict
            offset += len(choice) + len(CHOICE_SEPARATOR)
        return Verdict.of(tuple(findings), tuple(doubts)) if findings or unchecked is None else unchecked

    def rewrite(self, text: str, old: bytes, headers: Headers) -> tuple[bytes, str] | None:
        """The app's body saying `text`, with its type. None if it would not read back as just that."""
        label, reader = headers.get("content-type", ""), self.replies
        media_type, charset = content_type(label)
        if charset != "utf-8":
            label = f"{media_type}; charset=utf-8"
        try:
            body = reader.format.rewrite(reader.parse(old, headers), text)
        except Exception:
            body = reader.format.rewrite(Body(declared_framing(media_type), []), text)
        data = serialise(body)
        said = reader.read(data, {"content-type": label}).response or ""
        words, wanted = "".join(said.split()), "".join(text.split())
        return (data, label) if words and not words.replace(wanted, "") else None
