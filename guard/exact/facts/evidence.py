"""Everything that a reply may draw on, and the part of it that bears on each statement."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from factbound.guard.exact.facts.fields import Field, Flattener, Group, Record, words_held
from factbound.guard.exact.facts.keys import FieldTypes
from factbound.guard.exact.facts.mentions import Mention, Subjects, find_mentions, find_subject_values
from factbound.guard.exact.text.reply import REACH, Reply
from factbound.guard.exact.text.words import COMMON, Phrases, Words, canonical

T = TypeVar("T")

_HANDLE_LENGTH = 100
_VALUE_LENGTH = 30
_CALLED = re.compile(r"(?:\d+ )?[^\W\d_a-z]")
"""A value that opens with a capital, perhaps after a house number."""
_CODE = re.compile(r"[a-z-]*\d[\w-]*")


class Evidence:
    def __init__(
        self,
        reply: Reply,
        *,
        facts: Any,
        others: Any,
        passages: Any,
        query: Any,
        allowed: Sequence[str],
        aliases: Mapping[Words, Sequence[Words]],
        field_types: FieldTypes,
        known_names: Phrases[str],
    ) -> None:
        reader = Flattener(field_types)
        self.facts = reader.add(facts)
        reader.add(others)
        self._records, self._fields = reader.records[:], reader.fields[:]
        self.has_rivals = len(self._records) > 1
        self.passages = reader.add(passages)
        self.text_only = not self._records and any(field.text for field in reader.fields)
        """There are passages and no records. A reply then paraphrases freely, so less counts as a fault."""
        if allowed:
            self.passages.fields += reader.add(allowed).fields
        self.everything = Group(reader.fields[:])
        self.user = reader.add(query)
        self.aliases, self.known_names = aliases, known_names
        self.names = [field for field in self._fields if field.key.type == "name" and field.words]
        self.types = {field.key.type for field in self.everything.fields}
        self._reply = reply
        self._subjects: Subjects | None = None
        self._groups: dict[tuple[int, int], Group] = {}
        self._scopes: dict[int, list[Group]] = {}

    def about(self, start: int, end: int, build: Callable[[list[Field]], T]) -> list[T]:
        """An index of each group of fields that may support the statement at this place."""
        if not self.has_rivals:
            return [self.everything.index(build)]
        if start not in self._scopes:
            self._scopes[start] = self._scope(start, end)
        return [group.index(build) for group in self._scopes[start]]

    def continues_a_value(self, start: int) -> bool:
        """Whether the word before this place is a capitalised word of a value, as in "Pixel 9a"."""
        word = self._reply.previous_word(start)
        written = self._reply.text[start - len(word) - 1 : start - 1]
        is_capitalised = written.lower() == word != written
        return is_capitalised and canonical(word) in self.everything.index(_words_of_values)

    def spellings(self, field: Field) -> list[Words]:
        return [field.words, *self.aliases.get(field.words, ())]

    def _scope(self, start: int, end: int) -> list[Group]:
        if self._subjects is None:
            self._subjects = self._find_subjects()
        subjects = self._subjects.of(start, end)
        if subjects is None:
            return [self.everything]
        records, open_to_facts = subjects
        groups = [group for record in records for group in self._around(record)]
        if open_to_facts:
            groups.append(self.facts)
        return [group for group in (*groups, self.passages) if group.fields]

    def _around(self, record: Record) -> list[Group]:
        """A record's fields and its ancestors', without those of the other items in the same lists."""
        spans = [(record.start, record.end)]
        while record.parent is not None:
            spans += [(record.parent.start, record.list_start), (record.list_end, record.parent.end)]
            record = record.parent
        for start, end in spans:
            if (start, end) not in self._groups:
                self._groups[start, end] = Group(self._fields[start:end])
        return [self._groups[span] for span in spans]

    def _find_subjects(self) -> Subjects:
        handles = self._handles()
        values = [
            field for field in self._fields if 0 < len(field.text) < _VALUE_LENGTH and field not in handles
        ]
        spellings = [(words, field) for field in handles for words in self.spellings(field)]
        places = {field.words for field in values}
        named = find_mentions(self._reply, spellings, places)
        proper = (field for field in values if field.key.type is None and field.value[0].isupper())
        mentions = [*named, *find_subject_values(self._reply, proper)]
        asked_about = cache(lambda: self._asked_about(spellings, places))
        return Subjects(self._reply, mentions, asked_about, len(self.facts.fields))

    def _asked_about(self, spellings: list[tuple[Words, Field]], places: set[Words]) -> Mention | None:
        """Where the query names a record, if it names just one."""
        query = Reply(self._reply.query[:REACH])
        named = [mention for mention in find_mentions(query, spellings, places) if mention.certain]
        return named[0] if len({record for mention in named for record in mention.records}) == 1 else None

    def _handles(self) -> set[Field]:
        """What a reply would call each record by: names and ids, or else its first capitalised value."""
        handles: set[Field] = set()
        fallback: dict[Record, Field] = {}
        for field in self._fields:
            if len(field.text) >= _HANDLE_LENGTH or not field.as_text:
                continue
            if field.key.type == "name" or (field.key.type == "id" and len(field.as_text) > 2):
                handles.add(field)
            elif field.key.type is None and _CALLED.match(field.shown) and not _CODE.fullmatch(field.text):
                fallback.setdefault(field.record, field)
        named = {field.record for field in handles if field.key.type == "name"}
        handles.update(field for record, field in fallback.items() if record not in named)
        handles.update(self._like({field for field in fallback.values() if field in handles}))
        by_key = Counter(field.key for field in handles)
        by_value = Counter((field.key, field.as_text) for field in handles)
        # What every record has in common, such as the airport of departure, tells none of them apart.
        return {field for field in handles if not 1 < by_value[field.key, field.as_text] == by_key[field.key]}

    def _like(self, handles: set[Field]) -> list[Field]:
        """A key that one record is called by serves for the others too."""
        keys = {field.key for field in handles}
        return [field for field in self._fields if field.key in keys and 0 < len(field.text) < _HANDLE_LENGTH]


def _words_of_values(fields: list[Field]) -> set[str]:
    return words_held([field for field in fields if not field.is_prose]) - COMMON
