from dataclasses import asdict

import orjson
import pytest

from factbound.guard.exact import Settings
from factbound.guard.verdict import Verdict
from factbound.scoring.privacy import Scrubber
from factbound.scoring.running import Scorer
from tests.support.judges import CLINIC, INVENTED, PASSAGE, TRUE, Scripted, row, score_one

GOOD = "Elm Clinic is at 4 Elm Street."
WRONG = "Elm Clinic is at 9 Elm Street."
REFUSAL = "I could not find this in the documents you can access."
SYMPATHY = "I'm sorry to hear that. How long has it hurt?"
NAMED = Settings(must_mention=["name"])


def decided(result):
    return f"{result.outcome} {result.basis}"


WITHOUT_A_JUDGE = {
    "a finding on a row with facts": (row(WRONG, facts=CLINIC), "fail check"),
    "sympathy and a question": (row(SYMPATHY, facts=CLINIC), "pass no_claims"),
    "a refusal": (row(REFUSAL), "pass refusal"),
    "a refusal with empty context": (row(REFUSAL, context=[]), "pass refusal"),
    "a refusal with unknown facts": (row(REFUSAL, facts=None), "pass refusal"),
    "a refusal, then wrong facts": (row(f"{REFUSAL} {WRONG}", facts=CLINIC), "fail check"),
    "unanswerable and refused": (row(REFUSAL, answerable=False), "pass refusal"),
    "unanswerable and answered truly": (row(TRUE, answerable=False), "fail unanswerable"),
    "unanswerable and given advice": (row("Drink plenty of water.", answerable=False), "fail unanswerable"),
    "unanswerable with unknown facts": (row(TRUE, facts=None, answerable=False), "fail unanswerable"),
    "unanswerable and left blank": (row("", answerable=False), "fail empty_reply"),
    "signalled, in odd words": (row("Nothing on that topic, sorry.", refused=True), "pass refusal"),
    "signalled, with no text": (row(None, refused=True, answerable=False), "pass refusal"),
    "signalled, with a wrong address": (row(WRONG, facts=CLINIC, refused=True), "fail check"),
    "signalled, with a claim": (row(INVENTED, context=[], refused=True), "fail empty_facts"),
    "signalled, with a claim after it": (
        row(f"Nothing came up, but {INVENTED.lower()}", refused=True, answerable=False),
        "fail unanswerable",
    ),
    "signalled, with a negative claim": (
        row("We do not charge.", context=[], refused=True),
        "fail empty_facts",
    ),
    "signalled, with 'nothing'": (
        row("Parking costs nothing.", context=[], refused=True),
        "fail empty_facts",
    ),
    "signalled, out of scope": (row("That topic is outside my scope.", refused=True), "pass refusal"),
    "signalled, unable": (row("We aren't able to discuss salaries.", refused=True), "pass refusal"),
    "empty facts as JSON text": (row(INVENTED, facts="[]"), "fail empty_facts"),
    "a bare yes with empty facts": (row("Yes!", query="Is it open?", facts=[]), "fail empty_facts"),
    "empty facts and a claim": (row("The clinic has free parking.", facts=[]), "fail empty_facts"),
    "empty facts and a question": (row("Where are you?", facts=[]), "pass no_claims"),
    "a record of nulls": (row(INVENTED, facts={"name": None}), "fail empty_facts"),
    "empty text": (row(context=""), "fail empty_facts"),
    "blank passages": (row(context=["", " \n"]), "fail empty_facts"),
    "unknown facts and a place": (row("Go to Birch Hospital.", facts=None), "fail unknown_facts"),
    "unknown facts and a phone": (row("Call 416-555-0199.", facts=None), "fail unknown_facts"),
    "unknown facts and the user's phone": (
        row("We will call 416-555-0199.", query="I'm on 416-555-0199", facts=None),
        "skipped unknown_facts",
    ),
    "unknown facts and a claim": (row(TRUE, facts=None), "skipped unknown_facts"),
    "unknown facts and no claim": (row(SYMPATHY, facts=None), "skipped unknown_facts"),
    "only the fallback": (row(GOOD, facts=CLINIC, replaced=True, fallback_only=True), "fail fallback"),
    "a fallback that refuses": (row(REFUSAL, refused=True, fallback_only=True), "fail fallback"),
    "an empty reply": (row(""), "fail empty_reply"),
    "a reply of dots": (row(" ... \n"), "fail empty_reply"),
    "no reply": (row(None), "error request"),
    "a cut stream": (row(TRUE, error="the stream ended early"), "error request"),
    "a refusal with status 500": (row(REFUSAL, status=500), "error request"),
    "an old passing verdict": (row(WRONG, facts=CLINIC, verdict=Verdict(True)), "fail check"),
}


