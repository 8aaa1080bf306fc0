"""Telling a statement about the facts from one about the world at large."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.text.reply import NAME, Reply
from factbound.guard.exact.text.wording import clause_before
from factbound.guard.exact.text.words import COMMON, GENERIC, canonical, canonical_set

_PARTICULAR = canonical_set(
    f"{lexicon.load('wording')['particular']} {lexicon.load('keys')['types']['money']}"
)
_OPENING = re.compile(r"\W*(?:(?P<indefinite>an?|any|anything|most|many|some)|(?P<word>[a-z]+))\b")
_REFERS_BACK = re.compile(r"\b(?:it|its|they|their|there|here|we|our|your)\b|[:|]")
_SHARE_OF_A_KIND = re.compile(r" of (?!the |your |it|their |that |this )")


def is_general_knowledge(reply: Reply, evidence: Evidence, start: int, end: int) -> bool:
    """The subject is any thing of its kind, as in "a fever of 39 is high", and no word is from the facts."""
    opening, closing = reply.sentence(start)
    if NAME in reply.read[opening:closing] or _REFERS_BACK.search(reply.lower, opening, start):
        return False
    if not _has_general_subject(reply, start, end):
        return False
    around = reply.words_in(opening, start) + reply.words_in(end, closing)
    return _PARTICULAR.isdisjoint(around) and evidence.everything.index(_telling_words).isdisjoint(around)


def _has_general_subject(reply: Reply, start: int, end: int) -> bool:
    if reply.lower.endswith("%", 0, end) and _SHARE_OF_A_KIND.match(reply.lower, end):
        return True
    subjects = filter(None, map(_OPENING.match, (reply.before(start), clause_before(reply, start))))
    return any(subject["indefinite"] or canonical(subject["word"]) not in COMMON for subject in subjects)


def _telling_words(fields: list[Field]) -> set[str]:
    values = {word for field in fields if not field.is_prose for word in field.words if word.isalpha()}
    return (values - COMMON - GENERIC).union(
        *(field.key.labels for field in fields if type(field.value) is not bool)
    )
