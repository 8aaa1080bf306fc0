"""`replay review`: say once which failures are fine, and which are really wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.config import CONFIG_FILE, REVIEWS_FILE
from factbound.guard.errors import ConfigError, InputError
from factbound.replay.commands.defaults import ConfigFile
from factbound.replay.commands.privacy import PersonalData

if TYPE_CHECKING:
    from factbound.guard.reviews import Decision
    from factbound.scoring.reviewing.concerns import Concern


def _option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar)


@dataclass(frozen=True, kw_only=True)
class ReviewOptions(PersonalData):
    input: Annotated[
        str | None, _option("The --output of `replay gate`, `run` or `audit`.", metavar="RESULTS")
    ] = None
    accept: Annotated[
        list[str] | None, _option("This row's statements are fine. Repeatable.", metavar="ID")
    ] = None
    reject: Annotated[
        list[str] | None, _option("This row's statements are really wrong. Repeatable.", metavar="ID")
    ] = None
    only: Annotated[
        str | None, _option("Accept or reject only the faults that hold these words.", metavar="WORDS")
    ] = None
    everywhere: Annotated[bool, _option("Decide for every record, not just this row's.", "--everywhere")] = (
        False
    )
    note: Annotated[str | None, _option("Why, for whoever reads the file later.", metavar="TEXT")] = None
    decisions: Annotated[
        list[str] | None, _option("Add the decisions saved from report.html. Repeatable.", metavar="FILE")
    ] = None
    reviews: Annotated[str, _option("Where the decisions are kept.", metavar="FILE")] = REVIEWS_FILE

    def validate(self) -> None:
        by_id = self.accept or self.reject
        if not self.input and (by_id or not self.decisions):
            raise ConfigError(
                "Name the results to review with --input: the --output of `replay gate` or `run`."
            )
        if both := set(self.accept or ()) & set(self.reject or ()):
            raise ConfigError(f"The row {min(both)!r} is both accepted and rejected. Choose one.")
        if (self.only or self.everywhere or self.note) and not by_id:
            raise ConfigError("--only, --everywhere and --note go with --accept or --reject.")


def review(options: ReviewOptions, config: ConfigFile = None) -> None:
    """Go through failures and doubts, and record which are fine. The gate and the guard then agree."""
    from factbound.guard.exact import Settings
    from factbound.guard.reviews.decisions import read_decisions
    from factbound.scoring.files import refuse_overwrite
    from factbound.scoring.results import holds_results, read_results
    from factbound.scoring.reviewing.concerns import concerns_of
    from factbound.scoring.reviewing.reviews_file import ReviewsFile
    from factbound.scoring.reviewing.session import ReviewSession

    options.validate()
    refuse_overwrite([options.reviews], [options.input, config, *(options.decisions or ())])
    scrubber = options.strict_scrubber()
    reviews_file = ReviewsFile(options.reviews, scrubber)
    if options.input and not holds_results(options.input):
        raise InputError(
            f"{options.input} is not a file of results. Run `replay gate` with --output results.jsonl, "
            "and review that file."
        )
    results = read_results(options.input) if options.input else ()
    by_row = {result.row.id: concerns_of(result, scrubber) for result in results}
    concerns = [concern for found in by_row.values() for concern in found]
    session = ReviewSession(concerns, reviews_file, config or Path(CONFIG_FILE), Settings.load(config))
    before = set(reviews_file.reviews.decisions)

    if options.decisions or options.accept or options.reject:
        accepted = [each for id in options.accept or () for each in _of_row(by_row, id, options)]
        rejected = [each for id in options.reject or () for each in _of_row(by_row, id, options)]
        session.record(
            [
                *(decision for file in options.decisions or () for decision in read_decisions(file)),
                *(_decided(concern, options) for concern in accepted),
                *(replace(_decided(concern, options), decision="wrong") for concern in rejected),
            ]
        )
        session.advise(accepted)
    else:
        session.run()
    session.conclude(len(set(reviews_file.reviews.decisions) - before))


def _of_row(by_row: "dict[str, list[Concern]]", id: str, options: ReviewOptions) -> "Sequence[Concern]":
    if id not in by_row:
        raise InputError(f"{options.input} has no row with the id {id!r}.")
    if not by_row[id]:
        raise InputError(
            f"The row {id!r} has no statement to review. It passed, or it was an error or an empty reply."
        )
    words = (options.only or "").casefold()
    if not (chosen := [concern for concern in by_row[id] if words in concern.fault.said.casefold()]):
        raise InputError(f"No fault of the row {id!r} holds the words {options.only!r}.")
    return chosen


def _decided(concern: "Concern", options: ReviewOptions) -> "Decision":
    decision = (options.everywhere and concern.everywhere) or concern.decision
    return replace(decision, note=options.note)
