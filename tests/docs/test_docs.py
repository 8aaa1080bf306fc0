"""The manual says what the product does."""

import doctest
import re
import runpy
import shlex
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from tests.docs import commands

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/README.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_the_readmes_app_is_guarded_replayed_and_blocked_once_it_is_wrong(replay):
    [source] = blocks(README, "python")
    Path("main.py").write_text(source)
    with TestClient(runpy.run_path("main.py")["app"]) as client:
        assert client.post("/chat", json={"message": "Where do I go?"}).status_code == 200

    lines = "".join(blocks(README, "sh")).splitlines()
    traces, run = [shlex.split(line)[1:] for line in lines if line.startswith("replay ")]
    assert "100.0%" in replay(*traces).text
    assert replay(*run).code == 0
    assert Path("report/report.html").exists()

    Path("wrong.py").write_text(source.replace("4 Elm Street", "40 Elm Street"))
    blocked = replay(*[word.replace("main:", "wrong:") for word in run])
    assert blocked.code == 1
    assert "40 Elm Street" in blocked.text


def test_the_readmes_session_gives_what_it_shows():
    outcome = doctest.testfile(str(README), module_relative=False)
    assert outcome.attempted
    assert not outcome.failed


def test_the_command_reference_is_current():
    assert commands.PAGE.read_text() == commands.page(), "Run: python -m tests.docs.commands"


def test_the_sample_configuration_is_accepted(replay):
    Path("factbound.toml").write_text(blocks(commands.PAGE, "toml")[0])
    Path("rows.jsonl").write_text('{"response": "Go to Elm Clinic.", "facts": {"name": "Elm Clinic"}}')
    ran = replay("gate", "--input", "rows.jsonl", "--judge", "exact")
    assert ran.code == 0
    assert "97.0%" in ran.text


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]+`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
