import pytest

from factbound.guard.store import read_traces
from tests.support.recording_app import running
from tests.support.servers import wait_until

GUNICORN = (
    "gunicorn tests.support.recording_app:create() --preload --no-control-socket --bind 127.0.0.1:{port}"
)


@pytest.mark.parametrize("worker_class", ["asgi", "uvicorn.workers.UvicornWorker"])
def test_preloaded_workers_store_every_row_in_order(tmp_path, worker_class):
    sent, workers = [], set()

    def both_have_answered():
        for _ in range(20):
            sent.append(str(len(sent)))
            workers.add(app.ask(sent[-1]))
        return len(workers) == 2

    with running(f"{GUNICORN} --workers 2 --worker-class {worker_class}", tmp_path, "traces") as app:
        wait_until(both_have_answered)

    assert [row.query for row in read_traces(tmp_path / "traces")] == sent
    assert len(list(tmp_path.rglob("*.jsonl"))) == 2
