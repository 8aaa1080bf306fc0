"""The example pipelines are valid, and their commands do what their comments say."""

import json
import os
import subprocess
import sys
import threading
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import distribution, metadata
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml
from jsonschema import Draft7Validator
from packaging.requirements import Requirement

from tests.support.gating import read_lines, transcripts, write_lines
from tests.support.services import program

ROOT = Path(__file__).parents[2]
PIPELINES = ROOT / "examples" / "pipelines"
AZURE_SCHEMA = "check_jsonschema/builtin_schemas/vendor/azure-pipelines.json"
SERVICES = ["github", "azure"]


class Pipeline:
    def __init__(self, service, job):
        # Azure reads every scalar as a string, and so does its schema.
        self.data = yaml.load((PIPELINES / service / f"groundedness-{job}.yml").read_text(), yaml.BaseLoader)
        if service == "github":
            self.variables, self.steps = self.data["env"], self.data["jobs"][job]["steps"]
        else:
            self.variables = {
                item["name"]: item["value"] for item in self.data["variables"] if "name" in item
            }
            self.steps = self.data["jobs"][0]["steps"]
        self.scripts = {
            step.get("name") or step["displayName"]: script
            for step in self.steps
            if (script := step.get("run") or step.get("bash"))
        }

    def run(self, step, folder, before="", **variables):
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, **self.variables, "PATH": path, "PYTHONPATH": str(ROOT), **variables}
        command = ["bash", "-e", "-c", before + self.scripts[step]]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    @property
    def published(self):
        """The artifact's name, its folder, and the condition on publishing it."""
        step = self.steps[-1]
        if "publish" in step:
            return step["artifact"], step["publish"], step["condition"]
        return step["with"]["name"], step["with"]["path"], step["if"]


@pytest.mark.services
def test_the_workflows_pass_actionlint():
    workflows = sorted((PIPELINES / "github").glob("*.yml"))
    linted = subprocess.run([program("actionlint"), *workflows], capture_output=True, text=True)
    assert len(workflows) == 2
    assert linted.returncode == 0, linted.stdout + linted.stderr


@pytest.mark.parametrize("job", ["gate", "audit"])
def test_the_azure_pipelines_fit_azures_schema(job):
    schema = distribution("check-jsonschema").locate_file(AZURE_SCHEMA)
    validator = Draft7Validator(json.loads(schema.read_bytes()))
    pipeline = Pipeline("azure", job)
    validator.validate(pipeline.data)

    pipeline.steps[-1]["artefact"] = "misspelt"
    assert not validator.is_valid(pipeline.data)


@pytest.mark.parametrize("job", ["gate", "audit"])
@pytest.mark.parametrize("service", SERVICES)
def test_factbound_is_installed_from_the_given_source_and_never_by_name(service, job, tmp_path):
    pipeline, show_arguments = Pipeline(service, job), 'pip() { printf "%s\\n" "$@"; }\n'
    source = "git+https://example.org/factbound.git@v1"
    shown = pipeline.run("Install", tmp_path, show_arguments, FACTBOUND_SOURCE=source)
    wanted = Requirement(shown.stdout.splitlines()[-1])
    assert (wanted.name, wanted.url) == ("factbound", source)
    assert wanted.extras <= set(metadata("factbound").get_all("Provides-Extra"))

    unset = pipeline.run("Install", tmp_path, show_arguments, FACTBOUND_SOURCE="")
    assert (bool(unset.returncode), unset.stdout) == (True, "")


@pytest.mark.parametrize(("job", "artifact"), [("gate", "Results"), ("audit", "NightlyResults")])
def test_both_services_run_the_same_commands_and_publish_even_after_a_failure(job, artifact):
    github, azure = (Pipeline(service, job) for service in SERVICES)
    apart = {"Install": None, "Comment": None}
    assert {**github.scripts, **apart} == {**azure.scripts, **apart}
    assert github.variables.keys() - {"FACTBOUND_SOURCE"} == azure.variables.keys()
    assert github.published == (f"Groundedness{artifact}", "groundedness", "${{ !cancelled() }}")
    assert azure.published == (f"Groundedness{artifact}", "groundedness", "succeededOrFailed()")


def test_the_audits_run_at_two_each_night():
    github, azure = (Pipeline(service, "audit").data for service in SERVICES)
    assert github["on"]["schedule"][0]["cron"] == azure["schedules"][0]["cron"] == "0 2 * * *"
    assert azure["schedules"][0]["always"] == "true"


