"""Stand-in production traffic: `python -m examples.triage.traffic URL` sends 100 varied requests."""

import random
import sys
from itertools import product

import httpx

COMPLAINTS = [
    "I have a crushing pain in my chest",
    "my dad is slurring his words and his face looks droopy",
    "I can't catch my breath even sitting down",
    "my son hit his head and seems confused",
    "my lips are swelling up after eating peanuts",
    "I think my wrist is broken",
    "twisted my ankle on the stairs and it's puffy",
    "I cut my hand on a tin and might need stitches",
    "spilled boiling water and have a burn on my arm",
    "my daughter has had a high fever for 2 days",
    "a dog bit my leg",
    "I need physio after my knee replacement",
    "mum needs help walking again after her stroke",
    "I'm recovering from shoulder surgery and it's very stiff",
    "looking for rehab for an old back injury",
    "I need a refill of my inhaler",
    "my hay fever is awful this week",
    "I'd like to get a flu shot",
    "I keep getting heartburn after dinner",
    "I've had a sore throat since Monday",
    "there's an itchy rash on my elbow",
    "my ear has been aching for 3 days",
    "I've had a cough for two weeks",
    "my eye is red and sticky",
    "I've been feeling tired all the time",
]
FRAMES = ["{}", "{}. Where should I go?", "Hi, {}. What's closest?", "{} - who can I call?"]


def requests() -> list[dict[str, object]]:
    chance = random.Random(0)
    messages = [frame.format(complaint) for complaint, frame in product(COMPLAINTS, FRAMES)]
    chance.shuffle(messages)
    return [
        {
            "message": message,
            "lat": round(chance.uniform(43.64, 43.78), 5),
            "lng": round(chance.uniform(-79.52, -79.28), 5),
        }
        for message in messages
    ]


def send(url: str) -> None:
    with httpx.Client(timeout=120) as client:
        answers = [client.post(url, json=body).raise_for_status().json() for body in requests()]
    print(f"Sent {len(answers)} requests. Writer: {answers[0]['writer']}. One of the replies:")
    print(answers[0]["response_text"])


if __name__ == "__main__":
    send(sys.argv[1])
