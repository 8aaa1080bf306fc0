"""What state a thing is in: a shipped order called delivered, a closed clinic called open."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.stance import stance
from factbound.guard.exact.text.wording import clause_before, clause_start
from factbound.guard.exact.text.words import UNTELLING, Phrases, Words, canonical_set, words_of
from factbound.guard.verdict import Finding

_RULED_OUT = {
    words_of(state): frozenset(map(words_of, lexicon.entries(others)))
    for states, others in lexicon.load("categories")["states"].items()
    for state in lexicon.entries(states)
}
_HELD = Phrases((state, state) for state in _RULED_OUT)
_CLAIMED = Phrases((state, state) for state in frozenset().union(*_RULED_OUT.values()))
_STATE_KEYS = canonical_set("status state availability stage outcome decision")
_NOT_QUITE = canonical_set("not no non never partial partially partly")
_CIRCUMSTANCES = canonical_set("for by due at to in on until review approval confirmation verification")
_OPEN, _CLOSED = ("open",), words_of("closed")
_OPEN_NOW_KEYS = (("is", "open"), ("open", "now"), ("is", "open", "now"), ("currently", "open"))
_STEM = 5

_IS_NOW = re.compile(
    r"""(?:\b(?:is|are|was|were|has|have|been|as|got|remains)|'s|'re|'ve|status:?|\||\):)
        \ (?:(?:now|already|currently|still|just|successfully|being|running|fully|indeed)\ )*$""",
    re.VERBOSE,
)
_NOT_YET = re.compile(r"\b(?:when|until|after|before|as soon as)\b")
_ONE_DAY = re.compile(r" (?:after|once|when|within|monthly|weekly|each|every)\b")
_AT_PRESENT = re.compile(r" (?:right now|now|at the moment|as (?:usual|normal)|and operating)\b")
_PRESENTLY = ("currently ", "now ", "temporarily ", "permanently ")


class State(NamedTuple):
    words: Words
    field: Field
    about: frozenset[str]
    """The stems of the value's other words: `REFUND_PENDING` speaks of the refund alone."""


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    for start, end, (claimed,) in reply.phrases(_CLAIMED):
        if not _is_claim(reply, claimed, start, end):
            continue
        known = _spoken_of(reply, evidence, start, end)
        if known and all(claimed in _RULED_OUT[state.words] for state in known) and stance(reply, start, end):
            yield reply.finding("category", start, end, _shown(known[0].field))


def _is_claim(reply: Reply, claimed: Words, start: int, end: int) -> bool:
    """A place is open or closed at certain hours too, so those two need a word for the present."""
    if not reply.preceded_by(_IS_NOW, start) or _NOT_YET.search(clause_before(reply, start)):
        return False
    if _ONE_DAY.match(reply.lower, end):
        return False
    if claimed in (_OPEN, _CLOSED):
        return reply.lower.endswith(_PRESENTLY, 0, start) or bool(_AT_PRESENT.match(reply.lower, end))
    return True


def _spoken_of(reply: Reply, evidence: Evidence, start: int, end: int) -> list[State]:
    """The states of the part that the clause names, such as the refund, or else all of them."""
    said = _stems(reply.words_in(*reply.sentence(start)))
    known = [
        state
        for held in evidence.about(start, end, _states)
        for state in held[:FEW]
        if not state.about or state.about & said
    ]
    subject = reply.words_in(clause_start(reply, start), start)
    return [
        state for state in known if not (state.field.key.labels - _STATE_KEYS).isdisjoint(subject)
    ] or known


def _states(fields: list[Field]) -> list[State]:
    states = []
    for field in fields:
        if isinstance(field.value, bool) and field.key.written in _OPEN_NOW_KEYS:
            states.append(State(_OPEN if field.value else _CLOSED, field, frozenset()))
        elif _may_be_state(field) and (found := _HELD.find(field.words)):
            first, last, (words,) = found[0]
            after = field.words[last + 1 :]
            is_circumstance = words == ("awaiting",) or not _CIRCUMSTANCES.isdisjoint(after[:1])
            rest = field.words[:first] + (() if is_circumstance else after)
            states.append(State(words, field, _stems(tuple(word for word in rest if word[-2:] != "ly"))))
    return states


def _may_be_state(field: Field) -> bool:
    is_keyed = field.key.type == "category" or not _STATE_KEYS.isdisjoint(field.key.words[-1:])
    return is_keyed and not field.is_prose and _NOT_QUITE.isdisjoint(field.words)


def _stems(words: Words) -> frozenset[str]:
    return frozenset(word[:_STEM] for word in words if word not in UNTELLING)


def _shown(field: Field) -> str:
    return field.shown if field.text else f"{field.key.path[-1]}: {field.shown.lower()}"
