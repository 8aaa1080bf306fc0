"""The programs that `.ci/services` installs, started on loopback."""

from pathlib import Path

PROGRAMS = Path(__file__).parents[2] / ".services" / "bin"


def program(name):
    path = PROGRAMS / name
    assert path.exists(), f"{name} is not installed. Run .ci/services"
    return str(path)
