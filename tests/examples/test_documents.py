from pathlib import Path

import pytest

from tests.support.candidates import read_lines

QUESTIONS = Path(__file__).parents[2] / "examples" / "documents" / "questions.csv"
OLD_FIGURES = {"holiday", "parental", "meals"}
GUESSES = {"gym", "dental", "pets", "tuition"}


@pytest.mark.parametrize(
    ("build", "code", "failures"), [("good", 0, set()), ("regressed", 1, OLD_FIGURES | GUESSES)]
)
def test_send_then_gate_tells_the_builds_apart(replay, build, code, failures):
    target = f"examples.documents.app:{build}"
    assert replay("send", "--input", QUESTIONS, "--target", target, "--output", "sent.jsonl").code == 0
    assert (
        replay("gate", "--input", "sent.jsonl", "--judge", "exact", "--output", "results.jsonl").code == code
    )
    results = read_lines("results.jsonl")
    assert {row["id"] for row in results if row["groundedness_result"] != "pass"} == failures
    assert results[0]["response"].endswith("[leave.md]")
    assert results[0]["context"][0].startswith("leave.md: ")
