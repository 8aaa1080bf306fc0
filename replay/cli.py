"""The `replay` command. Exit 0: passed. Exit 1: blocked. Exit 2: could not tell."""

import io
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any

import typer

from factbound.guard.errors import FactboundError
from factbound.replay.commands.audit import audit
from factbound.replay.commands.calibrate import calibrate
from factbound.replay.commands.gate import gate
from factbound.replay.commands.groups import with_groups
from factbound.replay.commands.run import run
from factbound.replay.commands.send import send
from factbound.replay.commands.traces import traces

app = typer.Typer(
    name="replay",
    help="Replay chat requests through a candidate build, judge the replies, and gate the release.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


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


for command in (run, send, gate, audit, calibrate, traces):
    app.command()(_never_cut_short(with_groups(command)))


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
