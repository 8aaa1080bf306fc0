"""`GroundingMetric`, for DeepEval's `evaluate`, `assert_test` and `deepeval test run`."""

import asyncio
from collections.abc import Sequence
from typing import Any

from factbound.guard.errors import needs_extra
from factbound.guard.exact import Settings
from factbound.scoring.integrations.conversations import tool_messages
from factbound.scoring.integrations.grading import ConfigPath, Grader
from factbound.scoring.results import Outcome

with needs_extra("deepeval"):
    from deepeval.metrics import BaseMetric


class GroundingMetric(BaseMetric):  # type: ignore[misc]
    """Scores 1 if the gate would pass the test case, and otherwise 0. It takes `assert_grounded`'s options.

    The facts are the case's `retrieval_context` (or else its `context`), the outputs of its `tools_called`,
    and `facts`, `others` and `messages` in its `metadata`.
    """

    def __init__(
        self,
        *,
        judge: Any = None,
        settings: Settings | None = None,
        must_mention: Sequence[str] | None = None,
        allow_doubts: bool = False,
        config: ConfigPath = None,
    ) -> None:
        # DeepEval copies a metric for each case, by passing these attributes to the constructor again.
        self.judge, self.settings, self.must_mention = judge, settings, must_mention
        self.allow_doubts, self.config = allow_doubts, config
        self.threshold, self.include_reason, self.verbose_mode = 1.0, True, False

    @property
    def __name__(self) -> str:
        return "Grounding"

    def measure(self, test_case: Any, *args: Any, **kwargs: Any) -> float:
        return self._measure(test_case)

    async def a_measure(self, test_case: Any, *args: Any, **kwargs: Any) -> float:
        return await asyncio.to_thread(self._measure, test_case)

    def _measure(self, test_case: Any) -> float:
        self.score, self.success = 0.0, False  # A fault must not leave the last case's pass behind.
        grader = Grader(
            judge=self.judge,
            settings=self.settings,
            must_mention=self.must_mention,
            allow_doubts=self.allow_doubts,
            config=self.config,
        )
        [grade] = grader.grade([_turn(test_case)])
        self.score, self.success, self.reason = float(grade.passed), grade.passed, grade.result.reason
        self.error = grade.result.reason if grade.result.outcome is Outcome.ERROR else None
        self.evaluation_model = grade.result.setup.get("model")
        return self.score


def _turn(case: Any) -> dict[str, Any]:
    found = case.context if case.retrieval_context is None else case.retrieval_context
    calls = tool_messages(case.tools_called)
    metadata = case.metadata or {}
    return {
        "query": case.input,
        "response": case.actual_output,
        "context": found
        and [each if isinstance(each, str) else f"{each.source}: {each.context}" for each in found],
        "messages": [{"role": "user", "content": case.input}, *calls] if calls else None,
    } | {name: metadata[name] for name in ("facts", "others", "messages", "answerable") if name in metadata}
