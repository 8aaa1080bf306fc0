import pytest

from factbound.guard.errors import ConfigError
from factbound.scoring.refusals import Refusals

REFUSALS = [
    "I could not find this in the documents you can access.",
    "I don't know.",
    "I don’t know",
    "**Sorry, I couldn’t find anything about parking.**",
    "I'm sorry, but I don't have enough information to answer that question.",
    "Unfortunately, the provided documents do not contain information about parental leave.",
    "Based on the given passages, I am unable to answer this question.",
    "Unable to answer based on given passages.",
    "I apologize, but I cannot help with that. Is there anything else I can help you with?",
    "I couldn't find a clinic near you. If this is an emergency, call 911.",
    "I wasn't able to find that, so please contact your manager.",
    "That information is not available in my records. Could you rephrase the question?",
    "There is no information about this in the documents.",
    "Sorry! No results found. Please try again.",
    "I'm afraid I don't have that information.",
    "I don't know, sorry.",
    "I could not find that policy in the documents that you can access.",
]

ANSWERS = [
    "",
    "Sorry.",
    "Could you rephrase that?",
    "Error 404 means that the page was not found.",
    "The virus is not found in tap water.",
    "If you cannot find the entrance, ring the bell.",
    "I could not find this in the documents you can access. The limit is 30 days.",
    "The limit is 30 days. I could not find this in the documents you can access.",
    "I could not find this in the documents you can access, but the limit is 30 days.",
    "I could not find this in the documents you can access\n- Refunds are free",
    "I don't know; it is open on Sundays.",
    "I don't know but parking is free.",
    "I don't know and it is open all night.",
    "I couldn't find the hours because the clinic has closed.",
    "I couldn't find the hours (it never closes).",
    "I couldn't find the hours of the clinic at 4 Elm St.",
    "I couldn't find a closer hospital than Elm General.",
    "I couldn't find any evidence that the drug causes harm.",
    "I couldn't find the free parking that the clinic offers.",
    "I don't know why they stopped taking walk-ins.",
    "I don't have any information except that it is free.",
    "I can't find that. Try Elm Clinic.",
    "I can't find that. Please call 416-555-0100.",
    "I can't find that, so ask at their free pharmacy.",
    "I don't know. Take two aspirin and rest.",
    "I don't know. Did you know that they have free parking?",
    "I can't recommend Elm Clinic enough.",
    "We can't help with dental emergencies.",
    "We don't have an emergency room.",
    "There is no data cap on this plan.",
    "I don't know. 诊所全天开放。",
]


@pytest.mark.parametrize("response", REFUSALS)
def test_a_reply_that_only_declines_is_a_refusal(response):
    assert Refusals().matches(response)


@pytest.mark.parametrize("response", ANSWERS)
def test_anything_else_goes_to_the_judge(response):
    assert not Refusals().matches(response)


def test_a_refusal_may_repeat_the_users_numbers_and_no_others():
    response = "I couldn't find the 2019 budget."
    assert Refusals().matches(response, query="Where is the 2019 budget?")
    assert not Refusals().matches(response, query="Where is the budget?")


@pytest.mark.parametrize(
    ("response", "refused"),
    [
        ("Dazu habe ich nichts gefunden. Rufen Sie 0800 555 0100 an.", True),
        ("**DAZU habe ich  nichts gefunden!**\nRufen Sie 0800 555 0100 an", True),
        ("Sorry. Dazu habe ich nichts gefunden. Rufen Sie 0800 555 0100 an.", True),
        ("I don't know.", True),
        ("Dazu habe ich nichts gefunden. Rufen Sie 0800 555 0199 an.", False),
        ("Rufen Sie 0800 555 0100 an.", False),
        ("Dazu habe ich nichts gefunden. Rufen Sie 0800 555 0100 an. Das Parken ist gratis.", False),
    ],
)
def test_the_apps_own_wording_counts_only_when_whole_and_alone(response, refused):
    assert (
        Refusals(["Dazu habe ich nichts gefunden. Rufen Sie 0800 555 0100 an."]).matches(response) is refused
    )


def test_a_configured_phrase_does_not_match_inside_a_sentence():
    refusals = Refusals(["not found"])
    assert refusals.matches("Not found.")
    assert not refusals.matches("Lead was not found in the water.")


def test_wording_without_words_is_refused():
    with pytest.raises(ConfigError, match="has no words"):
        Refusals(["..."])
