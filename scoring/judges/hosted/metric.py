"""A DeepEval metric that the caller built, as a judge. Its model and retries stay the caller's."""

import copy
import inspect
from collections.abc import Sequence
from typing import Any

from factbound.scoring.judges.base import BadReply, Case, Identity, JudgeError, Judgement, Scale, Support
from factbound.scoring.judges.cases import ask_about_doubts
from factbound.scoring.judges.hosted.deepeval import DeepEvalJudge
from factbound.scoring.judges.hosted.faithfulness import as_test_case, import_deepeval, weigh_claims
from factbound.scoring.judges.hosted.threads import in_daemon_thread


class MetricJudge:
    batch_size = 1

    def __init__(self, metric: Any) -> None:
        import_deepeval()
        self._metric = metric
        self.identity = Identity(type(metric).__name__)
        threshold = getattr(metric, "threshold", None)
        known = DeepEvalJudge.scale
        self.scale = Scale(0, 1, threshold) if known.holds(threshold) and threshold is not None else known

    async def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        return [await ask_about_doubts(await self._measure(case), case, self._rule) for case in cases]

    async def _rule(self, statement: Case) -> tuple[Support, str]:
        try:
            judgement = await self._measure(statement)
        except BadReply as error:
            return Support.UNSETTLED, str(error)
        faults = [claim.verdict for claim in judgement.claims if claim.is_fault]
        stands = self.scale.holds(judgement.score) and judgement.score >= self.scale.default_min_score
        return next(iter(faults), Support.SUPPORTED if stands else Support.UNSUPPORTED), judgement.reason

    async def _measure(self, case: Case) -> Judgement:
        # A metric keeps its last row's score, even after a failure.
        metric = copy.copy(self._metric)
        if hasattr(metric, "penalize_ambiguous_claims"):
            metric.include_reason = False  # The claims are the reason, so that call could only fail the row.
        try:
            await _run(metric, as_test_case(case))
        except Exception as error:
            # The text of a provider's error can quote the key.
            raise JudgeError(f"The metric raised {type(error.__cause__ or error).__name__}.") from error
        if isinstance(getattr(metric, "claims", None), list) and hasattr(metric, "verdicts"):
            return weigh_claims(case, metric.claims, metric.verdicts)
        high = self.scale.holds(metric.score) and metric.score >= self.scale.default_min_score
        if high and getattr(metric, "success", None) is False:
            raise JudgeError("The metric failed a high score. Use one for which higher is better.")
        return Judgement(metric.score, str(getattr(metric, "reason", None) or ""))


async def _run(metric: Any, test_case: Any) -> None:
    """`measure` patches a running event loop, so it is the last resort and gets a thread without one."""
    a_measure: Any = getattr(metric, "a_measure", None)
    if not inspect.iscoroutinefunction(a_measure):
        await in_daemon_thread(lambda: metric.measure(test_case))
    elif "_show_indicator" in inspect.signature(a_measure).parameters:
        await a_measure(test_case, _show_indicator=False)
    else:
        await a_measure(test_case)
