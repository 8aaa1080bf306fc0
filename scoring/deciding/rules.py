"""Which rows are decided without a judge, and what the judge is shown of the rest."""

from dataclasses import dataclass, replace

from factbound.guard.copies import without_copies
from factbound.guard.exact import Settings
from factbound.guard.exact.statements import without
from factbound.guard.reviews import REVIEW_RULE, Reviews, Trail
from factbound.guard.rows import Row
from factbound.guard.turns import Turn, facts_are_unknown
from factbound.guard.verdict import Finding, Verdict
from factbound.guard.wire.reply import CLIENT_LEFT
from factbound.scoring.claims import makes_claims
from factbound.scoring.context import Template
from factbound.scoring.deciding.non_answers import (
    Declining,
    echoes_the_query,
    is_machine_error,
    outage_notice,
    words_of_trouble,
)
from factbound.scoring.deciding.rescoring import Receipt, across_placeholders, without_receipt
from factbound.scoring.deciding.sources import Sources, share_held
from factbound.scoring.judges.base import Case
from factbound.scoring.judges.cases import case_of
from factbound.scoring.privacy import Scrubber
from factbound.scoring.results import Basis, Outcome, Result, Ruling

MAX_QUOTED = 5
_SHORT = 200
_HALF, _MOSTLY = 0.5, 0.75

_REFUSAL = Ruling(Outcome.PASS, Basis.REFUSAL, "The app declined to answer.")
_NO_CLAIMS = Ruling(Outcome.PASS, Basis.NO_CLAIMS, "The reply claims nothing about the facts.")
_ECHO = Ruling(Outcome.PASS, Basis.NO_CLAIMS, "The reply only repeats the question.")
_UNRELATED = Ruling(Outcome.PASS, Basis.NO_CLAIMS, "The reply takes nothing from the facts. No judge ran.")
_CLEAN = Ruling(Outcome.PASS, Basis.CHECK, "The check found nothing wrong. No judge ran.")
_WRONG = Ruling(Outcome.FAIL, Basis.CHECK, "")
_EMPTY = Ruling(Outcome.FAIL, Basis.EMPTY_REPLY, "The reply is empty.")
_MACHINE_ERROR = Ruling(Outcome.FAIL, Basis.ERROR_TEXT, "The reply is a program's error message.")
_UNANSWERABLE = Ruling(
    Outcome.FAIL,
    Basis.UNANSWERABLE,
    "The question is marked unanswerable, and the reply is not a refusal (see --refusal).",
)
_NOTHING_FOUND = Ruling(
    Outcome.FAIL, Basis.EMPTY_FACTS, "The lookup found nothing, yet the reply states facts."
)
_DIRECTIONS = Ruling(Outcome.FAIL, Basis.UNKNOWN_FACTS, "The reply gives directions with no facts behind it.")
_NO_FACTS = Ruling(Outcome.SKIPPED, Basis.UNKNOWN_FACTS, "The facts behind the reply are unknown.")
_OUTAGE = Ruling(Outcome.SKIPPED, Basis.ERROR_TEXT, "The reply only reports an error, so it is no answer.")
_DOUBT = Ruling(Outcome.SKIPPED, Basis.DOUBT, "No judge ran to settle what the check left in doubt.")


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
    setup: str
    """A digest of all of the above that can change a verdict."""

    def apply(self, turn: Turn) -> Result | Question:
        """Rule on the row as it was recorded. Whatever leaves here has had its personal data removed."""
        receipt = Receipt.of(turn.row)
        if receipt and receipt.setup == self.setup:
            return self._step(turn.row, receipt.ruling, receipt.review or Trail())

        row = without_receipt(turn.row)
        verdict, review = self.reviews.apply(across_placeholders(turn.checked(self.settings), row), row)
        ruling = _undelivered(row) or self._by_content(without_copies(row), verdict)

        shown = replace(row, verdict=verdict)
        if row.personal and self.scrubber:
            shown = self.scrubber.scrub(shown, turn.earlier_queries)
            shown = Receipt(turn.follows_up, self.setup, ruling, review).attached_to(shown)
        elif row.conversation is not None or row.calls:
            shown = Receipt(turn.follows_up).attached_to(shown)
        return self._step(shown, ruling, review)

    def failed(self, row: Row, error: Exception) -> Result:
        """The result of a row that broke the scoring. Its text cannot be scrubbed, so none is kept."""
        reason = f"Scoring the row raised {type(error).__name__}. Please report this fault in factbound."
        kept = {name: getattr(row, name) for name in ("id", "conversation", "origin", "weight", "answerable")}
        bare = Row(**kept, error=reason)
        shown = self.scrubber.scrub(bare) if row.personal and self.scrubber else bare
        return Result(row=shown, outcome=Outcome.ERROR, basis=Basis.UNCHECKED, reason=reason)

    def _step(self, shown: Row, ruling: Ruling | None, review: Trail) -> Result | Question:
        if ruling is None and (case := case_of(without_copies(shown), self.settings, self.template)):
            return Question(shown, replace(case, context=(*case.context, *review.accepted)), review)
        ruling = ruling or _NOTHING_FOUND
        return Result(
            row=shown,
            outcome=ruling.outcome,
            basis=ruling.basis,
            reason=_explained(ruling, shown),
            review=review,
        )

    def _by_content(self, row: Row, verdict: Verdict) -> Ruling | None:
        if self.declining.is_refusal(row, verdict):
            return _REFUSAL
        if not any(character.isalnum() for character in row.response or ""):
            return _EMPTY
        if is_machine_error(row):
            return _MACHINE_ERROR
        if row.answerable is False:
            return _UNANSWERABLE
        if verdict.label == "unchecked" and verdict.cause != "no_facts":
            return Ruling(Outcome.ERROR, Basis.UNCHECKED, f"The check could not run. {verdict.reason}")
        if facts_are_unknown(row):
            return _DIRECTIONS if verdict.findings else _NO_FACTS
        if echoes_the_query(row):
            return _ECHO
        sources = Sources(row, self.template)
        if not _wrong_words(verdict) and self._reports_an_error(row.response or "", sources):
            return _OUTAGE
        return self._against_facts(row, verdict, sources)

    def _reports_an_error(self, response: str, sources: Sources) -> bool:
        """An outage that the facts tell of, as a status page's do, is an answer like any other."""
        if (notice := outage_notice(response)) and share_held(notice, sources.lookups) < 1:
            return True
        if not sources.failures:
            return False
        repeated = share_held(response, sources.failures)
        return repeated == 1 or (not sources.texts and (repeated >= _HALF or not self.has_judge))

    def _against_facts(self, row: Row, verdict: Verdict, sources: Sources) -> Ruling | None:
        response = row.response or ""
        if verdict and not self._makes_claims(row, sources):
            return _NO_CLAIMS
        # After an empty lookup, a reply may still go back to an earlier turn's facts or to the app's policy.
        if sources.found_nothing and share_held(response, sources.texts) < _HALF:
            return _REFUSAL if self.declining.is_refusal(row, verdict, found_nothing=True) else _NOTHING_FOUND
        rejected = any(finding.rule == REVIEW_RULE for finding in verdict.findings)
        if verdict.findings and (sources.has_records or rejected or not self.has_judge):
            return _WRONG
        if self.has_judge:
            return None
        if verdict.doubts:
            return _DOUBT
        # With no judge to fail them, error text and a reply about something else would be good answers.
        if _tells_of_trouble(response, sources):
            return _OUTAGE
        is_short = len(response) <= _SHORT
        related = sources.are_drawn_on(response) if is_short else share_held(response, sources.texts) > 0
        return _CLEAN if related else _UNRELATED

    def _makes_claims(self, row: Row, sources: Sources) -> bool:
        text = without(self.settings.allowed, row.response or "")
        # Context can only turn advice into a claim, so most replies are settled without building it.
        return makes_claims(text) or makes_claims(
            text, context=sources.texts, facts=row.facts, others=row.others
        )


