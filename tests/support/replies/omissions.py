"""Fields that a reply must mention. An omission has no width, and stands at the reply's end."""

from tests.support.marking import about
from tests.support.replies.records import ELM, EMPTY_LOOKUPS, OAK

TOPICS = {
    "any faithful form counts": [
        about(ELM, "Go to ELM ST. CLINIC.", "Elm Street is closest.", must_mention=["name"]),
        about(ELM, "It's at 4 Birch Rd.", must_mention=["address"]),
        about(ELM, "Ring +44 113 555 0161.", must_mention=["phone"]),
        about(ELM, "It's 1.4 miles away.", must_mention=["distance_km"]),
    ],
    "a field that is left out is given with its value": [
        about(ELM, ("omission", "Go to the clinic.«»", "Elm Street Clinic"), must_mention=["name"]),
        *(about(ELM, ("omission", "Go there.«»", str(ELM[field])), must_mention=[field]) for field in ELM),
    ],
    "one of a list is enough": [about([ELM, OAK], "Try Oak Hospital.", must_mention=["name"])],
    "when the lookup found nothing, a refusal or a question passes": [
        about(
            facts,
            "is oak hospital near 12 king street? >> Sorry, I found nothing nearby. "
            "In an emergency, call 911.",
            "is oak hospital near 12 king street? >> I couldn't find Oak Hospital near 12 King Street.",
            "is oak hospital near 12 king street? >> Hi ‹Priya›! I'm Ava. Welcome to Acme Health. "
            "What are your symptoms?",
            context=context,
            must_mention=["name"],
        )
        for facts, context in EMPTY_LOOKUPS
    ],
}
