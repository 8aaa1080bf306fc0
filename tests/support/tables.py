"""Tables of replies that carry their own right results.

It costs $5.            passes
It costs «$7».          has a finding on the marked words, and on no others
It costs ‹$7›.          has a finding or a doubt on the marked words
It costs «$5 ≠ $7».     is two replies: one that passes with $5, and one that is marked at $7
"""

import re
from typing import NamedTuple

import pytest

from factbound.guard.exact import check

MARK = re.compile(r"([«‹])(?:([^«‹]*?) ≠ )?([^«‹]*?)([»›])")


class KnownLimit(NamedTuple):
    """A reply that the check gets wrong, run as a strict expected failure. Of a pair, the wrong one."""

    reply: str
    reason: str


def expected_failure(reason):
    return pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)


def replies(*marked, **inputs):
    """Cases that share their inputs."""
    forms = []
    for entry in marked:
        reply, reason = entry if isinstance(entry, KnownLimit) else (entry, None)
        if " ≠ " in reply:
            forms.append((MARK.sub(r"\2", reply), ()))
        forms.append((MARK.sub(r"\1\3\4", reply), expected_failure(reason) if reason else ()))
    return [pytest.param(reply, inputs, id=reply[:90], marks=marks) for reply, marks in forms]


def each(*tables):
    return pytest.mark.parametrize(("reply", "inputs"), [case for table in tables for case in table])


def assert_as_marked(reply, inputs, *, may_doubt=False):
    """With `may_doubt`, an unmarked reply need not pass, so long as it has no finding."""
    response, mark = MARK.sub(r"\3", reply), MARK.search(reply)
    verdict = check(response, **inputs)
    if mark is None:
        assert verdict.label in (("pass", "doubt") if may_doubt else ("pass",)), verdict
        return verdict

    def is_on_the_mark(finding):
        return finding.start < mark.start() + len(mark[3]) and finding.end > mark.start()

    accepted = verdict.findings if mark[1] == "«" else verdict.findings + verdict.doubts
    assert any(map(is_on_the_mark, accepted)), verdict
    assert all(map(is_on_the_mark, verdict.findings)), verdict
    return verdict
