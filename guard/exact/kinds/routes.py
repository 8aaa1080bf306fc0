"""A journey or a transfer, stated the wrong way round."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from operator import attrgetter

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import is_hypothetical
from factbound.guard.exact.text.words import Phrases, canonical_set
from factbound.guard.verdict import Finding

_ORIGINS, _DESTINATIONS = (canonical_set(lexicon.load("keys")[name]) for name in ("origins", "destinations"))
_ENDS = _ORIGINS | _DESTINATIONS
_KEY_WORDS = attrgetter("key.words")
_TOWARDS = re.compile(r"\)?(?: \(\w+\))? ?(?:to(?: the| your)?|→|->) ?(?:[a-z ]{1,20}\()?")
_COMING_BACK = re.compile(r"\b(?:return|back|inbound|home)")


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if _ENDS.isdisjoint(chain.from_iterable(map(_KEY_WORDS, evidence.facts.fields))):
        return
    for (start, first_end, _), (second_start, end, _) in pairwise(
        reply.phrases(evidence.everything.index(_ends))
    ):
        if not _TOWARDS.fullmatch(reply.lower, first_end, second_start):
            continue
        known = evidence.about(start, end, _ends)
        origins, destinations = (
            [field for ends in known for field in ends.meanings.get(reply.words_in(*span), ())]
            for span in ((start, first_end), (second_start, end))
        )
        is_reversed = _are_all(origins, _DESTINATIONS) and _are_all(destinations, _ORIGINS)
        if (
            is_reversed
            and not _COMING_BACK.search(reply.lower, *reply.sentence(start))
            and not is_hypothetical(reply, start)
        ):
            yield reply.finding("name", start, end, f"{destinations[0].shown} to {origins[0].shown}")


def _is_an_end(field: Field) -> bool:
    return not _ENDS.isdisjoint(field.key.words) and field.text[:1].isalpha() and not field.is_prose


def _ends(fields: list[Field]) -> Phrases[Field]:
    return Phrases((field.words, field) for field in fields if _is_an_end(field))


def _are_all(fields: list[Field], key_words: frozenset[str]) -> bool:
    return bool(fields) and all(not key_words.isdisjoint(field.key.words) for field in fields)
