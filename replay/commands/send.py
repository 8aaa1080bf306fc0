"""`replay send`: send each case to the candidate, and write transcripts."""

from typing import Annotated

import typer

from factbound.guard.errors import ConfigError
from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.gate import RECORDED
from factbound.replay.commands.privacy import PrivacyOptions
from factbound.replay.commands.sending import SendOptions, forget_or_offer_retry, send_rows, show_requests
from factbound.replay.commands.sources import SourceOptions


def send(
    source: SourceOptions,
    sending: SendOptions,
    privacy: PrivacyOptions,
    output: Annotated[
        str | None,
        typer.Option(help="Where to write the transcripts.", metavar="FILE", rich_help_panel="Output"),
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(
            help="Keep production's replies in the transcripts, for `gate --baseline recorded`.",
            metavar="recorded",
            rich_help_panel="Output",
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be sent, and stop.", rich_help_panel="Output")
    ] = False,
    config: ConfigFile = None,
) -> None:
    """Send each case to the candidate build, and write its answers as transcripts."""
    from factbound.guard.exact import Settings
    from factbound.replay.sending.journal import journal_path
    from factbound.scoring.files import refuse_overwrite

    if not (output or dry_run):
        raise ConfigError("Name the file for the transcripts with --output.")
    if baseline not in (None, RECORDED):
        raise ConfigError("`send` takes only --baseline recorded. Give any other baseline to `replay gate`.")
    journal = journal_path(output)
    refuse_overwrite([output, journal] if output else [], [*source.paths, config])
    scrubber = privacy.scrubber()
    replay = sending.replay(source.rows(), journal, Settings.load(config), [*source.paths, output], baseline)
    if dry_run:
        show_requests(replay, scrubber)
        return
    send_rows(replay, output, scrubber)
    print(f"Transcripts: {output}")
    forget_or_offer_retry(replay)
