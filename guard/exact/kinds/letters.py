"""A letter after the name of its field: zone C, band D, terminal B."""

import re
from collections.abc import Iterator
from itertools import pairwise

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import is_advice, is_excused
from factbound.guard.exact.text.words import canonical, split
from factbound.guard.verdict import Finding

_LETTER = re.compile(r" [A-HJ-Z](?![\w'&/-]|\.\w)")


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    for match in _LETTER.finditer(reply.text):
        start, end = match.start() + 1, match.end()
        if reply.read[start] or not reply.text[start - 2 : start - 1].isalpha():
            continue
        stated = (canonical(reply.previous_word(start) or "?"), reply.lower[start])
        known = [
            field for held in evidence.about(start, end, _by_label) for field in held.get(stated[0], ())[:FEW]
        ]
        if not known or any(field.text == stated[1] for field in known) or is_advice(reply, start, end):
            continue
        if any(stated in pairs for pairs in evidence.about(start, end, _pairs)):
            continue
        if not is_excused(reply, start, end, echoed=stated in evidence.user.index(_pairs), contradicted=True):
            yield reply.finding("id", start, end, known[0].shown)


def _by_label(fields: list[Field]) -> dict[str, list[Field]]:
    labelled: dict[str, list[Field]] = {}
    for field in fields:
        if len(field.text) == 1 and field.text.isalpha():
            for word in split(" ".join(field.key.written)):
                labelled.setdefault(word, []).append(field)
    return labelled


def _pairs(fields: list[Field]) -> set[tuple[str, str]]:
    return {pair for field in fields for pair in pairwise(field.words)}
