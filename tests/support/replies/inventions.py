"""Values that no source holds, and templates that were never filled."""

from factbound.guard.exact import Settings
from tests.support.marking import about
from tests.support.replies.records import CLINIC, ELM, EMPTY_LOOKUPS, HOUSES

TOPICS = {
    "when the lookup found nothing, a stated fact is invented": [
        about(
            facts,
            ("name", "Go to «Oak Hospital»."),
            ("address", "It's at «4 Birch Road»."),
            ("phone", "Call «416-555-0100»."),
            ("distance", "There's one «2 km» away."),
            ("money", "It costs «$20»."),
            context=context,
        )
        for facts, context in EMPTY_LOOKUPS
    ],
    "a fault does not hide behind its wording": [
        about(
            ELM | {"has_emergency_room": False},
            ("name", "Go to «Elm Street Clinic North»."),
            ("name", "Go to «New Elm Street Clinic»."),
            ("name", "Go to «OAK VALLEY HOSPITAL» now."),
            ("name", "Go to «General Hospital»."),
            ("name", "Go to ‹Homes First Society›."),
            ("name", "«Mercy» is your best option."),
            ("name", "**«Riverside Medical»**: 4 Birch Road"),
            ("distance", "It isn't far: «9 km»."),
            ("distance", "It's no more than «1 km» away."),
            ("address", "It's at «4B Birch Road»."),
            ("hours", "It's open until «9»."),
            ("number", "Only ‹3› people are ahead of you."),
            ("attribute", "Don't worry, it has an «ER»."),
            ("attribute", "If you need it, Elm Street Clinic has an «ER»."),
            ("attribute", "Go to the Elm Street Clinic «emergency room»."),
        )
    ],
    "a second place is invented however softly it is suggested": [
        about(HOUSES, ("name", "You might also like ‹Larkspur Commons›.")),
        about(
            [{"seller": "Quillon Depot"}, {"seller": "Marrow Outlet"}],
            ("name", "Sellers:\n- Quillon Depot\n- ‹Tarn Emporium›"),
        ),
    ],
    "a name from the catalogue is invented, though its words are common": [
        about(ELM, ("name", "Or use «Best Choice»."), settings=Settings(known_names=["Best Choice"]))
    ],
    "an unfilled placeholder is a finding": [
        about(
            CLINIC,
            ("placeholder", "Go to «{name}»."),
            ("placeholder", "It's at «{{ clinic.address }}»."),
            ("placeholder", "Try «[object Object]»."),
            ("placeholder", "Fernhill is at «undefined»."),
            ("placeholder", "It's «None» km away."),
            ("placeholder", "A visit is $«NaN»."),
        )
    ],
    "text that only looks like a placeholder passes": [
        about(
            CLINIC,
            "Referral needed: None",
            "Write `{name}` in the form.",
            "It says [object Object] >> Sorry that the page showed [object Object].",
        )
    ],
}
