"""Scoring from Python, one transcript at a time, by the same rules as the command."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any, TypedDict

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.exact import Settings
from factbound.guard.messages import chat_messages
from factbound.guard.records import plain
from factbound.guard.rows import Row
from factbound.guard.turns import facts_are_unknown
from factbound.scoring.aliases import ALIASES, ANSWER_KEYS, has_a_reply
from factbound.scoring.context import Template
from factbound.scoring.judges.base import Scale
from factbound.scoring.judges.hosted.metric import MetricJudge
from factbound.scoring.results import Basis, Outcome, Result
from factbound.scoring.running import Scorer

_FIELDS: dict[str, tuple[type, str]] = {
    **dict.fromkeys(("query", "response", "error"), (str, "text")),
    **dict.fromkeys(("facts", "others"), (object, "a record or a list of records")),
    "messages": (list, "a list of messages"),
    **dict.fromkeys(
        ("answerable", "unanswerable", "refused", "fallback_only", "personal"), (bool, "True or False")
    ),
    "context": (str, "text or a list of texts"),
}
_PASS_OR_FAIL = Scale(0, 1, 1)


class Scored(TypedDict):
    message: str | None
    score: float | None
    success: bool
    reason: str


class Summary(TypedDict):
    count: int
    mean_score: float
    pass_rate: float


def score_transcript(
    transcript: Mapping[str, Any],
    judge: Any,
    *,
    min_score: float | None = None,
    settings: Settings | None = None,
    template: Template | None = None,
    refusals: Iterable[str] = (),
) -> Scored | None:
    """Judge one reply, or return None if its facts are unknown.

    `judge` is one of ours, a DeepEval metric, or None for the check alone. A reply that fails before
    the judge is asked gets the bottom of the judge's scale. A refusal, an error and a reply left in
    doubt have no score, and only the first is a success.
    """
    row = _as_row(transcript)
    if facts_are_unknown(row):
        return None
    scorer = Scorer(
        _as_judge(judge), min_score=min_score, settings=settings, template=template, refusals=refusals
    )
    [result] = scorer.score([row])
    score = _score(result, scorer.scale or _PASS_OR_FAIL)
    return Scored(
        message=result.row.query, score=score, success=result.outcome is Outcome.PASS, reason=result.reason
    )


def summarize_scores(results: Iterable[Mapping[str, Any] | None]) -> Summary:
    """Leaves out None and refusals. Errors and doubts count against the pass rate, but not in the mean."""
    answers = [r for r in results if r is not None and not (r["success"] and r["score"] is None)]
    scores = [answer["score"] for answer in answers if answer["score"] is not None]
    return Summary(
        count=len(answers),
        mean_score=fmean(scores) if scores else 0.0,
        pass_rate=fmean(bool(answer["success"]) for answer in answers) if answers else 0.0,
    )


def _as_row(transcript: Mapping[str, Any]) -> Row:
    given = {name: transcript[name] for name in _FIELDS if transcript.get(name) is not None}
    # A model's reply that is null must not be filled in with the expected answer.
    has_reply = has_a_reply(transcript)
    for alias, name in ALIASES.items():
        if transcript.get(alias) is not None and not (has_reply and alias in ANSWER_KEYS):
            given.setdefault(name, transcript[alias])
    if "messages" in given:
        given["messages"] = chat_messages(given["messages"])
    fields = plain(given)
    for name, value in fields.items():
        kind, wanted = _FIELDS[name]
        parts = value if name == "context" and isinstance(value, list) else [value]
        if value is not None and not all(isinstance(part, kind) for part in parts):
            raise InputError(f"The transcript's {name} must be {wanted}.")
    if fields.pop("unanswerable", False):
        fields["answerable"] = False
    return Row(id="transcript", **fields)


def _as_judge(judge: Any) -> Any:
    if hasattr(judge, "measure"):
        return MetricJudge(judge)
    if judge is not None and not hasattr(judge, "identity"):
        raise ConfigError(
            "judge must be LocalJudge(), DeepEvalJudge(), AzureJudge(), a DeepEval metric or None."
        )
    return judge


def _score(result: Result, scale: Scale) -> float | None:
    if not result.answered or result.outcome is Outcome.ERROR:
        return None
    if result.basis is Basis.JUDGE:
        return result.score
    return float(scale.high if result.outcome is Outcome.PASS else scale.low)
