"""What a thing is and what state it is in: a pharmacy called a hospital, a shipped order called delivered."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field, words_held
from factbound.guard.check.facts.flags import Flags, is_yes
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.stance import stance
from factbound.guard.check.text.wording import clause_before, has_negation, is_question
from factbound.guard.check.text.words import Phrases, Words, words_of
from factbound.guard.verdict import Finding


class Term(NamedTuple):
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
    r"""(?:\b(?:is|are|as|has|have|offers|found)|'s|'re|[,(:])
         \ ?(?:also\ )?(?:an?|the|\d+)\ (?:[a-z0-9-]+,?\ ){0,2}$
       | (?:type|category):\ $""",
    re.VERBOSE,
)
_ADVISED = re.compile(
    r"\b(?:(?:bet|step|stop|need|up|alternative|(?:another|other) option) is|unlike [^,]+,) an? (?:[a-z]+ )?$"
)
_OF_A_NAME = re.compile(r" (?:at|called|named) (?:the )?[A-Z0-9]")
_NOT_THE_HEAD = re.compile(r" (?:care|visit|number|appointment|referral|supply|and|or)\b|-")
_IS_NOW = re.compile(
    r"""(?:\b(?:is|are|was|were|has|have|been|as|got)|'s|'re|status:?|\|)
        \ (?:(?:now|already|currently|still|just|successfully|being|running)\ )*$""",
    re.VERBOSE,
)
_NOT_YET = re.compile(r"\b(?:when|until|after|before|as soon as)\b")


class Categories:
    def __init__(self, fields: list[Field]) -> None:
        self.families: dict[str, Field] = {}
        self.terms: set[Term] = set()
        self.states: dict[Words, Field] = {}
        for field in fields:
            if field.key.type == "category" and not field.is_prose:
                if field.words in _RULED_OUT:
                    self.states.setdefault(field.words, field)
                for _, _, terms in _TERMS.find(field.words):
                    self.families.setdefault(terms[0].family, field)
                    self.terms.update(terms)


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if "category" not in evidence.types:
        return
    for start, end, terms in reply.phrases(_TERMS):
        if not reply.read[start] and (rival := _rival_category(reply, evidence, start, end, terms)):
            reply.take(start, end)
            yield reply.finding("category", start, end, rival.shown)
    for start, end, (state,) in reply.phrases(_STATES):
        if rival := _rival_state(reply, evidence, start, end, state):
            yield reply.finding("category", start, end, rival.shown)


def _rival_category(
    reply: Reply, evidence: Evidence, start: int, end: int, terms: list[Term]
) -> Field | None:
    if terms[0].is_noun and not _classifies(reply, start, end):
        return None
    known = evidence.about(start, end, Categories)
    rival = next(filter(None, (held.families.get(terms[0].family) for held in known)), None)
    if rival is None or any(not held.terms.isdisjoint(terms) for held in known):
        return None
    phrase = reply.words_in(start, end)
    if any(flags.called(phrase) for flags in evidence.about(start, end, Flags)):
        return None
    if any(not said.isdisjoint(terms) for said in evidence.about(start, end, _terms_anywhere)):
        return None
    # A capital makes the term the record's own label, even in a question or a suggestion.
    is_label = reply.text[start:end].istitle() and not has_negation(clause_before(reply, start))
    if is_question(reply, end) and evidence.user.index(words_held).issuperset(phrase):
        return None
    return rival if is_label or stance(reply, start, end) else None


def _classifies(reply: Reply, start: int, end: int) -> bool:
    """As in "it is a hospital" and "the ER at Elm", but not "a hospital visit"."""
    if _OF_A_NAME.match(reply.text, end):
        return True
    if reply.preceded_by(_ADVISED, start):
        return False
    return not _NOT_THE_HEAD.match(reply.lower, end) and reply.preceded_by(_IS_A, start, reach=60) is not None


def _rival_state(reply: Reply, evidence: Evidence, start: int, end: int, state: Words) -> Field | None:
    known = [pair for held in evidence.about(start, end, Categories) for pair in held.states.items()]
    if not known or any(state not in _RULED_OUT[actual] for actual, _ in known):
        return None
    is_claim = reply.preceded_by(_IS_NOW, start) and not _NOT_YET.search(clause_before(reply, start))
    return known[0][1] if is_claim and stance(reply, start, end) else None


def _terms_anywhere(fields: list[Field]) -> set[Term]:
    """A name, a description or a true flag supports a term as well as the category does."""
    texts = (
        field.key.words if is_yes(field) else field.words for field in fields if field.key.type != "address"
    )
    return {term for words in texts for _, _, terms in _TERMS.find(words) for term in terms}
