"""Turns a reply into short statements that can each be judged alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.scoring.claims import Span, sentences
from factbound.scoring.claims.filter import Role, Topic, core, roles
from factbound.scoring.claims.words import any_of, content


@dataclass(frozen=True, slots=True)
class Statement:
    span: Span
    role: Role
    text: str
    """The span reworded to stand alone: no markup or citations, and its subject spelled out."""
    subject: str | None = None
    """The name of the record that it speaks of."""


_SOURCE = r"(?:the\s)?(?:(?:given|provided|first|second|third)\s)?(?:passage|article|source|document|text)s?(?:\s\d+(?:(?:,|\sand|\s&|,\sand)\s\d+)*)?"
_CITATION = re.compile(
    rf"""\s?\([^()]{{0,30}}\b(?:passage|source|document)s?\s?\d[^()]{{0,30}}\) | \s?\[\d+(?:,\s?\d+)*\]
       | ,?\s?\b(?:as\s\w+ed\sin|according\sto|based\son)\s{_SOURCE}\b,?
       | ^{_SOURCE}\s(?:also\s)?(?:states?|says?|mentions?|notes?|suggests?|explains?|reports?|indicates?)\s(?:that\s)?""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_SUBJECT = re.compile(rf"(?:(?:which|who)\s|(?=(?:also\s)?{any_of('verbs')}))")
_FRAGMENT = re.compile(r"(?:not|especially|where|plus)\b")
_PRONOUN = re.compile(
    r"^(?:it|they|he|she)\b(?P<verb>'s|'re|\s(?:are|have|do|don't|aren't)\b(?!'))?", re.IGNORECASE
)
_POSSESSIVE = re.compile(r"\b(?:their|its)\b(?!\sown)", re.IGNORECASE)
_SINGULAR = {
    "'s": " is",
    "'re": " is",
    " are": " is",
    " have": " has",
    " do": " does",
    " don't": " doesn't",
    " aren't": " isn't",
}
_NAMED_SUBJECT = re.compile(
    rf"(?!(?:It|They|He|She|This|That|There|These|You|We|I|Some)\b)((?:[A-Z][\w'&.-]*\s){{1,5}}){any_of('verbs')}"
)
_SHORTEST_CLAUSE = 4


def statements(response: str, topic: Topic) -> Iterator[Statement]:
    """Every part of the reply, in order. "It" and "they" stand for whatever was named last."""
    subject = topic.names[0] if topic.names else None
    for sentence in sentences(response):
        for span, role in _joined(response, roles(sentence, topic), topic):
            text = _CITATION.sub("", core(span.text)).strip(" ,;:")
            if topic.has_records:
                subject = _named_record(text, topic.names) or subject
                yield Statement(span, role, _with_subject(text, subject), subject)
            else:
                yield Statement(span, role, _with_subject(text, subject))
                named = _NAMED_SUBJECT.match(text)
                subject = named[1].strip() if named else subject if _PRONOUN.match(text) else None


def _joined(response: str, parts: list[tuple[Span, Role]], topic: Topic) -> list[tuple[Span, Role]]:
    """Undo the cuts that left a piece which cannot stand alone."""
    joined = parts[:1]
    for span, role in parts[1:]:
        last, last_role = joined[-1]
        text = core(span.text)
        is_label = (
            len(content(last.text)) < _SHORTEST_CLAUSE
            and response[last.end] in ": "
            and ":" in response[last.end : span.start]
        )
        leans = not topic.has_records and (
            _NO_SUBJECT.match(text) or min(len(text.split()), len(last.text.split())) < _SHORTEST_CLAUSE
        )
        if Role.NONE not in (role, last_role) and (is_label or leans or _FRAGMENT.match(text)):
            joined[-1] = (
                Span(response[last.start : span.end], last.start, span.end),
                role if is_label else last_role,
            )
        else:
            joined.append((span, role))
    return joined


def _named_record(text: str, names: tuple[str, ...]) -> str | None:
    """The record of whose name the text has the largest share, if that is at least half."""
    words = set(content(text))
    shares = {name: len(words & own) / len(own) for name in names if (own := set(content(name)))}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= 0.5 else None


def _with_subject(text: str, subject: str | None) -> str:
    if subject is None:
        return text
    if opening := _NO_SUBJECT.match(text):
        return f"{subject} {text[opening.end() :]}"
    if opening := _PRONOUN.match(text):
        return subject + _SINGULAR.get((opening["verb"] or "").lower(), "") + text[opening.end() :]
    return text
