"""Which requests are chats, and a copy of each such exchange, taken from the messages as they pass."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from http import HTTPStatus
from typing import NamedTuple

from starlette.routing import compile_path
from starlette.types import Message, Scope

from factbound.guard.errors import ConfigError
from factbound.guard.grounds import Grounds
from factbound.guard.verdict import Verdict
from factbound.guard.wire.decoding import too_large
from factbound.guard.wire.reply import CLIENT_LEFT, Cause

_ROUTE = re.compile(r"(?:(?P<method>[A-Z]+) +)?(?P<path>/[^\s?*]*)")
_NEVER_CHATS = ("HEAD", "OPTIONS")
POSTS_BEFORE_WARNING = 20
_FILE_MESSAGES = ("http.response.pathsend", "http.response.zerocopysend")


class Route(NamedTuple):
    pattern: str
    parameters: dict[str, str]
    path: str
    """The request's path as this server is sent it, without a proxy's prefix."""


class Incoming(NamedTuple):
    """A request, as far as it is kept."""

    method: str
    route: Route
    query_string: bytes
    content_type: str
    body: bytes


class Routes:
    def __init__(self, paths: str | Iterable[str], root_path: str = "") -> None:
        """`root_path` is that of a wrapped FastAPI app, which puts it in the scope only after we look."""
        self._routes = [_compile(path) for path in ([paths] if isinstance(paths, str) else paths)]
        self._root_path = root_path
        self._ever_matched = False
        self._posts_missed = 0
        if not self._routes:
            raise ConfigError("paths is empty. Name the routes to guard, such as paths=['/chat'].")

    def match(self, scope: Scope) -> Route | None:
        """A pattern may be written with a mount's prefix or without it. Call this before the app runs."""
        if scope["method"] in _NEVER_CHATS:
            return None
        path, root = scope["path"], scope.get("root_path", "")
        spellings = [path]
        if root or self._root_path:
            path = _below(_below(path, scope.get("app_root_path", root)), self._root_path)
            spellings += [path, _below(scope["path"], root)]
        for spelling in map(_tidy, spellings):
            for method, pattern, regex in self._routes:
                if method in (None, scope["method"]) and (found := regex.match(spelling)):
                    self._ever_matched = True
                    return Route(pattern, found.groupdict(), path)
        return None

    def note_miss(self, scope: Scope) -> str | None:
        """A warning, given once, when it looks as if a typo has left the chat unguarded."""
        if self._ever_matched or scope["method"] != "POST":
            return None
        self._posts_missed += 1
        if self._posts_missed != POSTS_BEFORE_WARNING:
            return None
        patterns = [pattern for _, pattern, _ in self._routes]
        return f"paths={patterns} matched none of the first {POSTS_BEFORE_WARNING} POST requests."


def _compile(route: str) -> tuple[str | None, str, re.Pattern[str]]:
    found = _ROUTE.fullmatch(route) if isinstance(route, str) else None
    if found is None:
        raise ConfigError(f"paths holds {route!r}. Write '/chat', '/chats/{{id}}/messages' or 'POST /chat'.")
    try:
        regex, _, _ = compile_path(_tidy(found["path"]))
    except (AssertionError, ValueError) as error:
        raise ConfigError(f"paths holds {route!r}: {error}") from error
    return found["method"], found["path"], regex


def _below(path: str, root: str) -> str:
    root = root.rstrip("/")
    return path[len(root) :] or "/" if root and f"{path}/".startswith(f"{root}/") else path


def _tidy(path: str) -> str:
    """Some frameworks serve `//chat/` as `/chat`, which must not be a way around the guard."""
    return "/" + "/".join(filter(None, path.strip().split("/")))


