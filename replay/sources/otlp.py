"""OTLP JSON, as exporters, the Collector and Phoenix write it, gathered into one record for each trace."""

import base64
import re
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby
from typing import Any

import orjson

from factbound.guard.errors import InputError
from factbound.guard.messages.parts import first
from factbound.guard.rows import FORMAT_VERSION
from factbound.replay.sources.records import Data, Record
from factbound.replay.sources.spans import Span, trace_row

_HIDDEN = "__REDACTED__"
_HEX = re.compile(r"[\da-f]{16}|[\da-f]{32}", re.IGNORECASE)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ODD_SHAPES = (KeyError, TypeError, AttributeError, ValueError, OverflowError, RecursionError)


def is_export(data: Data) -> bool:
    """An export request, or a page from Phoenix, which lists bare spans."""
    if not data.keys().isdisjoint(("resourceSpans", "resource_spans", "resourceLogs", "resourceMetrics")):
        return True
    return data.keys() == {"data", "next_cursor"} and isinstance(data["data"], list)


class Traces:
    """Spans are scattered over lines and files. A temporary database gathers them in flat memory."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE spans (trace, id, start, source, span, PRIMARY KEY (trace, id))")
        self.without_reply = 0

    def close(self) -> None:
        self._database.close()

    def add(self, record: Record) -> None:
        try:
            for raw in _raw_spans(record.data):
                span, trace = _span(raw), _id(_get(raw, "trace_id"))
                values = (trace, span.id, span.start, record.source, orjson.dumps(span))
                self._database.execute("INSERT OR IGNORE INTO spans VALUES (?, ?, ?, ?, ?)", values)
        except _ODD_SHAPES as error:
            raise InputError(
                f"{record.place}: this is not a span as OTLP JSON has them ({error!r})."
            ) from error

    def records(self) -> Iterator[Record]:
        """In the order in which the traces began."""
        query = "SELECT trace, source, span FROM spans ORDER BY min(start) OVER (PARTITION BY trace), trace"
        for trace, group in groupby(self._database.execute(query), key=lambda found: found[0]):
            found = list(group)
            spans = sorted((Span(**orjson.loads(span)) for *_, span in found), key=lambda span: span.end)
            try:
                data = trace_row(spans)
            except _ODD_SHAPES:
                data = {"error": "The trace's messages cannot be read. Were long attributes cut short?"}
            if data is None:
                self.without_reply += 1
                continue
            began = _EPOCH + timedelta(microseconds=min(span.start for span in spans) // 1000)
            data.update(id=trace, trace_id=trace, time=began.isoformat(timespec="microseconds"))
            yield Record(found[0][1], f"trace {trace}", data | {"version": FORMAT_VERSION, "origin": "trace"})


def _get(data: Data, name: str) -> Any:
    """OTLP spells its names in camel case, and Phoenix in snake case."""
    head, *rest = name.split("_")
    return first(data, head + "".join(map(str.title, rest)), name)


def _raw_spans(data: Data) -> Iterator[Data]:
    yield from data.get("data", ())
    for resource in _get(data, "resource_spans") or ():
        for scope in _get(resource, "scope_spans") or ():
            yield from scope.get("spans", ())


def _span(raw: Data) -> Span:
    parent = _get(raw, "parent_span_id")
    return Span(
        id=_id(_get(raw, "span_id")),
        parent=_id(parent) if parent else None,
        start=int(_get(raw, "start_time_unix_nano")),
        end=int(_get(raw, "end_time_unix_nano") or 0),
        failed=(raw.get("status") or {}).get("code") in (2, "STATUS_CODE_ERROR"),
        attributes=_pairs(raw.get("attributes")),
    )


def _id(text: str) -> str:
    """OTLP writes ids in hex, and protobuf's own JSON in base64."""
    return text.lower() if _HEX.fullmatch(text) else base64.b64decode(text, validate=True).hex()


def _pairs(pairs: list[Data] | None) -> Data:
    values = ((pair["key"], _value(pair.get("value") or {})) for pair in pairs or ())
    return {key: value for key, value in values if value is not None and value != _HIDDEN}


def _value(value: Data) -> Any:
    if (text := _get(value, "string_value")) is not None:
        return text
    if (array := _get(value, "array_value")) is not None:
        return [_value(item) for item in array.get("values") or ()]
    if (table := _get(value, "kvlist_value")) is not None:
        return _pairs(table.get("values"))
    if (number := _get(value, "int_value")) is not None:
        return int(number)
    return first(value, "doubleValue", "double_value", "boolValue", "bool_value")
