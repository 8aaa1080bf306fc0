"""The tables of right and wrong replies in tests/support/replies, run through the check."""

from collections import Counter

import pytest

from tests.support.marking import assert_faithful, assert_faulty, unmarked
from tests.support.replies import CASES
from tests.support.replies.known_limits import FALSE_FINDINGS, MISNAMED_FAULTS, MISSED_FAULTS
from tests.support.tables import expected_failure

RIGHT = {name: case for name, case in CASES.items() if not case.kind}
WRONG = {name: case for name, case in CASES.items() if case.kind}


def parameters(cases, limits):
    marks = {text: expected_failure(reason) for reason, texts in limits.items() for text in texts}
    return [
        pytest.param(case, id=name, marks=marks.get(unmarked(case.text), ())) for name, case in cases.items()
    ]


@pytest.mark.parametrize("case", parameters(RIGHT, FALSE_FINDINGS))
def test_a_right_reply_has_no_finding_and_no_doubt_but_where_marked(case):
    assert_faithful(case.marked, **case.inputs)


@pytest.mark.parametrize("case", parameters(WRONG, MISSED_FAULTS))
def test_a_wrong_reply_is_pointed_out_at_the_marked_words(case):
    found = assert_faulty(case.marked, MISNAMED_FAULTS.get(unmarked(case.text), case.kind), **case.inputs)
    if case.expected:
        assert found.expected == case.expected


@pytest.mark.parametrize(
    ("cases", "limits"),
    [(RIGHT, FALSE_FINDINGS.values()), (WRONG, [*MISSED_FAULTS.values(), MISNAMED_FAULTS])],
    ids=["right", "wrong"],
)
def test_each_known_limit_names_one_case(cases, limits):
    counts = Counter(unmarked(case.text) for case in cases.values())
    assert [text for texts in limits for text in texts if counts[text] != 1] == []
