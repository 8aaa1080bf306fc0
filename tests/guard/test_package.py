import subprocess
import sys

import factbound.guard

SCRIPT = """
import sys, factbound.guard.check
from factbound.guard import *
assert callable(check), "the sub-package hides the function"
print(*sys.modules)
"""


def test_every_public_name_is_the_thing_that_it_names():
    assert [
        getattr(factbound.guard, name).__name__ for name in factbound.guard.__all__
    ] == factbound.guard.__all__
    assert set(factbound.guard.__all__) <= set(dir(factbound.guard))


def test_importing_the_guard_loads_no_judge_client_command_line_or_sdk():
    loaded = subprocess.run(
        [sys.executable, "-c", SCRIPT], capture_output=True, text=True, check=True
    ).stdout.split()
    heavy = (
        *("httpx", "httpx2", "requests", "urllib3", "aiohttp", "openai", "fsspec", "typer", "click", "rich"),
        *("deepeval", "azure", "torch", "transformers", "ray", "factbound.scoring", "factbound.replay"),
        *("opentelemetry.sdk", "opentelemetry.exporter", "opentelemetry.instrumentation"),
    )
    assert "factbound.guard.middleware" in loaded
    assert [name for name in heavy if name in loaded] == []
