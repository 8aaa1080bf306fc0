"""What an amount is for: $20 a week is not $20 a month."""

import re

from factbound.guard.exact import lexicon
from factbound.guard.exact.facts.numbers import Known
from factbound.guard.exact.lexicon import any_of
from factbound.guard.exact.text.amounts import UNITS, Amount
from factbound.guard.exact.text.reply import Reply

_PERIOD_OF = lexicon.headings(lexicon.load("numbers")["periods"])
_PERIOD = re.compile(
    rf"(?:(?:\b(?:per|an?|each|every) |/ ?)|\b(?=[a-z]+ly\b|annual))({any_of(_PERIOD_OF)})\b"
)
_ABBREVIATED = {"pw": "week", "pcm": "month", "pa": "year"}
_IN_A_YEAR = {"week": 52, "month": 12, "year": 1}
_PERIOD_KEYS = ("interval", "period", "per", "frequency", "billing_period", "billing_cycle")


def for_the_period(reply: Reply, amount: Amount, matched: list[Known]) -> list[Known]:
    """The matches, less those whose key or value names another period than the reply does."""
    stated = _stated_period(reply, amount)
    if stated is None:
        return matched
    return [known for known in matched if not (held := periods_of(known)) or stated in held]


def for_another_period(reply: Reply, amount: Amount, held: list[Known]) -> list[float]:
    """What each weekly, monthly or yearly amount comes to in the period that the reply names."""
    stated = _stated_period(reply, amount)
    if stated is None or stated not in _IN_A_YEAR:
        return []
    return [
        known.value * _IN_A_YEAR[period] / _IN_A_YEAR[stated]
        for known in held
        for period in periods_of(known) & _IN_A_YEAR.keys() - {stated}
    ]


def for_the_lengths(held: list[Known], lengths: list[Known]) -> list[float]:
    """What each daily price comes to for five days, and likewise for other periods."""
    return [
        known.value * length.value / UNITS[length.unit][1]
        for length in lengths
        for known in held
        if _PERIOD_OF.get(length.unit.removesuffix("s")) in periods_of(known)
    ]


def _stated_period(reply: Reply, amount: Amount) -> str | None:
    stated = _PERIOD.match(reply.lower, amount.end + reply.lower.startswith(" ", amount.end))
    return _PERIOD_OF[stated[1]] if stated else None


def periods_of(known: Known) -> set[str]:
    """As in `monthly_fee`, "20 USD/hour" and {"amount": 96, "interval": "year"}."""
    field = known.field
    text = "" if len(field.text) > 30 else field.text
    named = _PERIOD.findall(f"{' '.join(field.key.words)} {text}")
    named += [_ABBREVIATED[word] for word in field.key.written if word in _ABBREVIATED]
    if not named and field.key.type == "money" and not field.key.roles:
        named = [beside.lower() for name in _PERIOD_KEYS if isinstance(beside := field.holder.get(name), str)]
    return {_PERIOD_OF[word] for word in named if word in _PERIOD_OF}
