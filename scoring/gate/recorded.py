"""What production answered to a request, carried inside the transcript of its replay."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from factbound.guard.errors import InputError
from factbound.guard.rows import Row
from factbound.guard.serialising import dumps, loads

KEY = "recorded_reply"
# The transcript has the same request and ids, and a stored verdict is never trusted.
_NOT_KEPT = ("ids", "verdict")


def keeping_recorded(case: Row) -> Row:
    """The case with its own reply put aside, where a replay leaves it alone. A sheet's answer is not one."""
    if KEY in case.extra or case.origin == "golden" or (case.response is None and not case.error):
        return case
    fields = loads(dumps(replace(case, extra={}, request=None).to_json()))
    kept = {name: value for name, value in fields.items() if value is not None and name not in _NOT_KEPT}
    return replace(case, extra={**case.extra, KEY: kept})


def without_recorded(row: Row) -> Row:
    """It is production text, which no result may hold."""
    if KEY not in row.extra:
        return row
    return replace(row, extra={key: value for key, value in row.extra.items() if key != KEY})


def recorded_rows(transcripts: Iterable[Row]) -> Iterator[Row]:
    for transcript in transcripts:
        if (kept := transcript.extra.get(KEY)) is None:
            continue
        try:
            row = Row.from_json(kept)
        except (TypeError, AttributeError) as error:
            raise InputError(f"row {transcript.id!r}: `{KEY}` is not as `replay send` writes it.") from error
        # The request tells the scrubber what is personal, and the query is what pairs the two rows.
        yield replace(row, id=transcript.id, query=transcript.query, request=transcript.request)
