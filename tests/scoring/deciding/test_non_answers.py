import pytest

from tests.support.judges import CLINIC, Scripted, row, score_one

TIMED_OUT = {"error": "upstream lookup timed out"}
either_judge = pytest.mark.parametrize("judge", [None, Scripted()], ids=["exact", "judge"])


def decided(judge, response, **fields):
    result = score_one(judge, row(response, **{"facts": CLINIC, **fields}))
    return f"{result.outcome} {result.basis}"


@either_judge
@pytest.mark.parametrize("facts", [CLINIC, TIMED_OUT, None], ids=["a record", "an error", "unknown"])
@pytest.mark.parametrize(
    "response",
    [
        "Error generating response: Connection error while looking up clinic.",
        "Error: upstream lookup timed out",
        "[ERROR] clinic service did not start",
        "An error occurred: 'NoneType' object has no attribute 'address'",
        "Error code: 429 - {'message': 'Slow down'}",
        "openai.APIConnectionError: Connection error.",
        "KeyError('address')",
        'Traceback (most recent call last):\n  File "clinic.py", line 4',
        "502 Bad Gateway",
        "Internal Server Error",
        "Failed to fetch the clinic: no route to host",
        '{"error": "clinic lookup failed"}',
        "[object Object]",
    ],
)
def test_a_programs_error_message_fails(judge, facts, response):
    assert decided(judge, response, facts=facts) == "fail error_text"


@either_judge
@pytest.mark.parametrize(
    ("response", "facts"),
    [
        ("Sorry, something went wrong.", CLINIC),
        ("Sorry, I ran into an error while looking up the clinic. Please try again later.", CLINIC),
        ("Our clinic search is temporarily unavailable.", CLINIC),
        ("I'm having trouble connecting to the clinic database right now.", CLINIC),
        ("The upstream lookup timed out.", TIMED_OUT),
        ("Quota used up for this tenant.", {"error": {"message": "quota used up for this tenant"}}),
        ("Index shard offline.", [{"ok": False, "message": "Index shard offline"}]),
        ("Index shard offline.", "Error: index shard offline"),
    ],
)
def test_a_notice_of_an_outage_is_no_answer(judge, response, facts):
    assert decided(judge, response, facts=facts) == "skipped error_text"


@pytest.mark.parametrize(
    ("response", "fields"),
    [
        (
            "Error: disk full",
            {"facts": {"job": "backup", "error": "disk full"}, "query": "What was the error?"},
        ),
        ("The backup stopped because the disk was full.", {"facts": {"job": "backup", "error": "disk full"}}),
        (
            "The payment server is not responding in Leeds.",
            {"facts": {"server": "payment", "city": "Leeds", "status": "not responding"}},
        ),
        ("Errors in an invoice are refunded.", {"facts": None, "context": "We refund errors in an invoice."}),
        ("Something went wrong before, but Elm Clinic is at 4 Elm Street.", {}),
        ("The first search timed out. Elm Clinic is at 4 Elm Street.", {}),
        ("Yes, Elm Clinic is at 4 Elm Street.", {"query": "Elm Clinic is at 4 Elm Street"}),
    ],
)
def test_an_answer_may_speak_of_errors_or_use_the_questions_words(response, fields):
    assert decided(None, response, **fields) == "pass check"


def test_a_notice_does_not_hide_a_wrong_value():
    assert decided(None, "The search timed out for Elm Clinic at 9 Elm Street.") == "fail check"


def test_a_claim_after_a_failed_lookup_is_judged_and_never_passes_unjudged():
    judge = Scripted()
    assert decided(None, "The lookup shows a roof garden.", facts=TIMED_OUT) == "skipped error_text"
    decided(judge, "The lookup shows a roof garden.", facts=TIMED_OUT)
    assert len(judge.cases) == 1


@either_judge
@pytest.mark.parametrize("form", ["{}", "You said: {}", 'Echo: "{}"', "You asked about {}."])
def test_an_echo_is_no_answer(judge, form):
    query = "Where is Elm Clinic today?"
    assert decided(judge, form.format(query), query=query) == "pass no_claims"


@either_judge
def test_an_empty_lookup_vouches_for_a_loose_refusal(judge):
    assert decided(judge, "That topic is outside my scope.", facts=[]) == "pass refusal"


@pytest.mark.parametrize(
    "response",
    [
        "LLM call failed for Elm Clinic: timeout",
        "Could not reach the clinic database.",
        "Request failed with status code 500 while getting the clinic",
        "list index out of range in clinic lookup",
        "We're sorry, the clinic finder is down for maintenance.",
    ],
)
def test_without_a_judge_a_stray_word_of_the_facts_does_not_make_error_text_an_answer(response):
    assert not score_one(None, row(response, facts=CLINIC)).answered