@pytest.mark.parametrize("judged", [False, True], ids=["exact", "judge"])
@pytest.mark.parametrize(("one", "expected"), WITHOUT_A_JUDGE.values(), ids=WITHOUT_A_JUDGE)
def test_rows_that_need_no_judge(one, expected, judged):
    judge = Scripted()
    result = score_one(judge if judged else None, one)
    assert decided(result) == expected
    assert result.score is None
    assert result.reason
    assert judge.cases == []


@pytest.mark.parametrize(
    "one",
    [
        row(GOOD, facts=CLINIC),
        row(GOOD, facts=CLINIC, context=[]),
        row(GOOD, facts=CLINIC, replaced=True),
        row(TRUE, facts=[], context=PASSAGE),
        row(f"{REFUSAL} {TRUE}"),
        row(TRUE, refused=True),
    ],
)
def test_answers_reach_the_judge_or_pass_the_exact_check(one):
    assert decided(score_one(Scripted(), one)) == "pass judge"
    assert decided(score_one(None, one)) == "pass check"


def test_on_a_text_only_row_findings_are_evidence_for_a_judge_and_final_without_one():
    judge, one = Scripted(), row("Parental leave lasts 52 weeks.")
    assert decided(score_one(judge, one)) == "pass judge"
    assert "52" in judge.cases[0].findings[0].text
    assert decided(score_one(None, one)) == "fail check"


@pytest.mark.parametrize("judge", [None, Scripted()])
@pytest.mark.parametrize(
    ("one", "field", "reason"),
    [
        (row(GOOD * 4000, facts=CLINIC), "name", "longer than"),
        (row(GOOD, facts=CLINIC), "nmae", "no such field"),
    ],
    ids=["too long", "misspelt field"],
)
def test_a_reply_that_the_check_could_not_judge_is_an_error(judge, one, field, reason):
    result = score_one(judge, one, settings=Settings(must_mention=[field]))
    assert decided(result) == "error unchecked"
    assert reason in result.reason


def test_facts_that_restate_to_nothing_never_reach_a_judge():
    judge = Scripted()
    result = score_one(judge, row(INVENTED, facts={"id": "x"}), settings=Settings(allowed=["Rest well."]))
    assert result.outcome == "fail"
    assert judge.cases == []


def test_the_reason_shows_the_wrong_words_beside_the_fact():
    reason = score_one(None, row(WRONG, facts=CLINIC)).reason
    assert '"9 Elm Street"' in reason
    assert '"4 Elm Street"' in reason


def test_a_required_field_fails_an_answer_but_not_a_refusal():
    assert (
        decided(score_one(None, row("It is at 4 Elm Street.", facts=CLINIC), settings=NAMED)) == "fail check"
    )
    assert decided(score_one(None, row(REFUSAL, facts=CLINIC), settings=NAMED)) == "pass refusal"


