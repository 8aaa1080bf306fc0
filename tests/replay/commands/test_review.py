import io
import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest

from factbound.guard.reviews import REVIEWS_FILE
from tests.support.gating import read_lines, read_summary, write_lines

ELM = {"id": "f1", "name": "Elm Clinic", "address": "4 Elm Street", "phone": "416-555-0142", "fee": 30}
OAK = {"id": "f2", "name": "Oak Clinic", "address": "9 Oak Street", "phone": "416-555-0155", "fee": 30}
DESK = "Elm Clinic is at 4 Elm Street. Our help desk is on 416-555-0177."
FEE = "Elm Clinic is at 4 Elm Street. The fee is $40."


def row(id, response, facts=ELM, **more):
    return {"id": id, "query": "Where can I go?", "response": response, "facts": facts, **more}


@pytest.fixture
def gate(replay):
    """Gives each row's outcome."""

    def run(*rows, options=()):
        write_lines("rows.jsonl", rows)
        files = ("--input", "rows.jsonl", "--output", "results.jsonl", "--report", "report")
        ran = replay("gate", "--judge", "exact", *files, *options)
        assert Path("report/summary.json").exists(), ran.text
        return [result["groundedness_result"] for result in read_lines("results.jsonl")]

    return run


@pytest.fixture
def review(replay, monkeypatch):
    def run(*options, keys=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(keys))
        return replay("review", "--input", "results.jsonl", *options)

    return run


def decisions():
    return read_lines(REVIEWS_FILE)


def test_a_blocked_build_passes_once_it_is_reviewed(gate, review):
    assert gate(row("a", DESK)) == ["fail"]
    assert review("--accept", "a", "--note", "It is ours.").code == 0
    assert decisions() == [
        {
            "version": 1,
            "decision": "fine",
            "statement": "Our help desk is on 416-555-0177",
            "kind": "phone",
            "value": "416-555-0177",
            "note": "It is ours.",
        }
    ]
    assert gate(row("a", DESK)) == ["pass"]
    assert read_summary()["exit_code"] == 0
    assert read_summary()["reviews"]["rows_changed"] == 1


@pytest.mark.parametrize(
    ("response", "outcome"),
    [
        ("Go to Oak Clinic, 9 Oak Street. If you need it, our help desk's number is (416) 555-0177.", "pass"),
        ("Go to Oak Clinic. Our help desk is on 416-555-0178.", "fail"),
        ("Go to Oak Clinic, 11 Oak Street. Our help desk is on 416-555-0177.", "fail"),
        ("Go to Oak Clinic. The clinic's number is 416-555-0177.", "fail"),
        ("Our help desk is on 416-555-0177. Oak Clinic's number is 416-555-0177.", "fail"),
    ],
)
def test_a_decision_covers_its_statement_and_nothing_else(gate, review, response, outcome):
    gate(row("a", DESK))
    review("--accept", "a")
    assert gate(row("next-week", response, OAK)) == [outcome]


def test_the_number_of_something_that_is_named_in_full_holds_everywhere(gate, review):
    gate(row("a", "Elm Clinic is at 4 Elm St. Poison Control is on 416-555-0999."))
    review("--accept", "a")
    assert gate(row("b", "Oak Clinic is at 9 Oak St. Call Poison Control at 416-555-0999.", OAK)) == ["pass"]


def test_a_statement_about_one_record_is_tied_to_it_and_to_its_value(gate, review):
    rows = [row("a", FEE), row("b", "Go to Oak Clinic. The fee is $40.", OAK)]
    gate(*rows)
    assert "other records in 1 row" in review("--accept", "a").text
    assert decisions()[0]["record"] == "Elm Clinic (f1)"
    reworded = row("c", "Elm Clinic charges $40.", ELM | {"distance_km": 2})
    assert gate(*rows, reworded, row("d", FEE, ELM | {"fee": 60})) == ["pass", "fail", "pass", "fail"]
    review("--accept", "b", "--everywhere")
    assert gate(*rows) == ["pass", "pass"]


