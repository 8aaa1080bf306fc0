import dataclasses
import pickle

import pytest

from factbound.guard.errors import ConfigError
from factbound.guard.exact import Kind, Settings, check
from tests.support.marking import assert_faithful, assert_faulty

FACTS = {
    "name": "Hospital for Sick Children",
    "eta": 40,
    "range": 3,
    "internal_price": 12,
    "plate": "KLM XYZ",
}
FILE = """
[check]
must_mention = ["name"]
allowed = ["Call our nurse line on 1-800-555-0100."]
known_names = ["Oak Hospital"]
aliases = { "Hospital for Sick Children" = ["SickKids"] }
field_types = { range = "km" }
kinds = { plate = '[A-Z]{3}[ -][A-Z]{3}' }
"""


def test_an_alias_is_the_name():
    settings = Settings(must_mention=["name"], aliases={"Hospital for Sick Children": ["SickKids"]})
    assert_faithful("Go to SickKids.", facts=FACTS, settings=settings)
    assert not check("Go to SickKids.", FACTS)
    assert not check("Go to SickKids.", {"name": "Oak Hospital"}, settings=settings)


def test_an_alias_works_for_any_value():
    settings = Settings(aliases={"FDX": ["Federal Express"]})
    assert_faithful("It left with Federal Express.", facts={"carrier": "FDX"}, settings=settings)
    assert not check("It left with Federal Express.", {"carrier": "FDX"})


@pytest.mark.parametrize("facts", [FACTS, []])
def test_an_allowed_statement_is_always_true(facts):
    settings = Settings(allowed=["Call our nurse line on 1-800-555-0100."])
    assert_faithful("The nurse line is (800) 555-0100.", facts=facts, settings=settings)
    assert_faulty("Call our nurse line on «1-800-555-0101».", "phone", facts=facts, settings=settings)
    assert_faulty("Go to «Oak Hospital».", "name", facts=facts, settings=settings)


@pytest.mark.parametrize(
    ("field_types", "response"),
    [
        ({"range": "km"}, "It's 3 miles away."),
        ({"eta": "minutes"}, "The wait is 40 hours."),
        ({"internal_price": "ignore"}, "It's $12."),
    ],
)
def test_a_field_type_narrows_what_a_value_supports(field_types, response):
    assert check(response, FACTS)
    assert check(response, FACTS, settings=Settings(field_types=field_types)).label in ("fail", "doubt")


def test_a_unit_allows_conversion():
    assert_faithful("It's 1.9 miles away.", facts=FACTS, settings=Settings(field_types={"range": "km"}))


def test_a_catalogue_finds_names_that_nothing_else_would():
    names = [f"Clinic Number {n}" for n in range(10_000)] + [
        "Best Choice",
        "Next",
        FACTS["name"],
        "Sick Children",
    ]
    settings = Settings(known_names=names)
    assert check("Or use best choice, or Best Choice.", FACTS)
    assert_faulty("or go to «clinic number 7»", "name", facts=FACTS, settings=settings)
    assert_faithful(
        "Next, the best choice is the Hospital for Sick Children.", facts=FACTS, settings=settings
    )


def test_a_user_can_add_a_kind():
    settings = Settings(kinds=[Kind("plate", r"[A-Z]{3}[ -][A-Z]{3}")])
    assert_faithful("Look for KLM-XYZ.", facts=FACTS, settings=settings)
    assert assert_faulty("Look for «KLM XZY».", "plate", facts=FACTS, settings=settings).expected == "KLM XYZ"


def test_the_argument_replaces_the_settings_required_fields():
    settings = Settings(must_mention="name")
    assert not check("Hello.", FACTS, settings=settings)
    assert check("Hello.", FACTS, must_mention=[], settings=settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_file_gives_the_same_value_as_code(tmp_path, monkeypatch, encoding):
    monkeypatch.chdir(tmp_path)
    assert Settings.load() == Settings()
    (tmp_path / "factbound.toml").write_text(FILE, encoding=encoding, newline="\r\n")
    settings = Settings.load()
    assert settings == Settings(
        must_mention=["name"],
        allowed=["Call our nurse line on 1-800-555-0100."],
        known_names=["Oak Hospital"],
        aliases={"Hospital for Sick Children": ["SickKids"]},
        field_types={"range": "km"},
        kinds=[Kind("plate", "[A-Z]{3}[ -][A-Z]{3}")],
    )
    assert check("Go to SickKids.", FACTS, settings=settings)
    assert pickle.loads(pickle.dumps(settings)) == settings
    assert dataclasses.replace(settings, must_mention=[]).to_json() == settings.to_json() | {
        "must_mention": []
    }


def test_results_record_the_catalogue_by_its_digest():
    one, same, other = (
        Settings(known_names=names).to_json() for names in (["A", "B"], ["B", "A"], ["A", "C"])
    )
    assert one == same != other


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("must_mentions = []", "must_mentions is not a setting"),
        ("must_mention = 3", "must_mention must be a list of strings"),
        ('allowed = [""]', "none of them blank"),
        ('aliases = ["x"]', "aliases must be a table"),
        ('field_types = { eta = "jiffies" }', "Use a unit"),
        ('field_types = { trip.eta = "minutes" }', "put a dotted path in quotes"),
        ('kinds = { plate = "[" }', "not a regular expression"),
    ],
)
def test_a_bad_setting_names_the_file_and_the_fix(tmp_path, line, message):
    file = tmp_path / "mine.toml"
    file.write_text(f"[check]\n{line}\n")
    with pytest.raises(ConfigError, match=f"mine.toml.*{message}"):
        Settings.load(file)
