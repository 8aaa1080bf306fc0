"""Settings that would mend a false alarm at its root, for every value of a field and not for one."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from factbound.guard.errors import ConfigError
from factbound.guard.exact import Settings
from factbound.guard.turns import Turn
from factbound.scoring.files import whole_file
from factbound.scoring.reports.evidence import sources_of
from factbound.scoring.reviewing.concerns import Concern

_UNITS = ("cents", "seconds", "minutes", "hours", "days", "km", "miles", "meters", "kg", "grams")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_FIELDS_TRIED = 12


@dataclass(frozen=True, slots=True)
class Cure:
    table: str | None
    """The table under `[check]` in which `key` is set. With None, `key` is a list that gains `value`."""
    key: str
    value: str | list[str]
    condition: str
    """When it is the right cure."""

    @property
    def header(self) -> str:
        return f"[check.{self.table}]" if self.table else "[check]"

    @property
    def line(self) -> str:
        return f"{_toml(self.key) if self.table else self.key} = {_toml(self.value)}"

    def applied(self, settings: Settings) -> Settings:
        held = getattr(settings, self.table or self.key)
        changed: Any = {**held, self.key: self.value} if self.table else [*held, *self.value]
        return replace(settings, **{self.table or self.key: changed})

    def write(self, path: Path) -> None:
        """Add the line to the configuration, leaving the rest of its text as it is."""
        text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        end = "\r\n" if "\r\n" in text else "\n"
        header = re.search(rf"^{re.escape(self.header)}[^\n]*\n", text, re.MULTILINE)
        listed = re.search(rf"^{self.key} *= *\[", text, re.MULTILINE) if self.table is None else None
        if listed:
            text = f"{text[: listed.end()]}{_toml(self.value)[1:-1]}, {text[listed.end() :]}"
        elif header:
            text = text[: header.end()] + self.line + end + text[header.end() :]
        else:
            text = f"{text.rstrip()}{end}{end}{self.header}{end}{self.line}{end}".lstrip()
        try:
            tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise ConfigError(f"{path} already sets this in another way. Add the line by hand.") from error
        with whole_file(path) as file:
            file.write(text.encode())


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def cure_for(concern: Concern, settings: Settings) -> Cure | None:
    """Only a setting under which the check really accepts the words is offered."""
    if concern.fault.judged or not is_raised(concern, settings):
        return None
    cures = (*_aliases(concern, settings), *_units(concern), *_well_known(concern))
    return next((cure for cure in cures if not is_raised(concern, cure.applied(settings))), None)


def is_raised(concern: Concern, settings: Settings) -> bool:
    fault, verdict = concern.fault, Turn(concern.result.row).checked(settings)
    found = (*verdict.findings, *verdict.doubts)
    return verdict.label == "unchecked" or any(f.start <= fault.end and fault.start <= f.end for f in found)


def _aliases(concern: Concern, settings: Settings) -> Iterator[Cure]:
    said, value = concern.fault.said, concern.fault.instead
    if said and value and not any(map(str.isdigit, said)):
        forms = [*settings.aliases.get(value, ()), said]
        yield Cure("aliases", value, forms, f'"{said}" is another way to say "{value}"')


def _well_known(concern: Concern) -> Iterator[Cure]:
    """The check doubts any name that the facts lack, even a household one."""
    fault = concern.fault
    if fault.kind == "name" and fault.doubted and not fault.instead:
        yield Cure(None, "allowed", [fault.said], f'any reply may mention "{fault.said}"')


def _units(concern: Concern) -> Iterator[Cure]:
    if not _NUMBER.search(concern.fault.said):
        return
    facts = [fact for source in sources_of(concern.result.row, [concern.fault]) for fact in source.facts]
    numbers = [fact for fact in [f for f in facts if f.marked] or facts if _NUMBER.fullmatch(fact.value)]
    keys = dict.fromkeys(re.sub(r".*\.|\[\d+\]", "", fact.path) for fact in numbers)
    for key in list(filter(None, keys))[:_FIELDS_TRIED]:
        yield from (Cure("field_types", key, unit, f"{key} is stored in {unit}") for unit in _UNITS)
