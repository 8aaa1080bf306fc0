"""Scoring a result again. Its row is not the one that came in: it has earlier turns' facts, and placeholders.

So a result carries a receipt, which is bound to the row's content and is void once any of that changes.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256

from factbound.guard.reviews import Trail
from factbound.guard.rows import Row
from factbound.guard.serialising import dumps, loads
from factbound.guard.verdict import Finding, Verdict
from factbound.scoring.privacy import PLACEHOLDER
from factbound.scoring.results import Basis, Outcome, Result, Ruling

KEY = "groundedness_receipt"
_CONTENT = (
    *("query", "response", "facts", "others", "context", "messages"),
    *("personal", "answerable", "refused", "fallback_only", "status", "error"),
)


@dataclass(frozen=True, slots=True)
class Receipt:
    follows_up: bool
    setup: str | None = None
    """A digest of the setup that gave the row's verdict, `ruling` and `review`, before it was scrubbed."""
    ruling: Ruling | None = None
    """None if the row went to the judge."""
    review: Trail | None = None

    @classmethod
    def of(cls, row: Row) -> "Receipt | None":
        data = row.extra.get(KEY)
        with suppress(KeyError, TypeError, ValueError):
            if data is not None and data["row"] == _digest(row):
                ruling = data["ruling"] and _ruling(*data["ruling"])
                return cls(data["follows_up"], data["setup"], ruling, Trail.from_json(data["review"]))
        return None

    def attached_to(self, row: Row) -> Row:
        data = {
            "row": _digest(row),
            "follows_up": self.follows_up,
            "setup": self.setup,
            "ruling": self.ruling and list(self.ruling),
            "review": self.review,
        }
        return replace(row, extra={**row.extra, KEY: loads(dumps(data))})


def without_receipt(row: Row) -> Row:
    if KEY not in row.extra:
        return row
    return replace(row, extra={key: value for key, value in row.extra.items() if key != KEY})


def _ruling(outcome: str, basis: str, reason: str) -> Ruling:
    return Ruling(Outcome(outcome), Basis(basis), reason)


def _digest(row: Row) -> str:
    marked = () if row.verdict is None else (row.verdict.findings, row.verdict.doubts)
    spans = [[(found.kind, found.start, found.end) for found in each] for each in marked]
    return sha256(dumps([spans, *(getattr(row, name) for name in _CONTENT)])).hexdigest()[:16]


def across_placeholders(verdict: Verdict, row: Row) -> Verdict:
    """The check cannot see through a placeholder, so there the verdict on the original words stands."""
    response, recorded = row.response or "", row.verdict
    if row.personal or recorded is None or verdict.label == "unchecked":
        return verdict

    def merged(now: Iterable[Finding], then: Iterable[Finding]) -> tuple[Finding, ...]:
        seen = [found for found in now if not _is_hidden(found, response)]
        in_place = (found for found in then if response.startswith(found.text, int(found.start)))
        kept = [found for found in in_place if _is_hidden(found, response)]
        return tuple(sorted([*seen, *kept], key=lambda found: found.start))

    # If the original words were never checked, nobody can tell any more.
    unsure = (*verdict.findings, *verdict.doubts) if recorded.label == "unchecked" else recorded.doubts
    return Verdict.of(merged(verdict.findings, recorded.findings), merged(verdict.doubts, unsure))


def _is_hidden(found: Finding, response: str) -> bool:
    spans = (match.span() for match in PLACEHOLDER.finditer(response))
    touches = any(start < found.end and found.start < end for start, end in spans)
    return touches or bool(PLACEHOLDER.search(str(found.expected)))


def rows_behind(results: Iterable[Result]) -> Iterator[Row]:
    """The rows of a results file, with those of version 0.1 brought up to date.

    It wrote no receipts, so a follow-up is known by its repeated facts. Its check failed whatever it could
    not confirm, so its findings count as doubts where a placeholder keeps them from being checked again.
    """
    latest: dict[str | None, int] = {}
    for result in results:
        row = result.row
        if "check_version" not in result.setup and row.verdict is not None:
            findings, facts = row.verdict.findings, hash(dumps([row.facts, row.context]))
            row = replace(row, verdict=Verdict.of((), findings)) if findings else row
            if row.conversation is not None:
                if latest.get(row.conversation) == facts and all(found.text for found in findings):
                    row = replace(row, facts=None, context=None)
                latest[row.conversation] = facts
        yield row
