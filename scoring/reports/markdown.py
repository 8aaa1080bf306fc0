"""summary.md, short enough for a pull request's step summary."""

import re
from collections.abc import Iterable, Iterator, Sequence

from factbound.scoring.gate.baseline import Change
from factbound.scoring.gate.breakdown import Breakdown
from factbound.scoring.gate.decision import Status
from factbound.scoring.gate.faults import faults_of
from factbound.scoring.gate.run import Entry, Run, track_of
from factbound.scoring.reports.summary import GROUPS_SHOWN, Summary, clip, plural, spaced
from factbound.scoring.reports.terminal import safe

_SIGNS = {Status.PASSED: "✅", Status.FAILED: "❌", Status.UNDECIDED: "⚠️"}
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#@]")
_IDS_SHOWN = 20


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
    if run.errors:
        yield "### Errors"
        yield "\n".join(f"- {plural(n, 'row')}: {_quote(reason)}" for reason, n in run.errors.most_common(5))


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
    rows = [_failure(entry) for entry in run.examples]
    yield "### Failures"
    yield _table(("Row", "Caught by", "Fault"), rows)
    if more := run.tally.counts["failed"] - len(rows):
        yield f"And {more:,} more, in report.html and failed_rows.jsonl."


def _failure(entry: Entry) -> tuple[str, str, str]:
    result = entry.result
    new = " (newly failing)" if entry.change is Change.FAILING else ""
    faults = "; ".join(
        f"{_text(fault.kind)}: {_quote(fault.said)} {fault.relation} {_quote(fault.instead or '')}".strip()
        for fault in faults_of(result)[:3]
    )
    return _quote(result.row.id) + new, track_of(result).label, faults or _quote(result.reason)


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
