"""The check's settings: one value that the middleware and the command both take."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from factbound.guard.config import CONFIG_FILE, read_config
from factbound.guard.errors import ConfigError
from factbound.guard.exact.facts.keys import TYPES, FieldTypes
from factbound.guard.exact.kind import Kind
from factbound.guard.exact.text.amounts import UNITS
from factbound.guard.exact.text.words import Phrases, Words, words_of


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
        tidy["levels"] = dict(_table("levels", self.levels))
        if not isinstance(self.kinds, list | tuple) or not all(isinstance(kind, Kind) for kind in self.kinds):
            raise ConfigError("kinds must be a list of Kind(name, pattern)")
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
    def _prepared(self) -> "Prepared":
        aliases: dict[Words, list[Words]] = {}
        for name, forms in self.aliases.items():
            spellings = [words for words in map(words_of, (name, *forms)) if words]
            for spelling in spellings:
                aliases.setdefault(spelling, []).extend(other for other in spellings if other != spelling)
        return Prepared(
            allowed=Phrases((words_of(statement), statement) for statement in self.allowed),
            aliases=aliases,
            field_types=tuple(self.field_types.items()),
            known_names=Phrases((words_of(name), name) for name in self.known_names),
        )


@dataclass(frozen=True, slots=True)
class Prepared:
    """The settings in the form in which they are searched, built once."""

    allowed: Phrases[str]
    aliases: Mapping[Words, Sequence[Words]]
    field_types: FieldTypes
    known_names: Phrases[str]


def prepare(settings: Settings) -> Prepared:
    return settings._prepared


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


def _field_type(name: str, value: object) -> str:
    if not isinstance(value, str) or (value.lower() not in TYPES and value.lower() not in UNITS):
        raise ConfigError(
            f"field_types.{name} is {value!r}. Use a unit, such as km, minutes or cents, or one of: "
            f"{', '.join(sorted(TYPES))}. In TOML, put a dotted path in quotes"
        )
    return value.lower()
