"""An OTLP receiver on loopback, which decodes what a real exporter sends."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


class Collector(ThreadingHTTPServer):
    def __init__(self, status):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status = status
        self.requests = []
        self.raw = b""

    @property
    def spans(self):
        groups = [g for sent in self._sent("traces", ExportTraceServiceRequest) for g in sent.resource_spans]
        return [span for group in groups for scope in group.scope_spans for span in scope.spans]

    @property
    def events(self):
        groups = [g for sent in self._sent("logs", ExportLogsServiceRequest) for g in sent.resource_logs]
        return [event for group in groups for scope in group.scope_logs for event in scope.log_records]

    @property
    def metrics(self):
        requests = self._sent("metrics", ExportMetricsServiceRequest)
        scopes = [scope for sent in requests for g in sent.resource_metrics for scope in g.scope_metrics]
        return {metric.name: metric for scope in scopes for metric in scope.metrics}

    def _sent(self, signal, message):
        return [message.FromString(body) for path, _, body in self.requests if path == f"/v1/{signal}"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.path, self.headers, body))
        self.server.raw += body
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def collecting(status=200):
    with Collector(status) as collector:
        threading.Thread(target=collector.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield collector
        finally:
            collector.shutdown()


def attributes(item):
    return {pair.key: _value(pair.value) for pair in item.attributes}


def _value(value):
    kind = value.WhichOneof("value")
    return (
        [_value(one) for one in value.array_value.values] if kind == "array_value" else getattr(value, kind)
    )
