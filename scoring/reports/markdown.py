"""summary.md, short enough for a pull request's step summary."""

import re
from collections.abc import Iterable, Iterator, Sequence

from factbound.guard.reviews.subjects import question_of
from factbound.scoring.gate.baseline import Change
from factbound.scoring.gate.breakdown import Breakdown
from factbound.scoring.gate.decision import Status
from factbound.scoring.gate.faults import Fault, doubts_of, faults_of
from factbound.scoring.gate.run import Run, track_of
from factbound.scoring.reports.summary import GROUPS_SHOWN, UNMATCHED_SHOWN, Summary, plural, spaced
from factbound.scoring.reports.terminal import clip, safe
from factbound.scoring.results import Result

_SIGNS = {Status.PASSED: "✅", Status.FAILED: "❌", Status.UNDECIDED: "⚠️"}
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#@]")
_IDS_SHOWN = 20
_FAULTS_SHOWN = 3
_COLUMNS = ("Row", "Question", "The reply says", "The facts say")


def summary_markdown(summary: Summary) -> bytes:
    return ("\n\n".join(filter(None, _blocks(summary))) + "\n").encode()


def _blocks(summary: Summary) -> Iterator[str]:
    run = summary.run
    yield f"## {_SIGNS[summary.decision.status]} {summary.headline}"
    yield " ".join(summary.decision.reasons)
    yield _table(
        ("", "Value", "95% interval", "Limit", "Result"),
        (
            (c.name, f"**{c.figure}**", c.rate.interval if c.rate else "", c.bound, c.bound and c.status.word)
            for c in summary.checks
        ),
    )
    yield f"{summary.counts} Judge: {_text(summary.judge)}. {_text(summary.usage.summary() or '')}".strip()
    yield "\n".join(f"- {track.label} caught {count:,}." for track, count in run.caught.most_common())
    yield from (f"> {_text(note)}" for note in summary.notes)
    if run.comparison:
        yield "### Against the baseline"
        yield "\n".join(f"- {line}" for line in (*summary.against_baseline, *_changes(summary)))
    for breakdown in run.breakdowns:
        yield from _breakdown(breakdown)
    yield from _failures(run)
    yield from _doubts(summary)
    yield from _reviews(summary)
    if run.errors:
        yield "### Errors"
        yield "\n".join(
            f"- {plural(n, 'row')}, such as {_quote(run.error_ids[reason][0])}: {_quote(reason)}"
            for reason, n in run.errors.most_common(5)
        )


def _changes(summary: Summary) -> Iterator[str]:
    for change, ids in summary.changes.items():
        more = f" and {len(ids) - _IDS_SHOWN:,} more" if len(ids) > _IDS_SHOWN else ""
        yield f"{spaced(change).capitalize()}: {', '.join(map(_quote, ids[:_IDS_SHOWN]))}{more}"


def _breakdown(breakdown: Breakdown) -> Iterator[str]:
    if not breakdown.found:
        return
    groups = breakdown.groups()
    yield f"### By {_text(breakdown.field)}"
    yield _table(
        ("Value", "Rows", "Pass rate", "Unanswered"),
        (
            (
                _quote(value),
                f"{tally.counts.total():,}",
                str(tally.passes.least),
                str(tally.unanswered().most),
            )
            for value, tally in groups[:GROUPS_SHOWN]
        ),
    )
    if len(groups) > GROUPS_SHOWN:
        yield f"These are the lowest {GROUPS_SHOWN} of {len(groups):,}. summary.json has them all."


def _failures(run: Run) -> Iterator[str]:
    if not run.examples:
        return
    rows: list[tuple[str, ...]] = []
    for entry in run.examples:
        new = ", newly failing" if entry.change is Change.FAILING else ""
        rows += _lines(
            entry.result, faults_of(entry.result), f" ({track_of(entry.result).label.lower()}{new})"
        )
    yield "### Failures"
    yield _table(_COLUMNS, rows)
    if more := run.tally.counts["failed"] - len(run.examples):
        yield f"And {more:,} more, in report.html and failed_rows.jsonl."
    yield "If a reply is in fact right, mark it fine in report.html or with `replay review`."


def _doubts(summary: Summary) -> Iterator[str]:
    if summary.in_doubt:
        yield "### Doubts"
        yield _text(summary.in_doubt)
        yield _table(
            _COLUMNS, (line for each in summary.doubts.examples for line in _lines(each, doubts_of(each)))
        )


def _reviews(summary: Summary) -> Iterator[str]:
    if summary.reviewed:
        unmatched = summary.reviews.unmatched
        yield "### Reviews"
        yield summary.reviewed
        yield "\n".join(
            f"- Unmatched: {_quote(each.statement)}" + (f" for {_quote(each.record)}" if each.record else "")
            for each in unmatched[:UNMATCHED_SHOWN]
        )
        if len(unmatched) > UNMATCHED_SHOWN:
            yield "summary.json has them all."


def _lines(result: Result, faults: Sequence[Fault], remark: str = "") -> Iterator[tuple[str, ...]]:
    """One line of the table for each fault. Only the first names the row."""
    row = (_quote(result.row.id) + remark, _quote(clip(question_of(result.row) or "", 160)))
    if not faults:
        yield *row, _quote(result.row.response or ""), _quote(result.reason)
    for index, fault in enumerate(faults[:_FAULTS_SHOWN]):
        said = f"{_quote(fault.said) or 'nothing of it'} ({_text(spaced(fault.kind))})"
        right = _quote(fault.instead) if fault.instead else f"This {fault.relation}."
        field = f" in {_quote(fault.field)}" if fault.field and fault.instead else ""
        yield *(("", "") if index else row), said, right + field


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (headers, ["---"] * len(headers), *rows))


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", safe(text))


def _quote(text: str) -> str:
    """Users' text, as a code span: the one place where GitHub makes no link, mention or image of it."""
    # Renderers disagree on a backslash before an escaped bar, so a look-alike stands in for the bar.
    text = safe(clip(text, 300)).replace("|", "\N{DIVIDES}").strip()
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else text and f"`{text}`"
