"""Amounts: distances, durations, money, percentages, ratings, measures and counts."""

import re
from collections.abc import Iterator

from factbound.guard.check import lexicon
from factbound.guard.check.facts.evidence import Evidence
from factbound.guard.check.facts.numbers import PLAIN, WRITTEN, Known, Numbers
from factbound.guard.check.facts.roles import rightful_field
from factbound.guard.check.kinds import counts
from factbound.guard.check.kinds.arithmetic import is_worked_out
from factbound.guard.check.kinds.tolerance import hedge_before, matching, tolerated
from factbound.guard.check.text.amounts import (
    ARTICLE_UNITS,
    CURRENCIES,
    NUMBER_WORDS,
    UNITS,
    Amount,
    amounts_at,
)
from factbound.guard.check.text.reply import Reply
from factbound.guard.check.text.wording import (
    clause_after,
    clause_before,
    is_advice,
    is_excused,
    is_instruction,
)
from factbound.guard.check.text.words import canonical_set, split
from factbound.guard.verdict import Finding

_ARTICLES = frozenset(("a", "an"))
_NAMED_KINDS = frozenset(("distance", "duration", "money", "percentage", "rating"))
_TIMED = canonical_set(lexicon.load("wording")["timed"])
_RATING_BEFORE = re.compile(
    r"\b(?:rat(?:ing|ed)|scores?)\b(?:(?! with | from | on | and | by |, )[^\d|]){0,40}$"
)
_RATING_AFTER = re.compile(r"[ -](?:(?:average|user|customer|overall|guest) )?(?:rat(?:ing|ed))\b")
_HEADER_UNIT = re.compile(r"\(([^()]{1,12})\)")
_AGE = re.compile(r"[ -]old\b| ago\b| of age")
_ON_THE_WAY = re.compile(r"(?:'| )?(?:away|wait|drive|walk|from)\b")


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    starts = reply.numerals + reply.places(
        NUMBER_WORDS if ARTICLE_UNITS.isdisjoint(reply.vocabulary) else NUMBER_WORDS | _ARTICLES
    )
    since = 0
    for amount in amounts_at(reply.lower, sorted(start for start in starts if not reply.read[start])):
        if amount.dimension is None:
            _infer_unit(reply, amount)
        if amount.dimension is None:
            yield from counts.check_number(reply, evidence, amount)
        elif not _is_rate(reply, amount):
            reply.take(amount.start, amount.end)
            yield from _check_amount(reply, evidence, amount, amount.dimension, since)
            since = amount.end


def _infer_unit(reply: Reply, amount: Amount) -> None:
    """A bare number takes its unit from its column's header, or is a rating by the words around it."""
    if header := reply.column_header(amount.start):
        unit = _HEADER_UNIT.search(reply.lower, *header)
        if unit and unit[1] in UNITS:
            amount.unit, (amount.dimension, amount.size) = unit[1], UNITS[unit[1]]
    elif amount.number <= 10 and not (amount.spelled and amount.number <= 1):
        counted = re.match(
            r" (?!and\b|out\b|is\b|as\b|plus\b|stars\b)[a-z]+s\b", reply.lower[amount.end : amount.end + 20]
        )
        if _RATING_AFTER.match(reply.lower, amount.end) or (
            not counted and _RATING_BEFORE.search(reply.before(amount.start))
        ):
            amount.dimension = "rating"


def _is_rate(reply: Reply, amount: Amount) -> bool:
    """As in "$20 an hour"."""
    return (
        reply.lower.startswith(("a ", "an "), amount.start)
        and reply.lower[max(amount.start - 2, 0)].isdigit()
    )


def _check_amount(
    reply: Reply, evidence: Evidence, amount: Amount, dimension: str, since: int
) -> Iterator[Finding]:
    start, end = amount.start, amount.end
    kind = dimension if dimension in _NAMED_KINDS else "measure"
    known, hedge = evidence.about(start, end, Numbers), hedge_before(reply, amount)
    if matched := _supporting(amount, hedge, known):
        fields, peers = [match.field for match in matched], [numbers.roles(dimension) for numbers in known]
        rival = rightful_field(reply, (start, end), since, fields, peers)
        if rival and not is_worked_out(reply, evidence, amount, hedge):
            yield reply.finding(kind, start, end, rival.shown)
        return
    rivals = [
        other
        for numbers in known
        for other in numbers.listed.get(dimension, ())[:20]
        if not other.field.is_prose
    ]
    if not _is_claim(reply, evidence, amount, rivals) or is_worked_out(reply, evidence, amount, hedge):
        return
    user = evidence.user.index(Numbers)
    echoed = bool(
        matching(amount, None, user, dimension) or user.between(WRITTEN, amount.number, amount.number)
    )
    if not is_excused(
        reply, start, end, echoed=echoed, contradicted=bool(rivals) and hedge not in ("under", "over")
    ):
        yield reply.finding(kind, start, end, _likeliest(reply, amount, rivals))


def _supporting(amount: Amount, hedge: str | None, known: list[Numbers]) -> list[Known]:
    currency = CURRENCIES.get(amount.unit)
    matched = [
        match
        for numbers in known
        for match in matching(amount, hedge, numbers, amount.dimension or PLAIN)
        if currency is None or CURRENCIES.get(match.unit, currency) == currency
    ]
    if matched:
        return matched
    if amount.unit in ("pound", "pounds"):
        matched = [
            match
            for numbers in known
            for match in numbers.between("money", *tolerated(amount, hedge, size=1))
        ]
    return matched or [match for numbers in known for match in matching(amount, hedge, numbers, PLAIN)]


def _is_claim(reply: Reply, evidence: Evidence, amount: Amount, rivals: list[Known]) -> bool:
    """Doses, ages and how long to hold an ice pack are not about the facts."""
    start, end = amount.start, amount.end
    if evidence.text_only:
        return not amount.spelled or amount.number > 12
    if amount.dimension in ("money", "rating"):
        return True
    if amount.dimension == "distance" and (amount.size > 100 or _ON_THE_WAY.match(reply.lower, end)):
        return True
    if amount.dimension == "percentage":
        return amount.number != 100 and (bool(rivals) or not is_advice(reply, start, end))
    value = amount.number * amount.size
    comparable = [rival for rival in rivals if rival.value / 20 <= value <= rival.value * 20]
    words = set(split(f"{clause_before(reply, start)} {clause_after(reply, end)}")) - set(
        reply.words_in(start, end)
    )
    if amount.dimension == "duration" and _AGE.match(reply.lower, end):
        return False
    if any(rival.field.key.labels & words for rival in rivals) and not is_instruction(reply, start):
        return True
    if is_advice(reply, start, end):
        return (
            amount.dimension == "duration"
            and _ON_THE_WAY.match(reply.lower, end) is not None
            and not reply.lower.startswith(" from", end)
        )
    if amount.dimension == "duration":
        return not _TIMED.isdisjoint(words) or any(
            rival.value / 4 <= value <= rival.value * 4 for rival in rivals
        )
    return bool(comparable) or (
        amount.dimension not in ("temperature", "distance", "volume") and amount.size >= 1
    )


def _likeliest(reply: Reply, amount: Amount, rivals: list[Known]) -> str | None:
    """The field that the statement seems to speak of."""
    words = set(split(reply.before(amount.start)[-60:] + reply.after(amount.end)[:15]))
    value = amount.number * amount.size
    best = min(
        rivals, key=lambda rival: (not rival.field.key.labels & words, abs(rival.value - value)), default=None
    )
    return best.shown if best else None
