"""Phone numbers, however they are grouped."""

import re
from collections.abc import Iterator

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import is_excused
from factbound.guard.verdict import Finding

EMERGENCY_NUMBERS = lexicon.word_set(lexicon.load("numbers")["emergency"])

_LOCAL_DIGITS = 7
_NUMBER = re.compile(
    r"""(?=[\d(). -]{7})
        \d{1,15} (?: (?:\)[ -]?|[ .-]?\(|[ .-]) \d{1,10} ){0,6}
        (?![\d:a-z]|[,-]\w|\ (?:km|mi|min|[ap]m))
    """,
    re.VERBOSE,
)
_PLAINLY_A_PHONE = re.compile(
    r"\+.*|\(\d{2,5}\).*|(?:1[ .-])?\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|0\d{1,4}(?:[ .-]\d{2,6}){2,4}"
)
_CUE = re.compile(r"\b(?:call|phone|telephone|tel|ring|dial|text|fax|reach|contact|line|hotline|helpline)")
_EXTENSION = re.compile(r",? \(?(?:ext\.?|extension|x) ?(\d{1,6})")
_NOT_DIGIT = re.compile(r"\D")

Phones = dict[str, list[tuple[str, str]]]


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    for match in reply.at_numerals(_NUMBER):
        start, end = match.span()
        digits = _NOT_DIGIT.sub("", match[0])
        if len(digits) > 15 or (len(digits) < _LOCAL_DIGITS and digits not in EMERGENCY_NUMBERS):
            continue
        if reply.lower[start - 1 : start] == "+" or (
            reply.lower[start - 1 : start] == "(" and ")" in match[0]
        ):
            start -= 1
        known = evidence.about(start, end, _phones)
        if (
            digits.removeprefix("1") in EMERGENCY_NUMBERS
            or digits in EMERGENCY_NUMBERS
            or any(_holds(phones, digits) for phones in known)
        ):
            reply.take(start, end)
        elif _is_phone(reply, start, end):
            reply.take(start, end)
            expected = next((same[0][1] for phones in known for same in phones.values()), None)
            echoed = _holds(evidence.user.index(_phones), digits)
            contradicted = expected is not None and "you " not in reply.before(start)[-12:]
            if not is_excused(reply, start, end, echoed=echoed, contradicted=contradicted):
                yield reply.finding("phone", start, end, expected)


def _is_phone(reply: Reply, start: int, end: int) -> bool:
    before = reply.lower[max(start - 2, 0) : start]
    if before[-1:].isalnum() or before[-1:] in ("$", "#") or (before[-1:] == "-" and before[0].isalnum()):
        return False
    return bool(_PLAINLY_A_PHONE.fullmatch(reply.lower, start, end) or _CUE.search(reply.before(start)[-40:]))


def _holds(phones: Phones, digits: str) -> bool:
    return any(_same(digits, known) for known, _ in phones.get(digits[-_LOCAL_DIGITS:], ()))


def _same(stated: str, known: str) -> bool:
    """One may lack the other's country code, trunk zero or area code."""
    return known.endswith(stated.lstrip("0")) or (len(known) > 8 and stated.endswith(known.lstrip("0")))


def _phones(fields: list[Field]) -> Phones:
    """The numbers in these fields, by their last digits."""
    phones: Phones = {}
    for field in fields:
        text = field.shown if field.key.type == "phone" and field.is_number else field.text
        if field.key.type not in ("phone", None, "link") and not field.is_prose:
            continue
        for match in _NUMBER.finditer(_EXTENSION.sub(";", text).replace("(0)", "")):
            digits = _NOT_DIGIT.sub("", match[0])
            if len(digits) >= _LOCAL_DIGITS and (
                field.key.type == "phone" or not re.match(r"\d{4}-\d\d-\d\d\b", match[0])
            ):
                shown = field.shown if field.key.type == "phone" else match[0]
                phones.setdefault(digits[-_LOCAL_DIGITS:], []).append((digits, shown))
    return phones
