"""Any JSON-like value as records and their facts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import orjson

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.keys import (
    GENERAL,
    IGNORE,
    SHORT_UNITS,
    FieldTypes,
    Key,
    Path,
    key_words,
    read_key,
    retyped,
)
from factbound.guard.exact.facts.model import Fact, FactOf, OverLimitError, Record
from factbound.guard.exact.facts.schedules import ALWAYS_KEY, DAY_WORDS, DAYS_THEN_TIMES, HoursField
from factbound.guard.exact.facts.stored import SHORT, Frame, readings, zone_of
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.moments import ISO_DATE
from factbound.guard.exact.values.quantities import COUNT, PERIODS, UNITS, Quantity
from factbound.guard.records import MAX_DEPTH, unwrap

MAX_VALUES = 20_000
MAX_CHARACTERS = 500_000

_LISTS = lexicon.load("keys")
_NAMED = frozenset((word,) for word in lexicon.entries(_LISTS["named"]))
_FRAMING = {
    words: kind
    for kind in ("currency", "zone", "unit", "money_unit", "period")
    for words in lexicon.entries(_LISTS[f"{kind}_keys"])
}
_ZONE_ENDINGS = (" tz", " timezone", " time zone")
_ZONE_NAMES = (*_LISTS["zone_keys"].split(), "timeZone")
_NO_FRAME = Frame()
_TITLE = re.compile(r"[A-Z](?=.*[a-z])(?:[^._/]|\. ){1,60}")
_MINOR = re.compile(r"(?:([a-z]{3})[ _])?(?:cents?|pence)")
_VALUE_KEYS = (("value",), ("val",), ("v",), ("amount",), ("amt",))
_SCALARS = frozenset((str, int, float, bool, type(None)))
_SIDES = frozenset((side,) for side in ("length", "width", "height", "depth", "diameter"))
_SIZE_WORDS = ("dimension", "dimensions", "dim", "size", "length")
_JOINED = {
    ("hour", "minute"): ("time", "{}:{:0>2}"),
    ("hours", "minutes"): ("time", "{}:{:0>2}"),
    ("area code", "phone number"): ("phone", "{} {}"),
    ("area code", "number"): ("phone", "{} {}"),
    ("row", "letter"): ("seat_number", "{}{}"),
    ("year", "month", "day"): ("date", "{}-{:0>2}-{:0>2}"),
    ("exp month", "exp year"): ("expiry", "{:0>2}/{}"),
    ("first name", "last name"): ("full_name", "{} {}"),
    ("given name", "family name"): ("full_name", "{} {}"),
    ("first", "last"): ("full_name", "{} {}"),
    ("number", "street"): ("address", "{} {}"),
    ("house number", "street"): ("address", "{} {}"),
    ("street number", "street name"): ("address", "{} {}"),
    ("ft", "in"): ("size", "{}'{}\""),
    ("feet", "inches"): ("size", "{}'{}\""),
    ("units", "nanos"): ("amount", "{}.{:0>9}"),
}
"""Values that backends split over several fields, with the key and the form of the whole."""


class _Plan(NamedTuple):
    """What a set of keys means, worked out once."""

    keys: tuple[Key, ...]
    framing: tuple[tuple[str, str], ...]
    """The fields that tell how to read the others, each with what it tells."""
    units: dict[Key, str]
    """For a field, where its own unit stands: `temperature_unit`, or a header such as `hourly_units`."""
    joined: tuple[tuple[Key, tuple[str, ...], str], ...]
    nouns: frozenset[str]
    hours: frozenset[Key]


@lru_cache(maxsize=1024)
def _plan(path: Path, own: int, names: tuple[str, ...], field_types: FieldTypes) -> _Plan:
    keys = tuple(read_key((*path, name), own + 1, field_types) for name in names)
    by_words = {" ".join(key.written): name for key, name in zip(keys, names, strict=True)}
    framing = tuple(
        (name, _FRAMING.get(words, "zone"))
        for words, name in by_words.items()
        if words in _FRAMING or words.endswith(_ZONE_ENDINGS)
    )
    if any(kind == "currency" for _, kind in framing):  # as in {"rate": {"value": 38, "currency": "EUR"}}
        keys = tuple(
            retyped(key, "money")
            if key.written in _VALUE_KEYS and key.type in ("percentage", "duration")
            else key
            for key in keys
        )
    units = {}
    for key in keys:
        stems = (" ".join(key.written), *key.written[:1], *_SIZE_WORDS * (key.written in _SIDES))
        beside = (by_words.get(f"{stem} {end}") for stem in stems for end in ("unit", "units", "uom"))
        if name := next(filter(None, beside), None):
            units[key] = name
    joined = tuple(
        (read_key((*path, whole), own + 1), tuple(by_words[part] for part in parts), form)
        for parts, (whole, form) in _JOINED.items()
        if all(part in by_words for part in parts)
    )
    first_id = next((key for key in keys if key.type == "id" and key.labels), None)
    hours = frozenset(
        key
        for key in keys
        if key.type == "hours"
        or not DAY_WORDS.isdisjoint(key.written)
        or ALWAYS_KEY.search(" ".join(key.written))
    )
    return _Plan(keys, framing, units, joined, first_id.labels if first_id else frozenset(), hours)


@dataclass(slots=True)
class Flattener:
    """Collects the facts of one check's records, within the limits on their size."""

    field_types: FieldTypes = ()
    facts: list[Fact] = field(default_factory=list)
    texts: list[tuple[Record, Key, str]] = field(default_factory=list)
    """The long strings, which are read as prose."""
    hours: list[HoursField] = field(default_factory=list)
    keys: set[Key] = field(default_factory=set)
    values: int = 0
    characters: int = 0

    def add(self, value: Any, record: Record, peers: object = None) -> None:
        """Add a record, a text, or a list of either. `peers` makes its records rivals of another value's."""
        value, key = decoded(value), read_key((), 1, self.field_types)
        record.peers = peers if isinstance(value, dict) else None
        if isinstance(value, list):
            self._add_list(value, key, record, Frame(), 0, {}, peers)
        elif value is not None:
            self._add_item(value, key, record, Frame(), 0, {})

    def count(self, text: str) -> None:
        self.characters += len(text)
        if self.characters > MAX_CHARACTERS:
            raise OverLimitError("too_large", f"The inputs hold more than {MAX_CHARACTERS:,} characters.")

    def _enter(self, size: int, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise OverLimitError("too_deep", f"The facts are nested more than {MAX_DEPTH} levels deep.")
        self.count_values(size)

    def count_values(self, size: int) -> None:
        self.values += size
        if self.values > MAX_VALUES:
            raise OverLimitError("too_large", f"The inputs hold more than {MAX_VALUES:,} values.")

    def _add_item(
        self, item: Any, key: Key, record: Record, frame: Frame, depth: int, holder: dict[Any, Any]
    ) -> None:
        if type(item) not in _SCALARS or (isinstance(item, str) and item[:1] in "{["):
            item = decoded(item)
        if isinstance(item, dict):
            if rows := _as_rows(item):
                self._add_list(rows, key, record, frame, depth + 1, holder, None)
            else:
                self._add_object(item, key.path, record, frame, depth + 1)
        elif isinstance(item, list):
            self._add_list(item, key, record, frame, depth + 1, holder, None)
        elif key.type != IGNORE:
            self._add_scalar(item, key, record, frame, holder)

    def _add_scalar(self, item: Any, key: Key, record: Record, frame: Frame, holder: dict[Any, Any]) -> None:
        if isinstance(item, str):
            self.count(item)
            if len(item) > SHORT or (not key.path and " " in item):
                self.texts.append((record, key, item))
                if key.type not in ("address", "name") or len(item) > 4 * SHORT:
                    return
            if key.written in _NAMED and key.type in (None, "link") and _TITLE.fullmatch(item):
                key = retyped(key, "name")
            elif key.type is None and item[:1].isalpha() and DAYS_THEN_TIMES.match(item.lower()):
                self.hours.append(HoursField(record, key, item, holder))
        first = None
        for value in readings(key, item, frame):
            is_primary = first is None or (
                (key.type != "name" or type(value) is not Quantity)
                and (type(value) is not first or isinstance(item, str))
            )
            first = first or type(value)
            fact = FactOf(record, key, value, item, key.labels, key.context, False, is_primary)
            record.facts.append(fact)
            if record.id_fact is None and type(value) is Code and len(key.path) == len(record.path) + 1:
                record.id_fact = fact
            self.facts.append(fact)

    def _add_object(
        self, fields: dict[Any, Any], path: Path, record: Record, frame: Frame, depth: int
    ) -> None:
        self._enter(len(fields), depth)
        names = tuple(fields)
        if set(map(type, names)) - {str}:
            fields = {str(unwrap(name)): item for name, item in fields.items()}
            names = tuple(fields)
        make_plan = _plan if len(names) < 100 else _plan.__wrapped__
        plan = make_plan(path, len(path) - len(record.path), names, self.field_types)
        self.keys.update(plan.keys)
        if path == record.path:
            record.keys, record.nouns = fields, record.nouns | plan.nouns
        if depth == 1:
            frame = _frame_below(fields)
        if plan.framing or frame.unit:
            frame = _reframed(frame, fields, plan)
        for key, item in zip(plan.keys, fields.values(), strict=True):
            own = frame
            if key in plan.units:
                unit = fields[plan.units[key]]
                if isinstance(unit, dict) and isinstance(item, dict):
                    item = {**item, **{f"{name}_unit": text for name, text in unit.items() if name in item}}
                own = frame._replace(unit=_unit_of(str(unit)))
            if key in plan.hours:
                self._add_hours(item, key, record, fields)
            self._add_item(item, key, record, own, depth, fields)
        for key, parts, form in plan.joined:
            if all(_is_small(fields[part]) for part in parts):
                self._add_scalar(form.format(*(fields[part] for part in parts)), key, record, frame, fields)

    def _add_hours(self, item: Any, key: Key, record: Record, holder: dict[Any, Any]) -> None:
        if ALWAYS_KEY.search(" ".join(key.written)):
            if item is True or (isinstance(item, str) and item.lower() in ("y", "yes", "true")):
                self.hours.append(HoursField(record, key, True, holder))
            return
        if (
            isinstance(item, list)
            and len(item) == 2
            and all(isinstance(end, str) and len(end) < 6 for end in item)
        ):
            item = "-".join(item)
        for text in item[:20] if isinstance(item, list) else [item]:
            if isinstance(text, str):
                self.hours.append(HoursField(record, key, text, holder))

    def _add_list(
        self,
        items: list[Any],
        key: Key,
        record: Record,
        frame: Frame,
        depth: int,
        holder: dict[Any, Any],
        peers: object,
    ) -> None:
        self._enter(len(items), depth)
        nouns, peers = key.labels or record.nouns, peers or object()
        self.facts.append(
            FactOf(record, retyped(key, "length"), Quantity(len(items), 1, COUNT), len(items), nouns, nouns)
        )
        for index, item in enumerate(items):
            item = item if type(item) is dict else decoded(item)
            if isinstance(item, dict | list):
                member = record.child(key.path, index, peers, nouns - GENERAL)
                if isinstance(item, dict):
                    self._add_object(item, key.path, member, frame, depth + 1)
                else:
                    self._add_list(item, key, member, frame, depth + 1, holder, None)
            elif key.type != IGNORE:
                self._add_scalar(item, key, record, frame, holder)


def _unit_of(written: str) -> str:
    lower = clean(written[:20]).lower()
    return SHORT_UNITS.get(lower) or (spaced if (spaced := lower.replace("_", " ")) in UNITS else lower)


def _is_small(part: Any) -> bool:
    return len(part) < SHORT if type(part) is str else type(part) is int and abs(part) < 1e12


def decoded(value: Any) -> Any:
    """One level of any object as JSON. Tools often return their records as JSON text."""
    value = unwrap(value)
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "[") and len(value) <= MAX_CHARACTERS:
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    return value