def test_the_gate_passes_a_good_build_and_blocks_a_regressed_one_against_it(tmp_path):
    pipeline = Pipeline("github", "gate")
    questions = [{"query": f"I have had a sore throat for {days} days"} for days in range(2, 30)]
    write_lines(tmp_path / pipeline.variables["QUESTIONS"], questions)
    (tmp_path / "factbound.toml").write_text(
        'query = "message"\nresponse = "response_text"\nfacts = "recommended_facility"\n'
    )
    folder = tmp_path / "groundedness"

    def gate(build, **variables):
        sent = pipeline.run("Replay", tmp_path, TARGET=f"examples.triage.app:{build}")
        assert sent.returncode == 0, sent.stderr
        return pipeline.run("Gate", tmp_path, JUDGE="exact", **variables)

    good = gate("good", BASELINE="")
    assert good.returncode == 0, good.stdout + good.stderr
    (folder / "results.jsonl").rename(tmp_path / pipeline.variables["BASELINE"])

    regressed = gate("regressed")
    assert regressed.returncode == 1, regressed.stdout + regressed.stderr
    summary = json.loads((folder / "report" / "summary.json").read_bytes())
    assert summary["GroundednessDropFromBaseline"] > 0


def test_the_audit_adds_yesterday_to_the_history_that_an_earlier_run_left(tmp_path, replay):
    pipeline = Pipeline("azure", "audit")
    traces, history = tmp_path / "storage" / "traces", tmp_path / "storage" / "history.jsonl"
    earlier, yesterday = ((datetime.now(UTC) - timedelta(days=days)).date() for days in (2, 1))
    for day, bad in [(earlier, 10), (yesterday, 0)]:
        rows = transcripts(good=10, bad=bad, prefix=str(day), origin="trace", time=f"{day}T12:00:00Z")
        write_lines(traces / str(day) / "worker.jsonl", rows)
    replay("audit", "--input", traces, "--history", history, "--day", earlier, "--judge", "exact")

    (runner := tmp_path / "runner").mkdir()
    audited = pipeline.run("Audit", runner, TRACES=str(traces), HISTORY=str(history), JUDGE="exact")

    assert audited.returncode == 1, "yesterday was perfect, so only the history can fail it"
    assert [entry["day"] for entry in read_lines(history)] == [str(earlier), str(yesterday)]
    assert (runner / "groundedness" / "report" / "report.html").exists()


class Comments(BaseHTTPRequestHandler):
    """GitHub's routes for the comments of pull request 7, with one comment on each page."""

    def do_GET(self):
        assert self.path.startswith("/repos/acme/chat/issues/7/comments")
        page = int(parse_qs(urlsplit(self.path).query).get("page", ["1"])[0])
        following = f"http://{self.headers['host']}/repos/acme/chat/issues/7/comments?page={page + 1}"
        link = f'<{following}>; rel="next"' if page < len(self.server.comments) else ""
        self.answer(self.server.comments[page - 1 : page], link)

    def do_POST(self):
        assert self.path == "/repos/acme/chat/issues/7/comments"
        comment = {"id": len(self.server.comments), "user": {"login": "github-actions[bot]"}}
        self.server.comments.append(comment | self.body())
        self.answer({})

    def do_PATCH(self):
        self.server.comments[int(self.path.removeprefix("/repos/acme/chat/issues/comments/"))] |= self.body()
        self.answer({})

    def body(self):
        return json.loads(self.rfile.read(int(self.headers["content-length"])))

    def answer(self, value, link=""):
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("link", link)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())


@pytest.mark.services
def test_the_summary_is_posted_once_and_then_updated(tmp_path):
    others = [
        {"id": 0, "user": {"login": "someone"}, "body": "<!-- groundedness-gate --> Copied."},
        {"id": 1, "user": {"login": "github-actions[bot]"}, "body": "Coverage is 91%."},
    ]
    summary = tmp_path / "groundedness" / "report" / "summary.md"
    summary.parent.mkdir(parents=True)
    with HTTPServer(("127.0.0.1", 0), Comments) as server:
        server.comments = deepcopy(others)
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def comment():
            ran = Pipeline("github", "gate").run(
                "Comment",
                tmp_path,
                f'gh() {{ "{program("gh")}" "$@"; }}\n',
                GITHUB_API_URL=f"http://127.0.0.1:{server.server_port}",
                GITHUB_REPOSITORY="acme/chat",
                GH_TOKEN="token-for-the-test",
                GH_CONFIG_DIR=str(tmp_path),
                PULL_REQUEST="7",
                RUN="https://example.org/run",
            )
            assert ran.returncode == 0, ran.stderr
            *unchanged, ours = server.comments
            assert unchanged == others
            return ours["body"]

        try:
            for text in ('Blocked: `$(exit 1)` for "$6".', "Passed."):
                summary.write_text(text)
                assert comment().splitlines()[1] == text
            summary.unlink()
            assert "stopped before it could decide" in comment()
        finally:
            server.shutdown()
