"""When words that no fact bears out are still no finding: they assert nothing, or may be misread."""

import re
from dataclasses import replace

from factbound.guard.exact.binding import Binding
from factbound.guard.exact.claims.model import Claim, Weight
from factbound.guard.exact.facts.model import Fact
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.text.mood import Mood
from factbound.guard.exact.values.addresses import Address
from factbound.guard.exact.values.codes import Code
from factbound.guard.exact.values.contacts import Phone
from factbound.guard.exact.values.moments import Clock, Date
from factbound.guard.exact.values.qualities import STATE, Flag, Term

_PLAINLY_MEANT = 0.5
_IN_A_ZONE = re.compile(r"\bin [A-Z][a-z]+ time\b")
"""As in "shown in Singapore time", which need not be the zone that the record names."""


def asserts(claim: Claim, binding: Binding) -> bool:
    """A question or a condition asserts nothing, though it takes codes and a text's terms for granted."""
    value = claim.value
    if claim.mood is Mood.OPEN:
        is_a_term = (
            value.family == "quantity" and binding.shares.meant > _PLAINLY_MEANT and claim.is_a_condition
        )
        is_a_slip = isinstance(value, Code) and binding.basis == "near_miss" and claim.weight is Weight.PLAIN
        return is_a_slip or (is_a_term and not claim.holders and binding.meant[0].is_prose)
    if isinstance(value, Flag) and not value.truth and binding.rival and _is_an_absence(binding.rival):
        return False
    if value.is_quality:
        is_of_a_name = (
            isinstance(value, Term)
            and value.group != STATE
            and any(
                other.holders and other.value.family == "name" and other.start < claim.start
                for other in claim.beside
            )
        )
        is_said_in_passing = (
            claim.mood is Mood.ADVICE
            and binding.is_sure
            and (claim.weight is Weight.TENTATIVE or is_of_a_name)
        )
        return bool(binding.meant) and (claim.mood is Mood.ASSERTED or is_said_in_passing)
    return claim.mood is Mood.ASSERTED or value.family != "hours"


def _is_an_absence(fact: Fact) -> bool:
    """A null `decision` says that there is none yet. A null among yes/no fields says that no one knows."""
    if fact.raw is not None or (
        isinstance(fact.value, Flag) and len(fact.value.quality) < len(fact.key.written)
    ):
        return False
    place = fact.key.path[:-1]
    return (
        sum(type(other.raw) is bool and other.key.path[:-1] == place for other in fact.record.facts[:100]) < 2
    )


def may_be_no_claim(claim: Claim, table: Table) -> bool:
    """An amount in advice, such as "ice it for 15 minutes", is not about a record unless the signs say so.

    Where passages are the only source, advice is what they are there for.
    """
    if claim.weight is Weight.TENTATIVE:
        return not table.is_catalogued(claim.value)
    is_a_proposal = (
        claim.mood is not Mood.ASSERTED and claim.value.family == "quantity" and claim.value.kind != "money"
    )
    return (is_a_proposal and not table.has_only_passages) or isinstance(claim.value, Term)


def reason_to_doubt(claim: Claim, binding: Binding, table: Table) -> str | None:
    """Why no weight of signs would make it a finding."""
    value = claim.value
    if isinstance(value, Phone) and value.may_be_public:
        return "maybe_public"
    if value.kind == "number" and claim.text.isdigit() and Phone(claim.text).is_a_help_line:
        return "maybe_public"
    if binding.rival and not claim.holders and _may_be_in_another_zone(claim, binding.rival):
        return "other_zone"
    if _is_across_languages(claim, binding, table):
        return "foreign"
    if (
        isinstance(value, Flag)
        and binding.meant[0].raw is None
        and (not value.truth or table.writes(claim.words))
    ):
        return "unknown_field"
    if value.kind in ("hours", "duration", "number") and _speaks_of_a_public_line(claim):
        return "maybe_public"
    if value.family == "hours" and any(value.may_be(fact.value) for fact in binding.meant):
        return "loose_hours"
    return None


def _may_be_in_another_zone(claim: Claim, rival: Fact) -> bool:
    """A local time for a moment in UTC whose zone is unknown, or a date in UTC for a local one."""
    value, held = claim.value, rival.value
    if isinstance(value, Date) and isinstance(held, Date):
        return "utc" in claim.sentence_words and not held.is_floating and value.days_from(held) == 1
    if not (isinstance(value, Clock) and isinstance(held, Clock)) or value.offsets:
        return False
    is_in_utc = isinstance(rival.raw, str) and rival.raw.endswith("Z")
    is_rezoned = is_in_utc and _IN_A_ZONE.search(claim.document.text) is not None
    return value.may_be(replace(held, is_floating=True) if is_rezoned else held)


def _is_across_languages(claim: Claim, binding: Binding, table: Table) -> bool:
    """Units, dates and streets are read in English only."""
    value = claim.value
    if isinstance(value, Address) and binding.meant:
        held = binding.meant[0].value
        return claim.document.is_foreign and isinstance(held, Address) and held.number == value.number
    if value.is_identifier or value.kind == "distance":
        return False
    texts = () if table.has_records else table.texts[:1]
    return claim.document.is_foreign or any(prose.document.is_foreign for *_, prose in texts)


def _speaks_of_a_public_line(claim: Claim) -> bool:
    """The hours in "988 is open all day" are that line's, and not the record's."""
    return any(isinstance(other.value, Phone) and other.value.is_public for other in claim.beside)
