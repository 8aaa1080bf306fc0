"""Inquiries about a reply that rests on records, and whose values the exact check has already passed."""

import re
from dataclasses import replace

from factbound.scoring.claims.filter import Role, Topic, asserted, is_tied
from factbound.scoring.claims.words import content, stem, stems, tokens
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.local import reviews, wording
from factbound.scoring.judges.local.evidence import Line, choose, cover, premise
from factbound.scoring.judges.local.inquiry import Inquiry
from factbound.scoring.judges.local.model import Pair
from factbound.scoring.judges.local.passages import Passages
from factbound.scoring.judges.local.references import with_subject
from factbound.scoring.judges.local.statements import Statement
from factbound.scoring.judges.local.values import without_values

_HEALTH = stems("health")
_ATTRIBUTED = re.compile(
    r"(?:\b(?:their|its|with\san?)|,\san?)\s((?:(?!(?:at|to|for|or|and|on|in)\b)[\w-]+\s?){1,4})",
    re.IGNORECASE,
)
_AILMENT = re.compile(
    r"\b(?:for|at|with|of)\s(?:(?:an?|the|that|this|your)\s)?(?:[\w'-]+\s){0,2}[\w-]+|\byour\s[\w-]+"
)
_SMALL_RECORD = 12
_BENEFIT_NEW_WORDS = 1.0
_BENEFIT_OWN_WORDS = 3.0


class Records:
    def __init__(self, case: Case, topic: Topic, lines: list[Line]) -> None:
        self._topic = topic
        self._lines = lines
        self._passages = Passages(case, topic, lines)
        self._names = frozenset(content(" ".join(topic.names)))
        self._asked = frozenset(content(case.query or ""))

    def inquire(self, statement: Statement) -> Inquiry:
        lines = self._about(statement.subject)
        known = self._known(lines, statement)
        if reviews.holds_reviews(lines):
            return reviews.inquire(statement, lines, known)
        text = self._without_ailments(
            with_subject(wording.plainly(without_values(statement.text)), statement.subject)
        )
        if statement.role is Role.MENTION:
            text = _taken_for_granted(text, statement.subject, known | self._names | wording.FRAMING)
        said = set(content(text)) - set(content(statement.subject or "")) - (self._names - known)
        words = {word for word in said - wording.FRAMING if not wording.is_number(word)}
        new_words = words - known
        needed = cover(words, lines)
        flags = [line for line in needed if not line.prose and not self._has_number(line)]
        opposed = any(wording.is_negated(line.text) != wording.is_negated(text) for line in flags)
        evidence = premise(needed or choose(content(statement.text), lines)[:1] or lines[:1])
        if not new_words and not opposed and _is_plain(needed, flags):
            return Inquiry(statement, evidence)

        if any(line.prose for line in needed) and not new_words & wording.AMENITIES:
            return self._passages.inquire(replace(statement, text=text))
        benefit = _BENEFIT_NEW_WORDS if new_words or opposed else _BENEFIT_OWN_WORDS
        shown = lines if len(lines) <= _SMALL_RECORD else choose(words, lines) or lines[:_SMALL_RECORD]
        tied = statement.role is Role.MENTION or is_tied(statement.text, self._topic)
        loose = not tied and len(new_words) * 2 > len(words)
        return Inquiry(statement, evidence, Pair(premise(shown), text), benefit, opposed, loose)

    def _about(self, subject: str | None) -> list[Line]:
        """Leave out what is said of other records, so that their amenities cannot vouch for this one."""

        def owner(line: Line) -> str | None:
            return max((name for name in self._topic.names if name in line.text), key=len, default=subject)

        return [line for line in self._lines if owner(line) == subject] or self._lines

    def _known(self, lines: list[Line], statement: Statement) -> frozenset[str]:
        has_number = any(map(wording.is_number, set(content(statement.text)) - self._names))
        known = wording.accounted_for(
            {word for line in lines for word in line.words}, beside_a_number=has_number
        )
        says_what_it_is = any(re.search(r" is an? ", line.text) for line in lines)
        return (
            known
            | (self._asked & _HEALTH)
            | (wording.KINDS & self._asked if says_what_it_is else wording.KINDS)
        )

    def _has_number(self, line: Line) -> bool:
        return any(word[0].isdigit() for word in line.words - self._names)

    def _without_ailments(self, text: str) -> str:
        """In "a good place for a sprained ankle", the ankle is the user's and no fact of the record."""

        def kept(phrase: re.Match[str]) -> str:
            words = set(content(phrase[0]))
            return (
                "" if words & _HEALTH and not words & (wording.AMENITIES | self._topic.words) else phrase[0]
            )

        return " ".join(_AILMENT.sub(kept, text).split())


def _is_plain(needed: list[Line], flags: list[Line]) -> bool:
    """Words from two sentences can be put together wrongly: free wifi and parking are not free parking."""
    return len(flags) <= 1 and not any(line.prose for line in needed)


def _taken_for_granted(advice: str, subject: str | None, known: frozenset[str]) -> str:
    """ "Use their free shuttle" says that they have a free shuttle."""
    text = asserted(advice).replace("eel free", "")
    phrases = [match[1].strip() for match in _ATTRIBUTED.finditer(text)]
    phrases = [phrase for phrase in phrases if set(content(phrase)) - (known - wording.AMENITIES) - _HEALTH]
    name = set(content(subject or ""))
    phrases = phrases or [word for word in tokens(text) if stem(word) in wording.AMENITIES - name]
    return f"{subject or 'It'} has {' '.join(phrases)}." if phrases else ""
