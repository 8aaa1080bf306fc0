"""The files of `--report`, written as results stream past."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from factbound.guard.locations import locate, reaching
from factbound.guard.serialising import dumps
from factbound.scoring.files import whole_file
from factbound.scoring.gate.run import Entry
from factbound.scoring.privacy import Scrubber
from factbound.scoring.reports.data import summary_json
from factbound.scoring.reports.junit import JUnit
from factbound.scoring.reports.markdown import summary_markdown
from factbound.scoring.reports.page import Page
from factbound.scoring.reports.summary import Summary
from factbound.scoring.results import Outcome, Result

# summary.json is given its name last, so that it vouches for the others.
FILES = ("summary.json", "summary.md", "junit.xml", "failed_rows.jsonl", "report.html")


def report_files(folder: str) -> dict[str, str]:
    return {name: str(locate(folder) / name) for name in FILES}


def clear_report(folder: str) -> None:
    """A run that stops early must not leave an earlier run's "passed" for CI to publish."""
    for path in report_files(folder).values():
        with reaching(path):
            locate(path).unlink(missing_ok=True)


def result_line(result: Result) -> bytes:
    return dumps(result.to_json()) + b"\n"


class Report:
    def __init__(self, files: dict[str, IO[bytes]], spool: IO[bytes], scrubber: Scrubber) -> None:
        self._files = files
        self._junit = JUnit(spool)
        self._page = Page(scrubber)

    def add(self, entry: Entry) -> None:
        if entry.result.outcome in (Outcome.FAIL, Outcome.ERROR):
            self._files["failed_rows.jsonl"].write(result_line(entry.result))
        self._junit.add(entry.result)
        self._page.add(entry)

    def finish(self, summary: Summary) -> None:
        self._junit.write(self._files["junit.xml"], summary)
        self._page.write(self._files["report.html"], summary)
        self._files["summary.md"].write(summary_markdown(summary))
        self._files["summary.json"].write(summary_json(summary))


@contextmanager
def open_report(folder: str, scrubber: Scrubber) -> Iterator[Report]:
    """No file appears unless the block ends without an error."""
    with ExitStack() as stack:
        paths = report_files(folder)
        files: dict[str, IO[bytes]] = {name: stack.enter_context(whole_file(paths[name])) for name in FILES}
        yield Report(files, stack.enter_context(tempfile.TemporaryFile()), scrubber)
