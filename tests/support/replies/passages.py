"""Replies that rest on retrieved text."""

from tests.support.marking import about
from tests.support.replies.records import ELM

FERRIES = [
    "Harwick Ferries was founded in 1987 by Ingrid Solberg. It carries 1.2 million people a year.",
    "Form RF-204 must reach Bergen by 15 March 2026. The fee is $45, and refunds take ten days.",
]

TOPICS = {
    "a paraphrase passes": [
        about(
            None,
            "Solberg founded the ‹Norwegian› company in 1987 [1]. It carries 1,200,000 people.",
            "Three steps (passages 1 and 2):\n1. Fill in RF204.\n2. Pay 45 dollars.\n3. Post it by March 15.",
            "**Processing Time:** refunds take 10 days.",
            context=FERRIES,
        )
    ],
    "what the passages do not hold fails": [
        about(
            None,
            ("number", "It was founded in «1978»."),
            ("money", "The fee is «$54»."),
            ("duration", "Refunds take «14 days»."),
            ("date", "Send it by ‹25 March›."),
            ("id", "Use form «RF-240»."),
            ("name", "It was founded by ‹Astrid Lindqvist›."),
            ("name", "Post it to the office in ‹Stavanger›."),
            context=FERRIES,
        )
    ],
    "passages add to the facts": [about(ELM, "Elm Street Clinic charges $45.", context=FERRIES)],
}
