"""The check's typed facts as sentences that each stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from factbound.guard.errors import InputError
from factbound.guard.exact.facts.keys import Key, key_words
from factbound.guard.exact.facts.model import Fact, OverLimitError, Record, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.words import Words
from factbound.scoring.context import phrasing
from factbound.scoring.context.fields import Field, fields_of
from factbound.scoring.context.phrasing import LISTS, UNNAMED

_PROPER_NAME = re.compile(r"[A-Z][a-z][\w'’.-]*(?:\s(?:&\s|and\s|of\s)?[A-Z][\w'’.-]+){1,7}")


@dataclass(frozen=True, slots=True)
class Restated:
    text: str
    subject: str
    """What it calls its record."""
    facts: tuple[Fact, ...] = ()


def table_of(facts: Any) -> Table:
    try:
        return Table(facts)
    except OverLimitError as error:
        raise InputError(f"{error.args[1]} Pass only the fields that a reply needs.") from None


def subject_names(facts: Any) -> list[str]:
    """What the sentences call each record that has a name."""
    try:
        roots = Table(facts).roots
    except OverLimitError:
        return []
    records = [record for root in roots for record in (root, *root.children) if not record.path]
    return [str(name.raw).strip() for record in records if (name := _name(record, fields_of(record, [])))]


def restate(root: Record, table: Table, unnamed: str = UNNAMED) -> Iterator[Restated]:
    """`unnamed` is what to call a record that has no name."""
    texts: dict[Record, list[tuple[Key, str]]] = {}
    for record, key, prose in table.texts:
        texts.setdefault(record, []).append((key, prose.text))

    def walk(record: Record, fallback: str) -> Iterator[Restated]:
        fields = fields_of(record, texts.get(record, []))
        name = _name(record, fields)
        subject = str(name.raw).strip() if name else fallback
        yield from _sentences(record, subject, name, [field for field in fields if field is not name])
        for child in record.children:
            label = _words(child.path[len(record.path) :])
            if label and (own := _name(child, fields_of(child, []))):
                listed = phrasing.listed(subject, label, [str(own.raw)])
                yield Restated(phrasing.as_sentence(listed, subject), subject, own.facts)
            number = f"{' '.join(label) or 'item'} {(child.index or 0) + 1}"
            is_alone = not label and len(record.children) == 1
            yield from walk(child, subject if is_alone else number + phrasing.link("of", subject))

    return walk(root, unnamed)


def _sentences(record: Record, subject: str, name: Field | None, fields: list[Field]) -> Iterator[Restated]:
    said: list[tuple[str, tuple[Fact, ...]]] = []
    if place := _place(record, fields):
        words = ", ".join(
            f"located at {f.text}" if f.key.type == "address" else f"{f.text} away" for f in place
        )
        said.append((f"{subject} is {words}", tuple(fact for field in place for fact in field.facts)))
    kind = tuple(word for word in name.key.written if word not in ("name", "title")) if name else ()
    if name and kind and LISTS["vague_kinds"].isdisjoint(kind):
        said.append((f"{subject} is {phrasing.with_article(' '.join(kind))}", name.facts))
    for field in fields:
        if not field.key.path:
            yield Restated(field.text, subject, field.facts)
        elif field not in place and (record.source is Source.TOOL or not _is_internal(field.key)):
            said.append((_sentence(subject, field.key.path[len(record.path) :], field), field.facts))
    if name and not any(subject in text for text, _ in said) and not (record.path or record.children):
        said.append((f"The name is {subject}", name.facts))
    yield from (
        Restated(phrasing.as_sentence(text, subject if name else ""), subject, facts) for text, facts in said
    )


def _sentence(subject: str, path: tuple[str, ...], field: Field) -> str:
    outer, own = _words(path[:-1]), phrasing.spelled_out(field.words)
    if field.truth is not None:
        # parking.garage is "garage parking"
        is_a_kind = len(own) == 1 and own[0] not in LISTS["states"]
        return phrasing.flag(subject, own + outer if is_a_kind else _joined(outer, own), field.truth)
    if len(field.texts) > 1 or field.is_listed:
        return phrasing.listed(subject, _joined(outer, own), field.texts)
    if "hours" in outer and LISTS["hours"].issuperset(outer) and len(own) == 1:
        return phrasing.hours(subject, field.text, days=own[0].title())
    return phrasing.value(subject, _joined(outer, own), field.text, is_number=field.is_number)


def _place(record: Record, fields: list[Field]) -> list[Field]:
    """The address and the distance, which are worded together."""
    own = [field for field in fields if len(field.key.path) == len(record.path) + 1 and len(field.texts) == 1]
    addresses = [field for field in own if field.words in (("address",), ("street", "address"))]
    distances = [
        field
        for field in own
        if field.key.type == "distance"
        and field.key.unit
        and field.is_number
        and field.words in (("distance",), (field.key.unit,))
    ]
    return addresses[:1] + distances[:1]


def _name(record: Record, fields: list[Field]) -> Field | None:
    """`name` or `title`, else one such as `hotel_name`, else a first field that holds a proper name."""
    own = [field for field in fields if len(field.key.path) == len(record.path) + 1 and field.key.written]
    texts = [
        field
        for field in own
        if isinstance(field.raw, str)
        and not field.is_listed
        and LISTS["other_names"].isdisjoint(field.key.written)
    ]
    named = [field for field in texts if field.key.written[-1] in ("name", "title")]
    if named:
        return min(named, key=lambda field: (len(field.key.written), field.key.written[-1]))
    first = next((field for field in own if not _is_internal(field.key)), None)
    if first in texts and first.key.type in (None, "name") and _PROPER_NAME.fullmatch(first.raw):
        return first if LISTS["attributes"].isdisjoint(first.key.written) else None
    return None


def _is_internal(key: Key) -> bool:
    """An order id is shown to the customer; a row id is not. An agent quotes any id that a tool gave it."""
    if not key.written or any(part.startswith("_") for part in key.path):
        return True
    words = [word for part in key.path[-2:] for word in key_words(part)]
    return key.written[-1] in LISTS["ids"] and LISTS["public_ids"].isdisjoint(words)


def _words(path: tuple[str, ...]) -> Words:
    words = (word for part in path for word in key_words(part) if word not in LISTS["containers"])
    return phrasing.spelled_out(tuple(words))


def _joined(outer: Words, own: Words) -> Words:
    return tuple(word for word in outer if word not in own) + own
