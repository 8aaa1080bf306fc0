"""Numbers with a unit."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import FEW, words_held
from factbound.guard.exact.facts.numbers import PLAIN, Known, Numbers
from factbound.guard.exact.facts.opening import never_closes
from factbound.guard.exact.facts.roles import rightful_field
from factbound.guard.exact.facts.topic import is_general_knowledge
from factbound.guard.exact.kinds.quantities.arithmetic import Arithmetic
from factbound.guard.exact.kinds.quantities.periods import for_the_period
from factbound.guard.exact.kinds.quantities.tolerance import hedge_of, matching, tolerated
from factbound.guard.exact.text.amounts import CURRENCIES, Amount
from factbound.guard.exact.text.reply import Reply
from factbound.guard.exact.text.wording import (
    is_acknowledged,
    is_advice,
    is_asserted,
    is_confirmed,
    is_excused,
    is_general_truth,
    is_instruction,
    words_around,
)
from factbound.guard.exact.text.words import canonical_set
from factbound.guard.verdict import Finding

_NAMED_KINDS = frozenset(("distance", "duration", "money", "percentage", "rating"))
_TIMED = canonical_set(lexicon.load("wording")["timed"])
_NOT_A_DURATION = re.compile(r"[ -]old\b| ago\b| of age| a (?:week|day)\b")
_ON_THE_WAY = re.compile(r"'? ?(?:away|wait|drive|walk|from (?:you|here))\b")
_IN_GOOD_TIME = re.compile(r" (?:early|beforehand|ahead of time|to spare)\b")
_ASKS_LEAVE = re.compile(r"\b(?:can|could) (?:i|we) (?:pay|spend|afford|send|move|transfer|withdraw)\b")
_FOLLOWS_A_PRICE = re.compile(r"\d+|p|pence|cents?")
_ESTIMATE = re.compile(r"\b(?:allow|plan on|expect)(?: about| around| roughly| up to)? $")
_RATING = re.compile(r"\b(?:rat(?:e|ing)|scor|star|review)")
_COMING = canonical_set("arrive arriving there come leave leaving")
_UNRELATED = 20
"""The user's amount is of something else, such as an income, if it is this many times any in the facts."""
_LONGEST_TRIP = 12 * 3600
"""What "takes" longer than this many seconds, with no field to go by, is more often healing than travel."""
_OF_THE_BODY = frozenset(("distance", "volume"))
"""Wounds and glasses of water are measured in these."""


def check_measure(
    reply: Reply, evidence: Evidence, amount: Amount, arithmetic: Arithmetic, since: int
) -> Finding | None:
    """`since` is where the previous amount ended."""
    span, dimension = (amount.start, amount.end), amount.dimension or PLAIN
    known, hedge = evidence.about(*span, Numbers), hedge_of(reply, amount)
    matched = for_the_period(reply, amount, _supporting(reply, amount, hedge, known))
    if matched and all(numbers.listed.get(dimension, []) in ([], matched) for numbers in known):
        return None
    rivals = [
        rival
        for numbers in known
        for rival in numbers.listed.get(dimension, ())[:FEW]
        if not rival.field.is_prose
    ]
    if not matched and not _is_claim(reply, evidence, amount, rivals):
        return None
    peers = [numbers.roles(dimension) for numbers in known if dimension in numbers.listed]
    rightful = rightful_field(reply, span, since, [match.field for match in matched], peers)
    if matched and rightful is None:
        return None
    if arithmetic.explains(amount, hedge, is_labelled=rightful is not None):
        return None
    if not matched and arithmetic.adds_up(amount, rightful):
        return None
    user = evidence.user.index(Numbers)
    echoed = bool(
        matching(amount, None, user, dimension) or user.between(PLAIN, amount.number, amount.number)
    )
    if rightful is not None and is_acknowledged(reply, *span):
        echoed = False
    value = amount.number * amount.size
    contradicted = any(rival.value * _UNRELATED >= value or not rival.value for rival in rivals)
    if (
        echoed
        and rightful is None
        and arithmetic.is_compared(amount, rivals)
        and not is_confirmed(reply, *span)
    ):
        return None
    if echoed and dimension == "money" and _is_the_users_plan(reply, evidence, amount):
        return None
    if is_excused(reply, *span, echoed=echoed, contradicted=contradicted):
        return None
    nearest = min(
        rivals, key=lambda rival: (rival.field is not rightful, abs(rival.value - value)), default=None
    )
    return reply.finding(_kind(amount), *span, nearest.shown if nearest else None)


