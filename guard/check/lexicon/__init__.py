"""The English that the check knows, kept as data in the TOML files beside this one."""

import re
import tomllib
from collections.abc import Iterable
from importlib.resources import files
from typing import Any


def load(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def entries(listing: str) -> list[str]:
    """Split a listing on white space. An underscore joins the words of one entry."""
    return [entry.replace("_", " ") for entry in listing.split()]


def word_set(listing: str) -> frozenset[str]:
    return frozenset(entries(listing))


def headings(table: dict[str, str]) -> dict[str, str]:
    """Each entry of a table of listings, with the heading that it stands under."""
    return {entry: heading for heading, listing in table.items() for entry in entries(listing)}


def any_of(phrases: str | Iterable[str]) -> str:
    """A pattern for any one of the phrases, the longest first. A space also matches a hyphen."""
    ordered = sorted(entries(phrases) if isinstance(phrases, str) else phrases, key=lambda p: (-len(p), p))
    return "(?:" + "|".join("[ -]".join(map(re.escape, phrase.split())) for phrase in ordered) + ")"
