"""The options that say what is removed from production rows."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from factbound.scoring.privacy import Scrubber

_option = partial(typer.Option, rich_help_panel="Personal data")


@dataclass(frozen=True, kw_only=True)
class PersonalData:
    """What is personal, beside what is always taken to be."""

    personal_field: Annotated[
        list[str] | None, _option(help="One more field to remove. Repeatable.", metavar="FIELD")
    ] = None
    scrub_names: Annotated[
        bool, _option("--scrub-names", help="Also remove people's names. Needs the `names` extra.")
    ] = False
    names_model: Annotated[
        str | None, _option(help="Remove names with this Hugging Face model or folder.", metavar="NAME")
    ] = None

    def strict_scrubber(self) -> "Scrubber":
        from factbound.scoring.reviewing.concerns import strict_scrubber

        return strict_scrubber(self.personal_field or (), names=self.names_model or self.scrub_names)


@dataclass(frozen=True, kw_only=True)
class PrivacyOptions(PersonalData):
    keep_personal_data: Annotated[
        bool, _option("--keep-personal-data", help="Remove nothing from production text.")
    ] = False

    def scrubber(self) -> "Scrubber | None":
        from factbound.scoring.privacy import Scrubber

        if self.keep_personal_data:
            return None
        return Scrubber(self.personal_field or (), names=self.names_model or self.scrub_names)
