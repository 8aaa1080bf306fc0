"""Offline scores as OpenTelemetry evaluation events, tied to the trace that was judged."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from importlib.metadata import entry_points
from time import time_ns
from typing import Any, cast

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from factbound.guard.errors import ConfigError
from factbound.guard.rows import Row
from factbound.guard.store.lines import in_utc
from factbound.guard.telemetry.evaluations import (
    EVENT,
    INPUT,
    OUTPUT,
    SCOPE,
    SPAN_KIND,
    Capture,
    Evaluation,
    present,
)
from factbound.guard.telemetry.live import HAS_EVENTS
from factbound.scoring.results import Basis, Outcome, Result

try:
    from opentelemetry.sdk.logs import LoggerProvider
except ImportError:  # Before OpenTelemetry 1.46.
    from opentelemetry.sdk._logs import LoggerProvider  # type: ignore[no-redef, unused-ignore]

BATCH = 256
EXPORTERS = {"http/protobuf": "otlp_proto_http", "grpc": "otlp_proto_grpc"}
HEX_IDS = re.compile(r"[0-9a-f]{32} [0-9a-f]{16}")


def exported(results: Iterable[Result]) -> Iterator[Result]:
    """The same results, each also sent to wherever the `OTEL_*` variables point, if anywhere.

    A collector's trouble is a warning. It never changes what the gate decides.
    """
    logs, spans = _Channel("logs"), _Channel("traces")
    if not (logs.exporter or spans.exporter):
        yield from results
        return
    with closing(logs), closing(spans), closing(_Scores(logs, spans)) as scores:
        for result in results:
            scores.add(result)
            yield result


class _Channel:
    """One signal's exporter. It is given up at its first failure, since each costs a timeout."""

    def __init__(self, signal: str) -> None:
        self._signal = signal
        self.exporter: Any = None
        try:
            self.exporter = _exporter(signal)
        except (ConfigError, ValueError, OSError) as error:
            self._warn(str(error))

    def send(self, batch: Any) -> None:
        if not (self.exporter and batch):
            return
        with suppress(Exception):
            if self.exporter.export(batch).name == "SUCCESS":
                return
        self._warn("the collector did not take them. Check the OTEL_EXPORTER_OTLP_* variables.")
        self.close()

    def close(self) -> None:
        if self.exporter:
            self.exporter.shutdown()
            self.exporter = None

    def _warn(self, why: str) -> None:
        print(f"Warning: scores are not exported as OpenTelemetry {self._signal}: {why}", file=sys.stderr)


def _exporter(signal: str) -> Any:
    """The signal's OTLP exporter, which reads the other variables itself, or None without an endpoint."""

    def setting(name: str) -> str | None:
        own = os.environ.get(f"OTEL_EXPORTER_OTLP_{signal.upper()}_{name}")
        return own or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}")

    chosen = os.environ.get(f"OTEL_{signal.upper()}_EXPORTER") or "otlp"
    if not setting("ENDPOINT") or "otlp" not in chosen.lower():
        return None
    protocol = setting("PROTOCOL") or "http/protobuf"
    if protocol not in EXPORTERS:
        raise ConfigError(f"the protocol is {protocol!r}. Use {' or '.join(EXPORTERS)}.")
    for found in entry_points(group=f"opentelemetry_{signal}_exporter", name=EXPORTERS[protocol]):
        return found.load()()
    package = "opentelemetry-exporter-otlp-proto-grpc" if protocol == "grpc" else "'.[otlp]'"
    raise ConfigError(f"no {protocol} exporter is installed. In a clone of factbound: pip install {package}")


class _LogBatch:
    """A log record processor that collects. The SDK's own has had several names."""

    def __init__(self) -> None:
        self.records: list[Any] = []

    def on_emit(self, record: Any) -> None:
        self.records.append(record)

    def enabled(self, *arguments: Any, **options: Any) -> bool:
        return True


class _Scores:
    """Sends batches itself: the SDK's batching drops records when a fast judge outruns it."""

    def __init__(self, logs: _Channel, spans: _Channel) -> None:
        self._logs, self._spans = logs, spans
        self._capture = Capture.of()
        self._waiting = 0

        self._log_batch = _LogBatch()
        logger_provider = LoggerProvider(shutdown_on_exit=False)
        logger_provider.add_log_record_processor(cast(Any, self._log_batch))
        self._logger = logger_provider.get_logger(SCOPE)

        self._span_batch = InMemorySpanExporter()
        tracer_provider = TracerProvider(shutdown_on_exit=False)
        tracer_provider.add_span_processor(SimpleSpanProcessor(self._span_batch))
        self._tracer = tracer_provider.get_tracer(SCOPE)

    def add(self, result: Result) -> None:
        row, evaluation = result.row, _evaluation(result)
        ours = present(
            {
                "factbound.row": row.id,
                "factbound.origin": row.origin,
                "factbound.basis": result.basis.value,
                "factbound.judge": result.setup.get("judge"),
            }
        )
        judged = _judged_span(row)
        context = trace.set_span_in_context(trace.NonRecordingSpan(judged), Context())
        attributes = evaluation.for_event(self._capture) | ours
        if HAS_EVENTS:
            self._logger.emit(event_name=EVENT, timestamp=time_ns(), context=context, attributes=attributes)

        if judged.is_valid:
            shown = row.response if self._capture.on_spans else None
            ours |= present({SPAN_KIND: "EVALUATOR", INPUT: shown, OUTPUT: evaluation.label})
            moment = _moment(row)
            self._tracer.start_span(
                "factbound.judge",
                context,
                attributes=evaluation.for_span(self._capture) | ours,
                links=[trace.Link(judged)],
                start_time=moment,
            ).end(moment)

        self._waiting += 1
        if self._waiting == BATCH:
            self._send()

    def close(self) -> None:
        self._send()

    def _send(self) -> None:
        self._logs.send(self._log_batch.records)
        self._spans.send(self._span_batch.get_finished_spans())
        self._log_batch.records = []
        self._span_batch.clear()
        self._waiting = 0


def _evaluation(result: Result) -> Evaluation:
    return Evaluation(
        name="factbound.groundedness",
        label=result.outcome.value,
        annotator="LLM" if result.basis is Basis.JUDGE else "CODE",
        score=None if result.score is None else float(result.score),
        explanation=result.reason,
        response_id=result.row.response_id,
        error_type=result.basis.value if result.outcome is Outcome.ERROR else None,
    )


def _judged_span(row: Row) -> trace.SpanContext:
    """Rows from a user's own file can hold another system's ids under the same names."""
    if not HEX_IDS.fullmatch(f"{row.trace_id} {row.span_id}"):
        return trace.INVALID_SPAN_CONTEXT
    sampled = trace.TraceFlags(trace.TraceFlags.SAMPLED)
    return trace.SpanContext(int(str(row.trace_id), 16), int(str(row.span_id), 16), True, sampled)


def _moment(row: Row) -> int:
    """The span is dated to the reply. Dated now, it would make the request seem to have lasted a day."""
    try:
        return int(in_utc(row.time or "").timestamp() * 1e9)
    except (TypeError, ValueError):
        return time_ns()
