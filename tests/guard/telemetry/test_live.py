"""The live signals, exported by the real OTLP exporters to a receiver on loopback."""

import pytest
from opentelemetry import metrics, trace
from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator

from factbound.guard.rows import Row
from factbound.guard.store import TraceStore
from factbound.guard.telemetry import Telemetry
from factbound.guard.telemetry.live import HAS_EVENTS, logs
from factbound.guard.verdict import Finding, Verdict
from tests.support.collector import attributes, collecting

try:
    from opentelemetry.exporter.otlp.proto.http.log_exporter import OTLPLogExporter
    from opentelemetry.sdk.logs import LoggerProvider
    from opentelemetry.sdk.logs.export import SimpleLogRecordProcessor
except ImportError:
    from opentelemetry.exporter.otlp.proto.http._log_exporter import OTLPLogExporter
    from opentelemetry.sdk._logs import LoggerProvider
    from opentelemetry.sdk._logs.export import SimpleLogRecordProcessor

needs_events = pytest.mark.skipif(not HAS_EVENTS, reason="this OpenTelemetry cannot make events")

REPLY = "Go to Oak Clinic"
FAIL = Verdict(False, (Finding("name", 6, 16, "Oak Clinic", "Elm Clinic"),))
CHECK = {"seconds": 0.002, "route": "/chat", "response": REPLY}


@pytest.fixture
def collector():
    with collecting() as collector:
        yield collector


@pytest.fixture
def providers(collector):
    tracers, loggers = TracerProvider(), LoggerProvider()
    tracers.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(f"{collector.url}/v1/traces")))
    loggers.add_log_record_processor(SimpleLogRecordProcessor(OTLPLogExporter(f"{collector.url}/v1/logs")))
    meters = MeterProvider([PeriodicExportingMetricReader(OTLPMetricExporter(f"{collector.url}/v1/metrics"))])
    providers = {"tracer_provider": tracers, "meter_provider": meters, "logger_provider": loggers}
    yield providers
    for provider in providers.values():
        provider.shutdown()


@needs_events
def test_a_check_is_one_span_and_one_event_under_the_request(collector, providers):
    with providers["tracer_provider"].get_tracer("app").start_as_current_span("POST /chat"):
        ids = Telemetry(**providers).record(FAIL, replaced=True, **CHECK)

    check, request = collector.spans
    assert ids == (request.trace_id.hex(), check.span_id.hex())
    assert (check.name, check.parent_span_id, check.status.code) == ("factbound.check", request.span_id, 0)
    assert check.end_time_unix_nano - check.start_time_unix_nano == 2_000_000
    evaluation = {
        "gen_ai.evaluation.name": "factbound.check",
        "gen_ai.evaluation.score.label": "fail",
        "gen_ai.evaluation.score.value": 0.0,
    }
    assert attributes(check) == evaluation | {
        "openinference.span.kind": "GUARDRAIL",
        "output.value": "fail: name",
        "evaluations.0.evaluation.name": "factbound.check",
        "evaluations.0.evaluation.label": "fail",
        "evaluations.0.evaluation.score": 0.0,
        "evaluations.0.evaluation.annotator_kind": "CODE",
        "http.route": "/chat",
        "factbound.verdict": "fail",
        "factbound.kinds": ["name"],
        "factbound.replaced": True,
    }
    [event] = collector.events
    assert (event.event_name, event.span_id) == ("gen_ai.evaluation.result", request.span_id)
    assert attributes(event) == evaluation


@needs_events
def test_a_crashed_check_is_an_error_without_a_score(collector, providers):
    Telemetry(**providers).record(Verdict.unchecked("fault", "It crashed."), error_type="KeyError", **CHECK)
    [span], [event] = collector.spans, collector.events
    assert span.status.code == span.status.STATUS_CODE_ERROR
    assert event.span_id == span.span_id
    assert attributes(event) == {
        "gen_ai.evaluation.name": "factbound.check",
        "gen_ai.evaluation.score.label": "unchecked",
        "error.type": "KeyError",
    }


