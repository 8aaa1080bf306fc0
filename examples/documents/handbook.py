"""Finding passages by the words that they share with a question."""

import re
from pathlib import Path
from typing import NamedTuple

_COMMON_WORDS = """
    a an and any are at be by can do does for from get have how i if in is it long many may much must my need
    of often on or our s the there to up we what when where which who will with you your
"""
_LEAST_OVERLAP = 0.5


class Passage(NamedTuple):
    source: str
    text: str


def keywords(text: str) -> set[str]:
    words = set(re.findall(r"[a-z]+", text.lower())) - set(_COMMON_WORDS.split())
    return {re.sub(r"(ed|es|e|s)$", "", word) for word in words}


PASSAGES = [
    Passage(file.name, paragraph.strip())
    for file in sorted(Path(__file__).with_name("handbook").glob("*.md"))
    for paragraph in file.read_text(encoding="utf-8").split("\n\n")
    if not paragraph.startswith("#")
]


def search(question: str) -> list[Passage]:
    """Up to two passages that have more than half of the question's words, best first."""
    wanted = keywords(question)
    ranked = sorted(PASSAGES, key=lambda passage: -len(wanted & keywords(passage.text)))
    return [each for each in ranked[:2] if len(wanted & keywords(each.text)) > _LEAST_OVERLAP * len(wanted)]
