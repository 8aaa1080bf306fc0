"""The manual says what the product does."""

import doctest
import inspect
import re
import runpy
import shlex
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from factbound.guard import GroundingMiddleware
from tests.docs import commands
from tests.support.gating import read_summary

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*/README.md"))]


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def command_lines(page, program):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith(f"{program} ")]


def record_the_readmes_app():
    [source] = blocks(README, "python")
    Path("main.py").write_text(source)
    [[url, _, header, _, body]] = command_lines(README, "curl")
    with TestClient(runpy.run_path("main.py")["app"], base_url="http://localhost:8000") as client:
        assert client.post(f"http://{url}", content=body, headers=[header.split(": ")]).status_code == 200
    return source


def test_the_readmes_app_is_guarded_replayed_and_blocked_once_it_is_wrong(replay):
    source = record_the_readmes_app()
    traces, run = command_lines(README, "replay")
    assert "100.0%" in replay(*traces).text
    assert replay(*run).code == 0
    assert Path("report/report.html").exists()

    Path("wrong.py").write_text(source.replace("4 Elm Street", "40 Elm Street"))
    blocked = replay(*[word.replace("main:", "wrong:") for word in run])
    assert blocked.code == 1
    assert "40 Elm Street" in blocked.text


def test_the_guides_configuration_gates_with_no_flags(replay):
    record_the_readmes_app()
    [configuration] = blocks(ROOT / "docs" / "gate.md", "toml")
    Path("factbound.toml").write_text(configuration)
    assert replay("run").code == 0
    assert read_summary()["baseline"]["pairs"] == 1


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=name_of)
def test_a_session_gives_what_it_shows(page):
    outcome = doctest.testfile(str(page), module_relative=False)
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


def test_the_readme_leads_to_every_page():
    assert [
        page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in README.read_text()
    ] == []


def test_every_flag_in_the_manual_exists():
    known = set(re.findall(r"`(--[a-z-]+)", commands.page())) | {"--help"}
    lines = [line for page in PAGES for line in command_lines(page, "replay")]
    assert {word for line in lines for word in line if word.startswith("--")} <= known


def test_the_middlewares_page_lists_every_option():
    page = (ROOT / "docs" / "middleware.md").read_text()
    _, *options = inspect.signature(GroundingMiddleware).parameters
    assert [option for option in options if f"`{option}`" not in page] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]+`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target)
