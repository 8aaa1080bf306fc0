from pathlib import Path

import pytest
from fastapi import FastAPI

from factbound.replay.commands import baselines
from factbound.replay.commands.judging import JudgeOptions
from factbound.scoring.running import Scorer
from tests.support.gating import BAD, FACTS, GOOD, read_lines, read_summary, transcripts, write_lines
from tests.support.judge_server import JudgeServer
from tests.support.judges import Scripted
from tests.support.servers import serve


@pytest.fixture
def gate(replay):
    def run(rows, *flags):
        return replay(
            "gate", "--input", write_lines("rows.jsonl", rows), "--report", "report", "--mock", *flags
        )

    return run


@pytest.fixture
def judge(monkeypatch):
    judge = Scripted()
    monkeypatch.setattr(JudgeOptions, "scorer", lambda *_: Scorer(judge))
    return judge


def record(rows):
    """As production's traces."""
    trace = {"origin": "trace", "time": "2026-03-01T12:00:00Z"}
    write_lines("traces/2026-03-01/segment.jsonl", [row | trace for row in rows])
    return "traces"


@pytest.mark.parametrize(
    "store", [record, lambda rows: write_lines("old.jsonl", rows)], ids=["traces", "file"]
)
def test_unscored_replies_are_a_baseline(gate, store):
    baseline = store(transcripts(good=100))
    assert gate(transcripts(good=99, bad=1), "--baseline", baseline).code == 0
    ran = gate(transcripts(good=97, bad=3), "--baseline", baseline)
    assert (ran.code, read_summary()["baseline"]["newly_failing"]) == (1, ["r97", "r98", "r99"])
    assert "The baseline's replies were scored with this run's options" in ran.text


def test_results_of_other_settings_are_scored_again(gate):
    nameless = [row | {"response": "Call 416-555-0142."} for row in transcripts(good=4, prefix="x")]
    rows = transcripts(good=96) + nameless
    gate(rows, "--output", "base.jsonl")
    stored = Path("base.jsonl").read_bytes()
    ran = gate(rows, "--baseline", "base.jsonl", "--must-mention", "name")
    assert (ran.code, read_summary()["GroundednessDropFromBaseline"]) == (0, 0)
    assert 'scored again with this run\'s options (check.must_mention was [] and is now ["name"])' in ran.text
    assert Path("base.jsonl").read_bytes() == stored


@pytest.mark.parametrize("key", ["check_version", "factbound_version", "reviews"])
def test_results_of_another_version_or_other_reviews_are_not_trusted(gate, key):
    gate(transcripts(good=100), "--output", "base.jsonl")
    old = [
        result
        | {"groundedness_result": "fail", "groundedness_setup": result["groundedness_setup"] | {key: 0}}
        for result in read_lines("base.jsonl")
    ]
    ran = gate(transcripts(good=96, bad=4), "--baseline", write_lines("base.jsonl", old))
    assert ran.code == 1
    assert ("the reviews have changed" if key == "reviews" else f"{key} was 0") in ran.text


def test_a_follow_up_in_results_of_the_first_version_need_not_name_its_subject(gate):
    [first] = transcripts(good=1, conversation="c")
    rows = [first, first | {"id": "next", "facts": None, "response": "Call 416-555-0142."}]
    gate(rows, "--output", "base.jsonl")
    old = {"groundedness_setup": {"judge": "exact"}, "groundedness_receipt": None, "messages": None}
    write_lines("base.jsonl", [result | old for result in read_lines("base.jsonl")])
    gate(rows, "--baseline", "base.jsonl", "--must-mention", "name")
    assert read_summary()["baseline"]["counts"]["passed"] == 2


def test_results_of_the_same_setup_cost_nothing(gate, judge):
    gate(transcripts(good=3), "--output", "base.jsonl")
    ran = gate(transcripts(good=3), "--baseline", "base.jsonl")
    assert (ran.code, len(judge.cases)) == (0, 6)
    assert "scored again" not in ran.text


def test_only_the_conversations_that_are_compared_are_paid_for(gate, judge):
    ran = gate(transcripts(good=3), "--baseline", record(transcripts(good=50)))
    assert (ran.code, len(judge.cases), read_summary()["baseline"]["missing_rows"]) == (0, 6, 47)
    assert "3 of its 50 rows" in ran.text


def test_a_judge_gets_a_sample_of_much_unrelated_traffic(gate, judge, monkeypatch):
    monkeypatch.setattr(baselines, "SAMPLED_CONVERSATIONS", 10)
    ran = gate(transcripts(good=3), "--baseline", record(transcripts(good=50, prefix="other")))
    assert (ran.code, len(judge.cases)) == (0, 13)


