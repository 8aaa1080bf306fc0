"""Spells out what "it", "they" and "yes, they do" refer to."""

import re
from itertools import dropwhile

from factbound.scoring.claims.words import any_of, clean, content
from factbound.scoring.judges.local.wording import is_negated

_SHARED_SUBJECT = re.compile(rf"(?:which|who)\s|(?=(?:also\s)?{any_of('verbs')})")
_PRONOUN = re.compile(
    r"(?:it|they|he|she)\b(?!'(?:ll|ve|d))(?P<verb>'s|'re|\s(?:are|have|do|don't|aren't)\b(?!'))?",
    re.IGNORECASE,
)
_SINGULAR = {
    "'s": "is",
    "'re": "is",
    "are": "is",
    "have": "has",
    "do": "does",
    "don't": "doesn't",
    "aren't": "isn't",
}
_COMPARED_WITH = re.compile(r"(?i)(?:^like|\b(?:unlike|than|versus|against|compared))\s[^,]*")
_OPENING_NAME = re.compile(rf"((?:[A-Z][\w'&.-]*\s){{1,5}}){any_of('verbs')}")
_YES_OR_NO_QUESTION = re.compile(
    r"(?:^|[.?!,]\s|\sand\s)(?P<verb>do|does|is|are|can|will|has|have)\s(?P<rest>.{1,200}?)(?=[?.,]|\sand\s|$)",
    re.IGNORECASE,
)


def shares_subject(clause: str) -> bool:
    return _SHARED_SUBJECT.match(clause) is not None


def has_no_subject(clause: str) -> bool:
    return shares_subject(clause) or _PRONOUN.match(clause) is not None


def opening_name(clause: str) -> str | None:
    name = _OPENING_NAME.match(clause)
    return name[1].strip() if name and content(name[1]) else None


def named_record(clause: str, names: tuple[str, ...]) -> str | None:
    """The record of whose name the clause has the largest share: at least half, or its first two words.

    A record that the clause only compares its subject with does not count.
    """
    words = set(content(_COMPARED_WITH.sub("", clause)))
    owns = {name: own for name in names if (own := content(name))}
    shares = {name: len(words.intersection(own)) / len(set(own)) for name, own in owns.items()}
    named = [name for name, own in owns.items() if shares[name] >= 0.5 or words.issuperset(own[:2])]
    return max(named, key=shares.__getitem__, default=None)


def is_named(name: str, clause: str) -> bool:
    """By its first word at least, as in "closer than Cedar"."""
    first = content(name)[:1]
    return bool(first) and first[0] in content(" ".join(filter(str.istitle, clause.split())))


def with_subject(clause: str, subject: str | None) -> str:
    if subject is None:
        return clause
    if opening := _SHARED_SUBJECT.match(clause):
        return f"{subject} {clause[opening.end() :]}"
    if opening := _PRONOUN.match(clause):
        verb = _SINGULAR.get((opening["verb"] or "").strip().lower(), "")
        return f"{subject} {verb}".rstrip() + clause[opening.end() :]
    return clause


def answer_in_full(answer: str, query: str | None, subject: str | None) -> str | None:
    """To "Do they have parking?", "No, they don't" says "It does not have parking"."""
    question = _YES_OR_NO_QUESTION.search(clean(query or ""))
    if question is None:
        return None
    verb, name = question["verb"].lower(), set(content(subject or ""))
    rest = " ".join(
        dropwhile(lambda word: word != "have" and name.issuperset(content(word)), question["rest"].split())
    )
    if question["rest"].startswith("there "):
        verb, rest = "does", f"have {rest}"
    return f"It {_SINGULAR.get(verb, verb)}{' not' if is_negated(answer) else ''} {rest}."
