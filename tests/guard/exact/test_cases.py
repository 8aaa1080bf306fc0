"""Replies on which version 0.1 was wrong. They are model-written, and each stands for a kind of fault."""

import json
from pathlib import Path

import pytest

from tests.benchmarks.check_accuracy import check_row

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_each_case_gives_its_right_result(case):
    verdict = check_row(case)
    if case["grounded"]:
        assert verdict.label in ("pass", "doubt"), verdict
    else:
        accepted = ("fail", "doubt") if "A doubt is acceptable" in case["why"] else ("fail",)
        assert verdict.label in accepted, verdict
