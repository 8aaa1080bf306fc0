"""The `replay` command. Exit 0: passed. Exit 1: blocked. Exit 2: could not tell."""

import sys
import traceback
from collections.abc import Sequence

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
for command in (run, send, gate, audit, calibrate, traces):
    app.command()(with_groups(command))


def main(arguments: Sequence[str] | None = None) -> None:
    """Exit 1 means "the build is bad", so nothing that goes wrong here may end with it."""
    try:
        app(arguments, prog_name="replay")
    except FactboundError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except Exception:
        traceback.print_exc()
        sys.exit(2)
