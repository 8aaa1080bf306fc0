"""`replay gate`: score transcripts, and pass or block the release."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.errors import ConfigError
from factbound.guard.locations import Location
from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.judging import JudgeOptions
from factbound.replay.commands.reporting import ReportOptions, score_and_report
from factbound.replay.commands.sources import Columns, SourceOptions, parse_columns

if TYPE_CHECKING:
    from factbound.guard.rows import Row
    from factbound.replay.commands.baselines import Unscored
    from factbound.scoring.gate.baseline import Baseline
    from factbound.scoring.gate.decision import Limits
    from factbound.scoring.running import Scorer


RECORDED = "recorded"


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
    max_doubtful: Annotated[float, _option("The most replies that may be left in doubt.")] = 0.25
    baseline: Annotated[
        str | None,
        _option(
            "What to compare with: earlier results, traces, transcripts, or `recorded` for what production "
            "answered to the same requests.",
            metavar="SRC|recorded",
        ),
    ] = None
    column: Columns = None
    max_drop: Annotated[float, _option("How far the pass rate may fall below the baseline's.")] = 0.02
    require_significance: Annotated[
        bool,
        _option(
            "A larger drop blocks only if chance is unlikely to explain it.",
            "--require-significance",
            metavar=None,
        ),
    ] = False
    max_unanswered_rise: Annotated[
        float, _option("How far unanswered conversations or turns may rise above the baseline's.")
    ] = 0.05
    max_doubtful_rise: Annotated[
        float, _option("How far replies in doubt may rise above the baseline's.")
    ] = 0.05

    def prepare(
        self,
        inputs: Iterable[Location | None],
        *,
        more: Iterable[Location | None] = (),
        dry_run: bool = False,
    ) -> None:
        """A command's first step. `more` names the command's other outputs."""
        baseline = None if self.baseline in ("", RECORDED) else self.baseline
        self.claim_outputs([*inputs, baseline], more=more, dry_run=dry_run)
        self.limits()

    def limits(self) -> "Limits":
        from factbound.scoring.gate.decision import Limits

        return Limits(
            threshold=self.threshold,
            require_lower_bound=self.require_lower_bound,
            max_unanswered=self.max_unanswered,
            max_drop=self.max_drop,
            max_unanswered_rise=self.max_unanswered_rise,
            max_doubtful=self.max_doubtful,
            max_doubtful_rise=self.max_doubtful_rise,
            require_significance=self.require_significance,
        )

    def check_baseline(self, cases: "Iterable[Row]", scorer: "Scorer", *, dry_run: bool = False) -> None:
        """Refuse an unusable baseline before any of `cases` is sent."""
        from factbound.scoring.gate.recorded import keeping_recorded

        rows = [keeping_recorded(case) for case in cases] if self.baseline == RECORDED else cases
        baseline = self.find_baseline(rows, scorer)
        if dry_run:
            _estimate(baseline, scorer)

    def find_baseline(self, rows: "Iterable[Row]", scorer: "Scorer") -> "Baseline | Unscored | None":
        from factbound.replay.commands import baselines

        if self.baseline is None:
            return None
        if self.baseline == RECORDED:
            return baselines.recorded(rows)
        return baselines.stored(self.baseline, rows, scorer, parse_columns(self.column))


def _estimate(baseline: "Baseline | Unscored | None", scorer: "Scorer") -> None:
    from factbound.replay.commands.baselines import Unscored

    if isinstance(baseline, Unscored) and scorer.judge:
        print(
            f"The baseline must be scored too, within the same cost cap. {scorer.estimate(baseline.rows())}"
        )


def gate(
    source: SourceOptions, judging: JudgeOptions, options: GateOptions, config: ConfigFile = None
) -> None:
    """Score transcripts and decide. Exit 0: passed. Exit 1: blocked. Exit 2: could not tell."""
    from factbound.scoring.files import is_among

    options.prepare([*source.paths, config], dry_run=judging.dry_run)
    if options.column and options.baseline and is_among(options.baseline, source.paths):
        raise ConfigError(
            f"--column applies to the baseline too, so {options.baseline} would be compared with itself. "
            "Score its earlier replies with --output, and name those results as the baseline."
        )
    scorer = judging.scorer(config)
    rows = source.rows()
    if judging.dry_run:
        _estimate(options.find_baseline(rows, scorer), scorer)
        print(scorer.estimate(rows))
        return
    raise typer.Exit(gate_rows(rows, scorer, options))


def gate_rows(rows: "Iterable[Row]", scorer: "Scorer", options: GateOptions) -> int:
    """`rows` are read more than once if the baseline must be scored."""
    from factbound.replay.commands.baselines import Unscored
    from factbound.scoring.gate.decision import decide_release
    from factbound.scoring.gate.run import Run
    from factbound.scoring.reports.summary import Summary

    limits = options.limits()
    baseline = options.find_baseline(rows, scorer)
    run = Run(baseline.scored(scorer) if isinstance(baseline, Unscored) else baseline, options.by or ())

    def conclude() -> Summary:
        decision = decide_release(run.tally, run.comparison, limits, run.repetition.share)
        return Summary(decision=decision, run=run, setup=scorer.setup, usage=scorer.usage)

    return score_and_report(rows, scorer, run, options, conclude)
