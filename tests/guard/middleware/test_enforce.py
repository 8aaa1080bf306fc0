import asyncio
import gzip
import json
import re

import pytest

from factbound.guard import Settings
from factbound.guard.middleware.enforcement import APOLOGY
from factbound.guard.wire import ReplyReader
from tests.support import chats
from tests.support.chats import (
    BAD,
    CLINIC,
    FALLBACK,
    FORMATS,
    GOOD,
    SSE,
    TEXT,
    Outcome,
    dumps,
    enforced,
    saying,
    sending,
    sse,
    tokens,
)


def said(outcome, **options):
    reply = ReplyReader(**options).read(outcome.body, outcome.headers)
    assert reply.problem is None
    return reply.response


def assert_no_trace_of_the_bad_reply(outcome):
    assert not re.search(rb"Rive|erda|Gene|Hosp|Oak|Aven", outcome.body)


@pytest.mark.parametrize("name", FORMATS)
def test_a_grounded_reply_is_sent_as_it_was(name):
    options, headers, write = FORMATS[name]
    body = write(GOOD)
    outcome = enforced(sending(body[:9], body[9:], headers=headers), **options)
    assert (outcome.body, outcome.headers, outcome.row.replaced) == (body, headers, False)


@pytest.mark.parametrize("name", FORMATS)
def test_an_ungrounded_reply_becomes_the_fallback_in_the_same_format(name):
    options, headers, write = FORMATS[name]
    body = write(BAD)
    outcome = enforced(sending(body[:9], body[9:], headers=headers), **options)
    assert (outcome.status, outcome.headers["factbound-replaced"]) == (200, "true")
    assert said(outcome, **options) == FALLBACK
    reader = ReplyReader(**options)
    assert reader.parse(outcome.body, outcome.headers).streamed == reader.parse(body, headers).streamed
    assert_no_trace_of_the_bad_reply(outcome)
    assert (outcome.row.response, outcome.row.replaced, outcome.row.fallback_only) == (BAD, True, False)


def test_headers_describe_the_new_body_and_the_apps_own_are_kept():
    body = gzip.compress(dumps({"response": BAD}))
    stale = {"Content-Encoding": "gzip", "content-length": str(len(body)), "etag": '"1"', "digest": "x"}
    outcome = enforced(sending(body, headers=chats.JSON | stale | {"set-cookie": "a=1"}))
    assert outcome.headers == chats.JSON | {
        "set-cookie": "a=1",
        "content-length": str(len(outcome.body)),
        "cache-control": "no-store",
        "factbound-replaced": "true",
    }


def test_fields_that_repeat_the_text_lose_it_and_the_others_stay():
    text = BAD.replace("Riverdale General", "**Riverdale General**")
    body = {
        "response": text,
        "html": "<p>Please go to <b>Riverdale General</b> Hospital at 90&nbsp;Oak Avenue.</p>",
        "history": [{"content": "Where?"}, {"content": text}],
        "debug": f"Model said: {text}",
        "tokens": tokens(text),
        "place": CLINIC,
    }
    outcome = enforced(sending(dumps(body)))
    assert_no_trace_of_the_bad_reply(outcome)
    sent = json.loads(outcome.body)
    assert (sent["history"], sent["place"]) == ([{"content": "Where?"}, {"content": FALLBACK}], CLINIC)


@pytest.mark.parametrize("selector", ["token", "answer"])
def test_a_stream_that_says_it_twice_loses_both(selector):
    events = [{"token": token, "so_far": BAD[: 4 * n]} for n, token in enumerate(tokens(BAD), 1)]
    if selector == "answer":
        events = [{"token": event["token"]} for event in events]
    outcome = enforced(
        sending(sse(*events, ("end", {"answer": BAD, "id": 7})), headers=SSE), response=selector
    )
    assert_no_trace_of_the_bad_reply(outcome)
    assert outcome.body.endswith(b'"id":7}\n\n')


def test_every_selected_field_is_checked_and_replaced():
    outcome = enforced(sending(dumps({"short": GOOD, "long": BAD})), response="[short, long]")
    assert json.loads(outcome.body) == {"short": FALLBACK, "long": ""}


def test_one_bad_choice_replaces_them_all():
    outcome = enforced(sending(dumps(chats.completion(GOOD, BAD))), **chats.CHAT)
    assert [choice["message"]["content"] for choice in json.loads(outcome.body)["choices"]] == [FALLBACK]


