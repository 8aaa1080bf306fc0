from tests.support.chats import CLINIC, GOOD, lines
from tests.support.load import run_load


def test_every_trace_survives_gunicorn_preload_and_sigterm(tmp_path):
    rows = tmp_path / "rows.jsonl"
    rows.write_bytes(lines({"query": "Where?", "response": GOOD, "facts": CLINIC}))
    load = run_load(rows, tmp_path / "traces", requests=300, connections=16)
    assert (load.failed, load.missing, load.repeated, load.torn, load.unchecked) == (0, 0, 0, 0, 0)
