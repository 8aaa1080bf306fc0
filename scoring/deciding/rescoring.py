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
    *("query", "response", "facts", "others", "context", "messages", "verdict"),
    *("answerable", "refused", "fallback_only", "status", "error"),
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
    return sha256(dumps([getattr(row, name) for name in _CONTENT])).hexdigest()[:16]


def across_placeholders(verdict: Verdict, row: Row) -> Verdict:
    """The check cannot see through a placeholder, so there the verdict on the original words stands."""
    response, recorded = row.response or "", row.verdict
    if row.personal or recorded is None or "unchecked" in (verdict.label, recorded.label):
        return verdict
    hidden = [match.span() for match in PLACEHOLDER.finditer(response)]

    def is_hidden(found: Finding) -> bool:
        touches = any(start < found.end and found.start < end for start, end in hidden)
        return touches or bool(PLACEHOLDER.search(str(found.expected)))

    def merged(now: Iterable[Finding], then: Iterable[Finding]) -> tuple[Finding, ...]:
        kept = [
            found for found in then if is_hidden(found) and response[found.start : found.end] == found.text
        ]
        return tuple(
            sorted([*(found for found in now if not is_hidden(found)), *kept], key=lambda f: f.start)
        )

    # The first version of the check named no rule, and it failed whatever it could not confirm.
    sure = [found for found in recorded.findings if found.rule]
    unsure = [*recorded.doubts, *(found for found in recorded.findings if not found.rule)]
    return Verdict.of(merged(verdict.findings, sure), merged(verdict.doubts, unsure))


def rows_behind(results: Iterable[Result]) -> Iterator[Row]:
    """The rows of a results file. The first version wrote no receipts, so its follow-ups are recognised."""
    latest: dict[str, int] = {}
    for result in results:
        row = result.row
        if row.conversation is not None and "check_version" not in result.setup:
            facts = hash(dumps([row.facts, row.context]))
            omits = row.verdict is not None and any(not found.text for found in row.verdict.findings)
            if latest.get(row.conversation) == facts and not omits:
                row = replace(row, facts=None, context=None)
            latest[row.conversation] = facts
        yield row
