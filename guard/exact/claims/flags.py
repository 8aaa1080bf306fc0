"""Finding where a reply says that a record has, or lacks, the quality of a yes/no field."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product, takewhile

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Weight
from factbound.guard.exact.claims.names import Weighed
from factbound.guard.exact.claims.qualities import ADVERBS
from factbound.guard.exact.facts.keys import Key, Path, key_words
from factbound.guard.exact.facts.model import FactOf, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.document import Document, Shape
from factbound.guard.exact.text.words import (
    COMMON,
    FUNCTION_WORDS,
    Phrases,
    Words,
    canonical,
    canonical_set,
    concept,
    concept_set,
    labels_of,
    stem,
    words_of,
)
from factbound.guard.exact.values.addresses import SUFFIXES
from factbound.guard.exact.values.base import Mention
from factbound.guard.exact.values.qualities import Flag

_KEYS, _CUES = lexicon.load("keys"), lexicon.load("cues")
_CONTAINERS = concept_set(_KEYS["containers"])
_FLAG_VERBS = canonical_set(_KEYS["flag_verbs"])
_NO_QUALITIES = canonical_set(f"{_KEYS['general']} reason note comment")
_SYNONYMS = {words_of(name): lexicon.entries(listing) for name, listing in _KEYS["qualities"].items()}
_HAVING, _NOT_HAD = lexicon.word_set(_CUES["having"]), lexicon.word_set(_CUES["not_had"])
_AFTER_A_QUALITY = canonical_set(_CUES["after_a_quality"])
_ANY_SUCH = lexicon.word_set(_CUES["any_such"])
_REQUIRING = frozenset(map(stem, ("require", "need", "must", "necessary", "mandatory")))
_MARK = re.compile(r" *(?:(?P<yes>yes\b|[✓✔✅])|no\b|[❌✗✘])")
_ANSWER = re.compile(
    rf"""(?:\ \w+){{0,2}}\??(?::|\ -)\ (?:yes|no|not|none|true|false|included|on|off)\b(?!\ (?!inc|avail)\w)
       | (?:(?:,|,?\ and|,?\ or)(?:\ [\w-]+){{1,3}}){{0,4}}? (?:\ \w+)?
         (?:\ (?:is|are|isn't|aren't))?\ {ADVERBS}{{0,3}}(?:turned\ |switched\ )?{any_of(_CUES["had"])}\b
         (?<!(?<!ed)\ on(?=\ (?!for\b|and\b|so\b|but\b)\w))
       | \ at\ (?!the\ nearest)""",
    re.VERBOSE,
)
_MORE_THAN_AN_ANSWER = re.compile(",| and | or | at ")


def read_flags(document: Document, table: Table) -> Iterator[Weighed]:
    """Each place where the reply has the words of a yes/no field."""
    stored = table.stored(Flag)
    if not stored:
        return
    groups = {
        fact.key.path[:-1] for fact in stored if fact.raw is not None and fact.source is not Source.TOOL
    }
    nulls = {fact.key for fact in stored if fact.raw is None and _is_a_flag(fact.key, groups)}
    if nulls:  # a field that holds a text or a number in another record is no yes or no
        nulls -= {fact.key for fact in table.fields if not fact.value.is_quality}
    flags = {fact.key: fact for fact in stored if fact.raw is not None or fact.key in nulls}
    stems = tuple(map(_root, document.words))
    present = set(stems)
    shared = _shared_prefixes(tuple(flags))
    phrases = Phrases(
        (form, (fact, truth))
        for key, fact in flags.items()
        for form, truth in _forms(fact.value.quality, key.written[0] in shared if key.written else False)
        if present.issuperset(form)
    )
    for first, last, meanings in phrases.find(stems, present):
        start, end = document.starts[first], document.ends[last - 1]
        for fact, truth in meanings:
            if _is_on_topic(document, start, fact, flags):
                yield from _flag_claims(document, start, end, fact, truth)
                break


@lru_cache(maxsize=16384)
def _root(word: str) -> str:
    """One form for "renews" and "renewal", though not for "opened" and "placed"."""
    return concept(word) if concept(word)[:4] == word[:4] else stem(word)


def _is_a_flag(key: Key, groups: set[Path]) -> bool:
    """A null is a yes or no that is not known only if its key, or the fields beside it, show that."""
    words = [canonical(word) for word in key.written]
    return (
        key.type is None
        and bool(key.labels)
        and words[-1] not in _NO_QUALITIES
        and (
            key.path[:-1] in groups
            or (len(key.path) > 1 and concept(canonical(key.path[-2].lower() or "-")) in _CONTAINERS)
            or words[0] in _FLAG_VERBS
            or words[-1].endswith(("ed", "able"))
            or (len(key.path) == 1 and not groups)
        )
    )


@lru_cache(maxsize=256)
def _shared_prefixes(keys: tuple[Key, ...]) -> frozenset[str]:
    """A word that opens several longer keys, as in `RoomWifi` and `RoomSafe`, is no part of the quality."""
    openers = [key.written[0] for key in keys if len(key.written) > 1]
    return frozenset(
        word for word in openers if openers.count(word) > 1 and canonical(word) not in _FLAG_VERBS
    )


@lru_cache(maxsize=2048)
def _forms(quality: Words, has_prefix: bool) -> list[tuple[Words, bool]]:
    """The stems by which a reply can name a quality, each with whether it says yes."""
    core = quality[has_prefix:] or quality
    forms = [(core, True), (("".join(core),), True)]
    if len(core) == 2:
        for a, b in product(*([(word,), *map(words_of, _SYNONYMS.get((word,), ()))] for word in core)):
            forms += [
                ((*a, *b), True),
                *(((*b, *link, *a), True) for link in ((), ("is",), ("for",), ("in",))),
            ]
    if core and core[-1].endswith("able"):
        forms += [
            ((*core[:-1], "can", "be", core[-1][:-4]), True),
            ((*core[:-1], "cant", "be", core[-1][:-4]), False),
        ]
    if len(core) == 1:
        forms += [((f"{prefix}{core[0]}",), False) for prefix in ("un", "non")]
    if core[:1] == ("in",):
        forms.append((("out", "of", *core[1:]), False))
    forms += [(words_of(other), other[0] != "!") for other in _SYNONYMS.get(core, ())]
    return [
        (tuple(map(_root, form)), truth)
        for form, truth in forms
        if all(form) and not FUNCTION_WORDS.issuperset(form)
    ]


def _is_on_topic(document: Document, start: int, fact: FactOf[Flag], flags: dict[Key, FactOf[Flag]]) -> bool:
    """Under `parking`, the field `street` is meant only in a sentence about parking."""
    path = fact.key.path
    if len(path) - len(fact.record.path) < 2 or len(fact.value.quality) > 1:
        return True
    topic = labels_of(tuple(map(canonical, key_words(path[-2])[-1:]))) - _CONTAINERS
    is_one_of_many = sum(key.path[:-1] == path[:-1] for key in flags) > 2 and (
        fact.value.quality[0] in COMMON or len(flags) > 8 or fact.value.quality[0] in SUFFIXES
    )
    return not (topic and is_one_of_many) or not topic.isdisjoint(
        document.labels_in(*document.sentence(start))
    )


def _flag_claims(
    document: Document, start: int, end: int, fact: FactOf[Flag], truth: bool
) -> Iterator[Weighed]:
    quality = fact.value.quality
    line = document.line(start)
    if line.cells:
        yield from _marks(document, start, quality, truth)
        return
    opening, closing = document.sentence(start)
    before, after = document.written_in(opening, start), document.written_in(end, closing)
    if not _ANY_SUCH.isdisjoint(before[-2:]) or before[-1:] == ("self",):
        return
    is_required = _speaks_of_need((*before[-4:], *after[:4]))
    words = document.words_in(start, end)
    is_a_requirement = _speaks_of_need(map(canonical, fact.key.written))
    if is_required != is_a_requirement and not _speaks_of_need(words):
        return
    answer = _ANSWER.match(document.lower, end)
    is_reworded = (" " in document.text[start:end] or not truth) and words != quality
    if is_required or answer or is_reworded or _is_had(document, before, end, fact):
        said = answer[0] if answer else ""
        length = len(said) if len(said) < 28 and not _MORE_THAN_AN_ANSWER.search(said) else 0
        yield Mention(start, end, Flag(quality, truth, length)), Weight.PLAIN
    elif line.shape is Shape.ITEM or before[-1:] in (("no",), ("non",)):
        yield Mention(start, end, Flag(quality, truth)), Weight.TENTATIVE


def _speaks_of_need(words: Iterable[str]) -> bool:
    return not _REQUIRING.isdisjoint(map(stem, words))


def _is_had(document: Document, before: Words, end: int, fact: FactOf[Flag]) -> bool:
    """Whether something is said to have the quality, which does not just describe the noun after it."""
    since = list(takewhile(lambda word: word not in _HAVING, reversed(before)))
    if len(since) == len(before) or not _NOT_HAD.isdisjoint(since):
        return False
    following = document.words_in(end, end + 2)[:1] if document.text[end : end + 1] == " " else ()
    is_a_noun = following and following[0] not in FUNCTION_WORDS | _AFTER_A_QUALITY
    return not is_a_noun or concept(following[0]) in fact.context


def _marks(document: Document, start: int, quality: Words, truth: bool) -> Iterator[Weighed]:
    """The ticks and crosses that a table has under a header, or beside a row's first cell."""
    line = document.line(start)
    column = sum(cell[0] <= start for cell in line.cells) - 1
    if line.shape is Shape.ROW:
        cells = line.cells[1:] if column == 0 else []
    else:
        cells = [
            cell for row in document.lines if row.parent is line for cell in row.cells[column : column + 1]
        ]
    for cell in cells:
        if mark := _MARK.match(document.lower, *cell):
            span = mark.end() - len(mark[0].lstrip()), mark.end()
            yield Mention(*span, Flag(quality, truth == bool(mark["yes"]))), Weight.PLAIN
