"""The English that the check knows, kept as data in the TOML files beside this one."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any


@cache
def load(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def entries(listing: str) -> list[str]:
    """Split a listing on white space. An underscore joins the words of one entry."""
    return [entry.replace("_", " ") for entry in listing.split()]


def word_set(listing: str) -> frozenset[str]:
    return frozenset(entries(listing))


def headings(table: dict[str, str]) -> dict[str, str]:
    """Each entry of a table of listings, with the heading that it stands under."""
    return {entry: heading for heading, listing in table.items() for entry in entries(listing)}


def any_of(phrases: str | Iterable[str]) -> str:
    """A pattern for the longest of the phrases that fits. A space also matches a hyphen.

    Shared beginnings are factored out, because `re` tries the branches of an alternation one by one.
    """
    ordered = sorted(set(entries(phrases) if isinstance(phrases, str) else phrases))
    branches = [
        ("[ -]" if first == " " else re.escape(first)) + any_of([phrase[1:] for phrase in group])
        for first, group in groupby(filter(None, ordered), key=lambda phrase: phrase[0])
    ]
    if not branches:
        return ""
    if ordered[0] == "":
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
