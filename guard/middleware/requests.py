"""What the user asked, and the request as it may be stored: without credentials or omitted fields."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, unquote_plus

from factbound.guard.credentials import is_credential, stand_in
from factbound.guard.errors import ConfigError
from factbound.guard.fairness import parse_json
from factbound.guard.middleware.capture import Incoming
from factbound.guard.rows import Request
from factbound.guard.wire.decoding import content_type
from factbound.guard.wire.selectors import Selector, is_match, text_pieces

USUAL_QUERY = "query || message"
MAX_LEVELS = 100
"""A body that is nested more deeply is not stored."""

_FORM = "application/x-www-form-urlencoded"


@dataclass(slots=True)
class Asked:
    request: Request
    query: str | None = None
    """For the check, which must know what the user said even if that is not stored."""
    stored_query: str | None = None
    conversation: str | None = None
    body: Any = None
    """The stored body's fields, which may hold the conversation so far."""
    keys: tuple[str, ...] = ()


class _Body(NamedTuple):
    fields: Any = None
    stored_fields: Any = None
    stored: Any = None
    text_type: str | None = None
    """The media type, when `stored` is text and not a JSON value."""


class RequestReader:
    """Selectors are tried on the body, the path's parameters and the query string, in that order."""

    def __init__(self, query: str, conversation: str | None, omit: str | Iterable[str]) -> None:
        self._query = Selector(query)
        self._conversation = Selector(conversation) if conversation else None
        id_name = self._conversation.path[-1] if self._conversation and self._conversation.path else ""
        self.secret_id = id_name if is_credential(id_name) else None
        """The field's name, if a conversation's id is a credential too. Traces then hold a stand-in."""
        self._redactor = _Redactor(omit, self.secret_id)

    def read(self, request: Incoming) -> Asked:
        body = self._body(request)
        query_string = request.query_string.decode(errors="replace")
        stored_string = query_string and self._redactor.urlencoded(query_string)
        path = quote(request.route.path, safe="/:@,+=")
        sources = (body.fields, request.route.parameters, _fields(query_string))
        stored_sources = (body.stored_fields, request.route.parameters, _fields(stored_string))
        query = self._text(sources)
        # A body that is too deep to store still belongs to its conversation.
        named_in = sources if body.stored_fields is None and not self.secret_id else stored_sources
        conversation = self._conversation and _first(self._conversation, named_in)
        return Asked(
            Request(request.method, path, stored_string, body.stored, body.text_type),
            query,
            query if stored_sources == sources else self._text(stored_sources),
            None if conversation is None else str(conversation),
            body.stored_fields,
            tuple([key for source in sources if isinstance(source, dict) for key in source]),
        )

    def _body(self, request: Incoming) -> _Body:
        try:
            # Whatever the label: browsers send JSON as text/plain, and curl as a form.
            value = parse_json(request.body)
        except (ValueError, RecursionError):
            return self._text_body(request)
        try:
            stored = self._redactor.json(value)
        except RecursionError:
            return _Body(value)
        return _Body(value, stored, stored)

    def _text_body(self, request: Incoming) -> _Body:
        text = request.body.decode(errors="replace")
        media_type, _ = content_type(request.content_type)
        if not text or text.lstrip().startswith(("{", "[")):
            return _Body()  # In broken JSON a credential could not be found.
        if media_type == _FORM:
            stored = self._redactor.urlencoded(text)
            return _Body(_fields(text), _fields(stored), stored, media_type)
        return _Body(text, text, text, media_type) if media_type == "text/plain" else _Body()

    def _text(self, sources: tuple[Any, ...]) -> str | None:
        match = _first(self._query, sources)
        if match is None and isinstance(sources[0], str):
            return sources[0]
        if isinstance(match, str):
            return match or None
        with suppress(RecursionError):
            return "\n".join(text_pieces(match)) or None
        return None


def _fields(urlencoded: str) -> dict[str, str]:
    return dict(parse_qsl(urlencoded)) if urlencoded else {}


def _first(selector: Selector, sources: tuple[Any, ...]) -> Any:
    for source in sources:
        if source and is_match(match := selector(source)):
            return match
    return None


class _Redactor:
    def __init__(self, omit: str | Iterable[str], secret_id: str | None) -> None:
        """A name is left out at any depth. `user.email` is `email` only where it is inside `user`.

        `secret_id` names a credential that is also the conversation's id. It gets a stand-in.
        """
        names = [omit] if isinstance(omit, str) else list(omit)
        if not all(isinstance(name, str) and name for name in names):
            raise ConfigError(f"omit is {omit!r}. Give field names, such as omit=['lat', 'user.email'].")
        self._endings = tuple(f".{name.casefold()}" for name in names)
        self._secret_id = secret_id

    def json(self, value: Any, place: str = "", levels: int = MAX_LEVELS) -> Any:
        if isinstance(value, str):
            return self._json_text(value, place, levels) if value.startswith(("{", "[")) else value
        if not isinstance(value, dict | list):
            return value
        if not levels:
            raise RecursionError
        if isinstance(value, list):
            return [self.json(item, place, levels - 1) for item in value]
        kept = {}
        for name, item in value.items():
            inner = f"{place}.{name}" if self._endings else ""
            if name == self._secret_id and item is not None:
                kept[name] = stand_in(str(item))
            elif not (is_credential(name) or (inner and inner.casefold().endswith(self._endings))):
                kept[name] = self.json(item, inner, levels - 1)
        return kept

    def _json_text(self, text: str, place: str, levels: int) -> str:
        """JSON inside a string. It keeps its spelling unless something is left out of it."""
        with suppress(ValueError):
            value = parse_json(text)
            if (kept := self.json(value, place, levels)) != value:
                return json.dumps(kept, ensure_ascii=False)
        return text

    def urlencoded(self, text: str) -> str:
        """A query string or a form. What stays keeps its spelling and order."""
        kept = []
        for pair in text.split("&"):
            quoted, _, value = pair.partition("=")
            name = unquote_plus(quoted).replace("[", ".").replace("]", "").rstrip(".")
            if name == self._secret_id:
                kept.append(f"{quoted}={stand_in(unquote_plus(value))}")
            elif not (is_credential(name, "url") or f".{name}".casefold().endswith(self._endings)):
                kept.append(pair)
        return "&".join(kept)
