"""Noticing a build that gives one empty text to every question, in which the check finds nothing wrong."""

from dataclasses import dataclass, field

from factbound.scoring.deciding.sources import Sources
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
        self._varies = row.response != self._reply or Sources(row).are_drawn_on(
            row.response or "", with_instructions=False
        )
        self._repeats += 1
        if len(self._questions) < MIN_QUESTIONS:
            self._questions.add(hash(repr((row.query, row.facts, row.context, row.messages))))

    @property
    def share(self) -> Share | None:
        """The rows with that text, or None if the build does more than repeat it."""
        if self._varies or len(self._questions) < MIN_QUESTIONS:
            return None
        return Share(yes=self._repeats, no=self._rows - self._repeats, squares=self._rows)
