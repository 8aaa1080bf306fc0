"""Codes written in two parts, such as number plates, with one part changed."""

import re
from collections.abc import Iterator

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, Field, words_held
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import is_excused
from factbound.guard.exact.text.words import ACRONYMS, split
from factbound.guard.verdict import Finding

_CODE = re.compile(r"(?<![\w-])([A-Z]{1,4}\d[A-Z\d]{0,6}) ([A-Z\d]{2,8})(?![\w-]|[.,:]\d)")
_LETTER_THEN_DIGIT = re.compile(r"[A-Z]\d")


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    if not reply.numerals or not _LETTER_THEN_DIGIT.search(reply.text):
        return
    for match in _CODE.finditer(reply.text):
        start, end = match.span()
        if any(reply.read[start:end]) or match[2].lower() in ACRONYMS:
            continue
        rivals = [
            field
            for index in evidence.about(start, end, _by_part)
            for part in match.groups()
            for field in index.get(part, ())[:FEW]
            if _shape(field.shown) == _shape(match[0])
        ]
        words = set(split(match[0].lower()))
        if not rivals or any(words <= held for held in evidence.about(start, end, words_held)):
            continue
        reply.take(start, end)
        echoed = words <= evidence.user.index(words_held)
        if not is_excused(reply, start, end, echoed=echoed, contradicted=True, as_subject=True):
            yield reply.finding("id", start, end, rivals[0].shown)


def _by_part(fields: list[Field]) -> dict[str, list[Field]]:
    index: dict[str, list[Field]] = {}
    for field in fields:
        if field.text and (match := _CODE.fullmatch(field.shown)):
            for part in match.groups():
                index.setdefault(part, []).append(field)
    return index


def _shape(code: str) -> list[tuple[bool, bool]]:
    return [(character.isalpha(), character.isdigit()) for character in code]
