"""The options that choose a judge and say how rows are scored."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.config import read_config
from factbound.guard.errors import ConfigError
from factbound.replay.commands.privacy import PrivacyOptions

if TYPE_CHECKING:
    from factbound.guard.reviews import Reviews
    from factbound.scoring.running import Policy, Scorer


def _option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, **more)


def _unless_mocked(context: typer.Context, judge: str | None) -> str | None:
    """`--mock` is `--judge exact`, so as a flag it beats the file, and it cannot go with another judge."""
    typed = {
        name
        for name in ("judge", "mock")
        if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
    }
    if typed == {"judge", "mock"} and judge != "exact":
        raise ConfigError(f"--mock means --judge exact, so it cannot go with --judge {judge}.")
    return "exact" if "mock" in typed else judge


JUDGE, RULES, LIMITS = "Judge", "Row rules", "Judge limits"


@dataclass(frozen=True, kw_only=True)
class JudgeOptions(PrivacyOptions):
    judge: Annotated[
        str | None,
        _option(
            JUDGE,
            "deepeval, azure, local or exact. AZURE_OPENAI_ENDPOINT and JUDGE_DEPLOYMENT select azure.",
            metavar="NAME",
            callback=_unless_mocked,
        ),
    ] = None
    mock: Annotated[bool, _option(JUDGE, "Another name for --judge exact.", "--mock", is_eager=True)] = False
    judge_model: Annotated[
        str | None, _option(JUDGE, "The judge's model, or its deployment on Azure.", metavar="NAME")
    ] = None
    min_score: Annotated[
        float | None,
        _option(JUDGE, "The lowest passing score. Default: 0.7 for deepeval, 4 for azure, 0.5 for local."),
    ] = None
    plain_threshold: Annotated[
        bool, _option(JUDGE, "Go by --min-score alone, even if a claim is false.", "--plain-threshold")
    ] = False
    context_template: Annotated[
        Path | None, _option(JUDGE, "Your own wording of a record, one sentence a line.", metavar="FILE")
    ] = None
    context_function: Annotated[
        str | None, _option(JUDGE, "Your own function from a record to sentences.", metavar="MODULE:NAME")
    ] = None

    must_mention: Annotated[
        list[str] | None, _option(RULES, "A field that the reply must state. Repeatable.", metavar="FIELD")
    ] = None
    refusal: Annotated[
        list[str] | None, _option(RULES, "Your app's wording of a refusal. Repeatable.", metavar="TEXT")
    ] = None
    reviews: Annotated[
        Path | None,
        _option(
            RULES,
            "Your decisions on statements. Default: factbound-reviews.jsonl, if there is one.",
            metavar="FILE",
        ),
    ] = None

    judge_concurrency: Annotated[int, _option(LIMITS, "The most calls in flight to a hosted judge.")] = 8
    judge_timeout: Annotated[float, _option(LIMITS, "Seconds that a row may take, with retries.")] = 120
    max_cost: Annotated[
        float | None, _option(LIMITS, "A cap in dollars. The rows that it leaves unjudged are errors.")
    ] = None
    dry_run: Annotated[bool, _option(LIMITS, "Show what would be sent and spent, and stop.", "--dry-run")] = (
        False
    )
    cache: Annotated[
        Path | None,
        _option(
            LIMITS,
            "Where verdicts are kept. Default: ~/.cache/factbound.",
            metavar="DIR",
            envvar="FACTBOUND_CACHE",
        ),
    ] = None
    no_cache: Annotated[bool, _option(LIMITS, "Neither read nor keep verdicts.", "--no-cache")] = False
    ray: Annotated[
        str | None, _option(LIMITS, "Run the local judge on a Ray cluster.", metavar="ADDRESS")
    ] = None

    def read_reviews(self, config: Path | None = None) -> "Reviews":
        from factbound.guard.reviews import Reviews

        return Reviews.load(self.reviews, config=config)

    def scorer(self, config: Path | None = None, reviews: "Reviews | None" = None) -> "Scorer":
        """Validate the options, load the judge's library, and say which judge runs."""
        from factbound.guard.exact import Settings
        from factbound.scoring.judges import catalogue
        from factbound.scoring.running import Scorer
        from factbound.scoring.templates import load_template

        name = catalogue.choose(self.judge or (catalogue.EXACT if self.mock else None))
        table = catalogue.table_of(name, read_config(config), self.judge_model)
        min_score = table.pop("min_score", None)
        settings = Settings.load(config)

        scorer = Scorer(
            None if name == catalogue.EXACT else catalogue.build(name, table),
            settings=replace(settings, must_mention=self.must_mention or settings.must_mention),
            min_score=min_score if self.min_score is None else self.min_score,
            plain_threshold=self.plain_threshold,
            refusals=self.refusal or (),
            scrubber=self.scrubber(),
            template=load_template(self.context_template, self.context_function),
            policy=self._policy(),
            reviews=self.read_reviews(config) if reviews is None else reviews,
        )
        self._announce(scorer)
        return scorer

    def _policy(self) -> "Policy":
        from factbound.scoring.running import Policy
        from factbound.scoring.running.cache import cache_folder

        return Policy(
            concurrency=self.judge_concurrency,
            deadline=self.judge_timeout,
            max_cost=self.max_cost,
            cache=None if self.no_cache else cache_folder(self.cache),
            ray=self.ray,
        )

    def _announce(self, scorer: "Scorer") -> None:
        if scorer.judge is None:
            print("Exact check only: no judge ran.")
        else:
            title = getattr(scorer.judge, "title", f"the {scorer.name} judge")
            print(f"Initialised {title} ({scorer.judge.identity.model}, min score {scorer.min_score:g})")
        if self.ray and scorer.name != "local":
            print(f"Warning: --ray is for the local judge. {scorer.name} runs here.", file=sys.stderr)
        if self.keep_personal_data:
            print("Warning: personal data is kept in what is judged and written.", file=sys.stderr)
