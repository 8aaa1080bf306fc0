import gc
import json
import sys

import pytest

from factbound.guard.fairness import (
    LONG,
    SWITCH_SECONDS,
    parse_json,
    postponing_full_collections,
    switching_often,
)


def test_the_hosts_switch_interval_comes_back_when_the_last_worker_ends():
    usual = sys.getswitchinterval()
    with pytest.raises(KeyError), switching_often():
        with switching_often():
            pass
        assert sys.getswitchinterval() == pytest.approx(SWITCH_SECONDS, rel=0.01)
        raise KeyError
    assert sys.getswitchinterval() == usual


def test_so_do_its_collectors_thresholds():
    usual = gc.get_threshold()
    with pytest.raises(KeyError), postponing_full_collections(), postponing_full_collections():
        assert gc.get_threshold() != usual and gc.get_threshold()[:2] == usual[:2]
        raise KeyError
    assert gc.get_threshold() == usual


def test_a_long_text_reads_as_a_short_one_does():
    value = [{"a": 1, "b": [2.5, 2**70, None, "é"]}] * (LONG // 10)
    assert parse_json(json.dumps(value).encode()) == value
