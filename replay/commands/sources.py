"""The options that say which rows a command reads."""

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

import typer

from factbound.guard.errors import ConfigError

if TYPE_CHECKING:
    from factbound.replay.sources import Rows


def _option(help: str, metavar: str | None, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Input", **more)


def _day(help: str) -> Any:
    """In factbound.toml, a day without quotes is already a date."""
    return _option(help, "YYYY-MM-DD", parser=lambda day: date.fromisoformat(str(day)))


Columns = Annotated[
    list[str] | None,
    _option("Read a field from a column of your own, or with a selector. Repeatable.", "FIELD=NAME"),
]


def parse_columns(given: list[str] | None) -> dict[str, str]:
    columns: dict[str, str] = {}
    for text in given or ():
        field, _, name = (part.strip() for part in text.partition("="))
        if not name:
            raise ConfigError(f"--column {text}: write FIELD=NAME, such as response=reply.")
        if columns.setdefault(field, name) != name:
            raise ConfigError(f"--column names {field} twice. Keep one.")
    return columns


@dataclass(frozen=True)
class SourceOptions:
    input: Annotated[
        list[str] | None,
        _option("A traces folder, or a JSON Lines, JSON, CSV, Excel or OTLP file. Repeatable.", "SRC"),
    ] = None
    column: Columns = None
    unanswerable: Annotated[
        list[str] | None, _option("Questions that the app must refuse. Repeatable.", "FILE")
    ] = None
    since: Annotated[date | None, _day("The first day to read, in UTC.")] = None
    until: Annotated[date | None, _day("The last day to read, in UTC.")] = None
    verdict: Annotated[
        list[str] | None,
        _option("Only conversations with this recorded verdict. Repeatable.", "pass|fail|doubt|unchecked"),
    ] = None
    sample: Annotated[int | None, _option("Draw this many conversations. A lone row is one.", "N")] = None
    seed: Annotated[int, _option("The same seed draws the same sample.", "N")] = 0
    stratify: Annotated[
        str | None, _option("Share the sample equally among this field's values.", "SELECTOR")
    ] = None
    unique: Annotated[
        bool, _option("Leave out conversations that repeat another's questions.", None, "--unique")
    ] = False

    @property
    def paths(self) -> list[str]:
        return [*(self.input or ()), *(self.unanswerable or ())]

    def rows(self) -> "Rows":
        """Check every source, and say what was left out."""
        from factbound.replay.sources import Selection, read_rows

        if not self.paths:
            raise ConfigError("Name what to read with --input: a traces folder or a file.")
        selection = Selection(
            since=self.since,
            until=self.until,
            verdict=tuple(self.verdict or ()),
            sample=self.sample,
            seed=self.seed,
            stratify=self.stratify,
            unique=self.unique,
        )
        rows = read_rows(
            self.input or (),
            selection,
            unanswerable=self.unanswerable or (),
            columns=parse_columns(self.column),
        )
        for note in rows.notes:
            typer.echo(note, err=True)
        return rows
