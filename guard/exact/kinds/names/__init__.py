"""Names of places, people, products and companies."""

import re
from collections.abc import Iterator

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, words_held
from factbound.guard.exact.kinds.names.runs import Run, capitalised_runs, lower_case_names
from factbound.guard.exact.kinds.names.slots import is_put_as_name
from factbound.guard.exact.kinds.names.support import Vocabulary, is_supported
from factbound.guard.exact.text.reply import NAME, Reply
from factbound.guard.exact.text.wording import is_english, is_excused, opens_by_agreeing
from factbound.guard.exact.text.words import COMMON, EVERYDAY, GENERIC, Phrases, Words
from factbound.guard.verdict import Finding

_LOCATED_IN = re.compile(r"\b(?:is|are|'s|'re|located|situated) in $")
_SENDING = re.compile(r"\b(?:(?:go|head) to|visit|try|recommend|suggest) (?:the )?$")
_IS = re.compile(r"(?:\b(?:is|was)|'s)(?: an?| the| with)? $")
_PLACE_LEAD = re.compile(r"(?:\bin|,) $")


def mark_whole_names(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    """Set the records' names aside, so that "Studio 54" holds no amount. Flag the catalogue's other names."""
    spellings = (
        (words[words[0] == "the" :], name) for name in evidence.names for words in evidence.spellings(name)
    )
    for start, end, _ in reply.phrases(Phrases(spellings)):
        if not reply.read[start] and not reply.lower[start:end].isdigit():
            reply.take(start, end, NAME)
    if not evidence.known_names.meanings:
        return
    for start, end, _ in reply.phrases(evidence.known_names):
        words = reply.words_in(start, end)
        if (reply.read[start] and reply.read[end - 1]) or _is_everyday(words, reply.text[start]):
            continue
        if not evidence.everything.index(Vocabulary).holds_elsewhere(words):
            reply.take(start, end)
            echoed = _is_echo(words, evidence)
            if not is_excused(
                reply, start, end, echoed=echoed, contradicted=bool(evidence.names), as_subject=True
            ):
                yield reply.finding("name", start, end, _likeliest(reply, evidence, start, words))


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if not is_english(reply):
        return
    for run in capitalised_runs(reply):
        if is_supported(reply, evidence, run):
            if NAME not in reply.read[run.start : run.end]:
                reply.take(run.start, run.end)
        elif is_put_as_name(reply, evidence, run):
            yield from _judge(reply, evidence, run)
    for run in lower_case_names(reply, evidence):
        if not is_supported(reply, evidence, run):
            yield from _judge(reply, evidence, run)


def _judge(reply: Reply, evidence: Evidence, run: Run) -> Iterator[Finding]:
    echoed = _is_echo(run.words, evidence)
    contradicted = echoed and _takes_a_place(reply, evidence, run)
    if not is_excused(reply, run.start, run.end, echoed=echoed, contradicted=contradicted, as_subject=True):
        yield reply.finding("name", run.start, run.end, _likeliest(reply, evidence, run.start, run.words))


def _takes_a_place(reply: Reply, evidence: Evidence, run: Run) -> bool:
    """A name that the user gave may be repeated, but not passed off as the record, its town or its make."""
    distinctive = set(run.words) - GENERIC
    if len(run.words) > 1 and any(not distinctive.isdisjoint(name.words) for name in evidence.names[:FEW]):
        return True
    if reply.preceded_by(_LOCATED_IN, run.start):
        return _place(evidence) is not None
    if reply.preceded_by(_SENDING, run.start):
        return bool(evidence.names) and NAME not in reply.read
    return (
        bool(evidence.facts.fields) and opens_by_agreeing(reply) and bool(reply.preceded_by(_IS, run.start))
    )


def _is_everyday(words: Words, initial: str) -> bool:
    """A catalogue may list a "Walk-In Clinic" or a "Next"."""
    return all(word in EVERYDAY or word in GENERIC for word in words) and (
        len(words) == 1 or initial.islower()
    )


def _is_echo(words: Words, evidence: Evidence) -> bool:
    said = evidence.user.index(words_held)
    distinctive = set(words) - GENERIC - COMMON
    return said.issuperset(distinctive or words)


def _place(evidence: Evidence) -> str | None:
    """The subject's city, or else its address."""
    places = [
        field for field in evidence.facts.fields[: 2 * FEW] if field.key.type == "address" and field.text
    ]
    return min(places, key=lambda field: "city" not in field.key.written).shown if places else None


def _likeliest(reply: Reply, evidence: Evidence, start: int, words: Words) -> str | None:
    """The name that shares the most words with a wrong one, the place, or the subject's own name."""
    best = max(evidence.names[:FEW], key=lambda name: len(set(words).intersection(name.words)), default=None)
    if best and not set(words).isdisjoint(best.words):
        return best.shown
    if reply.preceded_by(_PLACE_LEAD, start) and GENERIC.isdisjoint(words):
        return _place(evidence)
    return best.shown if best and len(best.key.path) == 1 and len(words) > 1 else None
