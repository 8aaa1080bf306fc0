"""A row as one line of a segment."""

import json
from dataclasses import asdict, is_dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson

from factbound.guard.rows import Row


class Line(NamedTuple):
    time: datetime
    data: bytes


def to_line(row: Row, weight: float) -> Line:
    """Serialising at once keeps the facts as they were, whatever the app does with them next."""
    time = in_utc(row.time) if row.time else datetime.now(UTC)
    fields = row.to_json()
    fields["weight"] = weight
    # One spelling of the time lets readers order rows by comparing text.
    fields["time"] = time.isoformat(timespec="microseconds")
    try:
        data = orjson.dumps(fields, default=_plain, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:
        data = _dump_leniently(fields)
    return Line(time, data)


def in_utc(time: str) -> datetime:
    moment = datetime.fromisoformat(time)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _dump_leniently(fields: dict[str, Any]) -> bytes:
    """A client can send what orjson refuses, such as half an emoji, and must not escape the record by it.

    Half a surrogate pair becomes one `?`, so that findings keep their offsets. NaN becomes null.
    """
    finite = json.loads(json.dumps(fields, default=_plain), parse_constant=lambda _: None)
    return json.dumps(finite, ensure_ascii=False).encode(errors="replace") + b"\n"


def _plain(value: Any) -> Any:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)
