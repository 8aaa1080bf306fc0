"""What a judge is shown of a row, and the statements in it that the check left in doubt."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from factbound.guard.exact import Settings
from factbound.guard.exact.checker import Examination, examine
from factbound.guard.exact.deciding import Outcome
from factbound.guard.exact.facts.model import Fact, Source
from factbound.guard.exact.facts.table import Table
from factbound.guard.messages import chat_messages
from factbound.guard.rows import Row
from factbound.scoring.claims import Span, is_claim, sentences
from factbound.scoring.context import Template, build_retrieval_context, subject_names
from factbound.scoring.context.conversation import instructions, tool_results
from factbound.scoring.context.phrasing import UNNAMED
from factbound.scoring.context.restating import Restated, restate
from factbound.scoring.judges.base import Case, Claim, Confirmed, Judgement, Support

MAX_DOUBT_CALLS = 8
"""A judge that needs a call for each doubted statement makes no more for a row. The rest stay doubts."""


def case_of(row: Row, settings: Settings, template: Template | None = None) -> Case | None:
    """None when the evidence holds only ids and nulls. A judge is never given an empty context."""
    response, messages = row.response or "", chat_messages(row.messages) if row.messages else []
    examined = examine(response, row.facts, row.others, row.context, row.query, (), settings, messages)
    table = examined.table or Table(row.facts, row.others, None, row.query, messages, settings)
    records = _records(table, Source.FACTS, row.facts, template)
    results = list(tool_results(messages, table))
    passages = filter(str.strip, [row.context] if isinstance(row.context, str) else row.context or ())
    evidence = [
        *(line.text for line in records),
        *passages,
        *(line.text for line in results),
        *instructions(messages, response),
    ]
    if not evidence:
        return None
    others = _records(table, Source.OTHERS, row.others, template)
    names, said = subject_names(row.facts), [text for _, text in table.said]
    return Case(
        response=response,
        context=tuple(dict.fromkeys([*evidence, *(line.text for line in others), *settings.allowed])),
        query=said[-1] if said else row.query,
        facts=row.facts if records else None,
        others=row.others,
        findings=row.verdict.findings if row.verdict is not None else (),
        doubts=row.verdict.doubts if row.verdict is not None else (),
        confirmed=tuple(_confirmed(examined, [*records, *results, *others])),
        fields={line.text: line.subject or None for line in others}
        | dict.fromkeys(line.text for line in (*records, *results)),
        subject=names[0] if len(names) == 1 else None,
        earlier=tuple(said[:-1]),
    )


def _records(table: Table, source: Source, given: Any, template: Template | None) -> list[Restated]:
    if template is not None:
        return [Restated(sentence, "") for sentence in build_retrieval_context(given, template)]
    unnamed = UNNAMED if source is Source.FACTS else "another item"
    return [line for root in table.roots if root.source is source for line in restate(root, table, unnamed)]


def _confirmed(examined: Examination, lines: Sequence[Restated]) -> Iterator[Confirmed]:
    line_of = {fact: line for line in lines for fact in line.facts}
    subjects = {fact.record: line.subject for fact, line in line_of.items()}
    for ruling in examined.rulings:
        if ruling.outcome is Outcome.SUPPORTED and examined.document:
            holders = filter(None, (ruling.fact, *ruling.claim.holders))
            fact = min(holders, key=partial(_remoteness, ruling.claim.labels), default=None)
            line = line_of.get(fact) if fact else None
            is_a_name = fact is not None and subjects.get(fact.record) == str(fact.raw).strip()
            start, end = examined.document.original_span(ruling.claim.start, ruling.claim.end)
            yield Confirmed(
                start, end, line.text if line else None, subjects[fact.record] if fact and is_a_name else None
            )


def _remoteness(labels: frozenset[str], fact: Fact) -> tuple[bool, bool, int]:
    return fact.source is Source.OTHERS, fact.is_prose, -len(labels & fact.context)


def doubted(case: Case) -> list[Span]:
    """Each sentence that holds a doubt, worded so that it can be judged alone."""
    found = sentences(case.response)
    statements = []
    for doubt in case.doubts:
        held = [span for span in found if span.start < doubt.end and doubt.start < span.end]
        if held:
            start, end = min(held[0].start, doubt.start), max(held[-1].end, doubt.end)
            text = " ".join([*_lead_in(case.response, found, start), case.response[start:end]])
            statements.append(Span(text, start, end))
    return list(dict.fromkeys(statements))


def with_the_users_words(case: Case) -> tuple[str, ...]:
    """The context for ruling on a doubt, which is often a sum that starts from a figure of the user's."""
    return (*case.context, *(f'The user said: "{said}"' for said in (*case.earlier, case.query) if said))


async def ask_about_doubts(
    judgement: Judgement, case: Case, rule: Callable[[Case], Awaitable[tuple[Support, str]]]
) -> Judgement:
    """For a judge that takes only whole replies: each doubted statement is shown to it as one."""
    claims = []
    for statement in doubted(case)[:MAX_DOUBT_CALLS]:
        alone = Case(statement.text, with_the_users_words(case), facts=case.facts, others=case.others)
        claims.append(ruling_on(statement, *await rule(alone), case))
    faults = [f'"{claim.text}": {claim.evidence}' for claim in claims if claim.is_fault]
    reason = " ".join([judgement.reason, *faults]).strip()
    return replace(judgement, reason=reason, claims=(*judgement.claims, *claims))


def ruling_on(statement: Span, support: Support, evidence: str | None, case: Case) -> Claim:
    """The facts' silence fails a doubted claim. It does not settle advice, such as a medicine's name."""
    said = case.response[statement.start : statement.end]
    if support is Support.UNSUPPORTED and not is_claim(
        said, context=case.context, facts=case.facts, others=case.others
    ):
        support = Support.UNSETTLED
    return Claim(said, support, evidence, start=statement.start, end=statement.end)


def _lead_in(response: str, found: Iterable[Span], start: int) -> list[str]:
    """The line that introduces a list, without which "Price: $45" is about nothing."""
    line = response[response.rfind("\n", 0, start) + 1 :].lstrip()
    if line[:1] not in "-*•|" and not line[:1].isdigit():
        return []
    return [span.text for span in found if span.end <= start and span.text.rstrip("*_").endswith(":")][-1:]
