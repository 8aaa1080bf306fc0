"""`replay traces`: what the guard has seen in production."""

from datetime import datetime
from typing import Annotated

import typer

from factbound.guard.errors import ConfigError, InputError
from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.privacy import PrivacyOptions
from factbound.replay.commands.sources import Columns, parse_columns

DAY = ["%Y-%m-%d"]


def traces(
    *,
    input: Annotated[
        list[str] | None,
        typer.Option(help="A traces folder or URL, or another tool's export. Repeatable.", metavar="TRACES"),
    ] = None,
    column: Columns = None,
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
    doubts: Annotated[
        int, typer.Option(help="How many of the latest replies in doubt to show.", metavar="N", min=0)
    ] = 3,
    privacy: PrivacyOptions,
    config: ConfigFile = None,
) -> None:
    """Show live traffic: the pass rate, what is in doubt or went unchecked, and the latest failures."""
    from rich.console import Console

    from factbound.guard.exact import Settings
    from factbound.guard.reviews import Reviews
    from factbound.guard.store import Traces, read_traces
    from factbound.replay.sources import Selection, read_rows
    from factbound.replay.traffic import view
    from factbound.replay.traffic.reading import CheckedNow, is_store, scrubbed
    from factbound.replay.traffic.summary import summarize
    from factbound.scoring.running import Scorer

    if not input:
        raise ConfigError("Name what to read with --input: a traces folder or a storage URL.")
    scrubber = privacy.scrubber()
    first, last = since and since.date(), until and until.date()
    stores = [location for location in dict.fromkeys(input) if is_store(location)]
    sources: list[Traces | CheckedNow] = [read_traces(store, since=first, until=last) for store in stores]
    if exports := [location for location in dict.fromkeys(input) if location not in stores]:
        scorer = Scorer(
            settings=Settings.load(config), reviews=Reviews.load(config=config), scrubber=scrubber
        )
        exported = read_rows(exports, Selection(since=first, until=last), columns=parse_columns(column))
        sources.append(CheckedNow(exported, scorer))
        typer.echo(f"{', '.join(exports)}: no verdicts were recorded, so the check ran now.", err=True)
    traffic = summarize(sources, failures=failures, doubts=doubts)
    if not traffic.rows:
        within = " on those days" if since or until else ""
        torn = f" Lines that are not whole JSON in UTF-8: {traffic.torn:,}." if traffic.torn else ""
        raise InputError(f"there are no traces in {', '.join(input)}{within}.{torn}")

    console = Console()
    for part in view.overview(traffic):
        console.print(part)
    for title, rows in (("failures", traffic.latest_failures), ("doubts", traffic.latest_doubts)):
        if rows:
            console.print(
                f"\nLatest {title}" + (", with personal data removed" if scrubber else ""), style="bold"
            )
            for row in scrubbed(rows, stores, scrubber) if scrubber else rows:
                console.print(view.reply(row))
