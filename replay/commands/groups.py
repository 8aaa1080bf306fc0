"""Groups of options. A command takes a group as one dataclass, and Typer sees its fields as flags."""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Any


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Spread each dataclass parameter into its fields. Fields of one name share one flag."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in parameters.items() if is_dataclass(p.annotation)}

    flags: dict[str, inspect.Parameter] = {}
    for name, parameter in parameters.items():
        members = inspect.signature(groups[name]).parameters.values() if name in groups else [parameter]
        for member in members:
            flags.setdefault(member.name, member.replace(kind=inspect.Parameter.KEYWORD_ONLY))

    def gather(name: str, values: dict[str, Any]) -> Any:
        if name not in groups:
            return values[name]
        return groups[name](**{f.name: values[f.name] for f in fields(groups[name]) if f.init})

    @wraps(command)
    def spread(**values: Any) -> None:
        command(**{name: gather(name, values) for name in parameters})

    spread.__signature__ = inspect.Signature(list(flags.values()))  # type: ignore[attr-defined]
    spread.__annotations__ = {name: flag.annotation for name, flag in flags.items()}
    return spread