def _frame_below(fields: dict[str, Any]) -> Frame:
    """A nested zone, as in {"city": {"tz": ...}}, holds for the whole record. So does a currency."""
    inner = [item for item in fields.values() if type(item) is dict]
    if not inner:
        return _NO_FRAME
    zone = next((zone_of(item[name]) for item in inner for name in _ZONE_NAMES if name in item), None)
    currencies = {item["currency"] for item in inner if type(item.get("currency")) is str}
    return Frame(currencies.pop()[:8] if len(currencies) == 1 else "", zone)


def _reframed(frame: Frame, fields: dict[str, Any], plan: _Plan) -> Frame:
    """A currency, a zone, a scale and a known unit hold for everything below them."""
    if not frame.unit.endswith(("illions", "thousands")) and frame.unit not in UNITS:
        frame = frame._replace(unit="")
    for name, kind in plan.framing:
        value = fields[name]
        if kind == "zone":
            frame = frame._replace(zone=zone_of(value) or frame.zone)
        elif kind == "unit" and type(value) is int and 0 < value < 7:
            frame = frame._replace(unit=f"e-{value}")  # as in {"amount": 749, "scale": 2}
        elif not isinstance(value, str):
            continue
        elif kind == "currency":
            frame = frame._replace(currency=value[:8])
        elif kind != "period" and (minor := _MINOR.fullmatch(value.lower())):
            frame = frame._replace(currency=minor[1] or frame.currency or "minor", unit="minor")
        elif kind == "money_unit":
            continue
        elif kind == "unit":
            frame = frame._replace(unit=_unit_of(value))
        else:
            frame = frame._replace(period=PERIODS.get(value.lower(), frame.period))
    return frame


