"""Judge transcripts against their facts, and decide on a release."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from factbound.scoring.context import build_retrieval_context
    from factbound.scoring.integrations.assertions import assert_grounded
    from factbound.scoring.integrations.azure import GroundingEvaluator
    from factbound.scoring.integrations.deepeval import GroundingMetric as GroundingMetric
    from factbound.scoring.judges.hosted.azure import AzureJudge
    from factbound.scoring.judges.hosted.deepeval import DeepEvalJudge
    from factbound.scoring.judges.local import LocalJudge
    from factbound.scoring.transcripts import score_transcript, summarize_scores

# GroundingMetric is left out, since `import *` would then need DeepEval, and would load it.
__all__ = [
    "AzureJudge",
    "DeepEvalJudge",
    "GroundingEvaluator",
    "LocalJudge",
    "assert_grounded",
    "build_retrieval_context",
    "score_transcript",
    "summarize_scores",
]

# Loaded on first use, so that importing one small module of this package does not load them all.
_HOMES = {
    "AzureJudge": "judges.hosted.azure",
    "DeepEvalJudge": "judges.hosted.deepeval",
    "GroundingEvaluator": "integrations.azure",
    "GroundingMetric": "integrations.deepeval",
    "LocalJudge": "judges.local",
    "assert_grounded": "integrations.assertions",
    "build_retrieval_context": "context",
    "score_transcript": "transcripts",
    "summarize_scores": "transcripts",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
