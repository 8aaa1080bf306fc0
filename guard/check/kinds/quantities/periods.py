"""What an amount is for: $20 a week is not $20 a month."""

import re

from factbound.guard.check import lexicon
from factbound.guard.check.facts.numbers import Known
from factbound.guard.check.lexicon import any_of
from factbound.guard.check.text.amounts import Amount
from factbound.guard.check.text.reply import Reply

_PERIOD_OF = lexicon.headings(lexicon.load("numbers")["periods"])
_PERIOD = re.compile(
    rf"(?:(?:\b(?:per|an?|each|every) |/ ?)|\b(?=[a-z]+ly\b|annual))({any_of(_PERIOD_OF)})\b"
)
_PERIOD_KEYS = ("interval", "period", "per", "frequency", "billing_period", "billing_cycle")


def for_the_period(reply: Reply, amount: Amount, matched: list[Known]) -> list[Known]:
    """The matches, less those whose key or value names another period than the reply does."""
    stated = _PERIOD.match(reply.lower, amount.end + reply.lower.startswith(" ", amount.end))
    if stated is None:
        return matched
    return [known for known in matched if not (held := periods_of(known)) or _PERIOD_OF[stated[1]] in held]


def periods_of(known: Known) -> set[str]:
    """As in `monthly_fee`, "20 USD/hour" and {"amount": 96, "interval": "year"}."""
    field = known.field
    text = "" if len(field.text) > 30 else field.text
    named = _PERIOD.findall(f"{' '.join(field.key.words)} {text}")
    if not named and field.key.type == "money" and not field.key.roles:
        named = [beside.lower() for name in _PERIOD_KEYS if isinstance(beside := field.holder.get(name), str)]
    return {_PERIOD_OF[word] for word in named if word in _PERIOD_OF}
