"""The check's settings."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from factbound.guard.check.kind import Kind
from factbound.guard.config import read_config


@dataclass(frozen=True, kw_only=True)
class Settings:
    must_mention: Sequence[str] = ()
    allowed: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    field_types: Mapping[str, str] = field(default_factory=dict)
    known_names: Sequence[str] = ()
    kinds: Sequence[Kind] = ()

    @classmethod
    def load(cls, path: str | os.PathLike[str] | None = None) -> "Settings":
        return cls(**read_config(path).get("check", {}))

    def to_json(self) -> dict[str, Any]:
        return {
            "must_mention": list(self.must_mention),
            "allowed": list(self.allowed),
            "aliases": {name: list(forms) for name, forms in self.aliases.items()},
            "field_types": dict(self.field_types),
        }
