"""The offending words of a reply, whether the check or the judge found them, beside what the facts say."""

from dataclasses import dataclass

from factbound.guard.verdict import Finding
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
    field: str | None = None
    """The dotted path of the fact that `instead` comes from."""
    doubted: bool = False

    @classmethod
    def of(cls, found: Finding, *, doubted: bool = False) -> "Fault":
        return cls(
            found.kind, found.text, found.expected, found.start, found.end, field=found.field, doubted=doubted
        )

    @property
    def relation(self) -> str:
        """The words between `said` and `instead`."""
        if not self.said:
            return "the reply leaves out"
        if self.doubted:
            return "may not agree with" if self.instead else "could not be confirmed"
        if not self.instead:
            return "contradicts the facts" if self.kind == Support.CONTRADICTED else "is not in the facts"
        return "conflicts with" if self.judged else "but the facts say"

    def __str__(self) -> str:
        parts = (self.said and f'"{self.said}"', self.relation, self.instead and f'"{self.instead}"')
        return f"{self.kind}: {' '.join(filter(None, parts))}"


def faults_of(result: Result) -> list[Fault]:
    findings = result.row.verdict.findings if result.row.verdict is not None else ()
    wrong = (claim for claim in result.claims if claim.is_fault)
    return [
        *map(Fault.of, findings),
        *(_from_claim(claim, result.row.response or "") for claim in wrong),
    ]


def doubts_of(result: Result) -> list[Fault]:
    """The check's doubts that no judge has settled, one way or the other."""
    doubts = result.row.verdict.doubts if result.row.verdict is not None else ()
    settled = [claim for claim in result.claims if claim.verdict is not Support.UNSETTLED]
    return [Fault.of(doubt, doubted=True) for doubt in doubts if not any(c.covers(doubt) for c in settled)]


def _from_claim(claim: Claim, response: str) -> Fault:
    """A hosted judge rewords its claims, and then there is nothing to mark in the reply."""
    start, end = claim.start, claim.end
    if start is None or end is None:
        start = response.find(claim.text)
        start, end = (start, start + len(claim.text)) if start >= 0 else (0, 0)
    # Nothing stands against an unsupported claim: its evidence is only the nearest fact.
    instead = claim.evidence if claim.verdict is Support.CONTRADICTED else None
    return Fault(claim.verdict.value, claim.text, instead, start, end, judged=True)
