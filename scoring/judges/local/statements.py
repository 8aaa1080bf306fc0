"""Turns a reply into whole statements, each of which can be judged alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from factbound.guard.exact.agreement import agreed_proposal
from factbound.guard.exact.checker import read_reply
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.text.mood import Mood, Moods
from factbound.scoring.claims import Span, signs
from factbound.scoring.claims.filter import core
from factbound.scoring.claims.spans import as_written, cuts_in, sentence_bounds
from factbound.scoring.claims.words import any_of, content, plain_text
from factbound.scoring.judges.base import Case, Confirmed

_SOURCE = r"""(?:the\s|this\s)?(?:(?:given|provided|first|second|third)\s)?
    (?:passage|article|source|document|text)s?(?:\s\d+(?:(?:,|\sand|\s&|,\sand)\s\d+)*)?"""
_CITATION = re.compile(
    rf"""\s?\([^()]{{0,30}}\b(?:passage|source|document)s?\s?\d[^()]{{0,30}}\)
       | ,?\s?\b(?:as\s\w+ed\sin|according\sto|based\son)\s{_SOURCE}\b,?
       | ^{_SOURCE}(?::|\s(?:also\s)?(?:state|say|mention|note|suggest|explain|report|indicate)s?\sthat)""",
    re.VERBOSE | re.IGNORECASE,
)
_OWN_SUBJECT = rf"""(?:(?:they|it|there|you|i|we|he|she)(?:'\w+|\s\w+)|that's
    |(?:the|their|its|your|our|any|all)\s(?:[\w-]+\s){{1,3}}{any_of("verbs")})"""
_NEW_STATEMENT = re.compile(
    rf"""(?<=;)\s\w | (?<=\s-)\s{_OWN_SUBJECT} | (?<=,\s)which\s
       | (?:and|but|so|(?<=,\s)(?:though|while|plus))\s{_OWN_SUBJECT}
       | (?<=,\s)(?:and|but|so)\s(?:if\s|{any_of("imperatives")})""",
    re.VERBOSE,
)
_PRONOUN = re.compile(
    r"(?:it|they)\b(?!'(?:ll|ve|d))(?P<verb>'s|'re|\s(?:are|have|do|don't|aren't)\b(?!'))?", re.IGNORECASE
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
_ASSERTING = (Mood.ASSERTED, Mood.DENIED)
_FEWEST_WORDS = 4
_MOST_WORDS = 80


@dataclass(frozen=True, slots=True)
class Statement:
    span: Span
    said: str
    """Its own words, without markup, citations or an opening "and"."""
    unasserted: frozenset[str]
    """Its words that stand in a question, a condition, advice or a quotation."""
    subject: str | None
    """The name of the record that it speaks of, when that is known."""
    confirmed: tuple[Confirmed, ...]

    @property
    def spelled_out(self) -> str:
        """With its subject's name in place of an opening "it" or "they"."""
        if self.subject and (opening := _PRONOUN.match(self.said)):
            verb = _SINGULAR.get((opening["verb"] or "").strip().lower(), "")
            return f"{self.subject} {verb}".rstrip() + self.said[opening.end() :]
        return self.said


def statements(case: Case) -> Iterator[Statement]:
    """Every part of the reply, in order. Each is about the record that was named last."""
    document, subject = read_reply(case.response), case.subject
    moods, agreed = Moods(document), agreed_proposal(document, case.query or "")
    for start, end in _bounds(document):
        if (span := as_written(document, start, end)) is None:
            continue
        confirmed = tuple(each for each in case.confirmed if span.start <= each.start < span.end)
        subject = next((each.names for each in confirmed if each.names), subject)
        said = _standing_alone(span.text)
        if agreed and start <= agreed.start < end and (not said or signs.SHORT_ANSWER.match(said)):
            said = agreed.text
        headers = [document.text[slice(*header)].strip("| ") for header in document.headers(start)]
        said = f"{headers[0]}: {said}" if headers else said
        words = range(document.index(start), document.index(end))
        unasserted = (
            document.written[at]
            for at in words
            if moods.of(document.starts[at], document.ends[at]) not in _ASSERTING
        )
        yield Statement(span, said, frozenset(content(" ".join(unasserted))), subject, confirmed)


def _standing_alone(text: str) -> str:
    said = re.sub(r"^which\b", "It", core(_CITATION.sub("", plain_text(text)).strip(" ,;")))
    return said[:1].upper() + said[1:] + "." * said[-1:].isalnum()


def _bounds(document: Document) -> Iterator[tuple[int, int]]:
    """A sentence is cut only where both sides are statements, and never from its condition."""
    for start, end in sentence_bounds(document):
        starts = [start]
        for cut in cuts_in(document, start, end):
            sides = document.written_in(starts[-1], cut), document.written_in(cut, end)
            is_conditional = signs.CONDITION.match(core(document.text[starts[-1] : cut].lstrip(" -\n")))
            if (
                _NEW_STATEMENT.match(document.lower, cut)
                and min(map(len, sides)) >= _FEWEST_WORDS
                and not is_conditional
            ):
                starts.append(cut)
        for first, last in pairwise([*starts, end]):
            # An endless sentence is cut too, so that the model's input limit hides no part of it.
            breaks = document.starts[document.index(first) + _MOST_WORDS : document.index(last) : _MOST_WORDS]
            yield from pairwise([first, *breaks, last])