class Buffer:
    """A body's bytes, until there are too many."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self.data = bytearray()

    @property
    def overflowed(self) -> bool:
        return self.size > self.limit

    def add(self, chunk: bytes) -> None:
        self.size += len(chunk)
        if self.size > self.limit:
            self.data.clear()
        else:
            self.data += chunk


class Capture:
    """Note each message before passing it on: middleware further out may change it in place."""

    def __init__(self, scope: Scope, route: Route, grounds: Grounds, limit: int) -> None:
        self.time = datetime.now(UTC)
        self.route = route
        self.grounds = grounds
        self.method: str = scope["method"]
        self.query_string: bytes = scope.get("query_string", b"")
        self.request_type = (request_header(scope, b"content-type") or b"").decode("latin-1")
        self.request = Buffer(limit)

        self.status: int | None = None
        self.headers: dict[str, str] = {}
        self.body = Buffer(limit)
        self.from_file = False
        self.streamed = False
        self.ended = False
        self.client_left = False
        self.raised: type[BaseException] | None = None

    def incoming(self) -> Incoming:
        return Incoming(
            self.method, self.route, self.query_string, self.request_type, bytes(self.request.data)
        )

    def note_received(self, message: Message) -> None:
        if message["type"] == "http.request":
            self.request.add(message.get("body", b""))
        elif message["type"] == "http.disconnect" and not self.ended:
            # The same message also follows every finished response.
            self.client_left = True

    def note_sent(self, message: Message) -> None:
        kind = message["type"]
        if kind == "http.response.body":
            self.body.add(message.get("body", b""))
            self.ended = not message.get("more_body", False)
            self.streamed |= not self.ended
        elif kind == "http.response.start":
            self.status = message["status"]
            message["headers"] = list(message.get("headers", ()))  # It may be an iterator.
            self.headers = _joined(message["headers"])
        elif kind in _FILE_MESSAGES:
            self.from_file = True
            self.ended = not message.get("more_body", False)

    @property
    def is_reply(self) -> bool:
        """Not an error, a redirect, an empty acknowledgement, or the chat's own page."""
        if self.status is None or not 200 <= self.status < 300 or self.status == HTTPStatus.NO_CONTENT:
            return False
        return not (self.method == "GET" and self.headers.get("content-type", "").startswith("text/html"))

    @property
    def is_failure(self) -> bool:
        return self.status is None or self.status >= 500

    @property
    def surely_whole(self) -> bool:
        """Nothing that happens later, such as an error in a background task, can have cut the body."""
        sized = self.headers.get("content-length") == str(self.body.size)
        return self.ended and (sized or (not self.streamed and self.body.size > 0))

    @property
    def problem(self) -> Verdict | None:
        """What stands between this response and the check, before its body is even read."""
        if (
            self.status is None
            and self.raised
            and issubclass(self.raised, Exception)
            and not self.client_left
        ):
            return Cause.ERROR_RESPONSE.because(f"The app raised {self.raised.__name__}.")
        if self.status is not None and not self.is_reply:
            return Cause.ERROR_RESPONSE.because(f"The app answered with status {self.status}.")
        if self.body.overflowed:
            return too_large(self.body.limit).verdict
        if self.from_file:
            return Cause.UNREADABLE.because("The body was sent from a file.")
        return None if self.surely_whole else self._cut()

    def _cut(self) -> Verdict | None:
        """BaseHTTPMiddleware gives a cut stream a clean last message, so that alone proves nothing."""
        if self.client_left:
            return Cause.INCOMPLETE.because(CLIENT_LEFT)
        if self.raised is not None:
            return Cause.INCOMPLETE.because(f"{self.raised.__name__} stopped the reply.")
        return None if self.ended else Cause.INCOMPLETE.because("The app stopped before the reply's end.")


def request_header(scope: Scope, name: bytes) -> bytes | None:
    for key, value in scope["headers"]:
        if key == name:
            return bytes(value)
    return None


def _joined(raw: Iterable[tuple[bytes, bytes]]) -> dict[str, str]:
    headers: dict[str, str] = {}
    for raw_name, raw_value in raw:
        name, value = raw_name.decode("latin-1").lower(), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers
