"""`replay traces`: what the guard has seen in production."""

from datetime import datetime
from typing import Annotated

import typer

from factbound.guard.errors import ConfigError, InputError
from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.privacy import PrivacyOptions

DAY = ["%Y-%m-%d"]


def traces(
    *,
    input: Annotated[
        list[str] | None, typer.Option(help="A traces folder or storage URL. Repeatable.", metavar="TRACES")
    ] = None,
    since: Annotated[
        datetime | None,
        typer.Option(help="The first day to read, in UTC.", metavar="YYYY-MM-DD", formats=DAY),
    ] = None,
    until: Annotated[
        datetime | None, typer.Option(help="The last day to read, in UTC.", metavar="YYYY-MM-DD", formats=DAY)
    ] = None,
    failures: Annotated[
        int, typer.Option(help="How many of the latest failures to show.", metavar="N", min=0)
    ] = 5,
    privacy: PrivacyOptions,
    config: ConfigFile = None,
) -> None:
    """Show live traffic: the pass rate, what went unchecked, and the latest failures."""
    from rich.console import Console

    from factbound.guard.store import read_traces
    from factbound.replay.traffic import view
    from factbound.replay.traffic.scrubbing import scrubbed
    from factbound.replay.traffic.summary import summarize

    if not input:
        raise ConfigError("Name what to read with --input: a traces folder or a storage URL.")
    scrubber = privacy.scrubber()
    locations = list(dict.fromkeys(input))
    days = {"since": since and since.date(), "until": until and until.date()}
    traffic = summarize([read_traces(location, **days) for location in locations], failures)
    if not traffic.rows:
        within = " on those days" if since or until else ""
        torn = f" Lines that are not whole JSON in UTF-8: {traffic.torn:,}." if traffic.torn else ""
        raise InputError(f"there are no traces in {', '.join(input)}{within}.{torn}")

    console = Console()
    for part in view.overview(traffic):
        console.print(part)
    if rows := traffic.latest_failures:
        console.print(
            "\nLatest failures" + (", with personal data removed" if scrubber else ""), style="bold"
        )
        for row in scrubbed(rows, locations, scrubber) if scrubber else rows:
            console.print(view.failure(row))
