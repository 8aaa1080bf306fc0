"""The judge that runs on this machine: an NLI model, asked about one short claim at a time."""

import asyncio
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version

from factbound.scoring.claims.filter import Role, Topic
from factbound.scoring.judges.base import Case, Claim, Identity, JudgeError, Judgement, Scale, Support
from factbound.scoring.judges.local.evidence import lines_of
from factbound.scoring.judges.local.inquiry import Inquiry
from factbound.scoring.judges.local.model import Inference, Model
from factbound.scoring.judges.local.passages import Passages
from factbound.scoring.judges.local.records import Records
from factbound.scoring.judges.local.remarks import general_remarks
from factbound.scoring.judges.local.statements import statements

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

_STANDS = 0.5
_FAULTS = (Support.CONTRADICTED, Support.UNSUPPORTED)
_load = lru_cache(maxsize=1)(Model)
_ONE_BATCH_AT_A_TIME = threading.Lock()


class LocalJudge:
    """`model` is an NLI model on Hugging Face, or a folder. A reply's score is that of its weakest claim."""

    scale = Scale(0.0, 1.0, _STANDS)
    batch_size = 64

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.model = model
        self.identity = Identity("local", model, version("factbound"))

    async def judge(self, cases: Sequence[Case]) -> Sequence[Judgement | JudgeError]:
        return await asyncio.to_thread(self._judge, cases)

    def _judge(self, cases: Sequence[Case]) -> list[Judgement | JudgeError]:
        replies = [inquiries(case) for case in cases]
        with _ONE_BATCH_AT_A_TIME:
            claims = _decide(_load(self.model), [inquiry for reply in replies for inquiry in reply])
        return [_judgement([claims[inquiry] for inquiry in reply]) for reply in replies]


def inquiries(case: Case) -> list[Inquiry]:
    topic = Topic.of(case.context, case.facts, case.others)
    source = (Records if topic.has_records else Passages)(case, topic, lines_of(case, topic.names))
    return [
        Inquiry(statement) if statement.role is Role.NONE else source.inquire(statement)
        for statement in statements(case.response, case.query, topic)
    ]


def _decide(model: Model, asked: list[Inquiry]) -> dict[Inquiry, Claim]:
    answers = model.infer([inquiry.pair for inquiry in asked if inquiry.pair])
    claims = {inquiry: _claim(inquiry, answers[inquiry.pair] if inquiry.pair else None) for inquiry in asked}
    doubted = [
        inquiry for inquiry in asked if inquiry.loose and claims[inquiry].verdict is Support.UNSUPPORTED
    ]
    remarks = general_remarks(model, {inquiry.statement.text for inquiry in doubted})
    for inquiry in doubted:
        if inquiry.statement.text in remarks:
            claims[inquiry] = replace(claims[inquiry], verdict=Support.NOT_A_CLAIM, evidence=None, score=None)
    return claims


def _claim(inquiry: Inquiry, answer: Inference | None) -> Claim:
    span = inquiry.statement.span
    if inquiry.statement.role is Role.NONE:
        return Claim(span.text, Support.NOT_A_CLAIM, start=span.start, end=span.end)
    score = round(inquiry.support(answer.entailment), 4) if answer else 1.0
    if answer is None or score >= _STANDS:
        verdict = Support.SUPPORTED
    elif not inquiry.loose and (inquiry.opposed or answer.contradiction > 0.5):
        verdict = Support.CONTRADICTED
    else:
        verdict = Support.UNSUPPORTED
    return Claim(span.text, verdict, inquiry.evidence, score, span.start, span.end)


def _judgement(claims: list[Claim]) -> Judgement:
    scores = [claim.score for claim in claims if claim.score is not None]
    faults = sum(claim.verdict in _FAULTS for claim in claims)
    reason = (
        f"{len(scores) - faults} of {len(scores)} claims are supported." if scores else "It claims nothing."
    )
    return Judgement(min(scores, default=1.0), reason, tuple(claims))
