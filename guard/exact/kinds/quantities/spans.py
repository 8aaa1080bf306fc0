"""The time between two moments."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from factbound.guard.exact.facts.evidence import Evidence
from factbound.guard.exact.facts.fields import Field
from factbound.guard.exact.kinds.dates import dates_in
from factbound.guard.exact.kinds.times import times_in, times_said
from factbound.guard.exact.text.calendar import DAY, Date, read_dates

_MAX_MOMENTS = 10
_MAX_FROM_USER = 4


def spans_among(fields: list[Field]) -> list[float]:
    """The seconds between any two of the first few dates, and of the first few times."""
    structured = [
        field for field in fields if field.text and not field.is_prose and field.key.type != "hours"
    ]
    days = [day for day, _ in dates_in(structured).whole[:_MAX_MOMENTS]]
    minutes = list(times_in(structured).holders)[:_MAX_MOMENTS]
    spans = [abs((a - b).total_seconds()) for a, b in combinations(days, 2)]
    return spans + [60 * span for a, b in combinations(minutes, 2) for span in (abs(b - a), (b - a) % DAY)]


def spans_from_user(evidence: Evidence) -> Iterator[float]:
    """The seconds between a time or a date that the user gave and one in the facts."""
    user, facts = evidence.user, evidence.everything
    if times := sorted(user.index(times_said))[:_MAX_FROM_USER]:
        known = list(facts.index(times_in).holders)[:_MAX_MOMENTS]
        yield from (60 * abs(a - b) for a, b in product(times, known))
    for said in user.index(_dates_said)[:_MAX_FROM_USER]:
        for day, _ in facts.index(dates_in).whole[:_MAX_MOMENTS]:
            if other := replace(said, year=said.year or day.year).whole():
                yield abs((day - other).total_seconds())


def _dates_said(fields: list[Field]) -> list[Date]:
    return [readings[0] for field in fields for *_, readings in read_dates(field.text)]
