"""Spans as real instrumentations write them (samples/write.py), and traces built to show one rule each."""

import base64
import json
from pathlib import Path

import httpx
import pytest
from google.protobuf.json_format import MessageToJson, ParseDict
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from factbound.guard.errors import InputError
from factbound.replay.sources import read_rows
from tests.replay.sources.samples.write import CHATS, PASSAGES
from tests.support.gating import read_lines, write_lines
from tests.support.servers import wait_until
from tests.support.services import Phoenix

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*.otlp.jsonl"))
LANGCHAIN = next(path for path in SAMPLES if "langchain" in path.name)
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


def as_protobuf(sample):
    """Protobuf's own JSON spells ids in base64, where OTLP has hex."""

    def ids(item):
        return {
            key: base64.b64encode(bytes.fromhex(value)).decode() if key.endswith("Id") else value
            for key, value in item.items()
        }

    lines = [json.loads(line, object_hook=ids) for line in sample.read_text().splitlines()]
    resources = [resource for line in lines for resource in line["resourceSpans"]]
    return ParseDict({"resourceSpans": resources}, ExportTraceServiceRequest())


def span(number, attributes, parent=None, start=None, **more):
    return {
        "traceId": "ab" * 16,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "startTimeUnixNano": str(number if start is None else start),
        "endTimeUnixNano": str(number + 1),
        "attributes": [{"key": key, "value": {"stringValue": value}} for key, value in attributes.items()],
        **more,
    }


def model_call(reply, prompt="Fare?"):
    return {
        "openinference.span.kind": "LLM",
        "llm.input_messages.0.message.role": "user",
        "llm.input_messages.0.message.contents.0.message_content.text": prompt,
        "llm.output_messages.0.message.content": reply,
    }


@pytest.fixture
def read(tmp_path):
    def rows(*spans):
        export = {"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]}
        return list(read_rows([write_lines(tmp_path / "spans.json", [export])]))

    return rows


@each_sample
def test_a_days_spans_can_be_audited(replay, sample):
    Path("factbound.toml").write_text("[check]\nstrict = true")
    rows = list(read_rows([sample]))
    assert [(row.query, row.response, row.personal) for row in rows] == [(*chat, True) for chat in CHATS]
    replay(
        "audit", "--input", sample, "--day", rows[0].time[:10], "--judge", "exact", "--output", "out.jsonl"
    )
    assert [result["groundedness_result"] for result in read_lines(Path("out.jsonl"))] == ["pass", "fail"]


def test_retrieved_documents_are_the_context_and_a_session_is_a_conversation():
    assert [(row.context, row.conversation) for row in read_rows([LANGCHAIN])] == [(PASSAGES, "visit-1")] * 2


@each_sample
def test_spans_read_the_same_in_any_order_across_files_and_as_protobuf_prints_them(sample, tmp_path):
    lines = read_lines(sample)[::-1]
    pages = [write_lines(tmp_path / "a.jsonl", lines[::2]), write_lines(tmp_path / "b.jsonl", lines)]
    (tmp_path / "whole.json").write_text(MessageToJson(as_protobuf(sample)))
    assert list(read_rows(pages)) == list(read_rows([tmp_path / "whole.json"])) == list(read_rows([sample]))


@pytest.mark.services
def test_an_export_from_phoenix_gives_the_same_rows(tmp_path):
    with Phoenix(tmp_path).running() as phoenix:
        for sample in SAMPLES:
            body, kind = as_protobuf(sample).SerializeToString(), {"content-type": "application/x-protobuf"}
            httpx.post(f"{phoenix.url}/v1/traces", content=body, headers=kind).raise_for_status()

        def export():
            return httpx.get(f"{phoenix.url}/v1/projects/default/spans/otlpv1", params={"limit": 1000})

        total = sum(len(read_lines(sample)) for sample in SAMPLES)
        wait_until(lambda: export().is_success and len(export().json()["data"]) == total)
        (tmp_path / "phoenix.json").write_bytes(export().content)

    def parts(paths):
        return [(row.id, row.query, row.response, row.context, row.messages) for row in read_rows(paths)]

    assert parts([tmp_path / "phoenix.json"]) == parts(SAMPLES)


def test_a_call_that_checks_the_reply_or_names_the_chat_is_not_the_reply(read):
    guardrail = span(5, {"openinference.span.kind": "GUARDRAIL"})
    [checked] = read(span(1, model_call("It is $6.")), span(3, model_call("safe"), parent=5), guardrail)
    root = span(9, {"openinference.span.kind": "CHAIN", "output.value": "It is $6."}, start=0)
    [named] = read(span(1, model_call("It is $6."), 9), span(3, model_call("Ferry fares"), 9), root)
    assert checked.response == named.response == "It is $6."


def test_a_tools_own_span_gives_its_result_and_its_failure(read):
    tool = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "cancel",
        "gen_ai.tool.call.result": "No",
    }
    [row] = read(span(1, tool, status={"code": 2}), span(3, model_call("Cancelled.")))
    assert row.messages[-1].items() >= {"name": "cancel", "content": "No", "is_error": True}.items()


def test_a_reranker_narrows_the_context(read):
    found = {f"retrieval.documents.{n}.document.content": f"Passage {n}" for n in range(12)}
    retriever = span(1, {"openinference.span.kind": "RETRIEVER", **found})
    reranker = span(2, {"reranker.output_documents.0.document.content": "Passage 7"})
    assert read(retriever, span(3, model_call("Yes.")))[0].context == list(found.values())
    assert read(retriever, reranker, span(3, model_call("Yes.")))[0].context == ["Passage 7"]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (span(1, model_call(""), status={"code": 2}), "The call to the model failed."),
        (span(1, {"gen_ai.operation.name": "chat", "gen_ai.input.messages": '[{"role": "us'}), "cut short"),
    ],
)
def test_a_failed_call_or_a_cut_attribute_is_one_error_row(read, call, error):
    assert error in read(call)[0].error


@pytest.mark.parametrize("attributes", [{"gen_ai.operation.name": "chat"}, model_call("__REDACTED__")])
def test_spans_without_content_are_refused_with_the_cause(read, attributes):
    with pytest.raises(
        InputError, match=r"no rows\. Left out 1 trace\(s\) whose spans hold no model's reply"
    ):
        read(span(1, attributes))


def test_a_span_of_another_shape_is_refused_with_its_line(read):
    with pytest.raises(InputError, match=r"spans\.json, line 1: this is not a span"):
        read({"name": "chat"})
