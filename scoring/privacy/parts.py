"""Visiting every piece of text in a row."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode

from factbound.guard.rows import Request, Row
from factbound.scoring.privacy.fields import Path

Visit = Callable[[str, Path], str]

FROM_USER = frozenset({"query", "request", "extra", "error", "ids"})
RECORDS = frozenset({"facts", "others"})
FROM_LOOKUP = RECORDS | {"context"}
_PARTS = ("query", "response", "facts", "others", "context", "error", "ids", "extra")

_MAX_DEPTH = 100
_FORM = re.compile(r"[\w.%\[\]-]+=\S*")
_PLAIN_KEY = re.compile(r"[A-Za-z_]*")


def rewrite(row: Row, visit: Visit) -> dict[str, Any]:
    """The row's parts, with each string, number and key as `visit` returns it."""
    parts = {name: _value(getattr(row, name), (name,), visit) for name in _PARTS}
    return parts | {"request": row.request and _request(row.request, visit)}


def _value(value: Any, path: Path, visit: Visit, depth: int = 0) -> Any:
    if value is None:
        return None
    if isinstance(value, str):
        return visit(value, path)
    if depth > _MAX_DEPTH:
        return "[TOO_DEEP]"
    if isinstance(value, list | tuple):
        return [_value(item, path, visit, depth + 1) for item in value]
    if isinstance(value, dict | Mapping):
        return {
            _key(str(key), path, visit): _value(item, (*path, str(key)), visit, depth + 1)
            for key, item in value.items()
        }
    return value if (text := visit(str(value), path)) == str(value) else text


def _key(key: str, path: Path, visit: Visit) -> str:
    """A record may be keyed by an e-mail address or a phone."""
    return key if _PLAIN_KEY.fullmatch(key) else visit(key, path[:1])


def _request(request: Request, visit: Visit) -> Request:
    path = unquote(request.path)
    clean_path = visit(path, ("request",))
    is_form = isinstance(request.body, str) and _FORM.fullmatch(request.body)
    return replace(
        request,
        path=request.path if clean_path == path else quote(clean_path, safe="/[]"),
        query_string=_form(request.query_string, visit),
        body=_form(request.body, visit) if is_form else _value(request.body, ("request", "body"), visit),
    )


def _form(encoded: str, visit: Visit) -> str:
    pairs = parse_qsl(encoded, keep_blank_values=True) if encoded else []
    clean = [(_key(key, ("request",), visit), visit(value, ("request", key))) for key, value in pairs]
    return encoded if clean == pairs else urlencode(clean, safe="[]")
