"""Doubts, the settings that move a statement between doubt and finding, and what counts as the reply."""

import importlib

import pytest

from factbound.guard import exact
from factbound.guard.errors import ConfigError
from factbound.guard.exact import Settings, check
from tests.support.tables import assert_as_marked, each, replies

KENNEL = {"name": "Bramble Kennels", "phone": "720-555-0139", "price_per_night": 42, "distance_km": 6.5}
DOUBTFUL = "Bramble Kennels is run with Zorvex Holdings."
WRONG = "Bramble Kennels is 9 km away. Call 720-555-0193."


def kinds(findings):
    return [finding.kind for finding in findings]


def test_a_doubt_is_neither_a_pass_nor_a_finding():
    verdict = check(DOUBTFUL, KENNEL)
    assert (verdict.grounded, verdict.cause, verdict.label, verdict.findings) == (None, "doubt", "doubt", ())
    assert not verdict
    assert [(doubt.text, doubt.expected) for doubt in verdict.doubts] == [("Zorvex Holdings", None)]
    assert "Zorvex" not in verdict.reason


def test_a_finding_fails_the_reply_and_its_doubts_stay_beside_it():
    verdict = check(f"{DOUBTFUL} {WRONG}", KENNEL)
    assert (verdict.grounded, verdict.cause) == (False, None)
    assert (kinds(verdict.findings), kinds(verdict.doubts)) == (["distance", "phone"], ["name"])


def test_strict_makes_every_doubt_a_finding():
    verdict = check(DOUBTFUL, KENNEL, settings=Settings(strict=True))
    assert (verdict.grounded, verdict.findings, verdict.doubts) == (False, check(DOUBTFUL, KENNEL).doubts, ())


def test_strict_passes_a_faithful_reply():
    assert check("Bramble Kennels is 6.5 km away.", KENNEL, settings=Settings(strict=True)).grounded is True


@pytest.mark.parametrize(
    ("levels", "label", "findings", "doubts"),
    [
        ({"distance": "finding"}, "fail", ["distance", "phone"], []),
        ({"distance": "doubt"}, "fail", ["phone"], ["distance"]),
        ({"distance": "ignore"}, "fail", ["phone"], []),
        ({"distance": "doubt", "phone": "ignore"}, "doubt", [], ["distance"]),
        ({"distance": "ignore", "phone": "ignore"}, "pass", [], []),
    ],
)
@pytest.mark.parametrize("strict", [False, True])
def test_a_level_lowers_one_kind_and_outranks_strict(strict, levels, label, findings, doubts):
    verdict = check(WRONG, KENNEL, settings=Settings(levels=levels, strict=strict))
    assert (verdict.label, kinds(verdict.findings), kinds(verdict.doubts)) == (label, findings, doubts)


def test_a_lowered_finding_keeps_its_right_value_and_field():
    [doubt] = check(WRONG, KENNEL, settings=Settings(levels={"phone": "doubt"})).doubts
    assert (doubt.expected, doubt.field) == ("720-555-0139", "phone")


def test_ignoring_a_kind_drops_its_doubts_too():
    assert check(DOUBTFUL, KENNEL, settings=Settings(levels={"name": "ignore"})).grounded is True


@pytest.mark.parametrize(
    "options", [{"levels": {"miles": "doubt"}}, {"levels": {"name": "warn"}}, {"strict": "no"}]
)
def test_an_unknown_kind_or_level_is_refused(options):
    with pytest.raises(ConfigError, match=next(iter(options))):
        Settings(**options)


@each(
    replies(
        "<think>Maybe $55? No, the record has 42.</think>It costs «$42 ≠ $55» a night.",
        "\n<think>\nCall 720-555-0000…\n\n| a | b |\n</think>\n\nCall «720-555-0139 ≠ 720-555-0000».",
        "<think></think>**Bramble Kennels** is «6.5 km ≠ 9 km» away.",
        "It costs «$55» a night. <think>That may be wrong.</think>",
        "Bramble Kennels is near. <think>It is «9 km» away.</think>",
        facts=KENNEL,
    )
)
def test_only_a_leading_block_of_reasoning_is_left_out(reply, inputs):
    assert_as_marked(reply, inputs)


@pytest.mark.parametrize("response", ["<think>It costs $42.</think>", "<think>It costs $42, so I should"])
def test_reasoning_with_no_reply_is_unchecked(response):
    assert check(response, KENNEL).cause == "no_response"


def test_reasoning_does_not_count_as_a_mention():
    verdict = check("<think>Bramble Kennels fits.</think>It's 6.5 km away.", KENNEL, must_mention=["name"])
    assert kinds(verdict.findings) == ["omission"]


@pytest.mark.parametrize("name", ["check", "check_facility_groundedness", "Settings", "Kind"])
def test_the_released_import_path_gives_the_same_objects(name):
    assert getattr(importlib.import_module("factbound.guard.check"), name) is getattr(exact, name)
