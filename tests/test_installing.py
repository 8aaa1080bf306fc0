"""The built package, away from the checkout."""

import json
import shutil
import subprocess
import sys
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

pytestmark = pytest.mark.services


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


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
def test_a_base_install_runs_the_main_job(source, clone, wheel, tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "venv", check=True)
    programs = tmp_path / "venv" / "bin"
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
