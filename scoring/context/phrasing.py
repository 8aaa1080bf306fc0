"""The English in which one field is said of its record."""

import re
import tomllib
from collections.abc import Sequence
from importlib.resources import files

from factbound.guard.exact.text.words import Words

UNNAMED = "the item"
"""What a lone record without a name is called, where a sentence cannot do without a subject."""

_DATA = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
LISTS = {name: frozenset(words.split()) for name, words in _DATA["lists"].items()}
UNIT_NAMES: dict[str, str] = _DATA["unit_names"]
_SHORT_MINUTES = re.compile(r"(?<=\d:)(\d)\b")
_ADJECTIVE = re.compile(r"\w{3,}[ai]ble")
_PROSE_WORDS = 12


def as_sentence(text: str, name: str) -> str:
    """A name keeps its own case, as "iStay" does."""
    opening = text[0] if name and text.startswith(name) else text[0].upper()
    return opening + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def spelled_out(words: Words) -> Words:
    return tuple(part for word in words for part in _DATA["abbreviations"].get(word, word).split())


def listed(subject: str, words: Words, items: Sequence[str]) -> str:
    return f"{_the(words or ('entries',), subject)}: {', '.join(items)}"


def value(subject: str, words: Words, text: str, *, is_number: bool) -> str:
    words = ("phone", "number") if words == ("phone",) else words or ("value",)
    if len(text.split()) > _PROSE_WORDS and not is_number:
        return listed(subject, words, [text])
    if "hours" in words and LISTS["hours"].issuperset(words) and not is_number:
        return hours(subject, text)
    if " ".join(words) in LISTS["categories"] and not is_number and _is_countable(text):
        return f"{subject} is {with_article(text)}"
    if is_number and len(words) < 3 and (words[-1] in LISTS["tallies"] or _is_participle(words[-1])):
        return f"{subject} has {text} {' '.join(words)}"
    if text.isdigit() and _is_plural(words[-1]) and "number" not in words:
        return f"{_the(('number', 'of', *words), subject)} is {text}"
    return f"{_predicate(subject, words)} {text}"


def _predicate(subject: str, words: Words) -> str:
    """All that comes before the value: "The fee of Elm is", "Elm closes at", "Elm was booked on"."""
    ending = words[-1:] if words[-1] in LISTS["prepositions"] else ()
    words = words[: len(words) - len(ending)]
    last = words[-1] if words else ""
    if last in LISTS["events"]:
        words, verb = words[:-1], last
    elif ending and _is_participle(last):
        words, verb = words[:-1], f"was {last}"
    elif _is_participle(last) or last == "due":
        words, verb = words[:-1], f"is {last}" if ending else f"is {last}:"
    else:
        verb = "is"
    return " ".join((_the(words, subject) if words else subject, verb, *ending))


def _the(words: Words, subject: str) -> str:
    return f"The {' '.join(words)}{link('of', subject)}"


def link(preposition: str, subject: str) -> str:
    return "" if subject == UNNAMED else f" {preposition} {subject}"


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is")) and word not in LISTS["events"]


def _is_countable(noun: str) -> bool:
    return noun.lower().rpartition(" ")[2] not in LISTS["uncountable"]


def hours(subject: str, times: str, days: str = "") -> str:
    times = _SHORT_MINUTES.sub(r"0\1", times)
    state = "closed" if times.lower() == "closed" else f"open {times}"
    return f"{subject} is {state} on {days}" if days else f"{subject} is {state}"


def flag(subject: str, path: Words, holds: bool) -> str:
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
        return f"{_phrase(path[:-1])} {verb} {no}{path[-1]}{link('at', subject)}"
    if not rest and (_is_participle(first) or _ADJECTIVE.fullmatch(first)):
        return f"{subject} is {no}{first}"
    if first != "has" and not (LISTS["qualities"] | LISTS["states"]).isdisjoint(path):
        return f"{subject} is {no}{_phrase(path)}"
    thing = _phrase(rest if first == "has" and rest else path)
    if first == "has" and not thing.endswith("s") and path[-1] not in LISTS["uncountable"]:
        thing = with_article(thing)
    return f"{subject} {'has' if holds else 'does not have'} {thing}"


def _phrase(words: Words | list[str]) -> str:
    return _hyphenate(" ".join(words))


def _hyphenate(text: str) -> str:
    return re.sub(r"\b(walk|drop|check|dine) (ins?)\b", r"\1-\2", text)


def readable(text: str) -> str:
    """OUT_FOR_DELIVERY as "out for delivery"."""
    text = " ".join(text.split())
    is_code_word = re.fullmatch(r"[a-z]+(_[a-z]+)+|[A-Z]+(_[A-Z]+)+", text)
    return _hyphenate(text.replace("_", " ").lower()) if is_code_word else text


def with_article(noun: str) -> str:
    return f"{'an' if re.match(r'(?i)(?!uni|use|eu)[aeiou]', noun) else 'a'} {noun}"


def _is_participle(word: str) -> bool:
    """ "Used" and "booked", but not "bed" or "speed"."""
    return len(word) > 3 and word.endswith("ed") and not word.endswith("eed")
