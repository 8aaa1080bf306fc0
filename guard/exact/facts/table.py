"""One table of facts for every source: records, tool results, passages and the user's words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, cast

from factbound.guard.exact.facts.conversation import (
    Part,
    action_of,
    found_nothing,
    named_result,
    parts_of,
    reports_a_partial_failure,
    reports_failure,
)
from factbound.guard.exact.facts.flattening import Flattener, decoded
from factbound.guard.exact.facts.keys import GENERAL, Key, key_words, read_key
from factbound.guard.exact.facts.model import Fact, FactOf, OverLimitError, Record, Source, V
from factbound.guard.exact.facts.prose import Prose, recurring_prose
from factbound.guard.exact.facts.schedules import schedules
from factbound.guard.exact.settings import Settings
from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.words import JOINERS, Words, concept, labels_of, split, stem
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.codes import Code, Custom, form_of
from factbound.guard.exact.values.names import OTHER_NAMES, Name
from factbound.guard.exact.values.qualities import Deed
from factbound.guard.messages import Message

Shelves = dict[str, list[Fact]]
NameFact = FactOf[Name]

MAX_COMPARISONS = 5_000_000

_NO_KEY = read_key(())
_LATEST = 1 << 30
_LONGEST_RECURRING = 50_000
_SCANNED = frozenset(("quantity", "date", "time", "phone", "link", "address", "id", "placeholder"))
_CHUNK_JOINT = re.compile(r"[-_./]")
_CHUNK = re.compile(r"[a-z\d]+(?:[-_./][a-z\d]+)*")


class Table:
    """Facts stand on shelves by family. Texts are read only when they could hold a stated value."""

    def __init__(
        self,
        facts: Any = None,
        others: Any = None,
        context: Any = None,
        query: str | None = None,
        messages: Sequence[Message] = (),
        settings: Settings | None = None,
    ) -> None:
        self.settings = settings or Settings()
        self.roots: list[Record] = []
        """One for `facts`, `others`, each passage and each tool result."""
        self.texts: list[tuple[Record, Key, Prose]] = []
        self.said: list[tuple[Record, str]] = []
        """The user's messages."""
        self._reader = Flattener(tuple(self.settings.field_types.items()))
        self._shelves: Shelves = defaultdict(list)
        self._results: list[Record] = []
        self.partly_failed: list[FactOf[Deed]] = []
        self._unread = True
        self._indexes: dict[str, dict[object, list[Fact]]] = {}
        self._before: dict[str, dict[object, object]] = {}
        self._comparisons = 0
        self.subject = self._add_records(facts, others)
        context = decoded(context)
        for index, passage in enumerate(context if isinstance(context, list) else [context]):
            self._add(passage, Record(Source.PASSAGE, origin=f"context[{index}]"))
        for part in parts_of(messages):
            self._add_part(part)
        if query and not (self.said and self.said[-1][1] == query):
            self._add_part(Part(Source.USER, _LATEST, query))
        self._shelve()

    def _add(self, value: Any, record: Record, peers: object = None) -> Record:
        if value is not None:
            self.roots.append(record)
            self._reader.add(value, record, peers)
        return record

    def _add_records(self, facts: Any, others: Any) -> Record | None:
        if facts is None and others is None:
            return None
        facts, peers = decoded(facts), object()
        subject = self._add(facts, Record(Source.FACTS, _LATEST), peers)
        self._add(others, Record(Source.OTHERS, _LATEST, "others"), peers)
        results = facts[-1:] if isinstance(facts, list) else [facts]
        if results and reports_failure(results[0]):
            _, verbs = _read_tool(action_of(results[0]))
            self._add_deed(subject, verbs, succeeded=False)
        return subject if facts is not None else None

    def _add_part(self, part: Part) -> None:
        if part.source is Source.TOOL:
            self._add_result(part)
            return
        self._reader.count(part.content)
        record = Record(part.source, part.order, part.source.value)
        if part.source is Source.USER:
            self.said.append((record, part.content))
            self._reader.count_values(Prose(part.content).numerals)
        else:
            self.roots.append(record)
            read = recurring_prose if len(part.content) < _LONGEST_RECURRING else Prose
            self._add_text(record, _NO_KEY, read(part.content))

    def _add_result(self, call: Part) -> None:
        words, verbs = _read_tool(call.tool)
        is_lookup = Deed(verbs).is_lookup
        record = Record(call.source, call.order, call.tool, labels_of(words[len(words) > 1 :]) - GENERAL)
        result = named_result(call, words) if is_lookup else call.content
        self._add("" if result is None else result, record)
        record.call = call.arguments
        self._results.append(record)
        has_failed = call.failed or (is_lookup and found_nothing(call.content))
        self._add_deed(record, verbs, succeeded=not has_failed)
        if not is_lookup and not has_failed and reports_a_partial_failure(call.content):
            self.partly_failed.append(self.calls[-1])

    def _add_deed(self, record: Record, verbs: frozenset[str], *, succeeded: bool) -> None:
        outcome = "it succeeded" if succeeded else "it did not succeed"
        self._shelves[Deed.family].append(
            FactOf(record, _NO_KEY, Deed(verbs, succeeded), outcome, verbs, verbs)
        )

    def _add_text(self, record: Record, key: Key, prose: Prose) -> None:
        self.texts.append((record, key, prose))
        self._reader.count_values(prose.numerals)
        for rows in prose.tables:
            self._reader.add(rows, record)

    def _shelve(self) -> None:
        reader = self._reader
        for record, key, text in reader.texts[:]:
            self._add_text(record, key, Prose(text))
        for fact in reader.facts:
            self._shelves[fact.value.family].append(fact)
        names, aliases = self.names, self.settings.other_names
        for fact in names[:]:
            words = fact.value.words
            if words in OTHER_NAMES or words in aliases:
                names += [
                    FactOf(fact.record, fact.key, Name.of(other), fact.raw, fact.labels, fact.context)
                    for other in (*OTHER_NAMES.get(words, ()), *aliases.get(words, ()))
                ]

    @property
    def has_records(self) -> bool:
        return bool(self._reader.keys)

    @property
    def has_only_passages(self) -> bool:
        return not self.has_records and any(root.source is Source.PASSAGE for root in self.roots)

    @property
    def fields(self) -> list[Fact]:
        """The facts of records, in the order in which they were given."""
        return self._reader.facts

    @property
    def names(self) -> list[NameFact]:
        return self.stored(Name)

    @property
    def calls(self) -> list[FactOf[Deed]]:
        return self.stored(Deed)

    def stored(self, value_type: type[V]) -> list[FactOf[V]]:
        """The facts of one type that stand in fields. Those of texts may be among them."""
        return cast("list[FactOf[V]]", self._shelves[value_type.family])

    def shelf(self, family: str) -> list[Fact]:
        """Every fact of one family."""
        if self._unread and family in _SCANNED:
            self._unread = False
            for record, key, prose in self.texts:
                _shelve_prose(self._shelves, record, key, prose)
        elif family not in self._shelves and family == "hours":
            self._shelves[family] += schedules(self._reader.hours)
        elif family not in self._shelves and family == Custom.family:
            self._shelves[family] += self._custom(self.fields, self.texts)
        return self._shelves[family]

    def holders(self, value: Value) -> list[Fact]:
        """The facts that agree with a value, whatever they are about."""
        shelf, agrees = self.shelf(value.family), value.agrees
        self._comparisons += len(shelf)
        if self._comparisons > MAX_COMPARISONS:
            raise OverLimitError("too_large", "The reply states too many values for so many facts.")
        return [fact for fact in shelf if agrees(fact.value)]

    def labelled(self, family: str, labels: frozenset[str]) -> list[Fact]:
        """The facts that can stand against a claim and have one of these labels."""
        index = self._index(family)
        return list(dict.fromkeys(fact for label in sorted(labels) for fact in index.get(label, ())))

    def like(self, family: str, facts: Sequence[Fact]) -> list[Fact]:
        """The same fields in every record."""
        index = self._index(family)
        names = dict.fromkeys(fact.key.written for fact in facts if not fact.is_prose)
        return [other for name in names for other in index.get(name, ())]

    def _index(self, family: str) -> dict[object, list[Fact]]:
        if family not in self._indexes:
            index = self._indexes[family] = defaultdict(list)
            for fact in self.shelf(family):
                if fact.is_primary and fact.key.type != "length":
                    for label in (fact.key.written, *fact.labels):
                        index[label].append(fact)
        return self._indexes[family]

    def field_before(self, fact: Fact) -> object:
        """The field of its family that was given just before this one."""
        family = fact.value.family
        if family not in self._before:
            fields = list(dict.fromkeys(other.field for other in self.shelf(family)))
            self._before[family] = dict(zip(fields[1:], fields, strict=False))
        return self._before[family].get(fact.field)

    @cached_property
    def code_forms(self) -> dict[str, list[str]]:
        """The stored codes, by the pattern of their letters, digits and marks."""
        forms: dict[str, list[str]] = defaultdict(list)
        for raw in {str(fact.raw).lower() for fact in self.stored(Code) if not fact.is_prose}:
            forms[form_of(raw)].append(raw)
        return forms

    @cached_property
    def labels(self) -> frozenset[str]:
        """Every concept of a key, and the stems of the short texts in fields."""
        return self._stored_stems.union(*(key.context for key in self._reader.keys))

    @cached_property
    def has_only_looked(self) -> bool:
        """It is a conversation with tools, and none of them has done anything."""
        return bool(self._results) and all(call.value.is_lookup for call in self.calls)

    @cached_property
    def has_a_duration(self) -> bool:
        return any(fact.value.kind == "duration" for fact in self.shelf("quantity"))

    @cached_property
    def failed_results(self) -> set[Record]:
        return {call.record for call in self.calls if not call.value.succeeded}

    @cached_property
    def asked_about(self) -> set[Record]:
        """The records that hold a code or a date of the user's last message."""
        has_a_choice = len(self.roots) > 1 or any(root.children for root in self.roots)
        asked = self.user_texts[-1][2].statements[:8] if self.said and has_a_choice else ()
        return {
            fact.record
            for value, *_ in asked
            if value.family in ("id", "date")
            for fact in self.holders(value)
            if not fact.is_prose
        }

    def with_the_id_of(self, record: Record) -> list[Fact]:
        """Where this record's id stands in any result, as a product's does in a cart."""
        return self._ids.get(record.identity, []) if record.source is Source.TOOL else []

    @cached_property
    def _ids(self) -> dict[object, list[Fact]]:
        ids: dict[object, list[Fact]] = defaultdict(list)
        for fact in self.stored(Code):
            ids[fact.key.written, fact.raw].append(fact)
        return ids

    def _custom(self, fields: list[Fact], texts: list[tuple[Record, Key, Prose]]) -> Iterator[Fact]:
        strings = [(fact.record, fact.key, str(fact.raw)) for fact in fields]
        for record, key, text in (*strings, *((record, key, prose.text) for record, key, prose in texts)):
            for kind in self.settings.kinds:
                for match in re.finditer(kind.pattern, clean(text)):
                    value = Custom(kind.name, kind.normalize(match[0]))
                    yield FactOf(record, key, value, match[0], key.labels, key.context)

    @cached_property
    def user_texts(self) -> list[tuple[Record, Key, Prose]]:
        return [(record, _NO_KEY, Prose(text)) for record, text in self.said]

    @cached_property
    def echoes(self) -> Shelves:
        """What a reply may repeat but not pass off as a fact: the user's values and tools' arguments."""
        shelves: Shelves = defaultdict(list)
        for record, key, prose in self.user_texts:
            _shelve_prose(shelves, record, key, prose)
        shelves[Custom.family] += self._custom([], self.user_texts) if self.settings.kinds else ()
        for fact in self.arguments:
            shelves[fact.value.family].append(fact)
        return shelves

    @cached_property
    def arguments(self) -> list[Fact]:
        """Each belongs to a record below the tool's result, so that it tells what that result is about."""
        reader = Flattener()
        for result in self._results:
            reader.add(
                result.call, Record(Source.ARGUMENT, result.order, result.origin, result.nouns, result)
            )
        return reader.facts

    @cached_property
    def last_asked(self) -> int:
        """The position of the user's last message."""
        return max((record.order for record, _ in self.said if record.order < _LATEST), default=-1)

    def was_called_with(self, result: Record, code: Code) -> bool:
        """Whether a tool's arguments or its result hold this code."""
        facts = (*result.facts, *(fact for fact in self.arguments if result in fact.record.lineage))
        facts += tuple(fact for child in result.children[-1:] for fact in child.facts)
        return any(isinstance(fact.value, Code) and code.agrees(fact.value) for fact in facts)

    @cached_property
    def _stored_stems(self) -> frozenset[str]:
        words = {word for fact in self.names for word in fact.value.words}
        words.update(part for word in words.copy() for name in OTHER_NAMES.get((word,), ()) for part in name)
        words.update(word for key in self._reader.keys for word in split(" ".join(key.written)))
        return frozenset(map(stem, words))

    def knows(self, word: str, *, or_the_user: bool = False) -> bool:
        """Whether any source has this canonical word in some form."""
        word, texts = stem(word), (*self.texts, *self.user_texts) if or_the_user else self.texts
        return word in self._stored_stems or any(word in prose.stems for *_, prose in texts)

    def is_catalogued(self, value: Value) -> bool:
        """Whether it is one of the settings' `known_names`."""
        settings = self.settings
        return (
            bool(settings.known_names)
            and isinstance(value, Name)
            and value.words in settings.catalogue.meanings
        )

    def has_key_word(self, word: str) -> bool:
        return (
            word.isdigit()
            and len(word) > 1
            and any(part.rstrip("hdm") == word for key in self._reader.keys for part in key.written)
        )

    def is_told_later(self, words: Words, fact: Fact) -> bool:
        """Whether a later failure gives these words as its reason, as "already shipped" does."""
        phrase = f" already {' '.join(words)} "
        later = [call.record for call in self.calls if call.record.order > fact.record.order]
        texts = [prose.running_words for record, _, prose in self.texts if record in later]
        texts += [f" {' '.join(name.value.words)} " for name in self.names if name.record in later]
        return any(phrase in text.replace(" been ", " ") for text in texts)

    def writes(self, words: Words) -> bool:
        """Whether a text or a field has these words in a row."""
        phrase = f" {' '.join(words)} "
        return any(phrase in prose.running_words for *_, prose in self.texts) or (
            len(words) > 1 and phrase in self._running_names
        )

    @cached_property
    def _running_names(self) -> str:
        return "".join(f" {' '.join(fact.value.words)} ." for fact in self.names)

    @cached_property
    def tokens(self) -> frozenset[str]:
        """Every code-like run in any source, whole and in its parts, without its punctuation."""
        strings = {
            str(fact.raw)
            for fact in self.fields
            if isinstance(fact.raw, str | int) and fact.key.type != "length"
        }
        strings.update(" ".join(key.path[-1:]) for key in self._reader.keys)
        text = " ".join((*strings, *(prose.text for *_, prose in self.texts))).lower()
        chunks = [_CHUNK_JOINT.split(chunk) for chunk in set(_CHUNK.findall(text)) if not chunk.isalpha()]
        tokens = {token for parts in chunks for token in (*parts, "".join(parts))}
        tokens.update(piece for fact in self.stored(Code) for piece in fact.value.pieces if len(piece) > 2)
        return frozenset(tokens | {string.lower().replace(" ", "") for string in strings if len(string) < 12})


def _shelve_prose(shelves: Shelves, record: Record, key: Key, prose: Prose) -> None:
    for value, written, labels, context in prose.statements:
        shelves[value.family].append(
            FactOf(record, key, value, written, labels | key.labels, context | key.context, True)
        )


def _read_tool(name: str) -> tuple[Words, frozenset[str]]:
    """The words of a tool's name, and its verbs."""
    words = split(" ".join(key_words(name)))
    return words, frozenset(map(concept, words)) - JOINERS
