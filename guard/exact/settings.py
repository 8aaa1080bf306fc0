"""The check's settings: one value that the middleware and the command both take."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from factbound.guard.config import CONFIG_FILE, read_config
from factbound.guard.errors import ConfigError
from factbound.guard.exact.facts.keys import TYPES
from factbound.guard.exact.text.words import Phrases, Words, words_of
from factbound.guard.exact.values.quantities import UNITS

KINDS = (
    *(
        "name",
        "address",
        "phone",
        "link",
        "email",
        "id",
        "distance",
        "duration",
        "money",
        "percentage",
        "rating",
    ),
    *(
        "measure",
        "count",
        "number",
        "date",
        "time",
        "hours",
        "category",
        "attribute",
        "action",
        "placeholder",
    ),
    "omission",
)
LEVELS = ("finding", "doubt", "ignore")


def letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


@dataclass(frozen=True)
class Kind:
    """A kind of fact that a regular expression can find, such as a licence plate.

    The pattern is applied to the reply and to the facts. Each match in the reply must equal one in the facts,
    once both have gone through `normalize`, which by default ignores case, spaces and punctuation.
    """

    name: str
    pattern: str
    normalize: Callable[[str], object] = letters_and_digits

    def __post_init__(self) -> None:
        try:
            re.compile(self.pattern)
        except (re.error, TypeError) as error:
            raise ConfigError(
                f"the pattern of the kind {self.name!r} is not a regular expression: {error}"
            ) from error


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Nothing here is needed: each setting only sharpens the check. docs/checks.md has examples."""

    must_mention: Sequence[str] = ()
    """Fields of the facts whose values every reply must state."""
    allowed: Sequence[str] = ()
    """Statements that are true whatever the facts, such as the app's own help line."""
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Other ways to say a value in the facts."""
    field_types: Mapping[str, str] = field(default_factory=dict)
    """The type or unit of a field whose key does not show it."""
    known_names: Sequence[str] = field(default=(), repr=False)
    """A catalogue. A reply may use one of these names only when the lookup returned it."""
    kinds: Sequence[Kind] = ()
    strict: bool = False
    """Makes every doubt a finding."""
    levels: Mapping[str, str] = field(default_factory=dict)
    """Lowers a kind of finding to `doubt` or `ignore`."""

    def __post_init__(self) -> None:
        tidy: dict[str, object] = {
            name: texts(name, getattr(self, name)) for name in ("must_mention", "allowed", "known_names")
        }
        tidy["aliases"] = {
            name: texts(f"aliases.{name}", forms) for name, forms in _table("aliases", self.aliases)
        }
        tidy["field_types"] = {
            name: _field_type(name, value) for name, value in _table("field_types", self.field_types)
        }
        if not isinstance(self.kinds, list | tuple) or not all(isinstance(kind, Kind) for kind in self.kinds):
            raise ConfigError("kinds must be a list of Kind(name, pattern)")
        if not isinstance(self.strict, bool):
            raise ConfigError("strict must be true or false")
        tidy["levels"] = _levels(self.levels, (*KINDS, *(kind.name for kind in self.kinds)))
        for name, value in {**tidy, "kinds": tuple(self.kinds)}.items():
            object.__setattr__(self, name, value)

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Settings":
        """The `[check]` table of the named file, or of the working folder's `factbound.toml` if any."""
        table = read_config(path).get("check", {})
        names = [setting.name for setting in fields(cls)]
        try:
            options = {name.replace("-", "_"): value for name, value in _table("check", table)}
            if unknown := sorted(set(options) - set(names)):
                raise ConfigError(f"{unknown[0]} is not a setting. Use one of: {', '.join(names)}")
            kinds = [Kind(name, pattern) for name, pattern in _table("kinds", options.pop("kinds", {}))]
            return cls(**options, kinds=kinds)
        except ConfigError as error:
            raise ConfigError(f"{path or CONFIG_FILE}, [check]: {error}") from error

    def to_json(self) -> dict[str, Any]:
        """What results record. The catalogue can be long, so its size and digest stand for it."""
        digest = hashlib.sha256("\n".join(sorted(self.known_names)).encode(errors="replace")).hexdigest()
        return {
            "must_mention": list(self.must_mention),
            "allowed": list(self.allowed),
            "aliases": {name: list(forms) for name, forms in self.aliases.items()},
            "field_types": dict(self.field_types),
            "known_names": {"count": len(self.known_names), "sha256": digest} if self.known_names else None,
            "kinds": {kind.name: kind.pattern for kind in self.kinds},
            "strict": self.strict,
            "levels": dict(self.levels),
        }

    @cached_property
    def other_names(self) -> Mapping[Words, Sequence[Words]]:
        """The aliases as they are looked up: each spelling with all the others."""
        aliases: dict[Words, list[Words]] = {}
        for name, forms in self.aliases.items():
            spellings = [words for words in map(words_of, (name, *forms)) if words]
            for spelling in spellings:
                aliases.setdefault(spelling, []).extend(other for other in spellings if other != spelling)
        return aliases

    @cached_property
    def catalogue(self) -> Phrases[str]:
        return Phrases((words_of(name), name) for name in self.known_names)


def texts(name: str, value: object) -> tuple[str, ...]:
    """A setting that is a list of strings. One string stands for a list of one."""
    items = (value,) if isinstance(value, str) or not isinstance(value, Iterable) else tuple(value)
    if isinstance(value, Mapping) or not all(isinstance(item, str) and item.strip() for item in items):
        raise ConfigError(f"{name} must be a list of strings, none of them blank")
    return tuple(map(str, items))


def _table(name: str, value: object) -> Iterable[tuple[str, Any]]:
    if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
        raise ConfigError(f"{name} must be a table of names and their values")
    return value.items()


def _levels(levels: object, kinds: Sequence[str]) -> dict[str, str]:
    for kind, level in _table("levels", levels):
        if kind not in kinds:
            raise ConfigError(f"levels.{kind} is not a kind of finding. Use one of: {', '.join(kinds)}")
        if level not in LEVELS:
            raise ConfigError(f"levels.{kind} is {level!r}. Use one of: {', '.join(LEVELS)}")
    return dict(_table("levels", levels))


def _field_type(name: str, value: object) -> str:
    if not isinstance(value, str) or (value.lower() not in TYPES and value.lower() not in UNITS):
        raise ConfigError(
            f"field_types.{name} is {value!r}. Use a unit, such as km, minutes or cents, or one of: "
            f"{', '.join(sorted(TYPES))}. In TOML, put a dotted path in quotes"
        )
    return value.lower()