def test_a_text_that_cannot_be_put_back_gives_an_error_and_not_the_reply(caplog):
    outcome = enforced(sending(dumps({"a": BAD[:20], "b": BAD[20:]})), response="join('', [a, b])")
    assert (outcome.status, outcome.body) == (502, FALLBACK.encode())
    assert "select the text's own field" in caplog.text


UNREAD = {
    "unreadable": (sending(BAD.encode(), headers=chats.JSON | {"content-encoding": "zstd"}), {}),
    "too_large": (sending(*[sse({"response": BAD})] * 9, headers=SSE), {"max_bytes": 200}),
    "incomplete": (sending(sse(chats.chat_chunk({"content": BAD})), headers=SSE), chats.CHAT),
}


@pytest.mark.parametrize("cause", UNREAD)
def test_a_reply_that_could_not_be_read_is_replaced_unless_the_user_chooses_otherwise(cause):
    app, options = UNREAD[cause]
    replaced = enforced(app, **options)
    assert (replaced.verdict.cause, said(replaced, **options)) == (cause, FALLBACK)
    assert len(replaced.messages) == 2

    for choice in (True, [cause]):
        sent = enforced(app, send_unchecked=choice, **options)
        assert (sent.messages, sent.verdict.cause) == (chats.guarded(app, **options).messages, cause)


@pytest.mark.parametrize(
    "options", [chats.CHAT, chats.RESPONSES, chats.VERCEL, chats.AZURE, {"response": "a.b"}]
)
def test_a_fallback_for_an_unreadable_stream_is_in_the_configured_format(options):
    assert said(enforced(sending(b"\xff", headers=SSE), **options), **options) == FALLBACK


def test_a_reply_with_no_facts_is_sent_unless_the_user_chooses_otherwise():
    assert said(enforced(saying(BAD, facts=None))) == BAD
    assert said(enforced(saying(BAD, facts=None), send_unchecked=False)) == APOLOGY


def test_a_reply_too_long_for_the_check_is_not_a_way_around_it():
    outcome = enforced(saying(BAD + " la" * 50_000))
    assert (outcome.verdict.cause, said(outcome)) == ("too_large", FALLBACK)


def test_facts_that_cannot_be_read_are_not_a_way_around_it(caplog):
    loop = {"name": "Elm Clinic"}
    loop["self"] = loop
    for facts, advice in [(loop, "refer to themselves"), ((clinic for clinic in [CLINIC]), "is a generator")]:
        outcome = enforced(saying(BAD, facts=facts))
        assert (outcome.verdict.cause, said(outcome)) == ("unreadable_facts", APOLOGY)
        assert advice in caplog.text


@pytest.mark.parametrize(("text", "cause"), [("", "no_text"), ("👍", "no_response"), (GOOD, "missing_field")])
def test_a_reply_with_nothing_wrong_in_it_is_sent(text, cause):
    outcome = enforced(saying(text), must_mention=["nmae"])
    assert (outcome.verdict.cause, outcome.row.replaced) == (cause, False)


def test_a_body_sent_from_a_file_is_not_a_way_around_it():
    async def app(scope, receive, send):
        await send(
            {"type": "http.response.start", "status": 200, "headers": [(b"content-type", b"text/plain")]}
        )
        await send({"type": "http.response.pathsend", "path": "/cached/reply.txt"})

    assert enforced(app).body == APOLOGY.encode()


@pytest.mark.parametrize(
    ("app", "asked"),
    [
        (saying(BAD, status=500), {}),
        (saying(BAD, status=429), {}),
        (sending(sse({"error": "Overloaded"}), headers=SSE), {}),
        (sending(b"<h1>Chat</h1>", headers={"content-type": "text/html"}), {"method": "GET"}),
    ],
)
def test_errors_and_pages_are_never_replaced(app, asked):
    assert enforced(app, asked, send_unchecked=False).messages == chats.guarded(app, asked).messages


