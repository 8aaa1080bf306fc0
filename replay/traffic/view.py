"""The traffic summary on a terminal."""

from collections.abc import Iterable, Iterator, Mapping

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from factbound.guard.rows import Row
from factbound.guard.store.lines import in_utc
from factbound.replay.traffic.summary import Tally, Traffic
from factbound.scoring.gate.faults import Fault
from factbound.scoring.reports.terminal import clip, excerpt, explained, safe
from factbound.scoring.statistics import percent

DAYS_SHOWN = 14
QUERY_CHARACTERS = 300


def overview(traffic: Traffic) -> Iterator[RenderableType]:
    total = traffic.total
    yield Text(f"Replies{_period(traffic)}: {total.replies:,.0f}", "bold")
    if round(total.replies) != traffic.rows:
        yield Text(f"The store was sampled: counts are estimated from {traffic.rows:,} rows.")
    decided = "decided" if total.doubtful else "checked"
    yield Text(f"Pass rate: {_pass_rate(total)} ({total.passed:,.0f} of {total.decided:,.0f} {decided})")
    if total.doubtful:
        yield Text(f"In doubt: {_doubtful(total)} ({total.doubtful:,.0f} of {total.replies:,.0f})")
    yield Text(f"Unchecked: {_unchecked(total)} ({total.unchecked:,.0f} of {total.replies:,.0f})")
    if traffic.replaced:
        yield Text(f"Replaced by the fallback: {traffic.replaced:,.0f}")
    if traffic.torn:
        yield Text(f"Torn lines skipped: {traffic.torn:,}")

    if len(traffic.days) > 1:
        rows = [
            (
                str(day),
                f"{tally.replies:,.0f}",
                _pass_rate(tally),
                f"{tally.failed:,.0f}",
                _unchecked(tally),
                _doubtful(tally),
            )
            for day, tally in sorted(traffic.days.items())[-DAYS_SHOWN:]
        ]
        yield _table("Day", ["Replies", "Pass rate", "Failed", "Unchecked", "In doubt"], rows)
    if traffic.causes:
        causes = [(cause, count, traffic.reasons[cause]) for cause, count in _commonest(traffic.causes)]
        yield _table("Unchecked because", ["Replies"], causes, remark="Latest reason")
    if traffic.kinds:
        yield _table("Kind", ["Findings"], _commonest(traffic.kinds))
    if traffic.doubted_kinds:
        yield _table("Kind", ["Doubts"], _commonest(traffic.doubted_kinds))


def _period(traffic: Traffic) -> str:
    if not traffic.days:
        return ""
    first, last = min(traffic.days), max(traffic.days)
    return f" on {first} (UTC)" if first == last else f" from {first} to {last} (UTC)"


def reply(row: Row) -> RenderableType:
    """A reply that failed or is in doubt, with the words at issue."""
    findings, doubts = (row.verdict.findings, row.verdict.doubts) if row.verdict is not None else ((), ())
    faults = [*map(Fault.of, findings)] or [Fault.of(doubt, doubted=True) for doubt in doubts]
    heading = [f"{in_utc(row.time):%Y-%m-%d %H:%M:%S}" if row.time else "", f"id {row.id}"]
    if row.trace_id:
        heading.append(f"trace {row.trace_id}")
    if row.replaced:
        heading.append("replaced")

    details = Table.grid(padding=(0, 2))
    details.add_column(style="dim", no_wrap=True)
    details.add_column(overflow="fold")
    if row.query:
        details.add_row("query", Text(safe(clip(row.query, QUERY_CHARACTERS))))
    details.add_row("response", excerpt(row.response or "", faults))
    for fault in faults:
        details.add_row(Text(safe(fault.kind)), explained(fault))
    return Group(Text(), Text(safe("  ".join(heading)), "bold"), Padding.indent(details, 2))


def _table(label: str, numbers: list[str], rows: Iterable[Iterable[str]], remark: str = "") -> RenderableType:
    table = Table(box=None, pad_edge=False)
    table.add_column(label, no_wrap=True)
    for name in numbers:
        table.add_column(name, justify="right", no_wrap=True)
    if remark:
        table.add_column(remark, overflow="fold")
    for row in rows:
        table.add_row(*(Text(safe(cell)) for cell in row))
    return Group(Text(), table)


def _commonest(counts: Mapping[str, float]) -> list[tuple[str, str]]:
    return [(name, f"{count:,.0f}") for name, count in sorted(counts.items(), key=lambda item: -item[1])]


def _pass_rate(tally: Tally) -> str:
    return percent(tally.passed / tally.decided) if tally.decided else "unknown"


def _unchecked(tally: Tally) -> str:
    return percent(tally.unchecked / tally.replies)


def _doubtful(tally: Tally) -> str:
    return percent(tally.doubtful / tally.replies)
