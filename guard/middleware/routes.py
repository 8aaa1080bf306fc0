"""Which requests are chats."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from starlette.routing import compile_path
from starlette.types import Scope

from factbound.guard.errors import ConfigError

_ROUTE = re.compile(r"(?:(?P<method>[A-Z]+) +)?(?P<path>/[^\s?*]*)")
_NEVER_CHATS = ("HEAD", "OPTIONS")
POSTS_BEFORE_WARNING = 20


class Route(NamedTuple):
    pattern: str
    parameters: dict[str, str]
    path: str
    """The request's path as this server is sent it, without a proxy's prefix."""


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
