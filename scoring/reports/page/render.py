"""Putting the page together."""

import base64
import hashlib
from dataclasses import dataclass, field
from importlib.resources import files
from typing import IO

import orjson
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from factbound.scoring.gate.run import Entry, Track
from factbound.scoring.privacy import Scrubber
from factbound.scoring.reports.page.charts import Gauge, TrendChart
from factbound.scoring.reports.page.rows import row_json
from factbound.scoring.reports.summary import GROUP_NAMES, GROUPS_SHOWN, Summary, plural, spaced
from factbound.scoring.reports.terminal import clip
from factbound.scoring.results import Outcome
from factbound.scoring.reviewing.counts import change_by_review
from factbound.scoring.statistics import percent

MAX_ROWS = 10_000
MAX_BYTES = 30_000_000
_SCRIPTS = ("elements.js", "search.js", "marks.js", "cards.js", "list.js")


@dataclass(slots=True)
class _Shelf:
    """Rows for the page, up to what a browser opens with ease."""

    bytes_left: int = MAX_BYTES
    rows: list[bytes] = field(default_factory=list)

    def add(self, entry: Entry, scrubber: Scrubber) -> None:
        if len(self.rows) < MAX_ROWS and self.bytes_left > 0:
            self.rows.append(row_json(entry, scrubber))
            self.bytes_left -= len(self.rows[-1])


class Page:
    def __init__(self, scrubber: Scrubber) -> None:
        """`scrubber` keeps personal data out of the decisions that the page saves."""
        # Passing rows have a shelf of their own, so that they never crowd out a failure.
        self._problems = _Shelf()
        self._others = _Shelf()
        self._scrubber = scrubber

    def add(self, entry: Entry) -> None:
        result = entry.result
        changed = entry.change or change_by_review(result)
        problem = result.outcome in (Outcome.FAIL, Outcome.ERROR) or result.in_doubt or changed
        (self._problems if problem else self._others).add(entry, self._scrubber)

    def write(self, file: IO[bytes], summary: Summary) -> None:
        rows = self._problems.rows + self._others.rows
        script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])
        environment = Environment(
            autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        environment.filters |= {"percent": percent, "plural": plural, "spaced": spaced, "clip": clip}
        environment.filters["number"] = "{:,}".format
        page = environment.from_string(_asset("report.html")).generate(
            summary=summary,
            run=summary.run,
            tracks=list(Track),
            group_names=GROUP_NAMES,
            groups_shown=GROUPS_SHOWN,
            gauge=Gauge.of,
            chart=TrendChart.of(summary.trend, summary.decision.checks[0].limit),
            setup=orjson.dumps(summary.setup, option=orjson.OPT_INDENT_2).decode(),
            rows=(Markup(row.decode()) for row in rows),
            left_out=summary.run.rows - len(rows),
            style=Markup(_asset("report.css")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        file.writelines(part.encode() for part in page)


def _asset(name: str) -> str:
    return files("factbound.scoring.reports.page").joinpath(name).read_text(encoding="utf-8")
