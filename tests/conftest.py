import os
from dataclasses import dataclass

import pytest

from tests.support.offline import OFFLINE

os.environ.update(OFFLINE)

OUR_VARIABLES = ("AZURE_OPENAI_", "OPENAI_", "JUDGE_", "FACTBOUND_", "OTEL_", "MIN_PASS_RATE", "GITHUB_STEP_")


@pytest.fixture(autouse=True)
def own_environment(monkeypatch, tmp_path_factory):
    """A developer's keys and endpoints must not turn a test into a real call."""
    for name in [name for name in os.environ if name.startswith(OUR_VARIABLES)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FACTBOUND_CACHE", str(tmp_path_factory.mktemp("cache")))


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def text(self):
        """Both streams, with the terminal's line wrapping undone."""
        return " ".join(f"{self.out} {self.err}".split())


@pytest.fixture
def replay(capsys, monkeypatch, tmp_path):
    """Run the command in this process, in the test's own folder."""
    from factbound.replay.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Ran(stop.value.code, *capsys.readouterr())

    return run
