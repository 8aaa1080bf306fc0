"""`replay gate`: score transcripts, and pass or block the release."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.errors import InputError
from factbound.guard.locations import Location
from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.judging import JudgeOptions
from factbound.replay.commands.reporting import ReportOptions, score_and_report
from factbound.replay.commands.sources import SourceOptions

if TYPE_CHECKING:
    from factbound.guard.rows import Row
    from factbound.scoring.gate.baseline import Baseline
    from factbound.scoring.gate.decision import Limits
    from factbound.scoring.running import Scorer


def _option(text: str, *names: str, metavar: str | None = "SHARE", **more: Any) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Release limits", **more)


@dataclass(frozen=True, kw_only=True)
class GateOptions(ReportOptions):
    threshold: Annotated[float, _option("The lowest pass rate that passes.", envvar="MIN_PASS_RATE")] = 0.95
    require_lower_bound: Annotated[
        bool,
        _option(
            "The 95% interval's lower end must meet the threshold.", "--require-lower-bound", metavar=None
        ),
    ] = False
    max_unanswered: Annotated[float, _option("The most conversations that may get no answer.")] = 0.25
    baseline: Annotated[str | None, _option("An earlier --output to compare with.", metavar="RESULTS")] = None
    max_drop: Annotated[float, _option("How far the pass rate may fall below the baseline's.")] = 0.02
    max_unanswered_rise: Annotated[
        float, _option("How far unanswered conversations may rise above the baseline's.")
    ] = 0.05

    def prepare(
        self,
        inputs: Iterable[Location | None],
        *,
        more: Iterable[Location | None] = (),
        dry_run: bool = False,
    ) -> None:
        """A command's first step. `more` names the command's other outputs."""
        self.claim_outputs([*inputs, self.baseline], more=more, dry_run=dry_run)
        self.limits()

    def limits(self) -> "Limits":
        from factbound.scoring.gate.decision import Limits

        return Limits(
            threshold=self.threshold,
            require_lower_bound=self.require_lower_bound,
            max_unanswered=self.max_unanswered,
            max_drop=self.max_drop,
            max_unanswered_rise=self.max_unanswered_rise,
        )

    def read_baseline(self, scorer: "Scorer") -> "Baseline | None":
        from factbound.scoring.gate.baseline import Baseline

        if self.baseline == "":
            raise InputError(
                "--baseline is empty, as an unset variable is. Name a results file, or leave it out."
            )
        return Baseline.read(self.baseline, scorer.setup) if self.baseline else None


def gate(
    source: SourceOptions, judging: JudgeOptions, options: GateOptions, config: ConfigFile = None
) -> None:
    """Score transcripts and decide. Exit 0: passed. Exit 1: blocked. Exit 2: could not tell."""
    options.prepare([*source.paths, config], dry_run=judging.dry_run)
    scorer = judging.scorer(config)
    rows = source.rows()
    if judging.dry_run:
        options.read_baseline(scorer)
        print(scorer.estimate(rows))
        return
    raise typer.Exit(gate_rows(rows, scorer, options))


def gate_rows(rows: "Iterable[Row]", scorer: "Scorer", options: GateOptions) -> int:
    from factbound.scoring.gate.decision import decide_release
    from factbound.scoring.gate.run import Run
    from factbound.scoring.reports.summary import Summary

    limits = options.limits()
    run = Run(options.read_baseline(scorer), options.by or ())

    def conclude() -> Summary:
        decision = decide_release(run.tally, run.comparison, limits)
        return Summary(decision=decision, run=run, setup=scorer.setup, usage=scorer.usage)

    return score_and_report(rows, scorer, run, options, conclude)
