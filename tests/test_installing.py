"""The built package, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = ("guard", "scoring", "replay")
APP = """
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

def chat(request):
    facts = {"name": "Elm Clinic", "address": "4 Elm St"}
    return JSONResponse({"response": "Elm Clinic is at 4 Elm St.", "facts": facts})

app = Starlette(routes=[Route("/chat", chat, methods=["POST"])])
"""

GUARDED_APP = f"""{APP}
import asyncio, httpx
from opentelemetry import trace
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from factbound.guard import GroundingMiddleware

spans = InMemorySpanExporter()
trace.get_tracer_provider().add_span_processor(SimpleSpanProcessor(spans))
client = httpx.AsyncClient(transport=httpx.ASGITransport(GroundingMiddleware(app)), base_url="http://app")
asyncio.run(client.post("/chat", json={{"message": "Where do I go?"}})).raise_for_status()
print(*(span.attributes["gen_ai.evaluation.score.label"] for span in spans.get_finished_spans()))
"""
# Each host's own start, short of what would send anything.
HOSTS = {
    "logfire==6.2.0": "import logfire; logfire.configure(send_to_logfire=False, console=False)",
    "azure-monitor-opentelemetry==1.8.12": """
import azure.monitor.opentelemetry
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
trace.set_tracer_provider(TracerProvider())""",
}
TEST_TOOLS = ("pytest", "pytest-timeout", "brotli", "faker", "fastapi", "hypothesis", "psutil", "uvicorn")
# Between them, these use every library that the base install and the guard's extras bring.
TESTS_ON_THE_FLOORS = (
    "tests/guard/middleware/test_enforce.py",
    "tests/guard/middleware/test_observe.py",
    "tests/guard/telemetry/test_live.py",
    "tests/replay/sending/test_run.py",
    "tests/replay/sources/test_columns.py",
    "tests/replay/sources/test_workbooks.py",
    "tests/replay/test_cli.py",
    "tests/replay/commands/test_traces.py",
    "tests/scoring/privacy/test_scrubber.py",
    "tests/scoring/reports/test_report_files.py",
    "tests/scoring/test_telemetry.py",
)

pytestmark = pytest.mark.services


def run(*command, **options):
    """Without PYTHONPATH, through which the checkout could stand in for what was installed."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, **options)


def succeeds(*command, **options):
    ran = run(*command, **options)
    assert ran.returncode == 0, ran.stdout[-4000:] + ran.stderr[-4000:]
    return ran.stdout


@pytest.fixture
def programs(tmp_path):
    """The programs of an empty virtual environment."""
    succeeds(sys.executable, "-m", "venv", tmp_path / "venv")
    return tmp_path / "venv" / "bin"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the working tree's sources, with no earlier build in it."""
    folder = tmp_path_factory.mktemp("clone")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    author = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "."], ["commit", "--message", "Sources"]):
        run("git", *author, *step, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--outdir", folder, clone, check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_file_under_one_namespace(clone, wheel):
    sources = run("git", "ls-files", *PACKAGES, cwd=clone).stdout.split()
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {f"factbound/{source}" for source in sources}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_base_install_runs_the_main_job(source, clone, wheel, programs, tmp_path):
    requirement = wheel if source == "wheel" else f"factbound @ git+file://localhost{clone}"
    run(programs / "pip", "install", "--constraint", ROOT / "constraints.txt", requirement, check=True)
    (tmp_path / "chat.py").write_text(APP)
    (tmp_path / "questions.jsonl").write_text(json.dumps({"query": "Where do I go?"}))
    job = (programs / "replay", "run", "--input", "questions.jsonl", "--target", "chat:app")

    passed = run(*job, "--judge", "exact", "--report", "report", cwd=tmp_path)
    assert passed.returncode == 0, passed.stderr
    assert (tmp_path / "report" / "report.html").exists()

    without_extra = run(*job, "--judge", "local", cwd=tmp_path)
    assert without_extra.returncode == 2
    [line] = without_extra.stderr.splitlines()
    assert "pip install '.[local]'" in line


def test_the_lowest_versions_that_we_allow_work(wheel, programs):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [each for extra in ("otlp", "redis", "xlsx") for each in project["optional-dependencies"][extra]]
    floors = [text.replace(">=", "==") for text in (*project["dependencies"], *extras)]
    assert [floor for floor in floors if "==" not in floor] == []

    succeeds(programs / "pip", "install", wheel, *floors, *TEST_TOOLS)
    succeeds(programs / "pytest", "-q", "-p", "no:cacheprovider", *TESTS_ON_THE_FLOORS, cwd=ROOT)


@pytest.mark.parametrize("host", HOSTS)
def test_installing_beside_a_hosts_telemetry_changes_none_of_its_versions(host, wheel, programs, tmp_path):
    succeeds(programs / "pip", "install", host)
    before = set(succeeds(programs / "pip", "freeze").splitlines())
    succeeds(programs / "pip", "install", wheel)
    assert before - set(succeeds(programs / "pip", "freeze").splitlines()) == set()
    succeeds(programs / "pip", "check")

    (tmp_path / "host.py").write_text(HOSTS[host] + GUARDED_APP)
    assert succeeds(programs / "python", "host.py", cwd=tmp_path).split() == ["pass"]
