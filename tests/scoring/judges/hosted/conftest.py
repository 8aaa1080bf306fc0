import pytest
from tenacity import wait_none

from factbound.scoring import AzureJudge, DeepEvalJudge
from tests.support.judge_server import JudgeServer


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("factbound.scoring.judges.hosted.chat.BACKOFF", wait_none())
    with JudgeServer() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture(params=[DeepEvalJudge, AzureJudge], ids=["deepeval", "azure"])
def make_judge(request, server):
    return request.param
