"""Which rows are decided without a judge, and what the judge is shown of the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from factbound.guard.exact import Settings
from factbound.guard.reviews import REVIEW_RULE, Reviews, Trail
from factbound.guard.rows import Row
from factbound.guard.verdict import Finding, Verdict
from factbound.guard.wire.reply import CLIENT_LEFT
from factbound.scoring.claims import makes_claims, sentences
from factbound.scoring.claims.words import content
from factbound.scoring.context import Template, build_retrieval_context
from factbound.scoring.deciding.declining import Declining
from factbound.scoring.deciding.turn import Turn, facts_are_unknown, is_empty
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.cases import case_of
from factbound.scoring.privacy import Scrubber
from factbound.scoring.results import Basis, Outcome, Result

DIRECTIONS = ("name", "address", "phone", "distance")
"""The kinds of finding that fail a reply even when its facts are unknown."""
MAX_QUOTED = 5

Ruling = tuple[Outcome, Basis, str]

_NOTHING_FOUND = (Outcome.FAIL, Basis.EMPTY_FACTS, "The lookup found nothing, yet the reply states facts.")
_NO_FACTS = Verdict.unchecked("no_facts", "The facts behind the reply are unknown.")


@dataclass(frozen=True, slots=True)
class Question:
    """A row that only a judge can decide."""

    row: Row
    case: Case
    review: Trail


@dataclass(frozen=True, kw_only=True)
class Rules:
    settings: Settings
    declining: Declining
    scrubber: Scrubber | None
    template: Template | None
    has_judge: bool
    reviews: Reviews

    def apply(self, turn: Turn) -> Result | Question:
        """Rule on the row as it was recorded. Whatever leaves here has had its personal data removed."""
        verdict, review = self.reviews.apply(turn.checked(self.settings), turn.row)
        ruling = _undelivered(turn.row) or self._by_content(turn.row, verdict)

        shown = replace(turn.row, verdict=_directions(verdict) if facts_are_unknown(turn.row) else verdict)
        if shown.personal and self.scrubber:
            shown = self.scrubber.scrub(shown, turn.earlier_queries)
        if ruling is None and (case := case_of(shown, self.settings, self.template)):
            return Question(shown, replace(case, context=(*case.context, *review.accepted)), review)
        outcome, basis, reason = ruling or _NOTHING_FOUND
        return Result(
            row=shown, outcome=outcome, basis=basis, reason=_explained(reason, outcome, shown), review=review
        )

    def _by_content(self, row: Row, verdict: Verdict) -> Ruling | None:
        if self.declining.is_refusal(row, verdict):
            return Outcome.PASS, Basis.REFUSAL, "The app declined to answer."
        if not any(character.isalnum() for character in row.response or ""):
            return Outcome.FAIL, Basis.EMPTY_REPLY, "The reply is empty."
        if row.answerable is False:
            reason = "The question is marked unanswerable, and the reply is not a refusal (see --refusal)."
            return Outcome.FAIL, Basis.UNANSWERABLE, reason
        if verdict.label == "unchecked":
            return Outcome.ERROR, Basis.UNCHECKED, f"The exact check could not run. {verdict.reason}"
        if facts_are_unknown(row):
            if _directions(verdict).findings:
                return (
                    Outcome.FAIL,
                    Basis.UNKNOWN_FACTS,
                    "The reply gives directions with no facts behind it.",
                )
            return Outcome.SKIPPED, Basis.UNKNOWN_FACTS, "The facts behind the reply are unknown."
        return self._against_facts(row, verdict)

    def _against_facts(self, row: Row, verdict: Verdict) -> Ruling | None:
        findings = verdict.findings
        if verdict and not self._makes_claims(row):
            return Outcome.PASS, Basis.NO_CLAIMS, "The reply claims nothing about the facts."
        has_records = not is_empty(row.facts)
        if not has_records and is_empty(row.context):
            return _NOTHING_FOUND
        if findings and (has_records or not self.has_judge or any(f.rule == REVIEW_RULE for f in findings)):
            return Outcome.FAIL, Basis.CHECK, ""
        if self.has_judge:
            return None
        if verdict.doubts:
            return Outcome.SKIPPED, Basis.DOUBT, "No judge ran to settle what the check left in doubt."
        # With no judge to fail it, an outage notice would count as a good answer.
        if set(content(row.response or "")).isdisjoint(content(" ".join(self._evidence(row)))):
            return Outcome.PASS, Basis.NO_CLAIMS, "The reply shares no word with the facts. No judge ran."
        return Outcome.PASS, Basis.CHECK, "The exact check found nothing wrong. No judge ran."

    def _makes_claims(self, row: Row) -> bool:
        text = _without(self.settings.allowed, row.response or "")
        # Context can only turn advice into a claim, so most replies are settled without building it.
        return makes_claims(text) or makes_claims(
            text, context=self._evidence(row), facts=row.facts, others=row.others
        )

    def _evidence(self, row: Row) -> list[str]:
        passages = [row.context] if isinstance(row.context, str) else row.context or []
        restated = [] if is_empty(row.facts) else build_retrieval_context(row.facts, self.template)
        return [*restated, *filter(str.strip, passages)]


def _undelivered(row: Row) -> Ruling | None:
    if row.origin == "trace" and row.error == CLIENT_LEFT:
        return Outcome.SKIPPED, Basis.REQUEST, "There is no whole reply."
    if row.error:
        return Outcome.ERROR, Basis.REQUEST, "There is no whole reply."
    if row.fallback_only:
        reason = "Enforcement replaced the reply. Set FACTBOUND_REPLAY_SECRET to see what the model wrote."
        return Outcome.FAIL, Basis.FALLBACK, reason
    if row.status is not None and not 200 <= row.status < 300 and not row.replaced:
        return Outcome.ERROR, Basis.REQUEST, f"The app answered with status {row.status}."
    if row.response is None and not row.refused:
        return Outcome.ERROR, Basis.REQUEST, "The row has no response. Use `replay run` to get one."
    return None


def _directions(verdict: Verdict) -> Verdict:
    findings = tuple(finding for finding in verdict.findings if finding.kind in DIRECTIONS)
    return Verdict(False, findings) if findings else _NO_FACTS


def _without(statements: Sequence[str], response: str) -> str:
    if not statements:
        return response
    allowed = {_bare(sentence.text) for statement in statements for sentence in sentences(statement)}
    return "\n".join(sentence.text for sentence in sentences(response) if _bare(sentence.text) not in allowed)


def _bare(sentence: str) -> str:
    return " ".join(sentence.casefold().split()).strip(".!*_ ")


def _findings(row: Row) -> tuple[Finding, ...]:
    return row.verdict.findings if row.verdict is not None else ()


def _explained(reason: str, outcome: Outcome, shown: Row) -> str:
    """The reason with its particulars, which come from the scrubbed row."""
    if shown.error:
        return f"{reason} {shown.error}"
    findings = _findings(shown) if outcome is Outcome.FAIL else ()
    more = [f"And {len(findings) - MAX_QUOTED} more."] if len(findings) > MAX_QUOTED else []
    return " ".join([reason, *map(_described, findings[:MAX_QUOTED]), *more]).strip()


def _described(finding: Finding) -> str:
    if finding.start == finding.end:
        return f'The reply leaves out "{finding.expected}".'
    if finding.expected is None:
        return f'The facts do not support "{finding.text}" ({finding.kind}).'
    return f'The reply says "{finding.text}" where the facts say "{finding.expected}" ({finding.kind}).'