def test_a_plain_yes_is_accepted_only_for_what_was_asked(gate, review):
    rows = [row(fee, "Yes.") | {"query": f"Is the fee {fee}?"} for fee in ("$40", "$90")]
    assert gate(*rows) == ["fail", "fail"]
    review("--accept", "$40")
    assert gate(*rows, rows[0] | {"id": "oak", "facts": OAK}) == ["pass", "fail", "fail"]


def test_only_some_of_a_row_can_be_accepted(gate, review):
    gate(row("a", f"{DESK} The fee is $40."))
    review("--accept", "a", "--only", "0177")
    assert gate(row("a", f"{DESK} The fee is $40."), row("b", DESK)) == ["fail", "pass"]
    assert read_summary()["reviews"]["rows_changed"] == 1


def test_a_rejected_doubt_fails_and_is_not_asked_again(gate, review):
    Path("factbound.toml").write_text('[check.levels]\nphone = "doubt"')
    assert gate(row("a", DESK)) == ["skipped"]
    review("--reject", "a")
    assert gate(row("a", DESK)) == ["fail"]
    assert read_summary()["reviews"]["rows_failed"] == 1
    assert "Nothing is left to review." in review().text
    review("--accept", "a")
    assert [each["decision"] for each in decisions()] == ["fine"]


def test_decisions_that_match_nothing_are_listed(gate, review):
    gate(row("a", DESK), row("b", FEE))
    review("--accept", "a", "--accept", "b")
    gate(row("a", DESK))
    assert [each["statement"] for each in read_summary()["reviews"]["unmatched"]] == ["The fee is $40"]


def test_the_terminal_asks_once_for_each_statement_with_the_commonest_first(gate, review):
    again = "Go to Oak Clinic. You can reach our help desk at 416-555-0177."
    rows = [row("fee", FEE), row("a", DESK), row("b", again, OAK)]
    gate(*rows)
    text = review(keys="n Ours.\nfw").text
    assert text.index("1 of 2: a failure in 2 rows") < text.index("2 of 2: a failure in 1 row")
    assert "phone 416-555-0142" in text
    assert "Saved 2 decisions" in text
    assert [(each["decision"], each.get("note")) for each in decisions()] == [
        ("fine", "Ours."),
        ("wrong", None),
    ]
    assert gate(*rows) == ["fail", "pass", "pass"]


@pytest.mark.parametrize(
    ("keys", "records"),
    [
        ("f", ["Elm Clinic (f1)"]),
        ("ff", ["Elm Clinic (f1)", "Oak Clinic (f2)"]),
        ("e", [None]),
        ("xfq", ["Oak Clinic (f2)"]),
        ("fuqf", []),
    ],
)
def test_the_keys(gate, review, keys, records):
    gate(row("a", FEE), row("b", "Go to Oak Clinic. The fee is $40.", OAK))
    assert review(keys=keys).code == 0
    assert [each.get("record") for each in decisions()] == records


def test_with_no_keys_it_lists_what_is_left_and_writes_nothing(gate, review):
    gate(row("a", DESK))
    assert '1 row, such as a: "Our help desk is on 416-555-0177"' in review().text
    assert not Path(REVIEWS_FILE).exists()


@pytest.mark.parametrize(
    ("response", "facts", "setting"),
    [
        ("Go to Elm Clinic. The fee is $45.", ELM | {"fee": 4500}, {"field_types": {"fee": "cents"}}),
        (
            "Go to Maple Hospital at 4 Elm Street.",
            ELM | {"name": "Northern Infirmary"},
            {"aliases": {"Northern Infirmary": ["Maple Hospital"]}},
        ),
    ],
)
def test_a_setting_is_offered_where_it_is_the_better_cure(gate, review, response, facts, setting):
    Path("factbound.toml").write_text("# Ours.\nthreshold = 0.9\n")
    assert gate(row("a", response, facts)) != ["pass"]
    assert "It mends 1 row" in review(keys="c").text
    assert Path("factbound.toml").read_text().startswith("# Ours.\n")
    assert tomllib.loads(Path("factbound.toml").read_text()) == {"threshold": 0.9, "check": setting}
    assert gate(row("a", response, facts)) == ["pass"]