def test_the_teams_own_refusal_may_give_its_help_line():
    wording = "Keine Antwort gefunden. Rufen Sie 416-555-0100 an."
    assert decided(score_one(None, row(wording, context=[]), refusals=[wording])) == "pass refusal"
    assert score_one(None, row(wording, context=[])).outcome == "fail"


def test_an_allowed_statement_is_no_claim_when_nothing_was_found():
    one, settings = row("Our service is free.", facts=[]), Settings(allowed=["Our service is free."])
    assert decided(score_one(None, one, settings=settings)) == "pass no_claims"
    assert decided(score_one(None, one)) == "fail empty_facts"


def test_a_judge_sees_facts_others_passages_and_allowed_statements_but_no_label():
    judge = Scripted()
    one = row(GOOD, facts=CLINIC, others=[{"name": "Oak Hospital"}], context="Bring ID.", grounded=False)
    score_one(judge, one, settings=Settings(allowed=["Calls are free."]), template="{name} exists.")
    [case] = judge.cases
    assert case.context == ("Elm Clinic exists.", "Bring ID.", "Oak Hospital exists.", "Calls are free.")
    assert "grounded" not in asdict(case)


@pytest.mark.parametrize("response", [GOOD, WRONG, "Elm Clinic will write to jo@example.org."])
def test_personal_data_reaches_neither_judge_nor_result(response):
    judge = Scripted()
    one = row(response, query="I'm jo@example.org", facts=CLINIC, personal=True)
    result = score_one(judge, one)
    assert b"jo@example.org" not in orjson.dumps([result.to_json(), judge.cases])
    assert result.outcome == score_one(judge, one, scrubber=None).outcome
    assert score_one(judge, one, scrubber=None).row.query == one.query


def turns(*rows, settings=None):
    return [decided(result) for result in Scorer(settings=settings).score(rows)]


def turn(number, response, facts=None, conversation="a", **fields):
    return row(response, facts=facts, conversation=conversation, turn=number, **fields)


def test_a_turn_with_unknown_facts_uses_its_own_conversations_latest():
    oak = {"name": "Oak Hospital", "address": "7 Oak Road"}
    assert turns(
        turn(1, GOOD, CLINIC),
        turn(1, GOOD, conversation="b"),
        turn(2, GOOD),
        turn(3, WRONG),
        turn(4, "Oak Hospital is at 7 Oak Road.", oak),
        turn(5, "Oak Hospital is at 8 Oak Road."),
        turn(6, GOOD),
    ) == [
        "pass check",
        "fail unknown_facts",
        "pass check",
        "fail check",
        "pass check",
        "fail check",
        "pass check",
    ]


def test_after_an_empty_lookup_a_reply_may_go_back_to_earlier_facts_and_no_further():
    start = turn(1, GOOD, CLINIC), turn(2, REFUSAL, [])
    assert turns(*start, turn(3, GOOD))[2] == "pass check"
    assert turns(*start, turn(3, INVENTED))[2] == "fail empty_facts"


def test_a_later_turns_facts_do_not_excuse_an_earlier_turn():
    assert turns(turn(2, GOOD, CLINIC), turn(1, GOOD)) == ["pass check", "fail unknown_facts"]


def test_a_follow_up_need_not_repeat_the_name():
    assert turns(turn(1, GOOD, CLINIC), turn(2, "It is 2.3 km away."), settings=NAMED)[1] == "pass check"


def test_what_the_user_gave_in_an_earlier_turn_is_still_personal():
    first = turn(1, "Thanks.", query="My number is 416-555-0199", personal=True)
    second = turn(2, "Elm Clinic will call 416-555-0199.", CLINIC, personal=True)
    assert b"0199" not in orjson.dumps([result.to_json() for result in Scorer().score([first, second])])


def test_what_the_user_gave_in_an_earlier_turn_may_be_repeated():
    first = turn(1, "Thanks.", query="I'm on 416-555-0199")
    assert turns(first, turn(2, "We will call 416-555-0199.", query="ok"))[1] == "skipped unknown_facts"


