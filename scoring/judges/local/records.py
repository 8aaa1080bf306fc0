"""Inquiries about a reply that rests on records, and whose values the exact check has already passed."""

import re
from collections.abc import Iterable
from dataclasses import replace

from factbound.guard.records import plain
from factbound.scoring.claims.filter import Role, Topic, asserted
from factbound.scoring.claims.words import content, stem, stems, tokens
from factbound.scoring.context.fields import unset_fields
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.local import reviews, wording
from factbound.scoring.judges.local.evidence import Line, choose, cover, premise
from factbound.scoring.judges.local.inquiry import Inquiry
from factbound.scoring.judges.local.model import Pair
from factbound.scoring.judges.local.passages import Passages
from factbound.scoring.judges.local.references import is_named, with_subject
from factbound.scoring.judges.local.statements import Statement
from factbound.scoring.judges.local.values import has_measure, without_values

_HEALTH = stems("health")
_PHRASE = r"\s((?:(?!(?:at|to|for|or|on|in|of|from|that|which)\b)[\w$.'-]+,?\s?){1,6})"
_ATTRIBUTED_BY_ADVICE = re.compile(rf"(?:\b(?:their|its|with\san?)|,\san?){_PHRASE}", re.IGNORECASE)
_ATTRIBUTED = re.compile(rf"(?:\b(?:with|has|have|includ\w+|offers?|features?|plus|is\san?)|,\san?){_PHRASE}")
_DENIAL = re.compile(r"(?:\bnot|n't|\b[Nn]o(?!\s\w+\sthan))\s(.+?)(?:,\s|;|\sbut\s|\sand\s|$)")
_CATEGORY = re.compile(r" is an? |^The (?:category|type|kind) ")
_NOT_YET = re.compile(r"(?i)\b(?:yet|listed|on file|announced|assigned|set|confirmed|known|recorded)\b")
_AILMENT = re.compile(r"\b(?:for|at|with|of)\s(?:[\w'-]+\s){0,3}[\w-]+|\byour\s[\w-]+")

_SMALL_RECORD = 12
"""A record of so many sentences is shown whole, since a paraphrase may share no word with its evidence."""
_WORDS_FOR_A_VALUE = 3
"""A reply may name a field in so many words of its own: "it lands at 9:25" for an arrival time."""
# In log odds. The model doubts an idiom such as "the simplest option" almost as much as an invention.
_BENEFIT, _BENEFIT_WHEN_SPECIFIC, _BENEFIT_WHEN_SUSPECT = 6.5, 4.5, 3.0
_IDIOM_WORDS = 3


