"""What a field's key says about its value: `waitMinutes` is a duration in minutes."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from factbound.guard.exact import lexicon
from factbound.guard.exact.text.amounts import CURRENCIES, UNITS
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.words import Words, canonical_set, split

_LISTS = lexicon.load("keys")
_TYPE_OF = lexicon.headings(_LISTS["types"])
_NEUTRAL = lexicon.word_set(_LISTS["neutral"])
_PERIODS = lexicon.word_set(_LISTS["periods"])
_NOT_UNITS_ALONE = frozenset(("day", "week", "month", "year", "second", "h", "w", "l", "m", "g", "p"))
_UNITS_ANYWHERE = frozenset(("km", "kg", "gb", "p", "pence"))
_MINOR_UNITS = frozenset(("minor", "pennies"))
_PRICE_LISTS = lexicon.word_set(_LISTS["price_lists"])
_TIMED = lexicon.word_set(_LISTS["timed"])
_GENERAL = canonical_set(_LISTS["general"])
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-z])(?=\d)|[\W_]+")
_TWO_WORD_ROLE = re.compile(r"\b(check|pick|drop|take)(?:s|ing)?[ -](in|out|up|off)\b")

ROLE_OF = lexicon.headings(_LISTS["roles"])
IGNORE = "ignore"
TYPES = frozenset((*_LISTS["types"], *(dimension for dimension, _ in UNITS.values()), IGNORE))

Path = tuple[str, ...]
FieldTypes = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Key:
    path: Path
    """The keys that lead to the field. Positions in lists are left out."""
    written: Words
    """The last key's words as written, in lower case."""
    words: Words
    """The words of the whole path, as they are compared."""
    type: str | None
    unit: str | None
    roles: frozenset[str]
    labels: frozenset[str]
    """The words of the path that tell this field from others."""

    @property
    def is_plural_noun(self) -> bool:
        """Such as `visits`, whose number is a count."""
        return len(self.written) == 1 and self.written[0].endswith("s") and self.words[-1] != self.written[0]

    def is_called(self, name: str) -> bool:
        """Whether a setting names this field, by its key or by the end of its dotted path."""
        return f".{'.'.join(self.path)}".endswith(f".{name}")


@lru_cache(maxsize=4096)
def read_key(path: Path, field_types: FieldTypes = ()) -> Key:
    parts = [tuple(word.lower() for word in _WORD_BREAK.split(clean(part[:100])) if word) for part in path]
    phrase = " ".join(word for part in parts for word in part)
    words = split(phrase)
    type_, unit = _type_and_unit(parts)
    roles = frozenset(ROLE_OF[word] for word in role_words(phrase) if word in ROLE_OF)
    written, labels = parts[-1] if parts else (), frozenset(words) - _GENERAL - set(split(unit or ""))
    for name, setting in field_types:
        if f".{'.'.join(path)}".endswith(f".{name}"):
            type_, unit = (setting, None) if setting in TYPES else (UNITS[setting][0], setting)
    return Key(path, written, words, type_, unit, roles, labels)


@lru_cache(maxsize=256)
def retyped(key: Key, type_: str) -> Key:
    """Keys are compared by identity, so each has one such twin."""
    return replace(key, type=type_)


def role_words(lower: str) -> list[str]:
    return re.findall(r"[a-z]+", _TWO_WORD_ROLE.sub(r"\1\2", lower))


def _type_and_unit(parts: list[Words]) -> tuple[str | None, str | None]:
    if not parts or not parts[-1]:
        return None, None
    words = parts[-1]
    if "per" in words[1:]:
        words = words[: words.index("per", 1)] + tuple(word for word in words[-1:] if word in CURRENCIES)
    if words[0] == "per" and len(parts) > 1:
        return _type_and_unit(parts[:-1])
    if _NEUTRAL.issuperset(words) and (inherited := _type_and_unit(parts[:-1])) != (None, None):
        return inherited
    type_ = _type(words)
    if (type_ is None or words == ("number",)) and (outer := _type_and_unit(parts[:-1])[0]) in (
        "hours",
        "address",
    ):
        type_ = outer
    if type_ is None and len(parts) > 1 and parts[-2] and parts[-2][-1] in _PRICE_LISTS:
        type_ = None if _unit(words, None) else "money"
    unit = _unit(words, type_)
    if type_ is None and unit is None and len(parts) > 1:
        unit = _currency_code(parts[-2][1:])
    # `opening_hours` is a schedule and `battery_hours` a duration: only the value can tell.
    return UNITS[unit][0] if unit and type_ != "hours" else type_, unit


def _currency_code(words: Words) -> str | None:
    return next((word for word in words if len(word) == 3 and word in CURRENCIES), None)


def _unit(words: Words, type_: str | None) -> str | None:
    """The last word if it is a unit (`distance_km`), or a unit spelled out anywhere (`days_left`)."""
    if words[-1] in _MINOR_UNITS or words[-2:] == ("minor", "units"):
        return "cents" if type_ == "money" else None
    if currency := _currency_code(words):
        return words[-1] if words[-1] == "cents" else currency
    if {"sq", "square"}.intersection(words) and f"sq {words[-1]}" in UNITS:
        return f"sq {words[-1]}"
    if within := next((word for word in words[1:-1] if word in _UNITS_ANYWHERE), None):
        return within
    for word in reversed(words):
        is_plural = len(word) > 3 and word.endswith("s")
        if word in UNITS and (word == words[-1] or is_plural):
            is_minimum = word == "min" and _TIMED.isdisjoint(words)
            is_ambiguous = is_minimum or (len(words) == 1 and word in _NOT_UNITS_ALONE)
            outranks_type = type_ in (None, "count", "hours", "category") or (
                is_plural and words[-1] in (word, "balance")
            )
            if type_ == UNITS[word][0] or (outranks_type and not is_ambiguous):
                return word
    return None


def _type(words: Words) -> str | None:
    # A site is on the web only at the end of a key: `site_name` and `site_fee` are a place's.
    types = [_TYPE_OF[word] for word in words if word in _TYPE_OF and (word != "site" or word == words[-1])]
    if words[0] in ("num", "number", "n") and len(words) > 1:
        return "count"
    if words[-2:] in (("last", "4"), ("last", "four")):
        return "id"
    if words[0] in _PERIODS and (words[-1] == "rate" or words == ("nightly",)):
        return "money"
    if words[-1] in ("c", "f") and len(words) > 1:
        return "temperature"
    if words[-1] in ("rate", "date", "text", "description", "note", "notes", "terms"):
        return None
    if "link" in types or ("address" in types and types[-1] in ("name", "id")):
        return "link" if "link" in types else "address"
    if words[-1] in ("number", "no", "num") and not {"phone", "address"}.intersection(types):
        return "id"
    if len(words) > 1 and words[-1] == "total" and words[-2].endswith("s") and not types:
        return None  # `rooms_total` is a count, and `items_total` may be a price
    if not types and (words[-1] in ("total", "shipping", "postage") or "amount" in words):
        return "money"
    return types[-1] if types else None
