"""The offending words of a reply, whichever track found them, beside what the facts say."""

from dataclasses import dataclass

from factbound.scoring.judges.base import Claim, Support
from factbound.scoring.results import Result


@dataclass(frozen=True, slots=True)
class Fault:
    kind: str
    said: str
    """Empty when the reply leaves something out."""
    instead: str | None
    start: int
    end: int
    judged: bool = False

    @property
    def relation(self) -> str:
        """The words between `said` and `instead`."""
        if not self.said:
            return "the reply leaves out"
        if not self.instead:
            return "contradicts the facts" if self.kind == Support.CONTRADICTED else "is not in the facts"
        return "conflicts with" if self.judged else "but the facts say"

    def __str__(self) -> str:
        parts = (self.said and f'"{self.said}"', self.relation, self.instead and f'"{self.instead}"')
        return f"{self.kind}: {' '.join(filter(None, parts))}"


def faults_of(result: Result) -> list[Fault]:
    findings = result.row.verdict.findings if result.row.verdict is not None else ()
    wrong = (claim for claim in result.claims if claim.verdict in (Support.CONTRADICTED, Support.UNSUPPORTED))
    return [
        *(Fault(found.kind, found.text, found.expected, found.start, found.end) for found in findings),
        *(_from_claim(claim, result.row.response or "") for claim in wrong),
    ]


def _from_claim(claim: Claim, response: str) -> Fault:
    """A hosted judge rewords its claims, and then there is nothing to mark in the reply."""
    start, end = claim.start, claim.end
    if start is None or end is None:
        start = response.find(claim.text)
        start, end = (start, start + len(claim.text)) if start >= 0 else (0, 0)
    # Nothing stands against an unsupported claim: its evidence is only the nearest fact.
    instead = claim.evidence if claim.verdict is Support.CONTRADICTED else None
    return Fault(claim.verdict.value, claim.text, instead, start, end, judged=True)
