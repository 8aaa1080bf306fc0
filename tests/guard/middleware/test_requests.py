"""Which requests are guarded, and what is kept of them."""

import pytest

from factbound.guard import TraceStore
from tests.support.chats import GOOD, JSON, dumps, guarded, saying, sending

FORM = {"content-type": "application/x-www-form-urlencoded"}


def row_of(asked, **options):
    return guarded(saying(GOOD), asked, **options).row


@pytest.mark.parametrize(
    ("pattern", "scope", "recorded"),
    [
        ("/chat", {"path": "/api/chat", "root_path": "/api"}, "/chat"),
        ("/chat", {"path": "/chat", "root_path": "/api"}, "/chat"),
        ("/chat", {"path": "/chat", "root_path": "/ch"}, "/chat"),
        ("/api/chat", {"path": "/api/chat", "root_path": "/api"}, "/chat"),
        ("/chat", {"path": "/api/v1/chat", "root_path": "/api/v1", "app_root_path": "/api"}, "/v1/chat"),
        ("/chat", {"path": "//chat/"}, "//chat/"),
        ("/chat/", {"path": "/chat"}, "/chat"),
        ("/c/{id:int}/say", {"path": "/c/7/say"}, "/c/7/say"),
        ("/v1/{rest:path}", {"path": "/v1/a/b"}, "/v1/a/b"),
        ("GET /chat", {"method": "GET"}, "/chat"),
    ],
)
def test_paths_that_match(pattern, scope, recorded):
    assert row_of(scope, paths=[pattern]).request.path == recorded


@pytest.mark.parametrize(
    ("pattern", "scope"),
    [
        ("/chat", {"path": "/chat/history"}),
        ("/chat", {"path": "/chatter"}),
        ("/chat", {"method": "OPTIONS"}),
        ("POST /chat", {"method": "GET"}),
        ("/c/{id}", {"path": "/c/1/2"}),
    ],
)
def test_paths_that_do_not(pattern, scope):
    assert guarded(saying(GOOD), scope, paths=pattern).rows == []


@pytest.mark.parametrize(
    ("asked", "stored", "content_type"),
    [
        ({"body": b"", "method": "GET", "query_string": b"message=Caf%C3%A9+open%3F"}, None, None),
        (
            {"body": b"message=Caf%C3%A9+open%3F", "sent_headers": FORM},
            "message=Caf%C3%A9+open%3F",
            FORM["content-type"],
        ),
        (
            {"body": "Café open?".encode(), "sent_headers": {"content-type": "text/plain"}},
            "Café open?",
            "text/plain",
        ),
        ({"body": dumps({"query": "Café open?"}), "sent_headers": FORM}, {"query": "Café open?"}, None),
    ],
)
def test_the_query_is_found_however_it_is_sent(asked, stored, content_type):
    row = row_of(asked)
    assert (row.query, row.request.body, row.request.content_type) == ("Café open?", stored, content_type)


TURNS = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]
PARTS = [{"type": "image"}, {"type": "text", "text": "Where?"}]


@pytest.mark.parametrize(
    ("preset", "body"),
    [
        ("openai-chat", {"messages": [*TURNS, {"role": "user", "content": PARTS}, {"role": "tool"}]}),
        ("openai-responses", {"input": "Where?"}),
        ("openai-responses", {"input": [*TURNS, {"role": "user", "content": PARTS}]}),
        ("vercel-ai", {"messages": [*TURNS, {"role": "user", "parts": PARTS}]}),
        ("vercel-ai", {"message": {"role": "user", "parts": PARTS}}),
        ("azure-search-openai-demo", {"messages": [*TURNS, {"role": "user", "content": "Where?"}]}),
    ],
)
def test_presets_find_the_last_thing_the_user_said(preset, body):
    assert row_of({"body": dumps(body)}, preset=preset).query == "Where?"


