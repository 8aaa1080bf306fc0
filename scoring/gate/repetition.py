"""Noticing a build that gives one empty text to every question, in which the check finds nothing wrong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from factbound.guard.rows import Row
from factbound.scoring.claims.words import content
from factbound.scoring.gate.tally import Share
from factbound.scoring.results import Basis, Outcome, Result

MIN_QUESTIONS = 10


@dataclass(slots=True)
class Repetition:
    """Watches the answers that only the check passed. A judge tells an empty text by itself."""

    _reply: str | None = None
    _varies: bool = False
    _rows: int = 0
    _repeats: int = 0
    _questions: set[int] = field(default_factory=set)

    def add(self, result: Result) -> None:
        row = result.row
        self._rows += 1
        if self._varies or (result.outcome, result.basis) != (Outcome.PASS, Basis.CHECK):
            return
        self._reply = self._reply or row.response
        self._varies = row.response != self._reply or _draws_on_its_facts(row)
        self._repeats += 1
        if len(self._questions) < MIN_QUESTIONS:
            self._questions.add(hash(repr((row.query, row.facts, row.context, row.messages))))

    @property
    def share(self) -> Share | None:
        """The rows with that text, or None if the build does more than repeat it."""
        if self._varies or len(self._questions) < MIN_QUESTIONS:
            return None
        return Share(yes=self._repeats, no=self._rows - self._repeats, squares=self._rows)


def _draws_on_its_facts(row: Row) -> bool:
    """It gives a number or a whole value of its records, or most of its words are in its passages."""
    said = set(content(row.response or ""))
    if any(re.search(r"\d", word) for word in said):
        return True
    results = [message.get("content") for message in row.messages or () if message["role"] == "tool"]
    values = [set(content(text)) for text in _texts([row.facts, row.context, results])]
    return any(value and (value <= said or len(said & value) * 2 > len(said)) for value in values)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
