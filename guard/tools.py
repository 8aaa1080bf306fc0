"""`@tool`: a function's results become facts, and a replay gets them without running it."""

import dataclasses
import inspect
import re
import sys
from collections.abc import Awaitable, Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from enum import Enum
from functools import wraps
from numbers import Number
from pathlib import PurePath
from types import UnionType
from typing import Any, NoReturn, TypeVar, Union, cast, get_args, get_origin, get_type_hints, overload
from uuid import UUID

from factbound.guard.credentials import is_credential
from factbound.guard.errors import ConfigError, ReplayError
from factbound.guard.fairness import on_asyncio
from factbound.guard.grounds import Grounds, current, replays_under_way
from factbound.guard.rows import Call
from factbound.guard.serialising import snapshot

Function = TypeVar("Function", bound=Callable[..., Any])

# Parameters that a framework fills, with values that differ from run to run.
_INJECTED = re.compile(r"Injected|RunnableConfig|RunContext|\b(?:Tool)?(?:Context|Runtime)\b")
_SCALARS = (str, bytes, Number, Enum, date, time, timedelta, UUID, PurePath, type(None))
_CALL_ID = "tool_call_id"
_MOST_LEVELS = 16
_LONGEST_ARGUMENT = 80


@overload
def tool(function: Function, /) -> Function: ...
@overload
def tool(
    *, effects: bool = False, ignore: str | Collection[str] = (), name: str | None = None
) -> Callable[[Function], Function]: ...
def tool(
    function: Function | None = None,
    /,
    *,
    effects: bool = False,
    ignore: str | Collection[str] = (),
    name: str | None = None,
) -> Function | Callable[[Function], Function]:
    """Mark a plain or async function whose results are facts. Put it under the framework's own decorator.

    With `effects=True` it never runs in a replay, which gets the result that production recorded for the
    same arguments. `ignore` names parameters that may differ between the two, and which are not recorded.
    `name` is the name in traces, if not the function's. Outside a guarded request nothing changes.
    """

    def decorate(function: Function) -> Function:
        marked = _Tool(function, effects, {ignore} if isinstance(ignore, str) else set(ignore), name)
        is_async = inspect.iscoroutinefunction(function)
        return cast(Function, wraps(function)(_awaited(marked) if is_async else _called(marked)))

    return decorate if function is None else decorate(function)


def _called(marked: "_Tool") -> Callable[..., Any]:
    # Another decorator may hide that the function is async, or may run it to its end.
    wraps_async = inspect.iscoroutinefunction(inspect.unwrap(marked.function))

    async def later(run: _Run, pending: Awaitable[Any] | None) -> Any:
        if pending is None:
            return run.replay()
        with run.watching():
            return run.returned(await pending)

    def call(*positional: Any, **named: Any) -> Any:
        if (run := marked.begin(positional, named)) is None:
            return marked.function(*positional, **named)
        if run.is_replayed:
            return later(run, None) if wraps_async and on_asyncio() else run.replay()
        with run.watching():
            result = marked.function(*positional, **named)
            return later(run, result) if inspect.iscoroutine(result) else run.returned(result)

    return call


def _awaited(marked: "_Tool") -> Callable[..., Any]:
    async def call(*positional: Any, **named: Any) -> Any:
        if (run := marked.begin(positional, named)) is None:
            return await marked.function(*positional, **named)
        if run.is_replayed:
            return run.replay()
        with run.watching():
            return run.returned(await marked.function(*positional, **named))

    return call


