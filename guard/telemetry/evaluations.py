"""One evaluation in the words of OpenTelemetry's GenAI conventions and of OpenInference.

Both are still changing, so their names are kept here.
"""

import os
from dataclasses import dataclass
from typing import Literal

SCOPE = "factbound"
EVENT = "gen_ai.evaluation.result"
SPAN_KIND = "openinference.span.kind"
INPUT = "input.value"
OUTPUT = "output.value"
CAPTURE_VARIABLE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"

Attributes = dict[str, str | float | bool | list[str]]


@dataclass(frozen=True, slots=True)
class Capture:
    """Where the conversation's words may go."""

    on_spans: bool = False
    on_events: bool = False

    @classmethod
    def of(cls, choice: bool | None = None) -> "Capture":
        """The user's choice, or else the standard variable's."""
        if choice is not None:
            return cls(choice, choice)
        mode = os.environ.get(CAPTURE_VARIABLE, "").strip().lower()
        both = mode in ("true", "span_and_event")
        return cls(both or mode == "span_only", both or mode == "event_only")


@dataclass(frozen=True, slots=True, kw_only=True)
class Evaluation:
    name: str
    label: str
    annotator: Literal["CODE", "LLM"]
    score: float | None = None
    explanation: str | None = None
    """It quotes the reply, so it counts as content."""
    response_id: str | None = None
    error_type: str | None = None

    def for_event(self, capture: Capture) -> Attributes:
        return self._gen_ai(self.explanation if capture.on_events else None)

    def for_span(self, capture: Capture) -> Attributes:
        """The event's attributes again, for backends that take only spans."""
        explanation = self.explanation if capture.on_spans else None
        return self._gen_ai(explanation) | present(
            {
                "evaluations.0.evaluation.name": self.name,
                "evaluations.0.evaluation.label": self.label,
                "evaluations.0.evaluation.score": self.score,
                "evaluations.0.evaluation.explanation": explanation,
                "evaluations.0.evaluation.annotator_kind": self.annotator,
            }
        )

    def _gen_ai(self, explanation: str | None) -> Attributes:
        return present(
            {
                "gen_ai.evaluation.name": self.name,
                "gen_ai.evaluation.score.label": self.label,
                "gen_ai.evaluation.score.value": self.score,
                "gen_ai.evaluation.explanation": explanation,
                "gen_ai.response.id": self.response_id,
                "error.type": self.error_type,
            }
        )


def present(attributes: dict[str, str | float | bool | list[str] | None]) -> Attributes:
    """Leave out what is unknown. Protobuf refuses half a surrogate pair, and would lose the batch with it."""
    return {
        key: value.encode(errors="replace").decode() if isinstance(value, str) else value
        for key, value in attributes.items()
        if value is not None
    }