def _is_the_users_plan(reply: Reply, evidence: Evidence, amount: Amount) -> bool:
    """A yes to "can I spend $50?" does not make $50 a price."""
    asks_leave = any(_ASKS_LEAVE.search(field.text) for field in evidence.user.fields)
    return asks_leave and not is_asserted(reply, amount.start)


def _kind(amount: Amount) -> str:
    is_small = amount.dimension == "distance" and amount.size < 0.1
    return amount.dimension if amount.dimension in _NAMED_KINDS and not is_small else "measure"


def _supporting(reply: Reply, amount: Amount, hedge: str | None, known: list[Numbers]) -> list[Known]:
    """Known values of the same dimension and currency, or else bare numbers that are equal."""
    matched = _matching_any(amount, hedge, known, amount.dimension or PLAIN)
    if currency := CURRENCIES.get(amount.unit):
        matched = [match for match in matched if CURRENCIES.get(match.unit, currency) == currency]
    if not matched and amount.unit in ("pound", "pounds"):
        matched = [
            match for numbers in known for match in numbers.between("money", *tolerated(amount, hedge, 1))
        ]
    return matched or _unless_of_another_field(
        reply, amount, known, _matching_any(amount, hedge, known, PLAIN)
    )


def _unless_of_another_field(
    reply: Reply, amount: Amount, known: list[Numbers], bare: list[Known]
) -> list[Known]:
    """Two visits do not support "two weeks' notice" where a field gives the notice in a unit of time."""
    if not bare:
        return bare
    noun = reply.words_in(amount.end, amount.end + len("' ") + 1)[:1]
    rivals = [rival for numbers in known for rival in numbers.listed.get(amount.dimension or PLAIN, ())[:FEW]]
    if not rivals:
        return bare
    is_labelled = any(not rival.field.key.labels.isdisjoint(noun) for rival in rivals)
    around = words_around(reply, amount.start, amount.end)
    return [
        match
        for match in bare
        if match.field.text
        or not match.field.key.labels.isdisjoint(around)
        or not (is_labelled or match.field.key.is_plural_noun)
    ]


def _matching_any(amount: Amount, hedge: str | None, known: list[Numbers], dimension: str) -> list[Known]:
    matched: list[Known] = []
    for numbers in known:
        if dimension in numbers.listed:
            matched += matching(amount, hedge, numbers, dimension)
    return matched


def _is_claim(reply: Reply, evidence: Evidence, amount: Amount, rivals: list[Known]) -> bool:
    """Doses, ages and how long to hold an ice pack are not about the facts."""
    start, end, dimension = amount.start, amount.end, amount.dimension
    if reply.lower.startswith(("a ", "an "), start) and _FOLLOWS_A_PRICE.fullmatch(
        reply.previous_word(start)
    ):
        return False  # a rate: "$20 an hour"
    if dimension == "rating" and amount.number <= 1 and amount.upper in (5, 10):
        return False  # the scale itself
    if evidence.text_only:
        return not amount.spelled or amount.number > 2
    if rivals and (is_confirmed(reply, start, end) or _answers_the_query(reply, evidence, start, rivals)):
        return True
    if reply.lower.startswith("24-hour ", start) and evidence.everything.index(never_closes):
        return not _TIMED.isdisjoint(reply.words_in(end, end + 2))
    if dimension == "money" or _ON_THE_WAY.match(reply.lower, end):
        return True
    if dimension == "distance" and amount.size > 100:
        return True
    if dimension == "rating" and _is_any_scale(reply, amount, rivals):
        return False
    if dimension == "percentage":
        if amount.number == 100 or (not rivals and is_advice(reply, start, end)):
            return False
    elif dimension != "rating" and (
        _NOT_A_DURATION.match(reply.lower, end) or not _is_about_a_field(reply, amount, rivals)
    ):
        return False
    return not (_may_be_general(reply, amount, rivals) and is_general_knowledge(reply, evidence, start, end))


