"""The guard sees raw text, and the reviewer scrubbed results. One decision must serve both."""

from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from factbound.guard import GroundingMiddleware
from factbound.guard.reviews import REVIEWS_FILE
from tests.support.gating import read_lines

ORDER = {"order_id": "A-1001", "total": 30, "customer": {"name": "Mia Kim", "phone": "647-555-0101"}}


def replaced(replies, **options):
    """Whether enforcement replaced each reply."""
    app, queue = FastAPI(), iter(replies)
    app.post("/chat")(lambda: {"reply": next(queue), "order": ORDER})
    app.add_middleware(
        GroundingMiddleware,
        paths=["/chat"],
        query="message",
        response="reply",
        facts="order",
        mode="enforce",
        **options,
    )
    with TestClient(app) as client:
        answers = [client.post("/chat", json={"message": "Where is my order?"}) for _ in replies]
    return ["Factbound-Replaced" in answer.headers for answer in answers]


@pytest.mark.parametrize(
    ("said", "reworded", "other"),
    [
        (
            "Our help desk is on 416-555-0177.",
            "Mia Kim, you can reach our help desk at (416) 555-0177.",
            "Your number is 416-555-0177.",
        ),
        (
            "The total for Mia Kim is $40.",
            "For Mia Kim, the total is $40.00.",
            "The total for Mia Kim is $41.",
        ),
    ],
)
def test_a_decision_made_on_scrubbed_results_holds_in_the_app(replay, said, reworded, other):
    assert replaced([said], traces="traces") == [True]
    replay("gate", "--input", "traces", "--judge", "exact", "--output", "results.jsonl")
    [result] = read_lines("results.jsonl")
    assert replay("review", "--input", "results.jsonl", "--accept", result["id"]).code == 0

    assert "Mia" not in Path("results.jsonl").read_text() + Path(REVIEWS_FILE).read_text()
    audit = replay("audit", "--input", "traces", "--judge", "exact", "--day", result["time"][:10])
    assert "Reviews changed 1 row: 1 cleared" in audit.text
    assert replaced([said, reworded, other]) == [False, False, True]
