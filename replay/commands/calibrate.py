"""`replay calibrate`: how far a judge can be trusted on this app's replies."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.locations import Location, locate, reaching
from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.judging import JudgeOptions
from factbound.replay.commands.sources import SourceOptions

if TYPE_CHECKING:
    from factbound.scoring.calibration import Calibration


def _option(text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="Calibration", **more)


@dataclass(frozen=True, kw_only=True)
class CalibrateOptions:
    plant: Annotated[bool, _option("Plant faults even if some rows are labelled bad.", "--plant")] = False
    min_detection: Annotated[
        float, _option("Exit 1 if a smaller share of the planted faults is caught.", metavar="SHARE")
    ] = 0.8
    threshold: Annotated[
        float,
        _option(
            "The gate's pass rate, to hold false alarms against.", metavar="SHARE", envvar="MIN_PASS_RATE"
        ),
    ] = 0.95
    by: Annotated[
        list[str] | None, _option("Break the rates down by a field. Repeatable.", metavar="FIELD")
    ] = None
    output: Annotated[str | None, _option("Write a result for each row and fault.", metavar="RESULTS")] = None
    report: Annotated[str | None, _option("Write the figures to calibration.json.", metavar="DIR")] = None

    @property
    def figures(self) -> str | None:
        return str(locate(self.report) / "calibration.json") if self.report else None

    def prepare(self, inputs: list[Location | None], *, dry_run: bool) -> None:
        """Check the options, and remove an earlier run's figures before anything can fail."""
        from factbound.scoring.files import refuse_overwrite
        from factbound.scoring.gate.decision import require_share

        require_share("--min-detection", self.min_detection)
        require_share("--threshold", self.threshold)
        refuse_overwrite([self.output, self.figures], inputs)
        if self.figures and not dry_run:
            with reaching(self.figures):
                locate(self.figures).unlink(missing_ok=True)

    def write(self, calibration: "Calibration") -> list[str]:
        """Gives a line for each file written."""
        import orjson

        from factbound.scoring.files import whole_file
        from factbound.scoring.reports.folder import result_line

        if self.output:
            with whole_file(self.output) as file:
                file.writelines(map(result_line, calibration.results))
        if self.figures:
            with whole_file(self.figures) as file:
                file.write(orjson.dumps(calibration.to_json(), option=orjson.OPT_INDENT_2))
        return [
            f"{name}: {path}" for name, path in [("Results", self.output), ("Report", self.figures)] if path
        ]


def calibrate(
    source: SourceOptions, judging: JudgeOptions, options: CalibrateOptions, config: ConfigFile = None
) -> None:
    """Measure a judge on labelled or reviewed rows, or on near misses planted in good rows."""
    from factbound.guard.reviews import Reviews
    from factbound.replay.commands.progress import counted
    from factbound.scoring.calibration import forecast, measure
    from factbound.scoring.calibration.view import print_calibration

    options.prepare([*source.paths, config], dry_run=judging.dry_run)
    reviews, scorer = judging.read_reviews(config), judging.scorer(config, Reviews())
    rows = list(source.rows())
    if judging.dry_run:
        print(forecast(rows, scorer, always_plant=options.plant, seed=source.seed))
        return

    calibration = measure(
        rows,
        scorer,
        reviews=reviews,
        always_plant=options.plant,
        seed=source.seed,
        by=options.by or (),
        threshold=options.threshold,
        min_detection=options.min_detection,
        watch=lambda results, total: counted(results, "Scored", total),
    )
    notes = [scorer.usage.summary(), *scorer.usage.warnings(), *options.write(calibration)]
    print_calibration(calibration, filter(None, notes))
    raise typer.Exit(calibration.decision()[0])
