"""A guarded app for tests that need it in processes of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from factbound.guard import GroundingMiddleware, TraceStore
from tests.support.servers import free_port, listening, wait_until

ROOT = Path(__file__).parents[2]
UVICORN = (
    "uvicorn --factory tests.support.recording_app:create --host 127.0.0.1 --port {port} --no-access-log"
)


async def chat(request):
    await request.json()
    reply = {"response": "Go to Elm Clinic.", "facts": {"name": "Elm Clinic"}, "worker": os.getpid()}
    return JSONResponse(reply)


def create():
    """The middleware wraps the app, so that it is built at import, before any fork."""
    store = TraceStore(os.environ["TRACES"], upload_seconds=float(os.environ.get("UPLOAD_SECONDS", 0.5)))
    return GroundingMiddleware(Starlette(routes=[Route("/chat", chat, methods=["POST"])]), traces=store)


class App:
    def __init__(self, process, client, log):
        self.process = process
        self.log = log
        self._client = client

    def ask(self, message):
        """Chat on a new connection, and return the id of the process that answered."""
        reply = self._client.post("/chat", json={"message": message}, headers={"Connection": "close"})
        return reply.raise_for_status().json()["worker"]


@contextmanager
def running(server, folder, traces):
    """Start `python -m SERVER` in the folder, and stop it with SIGTERM as a platform would."""
    port = free_port()
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", *server.format(port=port).split()]
    environment = os.environ | {"TRACES": str(traces), "PYTHONPATH": str(ROOT)}
    with (
        (folder / "log").open("ab") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client,
    ):
        try:
            wait_until(lambda: listening(port) or process.poll() is not None)
            assert process.poll() is None, (folder / "log").read_text()
            yield App(process, client, folder / "log")
        finally:
            process.terminate()
