"""A trace's own findings, which are used as recorded and may have been through an editor or a data frame."""

from dataclasses import replace

from factbound.guard.errors import InputError
from factbound.guard.rows import Row


def with_whole_offsets(row: Row) -> Row:
    """An offset of 6.0 is read as 6."""
    if row.verdict is None:
        return row
    findings = tuple(
        replace(finding, start=_whole(finding.start, row), end=_whole(finding.end, row))
        for finding in row.verdict.findings
    )
    return replace(row, verdict=replace(row.verdict, findings=findings))


def _whole(offset: object, row: Row) -> int:
    if isinstance(offset, int | float) and offset >= 0 and offset % 1 == 0:
        return int(offset)
    raise InputError(f"row {row.id!r} has a finding at {offset!r}. Offsets are whole numbers, from 0.")
