"""Which record a value is stated of, when there are several."""

from tests.support.marking import about
from tests.support.replies.records import CLINIC, ELM, HOSPITAL, HOUSES, OAK

TOPICS = {
    "other records may be described": [
        about(
            ELM, "Elm Street Clinic is 2.3 km away. Oak Hospital is in York. It's 8.1 km away.", others=[OAK]
        )
    ],
    "other records' values stay their own": [
        about(
            ELM,
            ("distance", "It's «8.1 km» away."),
            ("distance", "Elm Street Clinic is «8.1 km» away."),
            ("distance", "Oak Hospital is «2.3 km» away."),
            ("distance", "Oak Hospital is less than «3 km» away."),
            ("distance", "Oak Hospital is 8.1 km away, and Elm Street Clinic is «8.1 km» away."),
            others=[OAK],
        )
    ],
    "what records share does not blur which one is meant": [
        about(
            [
                {
                    "flight_number": "NW1",
                    "airline_name": "Northwind",
                    "origin": {"code": "YYZ"},
                    "price": 100,
                },
                {
                    "flight_number": "NW2",
                    "airline_name": "Northwind",
                    "origin": {"code": "YYZ"},
                    "price": 200,
                },
                {"flight_number": "AZ3", "airline_name": "Azul", "origin": {"code": "YYZ"}, "price": 300},
            ],
            "Northwind has fares of ‹$100› and ‹$200›.",
            ("money", "NW1, run by Northwind, costs «$200»."),
            ("money", "**NW1**\n- From: YYZ\n- Price: «$300»"),
        )
    ],
    "any distinct value names a record when it opens a sentence": [
        about(
            [
                {
                    "title": "Data Engineer",
                    "company": "Brightloom",
                    "salary": 140000,
                    "skills": ["Python", "Spark"],
                },
                {"title": "Analyst", "company": "Ferro & Pike", "salary": 110000, "skills": ["SQL"]},
            ],
            "Brightloom pays $140k and wants Python and Spark. Ferro and Pike pays $110,000.",
            ("money", "Brightloom pays «$110,000»."),
            ("name", "Brightloom wants Python and ‹Kubernetes›."),
        )
    ],
    '"it" is the record that the user named': [
        about(
            HOUSES,
            "Tell me about Alder Lodge >> It has a terrace.",
            ("attribute", "Tell me about Rowan Barn >> It has a «terrace»."),
        ),
        about(HOUSES[0], "Is Rowan Barn good? >> Only if $1,200 suits you.", others=HOUSES[1:]),
    ],
    "a detail is of the record just named": [
        about(
            HOUSES,
            "Rowan Barn is quiet. The rent is $1,200.",
            ("money", "Rowan Barn is quiet. The rent is «$900»."),
        )
    ],
    "a choice of records": [
        about(
            [
                {"name": "Hotel Miravel", "price": 120, "breakfast_included": True, "full_chance": 0.7},
                {"name": "Casa Lume", "price": 95, "breakfast_included": False},
            ],
            "‹Three nights› are ‹€360› at Miravel or ‹€285› at Casa Lume, saving ‹€75›.",
            "Casa Lume is €95, excluding breakfast.",
            "There's a 70% chance that Miravel is full, and ‹30%› that it isn't.",
            ("money", "Miravel is «€95»."),
            ("money", "Casa Lume is ‹€35› cheaper."),
        )
    ],
    "a new clause may turn to another record": [
        about(CLINIC, "Go to St. Aldric's, not Fernhill, as it has an ER.", others=[HOSPITAL]),
        about(
            {"plan": "Solo", "screens": 2},
            "Yours has 2 screens, so you'd need Family.",
            others=[{"plan": "Family", "screens": 5}],
        ),
        about(
            {"area": "Balcony", "price": 20},
            "Balcony is £20, while the front is ‹£45›.",
            others=[{"area": "Front", "price": 45}],
        ),
    ],
    "a wrong price is not excused as the sum of two others": [
        about(
            [{"name": "Solo", "price": 10}, {"name": "Duo", "price": 20}, {"name": "Crew", "price": 45}],
            ("money", "Solo is $10. Duo is $20. Crew is ‹$30›."),
        )
    ],
    "the last word of a name may stand for it": [
        about(
            [{"name": "Orbit Basic", "price": 10}, {"name": "Orbit Gold", "price": 25}],
            "On Gold you pay $25.",
            ("money", "On Gold you pay ‹$10›."),
        )
    ],
    "a value set against another may be another records": [
        about(
            [{"site_name": "Alder", "price": 20}, {"site_name": "Rowan", "price": 35}],
            "Alder is cheap, at $20 against ‹$35›.",
            ("money", "Alder is «$35»."),
            ("money", "Alder is cheap, at $20 against ‹$45›."),
        )
    ],
    "the street of an address does not name a saint": [
        about(CLINIC, ("address", "Fernhill is at «14 Harrow Street»."), others=[HOSPITAL])
    ],
}
