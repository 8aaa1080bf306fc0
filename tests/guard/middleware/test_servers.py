"""Real frameworks under a real uvicorn: test clients hide wrong lengths, buffering and disconnects."""

import asyncio
import json
import socket
import subprocess
import sys
import threading
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
import pytest
from fastapi import BackgroundTasks, FastAPI, Request
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.testclient import TestClient

from factbound.guard import GroundingMiddleware, ground
from factbound.guard.store import read_traces
from factbound.guard.wire.reply import CLIENT_LEFT
from tests.support import chats
from tests.support.chats import BAD, CLINIC, FALLBACK, GOOD, TEMPLATE, Outcome
from tests.support.load import http_request
from tests.support.servers import free_port, listening, serve, wait_until

ENFORCE = {"mode": "enforce", "fallback": TEMPLATE}
PASS_THROUGH = Middleware(BaseHTTPMiddleware, dispatch=lambda request, call_next: call_next(request))
GZIP = Middleware(GZipMiddleware, minimum_size=1)


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture
def seen():
    return Outcome()


def guard(seen, **options):
    return Middleware(GroundingMiddleware, on_verdict=seen.hook, **options)


def rows(seen, count=1):
    wait_until(lambda: len(seen.rows) >= count)
    return seen.rows


def app_of(handler, *middleware):
    return Starlette(routes=[Route("/chat", handler, methods=["POST"])], middleware=middleware)


async def bad_chat(request):
    ground(facts=CLINIC)
    return JSONResponse({"response": BAD}, headers={"etag": '"1"'})


@dataclass
class Clinic:
    name: str
    address: str
    phone: str


@pytest.mark.parametrize("between", [[], [PASS_THROUGH]], ids=["alone", "behind BaseHTTPMiddleware"])
def test_ground_works_from_every_kind_of_handler(client, seen, between):
    app = FastAPI(middleware=[guard(seen, paths=["/{kind}"]), *between])
    clinic = Clinic(**CLINIC)

    @app.post("/async")
    async def in_async(body: dict):
        ground(facts=clinic)
        return {"response": BAD}

    @app.post("/sync")
    def in_sync(body: dict):
        ground(facts={"name": "A first guess"}, others=[])
        ground(facts=clinic)
        return {"response": BAD}

    @app.post("/executor")
    async def in_executor(request: Request):
        await asyncio.get_running_loop().run_in_executor(None, lambda: ground(facts=clinic, request=request))
        return {"response": BAD}

    def generator():
        yield BAD
        ground(facts=clinic)

    async def async_generator():
        yield BAD
        ground(facts=clinic)

    app.post("/generator")(lambda: StreamingResponse(generator()))
    app.post("/async-generator")(lambda: StreamingResponse(async_generator()))

    with serve(app) as url:
        for kind in ("async", "sync", "executor", "generator", "async-generator"):
            assert BAD in client.post(f"{url}/{kind}", json={"message": "Where?"}).text
    assert [(row.facts, row.verdict.grounded) for row in seen.rows] == [(CLINIC, False)] * 5


def test_requests_side_by_side_keep_their_own_facts(seen):
    async def chat(request):
        ground(facts={"user": request.query_params["message"]})
        await together.wait()
        return JSONResponse({"response": "Hello."})

    async def requests():
        app = app_of(chat, guard(seen))
        shared_state = {}
        asked = ({"query_string": b"message=%d" % n, "state": shared_state} for n in range(5))
        await asyncio.gather(*(chats.request(app, Outcome(), **scope) for scope in asked))

    together = asyncio.Barrier(5)
    ground(facts={"user": "outside any request"})
    asyncio.run(requests())
    assert sorted((row.query, row.facts["user"]) for row in seen.rows) == [(n, n) for n in "01234"]


@pytest.mark.parametrize("gzip_is", ["inside", "outside"])
@pytest.mark.parametrize("mode", ["observe", "enforce"])
def test_compression_on_either_side(client, seen, mode, gzip_is):
    async def chat(request):
        ground(facts=CLINIC)
        if "stream" in request.query_params:
            return StreamingResponse(
                (chats.lines({"response": t}) for t in chats.tokens(BAD)), headers=chats.LINES
            )
        return await bad_chat(request)

    stack = [guard(seen, mode=mode, fallback=TEMPLATE), GZIP]
    with serve(app_of(chat, *(stack if gzip_is == "inside" else stack[::-1]))) as url:
        for path in ("/chat", "/chat?stream"):
            answer = client.post(url + path)
            text = "".join(json.loads(line)["response"] for line in answer.iter_lines())
            assert text == (BAD if mode == "observe" else FALLBACK)
    assert [row.response for row in seen.rows] == [BAD, BAD]


