"""The span, the event and the metrics of a live check."""

from inspect import signature
from time import time_ns

from opentelemetry import metrics, trace

from factbound.guard.faults import Faults
from factbound.guard.telemetry.evaluations import (
    EVENT,
    INPUT,
    OUTPUT,
    SCOPE,
    SPAN_KIND,
    Attributes,
    Capture,
    Evaluation,
    present,
)
from factbound.guard.verdict import Finding, Verdict

try:
    from opentelemetry import logs
except ImportError:  # Before OpenTelemetry 1.46.
    from opentelemetry import _logs as logs  # type: ignore[no-redef, unused-ignore]

HAS_EVENTS = "event_name" in signature(logs.Logger.emit).parameters
"""False before OpenTelemetry 1.38, whose API cannot make an event. The span has the same attributes."""

# The default buckets start at 5 seconds; a check takes a fraction of a millisecond.
BUCKETS = (0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5)


class Telemetry:
    """Reports to the given providers, or else to the global ones, which it never sets."""

    def __init__(
        self,
        tracer_provider: trace.TracerProvider | None = None,
        meter_provider: metrics.MeterProvider | None = None,
        logger_provider: logs.LoggerProvider | None = None,
        capture_content: bool | None = None,
    ) -> None:
        self._capture = Capture.of(capture_content)
        self._tracer = trace.get_tracer(SCOPE, tracer_provider=tracer_provider)
        self._logger = logs.get_logger(SCOPE, logger_provider=logger_provider)
        meter = metrics.get_meter(SCOPE, meter_provider=meter_provider)
        self._checks = meter.create_counter("factbound.checks", "{reply}", "Replies, by verdict.")
        self._findings = meter.create_counter("factbound.findings", "{finding}", "Findings, by kind.")
        self._doubts = meter.create_counter("factbound.doubts", "{doubt}", "Doubts, by kind.")
        self._hook_drops = meter.create_counter("factbound.hooks.dropped", "{call}", "Hook calls given up.")
        self._drops = meter.create_counter("factbound.traces.dropped", "{row}", "Trace rows that were lost.")
        self._duration = meter.create_histogram(
            "factbound.check.duration", "s", "Time to check.", explicit_bucket_boundaries_advisory=BUCKETS
        )
        faults = meter.create_counter("factbound.faults", "{fault}", "Faults inside the guard.")
        self.faults = Faults(lambda where: faults.add(1, {"factbound.where": where}))

    def record(
        self,
        verdict: Verdict,
        *,
        seconds: float,
        route: str,
        replaced: bool = False,
        response: str | None = None,
        response_id: str | None = None,
        error_type: str | None = None,
    ) -> tuple[str | None, str | None]:
        """Report a check that has just taken `seconds`, and return its trace and span ids. Never raises.

        `route` is the configured pattern: a real path can hold a user's id.
        """
        try:
            labels: Attributes = {"http.route": route, "factbound.verdict": verdict.label}
            if verdict.cause:
                labels["factbound.cause"] = verdict.cause
            labels["factbound.replaced"] = replaced
            self._measure(verdict, seconds, route, labels)

            ended = time_ns()
            span = self._tracer.start_span("factbound.check", start_time=ended - int(seconds * 1e9))
            if span.is_recording():
                span.set_attributes({**labels, **self._describe(verdict, response, response_id, error_type)})
                if error_type:
                    span.set_status(trace.StatusCode.ERROR)
                span.end(ended)
            if self._wants_events():
                self._emit(_evaluation(verdict, response_id, error_type), span)
            ids = span.get_span_context()
        except Exception as error:
            self.faults.report("telemetry", error)
            return None, None
        if not ids.is_valid:
            return None, None
        return trace.format_trace_id(ids.trace_id), trace.format_span_id(ids.span_id)

    def dropped(self, count: int, cause: str) -> None:
        """Count trace rows that the store lost. Never raises."""
        try:
            self._drops.add(count, {"factbound.cause": cause})
        except Exception as error:
            self.faults.report("telemetry", error)

    def hook_dropped(self, cause: str) -> None:
        """Count a call of the hook that was given up. Never raises."""
        try:
            self._hook_drops.add(1, {"factbound.cause": cause})
        except Exception as error:
            self.faults.report("telemetry", error)

    def _wants_events(self) -> bool:
        """An older logger cannot say, and gets every event."""
        enabled = getattr(self._logger, "enabled", None)
        return HAS_EVENTS and (enabled is None or bool(enabled(event_name=EVENT)))

    def _measure(self, verdict: Verdict, seconds: float, route: str, labels: Attributes) -> None:
        self._checks.add(1, labels)
        self._duration.record(seconds, {"http.route": route})
        for finding in verdict.findings:
            self._findings.add(1, {"http.route": route, "factbound.kind": finding.kind})
        for doubt in verdict.doubts:
            self._doubts.add(1, {"http.route": route, "factbound.kind": doubt.kind})

    def _describe(
        self, verdict: Verdict, response: str | None, response_id: str | None, error_type: str | None
    ) -> Attributes:
        kinds = sorted({finding.kind for finding in verdict.findings})
        doubted = sorted({doubt.kind for doubt in verdict.doubts})
        detail = ", ".join(kinds or doubted) or verdict.cause
        return _evaluation(verdict, response_id, error_type).for_span(self._capture) | present(
            {
                SPAN_KIND: "GUARDRAIL",
                INPUT: response if self._capture.on_spans else None,
                OUTPUT: f"{verdict.label}: {detail}" if detail else verdict.label,
                "factbound.kinds": kinds or None,
                "factbound.doubted_kinds": doubted or None,
            }
        )

    def _emit(self, evaluation: Evaluation, check_span: trace.Span) -> None:
        """The event belongs to the span being judged, which is the request's if there is one."""
        request_span = trace.get_current_span()
        parent = request_span if request_span.get_span_context().is_valid else check_span
        self._logger.emit(
            event_name=EVENT,
            timestamp=time_ns(),
            context=trace.set_span_in_context(parent),
            attributes=evaluation.for_event(self._capture),
        )


def _evaluation(verdict: Verdict, response_id: str | None, error_type: str | None) -> Evaluation:
    marks = [*map(_described, verdict.findings), *(f"doubt about {_described(d)}" for d in verdict.doubts)]
    return Evaluation(
        name="factbound.check",
        label=verdict.label,
        annotator="CODE",
        score=None if verdict.grounded is None else float(verdict.grounded),
        explanation="; ".join(marks) or verdict.reason,
        response_id=response_id,
        error_type=error_type,
    )


def _described(finding: Finding) -> str:
    return f"{finding.kind}: {finding.text!r}" + (
        f", expected {finding.expected!r}" if finding.expected else ""
    )
