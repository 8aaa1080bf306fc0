"""Which record a statement is about, so that a decision on one clinic excuses nothing at another."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

from factbound.guard.errors import InputError
from factbound.guard.exact.facts.flattening import decoded
from factbound.guard.messages import Message, chat_messages
from factbound.guard.records import MAX_DEPTH, plain
from factbound.guard.reviews.decisions import digest
from factbound.guard.rows import Row

MAX_RECORDS = 500
_LOOK_BACK = 2000
_NAMED_TOGETHER = 3
_NAME_KEY = re.compile(r"(?i:name|title)|\w+(?:_name|Name)")
_ID_KEY = re.compile(r"(?i:id|sku|uuid)|(?!\w*(?:phone|fax|card))\w+(?:_id|Id|ID|_number)")


@dataclass(frozen=True, slots=True)
class Record:
    name: str | None
    id: str | None
    fields: dict[str, Any]
    outermost: bool

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else str(self.name or self.id)

    def mentioned(self, text: str) -> int:
        """Where `text`, in lower case, last names the record, or -1."""
        names = (name.lower() for name in (self.name, self.id) if name and len(name) > 2)
        return max((text.rfind(name) for name in names), default=-1)


class Subjects:
    """The records behind one reply."""

    def __init__(self, row: Row) -> None:
        self._row = row

    @property
    def question(self) -> str | None:
        return question_of(self._row)

    @cached_property
    def sources(self) -> list[Any]:
        """The facts or, with none, each tool's result, the latest first."""
        if self._row.facts is not None:
            return [decoded(plain(self._row.facts))]
        tools = (message for message in reversed(messages_of(self._row)) if message.get("role") == "tool")
        return [decoded(message.get("content")) for message in tools]

    def fingerprint(self, records: Sequence[Record]) -> str:
        """Of the records' texts, which nobody can guess, but not their numbers, which change by the hour."""
        texts = [
            {key: text for key, text in each.fields.items() if isinstance(text, str)} for each in records
        ]
        asked = None if any(self.sources) or self._row.context else self.question
        return digest([label_of(records), texts] if records else [self.sources, self._row.context, asked])

    @cached_property
    def _records(self) -> list[list[Record]]:
        return [list(islice(_records(source), MAX_RECORDS)) for source in self.sources]

    @cached_property
    def _everyone(self) -> list[Record]:
        return list(islice(chain(*self._records, _records(plain(self._row.others))), MAX_RECORDS))

    def named_in(self, text: str) -> Record | None:
        """The record that `text` names last."""
        text = text.lower()
        last = max(self._everyone, key=lambda record: record.mentioned(text), default=None)
        return last if last and last.mentioned(text) >= 0 else None

    def at(self, end: int) -> list[Record]:
        """What the reply is about at `end`: the latest lookup, or a record that it has just named."""
        latest = next(filter(None, self._records), [])
        outermost = [record for record in latest if record.outermost]
        named = self.named_in((self._row.response or "")[max(0, end - _LOOK_BACK) : end])
        if named and named.outermost:
            return [named]
        around = outermost if len(outermost) <= _NAMED_TOGETHER else []
        return [*around, named] if named else around


def messages_of(row: Row) -> list[Message]:
    """Nothing, if it cannot be read: the row is then an error, which a report must still show."""
    with suppress(InputError):
        return chat_messages(row.messages or [])
    return []


def question_of(row: Row) -> str | None:
    """An agent's row may have it only as the user's last message."""
    asked = (each.get("content") for each in reversed(messages_of(row)) if each["role"] == "user")
    return row.query or next(asked, None)


def label_of(records: Sequence[Record]) -> str | None:
    return ", ".join(record.label for record in records) or None


def _records(value: Any, outermost: bool = True, depth: int = 0) -> Iterator[Record]:
    if isinstance(value, dict):
        name, id = _first(value, _NAME_KEY), _first(value, _ID_KEY)
        if name or id:
            yield Record(name, id, value, outermost)
            outermost = False
        value = list(value.values())
    if isinstance(value, list) and depth < MAX_DEPTH:
        for item in value:
            yield from _records(decoded(item), outermost, depth + 1)


def _first(record: dict[str, Any], key: re.Pattern[str]) -> str | None:
    """A bare `id` or `name` comes before `order_id` or `first_name`, which keep their order."""
    found = [
        (not name.isalpha() or not name.islower(), str(value))
        for name, value in record.items()
        if type(value) in (str, int) and value != "" and key.fullmatch(name)
    ]
    return min(found, key=lambda pair: pair[0])[1] if found else None
