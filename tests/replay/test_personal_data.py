"""From a guarded app's traces through every command: nothing personal comes out anywhere."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote_plus

import httpx
import pytest
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route

from factbound.guard import GroundingMiddleware, ground, tool
from tests.support.gating import read_lines
from tests.support.judge_server import JudgeServer
from tests.support.servers import serve

CLINIC = {"name": "Elm Clinic", "address": "4 Elm Street", "phone": "416-555-0100"}
WRONG_PHONE = "416-555-0111"
TELLTALES = {
    "zelda.q": "an e-mail address",
    "555-0177": "a phone",
    "6475550166": "the phone that names a conversation",
    "4111 1111": "a card",
    "536-90-4399": "a national number",
    "1985-03-04": "a birth date",
    "Larkspur": "an address",
    "Foxglove": "an address from an earlier turn",
    "43.65321": "coordinates",
    "Quillfeather": "a name in the facts",
    "platinum-zq": "a configured field",
    "Hunter2x": "a typed password",
}
ABOUT_ME = (
    "zelda.q@example.org, 905-555-0177, card 4111 1111 1111 1111, SSN 536-90-4399, born 1985-03-04, "
    "at 12 Larkspur Road, password Hunter2x"
)
SELECTORS = {"query": "message", "response": "reply", "facts": "facts", "context": "passages"}
MESSAGES = [
    ("a", f"Where can I go? {ABOUT_ME}"),
    ("b", f"Get it wrong. {ABOUT_ME}"),
    ("+16475550166", "31 Foxglove Lane"),
    ("+16475550166", "Get it wrong again."),
    ("zelda.q@example.org", "Where can I go?"),
]


def chat_app():
    said = {}

    async def chat(request):
        body = await request.json()
        first = said.setdefault(body["session"], body["message"])
        phone = WRONG_PHONE if "wrong" in body["message"] else CLINIC["phone"]
        reply = f"Elm Clinic is at 4 Elm Street. Call {phone}. You told me: {first}"
        reply += f", Zelda Quillfeather, {body['tier']}."
        if "wrong" in body["message"]:
            return JSONResponse(
                {"reply": reply, "facts": {**CLINIC, "patient": {"name": "Zelda Quillfeather"}}}
            )
        # With passages alone, it is always the judge that decides.
        passages = [", ".join(CLINIC.values()), "Patient name: Zelda Quillfeather"]
        return JSONResponse({"reply": reply, "passages": passages})

    return Starlette(routes=[Route("/chat", chat, methods=["POST"])])


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traces")
    app = GroundingMiddleware(
        chat_app(), paths=["/chat"], traces=str(folder), conversation="session", **SELECTORS
    )
    with serve(app) as url:
        for session, message in MESSAGES:
            body = {"session": session, "message": message, "tier": "platinum-zq"}
            httpx.post(f"{url}/chat?lat=43.65321", json=body).raise_for_status()
    return folder


@pytest.fixture
def leaks(replay, recorded, tmp_path, monkeypatch):
    """Runs a command, and gives what leaked where, with all that it wrote, printed or sent to the judge."""
    shutil.copytree(recorded, "traces")
    Path("factbound.toml").write_text('personal_field = ["tier"]\n')
    monkeypatch.setenv("FACTBOUND_CACHE", "cache")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "step.md")
    monkeypatch.setenv("COLUMNS", "2000")

    def run(*arguments):
        with JudgeServer() as judge:
            for name, value in judge.variables.items():
                monkeypatch.setenv(name, value)
            ran = replay(*arguments, "--input", "traces")
        assert ran.code in (0, 1), ran.text
        outputs = {"terminal": ran.text, "judge": "\n".join(call.prompt for call in judge.calls)}
        for path in Path().rglob("*"):
            if path.is_file() and path.parts[0] != "traces":
                outputs[str(path)] = path.read_bytes().decode(errors="replace")
        found = {
            f"{what} in {where}"
            for where, text in outputs.items()
            for telltale, what in TELLTALES.items()
            if telltale.lower() in unquote_plus(text).lower()
        }
        return sorted(found), outputs

    return run


@pytest.fixture
def target():
    with serve(chat_app()) as url:
        yield ["--target", url, *(f"--{name}={selector}" for name, selector in SELECTORS.items())]


WRITING = ["--output", "results.jsonl", "--report", "report"]


def today():
    return ["--day", datetime.now(UTC).date()]


@pytest.mark.parametrize("judge", ["deepeval", "azure"])
def test_gate(leaks, judge):
    found, outputs = leaks("gate", "--judge", judge, "--by", "conversation", *WRITING)
    assert found == []
    assert "[EMAIL_1]" in outputs["judge"]
    assert CLINIC["address"] in outputs["judge"]
    assert any(name.startswith("cache") for name in outputs)
    assert WRONG_PHONE in outputs["terminal"]
    assert WRONG_PHONE in outputs["report/report.html"]


def test_keeping_personal_data_is_explicit_and_shows_that_these_tests_would_see_a_leak(leaks):
    found, outputs = leaks("gate", "--judge", "deepeval", "--keep-personal-data", *WRITING)
    assert {f"{what} in results.jsonl" for what in TELLTALES.values()} <= set(found)
    assert "an e-mail address in judge" in found
    assert "personal data is kept" in outputs["terminal"]


def test_run(leaks, target):
    found, outputs = leaks("run", *target, "--judge", "deepeval", *WRITING)
    assert found == []
    assert "[CARD_1]" in outputs["judge"]


def test_transcripts_stay_personal_so_that_the_gate_scrubs_them(replay, leaks, target):
    found, _ = leaks("send", *target, "--output", "transcripts.jsonl")
    assert "a card in transcripts.jsonl" in found
    assert all(leak.endswith("in transcripts.jsonl") for leak in found)

    replay("gate", "--input", "transcripts.jsonl", "--judge", "exact", "--output", "results.jsonl")
    queries = {row["conversation"]: row["query"] for row in read_lines("results.jsonl")}
    assert "[CARD_1]" in queries["a"]


def test_audit(leaks):
    found, outputs = leaks("audit", *today(), "--judge", "deepeval", *WRITING)
    assert found == []
    assert "[CARD_1]" in outputs["judge"]


def test_audit_export(leaks):
    found, outputs = leaks("audit", *today(), "--export", "sample.jsonl")
    assert found == []
    assert "[CARD_1]" in outputs["sample.jsonl"]


def test_calibrate(leaks):
    found, outputs = leaks(
        "calibrate", "--judge", "deepeval", "--plain-threshold", "--min-score", 0, *WRITING
    )
    assert found == []
    assert '"planted"' in outputs["results.jsonl"]


def test_traces(leaks):
    found, outputs = leaks("traces")
    assert found == []
    assert WRONG_PHONE in outputs["terminal"]


@pytest.mark.parametrize("command", ["send", "run", "gate", "audit", "calibrate"])
def test_dry_runs(leaks, target, command):
    options = {"send": target, "run": target, "audit": today()}.get(command, [])
    judge = [] if command == "send" else ["--judge", "deepeval"]
    found, outputs = leaks(command, *options, *judge, "--dry-run")
    assert found == []
    assert "Dry run" in outputs["terminal"]


@pytest.mark.parametrize("facts_from", ["tools", "messages"])
@pytest.mark.parametrize("judge", ["azure", "deepeval", "exact"])
def test_an_agents_tools_and_earlier_turns_leak_nothing(leaks, facts_from, judge):
    customer = {"name": "Zelda Quillfeather", "address": "12 Larkspur Road", "session_key": "Hunter2x77"}
    results = {"get_customer": json.dumps(customer), "get_order": {"order_id": "PO-48213", "total_usd": 40}}

    @tool
    def get_customer(email):
        return results["get_customer"]

    @tool
    def get_order(order_id):
        return results["get_order"]

    async def chat(request):
        first = "password" in (await request.json())["message"]
        if facts_from == "messages":
            name = "get_customer" if first else "get_order"
            ground(messages=[{"role": "tool", "name": name, "content": results[name]}])
        else:
            get_customer("zelda.q@example.org") if first else get_order("PO-48213")
        order = "I found your account." if first else "Order PO-48213 costs $40."
        return JSONResponse({"response": f"Zelda Quillfeather, 12 Larkspur Road is on file. {order}"})

    shutil.rmtree("traces")
    app = Starlette(routes=[Route("/chat", chat, methods=["POST"])])
    with serve(GroundingMiddleware(app, traces="traces", conversation="session")) as url:
        for message in ("My password is Hunter2x!", "And order PO-48213?"):
            httpx.post(f"{url}/chat", json={"session": "a", "message": message}).raise_for_status()

    found, outputs = leaks("gate", "--judge", judge, "--output", "results.jsonl", "--report", "report")
    assert found == []
    assert "And order PO-48213?" in outputs["results.jsonl"]
    assert bool(outputs["judge"]) is (judge != "exact")
