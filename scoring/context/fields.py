"""A record's facts gathered by field, with each stored value as a person would write it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from factbound.guard.exact.facts.keys import Key
from factbound.guard.exact.facts.model import Fact, Record
from factbound.guard.exact.facts.showing import shown
from factbound.guard.exact.text.words import Words
from factbound.guard.exact.values.moments import Clock, Date
from factbound.guard.exact.values.qualities import Flag
from factbound.guard.exact.values.quantities import UNITS, Quantity
from factbound.scoring.context.phrasing import LISTS, UNIT_NAMES, readable

_NUMBER = re.compile(r"[-+]?\d[\d,]*(\.\d+)?")
_STAMP = re.compile(r"\d{9,13}(\.0)?|\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*(?: ?UTC| [-+][\d:]+)?")


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    key: Key
    raw: Any
    """Its first stored value."""
    texts: tuple[str, ...]
    """One for each value. A list of plain values is one field."""
    facts: tuple[Fact, ...]
    is_listed: bool

    @property
    def text(self) -> str:
        return ", ".join(self.texts)

    @property
    def truth(self) -> bool | None:
        value = self.facts[0].value if self.facts and len(self.texts) == 1 else None
        return value.truth if isinstance(value, Flag) else None

    @property
    def is_number(self) -> bool:
        return bool(self.facts and _NUMBER.fullmatch(str(self.raw))) and isinstance(
            self.facts[0].value, Quantity
        )

    @property
    def words(self) -> Words:
        """The key's own words, without those for the unit that its text now shows."""
        words = self.key.written
        if not self.is_number or self.text == str(self.raw) or "per" in words[-2:-1]:
            return words
        while len(words) > 1 and (words[-1] in UNITS or words[-1] in LISTS["storage"]):
            words = words[:-1]
        return words


def fields_of(record: Record, long_texts: Sequence[tuple[Key, str]]) -> list[Field]:
    """Nulls are left out."""
    stored: dict[tuple[str, ...], tuple[Key, dict[Any, list[Fact]]]] = {}
    for fact in record.facts:
        stored.setdefault(fact.key.path, (fact.key, {}))[1].setdefault(fact.raw, []).append(fact)
    for key, text in long_texts:
        stored.setdefault(key.path, (key, {}))[1].setdefault(text, [])
    fields = []
    for key, values in stored.values():
        known = {
            raw: facts
            for raw, facts in values.items()
            if str(raw).strip().lower() not in _UNKNOWN or raw in ("none", "None")
        }
        # Texts at the top are whole sentences of their own, and no list.
        for group in (
            [{raw: facts} for raw, facts in known.items()] if not key.path else filter(None, [known])
        ):
            texts = tuple(_written(raw, facts) if key.path else str(raw) for raw, facts in group.items())
            facts = tuple(fact for each in group.values() for fact in each)
            fields.append(Field(key, next(iter(group)), texts, facts, len(texts) > 1))
    return fields


_UNKNOWN = LISTS["unknown"] | {"", "none"}


def _written(raw: Any, readings: Sequence[Fact]) -> str:
    if _STAMP.fullmatch(str(raw)):
        moment = [shown(fact) for fact in readings if isinstance(fact.value, Date | Clock)]
        if len(moment) > 1:
            day = next(fact.value.whole() for fact in readings if isinstance(fact.value, Date))
            return f"{day:%A} {day} {moment[1]}"
    amounts = [fact for fact in readings if isinstance(fact.value, Quantity)]
    if not (amounts and amounts[0] is readings[0] and _NUMBER.fullmatch(str(raw))):
        return readable(str(raw))
    # The check accepts any number as a price in cents, but only a price is worth showing that way.
    kind = amounts[0].value.kind
    first, *others = dict.fromkeys(_amount(fact) for fact in amounts if fact.value.kind == kind)
    return f"{first} (or {', or '.join(others)}, since its unit is not stored)" if others else first


def _amount(fact: Fact) -> str:
    number, _, unit = shown(fact).partition(" ")
    currency = getattr(fact.value, "unit", "").upper()
    if "$" in number and len(currency) == 3 and currency != "USD":
        return f"{number} {currency}"
    return (
        number
        if fact.key.written == (unit,) and unit == "stars"
        else f"{number} {UNIT_NAMES.get(unit, unit)}".strip()
    )
