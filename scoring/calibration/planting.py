"""Near misses: a good reply with one thing changed so that its facts no longer support it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from factbound.guard.rows import Row
from factbound.scoring.calibration import words
from factbound.scoring.claims import Span, sentences
from factbound.scoring.claims.words import content
from factbound.scoring.context import build_retrieval_context, subject_names

_REACH = 60
_NUMBER = re.compile(r"(?<![\w.,\[])\d+(?:[.,:]\d+)*(?![\w\]])")
_HEDGED = re.compile(rf"(?:\b(?:{words.HEDGES})|~)[\s*$€£]*\Z", re.IGNORECASE)
_CAPITALISED = re.compile(r"(?<![\w'’])[A-ZÀ-Ý][a-zß-ÿ]{2,}\b")
_VERB = re.compile(
    rf"\b(?:{'|'.join(words.NEGATIONS)})(?![\w'])(?! (?:no|not|never|also|only)\b)", re.IGNORECASE
)
# After these a verb asserts nothing about the facts, so turning it round would plant no fault.
_NOT_ASSERTED = re.compile(
    r"\b(?:i|you|your|if|whether|when|unless|ask|check|here|please|sorry|this(?= $))\b", re.IGNORECASE
)
_IS = re.compile(r"(?:\b(?:is|are|was|been)|['’]s) (?:an? )?(?:(?!no)[\w-]+ ){0,2}$")
_LABEL = re.compile(r"[A-Za-z][A-Za-z _-]{2,30}")
_CLAUSE = re.compile(r"[^,;:]*")


@dataclass(frozen=True, slots=True)
class Change:
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Host:
    """A good reply, and what a fault must differ from."""

    row: Row
    reply: str
    source: str
    """The facts and passages that the reply is about."""
    known: str
    """In lower case, all that could make a change true: the source, the other records and the query."""
    categories: Mapping[str, Sequence[str]]
    random: Random

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[Span, re.Match[str]]]:
        """Each match with its sentence, leaving out questions."""
        reply = self.reply.replace("’", "'")
        for sentence in sentences(reply):
            if "?" not in sentence.text:
                yield from ((sentence, m) for m in pattern.finditer(reply, sentence.start, sentence.end))


def plant(rows: Sequence[Row], seed: int = 0) -> Iterator[Row]:
    """Up to one fault of each kind in each row. `planted` names the kind, and `wrong` holds the new words."""
    categories = _categories_in(rows)
    for row in rows:
        passages = [row.context] if isinstance(row.context, str) else row.context or []
        source = "\n".join([*build_retrieval_context(row.facts), *passages])
        if not (row.response and source.strip()):
            continue
        known = "\n".join([source, *build_retrieval_context(row.others), row.query or ""]).lower()
        for kind, changes in FAULTS.items():
            host = Host(row, row.response, source, known, categories, Random(f"{seed} {kind} {row.id}"))
            if options := list(changes(host)):
                yield _changed(row, host.reply, kind, host.random.choice(options))


def _changed(row: Row, reply: str, kind: str, change: Change) -> Row:
    return replace(
        row,
        id=f"{row.id}+{kind}",
        response=reply[: change.start] + change.text + reply[change.end :],
        grounded=False,
        verdict=None,
        conversation=None,
        turn=None,
        extra={**row.extra, "planted": kind, "wrong": change.text.strip()},
    )


def _digits(host: Host) -> Iterator[Change]:
    """A number that the reply took from the facts, unless "about" makes a near one true as well."""
    stated, known = set(_NUMBER.findall(host.source)), set(_NUMBER.findall(host.known))
    for _, match in host.matches(_NUMBER):
        number, start = match[0], match.start()
        if number not in stated or _HEDGED.search(host.reply, max(0, start - _REACH), start):
            continue
        # In a time it is the tens of the minutes that change, so that it remains a time.
        places = [at for at, digit in enumerate(number) if digit.isdigit()]
        at, digits = (places[-2], "012345") if ":" in number else (host.random.choice(places), "123456789")
        digit = host.random.choice([d for d in digits if abs(int(d) - int(number[at])) in (2, 3)] or "0")
        if (wrong := number[:at] + digit + number[at + 1 :]) not in known:
            yield Change(start, match.end(), wrong)


def _names(host: Host) -> Iterator[Change]:
    """A word of the subject's name or, failing that, of any name that the reply took from the source."""
    lower_case = set(re.findall(r"\b[a-z]+\b", f"{host.source} {host.reply}"))
    proper = {word for word in _CAPITALISED.findall(host.source) if word.lower() not in words.NOT_NAMES}
    subject = proper.intersection(_CAPITALISED.findall(" ".join(subject_names(host.row.facts))))
    unused = [name for name in words.NAMES if name.lower() not in host.known]
    found = [
        match
        for sentence, match in host.matches(_CAPITALISED)
        if match[0] in subject
        or (match[0] in proper and match.start() > sentence.start + 2 and match[0].lower() not in lower_case)
    ]
    for match in [match for match in found if match[0] in subject] or found if unused else ():
        yield Change(*match.span(), host.random.choice(unused))


