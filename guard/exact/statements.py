"""When two clauses make the same statement, however they are worded.

A reviewer's decision and an `allowed` statement both support the statement that they make, and no other.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from factbound.guard.exact import lexicon
from factbound.guard.exact.claims.model import Claim
from factbound.guard.exact.settings import Settings
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.words import FUNCTION_WORDS, canonical_set, concept, concept_set
from factbound.guard.exact.values.addresses import Address
from factbound.guard.exact.values.base import Value
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.contacts import Link, Phone
from factbound.guard.exact.values.quantities import CURRENCIES, Quantity
from factbound.guard.exact.values.scanning import scan
from factbound.guard.exact.wording import OURS, Wording, clauses

_LISTS = lexicon.load("statements")
_NEGATIVE = lexicon.word_set(lexicon.load("cues")["moods"]["negation"])
_TELLING = canonical_set(_LISTS["telling"])
_EMPTY, _LINKING, _REACHING = (concept_set(_LISTS[name]) for name in ("empty", "linking", "reaching"))
_DIRECTIONS, _DETERMINERS = (lexicon.word_set(_LISTS[name]) for name in ("directions", "determiners"))
_PRICES = concept_set(_LISTS["prices"])
_THIRD_PARTY = lexicon.word_set(_LISTS["third_party"])
_PAUSE = re.compile(r"[,:;()|]| - ")


class _Word(NamedTuple):
    """A word, or all the words of one value."""

    start: int
    end: int
    written: str
    term: str
    """Its concept or its value, in one spelling. Empty when it says nothing of its own."""
    value: Value | None
    is_capital: bool
    after_a_pause: bool


@dataclass(frozen=True, slots=True)
class Statement:
    """Equal for rewordings that have the same content words. `covers` also allows some more."""

    value: str
    about: frozenset[str]
    phrases: tuple[frozenset[str], ...] = field(default=(), compare=False)
    """The runs of content words, each of which names one thing."""
    subject: frozenset[str] = field(default=frozenset(), compare=False)
    takes_detail: bool = field(default=False, compare=False)

    is_ours: bool = field(default=False, compare=False)
    is_anothers: bool = field(default=False, compare=False)

    def covers(self, said: "Statement") -> bool:
        """What is said of "refunds" covers "your refund to your card", but not "refund requests"."""
        # "Our help desk" may become "the help desk", but not "their help desk", nor "call us" a bare "call".
        if self.is_ours and (said.is_anothers or not (self.about or said.is_ours)):
            return False
        if self == said or not (self.takes_detail and self.value == said.value and self.about < said.about):
            return self == said
        return (
            not any(term.startswith("not>") or term in _TELLING for term in said.about - self.about)
            and all(phrase <= self.about or phrase.isdisjoint(self.about) for phrase in said.phrases)
            and (not self.subject or said.subject <= self.about)
        )


@lru_cache(maxsize=256)
def statement_of(wording: Wording) -> Statement:
    pointer = wording.pointer
    return replace(_statement(wording), is_ours=pointer in OURS, is_anothers=pointer in _THIRD_PARTY)


def _statement(wording: Wording) -> Statement:
    if not wording.value:
        return Statement("", frozenset(map(_gist, clauses(wording.before))))
    words, start = _words(str(wording)), len(wording.before)
    first = sum(word.end <= start for word in words)
    last = sum(word.start < start + len(wording.value) for word in words)
    stated = words[first:last]
    value = " ".join(word.term or word.written for word in stated) or wording.value
    if any(isinstance(word.value, Phone | Link | Address) for word in stated):
        return Statement(value, _owner(words[:first], words[last:]))
    # The value's place counts where the clause has others, with which it could be swapped.
    marked = [*words[:first], *(word._replace(term="=") for word in stated[:1]), *words[last:]]
    about = _content(marked) - {"="}
    # What an amount is for can turn on any word, as in "you get back $40".
    if any(word.value and word.value.kind == "money" for word in stated):
        return Statement(value, about - _PRICES)
    phrases = tuple(_terms(phrase) for part in (words[:first], words[last:]) for phrase in _phrases(part))
    return Statement(value, about, phrases, _subject(words[:first]), takes_detail=bool(about))


def is_allowed(claim: Claim, settings: Settings) -> bool:
    wording = Wording.at(claim.document, *claim.document.original_span(claim.start, claim.end))
    said, gist = statement_of(wording), _gist(str(wording))
    return any(
        (gist in (whole := statement_of(Wording(allowed))).about and not (whole.is_ours and said.is_anothers))
        # A bare value makes no statement, so whoever allows it means it anywhere.
        or any(known.covers(said) or is_bare for known, is_bare in _stating(allowed, said.value))
        for allowed in settings.allowed
    )


def is_a_listing(wording: Wording) -> bool:
    """Whether it gives the phone or link of something that it names in full, such as a poison centre."""
    words = _words(str(wording))
    named = [
        word.is_capital and bool(word.term) and not word.value and word.term not in _REACHING
        for word in words
    ]
    return any(isinstance(word.value, Phone | Link) for word in words) and any(map(all, pairwise(named)))


def without(statements: Iterable[str], text: str) -> str:
    """The clauses of `text` that make none of the statements, each on a line."""
    gists = {gist for statement in statements for gist in statement_of(Wording(statement)).about}
    return "\n".join(clause for clause in clauses(text) if _gist(clause) not in gists) if gists else text


@lru_cache(maxsize=256)
def _stating(text: str, value: str) -> list[tuple[Statement, bool]]:
    """The statements that a text makes of a value, and whether the value is all that it holds."""
    words = _words(text)
    terms, wanted = [word.term or word.written for word in words], value.split()
    return [
        (
            statement_of(Wording.at(Document(text), words[at].start, words[at + len(wanted) - 1].end)),
            terms == wanted,
        )
        for at in range(len(words))
        if terms[at : at + len(wanted)] == wanted
    ]


@lru_cache(maxsize=256)
def _words(text: str) -> list[_Word]:
    """Their positions index `text` itself."""
    document = Document(text)
    values = scan(document)[::-1]
    words, previous = [], 0
    for start, end, written, word in zip(
        document.starts, document.ends, document.written, document.words, strict=True
    ):
        if start < previous:
            continue
        value, term = None, concept(word)
        if values and values[-1].start < end:
            start, end, value = values.pop()
            term = _spelt(value)
        elif term in _EMPTY or (word in FUNCTION_WORDS and word not in _TELLING) or written in _NEGATIVE:
            term = ""
        pause = bool(_PAUSE.search(document.text, previous, start))
        span = document.original_span(start, end)
        words.append(_Word(*span, written, term, value, document.text[start].isupper(), pause))
        previous = end
    return words


def _spelt(value: Value) -> str:
    parts: Sequence[object]
    if isinstance(value, Phone):
        parts = [value.digits[-10:]]
    elif isinstance(value, Code):
        parts = [value.joined]
    elif isinstance(value, Quantity):
        unit = CURRENCIES.get(value.unit) or (value.size, "business" in value.unit)
        bound = value.hedge if value.hedge in ("over", "under") else None
        parts = [value.number, value.dimension, unit, bound, value.period, value.between]
    else:
        held = (getattr(value, each.name) for each in fields(value))  # type: ignore[arg-type]
        parts = [sorted(part) if isinstance(part, frozenset) else part for part in held]
    return f"{value.family}{parts}".replace(" ", "")


def _content(words: Sequence[_Word]) -> frozenset[str]:
    """The terms, with those whose order matters tied to their neighbours."""
    values = [word.value for word in words if word.value]
    # The ends of a range cannot be swapped.
    kinds = Counter(value.kind for value in values if not (isinstance(value, Quantity) and value.between))
    terms, previous, label, denied = set(), "", "", False
    for word in words:
        denied |= word.written in _NEGATIVE
        if word.term:
            terms.add(word.term)
            if denied and word.term != "=" and word.term not in _PRICES:
                terms.add(f"not>{word.term}")
                denied = False
            if previous in _DIRECTIONS and (word.is_capital or (word.value and len(values) > 1)):
                terms.add(f"{previous}>{word.term}")
            elif word.value and kinds[word.value.kind] > 1:
                terms.add(f"{label}>{word.term}")
            if not word.value and word.term not in _PRICES:
                label = word.term
        previous = word.written
    return frozenset(terms | {f"not>{label}"} if denied else terms)


@lru_cache(maxsize=256)
def _gist(clause: str) -> str:
    """All that a clause says, in one spelling."""
    words = _words(clause)
    terms = _content(words)
    if any(isinstance(word.value, Phone | Link) for word in words):
        terms -= _REACHING
    if any(word.value and word.value.kind == "money" for word in words):
        terms -= _PRICES
    return " ".join(sorted(terms))


def _phrases(words: Sequence[_Word], parting: frozenset[str] = _LINKING) -> Iterator[list[_Word]]:
    """Each with its determiner, if it has one. "The desk of the clinic" is one phrase."""
    phrase: list[_Word] = []
    for word in words:
        is_content = bool(word.term) and not word.value and word.term not in parting
        joins = _terms(phrase) and "of" in (word.written, phrase[-1].written) and not word.value
        if word.after_a_pause or not (is_content or joins):
            if _terms(phrase):
                yield phrase
            phrase = []
        if is_content or joins or word.written in _DETERMINERS:
            phrase.append(word)
    if _terms(phrase):
        yield phrase


def _terms(phrase: Iterable[_Word]) -> frozenset[str]:
    return frozenset(word.term for word in phrase if word.term)


def _is_definite(phrase: Sequence[_Word]) -> bool:
    return phrase[0].written in _DETERMINERS or any(word.is_capital for word in phrase)


def _subject(before: Sequence[_Word]) -> frozenset[str]:
    """Empty for a pronoun, which may stand for anything."""
    clause = before[max((at for at, word in enumerate(before) if word.after_a_pause), default=0) :] or before
    first = next(_phrases(clause), None)
    return _terms(first) if first and first[0] is clause[0] and _is_definite(first) else frozenset()


def _owner(before: Sequence[_Word], after: Sequence[_Word]) -> frozenset[str]:
    """Of a phone, a link or an address, all that matters is whose it is: the nearest thing that is named."""
    phrases = [*reversed(list(_phrases(before, _REACHING))), *_phrases(after, _REACHING)]
    owner = next(filter(_is_definite, phrases), phrases[0] if phrases else [])
    pause = max((at for at, word in enumerate(before) if word.after_a_pause), default=0)
    is_denied = any(word.written in _NEGATIVE for word in before[max(pause, len(before) - 3) :])
    # As one word, since "help desk" is also written "helpdesk".
    return frozenset(filter(None, ["".join(word.term for word in owner), "not>" * is_denied]))
