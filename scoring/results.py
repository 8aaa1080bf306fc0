"""A scored row, and how it is written to and read from a results file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from factbound.guard.errors import InputError
from factbound.guard.locations import Location, locate, reaching
from factbound.guard.reviews import Trail
from factbound.guard.rows import Row
from factbound.scoring.files import first_keys, json_lines
from factbound.scoring.judges.base import Claim, Support


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    ERROR = "error"
    SKIPPED = "skipped"


class Basis(StrEnum):
    """Which rule decided the row."""

    CHECK = "check"
    JUDGE = "judge"
    DOUBT = "doubt"
    REFUSAL = "refusal"
    NO_CLAIMS = "no_claims"
    UNANSWERABLE = "unanswerable"
    EMPTY_FACTS = "empty_facts"
    UNKNOWN_FACTS = "unknown_facts"
    FALLBACK = "fallback"
    EMPTY_REPLY = "empty_reply"
    ERROR_TEXT = "error_text"
    REQUEST = "request"
    UNCHECKED = "unchecked"
    FILTERED = "filtered"
    BUDGET = "budget"


class Ruling(NamedTuple):
    outcome: Outcome
    basis: Basis
    reason: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    row: Row
    """The row as it may be shown: personal data removed, with this run's verdict of the check."""
    outcome: Outcome
    basis: Basis
    reason: str
    score: float | None = None
    relevance: float | None = None
    claims: tuple[Claim, ...] = ()
    review: Trail = field(default_factory=Trail)
    setup: Mapping[str, Any] = field(default_factory=dict)
    """The judge, rules and check settings. Results compare only when these are equal."""

    @property
    def in_doubt(self) -> bool:
        """The reply gave an answer, which could be neither confirmed nor refuted."""
        return self.outcome is Outcome.SKIPPED and self.basis is Basis.DOUBT

    @property
    def answered(self) -> bool:
        """Whether the row counts in the pass rate. Refusals, doubts and skipped rows cannot lift it."""
        declined = self.outcome is Outcome.PASS and self.basis in (Basis.REFUSAL, Basis.NO_CLAIMS)
        return not declined and self.outcome is not Outcome.SKIPPED

    def to_json(self) -> dict[str, Any]:
        return self.row.to_json() | {key: getattr(self, name) for key, name in RESULT_KEYS.items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Result":
        claims = data["groundedness_claims"]
        return cls(
            row=Row.from_json({key: value for key, value in data.items() if key not in RESULT_KEYS}),
            outcome=Outcome(data["groundedness_result"]),
            basis=Basis(data["groundedness_basis"]),
            reason=data["groundedness_reason"],
            score=data["groundedness"],
            relevance=data["relevance"],
            claims=tuple(Claim(**{**claim, "verdict": Support(claim["verdict"])}) for claim in claims),
            review=Trail.from_json(data.get("groundedness_review")),
            setup=data["groundedness_setup"],
        )


RESULT_KEYS = {
    "groundedness": "score",
    "groundedness_result": "outcome",
    "groundedness_basis": "basis",
    "groundedness_reason": "reason",
    "groundedness_claims": "claims",
    "groundedness_review": "review",
    "groundedness_setup": "setup",
    "relevance": "relevance",
}


def holds_results(location: Location) -> bool:
    with reaching(location):
        return locate(location).is_file() and "groundedness_setup" in (first_keys(location) or ())


def read_results(location: Location) -> Iterator[Result]:
    for where, data in json_lines(location):
        try:
            result = Result.from_json(data)
        except InputError as error:
            raise InputError(f"{where}: {error}") from error
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(
                f"{where} is not a result. Results are the --output of `replay gate`, `run` or `audit`."
            ) from error
        yield result
