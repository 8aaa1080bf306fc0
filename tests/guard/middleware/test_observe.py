import asyncio
import gzip

import anyio
import pytest

from factbound.guard import GroundingMiddleware, Settings, ground
from factbound.guard.wire.reply import CLIENT_LEFT
from tests.support import chats
from tests.support.chats import BAD, CLINIC, FORMATS, GOOD, Chat, Outcome, dumps, guarded, saying, sending


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(("text", "grounded"), [(GOOD, True), (BAD, False)], ids=["good", "bad"])
def test_every_format_is_checked_and_forwarded_byte_for_byte(name, text, grounded):
    options, headers, write = FORMATS[name]
    chunks = [bytes([byte]) for byte in write(text)]
    outcome = guarded(sending(*chunks, headers=headers), **options)
    assert [message["body"] for message in outcome.messages[1:]] == chunks
    assert outcome.headers == headers
    assert (outcome.row.response, outcome.verdict.grounded) == (text, grounded)


def test_a_compressed_stream_may_be_split_anywhere():
    body = gzip.compress(chats.azure_stream(BAD))
    headers = chats.LINES | {"content-encoding": "gzip"}
    for cut in range(0, len(body), 7):
        assert guarded(sending(body[:cut], body[cut:], headers=headers), **chats.AZURE).row.response == BAD


def test_the_row_holds_the_exchange():
    body = {"text": BAD, "place": CLINIC, "near": [{"name": "Bay Clinic"}], "reply": {"id": 9}}
    row = guarded(
        sending(dumps(body), facts=None),
        {"path": "/chats/c 1", "query_string": b"lang=en"},
        paths=["/chats/{chat}"],
        response="text",
        facts="place",
        others="near",
        conversation="chat",
        ids=["reply.id"],
    ).row
    assert (row.query, row.response, row.facts, row.others) == ("Where?", BAD, CLINIC, body["near"])
    assert (row.conversation, row.ids, row.status, row.error) == ("c 1", {"reply.id": 9}, 200, None)
    assert (row.origin, row.personal, row.grounded, row.replaced) == ("trace", True, None, False)
    request = row.request
    assert (request.method, request.path, request.query_string) == ("POST", "/chats/c%201", "lang=en")
    assert request.body == {"message": "Where?"}


def test_a_conversation_that_the_server_opens_is_named_by_the_reply():
    assert guarded(sending(dumps({"response": GOOD, "chat": 5})), conversation="chat").row.conversation == "5"


def test_a_citation_in_the_azure_demo_is_not_a_claim():
    body = {"output_text": f"{GOOD} [Clinics.pdf#page=91]", "context": chats.AZURE_CONTEXT}
    assert guarded(sending(dumps(body), facts=None), **chats.AZURE).verdict.grounded is True


def test_without_facts_a_reply_is_unchecked():
    verdict = guarded(saying(BAD, facts=None)).verdict
    assert (verdict.grounded, verdict.cause) == (None, "no_facts")


def test_each_choice_must_be_grounded_on_its_own():
    row = guarded(sending(dumps(chats.completion(GOOD, BAD))), **chats.CHAT).row
    assert row.verdict.grounded is False
    assert all(row.response[f.start : f.end] == f.text for f in row.verdict.findings)
    silent = sending(dumps(chats.completion(GOOD, "Please rest.")))
    assert guarded(silent, must_mention=["name"], **chats.CHAT).verdict.grounded is False


def test_settings_come_from_the_file_unless_they_are_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "factbound.toml").write_text('[check]\nmust_mention = ["phone"]\n')
    assert guarded(saying(GOOD)).verdict.grounded is False
    assert guarded(saying(GOOD), must_mention=["name"]).verdict.grounded is True
    assert guarded(saying(GOOD), settings=Settings()).verdict.grounded is True


def test_a_server_error_is_recorded_but_not_graded():
    row = guarded(saying(BAD, status=503)).row
    assert (row.verdict.cause, row.status, row.response) == ("error_response", 503, None)
    assert "503" in row.error


@pytest.mark.parametrize("status", [204, 307, 401, 422, 429])
def test_a_request_that_got_no_reply_is_not_recorded(status):
    assert guarded(saying(BAD, status=status)).rows == []


def test_the_apps_exception_goes_on_and_is_recorded_without_its_message():
    async def app(scope, receive, send):
        raise KeyError("chest pain")

    outcome = Outcome()
    with pytest.raises(KeyError):
        guarded(app, outcome=outcome)
    assert (outcome.verdict.cause, outcome.row.error) == ("error_response", "The app raised KeyError.")