def test_observe_sends_each_chunk_before_the_next_is_written(client, seen):
    arrived = threading.Event()

    def words():
        ground(facts=CLINIC)
        yield GOOD[:9]
        assert arrived.wait(30)
        yield GOOD[9:]

    with (
        serve(app_of(lambda request: StreamingResponse(words()), guard(seen))) as url,
        client.stream("POST", f"{url}/chat") as answer,
    ):
        chunks = answer.iter_text()
        assert next(chunks) == GOOD[:9]
        arrived.set()
        assert "".join(chunks) == GOOD[9:]
    assert seen.verdict.grounded is True


@pytest.mark.parametrize("between", [[], [PASS_THROUGH]], ids=["alone", "behind BaseHTTPMiddleware"])
@pytest.mark.parametrize("cut_by", ["client", "app"])
def test_a_cut_stream_is_incomplete(client, seen, between, cut_by):
    async def words():
        ground(facts=CLINIC)
        yield GOOD
        while cut_by == "client":
            await asyncio.sleep(0.01)
            yield " "
        raise TimeoutError

    with serve(app_of(lambda request: StreamingResponse(words()), guard(seen), *between)) as url:
        with client.stream("POST", f"{url}/chat") as answer:
            assert next(answer.iter_text()).strip() == GOOD
        [row] = rows(seen)
    assert (row.verdict.grounded, row.verdict.cause, row.response.strip()) == (None, "incomplete", GOOD)


def test_enforce_answers_an_endless_stream_and_the_app_stops(client, seen):
    async def words():
        while True:
            yield BAD
            await asyncio.sleep(0)

    with serve(
        app_of(lambda request: StreamingResponse(words()), guard(seen, max_bytes=5000, **ENFORCE))
    ) as url:
        assert "Sorry" in client.post(f"{url}/chat").text
        assert rows(seen)[0].verdict.cause == "too_large"


def test_a_background_task_neither_delays_nor_spoils_the_reply(client, seen):
    app = FastAPI(middleware=[guard(seen, **ENFORCE)])
    arrived = threading.Event()

    def task():
        assert arrived.wait(30)
        raise RuntimeError

    @app.post("/chat")
    def chat(tasks: BackgroundTasks):
        tasks.add_task(task)
        return {"response": GOOD, "facts": CLINIC}

    with serve(app) as url:
        assert client.post(f"{url}/chat").json()["response"] == GOOD
        arrived.set()
    assert seen.verdict.grounded is True


@pytest.mark.filterwarnings("ignore:The `root_path` parameter is deprecated")
def test_mounts_and_root_paths(client, seen):
    inner = app_of(bad_chat, guard(seen, **ENFORCE))
    wrapped = FastAPI(root_path="/api", routes=[Route("/chat", bad_chat, methods=["POST"])])
    outer = Starlette(
        routes=[Mount("/v1", inner), Mount("/v2", app_of(bad_chat))],
        middleware=[guard(seen, paths=["/v2/chat"], **ENFORCE)],
    )
    with (
        serve(outer, root_path="/proxy") as url,
        serve(GroundingMiddleware(wrapped, on_verdict=seen.hook, **ENFORCE)) as other,
    ):
        for address in (f"{url}/v1/chat", f"{url}/v2/chat", f"{other}/chat", f"{other}/api/chat"):
            assert client.post(address).json() == {"response": FALLBACK}
    assert sorted(row.request.path for row in seen.rows) == ["/chat", "/chat", "/v1/chat", "/v2/chat"]


def test_websockets_and_lifespan_pass_through(seen):
    @asynccontextmanager
    async def lifespan(app):
        yield {"greeting": BAD}

    async def talk(socket):
        await socket.accept()
        ground(facts=CLINIC)
        await socket.send_text(socket.state.greeting)
        await socket.close()

    app = Starlette(
        routes=[WebSocketRoute("/chat", talk)], middleware=[guard(seen, **ENFORCE)], lifespan=lifespan
    )
    with TestClient(app) as browser, browser.websocket_connect("/chat") as socket:
        assert socket.receive_text() == BAD
    assert seen.rows == []


def test_traces_are_written_by_the_time_the_server_has_stopped(client, seen, tmp_path):
    guard_ = GroundingMiddleware(app_of(bad_chat), traces=str(tmp_path), on_verdict=seen.hook)
    with TestClient(guard_) as browser:
        browser.post("/chat")
    [row] = read_traces(tmp_path)
    assert row == seen.row


