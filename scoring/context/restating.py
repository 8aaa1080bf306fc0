"""The built-in wording: any record as sentences that each stand alone."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from factbound.scoring.context.fields import (
    LISTS,
    Words,
    is_internal,
    is_participle,
    name_key,
    split_unit,
    subject_key,
    words_of,
)

UNNAMED = "the item"
"""What a lone record without a name is called, where a sentence cannot do without a subject."""

_FLAGS = {"true": True, "yes": True, "false": False, "no": False}
_SHORT_MINUTES = re.compile(r"(?<=\d:)(\d)\b")
_TIMESTAMP = re.compile(r"^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(?::00$)?")
_ADJECTIVE = re.compile(r"\w{3,}[ai]ble")
_PROSE_WORDS = 12


def restate(record: Any, unnamed: str) -> Iterator[str]:
    """`unnamed` is what to call a record that has no name."""
    if isinstance(record, Mapping):
        yield from _record(record, unnamed)
    elif isinstance(record, list):
        for item in record:
            yield from restate(item, unnamed)
    elif _is_known(record):
        yield str(record)


def _record(record: Mapping[str, Any], unnamed: str) -> Iterator[str]:
    fields = {key: value for key, value in record.items() if _is_known(value) and not is_internal(key)}
    subject, sentences = unnamed, []
    if key := subject_key(fields):
        kind = words_of(key)[:-1] if name_key(fields) else words_of(key)
        subject = fields.pop(key).strip()
        if kind and LISTS["vague_kinds"].isdisjoint(kind):
            sentences.append(f"{subject} is {_with_article(' '.join(kind))}")
    if place := _take_place(fields):
        sentences.insert(0, f"{subject} is {place}")
    for field, value in fields.items():
        sentences += _field(subject, words_of(field), value)
    if key and not any(subject in sentence for sentence in sentences):
        sentences.insert(0, f"The name is {subject}")
    for sentence in sentences:
        opening = sentence[0] if key and sentence.startswith(subject) else sentence[0].upper()
        yield opening + sentence[1:] + ("" if sentence.endswith((".", "!", "?")) else ".")


def _take_place(fields: dict[str, Any]) -> str:
    """Remove the address and the distance, and word them together."""
    address = distance = ""
    for key, value in list(fields.items()):
        words, unit = split_unit(words_of(f"distance {key}" if key in ("km", "miles") else key))
        if not address and words in (("address",), ("street", "address")) and isinstance(value, str):
            address = f"located at {fields.pop(key).strip()}"
        elif not distance and words == ("distance",) and unit and _is_number(value):
            distance = f"{fields.pop(key)} {unit} away"
    return ", ".join(filter(None, (address, distance)))


def _field(subject: str, path: Words, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        yield from _nested(subject, path, value)
    elif isinstance(value, list):
        yield from _listed(subject, path, [item for item in value if _is_known(item)])
    elif (flag := _as_flag(value)) is not None:
        yield _flag(subject, path, flag)
    else:
        yield _value(subject, path, value)


def _nested(subject: str, path: Words, record: Mapping[str, Any]) -> Iterator[str]:
    path = tuple(word for word in path if word not in LISTS["containers"])
    if key := name_key(record):
        if path:
            yield f"{_the(path, subject)}: {record[key]}"
        yield from _record(record, subject)
        return
    for key, value in record.items():
        if is_internal(key) or not _is_known(value):
            continue
        words = words_of(key)
        if _is_hours(path) and isinstance(value, str):
            yield _hours(subject, value, days=" ".join(words).title())
        elif _as_flag(value) is not None and len(words) == 1:
            yield from _field(subject, words + path, value)  # parking.garage is "garage parking"
        else:
            yield from _field(subject, tuple(word for word in path if word not in words) + words, value)


def _listed(subject: str, path: Words, items: list[Any]) -> Iterator[str]:
    label = tuple(word for word in path if word not in LISTS["containers"]) or ("entry",)
    if simple := [_text(item) for item in items if not isinstance(item, Mapping | list)]:
        yield f"{_the(label, subject)}: {', '.join(simple)}"
    for number, item in enumerate(items, 1):
        if isinstance(item, Mapping) and not name_key(item):
            yield from _record(item, f"{' '.join(label)} {number}{_link('of', subject)}")
        elif isinstance(item, Mapping | list):
            yield from _field(subject, path, item)


def _value(subject: str, path: Words, value: Any) -> str:
    text = _text(value)
    words, unit = split_unit(path) if _is_number(value) else (path, "")
    words = ("phone", "number") if words == ("phone",) else words or ("value",)
    if len(text.split()) > _PROSE_WORDS:
        return f"{_the(words, subject)}: {text}"
    if _is_hours(path) and not _is_number(value):
        return _hours(subject, text)
    if " ".join(words) in LISTS["categories"] and not _is_number(value) and _is_countable(text):
        return f"{subject} is {_with_article(text)}"
    if _is_number(value) and (words[-1] in LISTS["tallies"] or is_participle(words[-1])):
        return f"{subject} has {' '.join(filter(None, (text, unit, *words)))}"
    if text.isdigit() and not unit and _is_plural(words[-1]) and "number" not in words:
        return f"{_the(('number', 'of', *words), subject)} is {text}"
    return f"{_predicate(subject, words)} {text} {unit}".rstrip()


def _predicate(subject: str, words: Words) -> str:
    """All that comes before the value: "The fee of Elm is", "Elm closes at", "Elm was booked on"."""
    ending = words[-1:] if words[-1] in LISTS["prepositions"] else ()
    words = words[: len(words) - len(ending)]
    last = words[-1] if words else ""
    if last in LISTS["events"]:
        words, verb = words[:-1], last
    elif ending and is_participle(last):
        words, verb = words[:-1], f"was {last}"
    elif is_participle(last) or last == "due":
        words, verb = words[:-1], f"is {last}" if ending else f"is {last}:"
    else:
        verb = "is"
    return " ".join((_the(words, subject) if words else subject, verb, *ending))


def _the(words: Words, subject: str) -> str:
    return f"The {' '.join(words)}{_link('of', subject)}"


def _link(preposition: str, subject: str) -> str:
    return "" if subject == UNNAMED else f" {preposition} {subject}"


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is")) and word not in LISTS["events"]


def _is_countable(noun: str) -> bool:
    return noun.lower().rpartition(" ")[2] not in LISTS["uncountable"]


def _hours(subject: str, times: str, days: str = "") -> str:
    times = _SHORT_MINUTES.sub(r"0\1", times)
    state = "closed" if times.lower() == "closed" else f"open {times}"
    return f"{subject} is {state} on {days}" if days else f"{subject} is {state}"


def _flag(subject: str, path: Words, holds: bool) -> str:
    first, *rest = path or ("it",)
    no = "" if holds else "not "
    if rest and first in ("is", "can"):
        return f"{subject} {first} {no}{' '.join(rest)}"
    if rest and first in LISTS["verbs"] | LISTS["plain_verbs"]:
        plain = re.sub("ies$", "y", first).removesuffix("s")
        verb = first if first.endswith("s") else f"{first}s"
        return f"{subject} {verb if holds else f'does not {plain}'} {_phrase(rest)}"
    if rest and first != "has" and path[-1] in LISTS["states"]:
        verb = "are" if path[-2].endswith("s") else "is"
        return f"{_phrase(path[:-1])} {verb} {no}{path[-1]}{_link('at', subject)}"
    if not rest and (is_participle(first) or _ADJECTIVE.fullmatch(first)):
        return f"{subject} is {no}{first}"
    if first != "has" and not (LISTS["qualities"] | LISTS["states"]).isdisjoint(path):
        return f"{subject} is {no}{_phrase(path)}"
    thing = _phrase(rest if first == "has" and rest else path)
    if first == "has" and not thing.endswith("s") and path[-1] not in LISTS["uncountable"]:
        thing = _with_article(thing)
    return f"{subject} {'has' if holds else 'does not have'} {thing}"


def _phrase(words: Words | list[str]) -> str:
    return _hyphenate(" ".join(words))


def _hyphenate(text: str) -> str:
    return re.sub(r"\b(walk|drop|check|dine) (ins?)\b", r"\1-\2", text)


def _text(value: Any) -> str:
    text = _TIMESTAMP.sub(r"\1 \2", " ".join(str(value).split()))
    is_code_word = re.fullmatch(r"[a-z]+(_[a-z]+)+|[A-Z]+(_[A-Z]+)+", text)
    return _hyphenate(text.replace("_", " ").lower()) if is_code_word else text


def _with_article(noun: str) -> str:
    return f"{'an' if re.match(r'(?i)(?!uni|use|eu)[aeiou]', noun) else 'a'} {noun}"


def _as_flag(value: Any) -> bool | None:
    if isinstance(value, str):
        return _FLAGS.get(value.strip().lower())
    return value if isinstance(value, bool) else None


def _is_hours(path: Words) -> bool:
    return "hours" in path and LISTS["hours"].issuperset(path)


def _is_number(value: Any) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", str(value)))


def _is_known(value: Any) -> bool:
    if isinstance(value, str | float):
        return str(value).strip().lower() not in LISTS["unknown"] | {""}
    return value is not None
