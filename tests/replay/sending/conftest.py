import sys
import types
from pathlib import Path

import pytest
import tenacity

from factbound.replay.sending import courier
from tests.support.candidates import read_lines


@pytest.fixture(autouse=True)
def no_backoff(monkeypatch):
    monkeypatch.setattr(courier, "BACKOFF", tenacity.wait_none())


@pytest.fixture
def target(monkeypatch):
    """The `module:app` name of an app."""
    monkeypatch.setattr(sys, "path", list(sys.path))

    def name(app):
        module = types.ModuleType("candidate")
        module.app = app
        monkeypatch.setitem(sys.modules, "candidate", module)
        return "candidate:app"

    return name


@pytest.fixture
def send(replay, target):
    """Run `replay send` against an app or a URL. `.rows` are the transcripts, or None."""

    def run(source, app, *options):
        name = app if isinstance(app, str) else target(app)
        ran = replay("send", "--input", source, "--target", name, "--output", "out.jsonl", *options)
        ran.rows = read_lines("out.jsonl") if Path("out.jsonl").exists() else None
        return ran

    return run
