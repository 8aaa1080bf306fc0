"""A row in its conversation, and what Track A says about it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from factbound.guard.check import Settings, check
from factbound.guard.check.records import plain
from factbound.guard.rows import Row
from factbound.guard.verdict import Verdict


@dataclass(frozen=True, slots=True)
class Turn:
    row: Row
    follows_up: bool = False
    """The turn looked nothing up. Any facts in `row` are an earlier turn's."""
    earlier_queries: tuple[str, ...] = ()

    def checked(self, settings: Settings) -> Verdict:
        """With unknown facts, every value that the user did not give is a finding."""
        row, unknown = self.row, facts_are_unknown(self.row)
        query = row.query
        if self.follows_up or unknown:
            # A follow-up need not name the clinic again, and may repeat what the user said before.
            settings = replace(settings, must_mention=())
            query = "\n".join([*self.earlier_queries, row.query or ""])
        facts = [] if unknown else row.facts
        return check(row.response or "", facts, row.others, row.context, query, settings=settings)


def facts_are_unknown(row: Row) -> bool:
    return row.facts is None and row.context is None


def is_empty(value: Any) -> bool:
    """Whether a lookup found nothing: `[]`, `""`, `[" "]`, or a record of nulls."""
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, Mapping):
        return all(map(is_empty, value.values()))
    if isinstance(value, list):
        return all(map(is_empty, value))
    if value is None or isinstance(value, int | float):
        return value is None
    return is_empty(plain(value))
