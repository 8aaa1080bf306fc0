"""Showing users' text on a terminal or in a CI log, where it must stay text."""

import re
from collections.abc import Sequence

from rich.text import Text

from factbound.scoring.gate.faults import Fault

_EXCERPT = 240
_WORD = 20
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


def clip(text: str, length: int = 200) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def excerpt(response: str, faults: Sequence[Fault]) -> Text:
    """The reply around its first fault, made safe, with the offending words marked."""
    text = Text(safe(response))
    for fault in faults:
        text.stylize(f"bold {_colour(fault)} underline", fault.start, fault.end)
    first = min((fault.start for fault in faults if fault.end > fault.start), default=0)
    start = max(0, min(first - _EXCERPT // 4, len(response) - _EXCERPT))
    end = start + _EXCERPT
    # Finish the words at both ends, in a script that has spaces.
    start = max(start - _WORD, response.rfind(" ", 0, start) + 1)
    end = min(end + _WORD, f"{response} ".find(" ", min(end, len(response))))
    return Text.assemble("..." * (start > 0), text[start:end], "..." * (end < len(response)))


def explained(fault: Fault) -> Text:
    """The offending words, and the right value with its field."""
    return Text.assemble(
        (safe(f'"{clip(fault.said)}" ' if fault.said else ""), _colour(fault)),
        fault.relation,
        (safe(f' "{clip(fault.instead)}"' if fault.instead else ""), "green"),
        (safe(f" ({clip(fault.field)})" if fault.field else ""), "dim"),
    )


def _colour(fault: Fault) -> str:
    return "yellow" if fault.doubted else "red"
