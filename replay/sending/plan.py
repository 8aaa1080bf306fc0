"""What to send: rows gathered into conversations, and the request for each turn."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.messages import Message, chat_messages
from factbound.guard.rows import Request, Row
from factbound.guard.store.lines import in_utc
from factbound.guard.wire import PRESETS, ReplyReader, Selector
from factbound.guard.wire.selectors import text_pieces
from factbound.replay.sending.templates import Template
from factbound.scoring.aliases import ALIASES
from factbound.scoring.gate import recorded

Conversation = Sequence[Row]

_CONVERSATION_NAMES = ("chat", "conversation", "session", "thread")
_MOST_LEVELS = 100
# These protocols fix a request's shape, so a question needs no --body.
_PRESET_BODIES = {
    "ag-ui": {
        "threadId": "{{conversation}}",
        "runId": "{{id}}",
        "messages": "{{messages}}",
        "state": {},
        "tools": [],
        "context": [],
        "forwardedProps": {},
    },
}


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
    messages: str | None = None
    refused: str | None = None
    conversation: str | None = None
    open_path: str | None = None
    open_body: str | None = None
    open_id: str = "id"
    fresh_ids: bool = False
    recorded_tools: bool = False


class Plan:
    """Checks that every row can be sent, so that no run fails halfway over a row's shape."""

    def __init__(
        self, rows: Iterable[Row], shape: Shape, max_bytes: int, *, keep_recorded: bool = False
    ) -> None:
        """With `keep_recorded`, each transcript also carries what production answered, as a baseline."""
        self._keep_recorded = keep_recorded
        if shape.open_body and not shape.open_path:
            raise ConfigError("--open-body needs --open-path.")
        if shape.fresh_ids and shape.open_path:
            raise ConfigError(
                "--fresh-ids is for ids that the client chooses. Leave it out with --open-path."
            )
        self.shape, self._max_bytes = shape, max_bytes
        self._readers: dict[tuple[str, ...], ReplyReader] = {}
        self.reader([])
        self.opening_reader = ReplyReader(ids=[shape.open_id], max_bytes=max_bytes)
        self._path = Template("--path", shape.path) if shape.path else None
        self._open_path = Template("--open-path", shape.open_path) if shape.open_path else None
        self._open_body = Template.of_json("--open-body", shape.open_body) if shape.open_body else None
        preset_query = PRESETS[shape.preset].selectors.get("query") if shape.preset else None
        self._query = Selector(shape.query or preset_query or "message")

        self.rows = [self._case(row) for row in rows]
        self.effects = sorted(
            {call.name for row in self.rows for call in row.effects}.union(getattr(rows, "effects", ()))
        )
        """The tools with side effects that the input shows, also in rows that a sample left out."""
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
        """The reader that also finds these ids."""
        if (key := tuple(ids)) not in self._readers:
            self._readers[key] = self._new_reader(key)
        return self._readers[key]

    def _new_reader(self, ids: Iterable[str]) -> ReplyReader:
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
        return ReplyReader(
            shape.preset, *selectors, ids=ids, max_bytes=self._max_bytes, messages=shape.messages
        )

    def opening(self, first: Row) -> Request | None:
        if self._open_path is None:
            return None
        fields = _fields(first, None, [])
        body = self._open_body.as_body(fields) if self._open_body else {}
        return _at(Request(body=body), self._open_path.as_path(fields))

    def request(self, row: Row, conversation: Any, history: list[Message]) -> Request:
        """The row's recorded request, or one made from its question."""
        if row.error:
            return row.request or Request()
        fields = _fields(row, conversation, history)
        if self.shape.preset == "ag-ui":
            fields["messages"] = [
                {"id": str(number), **each} for number, each in enumerate(fields["messages"])
            ]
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
        if self.shape.preset in _PRESET_BODIES:
            return Template("--preset", _PRESET_BODIES[self.shape.preset])
        if self._query.path is None:
            raise ConfigError("""Say how a question is sent, as in --body '{"messages": "{{messages}}"}'.""")
        body: Any = "{{query}}"
        for key in reversed(self._query.path):
            body = {key: body}
        return Template("--query", body)

    def _case(self, row: Row) -> Row:
        """What replay may know of a row. Its `response` is kept only to be taken out of later requests.

        A case with an `error` cannot be sent.
        """
        error = None
        if row.request and _is_too_deep(row.request.body):
            error = f"not sent: the recorded request is nested more than {_MOST_LEVELS} levels deep"
            row = replace(row, request=replace(row.request, body=None))
        row = recorded.keeping_recorded(row) if self._keep_recorded else recorded.without_recorded(row)
        asked = "".join(text_pieces(self._query(row.request.body))) if row.request else None
        return Row(
            id=row.id,
            query=row.query or asked or None,
            response=row.response if row.request and row.conversation is not None else None,
            messages=None if row.request else _earlier_turns(row),
            calls=row.calls,
            error=error,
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


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(_MOST_LEVELS + 1):
        containers = (
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        )
        if not (level := [item for container in containers for item in container]):
            return False
    return True


def _earlier_turns(row: Row) -> list[Message] | None:
    """What was said before the row's question. The candidate brings its own prompt and tools."""
    with suppress(InputError):
        said = [each for each in chat_messages(row.messages or []) if each["role"] in ("user", "assistant")]
        asked = [
            place
            for place, each in enumerate(said)
            if each["role"] == "user" and each["content"] == row.query
        ]
        earlier = said[: asked[-1]] if asked else said
        return [
            {"role": each["role"], "content": each["content"]} for each in earlier if each["content"]
        ] or None
    return None


def conversation_key(row: Row) -> tuple[str, str]:
    return ("row", row.id) if row.conversation is None else ("conversation", row.conversation)


def _conversations(rows: Iterable[Row]) -> list[Conversation]:
    gathered: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        gathered.setdefault(conversation_key(row), []).append(row)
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
        **recorded.without_recorded(row).extra,
        "id": row.id,
        "query": row.query,
        "conversation": conversation,
        "messages": [*history, {"role": "user", "content": row.query}],
        "body": row.request.body if row.request else None,
    }


def _at(request: Request, address: str) -> Request:
    path, _, query_string = address.partition("?")
    return replace(request, path=path, query_string=query_string or request.query_string)
