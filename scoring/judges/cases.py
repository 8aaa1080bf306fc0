"""What a judge is shown of a row, and the statements in it that the check left in doubt."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace

from factbound.guard.exact import Settings
from factbound.guard.rows import Row
from factbound.scoring.claims import Span, is_claim, sentences
from factbound.scoring.context import Template, build_retrieval_context
from factbound.scoring.context.conversation import conversation_context
from factbound.scoring.judges.base import Case, Claim, Judgement, Support

MAX_DOUBT_CALLS = 8
"""A judge that needs a call for each doubted statement makes no more for a row. The rest stay doubts."""


def case_of(row: Row, settings: Settings, template: Template | None = None) -> Case | None:
    """None when the evidence holds only ids and nulls. A judge is never given an empty context."""
    passages = tuple(filter(str.strip, [row.context] if isinstance(row.context, str) else row.context or ()))
    records = build_retrieval_context(row.facts, template)
    turns = conversation_context(row.messages, row.response or "", template) if row.messages else []
    if not (records or passages or turns):
        return None
    others = build_retrieval_context(row.others, template)
    return Case(
        response=row.response or "",
        context=(*records, *passages, *turns, *others, *settings.allowed),
        query=row.query,
        facts=row.facts if records else None,
        others=row.others,
        findings=row.verdict.findings if row.verdict is not None else (),
        doubts=row.verdict.doubts if row.verdict is not None else (),
    )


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
    return (*case.context, f'The user said: "{case.query}"') if case.query else case.context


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
