"""One module for each kind of fact."""

from factbound.guard.exact.kind import Rule
from factbound.guard.exact.kinds import (
    addresses,
    attributes,
    categories,
    choices,
    dates,
    hours,
    ids,
    letters,
    links,
    names,
    phones,
    placeholders,
    quantities,
    routes,
    spaced_codes,
    states,
    times,
    weekdays,
)

# Each rule marks what it has read, so the more particular shapes come first.
RULES: tuple[Rule, ...] = (
    links.find,
    names.mark_whole_names,
    placeholders.find,
    dates.find,
    phones.find,
    hours.find,
    times.find,
    addresses.find,
    spaced_codes.find,
    ids.find,
    letters.find,
    quantities.find,
    categories.find,
    states.find,
    choices.find,
    attributes.find,
    names.find,
    routes.find,
    weekdays.find,
)