@pytest.mark.parametrize(
    "config", ["", '[check]\nallowed = ["Rest well."]\n', '[check.aliases]\nElm = ["Ulmus"]']
)
def test_a_household_name_can_be_allowed_anywhere(gate, review, config):
    Path("factbound.toml").write_text(config)
    replies = ["It works with Citymapper.", "The route is shown in Citymapper."]
    rows = [row(reply, f"Elm Clinic is at 4 Elm Street. {reply}") for reply in replies]
    assert gate(*rows) == ["skipped"] * 2
    assert "It mends 2 rows" in review(keys="c").text
    assert gate(*rows) == ["pass"] * 2


@pytest.mark.parametrize(
    ("said", "record"),
    [
        ("Our booking fee is $40.", None),
        ("The fee is usually $40.", None),
        ("Our records show a fee of $40.", "Elm Clinic (f1)"),
        ("We charged a fee of $40.", "Elm Clinic (f1)"),
        ("Our fee at Elm Clinic is $40.", "Elm Clinic (f1)"),
        ("Our staff say that your fee is $40.", "Elm Clinic (f1)"),
    ],
)
def test_only_a_statement_about_the_service_or_a_general_rule_holds_everywhere(gate, review, said, record):
    gate(row("a", said), options=("--config", write_strict_settings()))
    review("--accept", "a")
    assert [each.get("record") for each in decisions()] == [record]


def write_strict_settings():
    Path("strict.toml").write_text("[check]\nstrict = true")
    return "strict.toml"


def test_no_setting_is_offered_for_a_plainly_wrong_number(gate, review):
    gate(row("a", FEE))
    assert "better cure" not in review().text


CUSTOMER = {"name": "Mia Kim", "email": "mia.kim@example.com", "date_of_birth": "1980-02-03", "balance": 30}


@pytest.mark.parametrize("personal", [True, False], ids=["scrubbed results", "raw results"])
@pytest.mark.parametrize(
    ("response", "other"),
    [
        (
            "We wrote to your address mia.k@example.org today.",
            "We wrote to your address noah@example.org today.",
        ),
        ("Mia Kim has a balance of $40.", "Mia Kim has a balance of $50."),
    ],
)
def test_a_personal_statement_is_cleared_without_being_written_down(gate, review, personal, response, other):
    assert gate(row("a", response, CUSTOMER, personal=personal)) != ["pass"]
    review("--accept", "a", "--note", "Asked mia.kim@example.com.")
    assert not any(
        word in Path(REVIEWS_FILE).read_text().lower() for word in ("mia", "kim", "example", "1980")
    )
    noah = CUSTOMER | {"name": "Noah Ito", "email": "noah.ito@example.com"}
    rows = [row("b", response, CUSTOMER), row("c", other, CUSTOMER), row("d", response, noah)]
    assert [each == "pass" for each in gate(*({**each, "personal": personal} for each in rows))] == [
        True,
        False,
        False,
    ]


def test_personal_data_beside_a_statement_does_not_narrow_the_decision(gate, review):
    said = "As I wrote to mia.kim@example.com, our help desk is on 416-555-0177."
    gate(row("a", said, CUSTOMER, personal=True))
    review("--accept", "a")
    assert "mia" not in Path(REVIEWS_FILE).read_text()
    assert gate(row("b", DESK)) == ["pass"]


def test_a_reply_that_a_row_rule_failed_can_be_accepted(gate, review):
    said = "The pharmacy sells plasters and bandages."
    assert gate(row("a", said, [])) == ["fail"]
    review("--accept", "a")
    assert gate(row("a", said, []), row("b", "The pharmacy sells insulin.", [])) == ["pass", "fail"]


