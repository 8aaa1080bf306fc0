"""Recorded rows with their verdicts, and the removal of personal data from the few that are shown."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from factbound.guard.errors import InputError
from factbound.guard.locations import Location, locate, reaching
from factbound.guard.rows import Row
from factbound.guard.serialising import dumps, loads
from factbound.guard.store import read_traces
from factbound.guard.store.lines import in_utc
from factbound.guard.store.reading import Record
from factbound.guard.turns import follow, memo
from factbound.guard.verdict import Finding
from factbound.scoring.files import first_keys
from factbound.scoring.privacy import Scrubber
from factbound.scoring.running import Scorer


def is_store(location: Location) -> bool:
    """A traces folder or one of its segments. Whatever cannot be found is left to their reader to name."""
    with reaching(location):
        if not locate(location).is_file():
            return True
    keys = first_keys(location)
    # A segment's first line may be torn.
    return str(location).endswith(".jsonl") if keys is None else keys >= {"id", "time", "verdict"}


@dataclass(frozen=True)
class CheckedNow:
    """Rows that no guard saw, such as another tool's export, read as a store of traces is."""

    rows: Iterable[Row]
    scorer: Scorer
    torn: int = 0

    def records(self) -> Iterator[Record]:
        return (loads(dumps(result.row.to_json())) for result in self.scorer.score(self.rows))

    def to_row(self, record: Record) -> Row:
        return Row.from_json(record)


def scrubbed(rows: Sequence[Row], stores: Iterable[Location], scrubber: Scrubber) -> list[Row]:
    """A reply can repeat what only another turn shows to be personal, so its conversation is looked up."""
    past: dict[str | None, list[tuple[str, bytes]]] = {
        row.conversation: [] for row in rows if row.conversation
    }
    days = [in_utc(row.time).date() for row in rows if row.time]
    for location in stores if past and days else ():
        traces = read_traces(location, since=min(days) - timedelta(days=1), until=max(days))
        for record in traces.records():
            if record.get("conversation") in past:
                past[record["conversation"]].append((record["time"], memo(traces.to_row(record))))

    def scrub(row: Row) -> Row:
        turns = sorted(past.get(row.conversation, ()))
        turn = follow(row, [data for time, data in turns if time <= (row.time or "")])
        return scrubber.scrub(turn.row, turn.earlier_queries)

    return list(map(scrub, rows))


def with_whole_offsets(row: Row) -> Row:
    """A trace may have been through an editor or a data frame, so an offset of 6.0 is read as 6."""
    if row.verdict is None:
        return row

    def mended(found: Iterable[Finding]) -> tuple[Finding, ...]:
        return tuple(
            replace(each, start=_whole(each.start, row), end=_whole(each.end, row)) for each in found
        )

    verdict = replace(row.verdict, findings=mended(row.verdict.findings), doubts=mended(row.verdict.doubts))
    return replace(row, verdict=verdict)


def _whole(offset: object, row: Row) -> int:
    if isinstance(offset, int | float) and offset >= 0 and offset % 1 == 0:
        return int(offset)
    raise InputError(f"row {row.id!r} has a finding at {offset!r}. Offsets are whole numbers, from 0.")
