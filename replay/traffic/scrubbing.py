"""Removing personal data from the few rows that are shown."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from factbound.guard.locations import Location
from factbound.guard.rows import Row
from factbound.guard.store import read_traces
from factbound.guard.store.lines import in_utc
from factbound.scoring.privacy import Scrubber


def scrubbed(rows: Sequence[Row], locations: Iterable[Location], scrubber: Scrubber) -> list[Row]:
    """A reply can repeat an address from an earlier turn, so the user's other turns are looked up."""
    said: dict[str | None, list[str]] = {row.conversation: [] for row in rows if row.conversation}
    if said:
        days = [in_utc(row.time).date() for row in rows if row.time]
        for location in locations:
            for record in read_traces(
                location, since=min(days) - timedelta(days=1), until=max(days)
            ).records():
                if record.get("conversation") in said and record.get("query"):
                    said[record["conversation"]].append(record["query"])
    return [scrubber.scrub(row, said.get(row.conversation, ())) for row in rows]
