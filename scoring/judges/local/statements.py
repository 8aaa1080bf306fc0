"""Turns a reply into short statements that can each be judged alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.scoring.claims import Span, sentences, signs
from factbound.scoring.claims.filter import (
    Part,
    Role,
    Topic,
    brings_in_facts,
    core,
    is_tied,
    opens_with_the_subject,
    read,
)
from factbound.scoring.claims.words import any_of, clean, content, stems
from factbound.scoring.judges.local import references
from factbound.scoring.judges.local.remarks import Remark

_SOURCE = r"""(?:the\s|this\s)?(?:(?:given|provided|first|second|third)\s)?
    (?:passage|article|source|document|text|author)s?(?:\s\d+(?:(?:,|\sand|\s&|,\sand)\s\d+)*)?"""
_CITATION = re.compile(
    rf"""\s?\([^()]{{0,30}}\b(?:passage|source|document)s?\s?\d[^()]{{0,30}}\)
       | ,?\s?\b(?:as\s\w+ed\sin|according\sto|based\son)\s{_SOURCE}\b,?
       | ^{_SOURCE}
         (?::|$|\s(?:also\s)?(?:state|say|mention|note|suggest|explain|report|indicate|argue)s?\b(?:\sthat)?)""",
    re.VERBOSE | re.IGNORECASE,
)
_FRAGMENT = re.compile(r"(?:not|especially|where|plus)\b")
_DEPENDENT = re.compile(rf"(?:{any_of('conditions')}|despite\b)", re.IGNORECASE)
_REACTION = re.compile(r"(?:That's|That is|What)\s(?:an?|so|such|really|quite|no)\s")
_PLACES = stems("places")
_PIECE = re.compile(r"\S.{0,398}(?!\S)|\S{1,400}")
_SHORTEST_CLAUSE = 4


@dataclass(frozen=True, slots=True)
class Statement:
    span: Span
    role: Role
    text: str
    """The span reworded to stand alone: no markup or citations, and its subject spelled out."""
    subject: str | None
    """The name of what it speaks of, when that is known."""
    sentence: str
    remark: Remark | None
    """Set when nothing ties it to the facts."""


def statements(response: str, query: str | None, topic: Topic) -> Iterator[Statement]:
    """Every part of the reply, in order. "It" and "they" stand for whatever was named last."""
    subject = topic.names[0] if topic.names else None
    after_a_claim = True
    for sentence, parts in read(response, topic):
        for span, role in _shortened(_joined(response, parts, topic)):
            text = _CITATION.sub("", core(span.text)).strip(" ,;:")
            if signs.SHORT_ANSWER.match(text) or signs.YES_OR_NO.match(response):
                text, role = (
                    references.answer_in_full(clean(span.text), query, subject) or text,
                    Role.STATEMENT,
                )
            elif _repeats_the_user(text, query, topic) or (not span.start and _reacts(text, query, topic)):
                role = Role.NONE

            if topic.has_records:
                subject = references.named_record(text, topic.names) or subject
            elif not references.has_no_subject(text):
                subject = references.opening_name(text)
            is_tied_by_place = role is Role.MENTION or (after_a_claim and references.has_no_subject(text))
            remark = None if is_tied_by_place else _as_remark(text, topic)
            yield Statement(
                span, role, references.with_subject(text, subject), subject, sentence.text, remark
            )
            if role is not Role.NONE or len(content(text)) > 1:
                after_a_claim = role is not Role.NONE


def _as_remark(text: str, topic: Topic) -> Remark | None:
    """ "Costs vary" may be a general remark. "Costs are low" and "Their costs vary" are not."""
    hedged = signs.HEDGE.search(text) is not None
    tied = (
        brings_in_facts(text, topic) or opens_with_the_subject(text, topic)
        if hedged
        else is_tied(text, topic)
    )
    return None if tied or signs.UNIVERSAL.search(text) else Remark(text, hedged)


def _repeats_the_user(text: str, query: str | None, topic: Topic) -> bool:
    """ "Your daughter is four" needs no facts if the user said so. An answer to their question does."""
    if not query or not text.lower().startswith("you") or is_tied(text, topic):
        return False
    told = " ".join(said.text for said in sentences(query) if not said.text.endswith("?"))
    return set(content(text)).issubset(content(told))


def _reacts(opening: str, query: str | None, topic: Topic) -> bool:
    """An opening "That's a big step" is about what the user told, unless they asked something."""
    if not query or "?" in query or not _REACTION.match(opening) or is_tied(opening, topic):
        return False
    return topic.words.union(content(query), _PLACES).isdisjoint(content(opening))


def _joined(response: str, parts: list[Part], topic: Topic) -> list[Part]:
    """Undo the cuts that left a piece which cannot stand alone."""
    joined = parts[:1]
    for span, role in parts[1:]:
        last, last_role = joined[-1]
        if _belong_together(joined[-1], (span, role), response[last.end : span.start], topic):
            strongest = min(role, last_role, key=list(Role).index)
            joined[-1] = Span(response[last.start : span.end], last.start, span.end), strongest
        else:
            joined.append((span, role))
    return joined


def _shortened(parts: list[Part]) -> Iterator[Part]:
    """Cut a run-on clause into pieces, so that the model's input limit hides no part of it."""
    for span, role in parts:
        for piece in _PIECE.finditer(span.text):
            yield Span(piece[0], span.start + piece.start(), span.start + piece.end()), role


def _belong_together(first: Part, second: Part, gap: str, topic: Topic) -> bool:
    before, after = core(first[0].text), core(second[0].text)
    if not topic.has_records and (_DEPENDENT.match(before) or _DEPENDENT.match(after)):
        return True  # A passage may grant something only on a condition.
    if Role.NONE in (first[1], second[1]):
        return False
    if _FRAGMENT.match(after) or (":" in gap and len(content(before)) < _SHORTEST_CLAUSE):
        return True
    short = min(len(before.split()), len(after.split())) < _SHORTEST_CLAUSE
    return not topic.has_records and (short or references.shares_subject(after))
