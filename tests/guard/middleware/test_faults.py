import asyncio
import threading

import pytest
from fastapi import FastAPI
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from factbound.guard import GroundingMiddleware, Telemetry, TraceStore, turns
from factbound.guard.errors import ConfigError
from factbound.guard.middleware import inspection
from tests.support import chats
from tests.support.chats import BAD, GOOD, Outcome, dumps, guarded, saying, sending
from tests.support.servers import serve


def explode(*arguments, **options):
    raise RuntimeError(BAD)


def many_requests(app, count, **options):
    outcome, telemetry = Outcome(), options.pop("telemetry", Telemetry())
    guard = GroundingMiddleware(app, **{"on_verdict": outcome.hook, "telemetry": telemetry, **options})

    async def requests():
        for _ in range(count):
            await chats.request(guard, outcome)

    asyncio.run(requests())
    return outcome, telemetry.faults.counts


class BrokenStore(TraceStore):
    add = explode


class BrokenSampler:
    should_sample = explode


@pytest.mark.parametrize("mode", ["observe", "enforce"])
@pytest.mark.parametrize("where", ["check", "hook", "store", "telemetry"])
def test_a_fault_is_counted_and_logged_once_and_the_reply_goes_out(
    where, mode, monkeypatch, caplog, tmp_path
):
    provider = TracerProvider(BrokenSampler(), shutdown_on_exit=False)
    options = {
        "hook": {"on_verdict": explode},
        "store": {"traces": BrokenStore(tmp_path)},
        "telemetry": {"telemetry": Telemetry(provider)},
    }.get(where, {})
    if where == "check":
        monkeypatch.setattr(turns, "check", explode)
    outcome, counts = many_requests(saying(GOOD), 5, mode=mode, **options)
    assert outcome.body == dumps({"response": GOOD}) * 5
    assert (counts, len(caplog.records)) == ({where: 5}, 1)
    assert "Riverdale" not in caplog.text


def test_a_crashed_check_is_never_a_pass(monkeypatch):
    monkeypatch.setattr(turns, "check", explode)
    verdict = guarded(saying(GOOD)).verdict
    assert (verdict.grounded, verdict.cause) == (None, "fault")
    assert chats.enforced(saying(GOOD), send_unchecked=False).row.replaced


@pytest.mark.parametrize("depth", [300, 480, 900, 5000])
def test_an_odd_request_does_not_spare_the_reply_its_check(depth):
    asked = {"body": b'{"message": ' + b"[" * depth + b"]" * depth + b"}", "path": "/chat/\ud83d"}
    assert chats.enforced(saying(BAD), asked, paths=["/chat/{id}"]).verdict.grounded is False


def test_a_selector_that_meets_the_wrong_type_finds_nothing():
    assert guarded(saying(GOOD, facts=None), facts="keys(response)").verdict.cause == "no_facts"


def test_a_response_selector_that_misses_says_so_at_once(caplog):
    guarded(sending(dumps({"answer": GOOD})), response="text")
    assert "'text' found no text" in caplog.text and "'answer'" in caplog.text


@pytest.mark.parametrize(("option", "keys"), [("facts", "'response', 'place'"), ("query", "'message'")])
def test_another_selector_says_so_when_it_has_never_matched(option, keys, caplog):
    app = sending(dumps({"response": GOOD, "place": None}))
    many_requests(app, inspection.MISSES_BEFORE_WARNING - 1, **{option: "typo"})
    assert caplog.text == ""
    many_requests(app, inspection.MISSES_BEFORE_WARNING + 5, **{option: "typo"})
    [message] = caplog.messages
    assert f"{option}='typo' has matched nothing" in message and keys in message


def test_a_selector_that_has_matched_once_is_trusted(caplog):
    apps = iter([sending(dumps({"response": GOOD, "place": chats.CLINIC})), *[saying("How long?")] * 30])
    many_requests(lambda *asgi: next(apps)(*asgi), 31, facts="place")
    assert caplog.text == ""


def test_a_key_that_is_always_null_is_no_fault():
    outcome, counts = many_requests(sending(dumps({"response": GOOD, "near": None})), 25, others="near")
    assert (len(outcome.rows), counts) == (25, {})


@pytest.mark.parametrize(("repeats", "on_the_loop"), [(1, True), (1000, False)])
def test_without_processes_a_long_reply_is_checked_in_a_thread(repeats, on_the_loop, monkeypatch):
    threads, check = [], turns.check

    def noting_its_thread(*arguments, **options):
        threads.append(threading.current_thread())
        return check(*arguments, **options)

    monkeypatch.setattr(turns, "check", noting_its_thread)
    assert chats.enforced(saying(f"{BAD} " * repeats), processes=False).row.replaced
    assert {thread == threading.current_thread() for thread in threads} == {on_the_loop}


def test_one_span_under_the_requests_and_its_ids_in_the_row():
    spans, provider = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(spans))
    app = sending(*(token.encode() for token in chats.tokens(BAD)), headers=chats.TEXT)
    with provider.get_tracer("host").start_as_current_span("request"):
        row = chats.enforced(app, {"path": "/c/ann"}, paths=["/c/{user}"], telemetry=Telemetry(provider)).row
    check, request = spans.get_finished_spans()
    assert check.parent.span_id == request.context.span_id
    assert (int(row.trace_id, 16), int(row.span_id, 16)) == (check.context.trace_id, check.context.span_id)
    assert (check.attributes["http.route"], check.attributes["factbound.replaced"]) == ("/c/{user}", True)
    assert "Riverdale" not in check.to_json()


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"mode": "block"}, "'observe' or 'enforce'"),
        ({"fact": "place"}, "unexpected keyword argument 'fact'"),
        ({"paths": []}, "paths is empty"),
        ({"paths": ["chat"]}, "Write '/chat'"),
        ({"paths": ["/chat/*"]}, "Write '/chat'"),
        ({"paths": ["/c/{id:slug}"]}, "slug"),
        ({"query": "a..b"}, "JMESPath"),
        ({"fallback": "Go to {name"}, "not a template"),
        ({"fallback": "Go to {}"}, "no name"),
        ({"fallback": lambda facts: ""}, r"\(verdict, row\)"),
        ({"on_verdict": "log"}, r"\(verdict, row\)"),
        ({"send_unchecked": "yes"}, "True, False or some of"),
        ({"omit": [1]}, "field names"),
        ({"max_bytes": 0}, "above 0"),
        ({"settings": {"must_mention": []}}, "Settings"),
        ({"telemetry": False}, "Telemetry"),
        ({"traces": __file__}, "not a writable folder"),
    ],
)
def test_a_bad_option_names_the_fix(options, advice):
    with pytest.raises(ConfigError, match=advice):
        GroundingMiddleware(saying(GOOD), **options)


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_bad_option_stops_uvicorn_although_starlette_builds_middleware_late(capsys):
    app = FastAPI()
    app.add_middleware(GroundingMiddleware, mode="block")
    with pytest.raises(AssertionError, match="did not start"), serve(app):
        pass
    assert "mode is 'block'" in capsys.readouterr().err


def test_a_path_that_never_matches_is_reported_once(caplog):
    _, counts = many_requests(saying(BAD), 50, paths=["/chats"])
    assert counts == {"paths": 1}
    assert "paths=['/chats'] matched none" in caplog.text


def test_a_guard_that_never_gets_facts_says_so(caplog):
    many_requests(sending(dumps({"response": BAD, "place": chats.CLINIC}), facts=None), 25)
    [message] = caplog.messages
    assert "None of 20 replies had facts" in message and "'place'" in message