def test_no_credential_reaches_the_trace(tmp_path):
    store = TraceStore(tmp_path)
    body = {
        "message": "Hi",
        "max_tokens": 5,
        "apiKey": "S3CRET",
        "users": [{"Password": "S3CRET", "key": "k"}],
    }
    asked = {
        "body": dumps(body),
        "sent_headers": JSON | {"authorization": "Bearer S3CRET", "cookie": "id=S3CRET"},
        "query_string": b"a=%20&access_token=S3CRET&api%2Dkey=S3CRET&code=S3CRET&user[token]=S3CRET&a=2",
    }
    row = guarded(saying(GOOD, headers=JSON | {"set-cookie": "id=S3CRET"}), asked, traces=store).row
    store.close()
    [segment] = tmp_path.rglob("*.jsonl")
    assert row.id in segment.read_text() and "S3CRET" not in segment.read_text()
    assert row.request.body == {"message": "Hi", "max_tokens": 5, "users": [{"key": "k"}]}
    assert row.request.query_string == "a=%20&a=2"


@pytest.mark.parametrize(
    ("body", "headers", "stored"),
    [
        (b"message=Hi&password=S3CRET", FORM, "message=Hi"),
        (b'{"password": "S3CRET", ', {"content-type": "text/plain"}, None),
        (b"--x\r\nS3CRET", {"content-type": "multipart/form-data; boundary=x"}, None),
        (b"[" * 100_000, JSON, None),
    ],
    ids=["form", "broken json", "multipart", "too deep"],
)
def test_a_body_is_kept_only_if_it_could_be_searched_for_credentials(body, headers, stored):
    row = row_of({"body": body, "sent_headers": headers})
    assert (row.request.body, row.verdict.grounded) == (stored, True)


def test_named_fields_are_left_out():
    body = {"message": "Hi", "lat": 1, "flat": 2, "email": "a", "user": {"email": "b", "at": [{"Lat": 3}]}}
    request = row_of({"body": dumps(body), "query_string": b"lat=1&x=2"}, omit=["lat", "user.email"]).request
    assert request.body == {"message": "Hi", "flat": 2, "email": "a", "user": {"at": [{}]}}
    assert request.query_string == "x=2"


def test_an_omitted_query_is_known_to_the_check_but_not_kept():
    asked = {"body": dumps({"message": "My number is 647-555-0111."})}
    app = saying("I have noted your number, 647-555-0111.")
    row = guarded(app, asked, omit=["message"]).row
    assert (row.query, row.request.body, row.verdict.grounded) == (None, {}, True)
    assert guarded(app).verdict.grounded is False


def test_an_oversize_request_is_not_kept_and_its_reply_is_still_checked():
    row = row_of({"body": dumps({"message": "a" * 500})}, max_bytes=200)
    assert (row.request.body, row.verdict.grounded) == (None, True)


def test_credentials_are_left_out_of_json_inside_a_string():
    body = {
        "openai_key": "S3CRET",
        "meta": '{"token": "S3CRET", "a": 1}',
        "as_is": '{"a":1}',
        "sort_key": "a",
    }
    stored = row_of({"body": dumps(body)}).request.body
    assert stored == {"meta": '{"a": 1}', "as_is": '{"a":1}', "sort_key": "a"}


@pytest.mark.parametrize(
    "asked", [{"body": b'{"session_key": "S3CRET"}'}, {"query_string": b"session_key=S3CRET"}]
)
def test_a_credential_that_names_the_conversation_gets_a_stand_in(asked):
    row = row_of(asked, conversation="session_key")
    issued = guarded(
        sending(dumps({"response": GOOD, "session_key": "S3CRET"})), conversation="session_key"
    ).row
    assert "S3CRET" not in f"{row} {issued}"
    assert row.conversation == issued.conversation and row.conversation in str(row.request)


def test_a_body_that_is_too_deep_is_not_kept_but_is_still_read():
    body = b'{"message": "Hi", "chat": "c1", "x": %b}' % (b"[" * 300 + b"]" * 300)
    row = row_of({"body": body}, conversation="chat")
    assert (row.request.body, row.conversation, row.verdict.grounded) == (None, "c1", True)