def test_a_cancelled_stream_is_recorded_with_what_was_sent():
    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": b"Please go", "more_body": True})
        asyncio.current_task().cancel()
        await asyncio.sleep(60)

    outcome = Outcome()
    with pytest.raises(asyncio.CancelledError):
        guarded(app, outcome=outcome)
    assert (outcome.verdict.cause, outcome.row.response) == ("incomplete", "Please go")


@pytest.mark.parametrize("text", [b"Please", b"Please " * 10_000], ids=["short", "long"])
def test_a_cancel_scope_further_out_does_not_cost_the_verdict(text):
    async def app(scope, receive, send):
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body", "body": text, "more_body": True})
        await asyncio.sleep(60)

    async def timed_out():
        with anyio.move_on_after(0.01):
            await chats.request(guard, Outcome())

    causes = []
    guard = GroundingMiddleware(app, on_verdict=lambda verdict, row: causes.append(verdict.cause))
    asyncio.run(timed_out())
    assert causes == ["incomplete"]


def test_a_server_that_raises_when_the_client_has_left():
    outcome = Outcome()
    guard = GroundingMiddleware(sending(b"Please ", b"go", headers={}), on_verdict=outcome.hook)

    async def server(scope, receive, send):
        async def broken(message):
            if message.get("body") == b"go":
                raise ConnectionResetError

        await guard(scope, receive, broken)

    with pytest.raises(ConnectionResetError):
        asyncio.run(chats.request(server, outcome))
    assert (outcome.verdict.cause, outcome.row.error) == ("incomplete", CLIENT_LEFT)


def test_an_oversize_reply_is_forwarded_and_unchecked():
    outcome = guarded(sending(*[GOOD.encode()] * 9, headers=chats.TEXT), max_bytes=100)
    assert outcome.body == GOOD.encode() * 9
    assert (outcome.verdict.cause, outcome.row.response) == ("too_large", None)


@pytest.mark.parametrize("name", ["context", "facts", "messages"])
def test_a_reply_that_the_handler_adds_to_its_grounds_does_not_support_itself(name):
    given = {
        "context": (history := [GOOD]),
        "facts": {**CLINIC, "log": history},
        "messages": [{"role": "tool", "content": CLINIC}],
    }

    def handler():
        ground(**{name: given[name]})
        history.append(BAD)
        given["messages"].append({"role": "assistant", "content": BAD})
        return BAD

    row = Chat().send(handler).row
    assert row.verdict.grounded is False and BAD not in str(getattr(row, name))


def test_what_ground_was_given_may_still_grow():
    def handler():
        ground(context=(passages := []))
        passages.append(f"Our advice to patients, as of March, in all of the east end. {GOOD}")
        return GOOD

    assert Chat().send(handler).verdict.grounded is True


CONVERSATION = [
    {"role": "user", "content": "Where?"},
    {"role": "assistant", "content": [{"type": "tool_use", "id": "1", "name": "find", "input": {}}]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": str(CLINIC)}]},
]


@pytest.mark.parametrize(("text", "grounded"), [(GOOD, True), (BAD, False)], ids=["good", "bad"])
@pytest.mark.parametrize("source", ["ground", "request", "reply"])
def test_messages_are_facts_wherever_they_are(source, text, grounded):
    if source == "ground":
        row = Chat().send(lambda: ground(messages=CONVERSATION) or text).row
    else:
        bodies = {"request": {}, "reply": {"response": text}}
        bodies[source]["history"] = CONVERSATION
        app = sending(dumps(bodies["reply"]), facts=None)
        row = guarded(app, {"body": dumps(bodies["request"])}, messages="history").row
    assert row.verdict.grounded is grounded
    assert [message["role"] for message in row.messages] == ["user", "assistant", "tool"]


def test_a_history_of_words_alone_is_no_facts_but_counts_beside_them():
    said = [{"role": "user", "content": "I am on 647-555-0111."}, {"role": "user", "content": "Where?"}]
    asked, body = (
        {"body": dumps({"messages": said})},
        dumps(chats.completion("They can reach you on 647-555-0111.")),
    )
    assert guarded(sending(body, facts=None), asked, **chats.CHAT).verdict.cause == "no_facts"
    row = guarded(sending(body), asked, **chats.CHAT).row
    assert (row.verdict.grounded, row.response_id) == (True, "c1")


def test_messages_that_cannot_be_read_pass_nothing():
    assert Chat().send(lambda: ground(messages=[7]) or GOOD).verdict.cause == "unreadable_facts"