def test_metrics_count_verdicts_kinds_time_drops_and_faults(collector, providers, tmp_path):
    telemetry = Telemetry(**providers)
    for verdict in (Verdict(True), Verdict(True), FAIL, Verdict.unchecked("no_facts", "")):
        telemetry.record(verdict, **CHECK)
    TraceStore(tmp_path, telemetry=telemetry, retention_days=None).add(Row(id="a", time="not a time"))
    providers["meter_provider"].force_flush()

    def counts(name, key):
        return {attributes(point).get(key): point.as_int for point in collector.metrics[name].sum.data_points}

    assert counts("factbound.checks", "factbound.verdict") == {"pass": 2, "fail": 1, "unchecked": 1}
    assert counts("factbound.checks", "factbound.cause")["no_facts"] == 1
    assert counts("factbound.findings", "factbound.kind") == {"name": 1}
    assert counts("factbound.traces.dropped", "factbound.cause") == {"unrecordable": 1}
    assert counts("factbound.faults", "factbound.where") == {"dropped traces": 1}
    [durations] = collector.metrics["factbound.check.duration"].histogram.data_points
    assert (durations.count, durations.sum) == (4, pytest.approx(0.008))
    assert durations.explicit_bounds[0] < 0.001
    assert b"Clinic" not in collector.raw


@needs_events
@pytest.mark.parametrize(
    ("variable", "option", "on_span", "on_event"),
    [
        ("", None, False, False),
        ("NO_CONTENT", None, False, False),
        ("true", None, True, True),
        ("SPAN_AND_EVENT", None, True, True),
        ("SPAN_ONLY", None, True, False),
        ("EVENT_ONLY", None, False, True),
        ("true", False, False, False),
        ("", True, True, True),
    ],
)
def test_content_is_sent_only_where_asked(
    collector, providers, monkeypatch, variable, option, on_span, on_event
):
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", variable)
    Telemetry(**providers, capture_content=option).record(FAIL, **CHECK)
    assert ("Clinic" in str(collector.spans), "Clinic" in str(collector.events)) == (on_span, on_event)


def test_half_an_emoji_does_not_cost_the_span(collector, providers):
    Telemetry(**providers, capture_content=True).record(FAIL, **CHECK | {"response": "Oak \ud83d"})
    assert attributes(collector.spans[0])["input.value"] == "Oak ?"


def test_a_broken_provider_is_a_fault_and_no_more():
    class Broken(RandomIdGenerator):
        def generate_span_id(self):
            raise RuntimeError

    telemetry = Telemetry(TracerProvider(id_generator=Broken()))
    assert telemetry.record(FAIL, **CHECK) == (None, None)
    assert telemetry.faults.counts == {"telemetry": 1}


def test_the_global_providers_are_left_alone():
    def global_providers():
        return trace.get_tracer_provider(), metrics.get_meter_provider(), logs.get_logger_provider()

    before = global_providers()
    telemetry = Telemetry()
    telemetry.record(FAIL, **CHECK)
    assert global_providers() == before
    assert not telemetry.faults.counts


def test_a_doubt_is_neither_a_pass_nor_a_failure_and_names_its_response(collector, providers):
    telemetry = Telemetry(**providers)
    telemetry.record(Verdict.of((), FAIL.findings), response_id="chatcmpl-7", **CHECK)
    telemetry.hook_dropped("timeout")
    providers["meter_provider"].force_flush()

    [span] = map(attributes, collector.spans)
    assert (span["output.value"], span["factbound.doubted_kinds"]) == ("doubt: name", ["name"])
    assert len(collector.events) == HAS_EVENTS
    for said in (span, *map(attributes, collector.events)):
        assert (said["gen_ai.evaluation.score.label"], said["gen_ai.response.id"]) == ("doubt", "chatcmpl-7")
        assert "gen_ai.evaluation.score.value" not in said
    for name in ("factbound.doubts", "factbound.hooks.dropped"):
        assert [point.as_int for point in collector.metrics[name].sum.data_points] == [1]
    assert "factbound.findings" not in collector.metrics and not telemetry.faults.counts
