"""The judge that runs on this machine: an NLI model, asked about one short claim at a time."""

import asyncio
import math
import threading
from collections.abc import Mapping, Sequence
from functools import cache

from factbound.scoring.claims.filter import Role
from factbound.scoring.judges.base import Case, Claim, Identity, JudgeError, Judgement, Scale, Support
from factbound.scoring.judges.local.inquiry import Inquiry, inquiries
from factbound.scoring.judges.local.model import Inference, Model, Pair

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_load = cache(Model)
_ONE_BATCH_AT_A_TIME = threading.Lock()
OFFER, GENERAL = "This describes what a business or product offers.", "This is general advice or sympathy."


class LocalJudge:
    scale = Scale(0.0, 1.0, 0.5)
    batch_size = 64

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.model = model
        self.identity = Identity("local", model, "0")

    async def judge(self, cases: Sequence[Case]) -> Sequence[Judgement | JudgeError]:
        return await asyncio.to_thread(self._judge, cases)

    def _judge(self, cases: Sequence[Case]) -> list[Judgement | JudgeError]:
        replies = [inquiries(case) for case in cases]
        every = [inquiry for reply in replies for inquiry in reply]
        with _ONE_BATCH_AT_A_TIME:
            model = _load(self.model)
            answers = model.infer([inquiry.pair for inquiry in every if inquiry.pair])
            loose = [i.statement.text for i in every if not i.tied and support(i, answers) < 0.5]
            answers |= model.infer([Pair(text, label) for text in loose for label in (OFFER, GENERAL)])
        general = {
            t for t in loose if answers[Pair(t, GENERAL)].entailment > answers[Pair(t, OFFER)].entailment
        }
        return [_judgement([_claim(inquiry, answers, general) for inquiry in reply]) for reply in replies]


def support(inquiry: Inquiry, answers: Mapping[Pair, Inference]) -> float:
    if inquiry.pair is None:
        return 1.0
    odds = answers[inquiry.pair].entailment
    new = len(inquiry.new_words)
    if inquiry.prose:
        odds += 9.5 - 0.5 * new - 10 * new / (len(inquiry.words) + 3)
    elif not new and not inquiry.opposed:
        odds += 5
    return 1 / (1 + math.exp(-odds))


def _claim(inquiry: Inquiry, answers: Mapping[Pair, Inference], general: set[str]) -> Claim:
    span = inquiry.statement.span
    if inquiry.statement.role is Role.NONE or (not inquiry.tied and inquiry.statement.text in general):
        return Claim(span.text, Support.NOT_A_CLAIM, start=span.start, end=span.end)
    score = support(inquiry, answers)
    verdict = Support.SUPPORTED if score >= 0.5 else Support.UNSUPPORTED
    return Claim(span.text, verdict, inquiry.evidence, round(score, 4), span.start, span.end)


def _judgement(claims: list[Claim]) -> Judgement:
    scores = [claim.score for claim in claims if claim.score is not None]
    faults = [claim for claim in claims if claim.verdict in (Support.CONTRADICTED, Support.UNSUPPORTED)]
    reason = "; ".join(f"{claim.verdict}: {claim.text}" for claim in faults) or "Every claim is supported."
    return Judgement(min(scores, default=1.0), reason, tuple(claims))
