"""Reads meaning from a field's name: its words, its unit, and whether it names the record."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import Any

Words = tuple[str, ...]

_DATA = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
UNITS: Mapping[str, str] = _DATA["units"]
_ABBREVIATIONS: Mapping[str, str] = _DATA["abbreviations"]
LISTS = {name: frozenset(words.split()) for name, words in _DATA["lists"].items()}

_WORD_BREAK = re.compile(
    r"[\s_.-]+ | (?<=[a-z])(?<!Wi)(?=[A-Z\d]) | (?<=[A-Z]{2})(?=[A-Z][a-z]{2})", re.VERBOSE
)
_PROPER_NAME = re.compile(r"[A-Z][a-z][\w'’.-]*(?:\s(?:&\s|and\s|of\s)?[A-Z][\w'’.-]+){1,7}")


def words_of(key: str) -> Words:
    """`distanceKm`, `distance_km` and `Distance KM` all give ("distance", "km")."""
    words = (word.lower() for word in _WORD_BREAK.split(key) if word)
    return tuple(part for word in words for part in _ABBREVIATIONS.get(word, word).split())


def is_internal(key: str) -> bool:
    """An order id is shown to the customer; a row id is not."""
    words = words_of(key)
    if not words or key.startswith("_"):
        return True
    return words[-1] in LISTS["ids"] and LISTS["public_ids"].isdisjoint(words)


def split_unit(words: Words) -> tuple[Words, str]:
    """("wait", "in", "minutes") gives ("wait",) and "minutes"."""
    if words[-1:] == ("min",) and not LISTS["durations"].isdisjoint(words):
        return split_unit((*words[:-1], "minutes"))
    if len(words) < 2 or words[-1] not in UNITS or words[-2] == "per":
        return words, ""
    return words[:-2] if words[-2] == "in" and len(words) > 2 else words[:-1], UNITS[words[-1]]


def is_participle(word: str) -> bool:
    """ "Used" and "booked", but not "bed" or "speed"."""
    return len(word) > 3 and word.endswith("ed") and not word.endswith("eed")


def name_key(record: Mapping[str, Any]) -> str | None:
    """The field that names the record: `name` or `title`, or else one such as `hotel_name`."""
    texts = {key: words_of(key) for key, value in record.items() if isinstance(value, str) and value.strip()}
    candidates = [
        key
        for key, words in texts.items()
        if words and words[-1] in ("name", "title") and LISTS["other_names"].isdisjoint(words)
    ]
    return min(candidates, key=lambda key: (len(texts[key]), texts[key][-1]), default=None)


def unset_fields(value: Any) -> Iterator[Words]:
    """The names of the fields that are null, at any depth."""
    if isinstance(value, Mapping):
        yield from (words_of(key) for key, item in value.items() if item is None)
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from unset_fields(item)


def subject_key(record: Mapping[str, Any]) -> str | None:
    """The name field, or else a first field that holds a proper name: `{"venue": "Corn Exchange", ...}`."""
    if key := name_key(record):
        return key
    first = next((key for key in record if not is_internal(key)), None)
    if first is None or not isinstance(record[first], str) or not _PROPER_NAME.fullmatch(record[first]):
        return None
    return first if (LISTS["other_names"] | LISTS["attributes"]).isdisjoint(words_of(first)) else None


def name_of(record: Any) -> str | None:
    key = subject_key(record) if isinstance(record, Mapping) else None
    return record[key].strip() if key else None
