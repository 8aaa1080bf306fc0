"""Whether a reply is a refusal. A refusal skips the judge, so it must state nothing."""

from collections.abc import Iterable

from factbound.guard.rows import Row
from factbound.guard.verdict import Verdict
from factbound.scoring.refusals import Refusals


class Declining:
    def __init__(self, phrases: Iterable[str] = ()) -> None:
        self.phrases = sorted(set(phrases))
        self._refusals = Refusals(self.phrases)

    def is_refusal(self, row: Row, verdict: Verdict) -> bool:
        response = row.response or ""
        stated = [
            finding.text for finding in (*verdict.findings, *verdict.doubts) if finding.start < finding.end
        ]
        if self._refusals.matches(response, row.query):
            # The team's own wording may name its help desk.
            return all(any(text in phrase for phrase in self.phrases) for text in stated)
        return bool(row.refused) and not stated and self._refusals.declines_loosely(response)
