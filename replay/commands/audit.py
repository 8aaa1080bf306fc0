"""`replay audit`: score a sample of one day's production traffic, and watch the trend."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.errors import ConfigError, InputError
from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.judging import JudgeOptions
from factbound.replay.commands.reporting import ReportOptions, score_and_report
from factbound.replay.commands.sources import Columns, parse_columns

if TYPE_CHECKING:
    from factbound.guard.rows import Row
    from factbound.replay.sources import Rows
    from factbound.scoring.privacy import Scrubber
    from factbound.scoring.running import Scorer


_SOURCES = ("facts", "others", "context", "messages")


def _option(text: str, metavar: str, **more: Any) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Audit", **more)


@dataclass(frozen=True, kw_only=True)
class AuditOptions(ReportOptions):
    input: Annotated[
        list[str] | None, _option("A traces folder or URL, or an export of spans. Repeatable.", "TRACES")
    ] = None
    column: Columns = None
    day: Annotated[
        datetime | None, _option("The day, in UTC. Default: yesterday.", "YYYY-MM-DD", formats=["%Y-%m-%d"])
    ] = None
    sample: Annotated[int, _option("Draw this many conversations. A lone row is one.", "N")] = 100
    seed: Annotated[int, _option("The same seed draws the same sample.", "N")] = 0
    export: Annotated[str | None, _option("Write the sample here, and score nothing.", "FILE")] = None
    history: Annotated[str, _option("The file or URL that keeps each day's rate.", "FILE")] = (
        "audit_history.jsonl"
    )
    min_average: Annotated[float, _option("The lowest 7-day average that passes.", "SHARE")] = 0.92
    max_doubtful: Annotated[float, _option("The most replies that may be left in doubt.", "SHARE")] = 0.25


def audit(options: AuditOptions, judging: JudgeOptions, config: ConfigFile = None) -> None:
    """Score a sample of a day's traces. Exit 1 when the 7-day average is too low."""
    from factbound.scoring.gate.decision import require_share
    from factbound.scoring.gate.history import read_history

    options.claim_outputs(
        [*(options.input or ()), config],
        more=[options.export, options.history],
        dry_run=judging.dry_run or options.export is not None,
    )
    require_share("--min-average", options.min_average)
    require_share("--max-doubtful", options.max_doubtful)
    day = options.day.date() if options.day else datetime.now(UTC).date() - timedelta(days=1)
    if options.export is not None and not judging.dry_run:
        _export(_draw(options, day), options.export, judging.scrubber())
        return

    # A broken history is found before the judge is paid.
    read_history(options.history)
    scorer = judging.scorer(config)
    sample = _draw(options, day)
    if judging.dry_run:
        print(scorer.estimate(sample))
        return
    raise typer.Exit(_score(sample, day, scorer, options))


@dataclass(frozen=True)
class _Sample:
    rows: "Rows"

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> "Iterator[Row]":
        for row in self.rows:
            # A file without times would pass for any day's traffic, night after night.
            if row.time is None or row.origin not in (None, "trace"):
                raise InputError(f"row {row.id!r} is not a trace with a time. Score it with `replay gate`.")
            yield row if row.origin else replace(row, origin="trace", personal=True)


def _draw(options: AuditOptions, day: date) -> _Sample:
    from factbound.replay.sources import Selection, read_rows

    if not options.input:
        raise ConfigError("Name the traces with --input: the middleware's `traces` folder or URL.")
    selection = Selection(since=day, until=day, sample=options.sample, seed=options.seed)
    try:
        rows = read_rows(options.input, selection, columns=parse_columns(options.column))
    except InputError as error:
        raise InputError(f"cannot audit {day} (UTC). {error}") from error
    for note in rows.notes:
        typer.echo(note, err=True)
    return _Sample(rows)


def _export(sample: _Sample, file: str, scrubber: "Scrubber | None") -> None:
    from factbound.guard.serialising import dumps
    from factbound.replay.traffic.reading import with_whole_offsets
    from factbound.scoring.files import whole_file
    from factbound.scoring.running.conversations import Conversations

    with whole_file(file, private=scrubber is None) as output, Conversations() as conversations:
        for trace in map(with_whole_offsets, sample):
            turn = conversations.turn(trace)
            row = (
                scrubber.scrub(turn.row, turn.earlier_queries) if scrubber and turn.row.personal else turn.row
            )
            # Earlier turns' facts keep the place's own details from being removed, but are not this row's.
            absent = [name for name in _SOURCES if getattr(trace, name) is None]
            output.write(dumps(row.to_json() | dict.fromkeys(absent)) + b"\n")
    print(f"Wrote {len(sample):,} rows to {file}. Nothing was scored.")


def _score(sample: "Iterable[Row]", day: date, scorer: "Scorer", options: AuditOptions) -> int:
    from factbound.scoring.gate.audit import audit_day
    from factbound.scoring.gate.history import read_history, write_history
    from factbound.scoring.gate.run import Run
    from factbound.scoring.reports.summary import Summary

    run = Run(by=options.by or ())

    def conclude() -> Summary:
        history = read_history(options.history)
        done = audit_day(
            day,
            run,
            scorer.setup,
            history,
            min_average=options.min_average,
            max_doubtful=options.max_doubtful,
        )
        if done.history is not None:
            write_history(options.history, done.history)
        return Summary(decision=done.decision, run=run, setup=scorer.setup, usage=scorer.usage, audit=done)

    return score_and_report(sample, scorer, run, options, conclude)