def test_the_baseline_is_judged_within_the_runs_cost_cap(replay, monkeypatch):
    def rooms(word):
        texts = [f"{word} {number} has a standing desk." for number in range(10)]
        return write_lines(f"{word}.jsonl", [{"context": text, "response": text} for text in texts])

    Path("factbound.toml").write_text("[judges.azure]\ninput_price = 1\noutput_price = 1")
    replay("gate", "--input", rooms("Hall"), "--mock", "--output", "base.jsonl")
    with JudgeServer() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        command = ("gate", "--input", rooms("Room"), "--baseline", "base.jsonl", "--no-cache")
        assert replay(*command, "--dry-run").text.count("10 rows would go to the judge") == 2
        assert (replay(*command, "--max-cost", 0).code, server.calls) == (2, [])
        ran = replay(*command)
    assert (ran.code, len(server.calls)) == (0, 20)
    assert 'judge was "exact" and is now "azure"' in ran.text


class TestRecorded:
    QUERY = "I am ann@example.org. Where can I go for case {}?"

    @pytest.fixture
    def url(self):
        """A build that gets cases 0 to 2 wrong."""
        app = FastAPI()

        @app.post("/chat")
        def chat(body: dict):
            self.asked += 1
            wrong = body["message"] in map(self.QUERY.format, range(3))
            return {"response": BAD if wrong else GOOD, "facts": FACTS}

        self.asked = 0
        with serve(app) as url:
            yield url

    def traces(self, bad):
        reply = "Thanks, ann@example.org. {}"
        return record(
            {"id": f"t{n}", "query": self.QUERY.format(n), "facts": FACTS, "response": reply.format(text)}
            for n, text in enumerate([BAD] * bad + [GOOD] * (100 - bad))
        )

    @pytest.mark.parametrize(("bad", "code", "newly_failing"), [(0, 1, ["t0", "t1", "t2"]), (2, 0, ["t2"])])
    def test_each_reply_is_compared_with_productions(self, replay, url, bad, code, newly_failing):
        gating = ("--mock", "--baseline", "recorded", "--report", "report", "--output", "out.jsonl")
        sending = ("--input", self.traces(bad), "--target", url, "--transcripts", "new.jsonl")
        for command in (("run", *sending), ("gate", "--input", "new.jsonl")):
            assert replay(*command, *gating).code == code
            assert read_summary()["baseline"]["newly_failing"] == newly_failing
            written = "".join(path.read_text() for path in (Path("out.jsonl"), *Path("report").iterdir()))
            assert "ann@example.org" not in written
            assert "recorded_reply" not in written

    def test_questions_that_production_never_answered_are_not_sent(self, replay, url):
        Path("golden.csv").write_text("question_text,answer_text\nWhere?,At 4 Elm Street.\n")
        ran = replay("run", "--input", "golden.csv", "--target", url, "--mock", "--baseline", "recorded")
        assert (ran.code, self.asked) == (2, 0)
        assert "needs replays of requests that production answered" in ran.text

    def test_traces_are_not_compared_with_themselves(self, replay):
        assert replay("gate", "--input", self.traces(0), "--mock", "--baseline", "recorded").code == 2


def test_a_sheet_of_questions_is_no_baseline(gate):
    Path("questions.csv").write_text("question\nWhere?\n")
    ran = gate(transcripts(good=2), "--baseline", "questions.csv")
    assert ran.code == 2
    assert "holds no reply of an app" in ran.text


@pytest.mark.parametrize("first_line", [True, False])
def test_a_huge_line_is_refused(gate, first_line):
    gate(transcripts(good=2), "--output", "base.jsonl")
    with Path("base.jsonl").open("wb" if first_line else "ab") as file:
        file.write(b'{"response": "' + b"x" * (33 << 20) + b'"}\n')
    ran = gate(transcripts(good=2), "--baseline", "base.jsonl")
    assert ran.code == 2
    assert "the line is longer than 32 MB" in ran.text


@pytest.mark.parametrize(("bad", "code"), [(5, 0), (6, 1)])
def test_a_drop_can_be_excused_while_chance_explains_it(gate, bad, code):
    flags = ("--baseline", write_lines("old.jsonl", transcripts(good=100)), "--threshold", 0.9)
    assert gate(transcripts(good=100 - bad, bad=bad), *flags).code == 1
    ran = gate(transcripts(good=100 - bad, bad=bad), *flags, "--require-significance")
    assert ran.code == code
    assert ("so it does not block" in ran.text) == (code == 0)


def test_columns_apply_to_a_baseline_that_has_them(gate):
    def exported(**counts):
        return [row | {"reply": row["response"], "response": "200 OK"} for row in transcripts(**counts)]

    for baseline in (exported(good=100), transcripts(good=100)):
        flags = ("--column", "response=reply", "--baseline", write_lines("old.jsonl", baseline))
        assert gate(exported(good=97, bad=3), *flags).code == 1
        assert read_summary()["baseline"]["newly_failing"] == ["r97", "r98", "r99"]


def test_one_column_of_a_file_is_not_compared_with_itself(gate):
    rows = [row | {"new": BAD} for row in transcripts(good=3)]
    ran = gate(rows, "--column", "response=new", "--baseline", "./rows.jsonl", "--threshold", "0")
    assert (ran.code, "compared with itself" in ran.text) == (2, True)
