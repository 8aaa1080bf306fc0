"""The judge that runs on this machine: an NLI model, asked about one statement at a time."""

import asyncio
import hashlib
import threading
from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from factbound.guard.errors import needs_extra
from factbound.scoring.judges.base import Case, Identity, JudgeError, Judgement, Scale
from factbound.scoring.judges.local.reader import Reader
from factbound.scoring.judges.local.risk import FILE, fitted, risk
from factbound.scoring.judges.local.signals import inquiries, stages_of
from factbound.scoring.judges.local.verdicts import STANDS, judgement

DEFAULT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

_load = lru_cache(maxsize=1)(Reader.load)
_MODEL_IN_USE = threading.Lock()


class LocalJudge:
    """`model` is an NLI model on Hugging Face, or a folder. A reply's score is that of its weakest claim."""

    scale = Scale(0.0, 1.0, STANDS)
    batch_size = 64

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self._model = model
        with needs_extra("local"):
            versions = ", ".join(f"{name} {version(name)}" for name in ("factbound", "transformers"))
        options = {"fitted": hashlib.sha256(FILE.read_bytes()).hexdigest()[:16]}
        if model and Path(model).is_dir():
            options["files"] = _digest(Path(model))
        self.identity = Identity("local", model, versions, options)

    def load(self) -> None:
        """Download and load the model now, and not with the first batch."""
        with _MODEL_IN_USE:
            _load(self._model)

    async def judge(self, cases: Sequence[Case]) -> Sequence[Judgement | JudgeError]:
        return await asyncio.to_thread(self._judge, cases)

    def _judge(self, cases: Sequence[Case]) -> list[Judgement | JudgeError]:
        replies = [inquiries(case) for case in cases]
        pending = [inquiry for reply in replies for inquiry in reply]
        with _MODEL_IN_USE:
            reader = _load(self._model)
            for stage in stages_of(reader):
                pending = list(filter(stage.is_worth_it, pending))
                stage.measure(reader, pending)
                for inquiry in pending:
                    inquiry.risk = risk(fitted().stages[stage.name], inquiry.signals)
        return list(map(judgement, replies))


def _digest(folder: Path) -> str:
    """A retrained model in the same folder must not be served the old one's cached verdicts."""
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
