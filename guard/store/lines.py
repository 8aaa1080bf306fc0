"""A row as one line of a segment."""

from datetime import UTC, datetime
from typing import NamedTuple

from factbound.guard.rows import Row
from factbound.guard.serialising import dumps
from factbound.guard.store.histories import Place, places_in

MAX_LINE = 32 * 2**20
"""No longer line is written or read."""


class Line(NamedTuple):
    time: datetime
    data: bytes
    histories: tuple[Place, ...] = ()


def to_line(row: Row, weight: float) -> Line:
    """Serialising at once keeps the facts as they were, whatever the app does with them next."""
    time = in_utc(row.time) if row.time else datetime.now(UTC)
    fields = row.to_json()
    fields["weight"] = weight
    # One spelling of the time lets readers order rows by comparing text.
    fields["time"] = time.isoformat(timespec="microseconds")
    return Line(time, dumps(fields) + b"\n", places_in(row))


def in_utc(time: str) -> datetime:
    moment = datetime.fromisoformat(time)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