def _categories(host: Host) -> Iterator[Change]:
    """What the reply says a thing is, swapped for what another row's subject is, or for a listed sibling."""
    source, known = host.source.lower().replace("-", " "), set(content(host.known))
    own = [(value, host.categories[key]) for key, value in _category_fields(host.row.facts)]
    listed = [(word, group) for group in words.CATEGORIES for word in group]
    for category, siblings in [*own, *listed]:
        spelt = category.replace("-", " ")
        if spelt in source and (wrong := [other for other in siblings if known.isdisjoint(content(other))]):
            written = re.compile(rf"\b(an? )?{'[ -]'.join(map(re.escape, spelt.split()))}\b")
            for sentence, match in host.matches(written):
                before = host.reply[max(sentence.start, match.start() - _REACH) : match.start()]
                if _IS.search(before) and not _NOT_ASSERTED.search(before):
                    other = host.random.choice(wrong)
                    article = ("an " if other[0] in "aeiou" else "a ") if match[1] else ""
                    yield Change(*match.span(), article + other)


def _negations(host: Host) -> Iterator[Change]:
    """A verb turned round, in a clause that restates the source."""
    source = set(content(host.source))
    for sentence, match in host.matches(_VERB):
        said = content(_CLAUSE.findall(host.reply, match.end(), min(sentence.end, match.end() + _REACH))[0])[
            :3
        ]
        restates = said and said[0] in source and 2 * len(source.intersection(said)) > len(said)
        subject = host.reply[sentence.start : match.start()]
        has_subject = subject.strip() or match[0].lower().startswith(("it", "they"))
        if restates and has_subject and not _NOT_ASSERTED.search(subject):
            turned = words.NEGATIONS[match[0].lower()]
            yield Change(*match.span(), turned.capitalize() if match[0][0].isupper() else turned)


def _inventions(host: Host) -> Iterator[Change]:
    subject = next(iter(subject_names(host.row.facts)), "It")
    end = len(host.reply.rstrip())
    gap = " " if host.reply[:end].endswith((".", "!", "?")) else "\n"
    for sentence, sign in words.INVENTIONS:
        if sign not in host.known:
            yield Change(end, end, gap + sentence.format(subject=subject))


FAULTS: dict[str, Callable[[Host], Iterator[Change]]] = {
    "digit": _digits,
    "name": _names,
    "category": _categories,
    "negation": _negations,
    "invention": _inventions,
}


def _category_fields(facts: Any) -> Iterator[tuple[str, str]]:
    for record in facts if isinstance(facts, list) else [facts]:
        for key, value in record.items() if isinstance(record, dict) else ():
            if (
                key.lower().endswith(words.CATEGORY_KEYS)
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
