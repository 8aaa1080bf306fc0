"""The summary on a terminal: the failures first, and the decision last, where the eye lands."""

from collections.abc import Iterator

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from factbound.guard.reviews.subjects import question_of
from factbound.scoring.gate.baseline import Change
from factbound.scoring.gate.breakdown import Breakdown
from factbound.scoring.gate.decision import Status
from factbound.scoring.gate.faults import Fault, doubts_of, faults_of
from factbound.scoring.gate.run import Entry, Run, Track, track_of
from factbound.scoring.reports.summary import GROUPS_SHOWN, UNMATCHED_SHOWN, Summary, by_kind, plural, spaced
from factbound.scoring.reports.terminal import clip, excerpt, explained, safe
from factbound.scoring.results import Result
from factbound.scoring.statistics import percent

_COLOURS = {Status.PASSED: "green", Status.FAILED: "red", Status.UNDECIDED: "yellow"}
_FAULTS_SHOWN = 5
_DOUBTS_SHOWN = 3
_ERRORS_SHOWN = 5
_IDS_SHOWN = 10
_LOG_WIDTH = 160


def print_summary(summary: Summary, files: list[str]) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    sections = (
        *map(_doubt, summary.doubts.examples[:_DOUBTS_SHOWN]),
        *map(_failure, summary.run.examples),
        _left_over(summary.run),
        *map(_breakdown, summary.run.breakdowns),
        _figures(summary),
        _baseline(summary),
        _reviews(summary),
        (_line(f"Note: {note}", "yellow") for note in summary.notes),
        map(_line, files),
        _decision(summary),
    )
    for section in sections:
        if parts := list(section):
            console.print()
            for part in parts:
                # The terminal wraps lines itself, and a log stays searchable.
                console.print(part, soft_wrap=isinstance(part, Text))


def _line(text: str, style: str = "") -> Text:
    return Text(safe(text), style)


def _failure(entry: Entry) -> Iterator[Text]:
    result = entry.result
    faults = faults_of(result)
    new = ", newly failing" if entry.change is Change.FAILING else ""
    about = f"  {track_of(result).label}{new}"
    yield Text.assemble(("FAIL ", "bold red"), _line(clip(result.row.id), "bold"), (about, "dim"))
    yield from _row(result, faults)
    if not faults or track_of(result) is not Track.CHECK:
        yield _field("reason", _line(clip(result.reason, 400)))


def _doubt(result: Result) -> Iterator[Text]:
    yield Text.assemble(("DOUBT ", "bold yellow"), _line(clip(result.row.id), "bold"))
    yield from _row(result, doubts_of(result))


def _row(result: Result, faults: list[Fault]) -> Iterator[Text]:
    if question := question_of(result.row):
        yield _field("query", _line(clip(question, 120)))
    if result.row.response:
        yield _field("reply", excerpt(result.row.response, faults))
    for fault in faults[:_FAULTS_SHOWN]:
        yield _field(fault.kind, explained(fault))
    if len(faults) > _FAULTS_SHOWN:
        yield _field("", Text(f"and {len(faults) - _FAULTS_SHOWN} more"))


def _field(name: str, value: Text) -> Text:
    return Text.assemble(_line(f"  {name:<12} ", "dim"), value)


def _left_over(run: Run) -> Iterator[Text]:
    if more := run.tally.counts["failed"] - len(run.examples):
        yield Text(f"... and {plural(more, 'more failure')}, which --report and --output list.")
    for reason, count in run.errors.most_common(_ERRORS_SHOWN):
        yield Text.assemble(("ERROR ", "bold yellow"), _line(f"{plural(count, 'row')}: {clip(reason, 400)}"))
        yield _field("id", _line(_listed(run.error_ids[reason], count)))


def _table(*headers: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for header in headers:
        table.add_column(_line(header), overflow="fold")
    return table


def _breakdown(breakdown: Breakdown) -> Iterator[RenderableType]:
    if not breakdown.found:
        return
    groups = breakdown.groups()
    table = _table(breakdown.field, "rows", "failed", "pass rate", "95% interval", "unanswered")
    for value, tally in groups[:GROUPS_SHOWN]:
        rate, unanswered = tally.passes.least, tally.unanswered().most
        table.add_row(
            _line(clip(value, 40)),
            f"{tally.counts.total():,}",
            f"{tally.counts['failed']:,}",
            *((percent(rate.value), rate.interval) if rate.total else ("-", "")),
            percent(unanswered.value) if unanswered.total else "-",
        )
    yield table
    if len(groups) > GROUPS_SHOWN:
        yield Text(f"... and {len(groups) - GROUPS_SHOWN:,} more, none with a lower pass rate.")


def _figures(summary: Summary) -> Iterator[RenderableType]:
    run = summary.run
    table = _table("", "", "95% interval", "limit", "")
    for check in summary.checks:
        status = Text(check.status.word if check.bound else "", _COLOURS[check.status])
        interval = check.rate.interval if check.rate else ""
        table.add_row(check.name, Text(check.figure, "bold"), interval, check.bound, status)
    yield table
    yield Text()
    yield Text(summary.counts)
    for track, count in run.caught.most_common():
        yield _line(f"{track.label} caught {count:,}: {by_kind(run.kinds[track])}.")
    if summary.in_doubt:
        yield _line(summary.in_doubt)
    if usage := summary.usage.summary():
        yield Text(usage)


def _baseline(summary: Summary) -> Iterator[Text]:
    if summary.run.comparison:
        yield Text("Against the baseline", "bold")
    yield from map(Text, summary.against_baseline)
    for change, ids in summary.changes.items():
        yield _line(f"{spaced(change).capitalize()}: {_listed(ids, len(ids))}")


def _listed(ids: list[str], total: int) -> str:
    more = f" and {total - _IDS_SHOWN:,} more" if total > _IDS_SHOWN else ""
    return ", ".join(map(clip, ids[:_IDS_SHOWN])) + more


def _reviews(summary: Summary) -> Iterator[Text]:
    if summary.reviewed:
        yield Text(summary.reviewed)
    unmatched = summary.reviews.unmatched
    for decision in unmatched[:UNMATCHED_SHOWN]:
        whose = f" for {clip(decision.record, 50)}" if decision.record else ""
        yield _field("unmatched", _line(f'"{clip(decision.statement, 120)}"{whose}'))
    if len(unmatched) > UNMATCHED_SHOWN:
        yield _field("", Text(f"and {len(unmatched) - UNMATCHED_SHOWN:,} more, which --report lists"))


def _decision(summary: Summary) -> Iterator[Text]:
    status = summary.decision.status
    yield Text(f"{summary.headline} (exit {status.value})", f"bold {_COLOURS[status]}")
    yield from map(Text, summary.decision.reasons)
