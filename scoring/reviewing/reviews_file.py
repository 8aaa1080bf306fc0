"""Writing to the reviews file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from factbound.guard.reviews import Decision, Reviews
from factbound.guard.reviews.decisions import decision_lines, read_decisions
from factbound.guard.rows import Row
from factbound.scoring.files import whole_file
from factbound.scoring.privacy import Scrubber


class ReviewsFile:
    """The file is read before each change and saved after it, so that nobody's decision is lost."""

    def __init__(self, path: str, scrubber: Scrubber) -> None:
        self.path = path
        self._scrubber = scrubber
        self.reviews = Reviews(self._read())

    def record(self, decisions: Iterable[Decision]) -> list[Decision]:
        """Each replaces an earlier one on its statement, but keeps that one's words. Gives what was saved."""
        earlier = {decision.id: decision for decision in self._read()}
        saved: dict[str, Decision] = {}
        for new in decisions:
            old = saved.get(new.id) or earlier.get(new.id, new)
            note = self._clean(new.note) if new.note else old.note if old.decision == new.decision else None
            saved[new.id] = replace(old, decision=new.decision, note=note)
        self._write(saved, saved.values())
        return list(saved.values())

    def forget(self, ids: Iterable[str]) -> None:
        self._write(ids, ())

    def _read(self) -> list[Decision]:
        return read_decisions(self.path) if Path(self.path).exists() else []

    def _write(self, without: Iterable[str], added: Iterable[Decision]) -> None:
        gone = set(without)
        self.reviews = Reviews([*(each for each in self._read() if each.id not in gone), *added])
        with whole_file(self.path) as file:
            file.write(decision_lines(self.reviews.decisions))

    def _clean(self, note: str) -> str | None:
        return self._scrubber.scrub(Row(id="note", response=note.strip())).response or None
