import asyncio
import subprocess
import sys
from collections import Counter

import pytest
from fastapi import FastAPI

from examples.triage import lookup, traffic, writers
from examples.triage.lookup import Severity
from tests.support.servers import serve


def test_the_traffic_is_100_different_requests_of_every_severity():
    messages = {request["message"] for request in traffic.requests()}
    assert len(messages) == 100
    assert set(Counter(map(lookup.severity_of, messages))) == set(Severity)


def test_every_request_of_the_demo_has_its_own_stored_reply():
    def replies(write):
        for request in traffic.requests():
            severity = lookup.severity_of(request["message"])
            facility = lookup.nearest(severity, request["lat"], request["lng"])
            yield asyncio.run(write(request["message"], severity, facility))

    good = set(replies(writers.stored_writer))
    assert good == {reply["good"] for reply in writers.STORED.values()}
    assert len(good) == 100
    assert len(set(replies(writers.with_mistakes(writers.stored_writer))) - good) == 30


def test_distance_is_measured_on_the_globe():
    place = lookup.FACILITIES[0].model_copy(update={"lat": 60.0, "lng": 0.0})
    assert lookup.distance_km(place, 61, 0) == pytest.approx(111.2, abs=0.1)
    assert lookup.distance_km(place, 60, 1) == pytest.approx(55.6, abs=0.1)


def test_an_emergency_goes_to_a_hospital_even_from_a_pharmacys_door():
    pharmacy = next(place for place in lookup.FACILITIES if place.category == "pharmacy")
    assert lookup.nearest(Severity.MINOR, pharmacy.lat, pharmacy.lng).id == pharmacy.id
    assert lookup.nearest(Severity.EMERGENCY, pharmacy.lat, pharmacy.lng).has_emergency_room


def test_a_configured_model_writes_the_reply(monkeypatch):
    model, calls = FastAPI(), []

    @model.post("/v1/chat/completions")
    def complete(body: dict):
        calls.append(body)
        return {"choices": [{"message": {"content": "Written by the model."}}]}

    facility = lookup.nearest(Severity.URGENT, 43.7, -79.4)
    with serve(model) as url:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
        monkeypatch.setenv("TRIAGE_MODEL", "tiny")
        label, write = writers.configured_writer()
        assert asyncio.run(write("ouch", Severity.URGENT, facility)) == "Written by the model."
    assert label == calls[0]["model"] == "tiny"
    assert facility.address in calls[0]["messages"][0]["content"]


def demo(folder, *arguments):
    command = [sys.executable, "-m", "examples.demo", "--folder", folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_the_demo_passes_the_good_build_and_blocks_the_regressed_one(tmp_path):
    ran = demo(tmp_path)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "but the facts say" in ran.stdout
    failures = (tmp_path / "regressed" / "failed_rows.jsonl").read_text()
    for caught in (
        '"kind":"name"',
        '"kind":"address"',
        '"text":"emergency room"',
        '"groundedness_basis":"judge"',
    ):
        assert caught in failures


def test_the_demo_fails_when_a_build_cannot_be_judged(tmp_path):
    ran = demo(tmp_path, "--judge", "azure")
    assert ran.returncode != 0
    assert "could not be judged" in ran.stderr
