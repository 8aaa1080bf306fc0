"""`assert_grounded`, for pytest or any other test runner."""

from collections.abc import Sequence
from typing import Any

from factbound.guard.exact import Settings
from factbound.scoring.integrations.grading import ConfigPath, Grade, Grader
from factbound.scoring.results import Basis, Outcome

_ADVICE = {
    Basis.DOUBT: "Name a judge to settle it, or pass allow_doubts=True.",
    Basis.UNKNOWN_FACTS: "Pass facts=, context= or messages=.",
}
_LONGEST_SHOWN = 600


def assert_grounded(
    response: str | None,
    facts: Any = None,
    others: Any = None,
    context: Any = None,
    query: str | None = None,
    *,
    messages: Any = None,
    answerable: bool | None = None,
    must_mention: Sequence[str] | None = None,
    settings: Settings | None = None,
    judge: Any = None,
    allow_doubts: bool = False,
    config: ConfigPath = None,
) -> None:
    """Raise AssertionError, with the wrong words and the right value, unless the gate would pass this reply.

    The settings, the judge and the reviews come from `factbound.toml` in the working folder, or from
    `config`. `judge` is a name such as "local", or one of our judges. With none, the check decides alone.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line.
    grader = Grader(
        judge=judge, settings=settings, must_mention=must_mention, allow_doubts=allow_doubts, config=config
    )
    given = {"query": query, "facts": facts, "others": others, "context": context, "messages": messages}
    [grade] = grader.grade([given | {"response": response, "answerable": answerable}])
    if not grade.passed:
        raise AssertionError(_message(grade))


def _message(grade: Grade) -> str:
    result = grade.result
    if result.row.response is None:
        return "The response is None, so there is nothing to check."
    advice = _ADVICE.get(result.basis, "") if result.outcome is Outcome.SKIPPED else ""
    reply = result.row.response
    shown = reply if len(reply) <= _LONGEST_SHOWN else f"{reply[:_LONGEST_SHOWN]}..."
    return f"{result.reason} {advice}".strip() + f"\nReply: {shown!r}"