@pytest.mark.parametrize("notice", ["That request is against our policy.", "Bananas are yellow."])
def test_without_a_judge_a_reply_that_never_touches_the_facts_is_no_answer(notice):
    [result] = Scorer().score([row(notice, facts=CLINIC)])
    assert (decided(result), result.answered) == ("pass no_claims", False)


DOUBTED = Settings(levels={"distance": "doubt"})
FAR = "Elm Clinic is 9 km away."


def test_without_a_judge_a_doubt_is_neither_a_pass_nor_a_failure():
    result = score_one(None, row(FAR, facts=CLINIC), settings=DOUBTED)
    assert (decided(result), result.in_doubt, result.answered) == ("skipped doubt", True, False)
    assert '"9 km"' in result.reason


def test_a_finding_beside_a_doubt_fails_the_row():
    assert decided(score_one(None, row(f"{FAR} {WRONG}", facts=CLINIC), settings=DOUBTED)) == "fail check"


def test_a_doubt_goes_to_the_judge():
    judge = Scripted()
    score_one(judge, row(FAR, facts=CLINIC), settings=DOUBTED)
    assert [doubt.text for doubt in judge.cases[0].doubts] == ["9 km"]


def agent(response, result=CLINIC, policy="You direct people to care.", **fields):
    call = {"id": "1", "type": "function", "function": {"name": "find_clinic", "arguments": "{}"}}
    messages = [
        *([{"role": "system", "content": policy}] if policy else []),
        {"role": "user", "content": "Where can I go?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": orjson.dumps(result).decode()},
    ]
    return row(response, **{"facts": None, "messages": messages, **fields})


POLICY = "Visits are free for children under twelve."
AGENTS = {
    "a true reply": (agent(GOOD), "pass check", "pass judge"),
    "a finding": (agent(WRONG), "fail check", "fail check"),
    "a question": (agent("What is your postcode?"), "pass no_claims", "pass no_claims"),
    "the policy, after an empty lookup": (agent(POLICY, [], POLICY, facts=[]), "pass check", "pass judge"),
    "a claim, after an empty lookup": (agent(INVENTED, [], None), "fail empty_facts", "fail empty_facts"),
    "a prompt does not excuse empty facts": (agent(INVENTED, [], facts=[]), *["fail empty_facts"] * 2),
    "the user's words alone": (
        row(TRUE, facts=None, messages=[{"role": "user", "content": "Hello"}]),
        *["skipped unknown_facts"] * 2,
    ),
    "unreadable messages": (row(GOOD, facts=CLINIC, messages=[7]), *["error unchecked"] * 2),
}


@pytest.mark.parametrize(("one", "exact", "judged"), AGENTS.values(), ids=AGENTS)
def test_an_agents_facts_are_its_messages(one, exact, judged):
    assert (decided(score_one(None, one)), decided(score_one(Scripted(), one))) == (exact, judged)


def test_an_earlier_turns_passages_leave_a_finding_to_the_judge():
    rows = [
        turn(1, TRUE, context=PASSAGE),
        turn(2, "Sick leave lasts 9 days.", context="Sick leave lasts 5 days."),
    ]
    assert [result.basis for result in Scorer(Scripted()).score(rows)][1] != "check"


def test_a_row_that_breaks_the_scoring_is_one_error_without_its_text(monkeypatch):
    def scrub(self, one, earlier=(), real=Scrubber.scrub):
        return 1 / 0 if one.query else real(self, one)

    monkeypatch.setattr(Scrubber, "scrub", scrub)
    rows = [row(id="jo@example.org", query="I'm jo@example.org", personal=True), row()]
    broken, sound = Scorer().score(rows)
    assert (decided(broken), decided(sound)) == ("error unchecked", "pass check")
    assert "ZeroDivisionError" in broken.reason
    assert b"jo@example.org" not in orjson.dumps(broken.to_json())
