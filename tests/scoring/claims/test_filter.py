import pytest

from factbound.scoring import build_retrieval_context
from factbound.scoring.claims import is_claim, makes_claims
from factbound.scoring.claims.filter import Role, Topic, read

FACTS = {"name": "Harbor Clinic", "address": "4 Elm St", "category": "walk_in_clinic"}
RECORD = {"facts": FACTS, "context": build_retrieval_context(FACTS)}
PASSAGE = {"context": ["Take one tablet every six hours. Returns are accepted within 30 days."]}


@pytest.mark.parametrize(
    "sentence",
    [
        "I'm so sorry, that must be worrying.",
        "Thanks for letting me know! 😊",
        "Hope you feel better soon.",
        "Feel free to ask if you need anything else.",
        "What symptoms are you having?",
        "Ice it for 15 minutes and keep it raised.",
        "Tape it so it can't move.",
        "Don't pull it out, as that can push it deeper.",
        "If the rash spreads or doesn't fade when pressed, call **911**.",
        "Cat bites get infected easily, so this should be seen today.",
        "It might need an X-ray.",
        "Bring your insurance card, and ask whether you need a referral.",
        "I don't have their opening hours.",
        "The passages do not mention the price.",
        "Here are some options:",
        "Something went wrong. Please try again later.",
        "Our assistant is temporarily unavailable.",
        "As an AI language model, I am not permitted to discuss this topic.",
        "The emergency number in Canada is 911.",
        "## Next steps\nRest it.",
        "The user should rest the ankle.",
        "That must have been a fright.",
        "I completely understand.",
        "I'm only an assistant.",
        "I'd be glad to look again.",
        "It's wise to write things down.",
        "No worries, message me later.",
        "Dial 811 and they'll talk you through it.",
    ],
)
def test_not_claims(sentence):
    assert not is_claim(sentence, **RECORD)
    assert not is_claim(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "They have free parking.",
        "There's a pharmacy on site.",
        "Spanish is spoken.",
        "It treats burns and sprains.",
        "Try their shuttle.",
        "Go to Harbor for that cut.",
        "Head to 12 Oak Road.",
        "Call 555-201-3344.",
        "How about Oak Hill Hospital?",
        "Did you know they do blood tests?",
        "Sorry to hear that, but stitches are done on the spot.",
        "I don't know the hours, but they take walk-ins.",
        "If you drive, parking is free.",
        "If you use their free shuttle, you will get there sooner.",
        "You don't need an appointment.",
        "You can bring your dog.",
        "I've cancelled your order.",
        "Yes, they do.",
        "Yes.",
        "The Porsche 911 is electric.",
        "Chain Works is at 999 Fake Avenue.",
        "Go to {name}.",
        "I like pizza.",
        "I collect stamps at weekends.",
        "I'm a keen gardener.",
        "Dial 811 and they'll book you a free cab.",
        "Phone bookings are taken daily.",
        "It's next to the library.",
        "There's no need to pay.",
        "**Paris**",
        "It has a pool and its hours are not listed.",
        "**Free parking**",
        "The payment service is unavailable in Leeds.",
        "You're currently booked for three nights, leaving June 21.",
        "Le parking est gratuit.",
        "停车免费。",
    ],
)
def test_claims(sentence):
    assert is_claim(sentence, **RECORD)


@pytest.mark.parametrize(
    ("sentence", "last"),
    [
        ("It is close, so there's no need to hurry.", Role.NONE),
        ("It is close, so you won't have to pay.", Role.STATEMENT),
        ("It is close, so you don't need to book.", Role.STATEMENT),
        ("Harbor has two doors, which one would you like?", Role.NONE),
        ("Harbor has two doors, which are both locked.", Role.STATEMENT),
        ("They are close and speak Cree.", Role.STATEMENT),
        ("They are close, and bring a coat.", Role.NONE),
    ],
)
def test_the_last_clause_is_read_with_the_one_before(sentence, last):
    parts = read(sentence, Topic.of(RECORD["context"], FACTS, None))
    assert [role for _, role in parts] == [Role.STATEMENT, last]


def test_what_is_said_of_the_user_is_a_claim_when_it_repeats_the_record():
    facts = {"points_earned": 300}
    assert is_claim("You've earned 300 points.", facts=facts, context=build_retrieval_context(facts))
    assert not is_claim("You've earned a break.", facts=facts, context=build_retrieval_context(facts))


def test_advice_on_the_subject_of_the_passages_is_a_claim():
    assert not is_claim("Take two tablets.", **RECORD)
    assert is_claim("Take two tablets.", **PASSAGE)
    assert is_claim("Print the prepaid label.", **PASSAGE)
    assert not is_claim("If in doubt, ask your doctor.", **PASSAGE)


def test_one_claim_among_small_talk_is_enough():
    small_talk = "That sounds painful. Keep it raised. Can someone drive you?"
    assert not makes_claims(small_talk, **RECORD)
    assert makes_claims(f"{small_talk} It has a lab.", **RECORD)
    assert not makes_claims("")
