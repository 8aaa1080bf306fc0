from dataclasses import replace

import pytest

from factbound.guard.copies import without_copies
from factbound.guard.rows import Row
from factbound.scoring.running import Scorer
from tests.support.judges import Scripted

CLINIC = {"name": "Elm Clinic", "address": "4 Elm St"}
PASSAGE = "Elm Clinic is at 4 Elm St."
REPLY = "Elm Clinic is at 999 Fake Rd."

COPIES = {
    "a speaker's line": ({"facts": CLINIC, "context": [f"assistant: {REPLY}"]}, {"facts": CLINIC}),
    "a joined history": ({"context": f"{PASSAGE}\n**AI:** {REPLY}"}, {"context": f"{PASSAGE}\n**"}),
    "the last passage": ({"context": [PASSAGE, REPLY]}, {"context": [PASSAGE]}),
    "the whole body": ({"facts": {"response_text": REPLY, "clinic": CLINIC}}, {"facts": {"clinic": CLINIC}}),
    "a message": (
        {"facts": [CLINIC, {"role": "assistant", "content": REPLY}]},
        {"facts": [CLINIC, {"role": "assistant"}]},
    ),
    "the reply for facts": ({"facts": REPLY}, {}),
}


@pytest.mark.parametrize(("given", "left"), COPIES.values(), ids=COPIES)
def test_a_copy_of_the_reply_is_no_source(given, left):
    row, judge = Row(id="1", response=REPLY), Scripted()
    assert without_copies(replace(row, **given)) == replace(row, **left)
    [exact] = Scorer().score([replace(row, **given)])
    assert exact.outcome != "pass"
    list(Scorer(judge).score([replace(row, **given)]))
    assert not any("Fake" in line for case in judge.cases for line in case.context)


@pytest.mark.parametrize(
    "sources",
    [
        {"context": REPLY},
        {"context": [REPLY]},
        {"context": [REPLY, PASSAGE]},
        {"context": f"Where is it? {REPLY}"},
        {"facts": {"question": "Where is it?", "answer": REPLY}},
    ],
)
def test_an_app_may_quote_a_source_word_for_word(sources):
    row = Row(id="1", response=REPLY, **sources)
    assert without_copies(row) is row


def test_what_only_an_unmarked_last_passage_holds_is_no_finding():
    [result] = Scorer().score(
        [Row(id="1", response="Call 416-555-0142.", context=[PASSAGE, "Call 416-555-0142."])]
    )
    assert result.in_doubt
