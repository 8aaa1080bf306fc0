"""What the user asked, and the request as it may be stored."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote

from factbound.guard.middleware.capture import Capture
from factbound.guard.middleware.redaction import Redactor
from factbound.guard.rows import Request
from factbound.guard.wire.decoding import content_type
from factbound.guard.wire.selectors import Selector, is_match, text_pieces

USUAL_QUERY = "query || message"

_FORM = "application/x-www-form-urlencoded"


@dataclass(slots=True)
class Asked:
    request: Request
    query: str | None = None
    """For the check, which must know what the user said even if that is not stored."""
    stored_query: str | None = None
    conversation: str | None = None
    keys: tuple[str, ...] = ()


class _Body(NamedTuple):
    fields: Any = None
    stored_fields: Any = None
    stored: Any = None
    text_type: str | None = None
    """The media type, when `stored` is text and not a JSON value."""


class RequestReader:
    """Selectors are tried on the body, the path's parameters and the query string, in that order."""

    def __init__(self, query: str, conversation: str | None, redactor: Redactor) -> None:
        self._query = Selector(query)
        self._conversation = Selector(conversation) if conversation else None
        self._redactor = redactor

    def read(self, capture: Capture) -> Asked:
        body = self._body(capture)
        query_string = capture.query_string.decode(errors="replace")
        stored_string = query_string and self._redactor.urlencoded(query_string)
        path = quote(capture.route.path, safe="/:@,+=")
        sources = (body.fields, capture.route.parameters, _fields(query_string))
        stored_sources = (body.stored_fields, capture.route.parameters, _fields(stored_string))
        query = self._text(sources)
        conversation = self._conversation and _first(self._conversation, stored_sources)
        return Asked(
            Request(capture.method, path, stored_string, body.stored, body.text_type),
            query,
            query if stored_sources == sources else self._text(stored_sources),
            None if conversation is None else str(conversation),
            tuple(key for source in sources if isinstance(source, dict) for key in source),
        )

    def _body(self, capture: Capture) -> _Body:
        try:
            # Whatever the label: browsers send JSON as text/plain, and curl as a form.
            value = json.loads(capture.request.data)
            stored = self._redactor.json(value)
            return _Body(value, stored, stored)
        except (ValueError, RecursionError):
            text = capture.request.data.decode(errors="replace")
        media_type, _ = content_type(capture.request_type)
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
        return "\n".join(text_pieces(match)) or None


def _fields(urlencoded: str) -> dict[str, str]:
    return dict(parse_qsl(urlencoded)) if urlencoded else {}


def _first(selector: Selector, sources: tuple[Any, ...]) -> Any:
    for source in sources:
        if source and is_match(match := selector(source)):
            return match
    return None
