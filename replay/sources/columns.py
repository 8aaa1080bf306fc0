"""`--column FIELD=NAME`: reading a field from a column, a key or a selector of the user's."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.wire import Selector
from factbound.replay.sources.cells import is_list, is_records, parse_cell
from factbound.replay.sources.records import Data, Record
from factbound.replay.sources.sheets import column_name
from factbound.scoring.aliases import names_of

MAPPABLE = (
    *("query", "response", "facts", "others", "context", "messages", "id", "conversation", "turn", "time"),
    *("answerable", "unanswerable", "grounded", "refused", "error", "personal"),
)

_MISSING = object()


class Columns:
    """A name applies to the files in which some row has it, so that one command can read several shapes."""

    def __init__(self, names: Mapping[str, str], *, needed: bool = True) -> None:
        for field in names.keys() - set(MAPPABLE):
            hint = "".join(f" Did you mean {near}?" for near in get_close_matches(field, MAPPABLE, n=1))
            raise ConfigError(
                f"--column {field}={names[field]}: write FIELD=NAME, with one of {', '.join(MAPPABLE)}.{hint}"
            )
        self._names, self._needed = dict(names), needed
        self._selectors: dict[str, Selector] = {}
        for field, name in names.items():
            with suppress(ConfigError):  # "Customer message" is a column's name and no selector.
                self._selectors[field] = Selector(name)
        self._found: defaultdict[str, set[str]] = defaultdict(set)
        self._example: Record | None = None

    @property
    def titles(self) -> list[str]:
        """What a sheet's header may have. A selector starts with the name of its column."""
        return [
            title for name in self._names.values() for title in (name, re.split(r"[.\[]", name)[0]) if title
        ]

    def apply(self, record: Record) -> Record:
        if not self._names or record.is_ours:
            return record
        self._example = self._example or record._replace(data=dict.fromkeys(record.data))
        data, found, values, used = record.data, self._found[record.source], {}, set()
        for field, name in self._names.items():
            key = name if name in data or not record.from_sheet else column_name(name)
            value = data[key] if key in data else self._select(field, record)
            used.add(key)
            if value is not _MISSING:
                found.add(field)
            if field in found:
                values[field] = None if value is _MISSING else value
        # Nothing else may fill a field that the user named, even where their column is empty.
        taken = {name for field in values for name in names_of(field)}
        rest = {f"own_{key}" if key in taken else key: cell for key, cell in data.items() if key not in used}
        return record._replace(data=rest | values)

    def confirm(self) -> None:
        """After the last row. A misspelt name must not leave its field quietly empty."""
        found = set().union(*self._found.values())
        for field, name in self._names.items():
            if self._needed and self._example and field not in found:
                raise InputError(
                    f"--column {field}={name} matches no row. The fields of {self._example.place} are "
                    f"{list(self._example.data)[:20]}."
                )

    def _select(self, field: str, record: Record) -> Any:
        select = self._selectors.get(field)
        value = select(_opened(record.data) if record.from_sheet else record.data) if select else None
        return _MISSING if value is None else value


def _opened(cells: Data) -> Data:
    opened = dict(cells)
    for name, cell in cells.items():
        with suppress(ValueError):
            if cell and (is_list(cell) or is_records(cell)):
                opened[name] = parse_cell(name, cell)
    return opened
