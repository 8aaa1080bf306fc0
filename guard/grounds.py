"""What a handler and its tools tell the guard during one request, and what the guard tells them."""

from collections.abc import MutableMapping
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, NamedTuple, Protocol

from factbound.guard.errors import InputError
from factbound.guard.messages import chat_messages
from factbound.guard.records import unwrap
from factbound.guard.rows import Call
from factbound.guard.serialising import snapshot
from factbound.guard.wire.envelope import Recording

# Not in scope["state"], which some in-process servers share between requests.
_SCOPE_KEY = "factbound.grounds"
_MOST_VALUES = 5_000  # A few milliseconds' walk.
_LONGEST_LABEL = 40  # Such as "Assistant: ".


class _Given(NamedTuple):
    value: Any
    texts: list[str] | None
    """Those that it held when it was given, unless there were too many to note."""


class Grounds:
    """One request's state. Handlers change it and never set the variable that holds it: a value set in a
    worker thread, a stream's generator or behind BaseHTTPMiddleware would be lost with its context."""

    def __init__(self) -> None:
        self.given: dict[str, _Given] = {}
        self.calls: list[Call] = []
        self.changes = 0
        self.listening = False
        """The request is a guarded one, and is not over."""
        self.over = False
        self.recording: Recording | None = None
        """Set in a replay."""
        self.used: set[int] = set()
        """The positions of the recorded calls that have been answered."""
        self.unanswered: str | None = None
        """Why a call in a replay could not be answered."""
        self.unusable: str | None = None
        """Why a tool's result could not be recorded."""

    def add(self, call: Call) -> None:
        self.calls.append(call)
        self.changes += 1

    def size(self, limit: int) -> int:
        """Roughly how many characters `ground` and the tools gave. It stops counting past the limit."""
        size = 0
        for value in [*(given.value for given in self.given.values()), *(call.result for call in self.calls)]:
            texts = texts_in(value, limit // 8)
            size += limit + 1 if texts is None else sum(map(len, texts)) + 8 * len(texts)
            if size > limit:
                break
        return size

    def read(self, response: str | None) -> dict[str, Any]:
        """Copies of what `ground` was given, as it is now. Raises InputError."""
        values = {}
        for name, (given, texts) in list(self.given.items()):
            value = snapshot(chat_messages(given) if name == "messages" else given)
            if value is None:
                raise InputError(f"{name} is a {type(given).__name__}; pass a record, a list or text")
            if response and texts is not None and name != "messages":
                value = _without_echo(value, response.strip(), texts)
            values[name] = value
        return values


_current: ContextVar[Grounds | None] = ContextVar(_SCOPE_KEY, default=None)
current = _current.get

replays_under_way: set[Grounds] = set()


class HasScope(Protocol):
    @property
    def scope(self) -> Any: ...


def ground(
    facts: Any = None,
    others: Any = None,
    context: Any = None,
    *,
    messages: Any = None,
    request: HasScope | None = None,
) -> None:
    """Say what the reply to the current request must be true to. Outside a guarded request it does nothing.

    `messages` is the conversation that the model was shown, in any library's form. A value replaces what a
    selector finds, and what an earlier call gave under the same name.
    Pass `request` from a thread that does not inherit context variables, as under `run_in_executor`.
    """
    grounds = _of(request)
    if grounds is not None and grounds.listening:
        for name, value in ("facts", facts), ("others", others), ("context", context):
            if value is not None:
                grounds.given[name] = _Given(value, texts_in(value, _MOST_VALUES))
        if messages is not None:
            grounds.given["messages"] = _Given(messages, None)
        grounds.changes += 1


def is_replay(request: HasScope | None = None) -> bool:
    """Whether the current request comes from `replay`, with the right secret. `request` is as in `ground`."""
    grounds = _of(request)
    return grounds is not None and grounds.recording is not None


def _of(request: HasScope | None) -> Grounds | None:
    return current() if request is None else request.scope.get(_SCOPE_KEY)


class Collecting:
    """Makes the request's grounds the current ones. Guards inside one another share them."""

    def __init__(self, scope: MutableMapping[str, Any]) -> None:
        self._outermost = _SCOPE_KEY not in scope
        if self._outermost:
            scope[_SCOPE_KEY] = Grounds()
        self._grounds: Grounds = scope[_SCOPE_KEY]

    def __enter__(self) -> Grounds:
        self._token = _current.set(self._grounds)
        return self._grounds

    def __exit__(self, *error: object) -> None:
        _current.reset(self._token)
        if self._outermost:
            # A task that the handler started keeps the context, and may call tools for ever.
            self._grounds.listening, self._grounds.over = False, True
            replays_under_way.discard(self._grounds)


def texts_in(value: Any, most_values: int) -> list[str] | None:
    """The strings in a value, with a blank for each other leaf. None if it is too large or cannot be read."""
    texts, waiting = [], [value]
    with suppress(Exception):
        for item in waiting:
            if not isinstance(item, str | dict | list | tuple):
                # A model's own `model_dump` would copy all of it, however large.
                item = vars(item) if hasattr(item, "model_dump") else unwrap(item)
            if isinstance(item, dict | list | tuple):
                if len(waiting) + len(item) > most_values:
                    return None
                waiting += item.values() if isinstance(item, dict) else item
            else:
                texts.append(item if isinstance(item, str) else "")
        return texts
    return None


def _without_echo(value: Any, response: str, given: list[str]) -> Any:
    """A handler may add its reply to the history or the state that it gave. That must not support it."""
    if isinstance(value, str):
        echoes = response in value and len(value) <= len(response) + _LONGEST_LABEL and value not in given
        return "" if echoes and len(value) < 2 * len(response) else value
    if isinstance(value, dict):
        return {key: _without_echo(item, response, given) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_echo(item, response, given) for item in value]
    return value
