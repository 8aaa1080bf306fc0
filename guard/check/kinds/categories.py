"""What a thing is and what state it is in: a rehab centre called an emergency room, a shipped order called delivered."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.kinds.attributes import flags
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.stance import stance
from factbound.guard.check.text.wording import clause_before
from factbound.guard.check.text.words import Phrases, Words, words_of
from factbound.guard.verdict import Finding


@dataclass(frozen=True, slots=True)
class Term:
    family: str
    meaning: int
    """Terms of one family that share a meaning say the same thing."""
    is_noun: bool


_LISTS = lexicon.load("categories")
_TERMS = Phrases(
    (words_of(entry), Term(family, meaning, part == "nouns"))
    for part in ("nouns", "qualities")
    for family, lines in _LISTS[part].items()
    for meaning, line in enumerate(lines)
    for entry in lexicon.entries(line)
)
_RULED_OUT = {
    words_of(state): frozenset(map(words_of, lexicon.entries(others)))
    for states, others in _LISTS["states"].items()
    for state in lexicon.entries(states)
}
_STATES = Phrases((state, state) for state in frozenset().union(*_RULED_OUT.values()))

_IS_A = re.compile(
    r"(?:\b(?:is|are|as|has|have|offers|found)|'s|'re|,|\(|:) ?(?:also )?(?:an?|the|\d+) (?:[a-z0-9-]+,? ){0,2}$|(?:type|category): $"
)
_OF_A_NAME = re.compile(r" (?:at|called|named) (?:the )?[A-Z0-9]")
_NOT_THE_HEAD = re.compile(r" (?:care|visit|number|appointment|referral|and|or)\b|-")
_IS_NOW = re.compile(
    r"(?:\b(?:is|are|was|were|has|have|been|as|got)|'s|'re|status:?|\|) (?:(?:now|already|currently|still|just|successfully|being|running) )*$"
)


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if evidence.text_only:
        return
    held = evidence.everything.index(_categories)
    if held.families:
        for start, end, terms in reply.phrases(_TERMS):
            if terms[0].family in held.families and not reply.read[start]:
                yield from _check_term(reply, evidence, start, end, terms)
    if held.states:
        for start, end, (state,) in reply.phrases(_STATES):
            known = [
                pair for index in evidence.about(start, end, _categories) for pair in index.states.items()
            ]
            ruled_out = [field for value, field in known if state in _RULED_OUT[value]]
            if known and len(ruled_out) == len(known) and _IS_NOW.search(clause_before(reply, start) or "| "):
                if stance(reply, start, end) and not re.search(
                    r"\b(?:when|until|after|before|as soon as)\b", clause_before(reply, start)
                ):
                    yield reply.finding("category", start, end, ruled_out[0].shown)


def _check_term(
    reply: Reply, evidence: Evidence, start: int, end: int, terms: list[Term]
) -> Iterator[Finding]:
    family = terms[0].family
    if terms[0].is_noun:
        named = _OF_A_NAME.match(reply.text, end)
        if not named and (not _IS_A.search(reply.before(start)) or _NOT_THE_HEAD.match(reply.lower, end)):
            return
    known = evidence.about(start, end, _categories)
    rival = next((index.families[family] for index in known if family in index.families), None)
    if rival is None or any(
        not said.isdisjoint(terms) for said in evidence.about(start, end, _terms_anywhere)
    ):
        return
    phrase = tuple(reply.words_in(start, end))
    if phrase in evidence.everything.index(flags).meanings or (
        phrase == ("emergency",) and not reply.lower.startswith(" at", end)
    ):
        return
    if stance(reply, start, end) or (reply.after(end).rstrip().endswith("?") and reply.text[start].isupper()):
        reply.take(start, end)
        yield reply.finding("category", start, end, rival.shown)


@dataclass(slots=True)
class Categories:
    families: dict[str, Field]
    states: dict[Words, Field]


def _categories(fields: list[Field]) -> Categories:
    held = Categories({}, {})
    for field in fields:
        if field.key.type == "category" and not field.is_prose:
            if field.words in _RULED_OUT:
                held.states.setdefault(field.words, field)
            for _, _, terms in _TERMS.find(field.words):
                held.families.setdefault(terms[0].family, field)
    return held


def _terms_anywhere(fields: list[Field]) -> set[Term]:
    """A name, a description or a true flag supports a term as well as the category does."""
    texts = (
        field.key.words if field.value is True else field.words
        for field in fields
        if field.key.type != "address"
    )
    return {term for words in texts for _, _, terms in _TERMS.find(words) for term in terms}
