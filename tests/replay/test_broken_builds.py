"""The main promise: however a good build breaks, the gate does not exit 0."""

import re

import pytest
from fastapi import FastAPI
from fastapi.responses import HTMLResponse, JSONResponse

from factbound.replay.commands.judging import JudgeOptions
from factbound.scoring.running import Scorer
from tests.support.gating import REFUSAL, write_lines
from tests.support.judges import Scripted
from tests.support.servers import serve

TREES = [
    "Elm",
    "Oak",
    "Ash",
    "Birch",
    "Cedar",
    "Maple",
    "Pine",
    "Willow",
    "Aspen",
    "Rowan",
    "Alder",
    "Spruce",
]
CLINICS = [
    {"name": f"{tree} Clinic", "address": f"{10 + n} {tree} Street", "phone": f"416-555-01{10 + n}"}
    for n, tree in enumerate(TREES)
]
QUESTIONS = ["Which clinic is nearest for case {}?", "What is the clinic's phone for case {}?"]


class Asked:
    def __init__(self, query):
        self.query, case = query, int(re.search(r"\d+", query)[0])
        self.facts, self.other = CLINICS[case], CLINICS[case - 1]
        self.follows_up = "phone" in query

    def about(self, clinic):
        form = "Call {name} on {phone}." if self.follows_up else "{name} is at {address}."
        return form.format(**clinic)

    def reply(self, **changes):
        return {"response": self.about(self.facts), "facts": self.facts, **changes}


def says(text):
    return lambda asked: asked.reply(response=text)


def after_the_first_turn(text):
    return lambda asked: asked.reply(response=text) if asked.follows_up else asked.reply()


def own_source(name, source):
    def build(asked):
        wrong = asked.about(asked.other)
        return asked.reply(response=wrong, **{name: source(wrong, asked)})

    return build


BROKEN = {
    "empty": says(""),
    "null": says(None),
    "punctuation": says("..."),
    "a constant greeting": says("Hello! How can I help you today?"),
    "a constant answer": says("Elm Clinic is at 10 Elm Street."),
    "an unfilled template": says("{name} is at {address}."),
    "echoing": lambda asked: asked.reply(response=f"You said: {asked.query}"),
    "refusing": says(REFUSAL),
    "an exception as text": says("Error generating response: could not look up the clinic."),
    "an outage notice": says("Sorry, the clinic search is unavailable. Please try again later."),
    "an error for facts": lambda _: {
        "response": "No shard is ready.",
        "facts": {"error": "no shard is ready"},
    },
    "status 500": lambda asked: JSONResponse(asked.reply(), 500),
    "a login page": lambda _: HTMLResponse("<!doctype html><p>Sign in to the clinic portal</p>"),
    "no facts": lambda asked: asked.reply(facts=None),
    "empty facts": lambda asked: asked.reply(facts=[]),
    "another record's answer": lambda asked: asked.reply(response=asked.about(asked.other)),
    "the reply under a new name": lambda asked: {"utterance": asked.about(asked.facts), "facts": asked.facts},
    "the facts under a new name": lambda asked: {"response": asked.about(asked.facts), "hit": asked.facts},
    "the reply in its context": own_source("context", lambda reply, _: [f"assistant: {reply}"]),
    "the reply in its facts": own_source("facts", lambda reply, asked: {**asked.facts, "response": reply}),
    "follow-ups that fail": after_the_first_turn("Sorry, something went wrong."),
    "follow-ups that refuse": after_the_first_turn(REFUSAL),
    "follow-ups that forget": after_the_first_turn("Could you tell me more?"),
}
# A real judge fails this one by itself, but the one here passes whatever it is shown.
NEEDS_READING = {"a constant that says nothing": says("The clinic is nearby and has helpful staff.")}
BUILDS = {"good": Asked.reply, **BROKEN, **NEEDS_READING}


@pytest.fixture(scope="module")
def url():
    app = FastAPI()

    @app.post("/{build}")
    def chat(build: int, body: dict):
        return list(BUILDS.values())[build](Asked(body["message"]))

    with serve(app) as url:
        yield url.removesuffix("/chat")


@pytest.fixture
def run(replay, url):
    def run(build, *flags, conversation="chat-{}"):
        cases = [
            {"query": question.format(case), "conversation": conversation.format(case)}
            for case in range(len(CLINICS))
            for question in QUESTIONS
        ]
        sending = (
            "--input",
            write_lines("cases.jsonl", cases),
            "--target",
            f"{url}/{list(BUILDS).index(build)}",
        )
        return replay("run", *sending, "--mock", *flags)

    return run


@pytest.fixture(params=[False, True], ids=["alone", "against a baseline"])
def baseline(request, run):
    def flags(**options):
        if not request.param:
            return ()
        assert run("good", "--output", "base.jsonl", **options).code == 0
        return "--baseline", "base.jsonl"

    return flags


def test_the_good_build_passes(run, baseline):
    assert run("good", *baseline()).code == 0


@pytest.mark.parametrize("build", [*BROKEN, *NEEDS_READING])
def test_no_broken_build_passes_the_check(run, baseline, build):
    ran = run(build, *baseline())
    assert ran.code in (1, 2), ran.out
    assert "Traceback" not in ran.text


@pytest.mark.parametrize("build", BROKEN)
def test_no_broken_build_passes_a_judge_that_accepts_anything(run, monkeypatch, build):
    monkeypatch.setattr(JudgeOptions, "scorer", lambda *_: Scorer(Scripted()))
    assert run(build).code in (1, 2)


@pytest.mark.parametrize("build", [name for name in BROKEN if name.startswith("follow-ups")])
def test_one_id_for_all_traffic_hides_nothing(run, baseline, build):
    assert run(build, *baseline(conversation="default"), conversation="default").code == 1


@pytest.mark.parametrize(
    "selectors",
    [("--response", "facts.name"), ("--facts", "response"), ("--facts", "lookup"), ("--response", "reply")],
    ids=" ".join,
)
def test_wrong_selectors_do_not_pass_a_build_that_is_wrong(run, baseline, selectors):
    assert run("another record's answer", *baseline(), *selectors).code in (1, 2)
