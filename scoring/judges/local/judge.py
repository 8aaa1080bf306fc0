"""The judge that runs on this machine: an NLI model, asked about one short claim at a time."""

import asyncio
import hashlib
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from factbound.guard.errors import needs_extra
from factbound.scoring.claims import signs
from factbound.scoring.claims.filter import Role, Topic
from factbound.scoring.judges.base import Case, Claim, Identity, JudgeError, Judgement, Scale, Support
from factbound.scoring.judges.local.evidence import lines_of
from factbound.scoring.judges.local.inquiry import Inquiry
from factbound.scoring.judges.local.model import Inference, Model
from factbound.scoring.judges.local.passages import Passages
from factbound.scoring.judges.local.records import Records
from factbound.scoring.judges.local.remarks import general_remarks
from factbound.scoring.judges.local.statements import statements
from factbound.scoring.judges.local.trial import sternness

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

_STANDS = 0.5
_load = lru_cache(maxsize=1)(Model)
_MODEL_IN_USE = threading.Lock()


class LocalJudge:
    """`model` is an NLI model on Hugging Face, or a folder. A reply's score is that of its weakest claim."""

    scale = Scale(0.0, 1.0, _STANDS)
    batch_size = 64

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = model
        with needs_extra("local"):
            versions = ", ".join(f"{name} {version(name)}" for name in ("factbound", "transformers"))
        options = {"files": _digest(Path(model))} if model and Path(model).is_dir() else {}
        self.identity = Identity("local", model, versions, options)

    def load(self) -> None:
        """Download and load the model now, and not with the first batch."""
        with _MODEL_IN_USE:
            sternness(_load(self._model))

    async def judge(self, cases: Sequence[Case]) -> Sequence[Judgement | JudgeError]:
        return await asyncio.to_thread(self._judge, cases)

    def _judge(self, cases: Sequence[Case]) -> list[Judgement | JudgeError]:
        replies = [_inquiries(case) for case in cases]
        with _MODEL_IN_USE:
            claims = _decide(_load(self._model), [inquiry for reply in replies for inquiry in reply])
        return [_judgement([claims[inquiry] for inquiry in reply]) for reply in replies]


def _inquiries(case: Case) -> list[Inquiry]:
    topic = Topic.of(case.context, case.facts, case.others)
    source = (Records if topic.has_records else Passages)(case, topic, lines_of(case, topic.names))
    inquiries = []
    for statement in statements(case.response, case.query, topic):
        debris = signs.DEBRIS.search(statement.span.text)
        if statement.role is Role.NONE:
            inquiries.append(Inquiry(statement))
        elif debris and not any(debris[0] in text for text in case.context):
            inquiries.append(Inquiry(statement, broken=True))
        else:
            inquiries.append(source.inquire(statement))
    return inquiries


def _decide(model: Model, asked: list[Inquiry]) -> dict[Inquiry, Claim]:
    """Three rounds, each over all the rows at once. Only a statement that is failing goes on to the next."""
    scale = sternness(model)
    answers = model.infer([inquiry.pair for inquiry in asked if inquiry.pair])
    claims = {i: _claim(i, [answers[i.pair]] if i.pair else [], scale) for i in asked}

    doubted = [(i, i.pair, i.wider) for i in asked if i.pair and i.wider and _fails(claims[i])]
    answers |= model.infer([wider for _, _, wider in doubted if wider not in answers])
    claims |= {i: _claim(i, [answers[pair], answers[wider]], scale) for i, pair, wider in doubted}

    loose = [inquiry for inquiry in asked if inquiry.loose and _fails(claims[inquiry])]
    remarks = general_remarks(model, {i.statement.remark for i in loose if i.statement.remark})
    for inquiry in loose:
        if inquiry.statement.remark in remarks:
            claims[inquiry] = replace(claims[inquiry], verdict=Support.NOT_A_CLAIM, evidence=None, score=None)
    return claims


def _claim(inquiry: Inquiry, answers: list[Inference], scale: float) -> Claim:
    span = inquiry.statement.span
    if inquiry.statement.role is Role.NONE:
        return Claim(span.text, Support.NOT_A_CLAIM, start=span.start, end=span.end)
    score = round(inquiry.support([answer.entailment * scale for answer in answers]), 4)
    unrelated = (
        inquiry.loose and inquiry.statement.remark and any(answer.entailment < 0 for answer in answers)
    )
    if score >= _STANDS and unrelated:  # Too vague to fail, and no answer either.
        return Claim(span.text, Support.NOT_A_CLAIM, start=span.start, end=span.end)
    if score >= _STANDS:
        verdict = Support.SUPPORTED
    elif inquiry.opposed or any(answer.contradiction > 0.5 for answer in answers):
        verdict = Support.CONTRADICTED
    else:
        verdict = Support.UNSUPPORTED
    return Claim(span.text, verdict, inquiry.evidence, score, span.start, span.end)


def _fails(claim: Claim) -> bool:
    return claim.verdict in (Support.CONTRADICTED, Support.UNSUPPORTED)


def _judgement(claims: list[Claim]) -> Judgement | JudgeError:
    scores = [claim.score for claim in claims if claim.score is not None]
    if not all(0 <= score <= 1 for score in scores):
        return JudgeError("the model gave a score that is not a number; its weights may be damaged")
    supported = sum(claim.verdict is Support.SUPPORTED for claim in claims)
    reason = (
        f"Claims supported: {supported} of {len(scores)}." if scores else "It claims nothing about the facts."
    )
    return Judgement(min(scores, default=1.0), reason, tuple(claims))


def _digest(folder: Path) -> str:
    """A retrained model in the same folder must not be served the old one's cached verdicts."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
