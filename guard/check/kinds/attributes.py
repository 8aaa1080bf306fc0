"""Yes/no attributes, stated against a field that says the opposite or does not know."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.keys import Key
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.stance import stance
from factbound.guard.check.text.words import Phrases, Words, canonical_set, split, words_of
from factbound.guard.verdict import Finding

_LISTS = lexicon.load("keys")
_VERBS = lexicon.word_set(_LISTS["flag_verbs"])
_FILLERS = canonical_set(_LISTS["flag_fillers"])
_SYNONYMS = {
    words_of(name.replace("_", " ")): [
        (words_of(entry), not entry.startswith("!")) for entry in lexicon.entries(listing)
    ]
    for name, listing in _LISTS["synonyms"].items()
}
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False, "none": False}
_CELL_YES, _CELL_NO = re.compile(r" *(?:yes|✓|✔|✅)"), re.compile(r" *(?:no\b|✗|✘|❌)")


@dataclass(frozen=True, slots=True)
class Flag:
    field: Field
    value: bool | None
    """What the phrase's being true would need to be: False for "sold out" when a thing is in stock."""
    topic: frozenset[str]
    """If there are any, the sentence must hold one of these: "street" counts only beside "parking"."""


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    phrases = evidence.everything.index(flags)
    if not phrases.meanings:
        return
    for start, end, _ in reply.phrases(phrases):
        if reply.read[start]:
            continue
        phrase = tuple(reply.words_in(start, end))
        for place, stated in _statements(reply, start, end):
            known = [
                flag
                for index in evidence.about(*place, flags)
                for flag in index.meanings.get(phrase, ())[:50]
            ]
            known = [
                flag
                for flag in known
                if not flag.topic or not flag.topic.isdisjoint(reply.words_in(*reply.sentence(start)))
            ]
            if not known:
                continue
            if stated is None and all(flag.value for flag in known) and not _may_be_denied(reply, start):
                continue
            stated = stance(reply, start, end) if stated is None else stated
            if stated is not None and _is_wrong(stated, known, phrase, evidence):
                field = known[0].field
                shown = "unknown" if field.value is None else field.shown.lower()
                yield reply.finding("attribute", *place, f"{field.key.path[-1]}: {shown}")


def _may_be_denied(reply: Reply, start: int) -> bool:
    return (
        re.search(
            r"\bno|n't|without|lack|never|neither|un[a-z]+able|❌", reply.lower[slice(*reply.sentence(start))]
        )
        is not None
    )


def _statements(reply: Reply, start: int, end: int) -> Iterator[tuple[tuple[int, int], bool | None]]:
    """In a table, the answers stand in the cells under the attribute or beside it."""
    row_start, row_end = reply.sentence(start)
    cells = reply.columns.get(reply.text.rfind("|", row_start, start) + 1)
    if cells is None and reply.column_header(start) and reply.text.count("|", row_start, start) == 1:
        cells = [match.end() for match in re.compile(r"\|").finditer(reply.text, end, row_end)]
    if cells is None:
        yield (start, end), None
    for cell in cells or ():
        if match := _CELL_YES.match(reply.lower, cell) or _CELL_NO.match(reply.lower, cell):
            yield (match.end() - len(match[0].lstrip()), match.end()), match.re is _CELL_YES


def _is_wrong(stated: bool, known: list[Flag], phrase: Words, evidence: Evidence) -> bool:
    if any(flag.value is stated for flag in known):
        return False
    if any(flag.value is not None for flag in known):
        return True
    if not stated and not _is_flag_key(known[0].field):
        return False
    return not evidence.everything.index(_prose_words).issuperset(phrase)


def flags(fields: list[Field]) -> Phrases[Flag]:
    """Each yes/no field under the phrases that a reply would use for it."""
    found = []
    for field in fields:
        value = field.value if field.value is True or field.value is False else _ANSWERS.get(field.text)
        if field.key.path and (value is not None or (field.value is None and _is_flag_key(field))):
            for phrase, positive, topic in _phrases(field.key, _shared_prefix(field)):
                found.append((phrase, Flag(field, value if positive or value is None else not value, topic)))
    return Phrases(found)


def _is_flag_key(field: Field) -> bool:
    """Whether a null stands for an unknown yes or no, rather than for a missing phone number."""
    written = field.key.written
    if written and (written[0] in _VERBS or not _FILLERS.isdisjoint(written[-1:])):
        return True
    beside = list(field.holder.values())[:30]
    return field.key.type is None and sum(value is None or isinstance(value, bool) for value in beside) > max(
        len(beside) / 2, 2
    )


def _shared_prefix(field: Field) -> bool:
    """Whether the key's first word only groups it with others, as in `roomWifi` and `roomSafe`."""
    if len(field.key.written) < 2 or field.key.written[0] in _VERBS:
        return False
    prefix = field.key.path[-1][: len(field.key.written[0])]
    return sum(isinstance(name, str) and name.startswith(prefix) for name in list(field.holder)[:30]) > 2


@lru_cache(maxsize=4096)
def _phrases(key: Key, drop_prefix: bool) -> list[tuple[Words, bool, frozenset[str]]]:
    words = _trimmed(
        split(" ".join(key.written[drop_prefix or key.written[:1] in zip(_VERBS, strict=True) :]))
    )
    if not words or any(word.isdigit() for word in words) or words[0] in ("open", "closed"):
        return []
    forms = [(words, True), (("".join(words),), True), *_SYNONYMS.get(words, ())]
    if len(words) == 2:
        forms += [(words[::-1], True), *_SYNONYMS.get(words[::-1], ())]
    parent = key.words[: len(key.words) - len(split(" ".join(key.written)))][-1:]
    topic = (
        frozenset(parent + tuple(form[0] for form, _ in _SYNONYMS[parent]))
        if parent in _SYNONYMS
        else frozenset()
    )
    return [(form, positive, topic) for form, positive in dict.fromkeys(forms)]


def _trimmed(words: Words) -> Words:
    """Without the fillers at either end. "In" ends "walk in", so it goes only from the front."""
    while words and words[0] in _FILLERS:
        words = words[1:]
    while words and words[-1] in _FILLERS and len(words[-1]) > 2:
        words = words[:-1]
    return words


def _prose_words(fields: list[Field]) -> set[str]:
    return {word for field in fields if field.text for word in field.words}
