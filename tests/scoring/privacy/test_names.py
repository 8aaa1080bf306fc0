"""The real recogniser, on its default model."""

import pytest

from factbound.guard.errors import ConfigError
from factbound.guard.rows import Row
from factbound.guard.verdict import Finding, Verdict
from factbound.scoring.privacy import Scrubber


def scrub(**parts):
    return Scrubber(names=True).scrub(Row(id="1", **parts))


def test_names_go_only_with_the_recogniser_and_each_keeps_one_placeholder():
    row = Row(
        id="1",
        query="It's for Amara Okafor.",
        response="I hope Amara feels better.",
        context="Okafor, bed 4.",
    )
    assert Scrubber().scrub(row) == row
    clean = Scrubber(names=True).scrub(row)
    assert (clean.query, clean.response) == ("It's for [NAME_1].", "I hope [NAME_1] feels better.")
    assert clean.context == "[NAME_1], bed 4."


def test_the_person_whom_the_lookup_found_stays_and_so_does_a_near_twin():
    response = "Peter, you could see Helen Marsh or Helen March."
    verdict = Verdict(False, (Finding("name", 36, 47, "Helen March"),))
    row = scrub(
        query="Peter Novak here", response=response, facts={"dentist": "Helen Marsh"}, verdict=verdict
    )
    assert row.response == response.replace("Peter", "[NAME_1]")


def test_a_name_past_the_models_window_is_found():
    assert "Okafor" not in scrub(query="It hurts a lot. " * 110 + "Please tell Amara Okafor.").query


def test_a_folder_without_a_model_is_a_clear_error(tmp_path):
    with pytest.raises(ConfigError, match="could not be loaded"):
        Scrubber(names=str(tmp_path))
