from dataclasses import replace

import pytest

from factbound.guard.rows import Row
from factbound.guard.store import TraceStore
from factbound.guard.telemetry.live import HAS_EVENTS
from factbound.scoring import telemetry
from factbound.scoring.results import Basis, Outcome, Result
from factbound.scoring.telemetry import exported
from tests.support.collector import attributes, collecting

needs_events = pytest.mark.skipif(not HAS_EVENTS, reason="this OpenTelemetry cannot make events")

TRACE, SPAN = "ab" * 16, "cd" * 8
ROW = Row(
    id="a", response="Oak Clinic", origin="trace", trace_id=TRACE, span_id=SPAN, time="2026-03-01T00:00Z"
)
FAILED = Result(
    row=ROW,
    outcome=Outcome.FAIL,
    basis=Basis.JUDGE,
    reason="Not Oak Clinic",
    score=2,
    setup={"judge": "azure"},
)


@pytest.fixture
def collector(monkeypatch):
    with collecting() as collector:
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url)
        yield collector


@needs_events
def test_a_score_is_an_event_and_a_span_on_the_judged_trace(collector, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "api-key=k")
    monkeypatch.setenv("OTEL_SERVICE_NAME", "nightly-audit")
    assert list(exported([FAILED])) == [FAILED]

    [event], [span] = collector.events, collector.spans
    assert (event.event_name, event.trace_id.hex(), event.span_id.hex()) == (
        "gen_ai.evaluation.result",
        TRACE,
        SPAN,
    )
    assert attributes(event) == {
        "gen_ai.evaluation.name": "factbound.groundedness",
        "gen_ai.evaluation.score.label": "fail",
        "gen_ai.evaluation.score.value": 2.0,
        "factbound.row": "a",
        "factbound.origin": "trace",
        "factbound.basis": "judge",
        "factbound.judge": "azure",
    }
    assert (span.trace_id.hex(), span.parent_span_id.hex(), span.links[0].span_id.hex()) == (
        TRACE,
        SPAN,
        SPAN,
    )
    assert attributes(span)["openinference.span.kind"] == "EVALUATOR"
    assert span.end_time_unix_nano == 1772323200 * 10**9
    assert all(
        headers["api-key"] == "k" and b"nightly-audit" in body for _, headers, body in collector.requests
    )
    assert b"Clinic" not in collector.raw


@needs_events
def test_the_reason_is_sent_when_content_is_asked_for(collector, monkeypatch):
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    list(exported([FAILED]))
    assert attributes(collector.events[0])["gen_ai.evaluation.explanation"] == "Not Oak Clinic"


@needs_events
def test_a_judge_error_has_no_score(collector):
    list(exported([replace(FAILED, outcome=Outcome.ERROR, score=None)]))
    sent = attributes(collector.events[0])
    assert sent["error.type"] == "judge" and "gen_ai.evaluation.score.value" not in sent


@needs_events
@pytest.mark.parametrize("trace_id", [None, "req-17", 17])
def test_a_row_without_a_trace_is_an_event_alone(collector, trace_id):
    list(exported([replace(FAILED, row=replace(ROW, trace_id=trace_id))]))
    assert ([event.trace_id for event in collector.events], collector.spans) == ([b""], [])


@needs_events
def test_no_score_is_lost_between_batches(collector, monkeypatch):
    monkeypatch.setattr(telemetry, "BATCH", 4)
    list(exported([FAILED] * 10))
    assert (len(collector.events), len(collector.spans), len(collector.requests)) == (10, 10, 6)


@needs_events
@pytest.mark.parametrize(
    ("variable", "value", "paths"),
    [
        ("OTEL_LOGS_EXPORTER", "none", ["/v1/traces"]),
        ("OTEL_TRACES_EXPORTER", "none", ["/v1/logs"]),
        ("OTEL_SDK_DISABLED", "true", []),
    ],
)
def test_the_standard_switches_are_obeyed(collector, monkeypatch, variable, value, paths):
    monkeypatch.setenv(variable, value)
    assert list(exported([FAILED])) == [FAILED]
    assert [path for path, _, _ in collector.requests] == paths


def test_without_an_endpoint_no_exporter_is_loaded(monkeypatch):
    monkeypatch.setattr(telemetry, "entry_points", lambda **_: pytest.fail("an exporter was looked for"))
    assert list(exported([FAILED])) == [FAILED]


@needs_events
def test_a_collector_that_refuses_is_tried_once_and_changes_no_result(collector, monkeypatch, capsys):
    monkeypatch.setattr(telemetry, "BATCH", 2)
    collector.status = 401
    assert list(exported([FAILED] * 10)) == [FAILED] * 10
    assert len(collector.requests) == 2
    assert capsys.readouterr().err.count("Warning: scores are not exported") == 2


def test_a_missing_exporter_is_a_warning_with_the_install_command(collector, monkeypatch, capsys):
    monkeypatch.setattr(telemetry, "entry_points", lambda **_: [])
    assert list(exported([FAILED])) == [FAILED]
    assert "pip install '.[otlp]'" in capsys.readouterr().err


@needs_events
def test_the_gate_exports_what_it_scores_without_personal_data(collector, replay, tmp_path, monkeypatch):
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    response = "Go to Oak Hospital. I will write to ann@example.com."
    store = TraceStore(tmp_path / "traces", retention_days=None)
    store.add(replace(ROW, query="Where?", response=response, facts={"name": "Elm Clinic"}, personal=True))
    store.close()

    assert replay("gate", "--mock", "--input", "traces").code == 1
    [event] = collector.events
    assert (event.trace_id.hex(), attributes(event)["gen_ai.evaluation.score.label"]) == (TRACE, "fail")
    assert b"Oak Hospital" in collector.raw and b"ann@" not in collector.raw


def test_a_span_names_the_providers_response_with_any_opentelemetry(collector):
    list(exported([replace(FAILED, row=replace(ROW, response_id="chatcmpl-7"))]))
    assert [attributes(span)["gen_ai.response.id"] for span in collector.spans] == ["chatcmpl-7"]
