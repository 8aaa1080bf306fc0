import json
import os

import pytest

from factbound.guard.errors import ConfigError
from factbound.scoring.judges.base import JudgeUnusable
from factbound.scoring.results import Outcome
from tests.support.cluster import LOOPBACK_ONLY, WORKERS, ray_head
from tests.support.judges import INVENTED, PASSAGE, TRUE, Traceable, numbered, scorer_for
from tests.support.servers import free_port

pytestmark = pytest.mark.services
ROWS = numbered(120)


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in LOOPBACK_ONLY.items():
            patch.setenv(name, value)
        with ray_head() as address:
            yield address


@pytest.fixture(scope="module")
def in_one_process(tmp_path_factory):
    results = list(scorer_for(Traceable(tmp_path_factory.mktemp("here"))).score(ROWS))
    assert {result.outcome for result in results} == {Outcome.PASS, Outcome.FAIL}
    return results


def test_results_equal_those_of_one_process_and_each_worker_loads_once(address, in_one_process, tmp_path):
    judge = Traceable(tmp_path)
    assert list(scorer_for(judge, ray=address).score(ROWS)) == in_one_process
    assert len(judge.loads) == len(set(judge.loads)) <= WORKERS
    assert os.getpid() not in judge.loads


def test_a_killed_worker_loses_no_row(address, in_one_process, tmp_path):
    results = []
    for result in scorer_for(Traceable(tmp_path), ray=address).score(ROWS):
        results.append(result)
        if len(results) == 1:
            (tmp_path / "kill").touch()
    assert not (tmp_path / "kill").exists()
    assert results == in_one_process


def test_the_command_gives_the_local_judges_own_results(address, replay, tmp_path):
    rows = [{"response": response, "context": PASSAGE} for response in (TRUE, INVENTED)]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    gate = ["gate", "--input", "rows.jsonl", "--judge", "local", "--no-cache", "--output"]
    assert replay(*gate, "here.jsonl").code == replay(*gate, "there.jsonl", "--ray", address).code == 1
    assert (tmp_path / "there.jsonl").read_text() == (tmp_path / "here.jsonl").read_text()


@pytest.mark.usefixtures("address")
def test_a_cluster_that_is_not_there_stops_the_run(tmp_path):
    with pytest.raises(JudgeUnusable, match="Could not join the Ray cluster"):
        list(scorer_for(Traceable(tmp_path), ray=f"127.0.0.1:{free_port()}").score(ROWS))


@pytest.mark.usefixtures("address")
def test_no_cluster_is_ever_started(tmp_path):
    with pytest.raises(ConfigError, match="starts none"):
        list(scorer_for(Traceable(tmp_path), ray="local").score(ROWS))
