"""What a thing is: a pharmacy called a hospital, a fixed rate called variable."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import Field, words_held
from factbound.guard.exact.facts.flags import Flags, is_yes
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.stance import stance
from factbound.guard.exact.text.wording import NOUNS_AFTER, clause_before, has_negation, is_question
from factbound.guard.exact.text.words import Phrases, split, words_of
from factbound.guard.verdict import Finding


class Term(NamedTuple):
    family: str
    meaning: int
    """Terms of one family that share a meaning say the same thing."""
    is_noun: bool


_LISTS = lexicon.load("categories")
_ENTRIES = [
    (entry, Term(family, meaning, part == "nouns"))
    for part in ("nouns", "qualities")
    for family, lines in _LISTS[part].items()
    for meaning, line in enumerate(lines)
    for entry in lexicon.entries(line)
]
_TERMS = Phrases((words_of(entry), term) for entry, term in _ENTRIES)
_PLAIN = {words_of(entry) for entry, _ in _ENTRIES if not entry.startswith("~")}
_STEM = 4

_IS_A = re.compile(
    r"""(?:\b(?:is|are|as|has|have|offers|found)|'s|'re(?:\ on)?|[,(:])
         \ ?(?:also\ )?(?:an?|the|\d+)\ (?:[a-z0-9-]+,?\ ){0,2}$
       | (?:type|category|format|tier):\ $""",
    re.VERBOSE,
)
_ADVISED = re.compile(
    r"\b(?:(?:bet|step|stop|need|up|alternative|(?:another|other) option) is|unlike [^,]+,) an? (?:[a-z]+ )?$"
)
_OF_A_NAME = re.compile(r" (?:at|called|named) (?:the )?[A-Z0-9]")
_NOT_THE_HEAD = re.compile(r" (?:care|visit|number|appointment|referral|supply|and|or)\b|-")


class Categories:
    def __init__(self, fields: list[Field]) -> None:
        self.families: dict[str, Field] = {}
        self.terms: set[Term] = set()
        for field in filter(_may_be_category, fields):
            for first, last, terms in _TERMS.find(field.words):
                if field.key.type == "category" or last - first + 1 == len(field.words):
                    self.families = {term.family: field for term in terms} | self.families
                    self.terms.update(terms)


def _may_be_category(field: Field) -> bool:
    """Under a key that says nothing, such as `heating`, the term has to be the whole value."""
    return field.key.type in ("category", None) and field.text != "" and not field.is_prose


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if evidence.text_only:
        return
    for start, end, terms in reply.phrases(_TERMS):
        if not reply.read[start] and (rival := _rival_category(reply, evidence, start, end, terms)):
            reply.take(start, end)
            yield reply.finding("category", start, end, rival.shown)


def _rival_category(
    reply: Reply, evidence: Evidence, start: int, end: int, terms: list[Term]
) -> Field | None:
    phrase = reply.words_in(start, end)
    if phrase in _PLAIN and all(term.is_noun for term in terms) and not _classifies(reply, start, end):
        return None
    known = evidence.about(start, end, Categories)
    rival = next(filter(None, (held.families.get(term.family) for held in known for term in terms)), None)
    if rival is None or any(not held.terms.isdisjoint(terms) for held in known):
        return None
    if phrase not in _PLAIN and not _describes(reply, end, rival):
        return None
    if any(flags.called(phrase) for flags in evidence.about(start, end, Flags)):
        return None
    if any(not said.isdisjoint(terms) for said in evidence.about(start, end, _terms_anywhere)):
        return None
    # A capital makes the term the record's own label, even in a question or a suggestion.
    is_label = reply.text[start:end].istitle() and not has_negation(clause_before(reply, start))
    if is_question(reply, end) and evidence.user.index(words_held).issuperset(phrase):
        return None
    return rival if is_label or stance(reply, start, end) else None


def _describes(reply: Reply, end: int, field: Field) -> bool:
    """Whether one of the next two words is a word of the field's key or value."""
    following = NOUNS_AFTER.match(reply.lower, end)
    stems = {word[:_STEM] for word in field.key.words + field.words if len(word) > 2}
    return following is not None and any(word[:_STEM] in stems for word in split(following[0]))


def _classifies(reply: Reply, start: int, end: int) -> bool:
    """As in "it is a hospital" and "the ER at Elm", but not "a hospital visit"."""
    if _OF_A_NAME.match(reply.text, end):
        return True
    if reply.preceded_by(_ADVISED, start):
        return False
    return not _NOT_THE_HEAD.match(reply.lower, end) and reply.preceded_by(_IS_A, start, reach=60) is not None


def _terms_anywhere(fields: list[Field]) -> set[Term]:
    """A name, a description or a true flag supports a term as well as the category does."""
    texts = (
        field.key.words if is_yes(field) else field.words for field in fields if field.key.type != "address"
    )
    return {term for words in texts for _, _, terms in _TERMS.find(words) for term in terms}
