"""What a field's key says about its value: `waitMinutes` is a duration in minutes."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from factbound.guard.exact import lexicon
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.words import Words, canonical, concept, concept_set, labels_of, split
from factbound.guard.exact.values.quantities import COUNT, CURRENCIES, PERIODS, SCALES, UNITS

_LISTS = lexicon.load("keys")
_TYPE_OF = lexicon.headings(_LISTS["types"])
_NEUTRAL, _PERIODS, _PRICE_LISTS, _TIMED, _THRESHOLDS = (
    lexicon.word_set(_LISTS[name]) for name in ("neutral", "periods", "price_lists", "timed", "thresholds")
)
_NOT_UNITS_ALONE = frozenset(("day", "week", "month", "year", "second", "h", "w", "l", "m", "g", "p", "v"))
_LENGTHS = lexicon.word_set(_LISTS["lengths"])
_UNITS_ANYWHERE = frozenset(("km", "kg", "gb", "p", "pence"))
_FRACTIONS = {
    "cents": 1e-2,
    "minor": 1e-2,
    "pennies": 1e-2,
    "pence": 1e-2,
    "paise": 1e-2,
    "milliunits": 1e-3,
    "micros": 1e-6,
}
SHORT_UNITS: dict[str, str] = _LISTS["short_units"]
_PLURAL_SCALES = {f"{name}s": size for name, size in SCALES.items() if len(name) > 5}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=[a-z])(?=\d)|[\W_]+")

GENERAL = concept_set(_LISTS["general"])
IGNORE = "ignore"
DIMENSIONS = frozenset((COUNT, *(dimension for dimension, _ in UNITS.values())))
TYPES = frozenset((*_LISTS["types"], *DIMENSIONS, IGNORE))

Path = tuple[str, ...]
FieldTypes = tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True, eq=False)
class Key:
    path: Path
    """The keys that lead to the field. Positions in lists are left out."""
    written: Words
    """The last key's words as written, in lower case."""
    type: str | None
    unit: str | None
    scale: float
    """What one stored unit is worth: 0.01 for cents, a million for `revenue_millions`."""
    period: float
    labels: frozenset[str]
    """The concepts by which a reply names this field: `setup`, and not `fee`."""
    context: frozenset[str]
    """Every concept of the path."""
    is_limit: bool
    general: frozenset[str]
    """The last key's other concepts, which a reply need not say: `amount`, `date`."""
    own_words: Words
    """All the last key's concepts, with its labels."""

    @property
    def is_an_amount(self) -> bool:
        """Its last word says so: `refund_total`, and not `next_payment_attempt`."""
        last = "".join(self.written[-1:])
        return _TYPE_OF.get(last) in ("money", COUNT) or (last in _NEUTRAL and self.type is not None)

    def is_called(self, name: str) -> bool:
        """Whether a setting names this field, by its key or by the end of its dotted path."""
        return f".{'.'.join(self.path)}".endswith(f".{name}")


def key_words(name: str) -> Words:
    return tuple(word.lower() for word in _WORD_BREAK.split(clean(name[:100])) if word)


@lru_cache(maxsize=4096)
def read_key(path: Path, own: int = 1, field_types: FieldTypes = ()) -> Key:
    """The last `own` keys of the path lie within the field's record."""
    parts = [key_words(part) for part in path]
    written = parts[-1] if parts else ()
    type_, unit = _type_and_unit(parts)
    if type_ is None and len(written) == 1 and canonical(written[0]) != written[0] and written[0][-1] == "s":
        type_ = COUNT
    scaled = (*written, *(parts[-2] if own > 1 and len(parts) > 1 and type_ in (None, "money") else ()))
    scale = next((size for word, size in (_FRACTIONS | _PLURAL_SCALES).items() if word in scaled), 1.0)
    for name, setting in field_types:
        if f".{'.'.join(path)}".endswith(f".{name}"):
            type_, unit = (setting, None) if setting in TYPES else (UNITS[setting][0], setting)
            scale = 1.0
    if scale < 1:
        type_, unit = "money", unit if unit in CURRENCIES else None
    elif type_ == "money" and unit not in CURRENCIES and unit:
        unit, scale = None, min(scale, 0.01)
    concepts = [labels_of(split(" ".join(part))) for part in parts]
    untelling = GENERAL | labels_of(split(unit or "")) if len(written) > 1 or unit in CURRENCIES else GENERAL
    named = [
        part
        for part, words in zip(concepts, parts, strict=True)
        if not _NEUTRAL.issuperset(words) or words == ("total",)
    ]
    if concepts and concepts[-1] - untelling:
        labels = concepts[-1] - untelling
    elif type_ == "money" and "price" in "".join(named[-1] if named else ()):
        labels = frozenset()
    else:
        labels = next(
            (part - untelling for part in reversed(concepts[-own:]) if part - untelling), frozenset()
        )
    period = next((PERIODS[word] for word in written if word in PERIODS), 0.0) if type_ == "money" else 0.0
    context = frozenset().union(*concepts)
    is_limit = not _THRESHOLDS.isdisjoint(written)
    general = concepts[-1] - labels if concepts else frozenset()
    own_words = tuple(sorted(labels.union(map(concept, split(" ".join(written))))))
    return Key(path, written, type_, unit, scale, period, labels, context, is_limit, general, own_words)


@lru_cache(maxsize=1024)
def retyped(key: Key, type_: str, unit: str | None = None) -> Key:
    """Keys are compared by identity, so each has one such twin."""
    return replace(key, type=type_, unit=unit)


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
        unit = _unit_above(parts[-2])
    # `opening_hours` is a schedule and `battery_hours` a duration: only the value can tell.
    return UNITS[unit][0] if unit and type_ != "hours" else type_, unit


def _unit_above(words: Words) -> str | None:
    """As in `power_w: {load: 1810}`. A plain `hours` or `days` names no unit of what is below it."""
    is_dated = words[-1:] in (("day",), ("week",), ("month",), ("year",))
    return _unit(words, _type(words)) if len(words) > 1 and not is_dated else None


def _currency_code(words: Words) -> str | None:
    return next((word for word in words if len(word) == 3 and word in CURRENCIES), None)


def _unit(words: Words, type_: str | None) -> str | None:
    """The last word if it is a unit (`distance_km`), or a unit spelled out anywhere (`days_left`)."""
    if currency := _currency_code(words):
        return currency
    if words[-1] == "ms" and {"wind", "speed", "gust"}.intersection(words):
        return "m/s"
    if len(words) > 1 and (short := SHORT_UNITS.get(words[-1])):
        dimension = UNITS[short][0]
        is_a_length = dimension == "distance" and not _LENGTHS.isdisjoint(words)
        if dimension == type_ or is_a_length or (dimension == "duration" and type_ is None):
            return short
    if {"sq", "square"}.intersection(words) and f"sq {words[-1]}" in UNITS:
        return f"sq {words[-1]}"
    if within := next((word for word in words[1:-1] if word in _UNITS_ANYWHERE), None):
        return within
    for word in reversed(words):
        is_plural = len(word) > 3 and word.endswith("s")
        if word in UNITS and (word == words[-1] or is_plural):
            is_minimum = word == "min" and _TIMED.isdisjoint(words)
            is_a_period = words[-2:-1] in (("this",), ("last",), ("next",))
            is_ambiguous = is_minimum or is_a_period or (len(words) == 1 and word in _NOT_UNITS_ALONE)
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
    if words[-1] in ("c", "f") and len(words) > 1 and words[-2] not in ("rate", "price"):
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
