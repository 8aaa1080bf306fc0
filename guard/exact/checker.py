"""The check from end to end: facts, claims, rulings, verdict."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from factbound.guard.errors import InputError
from factbound.guard.exact.agreement import agreed_proposal
from factbound.guard.exact.claims.reading import read_claims
from factbound.guard.exact.deciding import Decider, Outcome, Ruling
from factbound.guard.exact.facts.flattening import decoded
from factbound.guard.exact.facts.model import OverLimitError, Source
from factbound.guard.exact.facts.showing import shown, written
from factbound.guard.exact.facts.table import Table
from factbound.guard.exact.omissions import left_out, required_facts
from factbound.guard.exact.settings import Settings, texts
from factbound.guard.exact.text.document import Document
from factbound.guard.exact.values.quantities import Quantity
from factbound.guard.faults import Faults
from factbound.guard.messages import chat_messages
from factbound.guard.verdict import FAULT, Finding, Verdict

CHECK_VERSION = 2
"""Raised whenever verdicts change, so that no stored verdict is taken for a current one."""
MAX_RESPONSE = 50_000
MAX_FINDINGS = 100

_DEFAULTS = Settings()
_FAULTS = Faults()
_REASONING = re.compile(r"\s*<(think|thinking|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Examination:
    """A verdict with all that led to it. An unchecked reply has only the verdict."""

    verdict: Verdict
    rulings: Sequence[Ruling] = ()
    document: Document | None = None
    table: Table | None = None


def check(
    response: str | None,
    facts: Any = None,
    others: Any = None,
    context: str | Sequence[str] | None = None,
    query: str | None = None,
    must_mention: Sequence[str] | None = None,
    settings: Settings | None = None,
    messages: Any = None,
) -> Verdict:
    """Compare what a reply states with the facts behind it.

    `facts` is the record that the reply is about, or a list of them. `others` are records that it may
    mention, but whose values it must not give to the subject. `context` is retrieved text, and `query` is
    what the user asked. `messages` is the conversation that the model was shown, whose tool results are
    facts. `must_mention` names fields that the reply has to state, in place of the settings'.

    With no facts, context or messages the reply is unchecked. Empty facts mean that the lookup found nothing.
    A fault inside the check gives an unchecked verdict, and never an exception.
    """
    return examine(response, facts, others, context, query, must_mention, settings, messages).verdict


def examine(
    response: str | None,
    facts: Any = None,
    others: Any = None,
    context: str | Sequence[str] | None = None,
    query: str | None = None,
    must_mention: Sequence[str] | None = None,
    settings: Settings | None = None,
    messages: Any = None,
) -> Examination:
    """As `check`, for the judges and the reviews, which build on its facts and rulings."""
    settings = settings or _DEFAULTS
    required = settings.must_mention if must_mention is None else texts("must_mention", must_mention)
    try:
        if facts is None and context is None and messages is None:
            return _unchecked("no_facts", "No facts, context or messages were given.")
        if not isinstance(response, str) or not response.strip():
            return _unchecked("no_response", "The reply holds no text.")
        facts, context = decoded(facts), decoded(context)
        if messages is None and not any(isinstance(given, dict | list | str) for given in (facts, context)):
            return _unchecked("unreadable_facts", "The facts are not a record, a list of records or text.")
        document = read_reply(response)
        if not document.words:
            return _unchecked("no_response", "The reply holds no words.")
        conversation = () if messages is None else chat_messages(messages)
        table = Table(
            facts, others, context, query if isinstance(query, str) else None, conversation, settings
        )
        return _examine(document, table, required)
    except OverLimitError as error:
        return _unchecked(*error.args)
    except InputError:
        return _unchecked("unreadable_facts", "The messages are not a conversation in a known form.")
    except Exception as error:
        _FAULTS.report("check", error)
        return _unchecked(FAULT, f"The check failed with {type(error).__name__}.")


def read_reply(response: str) -> Document:
    """A leading block of reasoning is not the reply."""
    skipped = reasoning.end() if (reasoning := _REASONING.match(response)) else 0
    if len(response) - skipped > MAX_RESPONSE or skipped > 10 * MAX_RESPONSE:
        raise OverLimitError("too_large", f"The reply is longer than {MAX_RESPONSE:,} characters.")
    return Document(response, skipped)


def _unchecked(cause: str, reason: str) -> Examination:
    return Examination(Verdict.unchecked(cause, reason))


def _examine(document: Document, table: Table, required: Sequence[str]) -> Examination:
    claims = read_claims(document, table)
    rulings = Decider(document, table, claims).rulings()
    marked = [_marked(document, ruling) for ruling in rulings if ruling.outcome is not Outcome.SUPPORTED]
    marked += _agreed(document, table)
    wanted = {name: required_facts(table, name) for name in required}
    for fact in filter(None, (left_out(document, claims, facts) for facts in wanted.values())):
        end = len(document.original)
        marked.append((Finding("omission", end, end, "", str(fact.raw), fact.path, "omitted"), True))
    verdict = _verdict(marked, table.settings)
    missing = next((name for name, facts in wanted.items() if not facts), None)
    if (
        missing
        and not verdict.findings
        and any(fact.source is Source.FACTS and fact.key.path for fact in table.fields)
    ):
        verdict = Verdict.unchecked(
            "missing_field", f"must_mention names {missing!r}, but the facts have no such field."
        )
    return Examination(verdict, rulings, document, table)


def _marked(document: Document, ruling: Ruling, span: tuple[int, int] | None = None) -> tuple[Finding, bool]:
    """A ruling as the user sees it, and whether it is sure."""
    claim, fact = ruling.claim, ruling.fact
    start, end = document.original_span(*(span or claim.span_against(fact)))
    kind = claim.value.kind
    if isinstance(claim.value, Quantity) and kind == "number" and not claim.value.is_like_a_year:
        kind = fact.value.kind if fact else kind
        kind = "count" if kind == "number" and (fact or ruling.rule == "miscalculated") else kind
    expected, field = (shown(fact), fact.path or None) if fact else (None, None)
    expected = written(ruling.result) if ruling.result else expected
    finding = Finding(kind, start, end, document.original[start:end], expected, field, ruling.rule)
    return finding, ruling.outcome is not Outcome.DOUBTFUL


def _agreed(document: Document, table: Table) -> Iterator[tuple[Finding, bool]]:
    """A plain yes states what was asked."""
    if table.said and (proposal := agreed_proposal(document, table.said[-1][1])):
        asked = Document(proposal.text)
        for ruling in Decider(asked, table, read_claims(asked, table), is_the_users=True).rulings():
            if ruling.outcome is Outcome.CONTRADICTED and ruling.claim.value.kind != "name":
                yield _marked(document, ruling, (proposal.start, proposal.end))
                return


def _verdict(marked: list[tuple[Finding, bool]], settings: Settings) -> Verdict:
    findings: dict[tuple[int, int, str | None], Finding] = {}
    doubts: dict[tuple[int, int, str | None], Finding] = {}
    for finding, is_sure in sorted(marked, key=lambda pair: pair[0].start):
        level = settings.levels.get(finding.kind, "finding")
        if level != "ignore":
            target = findings if level == "finding" and (is_sure or settings.strict) else doubts
            target.setdefault((finding.start, finding.end, None if finding.text else finding.field), finding)
    unsure = [doubt for place, doubt in doubts.items() if place not in findings]
    return Verdict.of(tuple(findings.values())[:MAX_FINDINGS], tuple(unsure[:MAX_FINDINGS]))


def check_facility_groundedness(response_text: str | None, facility: Any) -> dict[str, Any]:
    """`check` with the name required, as `{"grounded": bool | None, "facility_name": str | None}`."""
    record = decoded(facility)
    name = record.get("name") if isinstance(record, dict) else None
    grounded = check(response_text, facts=record, must_mention=["name"]).grounded
    if grounded and record and isinstance(record, dict) and not str(name or "").strip():
        grounded = None  # there was no name to look for
    return {
        "grounded": grounded,
        "facility_name": name if isinstance(name, str) else None,
    }
