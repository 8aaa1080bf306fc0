"""One record's choice given to another: the heat pump of one house, said of the one that burns oil."""

from collections.abc import Iterator

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field, words_held
from factbound.guard.exact.facts.keys import Key
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.stance import is_attributed, is_predicate, stance
from factbound.guard.exact.text.words import COMMON, Phrases
from factbound.guard.verdict import Finding

_LONGEST = 30


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    """This needs no word list: the records themselves show which values a field chooses between."""
    if not evidence.has_rivals:
        return
    for start, end, holders in reply.phrases(evidence.everything.index(_choices)):
        if reply.read[start] or reply.text[start].isupper():
            continue  # capitals are read as a name
        if not (is_attributed(reply, start, end) or is_predicate(reply, start)):
            continue
        words = reply.words_in(start, end)
        if any(not held.isdisjoint(words) for held in evidence.about(start, end, _words_and_keys)):
            continue
        own = (
            chosen.get(field.key) for chosen in evidence.about(start, end, _by_key) for field in holders[:FEW]
        )
        if (rival := next(filter(None, own), None)) and stance(reply, start, end):
            reply.take(start, end)
            yield reply.finding("category", start, end, rival.shown)


def _is_choice(field: Field) -> bool:
    return field.key.type in (None, "category") and 2 < len(field.text) < _LONGEST and bool(field.key.path)


def _choices(fields: list[Field]) -> Phrases[Field]:
    return Phrases(
        (field.words, field)
        for field in filter(_is_choice, fields)
        if all(map(str.isalpha, field.words)) and not COMMON.issuperset(field.words)
    )


def _by_key(fields: list[Field]) -> dict[Key, Field]:
    return {field.key: field for field in filter(_is_choice, fields)}


def _words_and_keys(fields: list[Field]) -> set[str]:
    return words_held(fields).union(*(field.key.words for field in fields if field.value))
