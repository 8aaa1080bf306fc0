"""A calibration on the terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from factbound.scoring.calibration.accuracy import Accuracy, Estimate, is_bad
from factbound.scoring.calibration.figures import Calibration, Detection
from factbound.scoring.reports.terminal import safe
from factbound.scoring.results import Outcome, Result
from factbound.scoring.statistics import Rate, percent

_EXAMPLES = 3
_GROUPS = 60
_EXCERPT = 200


def print_calibration(calibration: Calibration, notes: Iterable[str] = ()) -> None:
    code, reason = calibration.decision()
    sections = (
        _examples(calibration),
        _accuracy(calibration),
        *(_breakdown(field, groups) for field, groups in calibration.breakdowns.items()),
        _suggestion(calibration),
        _planted(calibration),
        (
            _line(f"Error in {count:,} rows: {why}")
            for why, count in calibration.errors.most_common(_EXAMPLES)
        ),
        (_line(f"Warning: {warning}", "yellow") for warning in calibration.warnings()),
        map(_line, notes),
        [_line(reason, ("bold green", "bold red", "bold yellow")[code])] if reason else [],
    )
    console = Console(highlight=False, markup=False, emoji=False)
    for parts in filter(None, map(list[RenderableType], sections)):
        console.print()
        for part in parts:
            console.print(part, soft_wrap=isinstance(part, Text))


def _examples(calibration: Calibration) -> Iterator[Text]:
    results = calibration.results
    alarms = (r for r in results if not is_bad(r) and r.outcome is Outcome.FAIL)
    for result in islice(alarms, _EXAMPLES):
        yield _line(f"False alarm {result.row.id}: {result.reason[:_EXCERPT]}")
    misses = (r for r in results if is_bad(r) and r.outcome in (Outcome.PASS, Outcome.SKIPPED))
    for result in islice(misses, _EXAMPLES):
        yield _line(f"Missed {result.row.id}: {_around_fault(result)}")


def _around_fault(result: Result) -> str:
    response, wrong = result.row.response or "", result.row.extra.get("wrong")
    start = max(0, response.find(wrong) - _EXCERPT // 2) if isinstance(wrong, str) else 0
    return "…" * (start > 0) + response[start : start + _EXCERPT] + "…" * (len(response) > start + _EXCERPT)


def _accuracy(calibration: Calibration) -> Iterator[RenderableType]:
    if labelled := calibration.labelled:
        accuracy = Accuracy.of(labelled)
        table = _table("Labelled rows", "Rate", "95% interval", "Rows", "Check", "Judge")
        for name, rate, results in (
            ("Recall", accuracy.recall, [result for result in labelled if is_bad(result)]),
            ("False alarms", accuracy.false_alarms, [result for result in labelled if not is_bad(result)]),
        ):
            if rate.total:
                found = Detection.of(results)
                table.add_row(name, *_cells(rate), _count(rate), f"{found.by_check:,}", f"{found.by_judge:,}")
        if accuracy.balanced:
            table.add_row("Balanced accuracy", *_cells(accuracy.balanced))
        yield table
    if (alarms := Accuracy.of(calibration.unlabelled).false_alarms).total:
        yield _line(f"False alarms if the rows without a label are good: {alarms}, {_count(alarms)}")


def _breakdown(field: str, groups: Mapping[str, Accuracy]) -> Iterator[RenderableType]:
    if groups:
        table = _table(f"By {field}", "Recall", "False alarms", "Balanced accuracy")
        for value, accuracy in islice(groups.items(), _GROUPS):
            rates = (
                f"{percent(rate.value)}, {_count(rate)}" if rate.total else "-"
                for rate in (accuracy.recall, accuracy.false_alarms)
            )
            balanced = "{} ({})".format(*_cells(accuracy.balanced)) if accuracy.balanced else "-"
            table.add_row(_line(value[:_EXCERPT]), *rates, balanced)
        yield table
    if len(groups) > _GROUPS:
        yield _line(f"And {len(groups) - _GROUPS:,} more values: see --report.")


def _suggestion(calibration: Calibration) -> Iterator[Text]:
    if not (calibration.suggestion and calibration.bar):
        return
    min_score, accuracy = calibration.suggestion.min_score, calibration.suggestion.accuracy
    if min_score == calibration.bar.min_score:
        yield _line(f"Suggested --min-score {min_score:g}, as it is: no other does better on these rows.")
    else:
        recall, alarms = percent(accuracy.recall.value), percent(accuracy.false_alarms.value)
        yield _line(
            f"Suggested --min-score {min_score:g}: recall {recall} and false alarms {alarms} on these rows. "
            "It was fitted to them, so confirm it on others."
        )


def _planted(calibration: Calibration) -> Iterator[RenderableType]:
    if calibration.planted:
        table = _table("Planted faults", "Caught", "95% interval", "Rows", "Check", "Judge")
        for kind, found in {
            **calibration.detection_by_kind,
            "all": Detection.of(calibration.planted),
        }.items():
            left = found.rows - found.by_check
            judged = f"{found.by_judge:,} of {left:,} left" if calibration.bar else "no judge"
            cells = (*_cells(found.rate), _count(found.rate), f"{found.by_check:,}", judged)
            table.add_row(kind, *(cells if found.rows else ("-", "none planted")))
        yield table


def _cells(share: Rate | Estimate) -> Sequence[str]:
    return percent(share.value), f"{percent(share.low)} to {percent(share.high)}"


def _count(rate: Rate) -> str:
    return f"{rate.successes:,.0f} of {rate.total:,.0f}"


def _line(text: str, style: str = "") -> Text:
    return Text(safe(text), style)


def _table(*headers: str) -> Table:
    table = Table(box=None, pad_edge=False, header_style="dim")
    for header in headers:
        table.add_column(_line(header), overflow="fold")
    return table
