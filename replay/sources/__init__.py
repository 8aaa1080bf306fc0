"""Reading rows from traces, transcripts and question sets."""

from factbound.replay.sources.reading import Rows, read_rows
from factbound.replay.sources.selection import Selection

__all__ = ["Rows", "Selection", "read_rows"]
