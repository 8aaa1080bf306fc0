"""`GroundingEvaluator`, for Azure AI Evaluation's `evaluate()`. Its SDK is not needed here."""

import math
from collections.abc import Sequence
from typing import Any

from factbound.guard.errors import ConfigError
from factbound.guard.exact import Settings
from factbound.scoring.integrations.conversations import has_turns, turns_of, with_messages
from factbound.scoring.integrations.grading import ConfigPath, Grader


class GroundingEvaluator:
    """Scores 1 if the gate would pass the row, and otherwise 0. It takes `assert_grounded`'s options.

    It reads flat, agent and conversation rows. A conversation passes if each of its replies does.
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
        self._grader = Grader(
            judge=judge,
            settings=settings,
            must_mention=must_mention,
            allow_doubts=allow_doubts,
            config=config,
        )

    def __call__(
        self,
        *,
        query: Any = None,
        response: Any = math.nan,
        context: Any = None,
        facts: Any = None,
        others: Any = None,
        messages: Any = None,
        conversation: Any = None,
        answerable: Any = None,
    ) -> dict[str, Any]:
        given = {"query": query, "response": response, "context": context, "facts": facts, "others": others}
        given |= {"messages": messages, "conversation": conversation, "answerable": answerable}
        row = {name: value for name, value in given.items() if not _is_missing(value)}
        if response is None:
            row["response"] = None  # A reply that is null is not one that is still to be found in `messages`.
        try:
            grades = self._grader.grade(turns_of(row) if has_turns(row) else [with_messages(row)])
        except ConfigError:
            raise
        except ValueError as error:
            # `evaluate()` would leave a row that raised out of the mean, which would lift it.
            return _scored(False, f"The row cannot be read: {error}")
        failed = [grade for grade in grades if not grade.passed]
        return _scored(not failed, " ".join(dict.fromkeys(grade.result.reason for grade in failed or grades)))


def _scored(passed: bool, reason: str) -> dict[str, Any]:
    result = "pass" if passed else "fail"
    return {"grounding": float(passed), "grounding_result": result, "grounding_reason": reason}


def _is_missing(value: Any) -> bool:
    """`evaluate()` reads its data with pandas, which fills a row's absent fields with NaN."""
    return value is None or (isinstance(value, float) and math.isnan(value))
