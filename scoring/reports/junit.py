"""junit.xml: one test case for each limit, and one for each row."""

import shutil
from collections import Counter
from typing import IO
from xml.sax.saxutils import escape, quoteattr

from factbound.guard.reviews.subjects import question_of
from factbound.scoring.gate.decision import Status
from factbound.scoring.gate.faults import doubts_of, faults_of
from factbound.scoring.reports.summary import Summary
from factbound.scoring.reports.terminal import explained, safe
from factbound.scoring.results import Outcome, Result

_OUTCOME_TAGS = {Outcome.FAIL: "failure", Outcome.ERROR: "error", Outcome.SKIPPED: "skipped"}
_STATUS_TAGS = {Status.FAILED: "failure", Status.UNDECIDED: "error"}


class JUnit:
    def __init__(self, spool: IO[bytes]) -> None:
        """The totals come first in the file, so the rows wait in `spool`."""
        self._spool = spool
        self._tags: Counter[str | None] = Counter()

    def add(self, result: Result) -> None:
        tag, row = _OUTCOME_TAGS.get(result.outcome), result.row
        self._tags[tag] += 1
        details = []
        if result.outcome is Outcome.FAIL or result.in_doubt:
            details = [
                f"query: {question_of(row) or ''}",
                f"reply: {row.response or ''}",
                *(
                    f"{'doubt, ' * fault.doubted}{fault.kind}: {explained(fault)}"
                    for fault in (*faults_of(result), *doubts_of(result))
                ),
            ]
        self._spool.write(_case("rows", row.id, tag, result.reason, details))

    def write(self, file: IO[bytes], summary: Summary) -> None:
        checks = summary.decision.checks
        tags = Counter(_STATUS_TAGS.get(check.status) for check in checks)
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write(_opening("testsuites", "factbound", tags + self._tags))
        file.write(_opening("testsuite", "limits", tags))
        for check in checks:
            file.write(_case("limits", check.name, _STATUS_TAGS.get(check.status), check.reason, []))
        file.write(b"</testsuite>\n" + _opening("testsuite", "rows", self._tags))
        self._spool.seek(0)
        shutil.copyfileobj(self._spool, file)
        if summary.reviewed:
            unmatched = (
                f"unmatched: {each.statement}" + (f" for {each.record}" if each.record else "")
                for each in summary.reviews.unmatched
            )
            file.write(f"<system-out>{_lines([summary.reviewed, *unmatched])}</system-out>\n".encode())
        file.write(b"</testsuite>\n</testsuites>\n")


def _opening(element: str, name: str, tags: Counter[str | None]) -> bytes:
    counts = f'tests="{tags.total()}" failures="{tags["failure"]}" errors="{tags["error"]}"'
    # Jenkins's schema allows `skipped` only on a single suite.
    skipped = f' skipped="{tags["skipped"]}"' if element == "testsuite" else ""
    return f'<{element} name="{name}" {counts}{skipped}>\n'.encode()


def _case(suite: str, name: str, tag: str | None, message: str, details: list[str]) -> bytes:
    inner = f"<{tag} message={quoteattr(safe(message))}>{_lines(details)}</{tag}>" if tag else ""
    return (
        f'<testcase classname="factbound.{suite}" name={quoteattr(safe(name))}>{inner}</testcase>\n'.encode()
    )


def _lines(lines: list[str]) -> str:
    """`safe` also removes the characters that XML cannot hold."""
    return escape("\n".join(map(safe, lines)))