@pytest.mark.parametrize("send_unchecked", [True, False])
def test_a_keep_alive_sent_during_the_decision_does_not_disturb_it(send_unchecked):
    chunks = [sse({"response": "la " * 20_000}), b": ping\n\n"]

    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200, "headers": []})
        await asyncio.gather(
            *(send({"type": "http.response.body", "body": c, "more_body": True}) for c in chunks)
        )
        await send({"type": "http.response.body"})

    outcome = enforced(app, max_bytes=50_000, send_unchecked=send_unchecked)
    assert outcome.body == (b"".join(chunks) if send_unchecked else APOLOGY.encode())


def test_nothing_of_an_abandoned_stream_is_sent():
    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": BAD.encode(), "more_body": True})
        raise TimeoutError

    outcome = Outcome()
    with pytest.raises(TimeoutError):
        enforced(app, outcome=outcome, send_unchecked=True)
    assert (outcome.messages, outcome.verdict.cause) == ([], "incomplete")


async def async_fallback(verdict, row):
    return f"Ask {row.facts['name']}."


@pytest.mark.parametrize(
    ("fallback", "facts", "text"),
    [
        ("{{{name}}} is {km:.1f} km off, at {at.street}", {"name": "{x}", "km": 2, "at": {"street": "Elm"}},
         "{{x}} is 2.0 km off, at Elm"),
        ("Try {name}.", [CLINIC, {"name": "Bay Clinic"}], "Try Clinique Côté."),
        ("Call {phone}.", CLINIC | {"phone": None}, APOLOGY),
        ("Try {name}.", [], APOLOGY),
        ("Try {name:.1f}.", CLINIC, APOLOGY),
        (lambda verdict, row: f"{verdict.label} for {row.query}", CLINIC, "fail for Where?"),
        (async_fallback, CLINIC, "Ask Clinique Côté."),
        (lambda verdict, row: None, CLINIC, APOLOGY),
        (lambda verdict, row: 1 / 0, CLINIC, APOLOGY),
    ],
)  # fmt: skip
def test_the_fallbacks_words(fallback, facts, text):
    outcome = enforced(sending(BAD.encode(), headers=TEXT, facts=facts), fallback=fallback)
    assert (outcome.status, outcome.body) == (200, text.encode())


def test_facts_in_a_fallback_cannot_add_events_to_a_stream():
    name = "Elm\n\nevent: admin\ndata: x"
    _, headers, write = FORMATS["plain events"]
    outcome = enforced(sending(write(BAD), headers=headers, facts={"name": name}), fallback="Try {name}")
    assert b"\nevent:" not in outcome.body
    assert said(outcome) == f"Try {name}"


def test_a_reply_in_doubt_is_sent_unless_the_user_says_otherwise():
    app, lenient = saying("It is at 9 Elm Street."), Settings(levels={"address": "doubt"})
    outcome = enforced(app, settings=lenient)
    assert (outcome.verdict.label, outcome.row.replaced) == ("doubt", False)
    assert [doubt.kind for doubt in outcome.row.verdict.doubts] == ["address"]
    assert enforced(app, settings=lenient, send_unchecked=["no_facts"]).row.replaced
    assert not enforced(app, settings=lenient, send_unchecked=["doubt"]).row.replaced


def test_a_doubt_in_one_choice_keeps_its_place():
    app = sending(dumps(chats.completion(GOOD, "It is at 9 Elm Street.")))
    row = enforced(app, settings=Settings(levels={"address": "doubt"}), **chats.CHAT).row
    [doubt] = row.verdict.doubts
    assert (row.verdict.label, row.response[doubt.start : doubt.end]) == ("doubt", doubt.text)


def test_a_statement_that_a_reviewer_accepted_at_the_gate_is_sent(replay, tmp_path):
    desk = "Our help desk is on 416-555-0177."
    assert enforced(saying(desk)).row.replaced
    (tmp_path / "rows.jsonl").write_bytes(chats.lines({"id": "r1", "response": desk, "facts": CLINIC}))
    assert replay("gate", "--input", "rows.jsonl", "--judge", "exact", "--output", "results.jsonl").code == 1
    assert replay("review", "--input", "results.jsonl", "--accept", "r1").code == 0

    assert enforced(saying(desk)).verdict.grounded is True
    assert enforced(saying(desk.replace("77", "78"))).row.replaced
    moved = (tmp_path / "factbound-reviews.jsonl").rename(tmp_path / "elsewhere.jsonl")
    assert enforced(saying(desk), reviews=moved).verdict.grounded is True
