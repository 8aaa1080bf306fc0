"""Numbers with no unit: counts, years, model numbers."""

import re
from collections import Counter
from collections.abc import Iterator

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.fields import Field
from factbound.guard.check.facts.numbers import WRITTEN, Known, Numbers
from factbound.guard.check.kinds.arithmetic import is_worked_out
from factbound.guard.check.kinds.phones import EMERGENCY_NUMBERS
from factbound.guard.check.kinds.tolerance import hedge_before, matching
from factbound.guard.check.text.amounts import Amount
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import is_advice, is_english, is_excused
from factbound.guard.check.text.words import split, words_of
from factbound.guard.verdict import Finding

_SYNONYMS = {name: set(words_of(listing)) for name, listing in lexicon.load("keys")["counted"].items()}
_NOUNS = re.compile(r"(?:[ -](?!(?:and|or|of|in|at|for|to|on|with|is|are|that|which|from)\b)[a-z]+){1,2}")
_LABEL = re.compile(r"([a-z]+)(?::| is| of) $")
_NOT_A_COUNT = re.compile(
    r"\b(?:step|option|passage|passages|source|point|item|tip|part|type|stage|grade|number|no\.|top|out of|review|reviewer|question) $"
)
_NAMED = re.compile(r"[A-Z]\w* $")
_ORDINAL = re.compile(r"st\b|nd\b|rd\b|th\b|s\b|/\d| words\b")


def check_number(reply: Reply, evidence: Evidence, amount: Amount) -> Iterator[Finding]:
    start, end = amount.start, amount.end
    if reply.lower[start:end] in EMERGENCY_NUMBERS and not evidence.everything.index(
        _counted
    ).keys() & _nouns(reply, amount):
        return
    if (amount.spelled and amount.number <= 1 and amount.number != 0) or _ORDINAL.match(reply.lower, end):
        return
    nouns = _nouns(reply, amount)
    counted = [
        known
        for index in evidence.about(start, end, _counted)
        for noun in nouns
        for known in index.get(noun, ())[:50]
    ]
    if amount.spelled and not counted:
        return
    hedge = hedge_before(reply, amount)
    if _is_supported(reply, evidence, amount, hedge, counted) or is_worked_out(
        reply, evidence, amount, hedge
    ):
        return
    if not counted and not _is_claim(reply, evidence, amount):
        return
    echoed = bool(matching(amount, None, evidence.user.index(Numbers), WRITTEN)) or reply.lower[
        start:end
    ] in evidence.user.index(_digits)
    if not is_excused(reply, start, end, echoed=echoed, contradicted=bool(counted)):
        yield reply.finding(
            "count" if counted else "number", start, end, f"{counted[0].value:g}" if counted else None
        )


def _nouns(reply: Reply, amount: Amount) -> list[str]:
    """What is being counted: the words after the number, or its label."""
    if header := reply.column_header(amount.start):
        return reply.words_in(*header)
    match = _NOUNS.match(reply.lower, amount.end) or _LABEL.search(
        reply.lower, max(amount.start - 24, 0), amount.start
    )
    return list(split(match[match.lastindex or 0])) if match else []


def _is_supported(
    reply: Reply, evidence: Evidence, amount: Amount, hedge: str | None, counted: list[Known]
) -> bool:
    start, end = amount.start, amount.end
    matched = [
        known
        for numbers in evidence.about(start, end, Numbers)
        for known in matching(amount, hedge, numbers, WRITTEN)
    ]
    if counted:
        values = {known.value for known in counted}
        holders = {known.field for known in counted}
        bounded = hedge in ("under", "over") and any(
            (value < amount.number) == (hedge == "under") for value in values
        )
        return (
            bounded
            or amount.number in values
            or any(
                known.field in holders or known.field.text and not known.field.text.isdigit()
                for known in matched
            )
        )
    if any(known.field.key.type not in ("rating", "money", "distance") for known in matched):
        return True
    is_count = re.match(r" [a-z]+s\b", reply.lower[end : end + 24]) is not None and is_english(reply)
    if is_count and not evidence.text_only:
        return amount.number in evidence.everything.index(_sizes)
    written = re.findall(r"\d+", reply.lower[start:end])
    return (
        bool(matched)
        or amount.number in evidence.everything.index(_sizes)
        or any(
            all(digits.lstrip("0") in index for digits in written)
            and (amount.step == 1 or evidence.text_only)
            for index in evidence.about(start, end, _digits)
        )
    )


def _is_claim(reply: Reply, evidence: Evidence, amount: Amount) -> bool:
    start = amount.start
    if _NOT_A_COUNT.search(reply.lower, max(start - 12, 0), start):
        return False
    if evidence.text_only:
        return amount.number > 10 or amount.step < 1
    return (
        not is_advice(reply, start, amount.end)
        or amount.number > 999
        or bool(re.match(r" [A-Z]", reply.text[amount.end : amount.end + 2]))
    )


def _counted(fields: list[Field]) -> dict[str, list[Known]]:
    """The numbers of things, under each word for what they count. A list counts its items."""
    index: dict[str, list[Known]] = {}
    lists: dict[tuple[int, int], tuple[Field, set[object]]] = {}
    for field in fields:
        if field.key.type in ("count", None) and (
            field.is_number or (field.text.isdecimal() and len(field.text) < 10)
        ):
            nouns = set(split(" ".join(field.key.written))) & field.key.labels
            for noun in nouns.union(*(_SYNONYMS.get(noun, ()) for noun in nouns)):
                index.setdefault(noun, []).append(Known(abs(float(field.text or field.value)), field))
    return index


def _sizes(fields: list[Field]) -> set[float]:
    """How many records there are, in all and in each list, and how many values in each list of plain values."""
    records = {field.record for field in fields if field.key.path}
    sizes = Counter((record.parent, record.list_start) for record in records)
    values = Counter((id(field.holder), field.key) for field in fields)
    top = sum(record.parent is None for record in records)
    return {*sizes.values(), *(size for size in values.values() if size > 1), top, top - 1}


def _digits(fields: list[Field]) -> set[str]:
    """Every run of digits, those in addresses, dates and codes included."""
    return {
        digits.lstrip("0")
        for field in fields
        for digits in re.findall(r"\d+", field.text or (field.shown if field.is_number else ""))
    }