class _Tool:
    def __init__(
        self, function: Callable[..., Any], effects: bool, ignore: set[str], name: str | None
    ) -> None:
        if not inspect.isroutine(function) or isinstance(function, classmethod | staticmethod):
            raise ConfigError(
                f"@tool got a {type(function).__name__}, not a function. Put it directly above `def`, "
                "under any other decorator."
            )
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise ConfigError(f"@tool cannot record {function.__name__}, which yields. Return a list.")
        self.function, self.effects, self.name = function, effects, name or function.__name__
        self._signature = inspect.signature(function)
        parameters = self._signature.parameters
        self._takes_any = next((p.name for p in parameters.values() if p.kind is p.VAR_KEYWORD), None)
        if (unknown := ignore - set(parameters)) and not self._takes_any:
            raise ConfigError(f"ignore names {min(unknown)!r}, which is no parameter of {self.name}.")
        injected = {name for name, each in parameters.items() if _INJECTED.search(str(each.annotation))}
        self._ignored = ignore | injected | {"self", "cls", _CALL_ID}

    def begin(self, positional: tuple[Any, ...], named: dict[str, Any]) -> "_Run | None":
        """None when the call is none of the guard's business."""
        grounds = current()
        # A worker task keeps the context of the request that started it, whoever it works for later.
        stray = grounds is None or (grounds.over and grounds.recording is None)
        if stray and self.effects and replays_under_way:
            self._refuse_stray_call()
        if grounds is None or not (grounds.listening or grounds.recording):
            return None
        try:
            bound = self._signature.bind(*positional, **named)
            bound.apply_defaults()
            given = dict(bound.arguments)
            given |= given.pop(self._takes_any or "", {})
            call_id = None if grounds.recording is None else self._call_id(given)
            return _Run(self, grounds, self._recordable(given), call_id)
        except Exception:
            # Wrong arguments are the function's to reject. A replay must not let it try.
            return _Run(self, grounds, {"arguments": "[UNREADABLE]"})

    def matches(self, recorded: Call, arguments: dict[str, Any]) -> bool:
        """A parameter that is newer than the recording counts as having had its default."""
        if recorded.name != self.name:
            return False
        defaults = {n: p.default for n, p in self._signature.parameters.items() if p.default is not p.empty}
        return self._recordable(defaults | recorded.arguments) == arguments

    def _recordable(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: _without_credentials(snapshot(value))
            for name, value in arguments.items()
            if name not in self._ignored and not is_credential(name) and _is_data(value)
        }

    def _call_id(self, given: Mapping[str, Any]) -> str | None:
        """The framework's id for the call: a parameter of its own, or an attribute of its context object."""
        for name, parameter in self._signature.parameters.items():
            value = given.get(name)
            if name != _CALL_ID and "ToolCallId" not in str(parameter.annotation):
                value = getattr(value, _CALL_ID, None) if name in self._ignored else None
            if isinstance(value, str):
                return value
        return None

    def _refuse_stray_call(self) -> NoReturn:
        reason = (
            f"{self.name} has effects, and was called during a replay from a thread or task that does not "
            "inherit the request's context. Use asyncio.to_thread or contextvars.copy_context().run."
        )
        for grounds in list(replays_under_way):
            grounds.unanswered = grounds.unanswered or reason
        raise ReplayError(reason)