class Records:
    def __init__(self, case: Case, topic: Topic, lines: list[Line]) -> None:
        self._topic = topic
        self._lines = lines
        self._passages = Passages(case, topic, lines)
        self._names = frozenset(content(" ".join(topic.names)))
        self._asked = frozenset(content(case.query or ""))
        self._unset = {word for field in unset_fields(plain(case.facts)) for word in content(" ".join(field))}
        self._framing = wording.FRAMING.difference(*(line.words - self._names for line in self._flags(lines)))

    def inquire(self, statement: Statement) -> Inquiry:
        if self._admits_a_gap(statement):
            return Inquiry(replace(statement, role=Role.NONE))
        lines = self._about(statement)
        known = self._known(lines, statement)
        if denied := self._denied_values(statement, lines):
            pair = Pair(premise(denied), statement.text)
            return Inquiry(statement, pair.premise, pair, _BENEFIT_WHEN_SUSPECT, opposed=True)
        if reviews.holds_reviews(lines):
            return reviews.inquire(statement, lines, known)
        if statement.role is Role.MENTION and _draws_on_prose(statement, lines):
            return self._passages.inquire(statement)
        return self._of_fields(statement, lines, known)

    def _of_fields(self, statement: Statement, lines: list[Line], known: frozenset[str]) -> Inquiry:
        text = self._left_to_judge(statement, known)
        words = self._words(text, statement.subject, known)
        new_words = words - known
        needed = cover(words, lines)
        flags = self._flags(needed)
        opposed = any(wording.opposes(text, line.text) for line in flags)
        evidence = premise(needed or choose(content(statement.text), lines)[:1] or lines[:1])
        if any(line.prose for line in needed) and not new_words & wording.AMENITIES:
            return self._passages.inquire(replace(statement, text=text))
        # Words from two sentences can be put together wrongly: free wifi and parking are not free parking.
        combines = len(flags) > 1 and (bool(words & wording.AMENITIES) or not self._has_number(content(text)))
        if not (new_words or opposed or combines):
            return Inquiry(statement, evidence)

        shown = choose(content(text), lines) if len(lines) > _SMALL_RECORD else lines
        pair = Pair(premise(shown or lines[:_SMALL_RECORD]), _said_once(text, new_words))
        benefit = _BENEFIT_WHEN_SUSPECT if opposed else _benefit(text, words, new_words)
        hedged = statement.remark is not None and statement.remark.hedged
        return Inquiry(statement, evidence, pair, benefit, opposed, loose=hedged or not needed)

    def _admits_a_gap(self, statement: Statement) -> bool:
        """ "No gate is assigned yet" is true of a null field. "There is no gate" goes beyond it."""
        text = statement.text
        if not (wording.is_negated(text) and _NOT_YET.search(text)):
            return False
        words = set(content(_NOT_YET.sub("", text))) - self._names - wording.FRAMING
        rest = words - self._unset
        names_a_null = rest < words and len(rest) <= 1 and rest.isdisjoint(wording.AMENITIES)
        return names_a_null and not any(words <= line.words for line in self._lines)

    def _denied_values(self, statement: Statement, lines: list[Line]) -> list[Line]:
        """ "It is not at 4 Elm St" gets every value right, and the exact check passes it."""
        denial = _DENIAL.search(statement.text) if statement.role is Role.STATEMENT else None
        words = set(content(denial[1])) - self._framing if denial else set()
        fields = (line for line in lines if not line.prose and self._has_number(line.words - {"0"}))
        if not self._has_number(words):  # The exact check does read "not open on Sunday".
            fields = (line for line in fields if " is open " not in line.text)
        return [
            line for line in fields if words and words <= line.words and not wording.is_negated(line.text)
        ]

    def _left_to_judge(self, statement: Statement, known: frozenset[str]) -> str:
        """The statement without its opinions, and without what the exact check has settled."""
        subject = statement.subject
        text = self._without_ailments(with_subject(wording.plainly(without_values(statement.text)), subject))
        if statement.role is Role.MENTION:
            things = self._attributed(asserted(text), _ATTRIBUTED_BY_ADVICE, subject, known | wording.USUAL)
            return f"{subject or 'It'} has {' '.join(things)}." if things else ""
        new_words = self._words(text, subject, known) - known
        if new_words & wording.STATES:
            return text
        names_a_value = self._has_checked_value(text, known) and 0 < len(new_words) <= _WORDS_FOR_A_VALUE
        return "" if names_a_value and not self._attributed(text, _ATTRIBUTED, subject, known) else text

    def _attributed(
        self, text: str, pattern: re.Pattern[str], subject: str | None, known: frozenset[str]
    ) -> list[str]:
        """What is said in passing: "Use their free shuttle" says that they have a free shuttle."""
        text = re.sub(r"(?i)\bfeel free\b", "", text)
        expected = (known - wording.AMENITIES) | _HEALTH
        phrases = [phrase.strip(" ,.") for phrase in pattern.findall(text)]
        phrases = [phrase for phrase in phrases if self._words(phrase, subject, known) - expected]
        return phrases or [word for word in tokens(text) if stem(word) in wording.AMENITIES - self._names]

    def _words(self, text: str, subject: str | None, known: frozenset[str]) -> set[str]:
        """The words that state something, which names, numbers and framing do not."""
        words = set(content(text)).difference(content(subject or ""), self._names - known, self._framing)
        return {word for word in words if not wording.is_number(word)}

    def _about(self, statement: Statement) -> list[Line]:
        """Leave out what is said of other records, so that their amenities cannot vouch for this one.

        A statement that compares records also gets the figures of the others that it names.
        """
        subject = statement.subject
        compared = {name for name in self._topic.names if is_named(name, statement.text)}

        def owner(line: Line) -> str | None:
            return max((name for name in self._topic.names if name in line.text), key=len, default=subject)

        def bears(line: Line) -> bool:
            is_figure = not line.prose and self._has_number(line.words)
            return owner(line) == subject or (owner(line) in compared and is_figure)

        return list(filter(bears, self._lines)) or self._lines

    def _known(self, lines: list[Line], statement: Statement) -> frozenset[str]:
        """The words that a statement can use without bringing in anything new."""
        held = {word for line in lines for word in line.words}
        measures = has_measure(statement.text)
        beside_a_number = measures or self._has_number(content(statement.text))
        known = wording.accounted_for(held, beside_a_number=beside_a_number)
        if measures:
            known |= wording.MEASURES
        says_what_it_is = any(_CATEGORY.search(line.text) for line in lines)
        kinds = wording.KINDS & self._asked if says_what_it_is else wording.KINDS
        return known | kinds | (self._asked & _HEALTH)

    def _flags(self, lines: list[Line]) -> list[Line]:
        """The fields that hold a yes, a no or a word, and not a number."""
        return [line for line in lines if not line.prose and not self._has_number(line.words)]

    def _has_number(self, words: Iterable[str]) -> bool:
        return any(wording.is_number(word) for word in words if word not in self._names)

    def _has_checked_value(self, text: str, known: frozenset[str]) -> bool:
        return has_measure(text) or self._has_number(known.intersection(content(text)))

    def _without_ailments(self, text: str) -> str:
        """In "a good place for a sprained ankle", the ankle is the user's and no fact of the record."""

        def kept(phrase: re.Match[str]) -> str:
            words = set(content(phrase[0]))
            is_ailment = words & _HEALTH and words.isdisjoint(wording.AMENITIES | self._topic.words)
            return "" if is_ailment else phrase[0]

        return " ".join(_AILMENT.sub(kept, text).split())


def _benefit(text: str, words: set[str], new_words: set[str]) -> float:
    if words & wording.AMENITIES or new_words & wording.STATES:
        return _BENEFIT_WHEN_SUSPECT
    is_specific = wording.offers_something(text) or len(new_words) > _IDIOM_WORDS
    return _BENEFIT_WHEN_SPECIFIC if is_specific else _BENEFIT


def _said_once(text: str, new_words: set[str]) -> str:
    """The model takes a statement that repeats itself for its own evidence."""
    kept, seen = [], set[str]()
    for word in text.split():
        if seen.isdisjoint(content(word)):
            kept.append(word)
        seen |= new_words.intersection(content(word))
    return " ".join(kept)


def _draws_on_prose(advice: Statement, lines: list[Line]) -> bool:
    """Advice that repeats a passage must repeat it truly."""
    fields = (line.words for line in lines if not line.prose)
    words = set(content(advice.text)).difference(wording.FRAMING, *fields)
    return any(len(words & line.words) > 1 for line in lines)
