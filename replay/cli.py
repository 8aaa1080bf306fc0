"""The `replay` command. Exit 0: passed. Exit 1: blocked. Exit 2: could not tell."""

import inspect
import io
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import fields, is_dataclass
from functools import wraps
from typing import Annotated, Any, get_args

import typer

from factbound.guard.errors import FactboundError
from factbound.replay.commands.audit import audit
from factbound.replay.commands.calibrate import calibrate
from factbound.replay.commands.gate import gate
from factbound.replay.commands.review import review
from factbound.replay.commands.run import FIRST_OPTIONS, run
from factbound.replay.commands.send import send
from factbound.replay.commands.traces import traces

app = typer.Typer(
    name="replay",
    help="Replay chat requests through a candidate build, judge the replies, and gate the release.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


def _with_groups(command: Callable[..., None], first: Sequence[str] = ()) -> Callable[..., None]:
    """Spread each dataclass parameter into its fields. Fields of one name share one flag.

    The options named in `first` leave their boxes for the top of the help.
    """
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in parameters.items() if is_dataclass(p.annotation)}

    flags: dict[str, inspect.Parameter] = {}
    for name, parameter in parameters.items():
        members = inspect.signature(groups[name]).parameters.values() if name in groups else [parameter]
        for member in members:
            flags.setdefault(member.name, member.replace(kind=inspect.Parameter.KEYWORD_ONLY))

    flags = {name: _in_first_box(flags.pop(name)) for name in first} | flags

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


def _in_first_box(flag: inspect.Parameter) -> inspect.Parameter:
    kind, option = get_args(flag.annotation)
    option = copy(option)
    option.rich_help_panel = None
    return flag.replace(annotation=Annotated[kind, option])


def _never_cut_short(command: Callable[..., None]) -> Callable[..., None]:
    """Only a command's own decision may exit 0 or 1.

    Typer and Rich exit 1 on a closed pipe, and a target app can call `sys.exit(0)` as it is imported.
    """

    @wraps(command)
    def run_to_the_end(**options: Any) -> None:
        try:
            command(**options)
        except (SystemExit, BrokenPipeError, EOFError) as stop:
            raise FactboundError(f"The run was cut short by {stop.__context__ or stop!r}.") from stop

    return run_to_the_end


for command in (run, send, gate, audit, calibrate, review, traces):
    app.command()(_never_cut_short(_with_groups(command, FIRST_OPTIONS if command is run else ())))


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A Windows pipe cannot encode every reply.
    try:
        app(arguments, prog_name="replay")
    except Exception as error:
        with suppress(BrokenPipeError):
            problem = f"Error: {error}" if isinstance(error, FactboundError) else traceback.format_exc()
            print(problem, file=sys.stderr)
        sys.exit(2)
