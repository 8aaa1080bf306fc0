"""A notation for replies, and for what the check should say of them.

    "The fee is $40."                       right, and must pass
    "That is ‹$10› a head."                 right; a doubt is allowed on the marked words, and only there
    ("money", "The fee is «$45».")          wrong, and must have a finding of that kind on the marked words
    ("money", "The fee is «$45».", "$40")   the same, with what the finding must give as `expected`
    ("money", "That is ‹$12› a head.")      wrong, and must have at least a doubt on the marked words
    "Is it $45? >> No, it's $40."           the text before ">>" is the user's query

No reply may have a finding outside its marks, so that none can fail for the wrong reason.
"""

import re
from dataclasses import dataclass

from factbound.guard.exact import check

MARKED = re.compile(r"[«‹]([^»›]*)[»›]")


def unmarked(text):
    return MARKED.sub(r"\1", text)


def marked_spans(text):
    """Where the marked words lie once the marks are gone."""
    return [
        (start := len(unmarked(text[: mark.start()])), start + len(mark[1])) for mark in MARKED.finditer(text)
    ]


def _is_marked(found, marked):
    """An omission has no width, and its marks hold no words."""
    return any(
        (found.start < end and found.end > start) or (found.start, found.end) == (start, end)
        for start, end in marked_spans(marked)
    )


def assert_faithful(marked, **inputs):
    verdict = check(unmarked(marked), **inputs)
    assert verdict.findings == ()
    assert verdict.label != "unchecked", verdict.reason
    assert all(_is_marked(doubt, marked) for doubt in verdict.doubts), verdict.doubts


def assert_faulty(marked, kind, **inputs):
    """Returns the finding on the marked words, or the doubt where the marks allow one."""
    response = unmarked(marked)
    verdict = check(response, **inputs)
    raised = verdict.findings
    if not raised and "«" not in marked:
        raised = [doubt for doubt in verdict.doubts if _is_marked(doubt, marked)]
    assert raised, verdict
    assert all(_is_marked(found, marked) for found in raised), raised
    assert raised[0].kind == kind
    assert all(response[found.start : found.end] == found.text for found in raised)
    return raised[0]


@dataclass(frozen=True)
class Case:
    text: str
    """The query, if there is one, and the marked reply."""
    given: dict
    kind: str | None = None
    """The kind of the fault, or None for a right reply."""
    expected: str | None = None

    @property
    def marked(self):
        return self.text.rpartition(" >> ")[2]

    @property
    def inputs(self):
        return self.given | {"query": self.text.rpartition(" >> ")[0] or None}


def about(facts, *replies, **inputs):
    """The cases that replies in the notation make with these arguments of `check`."""
    given = {"facts": facts, **inputs}
    return [
        Case(reply, given) if isinstance(reply, str) else Case(reply[1], given, reply[0], *reply[2:])
        for reply in replies
    ]
