"""What `gate`, `run` and `audit` share: scoring rows into results, reports and an exit code."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable, Sized
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.errors import InputError
from factbound.guard.locations import Location, locate, reaching
from factbound.replay.commands.privacy import PersonalData

if TYPE_CHECKING:
    from factbound.guard.rows import Row
    from factbound.scoring.gate.run import Run
    from factbound.scoring.reports.summary import Summary
    from factbound.scoring.running import Scorer


def _option(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Output")


@dataclass(frozen=True, kw_only=True)
class ReportOptions(PersonalData):
    output: Annotated[
        str | None, _option("Write a result for each row. It can be a baseline.", "RESULTS")
    ] = None
    report: Annotated[str | None, _option("Write report.html, summary.json, junit.xml and more.", "DIR")] = (
        None
    )
    by: Annotated[list[str] | None, _option("Break the rates down by a field. Repeatable.", "FIELD")] = None

    def claim_outputs(
        self,
        inputs: Iterable[Location | None],
        *,
        more: Iterable[Location | None] = (),
        dry_run: bool = False,
    ) -> None:
        """Refuse to overwrite an input, then remove an earlier run's report before anything can fail."""
        from factbound.scoring.files import refuse_overwrite
        from factbound.scoring.reports.folder import clear_report, report_files

        report = report_files(self.report).values() if self.report else ()
        refuse_overwrite([self.output, *report, *more], inputs)
        if self.report and not dry_run:
            clear_report(self.report)


def score_and_report(
    rows: "Iterable[Row]",
    scorer: "Scorer",
    run: "Run",
    options: ReportOptions,
    conclude: "Callable[[], Summary]",
) -> int:
    """Score `rows` into `run`, then publish what `conclude` makes of it. Gives the exit code."""
    from factbound.replay.commands.progress import counted
    from factbound.scoring.files import whole_file
    from factbound.scoring.reports.console import print_summary
    from factbound.scoring.reports.folder import open_report, report_files, result_line
    from factbound.scoring.reports.summary import Doubts
    from factbound.scoring.reviewing.counts import ReviewCounts
    from factbound.scoring.telemetry import exported

    total = len(rows) if isinstance(rows, Sized) else None
    doubts, reviews = Doubts(), ReviewCounts(scorer.reviews)
    try:
        with ExitStack() as stack:
            report = None
            if options.report:
                report = stack.enter_context(open_report(options.report, options.strict_scrubber()))
            output = stack.enter_context(whole_file(options.output)) if options.output else None
            results = counted(exported(scorer.score(rows)), "Scored", total)
            for result in stack.enter_context(closing(results)):
                entry = run.add(result)
                doubts.add(result)
                reviews.add(result)
                if output:
                    output.write(result_line(result))
                if report:
                    report.add(entry)
            if total is not None and run.rows < total:
                raise InputError(f"the input shrank from {total:,} to {run.rows:,} rows while it was scored.")
            summary = replace(conclude(), doubts=doubts, reviews=reviews)
            if report:
                report.finish(summary)
    except BaseException:
        _warn_if_stale(options.output)
        raise

    _add_step_summary(summary)
    files = {
        "Results": options.output,
        "Report": options.report and report_files(options.report)["report.html"],
    }
    lines = [f"{name}: {path}" for name, path in files.items() if path]
    print_summary(summary, [*lines, *_how_to_review(summary, options.output)])
    return summary.decision.status.value


def _how_to_review(summary: "Summary", output: str | None) -> list[str]:
    counts = summary.run.tally.counts
    if not (summary.decision.status.value and (counts["failed"] or counts["doubtful"])):
        return []
    how = (
        f"replay review --input {shlex.quote(output)}" if output else "add --output, then run `replay review`"
    )
    return [f"If these replies are right, say so once: {how}"]


def _warn_if_stale(output: str | None) -> None:
    """Earlier results are kept, since they cost money and may be someone's baseline."""
    if output and Path(output).is_file():
        print(f"Warning: {output} still holds the results of an earlier run.", file=sys.stderr)


def _add_step_summary(summary: "Summary") -> None:
    from factbound.scoring.reports.markdown import summary_markdown

    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with reaching(path), locate(path).open("ab") as file:
            file.write(b"\n" + summary_markdown(summary))
