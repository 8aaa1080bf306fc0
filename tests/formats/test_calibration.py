"""Teams script against calibration.json, so it keeps every key that the sample has."""

from pathlib import Path

import orjson

SAMPLES = Path(__file__).with_name("calibration")


def key_paths(value, path=()):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield (*path, key)
            yield from key_paths(inner, (*path, key))


def test_no_key_is_lost(replay):
    rows = SAMPLES / "rows.jsonl"
    replay("calibrate", "--input", rows, "--judge", "exact", "--plant", "--by", "topic", "--report", ".")
    old, new = (orjson.loads((folder / "calibration.json").read_bytes()) for folder in (SAMPLES, Path()))
    assert set(key_paths(old)) <= set(key_paths(new))
