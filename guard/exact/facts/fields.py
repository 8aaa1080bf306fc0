"""Any JSON-like value as a flat list of fields, and the records that they belong to."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.keys import IGNORE, FieldTypes, Key, Path, read_key, retyped
from factbound.guard.exact.text.calendar import WEEKDAYS
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.words import Words, split
from factbound.guard.records import MAX_DEPTH, unwrap

T = TypeVar("T")

MAX_VALUES = 20_000
MAX_CHARACTERS = 500_000
FEW = 30
"""How many fields that hold one value are looked at. The bound keeps the time linear."""
_PROSE_LENGTH = 120
_NAMED = frozenset((word,) for word in lexicon.entries(lexicon.load("keys")["named"]))
_TITLE = re.compile(r"[A-Z](?=.*[a-z])(?:[^._/]|\. ){1,60}")
_SCALARS = frozenset((str, int, float, bool, type(None)))


class OverLimitError(Exception):
    """The input is past a limit. The arguments are the verdict's cause and reason."""


class Field:
    """One value. `text` is its cleaned, lower-case form, and is empty unless the value is a string.

    Prose is a passage, a review or a description. `holder` is the object in which the field stands.
    """

    __slots__ = ("_words", "holder", "is_prose", "key", "record", "text", "value")

    def __init__(self, key: Key, value: Any, holder: dict[Any, Any], record: "Record") -> None:
        self.key, self.value, self.holder, self.record = key, value, holder, record
        self.text = clean(value).lower().strip() if isinstance(value, str) else ""
        self.is_prose = len(self.text) > _PROSE_LENGTH or (not key.path and self.text != "")
        self._words: Words | None = None

    @property
    def words(self) -> Words:
        if self._words is None:
            self._words = split(self.as_text)
        return self._words

    @property
    def is_number(self) -> bool:
        return (
            isinstance(self.value, int | float)
            and not isinstance(self.value, bool)
            and abs(self.value) < 1e30
        )

    @property
    def as_text(self) -> str:
        """`text`, or a number's digits."""
        return self.text or (self.shown if self.is_number else "")

    @property
    def shown(self) -> str:
        return "a very large number" if type(self.value) is int and not self.is_number else str(self.value)


@dataclass(slots=True, eq=False)
class Record:
    """An object at the top or in a list. Its fields, those of nested records included, lie side by side."""

    parent: "Record | None"
    start: int
    end: int = 0
    list_start: int = 0
    list_end: int = 0
    """Where the fields of the whole list lie, this record's and its rivals'."""


class Group:
    """Some fields. Each kind builds the index that it needs, the first time that it needs it."""

    __slots__ = ("_indexes", "fields")

    def __init__(self, fields: list[Field]) -> None:
        self.fields = fields
        self._indexes: dict[object, Any] = {}

    def index(self, build: Callable[[list[Field]], T]) -> T:
        if build not in self._indexes:
            self._indexes[build] = build(self.fields)
        index: T = self._indexes[build]
        return index


def words_held(fields: list[Field]) -> set[str]:
    """An index of every word in the values."""
    return {word for field in fields for word in field.words}


class Flattener:
    """Collects the fields of one check's inputs, within the limits on their size."""

    def __init__(self, field_types: FieldTypes) -> None:
        self.fields: list[Field] = []
        self.records: list[Record] = []
        self._field_types = field_types
        self._values = self._characters = 0

    def add(self, value: Any) -> Group:
        """Add a record, a text, or a list of either."""
        start = len(self.fields)
        if isinstance(value, str):
            self._add_item(value, (), {}, None, 0)
        elif value is not None:
            self._walk([value], (), {}, None, 0)
        return Group(self.fields[start:])

    def _walk(
        self, value: Any, path: Path, holder: dict[Any, Any], record: Record | None, depth: int
    ) -> None:
        if depth > MAX_DEPTH:
            raise OverLimitError("too_deep", f"The facts are nested more than {MAX_DEPTH} levels deep.")
        self._values += len(value)
        if self._values > MAX_VALUES:
            raise OverLimitError("too_large", f"The inputs hold more than {MAX_VALUES:,} values.")
        if isinstance(value, dict) and _is_keyed_by_name(value):
            value = [{"name": name} | item for name, item in value.items()]
        elif isinstance(value, dict):
            for name, item in value.items():
                key = name if type(name) is str else str(unwrap(name))
                self._add_item(item, (*path, key), value, record, depth)
            return
        start, members = len(self.fields), []
        for item in map(unwrap, value):
            if isinstance(item, dict):
                member = Record(record, len(self.fields))
                self._walk(item, path, item, member, depth + 1)
                member.end = len(self.fields)
                members.append(member)
            else:
                self._add_item(item, path, holder, record, depth)
        for member in members:
            member.list_start, member.list_end = start, len(self.fields)
        self.records += members

    def _add_item(
        self, item: Any, path: Path, holder: dict[Any, Any], record: Record | None, depth: int
    ) -> None:
        if type(item) not in _SCALARS:
            item = unwrap(item)
            if isinstance(item, dict | list):
                self._walk(item, path, holder, record, depth + 1)
                return
        if isinstance(item, str):
            self._characters += len(item)
            if self._characters > MAX_CHARACTERS:
                raise OverLimitError("too_large", f"The inputs hold more than {MAX_CHARACTERS:,} characters.")
        key = read_key(path, self._field_types)
        if key.written in _NAMED and key.type in (None, "link") and _is_a_title(item):
            key = retyped(key, "name")
        elif key.type is None and key.written == ("unit",) and _is_numbered(item):
            key = retyped(key, "id")  # a flat, and not a unit of measure
        if key.type != IGNORE:
            self.fields.append(Field(key, item, holder, record or _NO_RECORD))


def _is_a_title(item: Any) -> bool:
    """Unlike `BASIC_MONTHLY` and `example.com`."""
    return isinstance(item, str) and _TITLE.fullmatch(item) is not None


def _is_numbered(item: Any) -> bool:
    return type(item) is int or (isinstance(item, str) and item.isdigit())


def _is_keyed_by_name(table: dict[Any, Any]) -> bool:
    """As in {"Starter": {...}, "Team": {...}}: a list of records in all but form."""
    first = next(iter(table.values()), None)
    return (
        isinstance(first, dict)
        and len(table) > 1
        and all(
            isinstance(item, dict)
            and item.keys() == first.keys()
            and "name" not in item
            and isinstance(name, str)
            and name[:1].isupper()
            and name.lower() not in WEEKDAYS
            for name, item in table.items()
        )
    )


_NO_RECORD = Record(None, 0)