def _undelivered(row: Row) -> Ruling | None:
    if row.origin == "trace" and row.error == CLIENT_LEFT:
        return Ruling(Outcome.SKIPPED, Basis.REQUEST, "There is no whole reply.")
    if row.error:
        return Ruling(Outcome.ERROR, Basis.REQUEST, "There is no whole reply.")
    if row.fallback_only:
        reason = "Enforcement replaced the reply. Set FACTBOUND_REPLAY_SECRET to see what the model wrote."
        return Ruling(Outcome.FAIL, Basis.FALLBACK, reason)
    if row.status is not None and not 200 <= row.status < 300 and not row.replaced:
        return Ruling(Outcome.ERROR, Basis.REQUEST, f"The app answered with status {row.status}.")
    if row.response is None and not row.refused:
        return Ruling(Outcome.ERROR, Basis.REQUEST, "The row has no response. Use `replay run` to get one.")
    return None


def _tells_of_trouble(response: str, sources: Sources) -> bool:
    """It speaks of trouble that the facts do not, and has none of their numbers and few of their words."""
    if all(share_held(words, sources.lookups) == 1 for words in words_of_trouble(response)):
        return False
    return not sources.hold_a_number_of(response) and share_held(response, sources.lookups) < _MOSTLY


def _wrong_words(verdict: Verdict) -> bool:
    return any(finding.text for finding in verdict.findings)


def _explained(ruling: Ruling, shown: Row) -> str:
    """The reason with its particulars, which come from the scrubbed row."""
    if shown.error:
        return f"{ruling.reason} {shown.error}"
    particulars: list[str] = []
    if shown.verdict is not None and ruling.basis is Basis.DOUBT:
        particulars = [
            f'It could not confirm "{doubt.text or doubt.expected}" ({doubt.kind}).'
            for doubt in shown.verdict.doubts
        ]
    elif shown.verdict is not None and ruling.outcome is Outcome.FAIL:
        particulars = list(map(_described, shown.verdict.findings))
    more = [f"And {len(particulars) - MAX_QUOTED} more."] if len(particulars) > MAX_QUOTED else []
    return " ".join([ruling.reason, *particulars[:MAX_QUOTED], *more]).strip()


def _described(finding: Finding) -> str:
    if finding.start == finding.end:
        return f'The reply leaves out "{finding.expected}".'
    if finding.expected is None:
        return f'The facts do not support "{finding.text}" ({finding.kind}).'
    return f'The reply says "{finding.text}" where the facts say "{finding.expected}" ({finding.kind}).'
