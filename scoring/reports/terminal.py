"""Showing users' text on a terminal or in a CI log, where it must stay text."""

import re
from collections.abc import Iterable

from rich.text import Text

from factbound.guard.verdict import Finding

_BREAKS = re.compile(r"[\t\n\r\x0b\x0c\x85\u2028\u2029]")
_ACTIVE = re.compile(
    r"""
      [\x00-\x1f\x7f-\x9f]                # control characters, which start escape sequences
    | [\u202a-\u202e\u2066-\u2069]        # overrides of the writing direction
    | [\ud800-\udfff\ufffe\uffff]         # not characters at all
    | \#(?=\#(?:vso)?\[)                  # a logging command of Azure Pipelines
    | (?<!\S):(?=:[a-z])                  # a workflow command of GitHub Actions
    """,
    re.VERBOSE | re.IGNORECASE,
)


def safe(text: str) -> str:
    """One inert line of the same length. Print it as `Text`, or with Rich's markup off."""
    return _ACTIVE.sub("\ufffd", _BREAKS.sub(" ", text))


def highlight(response: str, findings: Iterable[Finding]) -> Text:
    """The reply, made safe, with the offending words marked."""
    text = Text(safe(response))
    for finding in findings:
        text.stylize("bold red underline", finding.start, finding.end)
    return text
