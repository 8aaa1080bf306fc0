"""The trace store: JSON Lines segments, one per process and day, in a folder or in object storage."""

from factbound.guard.store.reading import Traces, read_traces
from factbound.guard.store.recording import TraceStore

__all__ = ["TraceStore", "Traces", "read_traces"]
