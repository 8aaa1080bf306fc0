"""Near misses: a good reply with one thing changed so that its facts no longer support it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from factbound.guard.exact.text.cleaning import clean
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.mood import Mood, Moods
from factbound.guard.exact.text.words import FUNCTION_WORDS, canonical, labels_of, words_of
from factbound.guard.exact.values.addresses import SUFFIXES
from factbound.guard.exact.values.moments import DATE_OPENERS
from factbound.guard.exact.values.names import GENERIC, UNTELLING
from factbound.guard.exact.values.quantities import Quantity
from factbound.guard.exact.values.scanning import scan
from factbound.guard.reviews.subjects import question_of
from factbound.guard.rows import Row
from factbound.scoring.calibration import material
from factbound.scoring.context import subject_names
from factbound.scoring.reports.evidence import sources_of

_NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,:]\d+)*(?!\w)")
_CAPITALISED = re.compile(r"(?<![\w'])[A-Z][a-z]{2,}\b")
_VERB = re.compile(
    rf"\b(?:{'|'.join(material.NEGATIONS)})(?![\w'])(?! (?:no|not|never|also|only)\b)", re.IGNORECASE
)
_IS = re.compile(r"(?:\b(?:is|are|was|been)|'s) (?:an? )?(?:(?!no)[\w-]+ ){0,2}$")
_LABEL = re.compile(r"[A-Za-z][A-Za-z _-]{2,30}")
# Swapping one of these would change a date or a kind of place, and not a name.
_NOT_NAMES = GENERIC | UNTELLING | SUFFIXES | FUNCTION_WORDS | frozenset(map(canonical, DATE_OPENERS))
_SPEAKERS = frozenset(("i", "you", "your", "here", "this"))
"""What is said of these is about the conversation, so turning it round would plant no fault."""


@dataclass(frozen=True, slots=True)
class Change:
    """Its positions index the cleaned reply. With no width, it is added at the end."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Host:
    """A good reply, and what a fault must differ from."""

    row: Row
    reply: Document
    source: str
    """The facts, passages and tool results that the reply is about."""
    known: str
    """In lower case, all that could make a change true: the source, the other records and the query."""
    categories: Mapping[str, Sequence[str]]
    random: Random

    def matches(self, pattern: re.Pattern[str], *moods: Mood) -> Iterator[re.Match[str]]:
        """Those that the reply asserts, or means in one of `moods`."""
        mood_of = Moods(self.reply).of
        found = pattern.finditer(self.reply.text)
        return (match for match in found if mood_of(*match.span()) in (Mood.ASSERTED, *moods))

    def before(self, match: re.Match[str]) -> str:
        return self.reply.text[self.reply.sentence(match.start())[0] : match.start()]


def plant(rows: Sequence[Row], seed: int = 0) -> Iterator[Row]:
    """Up to one fault of each kind in each row. `planted` names the kind, and `wrong` holds the new words."""
    categories = _categories_in(rows)
    for row in rows:
        source = _held(replace(row, others=None))
        if not (row.response and source.strip()):
            continue
        reply, known = Document(row.response), f"{_held(row)}\n{question_of(row) or ''}".lower()
        for kind, changes in FAULTS.items():
            host = Host(row, reply, source, known, categories, Random(f"{seed} {kind} {row.id}"))
            if options := list(changes(host)):
                yield _changed(row, reply, kind, host.random.choice(options))


def _held(row: Row) -> str:
    sources = sources_of(row, ())
    facts = (f"{fact.path.replace('_', ' ')} {fact.value}" for source in sources for fact in source.facts)
    return clean("\n".join([*facts, *(passage for source in sources for passage in source.passages)]))


def _changed(row: Row, reply: Document, kind: str, change: Change) -> Row:
    start, end = reply.original_span(change.start, change.end)
    if change.start == change.end:
        start = end = len(reply.original.rstrip())
    return replace(
        row,
        id=f"{row.id}+{kind}",
        response=reply.original[:start] + change.text + reply.original[end:],
        grounded=False,
        verdict=None,
        conversation=None,
        turn=None,
        extra={**row.extra, "planted": kind, "wrong": change.text.strip()},
    )