@dataclasses.dataclass(slots=True)
class _Run:
    """One call during a request."""

    tool: _Tool
    grounds: Grounds
    arguments: dict[str, Any]
    call_id: str | None = None

    @property
    def is_replayed(self) -> bool:
        recording = self.grounds.recording
        return recording is not None and (self.tool.effects or recording.every_tool)

    @contextmanager
    def watching(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:  # A call that was cancelled may have had its effect.
            kind = type(error)
            attributes, message = None, kind.__name__
            with suppress(Exception):
                message = str(error) or message
                own = vars(error) | ({} if error.args == (message,) else {"args": error.args})
                attributes = {n: v for n, v in own.items() if n[0] != "_" and _is_data(v)} or None
            self._record(attributes, message, _full_name(kind))
            raise

    def returned(self, result: Any) -> Any:
        self._record(result)
        return result

    def replay(self) -> Any:
        recorded = self._take()
        if self.grounds.listening:
            self.grounds.add(
                dataclasses.replace(recorded, arguments=self.arguments, effects=self.tool.effects)
            )
        if recorded.error is not None:
            raise _exception(recorded)
        return _as_declared(_answering(snapshot(recorded.result), self.call_id), self.tool.function)

    def _record(self, result: Any, error: str | None = None, error_type: str | None = None) -> None:
        if not self.grounds.listening:
            return
        unreadable = f"What {self.tool.name} returned cannot be read"
        try:
            given, result = result, snapshot(result)
        except Exception as fault:
            result, self.grounds.unusable = None, f"{unreadable} ({type(fault).__name__})."
        else:
            # An iterator would be used up, and must not look like a lookup that found nothing.
            if result is None and given is not None and not self.tool.effects:
                self.grounds.unusable = f"{unreadable} ({type(given).__name__}). Return a list or a record."
        self.grounds.add(Call(self.tool.name, self.arguments, result, error, error_type, self.tool.effects))

    def _take(self) -> Call:
        """Equal calls get their results in order. A lookup may be repeated; an action may not."""
        calls, used = self.grounds.recording.calls if self.grounds.recording else (), self.grounds.used
        same = [at for at, call in enumerate(calls) if self.tool.matches(call, self.arguments)]
        if (fresh := next((at for at in same if at not in used), None)) is not None:
            used.add(fresh)
            return calls[fresh]
        if same and not self.tool.effects:
            return calls[same[-1]]
        listed = ", ".join(f"{name}={value!r:.{_LONGEST_ARGUMENT}}" for name, value in self.arguments.items())
        lack = "more often than production did" if same else "and no result is recorded for that call"
        reason = f"The build called {self.tool.name}({listed}){'' if same else ','} {lack}. It was not run."
        self.grounds.unanswered = self.grounds.unanswered or reason
        raise ReplayError(reason)


def _without_credentials(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_credentials(item) for key, item in value.items() if not is_credential(key)}
    return list(map(_without_credentials, value)) if isinstance(value, list) else value


def _is_data(value: Any, levels: int = _MOST_LEVELS) -> bool:
    """Whether a model could have written it. A connection, a client or a callback is no part of a call."""
    if isinstance(value, _SCALARS):
        return True
    if isinstance(value, Mapping):
        value = list(value.values())
    elif hasattr(type(value), "model_dump"):
        value = list(vars(value).values())
    elif dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value)]
    is_list = isinstance(value, list | tuple | set | frozenset)
    return is_list and levels > 0 and all(_is_data(item, levels - 1) for item in value)


def _answering(result: Any, call_id: str | None) -> Any:
    """A result that is or holds a tool's message, as LangGraph's `Command` does, must answer this call."""
    if call_id is None or not isinstance(result, dict | list):
        return result
    if isinstance(result, list):
        return [_answering(item, call_id) for item in result]
    return {key: call_id if key == _CALL_ID else _answering(item, call_id) for key, item in result.items()}


def _as_declared(result: Any, function: Callable[..., Any]) -> Any:
    """The recorded JSON as the function's return type. A dataclass can do without Pydantic."""
    with suppress(Exception):
        original = inspect.unwrap(function)
        # Only the result's annotation: a parameter's may name what is imported for type checkers alone.
        holder = type("Holder", (), {"__annotations__": {"result": original.__annotations__["return"]}})
        declared = get_type_hints(holder, localns=original.__globals__)["result"]
        options: dict[str, bool]
        for options in ({}, {"by_name": True}):
            with suppress(Exception):
                return sys.modules["pydantic"].TypeAdapter(declared).validate_python(result, **options)
        for kind in get_args(declared) if get_origin(declared) in (Union, UnionType) else [declared]:
            kind = get_origin(kind) or kind
            with suppress(TypeError):
                if dataclasses.is_dataclass(kind) and isinstance(kind, type):
                    return kind(**result)
    return result


def _exception(recorded: Call) -> Exception:
    """The same kind of exception, so that the app's handlers see it. Nothing is imported for it."""
    kinds = [Exception]
    for kind in kinds:
        if _full_name(kind) == recorded.error_type:
            with suppress(Exception):
                attributes = dict(recorded.result or {})
                arguments = tuple(attributes.pop("args", [recorded.error]))
                error = kind.__new__(kind, *arguments)
                error.args = arguments
                vars(error).update(attributes)
                return error
        kinds += type.__subclasses__(kind)
    return RuntimeError(recorded.error)


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"
