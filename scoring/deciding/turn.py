"""A row in its conversation, and what Track A says about it."""

from dataclasses import dataclass
from typing import Any

from factbound.guard.exact import Settings, check
from factbound.guard.records import unwrap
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
        response, facts = row.response or "", [] if unknown else row.facts
        if not (self.follows_up or unknown):
            return check(response, facts, row.others, row.context, row.query, settings=settings)
        # A follow-up need not name the clinic again, and may repeat what the user said before.
        said = "\n".join([*self.earlier_queries, row.query or ""])
        return check(response, facts, row.others, row.context, said, must_mention=(), settings=settings)


def facts_are_unknown(row: Row) -> bool:
    return row.facts is None and row.context is None


def is_empty(value: Any) -> bool:
    """Whether a lookup found nothing: `[]`, `""`, `[" "]`, a record of nulls, or `"[]"`."""
    value = unwrap(value)
    if isinstance(value, str):
        return value.strip() in ("", "[]", "{}", "null")
    if isinstance(value, dict | list):
        return all(map(is_empty, value.values() if isinstance(value, dict) else value))
    return value is None
