"""The traffic summary on a terminal."""

from collections.abc import Iterable, Iterator, Mapping

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from factbound.guard.rows import Row
from factbound.guard.store.lines import in_utc
from factbound.guard.verdict import Finding
from factbound.replay.traffic.summary import Tally, Traffic
from factbound.scoring.reports.terminal import highlight, safe
from factbound.scoring.statistics import percent

DAYS_SHOWN = 14
QUERY_CHARACTERS = 300
CONTEXT_CHARACTERS = 300


def overview(traffic: Traffic) -> Iterator[RenderableType]:
    total = traffic.total
    first, last = min(traffic.days), max(traffic.days)
    days = f"on {first}" if first == last else f"from {first} to {last}"
    yield Text(f"Replies {days} (UTC): {total.replies:,.0f}", "bold")
    if round(total.replies) != traffic.rows:
        yield Text(f"The store was sampled: counts are estimated from {traffic.rows:,} rows.")
    yield Text(f"Pass rate: {_pass_rate(total)} ({total.passed:,.0f} of {total.checked:,.0f} checked)")
    yield Text(f"Unchecked: {_unchecked(total)} ({total.unchecked:,.0f} of {total.replies:,.0f})")
    if traffic.replaced:
        yield Text(f"Replaced by the fallback: {traffic.replaced:,.0f}")
    if traffic.torn:
        yield Text(f"Torn lines skipped: {traffic.torn:,}")

    if len(traffic.days) > 1:
        rows = [
            (str(day), f"{tally.replies:,.0f}", _pass_rate(tally), f"{tally.failed:,.0f}", _unchecked(tally))
            for day, tally in sorted(traffic.days.items())[-DAYS_SHOWN:]
        ]
        yield _table("Day", ["Replies", "Pass rate", "Failed", "Unchecked"], rows)
    if traffic.causes:
        causes = [(cause, count, traffic.reasons[cause]) for cause, count in _commonest(traffic.causes)]
        yield _table("Unchecked because", ["Replies"], causes, remark="Latest reason")
    if traffic.kinds:
        yield _table("Kind", ["Findings"], _commonest(traffic.kinds))


def failure(row: Row) -> RenderableType:
    findings = row.verdict.findings if row.verdict is not None else ()
    heading = [f"{in_utc(row.time):%Y-%m-%d %H:%M:%S}" if row.time else "", f"id {row.id}"]
    if row.trace_id:
        heading.append(f"trace {row.trace_id}")
    if row.replaced:
        heading.append("replaced")

    details = Table.grid(padding=(0, 2))
    details.add_column(style="dim", no_wrap=True)
    details.add_column(overflow="fold")
    if row.query:
        cut = "…" if len(row.query) > QUERY_CHARACTERS else ""
        details.add_row("query", Text(safe(row.query[:QUERY_CHARACTERS]) + cut))
    details.add_row("response", _excerpt(row.response or "", findings))
    for finding in findings:
        details.add_row(Text(safe(finding.kind)), _explain(finding))
    return Group(Text(), Text(safe("  ".join(heading)), "bold"), Padding.indent(details, 2))


def _excerpt(response: str, findings: tuple[Finding, ...]) -> Text:
    """The part of a long reply that holds the wrong words."""
    marked = [finding for finding in findings if finding.text]
    start = max(min((finding.start for finding in marked), default=0) - CONTEXT_CHARACTERS, 0)
    end = max((finding.end for finding in marked), default=0) + CONTEXT_CHARACTERS
    text = highlight(response, findings)[start:end]
    return Text.assemble("…" if start else "", text, "…" if end < len(response) else "")


def _explain(finding: Finding) -> Text:
    """In words as well as in colour, which a log loses."""
    expected = (safe(f'"{finding.expected}"'), "green")
    if not finding.text:
        return Text.assemble("does not mention ", expected if finding.expected else "it")
    said = (safe(f'"{finding.text}"'), "red")
    if finding.expected:
        return Text.assemble(said, ", but the facts say ", expected)
    return Text.assemble(said, " is not in the facts")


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
    return percent(tally.passed / tally.checked) if tally.checked else "unknown"


def _unchecked(tally: Tally) -> str:
    return percent(tally.unchecked / tally.replies)
