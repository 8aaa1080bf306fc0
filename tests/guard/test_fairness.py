import json

from factbound.guard.fairness import LONG, parse_json


def test_a_long_text_reads_as_a_short_one_does():
    value = [{"a": 1, "b": [2.5, 2**70, None, "é"]}] * (LONG // 10)
    assert parse_json(json.dumps(value).encode()) == value