def test_one_review_is_enough_when_the_lookup_found_nothing(gate, review):
    said = "Sorry, I found no clinic near you. Our help desk is on 416-555-0177."
    assert gate(row("a", said, [])) == ["fail"]
    review("--accept", "a")
    assert gate(row("a", said, [])) == ["pass"]


def test_the_stored_sample_still_clears_its_statements(gate):
    shutil.copy(Path(__file__).parents[2] / "formats/reviews/version1.jsonl", REVIEWS_FILE)
    assert gate(row("a", DESK), row("b", FEE)) == ["pass", "fail"]
    assert read_summary()["reviews"]["decisions"] == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--accept", "nobody"), "has no row with the id 'nobody'"),
        (("--accept", "a", "--accept", "good"), "'good' has no statement to review"),
        (("--accept", "a", "--reject", "a"), "both accepted and rejected"),
        (("--accept", "a", "--only", "pool"), "No fault of the row 'a' holds"),
        (("--everywhere",), "go with --accept or --reject"),
        (("--accept", "a", "--reviews", "results.jsonl"), "would overwrite the input"),
        (("--accept", "a", "--reviews", "rows.jsonl"), "line 1: this is not a decision"),
        (("--input", "rows.jsonl"), "is not a file of results"),
        (("--decisions", "gone.jsonl"), "gone.jsonl cannot be read"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(gate, review, options, message):
    gate(row("a", DESK), row("good", "Elm Clinic is at 4 Elm Street."))
    ran = review(*options)
    assert (ran.code, message in ran.text) == (2, True), ran.text
    assert not Path(REVIEWS_FILE).exists()
    assert json.loads(Path("rows.jsonl").read_text().splitlines()[0])["id"] == "a"


def test_the_page_keeps_a_named_personal_field_out_of_its_decisions(gate, review):
    Path("factbound.toml").write_text('personal_field = ["locker"]')
    said = row("a", "The fee for Bluebell is $40.", ELM | {"locker": "Bluebell"})
    assert gate(said) == ["fail"]
    page = re.search(r'id="rows"[^>]*>(.*?)</script>', Path("report/report.html").read_text(), re.DOTALL)
    [shown] = json.loads(page[1])
    review("--decisions", write_lines("saved.jsonl", [fault["here"]["line"] for fault in shown["faults"]]))
    assert "Bluebell" not in Path(REVIEWS_FILE).read_text()
    assert gate(said) == ["pass"]


def test_a_run_says_whose_decision_matched_nothing_and_that_the_reviews_changed(gate, review, replay):
    gate(row("a", FEE), row("b", "Elm Clinic is at 4 Elm Street."))
    review("--accept", "a")
    rows = write_lines("new.jsonl", [row("b", "Elm Clinic is at 4 Elm Street.")])
    ran = replay("gate", "--mock", "--input", rows, "--baseline", "results.jsonl", "--report", "report")
    assert '"The fee is $40" for Elm Clinic (f1)' in ran.text
    assert "(the reviews have changed)" in ran.text
    assert "`The fee is $40` for `Elm Clinic (f1)`" in Path("report/summary.md").read_text()


@pytest.mark.parametrize("name", ["report", "report/summary.json", "missing.jsonl"])
def test_what_is_not_results_is_refused_with_the_way_to_get_them(gate, replay, name):
    gate(row("a", FEE))
    ran = replay("review", "--input", name)
    assert (ran.code, "--output results.jsonl" in ran.text) == (2, True)


def test_calibration_does_not_advise_a_lower_threshold_for_alarms_that_reviews_clear(gate, review, replay):
    gate(row("a", DESK), row("b", "Elm Clinic is at 4 Elm Street."))
    calibrate = ("calibrate", "--mock", "--input", "rows.jsonl")
    assert "lower --threshold" in replay(*calibrate).text
    review("--accept", "a")
    assert "lower --threshold" not in replay(*calibrate).text
