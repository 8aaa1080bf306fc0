"""How a handler tells the guard about facts that its response does not show."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

from starlette.types import Scope

# Not in scope["state"], which some in-process servers share between requests.
_SCOPE_KEY = "factbound.grounds"

Grounds = dict[str, Any]

# The handler changes the dict and never sets the variable: a value set in a worker thread, a stream's
# generator or behind BaseHTTPMiddleware would be lost with the copy of the context that it ran in.
_current: ContextVar[Grounds | None] = ContextVar(_SCOPE_KEY, default=None)


class HasScope(Protocol):
    @property
    def scope(self) -> Any: ...


def ground(
    facts: Any = None, others: Any = None, context: Any = None, *, request: HasScope | None = None
) -> None:
    """Say what the reply to the current request must be true to. Outside a guarded request it does nothing.

    A value replaces what a selector finds, and what an earlier call gave under the same name.
    Pass `request` from a thread that does not inherit context variables, as under `run_in_executor`.
    """
    grounds = _current.get() if request is None else request.scope.get(_SCOPE_KEY)
    if grounds is not None:
        given = {"facts": facts, "others": others, "context": context}
        grounds.update({name: value for name, value in given.items() if value is not None})


@contextmanager
def collecting(scope: Scope) -> Iterator[Grounds]:
    """Gather what `ground` is told during this request. Guards inside one another share it."""
    grounds: Grounds = scope.setdefault(_SCOPE_KEY, {})
    token = _current.set(grounds)
    try:
        yield grounds
    finally:
        _current.reset(token)
