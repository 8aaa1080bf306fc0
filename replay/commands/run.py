"""`replay run`: send, then gate."""

from typing import Annotated

import typer

from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.gate import GateOptions, gate_rows
from factbound.replay.commands.judging import JudgeOptions
from factbound.replay.commands.sending import SendOptions, forget_or_offer_retry, send_rows, show_requests
from factbound.replay.commands.sources import SourceOptions

FIRST_OPTIONS = ("input", "target", "judge", "threshold", "baseline", "report", "dry_run")


def run(
    source: SourceOptions,
    sending: SendOptions,
    judging: JudgeOptions,
    options: GateOptions,
    transcripts: Annotated[
        str | None, typer.Option(help="Keep the transcripts too.", metavar="FILE", rich_help_panel="Output")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Send, then gate. Exit 0: passed. Exit 1: blocked. Exit 2: could not tell.

    Example: replay run --input traces/ --target main:app --judge exact --report report/

    The first box has all that a first run needs.
    """
    from factbound.replay.sending.journal import journal_path

    journal = journal_path(transcripts or options.output)
    options.prepare([*source.paths, config], more=[transcripts, journal], dry_run=judging.dry_run)
    rows = source.rows()
    scorer = judging.scorer(config)
    options.check_baseline(rows, scorer, dry_run=judging.dry_run)
    own_files = [*source.paths, transcripts, options.output, options.report, options.baseline]
    replay = sending.replay(rows, journal, scorer.settings, own_files, options.baseline)
    if judging.dry_run:
        show_requests(replay, judging.scrubber())
        print(scorer.estimate(rows))
        return
    scorer.sign_in()
    code = gate_rows(send_rows(replay, transcripts, judging.scrubber()), scorer, options)
    forget_or_offer_retry(replay)
    raise typer.Exit(code)