def _as_rows(table: dict[Any, Any]) -> list[dict[Any, Any]]:
    """A list of records in another form: by name, id or date, by column, or under a header."""
    first = next(iter(table.values()), None)
    if isinstance(first, dict):
        return list(_keyed(table)) if _is_keyed(table, first) else []
    if len(table) > 1 and all(ISO_DATE.fullmatch(str(name)) for name in islice(table, MAX_VALUES + 1)):
        return [{"date": name, "value": item} for name, item in table.items()]
    if not isinstance(first, list) or not 1 < len(first) <= MAX_VALUES // len(table):
        return []
    rows = table.get("rows") or table.get("data")
    if (
        isinstance(rows, list)
        and table.get("columns") is first
        and all(isinstance(row, list) for row in rows)
    ):
        names = [
            str(column.get("name") if isinstance(column, dict) else column) for column in table["columns"]
        ]
        return [dict(zip(names, row, strict=False)) for row in rows[: MAX_VALUES + 1]]
    columns = {name: column for name, column in table.items() if isinstance(column, list)}
    is_a_series = {"time", "date", "timestamp"} & set(map(str, columns)) and len(columns) > 1
    if is_a_series and all(len(column) == len(first) for column in columns.values()):
        return [table | dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return []


def _is_keyed(table: dict[Any, Any], first: dict[Any, Any]) -> bool:
    """As in {"Starter": {...}, "Team": {...}} or {"card_17": {...}}."""
    return all(
        isinstance(item, dict)
        and (
            any(map(str.isdigit, str(name)[1:]))
            or (len(table) > 1 and item.keys() == first.keys() and str(name)[:1].isupper())
        )
        and DAY_WORDS.isdisjoint(key_words(str(name)))
        for name, item in islice(table.items(), MAX_VALUES + 1)
    )


def _keyed(table: dict[Any, Any]) -> Iterator[dict[Any, Any]]:
    for name, item in table.items():
        label = "id" if "name" in item or any(map(str.isdigit, str(name))) else "name"
        yield item if name in item.values() else {"date" if str(name)[4:5] == "-" else label: name} | item
