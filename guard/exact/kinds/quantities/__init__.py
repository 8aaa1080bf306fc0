"""Amounts: distances, durations, money, percentages, ratings, measures and counts."""

import re
from collections.abc import Iterator

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.kinds.phones import EMERGENCY_NUMBERS
from factbound.guard.exact.kinds.quantities.arithmetic import Arithmetic
from factbound.guard.exact.kinds.quantities.counts import check_number
from factbound.guard.exact.kinds.quantities.measures import check_measure
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.amounts import ARTICLE_UNITS, NUMBER_WORDS, UNITS, Amount, amounts_at
from factbound.guard.exact.text.reply import Reply
from factbound.guard.verdict import Finding

_CALLED_FOR_HELP = re.compile(rf"(?:(?<=call )|(?<=ring )|(?<=dial )){any_of(EMERGENCY_NUMBERS)}\b")
_ARTICLES = frozenset(("a", "an"))
_RATING_WORDS = frozenset(("rating", "ratings", "rated", "score", "scores"))
_RATING_BEFORE = re.compile(
    r"\b(?:rating|rated|scores?)\b(?:(?! with | from | on | and | by |, )[^\d|]){0,40}$"
)
_RATING_AFTER = re.compile(
    r"[ -](?:is (?:the|its|their) )?(?:(?:average|user|customer|overall|guest) )?rat(?:ing|ed)\b"
)
_PLURAL_AFTER = re.compile(r" (?!is\b|as\b|plus\b)[a-z]+s\b")
_HEADER_UNIT = re.compile(r"\((?P<unit>[^()]{1,12})\)")
_HIGHEST_RATING = 10


def find(reply: Reply, evidence: Evidence) -> Iterator[Finding]:
    openers = NUMBER_WORDS if reply.vocabulary.isdisjoint(ARTICLE_UNITS) else NUMBER_WORDS | _ARTICLES
    starts = sorted(start for start in reply.numerals + reply.places(openers) if _may_be_amount(reply, start))
    if not starts:
        return
    amounts = list(amounts_at(reply.lower, starts))
    arithmetic, since = Arithmetic(reply, evidence, amounts), 0
    for amount in amounts:
        if amount.dimension is None:
            _infer_unit(reply, amount)
        if amount.dimension is None:
            finding = check_number(reply, evidence, amount, arithmetic)
        else:
            reply.take(amount.start, amount.end)
            finding = check_measure(reply, evidence, amount, arithmetic, since)
            since = amount.end
        if finding:
            yield finding


def _may_be_amount(reply: Reply, start: int) -> bool:
    return not reply.read[start] and not _CALLED_FOR_HELP.match(reply.lower, start)


def _infer_unit(reply: Reply, amount: Amount) -> None:
    """A bare number takes its unit from its column's header, or is a rating by the words around it."""
    if header := reply.column_header(amount.start):
        match = _HEADER_UNIT.search(reply.lower, *header)
        if match and match["unit"] in UNITS:
            amount.unit, (amount.dimension, amount.size) = match["unit"], UNITS[match["unit"]]
        elif not _RATING_WORDS.isdisjoint(reply.words_in(*header)):
            amount.dimension = "rating"
    elif amount.spelled < amount.number <= _HIGHEST_RATING and not reply.vocabulary.isdisjoint(_RATING_WORDS):
        counts_things = _PLURAL_AFTER.match(reply.lower, amount.end)
        if _RATING_AFTER.match(reply.lower, amount.end) or (
            not counts_things and _RATING_BEFORE.search(reply.before(amount.start))
        ):
            amount.dimension = "rating"
