"""What to send: rows gathered into conversations, and the request for each turn."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.rows import Request, Row
from factbound.guard.store.lines import in_utc
from factbound.guard.wire import PRESETS, ReplyReader, Selector
from factbound.guard.wire.selectors import text_pieces
from factbound.replay.sending.templates import Template
from factbound.scoring.aliases import ALIASES

Conversation = Sequence[Row]
Message = dict[str, str | None]

_CONVERSATION_NAMES = ("chat", "conversation", "session", "thread")


@dataclass(frozen=True, kw_only=True)
class Shape:
    """How the app's requests and replies look. The fields are the options of `replay send`."""

    path: str | None = None
    body: str | None = None
    preset: str | None = None
    query: str | None = None
    response: str | None = None
    facts: str | None = None
    others: str | None = None
    context: str | None = None
    refused: str | None = None
    conversation: str | None = None
    open_path: str | None = None
    open_body: str | None = None
    open_id: str = "id"
    fresh_ids: bool = False


class Plan:
    """Checks that every row can be sent, so that no run fails halfway over a row's shape."""

    def __init__(self, rows: Iterable[Row], shape: Shape, max_bytes: int) -> None:
        if shape.open_body and not shape.open_path:
            raise ConfigError("--open-body needs --open-path.")
        if shape.fresh_ids and shape.open_path:
            raise ConfigError(
                "--fresh-ids is for ids that the client chooses. Leave it out with --open-path."
            )
        self.shape, self._max_bytes = shape, max_bytes
        self.reader([])
        self.opening_reader = ReplyReader(ids=[shape.open_id], max_bytes=max_bytes)
        self._path = Template("--path", shape.path) if shape.path else None
        self._open_path = Template("--open-path", shape.open_path) if shape.open_path else None
        self._open_body = Template.of_json("--open-body", shape.open_body) if shape.open_body else None
        preset_query = PRESETS[shape.preset].selectors.get("query") if shape.preset else None
        self._query = Selector(shape.query or preset_query or "message")

        self.rows = [self._case(row) for row in rows]
        self.conversations = _conversations(self.rows)
        for turns in self.conversations:
            self.opening(turns[0])
            for row in turns:
                self.request(row, row.conversation, [])

    @property
    def conversation_names(self) -> Sequence[str]:
        """What a request may call its conversation's id."""
        return [self.shape.conversation] if self.shape.conversation else _CONVERSATION_NAMES

    def reader(self, ids: Iterable[str]) -> ReplyReader:
        shape = self.shape
        selectors = (
            shape.response,
            shape.facts,
            shape.others,
            shape.context,
            shape.refused,
            shape.conversation,
        )
        # As one of `ids`, a conversation's id keeps its JSON type.
        ids = [*ids, shape.conversation] if shape.conversation else ids
        return ReplyReader(shape.preset, *selectors, ids=ids, max_bytes=self._max_bytes)

    def opening(self, first: Row) -> Request | None:
        if self._open_path is None:
            return None
        fields = _fields(first, None, [])
        body = self._open_body.as_body(fields) if self._open_body else {}
        return _at(Request(body=body), self._open_path.as_path(fields))

    def request(self, row: Row, conversation: Any, history: list[Message]) -> Request:
        """The row's recorded request, or one made from its question."""
        fields = _fields(row, conversation, history)
        if row.request is None and not row.query:
            raise InputError(f"row {row.id} has no `query` and no `request`, so there is nothing to send.")
        request = row.request or Request(body=self._body.as_body(fields))
        return _at(request, self._path.as_path(fields)) if self._path else request

    @cached_property
    def _body(self) -> Template:
        if self.shape.body:
            template = Template.of_json("--body", self.shape.body)
            if not (template.names | (self._path.names if self._path else set())) - {"conversation", "id"}:
                raise ConfigError("--body would ask every row the same thing. Put {{query}} in it.")
            return template
        if self._query.path is None:
            raise ConfigError("""Say how a question is sent, as in --body '{"messages": "{{messages}}"}'.""")
        body: Any = "{{query}}"
        for key in reversed(self._query.path):
            body = {key: body}
        return Template("--query", body)

    def _case(self, row: Row) -> Row:
        """What replay may know of a row. Its `response` is kept only to be taken out of later requests."""
        asked = "".join(text_pieces(self._query(row.request.body))) if row.request else None
        return Row(
            id=row.id,
            query=row.query or asked or None,
            response=row.response if row.request and row.conversation is not None else None,
            answerable=row.answerable,
            personal=row.personal,
            time=row.time,
            request=row.request,
            conversation=row.conversation,
            turn=row.turn,
            ids=row.ids,
            weight=row.weight,
            extra={key: value for key, value in row.extra.items() if ALIASES.get(key, "query") == "query"},
        )


def conversation_of(row: Row) -> tuple[str, str]:
    return ("row", row.id) if row.conversation is None else ("conversation", row.conversation)


def _conversations(rows: Iterable[Row]) -> list[Conversation]:
    gathered: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        gathered.setdefault(conversation_of(row), []).append(row)
    return [_in_order(turns) for turns in gathered.values()]


def _in_order(turns: list[Row]) -> Conversation:
    if all(row.turn is not None for row in turns):
        turn, count = Counter(row.turn for row in turns).most_common(1)[0]
        if count > 1:
            raise InputError(f"conversation {turns[0].conversation!r} has {count} rows for turn {turn}.")
        return sorted(turns, key=lambda row: row.turn or 0)
    if all(row.time for row in turns):
        return sorted(turns, key=lambda row: in_utc(row.time or ""))
    return turns


def _fields(row: Row, conversation: Any, history: list[Message]) -> dict[str, Any]:
    return {
        **row.extra,
        "id": row.id,
        "query": row.query,
        "conversation": conversation,
        "messages": [*history, {"role": "user", "content": row.query}],
        "body": row.request.body if row.request else None,
    }


def _at(request: Request, address: str) -> Request:
    path, _, query_string = address.partition("?")
    return replace(request, path=path, query_string=query_string or request.query_string)
