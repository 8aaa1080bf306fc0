"""The set-up in docs/telemetry.md, followed to a real Phoenix."""

import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.servers import wait_until
from tests.support.services import Phoenix

pytestmark = pytest.mark.services

DOCS = (Path(__file__).parents[3] / "docs" / "telemetry.md").read_text()
DOCUMENTED_URL = "http://localhost:6006"

APP = """
from fastapi import FastAPI
from fastapi.testclient import TestClient
from factbound.guard import GroundingMiddleware

app = FastAPI()
app.add_middleware(GroundingMiddleware, traces="traces")

@app.post("/chat")
def chat(body: dict):
    return {"response": f"Go to {body['place']}.", "facts": {"name": "Elm Clinic"}}

with TestClient(app) as client:
    for place in ("Elm Clinic", "Oak Hospital"):
        client.post("/chat", json={"message": "Where?", "place": place}).raise_for_status()
"""


@pytest.fixture(scope="module")
def phoenix(tmp_path_factory):
    with Phoenix(tmp_path_factory.mktemp("phoenix")).running() as server:
        yield server


def spans_named(phoenix, name):
    reply = httpx.get(f"{phoenix.url}/v1/projects/chat/spans")
    spans = [span for span in reply.json()["data"] if span["name"] == name] if reply.is_success else []
    return {span["attributes"]["gen_ai.evaluation.score.label"]: span for span in spans}


def test_phoenix_shows_the_check_and_the_offline_score_in_one_trace(phoenix, replay, tmp_path, monkeypatch):
    section = DOCS.partition("## Phoenix")[2]
    for name, value in re.findall(r"^export (OTEL_\w+)=(\S+)", section, re.MULTILINE):
        monkeypatch.setenv(name, value.replace(DOCUMENTED_URL, phoenix.url))
    assert os.environ["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"].startswith(phoenix.url)
    set_up = re.search(r"```python\n(.*?)```", section, re.DOTALL)[1]

    subprocess.run([sys.executable, "-c", set_up + APP], cwd=tmp_path, check=True)
    assert replay("gate", "--mock", "--input", "traces").code == 1

    wait_until(lambda: len(spans_named(phoenix, "factbound.judge")) == 2)
    checks, scores = spans_named(phoenix, "factbound.check"), spans_named(phoenix, "factbound.judge")
    assert checks["pass"]["attributes"]["output.value"] == "pass"
    assert checks["fail"]["attributes"]["output.value"] == "fail: name"
    for label, check in checks.items():
        assert (check["span_kind"], scores[label]["span_kind"]) == ("GUARDRAIL", "EVALUATOR")
        assert check["parent_id"]
        assert scores[label]["parent_id"] == check["context"]["span_id"]
    assert "Oak" not in str([checks, scores])