def _answers_the_query(reply: Reply, evidence: Evidence, start: int, rivals: list[Known]) -> bool:
    """ "Allow 3 days" is advice, unless the user asked about the field that holds the true number."""
    if not reply.preceded_by(_ESTIMATE, start) or reply.sentence(start)[0] > 0:
        return False
    asked = evidence.user.index(words_held)
    return any(not rival.field.key.labels.isdisjoint(asked) for rival in rivals)


def _is_any_scale(reply: Reply, amount: Amount, rivals: list[Known]) -> bool:
    """Pain, too, is "8 out of 10". It is a rating where the words or the facts' own scale make it one."""
    if not reply.lower.endswith(("10", "ten"), 0, amount.end) or any(rival.value > 5 for rival in rivals):
        return False
    return not _RATING.search(reply.lower, *reply.sentence(amount.start))


def _may_be_general(reply: Reply, amount: Amount, rivals: list[Known]) -> bool:
    """Anything may last a while, so a duration needs more than a field of its dimension to be a claim."""
    if amount.dimension != "duration":
        return not rivals and "star" not in reply.lower[amount.start : amount.end]
    timed = _TIMED.intersection(words_around(reply, amount.start, amount.end))
    return not timed or (timed == {"take"} and all(rival.field.key.roles for rival in rivals))


def _is_about_a_field(reply: Reply, amount: Amount, rivals: list[Known]) -> bool:
    start, end = amount.start, amount.end
    words = words_around(reply, start, end)
    labels = {label for rival in rivals for label in rival.field.key.labels}
    if amount.dimension != "duration" and any(rival.unit == amount.unit for rival in rivals):
        return True
    if is_instruction(reply, start):
        return "of" in words and not labels.isdisjoint(words[1:])  # "allow for a wait of", but not "wait"
    if not labels.isdisjoint(words):
        return True
    if is_advice(reply, start, end):
        is_forecast = (
            "should" in words and not _TIMED.isdisjoint(words) and not is_general_truth(reply, start, end)
        )
        return is_forecast and amount.dimension == "duration" and bool(rivals)
    if _IN_GOOD_TIME.match(reply.lower, end) and not _COMING.isdisjoint(words):
        return False
    if amount.dimension == "duration" and reply.lower.startswith(" of ", end) and _TIMED.isdisjoint(words):
        return any(
            _TIMED.isdisjoint(rival.field.key.labels) for rival in rivals
        )  # "20 minutes of ice" is no wait
    return _is_on_topic(amount, set(words), rivals)


def _is_on_topic(amount: Amount, words: set[str], rivals: list[Known]) -> bool:
    value = amount.number * amount.size
    factor = 4 if amount.dimension == "duration" else 20
    if amount.dimension == "temperature":
        return bool(rivals)
    if any(rival.value / factor <= value <= rival.value * factor for rival in rivals):
        return True
    if amount.dimension == "duration":
        if any(rival.unit and rival.field.value == amount.number for rival in rivals):
            return True  # five days, for five weeks
        timed = _TIMED & words
        return bool(timed) and (timed != {"take"} or value <= _LONGEST_TRIP)
    return amount.dimension not in _OF_THE_BODY and amount.size >= 1
