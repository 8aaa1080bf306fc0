"""Putting what the candidate issued in place of what production issued, in a recorded request."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, unquote_plus

from factbound.guard.rows import Call, Request
from factbound.replay.sending.failures import Failure

# A shorter value, such as 7, could be anything. It counts only under a name that fits.
_UNMISTAKABLE_LENGTH = 8
_OTHER_VOICES = ("user", "human", "tool", "system", "developer")
_RESULT_KEYS = frozenset(("toolCallId", "tool_call_id", "call_id"))
_FORM = "application/x-www-form-urlencoded"


class NotIssued(Failure):
    hint = "Say where the app gives it with --conversation, or with --open-path and --open-id."


class _Change(NamedTuple):
    what: str
    words: frozenset[str]
    old: str
    new: Any


class Renaming:
    def __init__(self, changes: Iterable[_Change] = ()) -> None:
        self._changes: dict[str, dict[str, _Change]] = {}
        """By the old value, and then by what it is."""
        for change in changes:
            self._add(change)

    def add(self, what: str, names: Iterable[str], old: Any, new: Any) -> None:
        """`names` are what the value is called. Without `new`, a request that holds `old` fails."""
        words = {word.lower() for name in names for word in re.findall(r"[A-Z]?[a-z]+", name)}
        self._add(_Change(what, frozenset(words - {"id"} or words), str(old), new))

    def _add(self, change: _Change) -> None:
        self._changes.setdefault(change.old, {})[change.what] = change

    def _issued(self) -> list[_Change]:
        return [
            change for same in self._changes.values() for change in same.values() if change.new is not None
        ]

    def apply(self, request: Request) -> Request:
        if not self._changes:
            return request
        is_form = (request.content_type or "").startswith(_FORM)
        return replace(
            request,
            path=self._in_path(request.path),
            query_string=self._in_form(request.query_string),
            body=self._in_form(request.body) if is_form else self._in_json("", request.body),
        )

    def in_calls(self, calls: Sequence[Call]) -> tuple[Call, ...]:
        """A tool may be given the conversation's id, or answer with it."""
        known = Renaming(self._issued())
        if not known._changes:
            return tuple(calls)
        return tuple(
            replace(
                call, arguments=known._in_json("", call.arguments), result=known._in_json("", call.result)
            )
            for call in calls
        )

    def undone(self) -> "Renaming":
        return Renaming(change._replace(old=str(change.new), new=change.old) for change in self._issued())

    def _in_json(self, name: str, value: Any) -> Any:
        if isinstance(value, dict):
            # `{"session": {"id": 7}}` is a session id.
            return {k: self._in_json(f"{name} {k}" if k == "id" else k, v) for k, v in value.items()}
        if isinstance(value, list):
            return [self._in_json(name, item) for item in value]
        if type(value) not in (str, int) or (new := self._new(name, str(value))) is None:
            return value
        return int(new) if isinstance(value, int) and str(new).isdecimal() else str(new)

    def _in_path(self, path: str) -> str:
        parts = path.split("/")
        return "/".join(map(self._in_url, ["", *parts], parts, map(unquote, parts)))

    def _in_form(self, text: str) -> str:
        pairs = (pair.partition("=") for pair in text.split("&"))
        return "&".join(name + sign + self._in_url(name, old, unquote_plus(old)) for name, sign, old in pairs)

    def _in_url(self, name: str, quoted: str, value: str) -> str:
        new = self._new(name, value)
        return quoted if new is None else quote(str(new), safe="")

    def _new(self, name: str, value: str) -> Any:
        for change in self._changes.get(value, {}).values():
            if len(value) >= _UNMISTAKABLE_LENGTH or any(word in name.lower() for word in change.words):
                if change.new is None:
                    raise NotIssued(f"the request needs {change.what}, which the candidate did not give")
                return change.new
        return None


class ReplyRenaming(Renaming):
    """Leaves alone what a user or a tool said in the same words: there, a reply would become evidence."""

    def _in_json(self, name: str, value: Any) -> Any:
        if isinstance(value, dict) and (
            value.get("role", value.get("type")) in _OTHER_VOICES or not _RESULT_KEYS.isdisjoint(value)
        ):
            return value
        return super()._in_json(name, value)


def holds(request: Request, names: Iterable[str], value: Any) -> bool:
    """Whether a renaming of this value would find it."""
    probe = Renaming()
    probe.add("", names, value, f"{value}?")
    return probe.apply(request) != request