def test_the_openai_client_reads_every_fallback(seen):
    import openai

    async def answer(request):
        ground(facts=CLINIC)
        name = "openai chat" if "chat" in request.url.path else "openai responses"
        _, headers, write = chats.FORMATS[f"{name} stream" if (await request.json()).get("stream") else name]
        return Response(write(BAD), headers=headers)

    app = Starlette(
        routes=[Route("/{path:path}", answer, methods=["POST"])],
        middleware=[
            guard(seen, paths=["/chat/completions"], **chats.CHAT, **ENFORCE),
            guard(seen, paths=["/responses"], **chats.RESPONSES, **ENFORCE),
        ],
    )
    asking = {"model": "m", "messages": [{"role": "user", "content": "Where?"}]}
    with serve(app) as url, openai.OpenAI(base_url=url, api_key="none", max_retries=0) as client:
        assert client.chat.completions.create(**asking).choices[0].message.content == FALLBACK
        assert client.responses.create(model="m", input="Where?").output_text == FALLBACK
        with client.chat.completions.stream(**asking) as stream:
            completion = stream.get_final_completion()
            assert (completion.choices[0].message.content, completion.usage.total_tokens) == (FALLBACK, 9)
        with client.responses.stream(model="m", input="Where?") as stream:
            assert stream.get_final_response().output_text == FALLBACK


@pytest.mark.filterwarnings("ignore::litestar.exceptions.LitestarDeprecationWarning")
@pytest.mark.parametrize("placed", ["around the app", "in its middleware list"])
def test_litestar(client, seen, placed):
    from litestar import Litestar, post
    from litestar.config.compression import CompressionConfig
    from litestar.middleware import DefineMiddleware
    from litestar.response import ServerSentEvent

    @post("/chat/{chat:int}", sync_to_thread=True)
    def chat(chat: int, data: dict) -> dict:
        ground(facts=CLINIC)
        return {"response": BAD}

    @post("/stream")
    async def stream() -> ServerSentEvent:
        ground(facts=CLINIC)
        return ServerSentEvent(chats.tokens(BAD))

    options = {
        "paths": ["/chat/{chat}", "/stream"],
        "on_verdict": seen.hook,
        "conversation": "chat",
        **ENFORCE,
    }
    config = {"compression_config": CompressionConfig("brotli", minimum_size=1), "logging_config": None}
    if placed == "around the app":
        app = GroundingMiddleware(Litestar([chat, stream], **config), **options)
    else:
        app = Litestar(
            [chat, stream], middleware=[DefineMiddleware(GroundingMiddleware, **options)], **config
        )
    with serve(app) as url:
        for path in ("/chat/7", "/chat/7/"):
            assert client.post(url + path, json={"message": "Where?"}).json() == {"response": FALLBACK}
        assert client.post(f"{url}/stream").text.startswith(f"data: {FALLBACK}\n\n")
    assert [(row.response, row.conversation) for row in seen.rows] == [(BAD, "7"), (BAD, "7"), (BAD, None)]


def test_quart_whose_root_path_is_a_folder(client, seen):
    from quart import Quart

    app = Quart(__name__, root_path="/app")

    @app.post("/app/chat")
    async def chat():
        ground(facts=CLINIC)
        return {"response": BAD}

    with serve(GroundingMiddleware(app, paths=["/app/chat"], on_verdict=seen.hook, **ENFORCE)) as url:
        assert client.post(f"{url}/app/chat", json={}).json() == {"response": FALLBACK}
    assert seen.row.request.path == "/app/chat"


SLOW_APP = """
import asyncio
from fastapi import FastAPI
from fastapi.responses import StreamingResponse
from factbound.guard import GroundingMiddleware

app = FastAPI()
app.add_middleware(GroundingMiddleware, paths=["/{kind}"], traces="traces")

@app.post("/{kind}")
async def chat(kind: str):
    open(kind, "w").close()

    async def words():
        while True:
            yield "Please "
            await asyncio.sleep(60 if kind == "pausing" else 0.01)

    if kind == "thinking":
        await asyncio.sleep(60)
    return StreamingResponse(words())
"""


def test_a_client_that_leaves_gunicorns_own_worker_is_no_error(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_APP)
    (tmp_path / "traces").mkdir()
    (tmp_path / "gunicorn.conf.py").write_text("asgi_disconnect_grace_period = 1")
    port, kinds = free_port(), ("thinking", "pausing", "talking")
    command = [sys.executable, "-m", "gunicorn", "slow:app", "--worker-class=asgi", "--no-control-socket"]
    with subprocess.Popen([*command, f"--bind=127.0.0.1:{port}"], cwd=tmp_path) as server:
        try:
            wait_until(lambda: listening(port))
            for kind in kinds:
                with socket.create_connection(("127.0.0.1", port)) as line:
                    line.sendall(http_request(f"/{kind}", b"{}"))
                    wait_until((tmp_path / kind).exists)
            wait_until(lambda: len(list(read_traces(tmp_path / "traces"))) == len(kinds), 30)
        finally:
            server.terminate()
    errors = {row.request.path[1:]: row.error for row in read_traces(tmp_path / "traces")}
    assert errors == dict.fromkeys(kinds, CLIENT_LEFT)