def _digits(host: Host) -> Iterator[Change]:
    """A number that the reply took from the facts, unless "about" makes a near one true as well."""
    stated, known = set(_NUMBER.findall(host.source)), set(_NUMBER.findall(host.known))
    exact = [
        range(start, end)
        for start, end, value in scan(host.reply)
        if not (isinstance(value, Quantity) and (value.hedge or value.between))
    ]
    for match in host.matches(_NUMBER, Mood.ADVICE):
        number, start = match[0], match.start()
        if number not in stated or not any(start in span for span in exact):
            continue
        # In a time it is the tens of the minutes that change, so that it remains a time.
        places = [at for at, digit in enumerate(number) if digit.isdigit()]
        at, digits = (places[-2], "012345") if ":" in number else (host.random.choice(places), "123456789")
        digit = host.random.choice([d for d in digits if abs(int(d) - int(number[at])) in (2, 3)] or "0")
        if (wrong := number[:at] + digit + number[at + 1 :]) not in known:
            yield Change(start, match.end(), wrong)


def _names(host: Host) -> Iterator[Change]:
    """A word of the subject's name or, failing that, of any name that the reply took from the source."""
    lower_case = set(re.findall(r"\b[a-z]+\b", f"{host.source} {host.reply.text}"))
    proper = {word for word in _CAPITALISED.findall(host.source) if canonical(word.lower()) not in _NOT_NAMES}
    subject = proper.intersection(_CAPITALISED.findall(" ".join(subject_names(host.row.facts))))
    unused = [name for name in material.NAMES if name.lower() not in host.known]
    found = [
        match
        for match in host.matches(_CAPITALISED, Mood.ADVICE)
        if match[0] in subject
        or (match[0] in proper and len(host.before(match)) > 2 and match[0].lower() not in lower_case)
    ]
    for match in [match for match in found if match[0] in subject] or found if unused else ():
        yield Change(*match.span(), host.random.choice(unused))


def _categories(host: Host) -> Iterator[Change]:
    """What the reply says a thing is, swapped for what another row's subject is, or for a listed sibling."""
    source, known = host.source.lower().replace("-", " "), _labels(host.known)
    own = [(value, host.categories[key]) for key, value in _category_fields(host.row.facts)]
    listed = [(word, group) for group in material.CATEGORIES for word in group]
    for category, siblings in [*own, *listed]:
        spelt = category.replace("-", " ")
        if spelt in source and (wrong := [other for other in siblings if known.isdisjoint(_labels(other))]):
            written = re.compile(rf"\b(an? )?{'[ -]'.join(map(re.escape, spelt.split()))}\b")
            for match in host.matches(written):
                if _IS.search(before := host.before(match)) and _SPEAKERS.isdisjoint(words_of(before)):
                    other = host.random.choice(wrong)
                    article = ("an " if other[0] in "aeiou" else "a ") if match[1] else ""
                    yield Change(*match.span(), article + other)


def _negations(host: Host) -> Iterator[Change]:
    """A verb turned round, in a clause that restates the source."""
    source = _labels(host.source)
    for match in host.matches(_VERB):
        said = host.reply.labels_in(match.end(), host.reply.clause(match.end())[1])
        subject = host.before(match)
        has_subject = subject.strip() or match[0].lower().startswith(("it", "they"))
        if 2 * len(source & said) > len(said) and has_subject and _SPEAKERS.isdisjoint(words_of(subject)):
            turned = material.NEGATIONS[match[0].lower()]
            yield Change(*match.span(), turned.capitalize() if match[0][0].isupper() else turned)


def _inventions(host: Host) -> Iterator[Change]:
    subject = next(iter(subject_names(host.row.facts)), "It")
    gap = " " if host.reply.original.rstrip().endswith((".", "!", "?")) else "\n"
    for sentence, sign in material.INVENTIONS:
        if sign not in host.known:
            yield Change(0, 0, gap + sentence.format(subject=subject))


FAULTS: dict[str, Callable[[Host], Iterator[Change]]] = {
    "digit": _digits,
    "name": _names,
    "category": _categories,
    "negation": _negations,
    "invention": _inventions,
}


def _labels(text: str) -> frozenset[str]:
    return labels_of(words_of(text))


def _category_fields(facts: Any) -> Iterator[tuple[str, str]]:
    for record in facts if isinstance(facts, list) else [facts]:
        for key, value in record.items() if isinstance(record, dict) else ():
            if (
                key.lower().endswith(material.CATEGORY_KEYS)
                and isinstance(value, str)
                and _LABEL.fullmatch(value)
            ):
                yield key, value.lower().replace("_", " ")


def _categories_in(rows: Iterable[Row]) -> dict[str, list[str]]:
    values: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for key, value in _category_fields(row.facts):
            values[key].add(value)
    return {key: sorted(found) for key, found in values.items()}
